import { builtins } from '../codec/builtins';
import { componentNames } from '../codec/decode';
import { isPlainInteger } from '../codec/integers';
import type { Field, Layout } from '../codec/layout';
import { printBitRange, printKind } from '../codec/print';
import { memberNames, typeName, upperFirst } from './names';

/** `wide` is an integer of more than 32 bits: its low and high word in a shader, a `bigint` in a script. */
export type ComponentType = 'float' | 'uint' | 'sint' | 'wide';

export interface Component {
  /** The member's name, in a struct. */
  readonly name: string;
  readonly type: ComponentType;
}

/** What the two functions are called, and the value that one takes and the other returns. */
export interface Signature {
  readonly packName: string;
  readonly unpackName: string;
  /** What the names of both, and of their struct and helpers, are made from. */
  readonly stem: string;
  readonly shape: 'scalar' | 'vector' | 'struct';
  /** In component order. */
  readonly components: readonly Component[];
}

/** What each target's generator gives back. */
export interface Source {
  readonly wordType: string;
  readonly valueType: string;
  /** For the opening comment. */
  readonly remarks: readonly string[];
  readonly declarations: readonly string[];
}

function componentType(field: Field): ComponentType {
  if (!isPlainInteger(field)) return 'float';
  return field.width > 32 ? 'wide' : field.kind === 'sint' ? 'sint' : 'uint';
}

function shapeOf(components: readonly Component[]): Signature['shape'] {
  if (components.length === 1) return 'scalar';
  const alike = components.every(({ type }) => type === components[0].type && type !== 'wide');
  const channels = components.map(({ name }) => name).join();
  return alike && /^(x,y(,z(,w)?)?|r,g(,b(,a)?)?)$/.test(channels) ? 'vector' : 'struct';
}

export function signatureOf(layout: Layout, name: string, target: string): Signature {
  const components = memberNames(componentNames(layout)).map((member, index): Component => ({
    name: member,
    type: layout.step ? 'float' : componentType(layout.fields[index]),
  }));
  const stem = typeName(name);
  // A shader cannot redefine `packUnorm4x8`, or call the built-in from a function that hides it.
  const hidesBuiltin =
    target === 'glsl' &&
    builtins().some((builtin) => builtin.name === `pack${stem}` && builtin.languages.includes(target));
  const suffix = hidesBuiltin ? 'Bits' : '';
  return {
    packName: `pack${stem}${suffix}`,
    unpackName: `unpack${stem}${suffix}`,
    stem,
    shape: shapeOf(components),
    components,
  };
}

/** `Float16` or `Srgb8`, for the name of a helper. */
export function kindName(field: Field): string {
  return field.kind === 'srgb' ? 'Srgb' : upperFirst(printKind(field));
}

/** The opening comment: one line a field. Only checked identifiers reach it, so no name can end it. */
export function describeFields(layout: Layout, { components }: Signature): string[] {
  const rows = layout.fields.map((field, index) => [
    layout.step ? field.name : components[index].name,
    `${field.width > 1 ? 'bits' : 'bit'} ${printBitRange(field).replace('–', '-')}`,
    printKind(field),
  ]);
  const widest = (column: number): number => Math.max(...rows.map((row) => row[column].length));
  return rows.map(([name, bits, kind]) => `// ${name.padEnd(widest(0))}  ${bits.padEnd(widest(1))}  ${kind}`);
}
