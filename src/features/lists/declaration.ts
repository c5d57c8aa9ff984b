import type { ElementType } from './choices';
import { elementTypeOf } from './elementType';

/** What the code around an array's values says about them. */
export interface Declaration {
  readonly name?: string;
  readonly element?: ElementType;
  /** The product of its sizes in brackets. */
  readonly size?: number;
  readonly isAssigned: boolean;
}

/** The name stands last before `=`, or before C++'s `{`, but for sizes and a type after a colon. */
const NAME = /(?<![\w$])([a-z_][\w$]*)\s*((?:\[[^\]=]*\]\s*)*)(:\s[^=]*)?(?==|\{$)/i;
/** The function or constructor that is handed the values, with any type arguments. */
const CALLEE = /(?<![\w$.])([\w$.:]+(?:<[^()]*>)?)\s*(?:\[\d*\]|\(\d+\))?\s*[([{\s]*$/;
const NUMPY_CODES: Readonly<Record<string, string>> = { u: 'uint', i: 'int', f: 'float' };

/** NumPy takes the type after the values, by name or as a code such as `<u4`. Its `int` and `float` have 64 bits. */
function typeAfter(tail: string): ElementType | undefined {
  const given = /^\s*(?:,\s*shape=\([^)]*\))?(?:,\s*(?:dtype\s*=\s*)?|\)\.astype\()['"<|]*([\w.]+)/.exec(
    tail,
  )?.[1];
  if (!given || !/dtype|astype|np\.|numpy\.|['"]/.test(tail.slice(0, tail.indexOf(given) + given.length)))
    return undefined;
  const [, kind, bytes] = /^([uif])([1248])$/.exec(given) ?? [];
  return elementTypeOf(
    kind ? NUMPY_CODES[kind] + Number(bytes) * 8 : given.replace(/^(?:int|float)$/, '$&64'),
  );
}

/** A type is looked for where types are written, and never in the array's name. */
export function readDeclaration(head: string, tail: string = ''): Declaration {
  const statement = head.slice(head.search(/[^;\n]*(?:\[[^\]]*\][^;\n]*)?\s*.$/));
  const named = NAME.exec(statement);
  const [whole = '', name, sizes = '', annotation = ''] = named ?? [];
  const value = statement.slice(named ? named.index + whole.length : 0);
  const callee = CALLEE.exec(value)?.[1] ?? '';
  // In `gpu.buffer.write(`, only the last parts can name a type.
  const constructor = /\.(?:from|of)$/.test(callee) ? callee : callee.replace(/^[\w$.]*\./, '');
  const cast = /^=?\s*\(([^()]*)\)/.exec(value)?.[1] ?? '';
  const types = [constructor, annotation, statement.slice(0, named?.index ?? 0), cast];
  const lengths = sizes.match(/[^[\]\s]+/g)?.map(Number);
  return {
    name,
    element:
      typeAfter(tail) ??
      types.map(elementTypeOf).find(Boolean) ??
      (/ArrayBuffer/.test(head) ? 'int8' : undefined),
    size: lengths?.reduce((product, length) => product * length),
    isAssigned: statement.includes('='),
  };
}
