import type { Expression } from '../operations';

export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '**';
export type Bitwise = '&' | '|' | '^' | '<<' | '>>' | '>>>';
export type Comparison = '<' | '<=' | '>' | '>=' | '==' | '!=' | '===' | '!==';

/** The `dynamic` operations, with their operands. Lowering makes them, and `run/script` gives them meaning. */
export type DynamicName =
  | Arithmetic
  | Bitwise
  | Comparison
  | 'negate'
  | 'plus'
  | '~'
  /** One more or one less than a number or BigInt. */
  | '++'
  | '--'
  | 'typeof'
  /** Tests of one value. `missing` is true of `undefined`, and `isUnknown` of what the run knows nothing about. */
  | 'truthy'
  | 'nullish'
  | 'missing'
  | 'isUnknown'
  /** Whether code that calls nothing throws. That is false in an exact run, which stops at whatever would. */
  | 'caught'
  /** Ends an exact run, for the reason in `text`. A trace goes on. */
  | 'throw'
  | 'undefined'
  | 'null'
  /** An element that an array literal leaves out. */
  | 'hole'
  /** The string, or the built-in such as `Math`, that `text` gives. */
  | 'string'
  | 'global'
  /** A string that names a member which no code in the file assigns. */
  | 'methodName'
  /** (value): an unknown value takes the type in `text`. */
  | 'annotated'
  /** (value, default): an unknown value stays as it is, since it may equal its default anyway. */
  | 'orDefault'
  /** (iterable): something with a length and elements. The user of a `spread` takes them one by one. */
  | 'items'
  | 'spread'
  /** (object): what `for … in` visits. */
  | 'keys'
  /** (...elements). */
  | 'array'
  /** (key, value, key, value, ...). A spread has the key `undefined`, and a value may be a `getter` or `setter`. */
  | 'object'
  | 'getter'
  | 'setter'
  /** (object, ...keys): a copy without these members. */
  | 'without'
  /** (object, key), and for `set` the value. */
  | 'get'
  | 'set'
  | 'delete'
  | 'has'
  /** (callee, this, ...arguments), (object, key, ...arguments) and (callee, ...arguments). */
  | 'call'
  | 'method'
  | 'new'
  /** (parent, constructor, object of methods, object of statics). Only a local class holds its static fields. */
  | 'class'
  | 'localClass'
  /** (parent, this, ...arguments). */
  | 'super'
  /** (...values): the lanes of a packing built-in's arguments, as the operation's type; and a vector as an array. */
  | 'lanes'
  | 'fromLanes';

export type Dynamic = Extract<Expression, { op: 'dynamic' }>;

/** Typed arrays and what they are views of. */
export const VIEW_NAME =
  /^(?:(?:(?:Int|Uint)(?:8|16|32)|Uint8Clamped|Float(?:16|32|64)|Big(?:Int|Uint)64)Array|DataView|(?:Shared)?ArrayBuffer|Buffer)$/;

/** Libraries' vector constructors, which count when the file does not define them. The group is the length. */
export const VECTOR_NAME = /^(?:[iu]?vec|Vec(?:tor)?)([234])[fhiu]?$/;

/** Three.js's shading language spells operators as calls. */
export const TSL_OPERATORS: ReadonlyMap<string, Bitwise | '~'> = new Map([
  ['bitAnd', '&'],
  ['bitOr', '|'],
  ['bitXor', '^'],
  ['bitNot', '~'],
  ['shiftLeft', '<<'],
  ['shiftRight', '>>>'],
]);

/** Conversions of the libraries that build shaders from calls. */
export const CAST_NAME = /^(?:u?int|[ui]32)$/;

/** A view's getters and setters, and a Buffer's. The groups are the verb, the kind, the width and the byte order. */
export const ACCESSOR_NAME =
  /^(get|set|read|write)(?:Big)?(U[iI]nt|Int|Float|Double)(8|16|32|64|(?<=Float|Double)(?=[LB]E))(LE|BE|)$/;

export function isGlobal(name: string): boolean {
  return /^(?:Math|Number|BigInt|Boolean|Array|Object|isNaN|isFinite)$/.test(name) || VIEW_NAME.test(name);
}
