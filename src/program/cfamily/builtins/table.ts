import { builtinCoding } from '../../codings';
import type { Expression } from '../../operations';
import { isScalar, UNKNOWN } from '../../types';
import type { Scope } from '../scope';
import { isContainer, isNumeric } from '../shapes';
import { valueOf, type Call } from '../userCalls';
import { BITS, METAL_BITS } from './bits';
import type { Builtin, Row, Use } from './builtin';
import { MATHS } from './maths';
import { callAtomic, isAtomic, MEMORY, MEMORY_METHODS } from './memory';
import { callPacking, CASTS } from './packing';
import { RARE } from './rare';
import { setBytes, STANDARD, STANDARD_METHODS } from './standard';
import { callUncomputed, callUntyped, isUncomputed } from './uncomputed';
import { VECTORS } from './vectors';

function byName(rows: readonly Row[]): Map<string, Row[]> {
  const table = new Map<string, Row[]>();
  for (const row of rows)
    for (const name of row[0].split(' ')) table.set(name, [...(table.get(name) ?? []), row]);
  return table;
}

const PURE = byName([...MATHS, ...VECTORS, ...BITS, ...CASTS]);
const METAL = byName(METAL_BITS);
const IMPURE = byName([...MEMORY, ['memset', 3, setBytes]]);
const LAST = byName([...STANDARD, ...RARE]);
const METHODS = byName([...MEMORY_METHODS, ...STANDARD_METHODS]);
/** These give a result through an argument. */
const WRITING = /^(?:modff?|frexpf?|uaddCarry|usubBorrow|[ui]mulExtended|asuint)$/;

function find(table: Map<string, Row[]>, { name, args }: Use): Builtin | undefined {
  return table.get(name)?.find(([, arity]) => arity === 'any' || arity === args.length)?.[2];
}

/** Engines give one language's names to their own functions in another, so most are known in all. */
export function isBuiltin(scope: Scope, name: string): boolean {
  const { language } = scope.rules;
  const listed = PURE.has(name) || IMPURE.has(name) || (language === 'metal' && METAL.has(name));
  return (
    listed || builtinCoding(name, language) !== undefined || isAtomic(name) || isUncomputed({ scope, name })
  );
}

function useOf({ scope, name, written, args, object, site }: Call): Use {
  const values = args.map((each) => valueOf(scope, each));
  return { scope, name, written, args: object ? [object, ...values] : values, site };
}

/** Undefined if the arguments show that the call is to some other function of that name. */
export function callBuiltin(call: Call): Expression | undefined {
  const use = useOf(call);
  const pure = find(PURE, use) ?? (use.scope.rules.language === 'metal' ? find(METAL, use) : undefined);
  const made =
    callPacking(use) ?? (pure ?? find(IMPURE, use))?.(use) ?? callAtomic(use) ?? callUncomputed(use, false);
  if (made || !pure || WRITING.test(use.name)) return made;
  return use.args.every(({ type }) => type === UNKNOWN || isNumeric(type)) ? callUntyped(use) : undefined;
}

/** A built-in that is tried only where the code defines nothing of its name. */
export function callLastBuiltin(call: Call): Expression | undefined {
  const use = LAST.has(call.name) ? useOf(call) : undefined;
  return use && find(LAST, use)?.(use);
}

/** A method of an array, a vector, a resource or an atomic, or of a shader's object whose type is unknown. */
export function callBuiltinMethod(call: Call): Expression | undefined {
  const { type } = call.object!;
  if (type.kind === 'struct' || (type === UNKNOWN && call.scope.rules.language === 'cpp')) return undefined;
  const use = useOf(call);
  if (isScalar(type)) return callAtomic({ ...use, name: `atomic_${use.name}` });
  // Outside Metal, a method such as `read` is more likely the code's own than a texture's.
  const resource =
    isContainer(type) ||
    (type === UNKNOWN && (call.scope.rules.language === 'metal' || /^[A-Z]/.test(use.name)));
  return (
    find(METHODS, use)?.(use) ?? (resource ? (callAtomic(use, true) ?? callUncomputed(use, true)) : undefined)
  );
}
