import type { Layout, Rounding } from '../codec/layout';
import type { Span } from '../syntax/language';
import type { ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import type { Qualified } from './precision';
import type { Type } from './types';

// The one form that every language is lowered to. All conversions are explicit, operands are evaluated from
// left to right, and nothing here depends on the language that the code was written in.

/** Integers and booleans are `bigint`s within their type's range. Floats are `number`s rounded to their type. */
export type Scalar = bigint | number;

/**
 * Operations on scalars. The operands have the result's type, except for those of a comparison, a shift's
 * count, `select`'s test, the bit positions of `extract` and `insert`, and the one operand of `convert` and of
 * the counting and classifying operations. `and`, `or`, `xor` and `not` also serve booleans.
 */
export type Primitive =
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'divide'
  | 'remainder'
  | 'negate'
  | 'abs'
  | 'sign'
  | 'min'
  | 'max'
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  | 'shiftLeft'
  | 'shiftRight'
  /** (word, offset, count), extending the sign of a signed type; and (word, bits, offset, count). */
  | 'extract'
  | 'insert'
  /** The two that find a bit give −1 when there is none, and `highestBit` of a negative value finds a 0. */
  | 'countOnes'
  | 'reverseBits'
  | 'lowestBit'
  | 'highestBit'
  | 'leadingZeros'
  | 'trailingZeros'
  | 'equal'
  | 'notEqual'
  | 'less'
  | 'lessOrEqual'
  | 'greater'
  | 'greaterOrEqual'
  | 'isNan'
  | 'isInfinite'
  /** (test, whenTrue, whenFalse). */
  | 'select'
  | 'convert'
  /** The three `round`s differ on ties. With the edge `undefined`, a tie has no result. */
  | 'floor'
  | 'ceil'
  | 'truncate'
  | 'roundEven'
  | 'roundAway'
  | 'roundUp'
  | 'sqrt'
  | 'inverseSqrt'
  | 'cbrt'
  | 'pow'
  | 'exp'
  | 'exp2'
  | 'log'
  | 'log2'
  | 'log10'
  | 'fma'
  | 'sin'
  | 'cos'
  | 'tan'
  | 'asin'
  | 'acos'
  | 'atan'
  | 'atan2'
  | 'sinh'
  | 'cosh'
  | 'tanh'
  | 'asinh'
  | 'acosh'
  | 'atanh'
  /** The exponent that `frexp` gives, as an integer; and (magnitude, sign). */
  | 'exponent'
  | 'copySign';

/** What an operation does with operands that have no plain mathematical result in its type. */
export type Edge =
  /** Integers wrap, a shift uses its count's low bits, and floats follow IEEE 754. Dividing an integer by 0 has no result. */
  | 'wrap'
  /** A float saturates as it becomes an integer, bit positions are cut to the word, x / 0 is x, and x % 0 is 0. */
  | 'clamp'
  /** Only for a float that becomes an integer: it stops at the last one that its own type holds. */
  | 'clampInFloat'
  /** Overflow, a count past the width, a float past the integer's range and a NaN from numbers have no result. */
  | 'undefined'
  /** As `undefined`, and so is a negative operand: GLSL's `%`, and `pow` in shaders. */
  | 'nonNegative'
  /** As `undefined`, but the code does not compile. So it is when bits are shifted out, or a float is not finite. */
  | 'rejected';

/**
 * Functions of vectors and matrices that are built from primitives. Operands have one scalar type, and those
 * that go lane by lane have one length.
 */
export type LibraryFunction =
  | 'clamp'
  | 'mix'
  | 'step'
  | 'smoothstep'
  | 'fract'
  | 'floorModulo'
  | 'dot'
  | 'cross'
  | 'length'
  | 'distance'
  | 'normalize'
  | 'reflect'
  | 'refract'
  | 'faceForward'
  | 'all'
  | 'any'
  /** The algebraic product of two matrices, or of a matrix and a vector in either order, taking parts as columns. */
  | 'product'
  | 'transpose'
  | 'determinant';

/** How a built-in or a view turns values into a word, or a word into values. */
export interface Coding {
  /** The built-in, cast or typed array as it is written. Absent for a step that only moves bits about. */
  readonly name?: string;
  readonly by: 'builtin' | 'view';
  readonly layout: Layout;
  readonly rounding: Rounding;
  /** Integers keep their low bits, and are not clamped. */
  readonly wraps?: boolean;
  /** For a library whose arithmetic is not the format's. They stand in for the codec. */
  readonly encode?: (values: readonly number[]) => bigint | undefined;
  readonly decode?: (word: bigint) => readonly number[];
}

export type Storage =
  /** A parameter or a local. Seen from a closure that is traced by itself, it is like a `private` one. */
  | 'local'
  /** Always its initial value. */
  | 'constant'
  /** Only this program's code changes it, and an entry point finds its initial value there. */
  | 'private'
  /** Set from outside, and fixed during a run. An initial value is only a default. */
  | 'uniform'
  /** Code that we can't see may change it: buffers, externs, static locals, and names with no declaration. */
  | 'shared';

/** Compared by identity. */
export interface Variable extends Qualified {
  /** Empty for a temporary. */
  readonly name: string;
  readonly type: Type;
  /** Its name in its declaration. */
  readonly site: Site;
  readonly storage: Storage;
  /** It is never assigned after its declaration. An object that it refers to may still change. */
  readonly fixed: boolean;
  /** The declaration's value, for code that meets the variable without having run its declaration. */
  readonly initial?: () => Expression | undefined;
  /** Its declaration is missing, as when it comes from a file that was not found. */
  readonly undeclared?: boolean;
}

interface Typed {
  readonly type: Type;
  readonly site: Site;
}

/** Somewhere that a value can be loaded from. All but `value` can be stored to. */
export type Place = Typed &
  (
    | { readonly at: 'variable'; readonly variable: Variable }
    /** A struct's member by its index, or a member of an unknown type by its name. */
    | { readonly at: 'member'; readonly of: Place; readonly key: number | string }
    | { readonly at: 'element'; readonly of: Place; readonly index: Expression }
    /** Lanes of a vector. One lane is a scalar. */
    | { readonly at: 'swizzle'; readonly of: Place; readonly lanes: readonly number[] }
    /** What a pointer points to, `index` elements on. Its bytes are read as `type` if they hold another. */
    | { readonly at: 'pointee'; readonly pointer: Expression; readonly index?: Expression }
    | { readonly at: 'value'; readonly value: Expression }
  );

export type Expression = Typed &
  /** A literal, unless its site is implicit. */
  (
    | { readonly op: 'constant'; readonly value: Scalar; readonly type: ScalarType }
    /** Zero in every part. */
    | { readonly op: 'zero' }
    | { readonly op: 'load'; readonly place: Place }
    /** Gives the value that it stores. The value is evaluated before the place. */
    | { readonly op: 'store'; readonly place: Place; readonly value: Expression }
    | { readonly op: 'address'; readonly place: Place }
    /** Lane by lane on vectors and matrices. A scalar operand serves every lane. */
    | {
        readonly op: 'primitive';
        readonly name: Primitive;
        readonly edge: Edge;
        readonly operands: readonly Expression[];
      }
    | { readonly op: 'library'; readonly name: LibraryFunction; readonly operands: readonly Expression[] }
    /** From a scalar or vector with a lane for each component. A layout of one field goes lane by lane. */
    | {
        readonly op: 'encode' | 'decode';
        readonly coding: Coding;
        readonly edge: Edge;
        readonly operand: Expression;
      }
    /** The same bytes as another type. `name` is the cast as it is written. */
    | { readonly op: 'reinterpret'; readonly name: string; readonly edge: Edge; readonly operand: Expression }
    /** `memcpy`: (target pointer, source pointer, bytes). */
    | { readonly op: 'copyBytes'; readonly name: string; readonly operands: readonly Expression[] }
    /**
     * One operand for each part of a struct, array or matrix. A vector's operands are flattened, and a single
     * scalar fills it. Parts left over are zero.
     */
    | { readonly op: 'construct'; readonly operands: readonly Expression[] }
    /** To or from the unknown type. What comes out is unknown, and the type given to it is an assumption. */
    | { readonly op: 'assume'; readonly operand: Expression; readonly guessed: boolean }
    /** Evaluates one side only. */
    | {
        readonly op: 'choose';
        readonly test: Expression;
        readonly whenTrue: Expression;
        readonly whenFalse: Expression;
      }
    /** The boolean answer to an `#if`, which is unknown but the same wherever `key` is. */
    | { readonly op: 'configuration'; readonly key: string }
    | { readonly op: 'sequence'; readonly steps: readonly Statement[]; readonly result: Expression }
    /** The value of a macro's use, under the macro's name. */
    | {
        readonly op: 'named';
        readonly name: string;
        readonly takesArguments: boolean;
        readonly operand: Expression;
      }
    /** One operand for each parameter. A parameter that the callee can write to is a pointer. */
    | { readonly op: 'call'; readonly callee: Routine; readonly operands: readonly Expression[] }
    | { readonly op: 'closure'; readonly routine: Routine }
    /** Calls the closure that is the first operand. `instance` is what a generic lambda is for these arguments. */
    | { readonly op: 'invoke'; readonly instance?: Routine; readonly operands: readonly Expression[] }
    /** An operation of a script, whose meaning depends on the values that it meets. */
    | {
        readonly op: 'dynamic';
        readonly name: string;
        readonly changes: Changes;
        /** What the source spells for it, such as a string's content or the name of what is called. */
        readonly text?: string;
        readonly operands: readonly Expression[];
      }
    | TextOperation
    | OpaqueOperation
  );

/** How a script's operation treats the objects that it is given. */
export type Changes =
  /** It only looks at them. */
  | 'nothing'
  /** It gives a part of its first operand, as `a[i]` does. */
  | 'part'
  /** It gives its first operand, or another view of the same memory. */
  | 'same'
  /** It stores its last operand into its first. */
  | 'target'
  /** It may keep them, change them and run other code. */
  | 'anything';

/** A script's string, which may hold a shader. Strings joined by `+` or `join` have a piece each. */
export interface TextOperation {
  readonly op: 'text';
  /** The text between quotes and holes. */
  readonly pieces: readonly Span[];
  /** Each runs from `${` to `}`, and has its value in `operands`. */
  readonly holes: readonly Span[];
  readonly operands: readonly Expression[];
  /** The pieces are lines of an array. */
  readonly lines: boolean;
}

/** What can't be lowered. Its result is unknown. */
export interface OpaqueOperation {
  readonly op: 'opaque';
  /** Completes "Running stops here: …", as in "shade is not defined". */
  readonly reason: string;
  /** The function that is called, if one is. */
  readonly name?: string;
  /** That name in full, if nothing declares it. */
  readonly undeclared?: string;
  /**
   * `pure`: the same operands give the same result, and nothing changes. `operands`: it changes only what its
   * pointer operands point to. `anything`: it may change all that it can reach, globals included.
   */
  readonly effects: 'pure' | 'operands' | 'anything';
  readonly operands: readonly Expression[];
}

/** Names a loop, switch or block for the jumps that leave it. Compared by identity. */
export type Label = symbol;

export interface LoopStatement {
  readonly op: 'loop';
  readonly label: Label;
  readonly test?: Expression;
  /** The body and the step run once before the first test. */
  readonly testsLast: boolean;
  readonly body: readonly Statement[];
  readonly step: readonly Statement[];
  readonly site: Site;
}

export interface SwitchStatement {
  readonly op: 'switch';
  readonly label: Label;
  /** Running starts at the first case with a true test, or else at the default, and falls through. */
  readonly cases: readonly {
    readonly tests: readonly Expression[];
    readonly isDefault: boolean;
    readonly body: readonly Statement[];
  }[];
}

export type Statement =
  | Expression
  /** Without a value, the variable holds nothing that may be read. */
  | { readonly op: 'declare'; readonly variable: Variable; readonly value?: Expression }
  | {
      readonly op: 'if';
      readonly test: Expression;
      readonly whenTrue: readonly Statement[];
      readonly whenFalse: readonly Statement[];
    }
  /** Each entry makes `variables` anew, so that closures made in different passes of a loop don't share them. */
  | {
      readonly op: 'block';
      readonly label?: Label;
      readonly variables: readonly Variable[];
      readonly body: readonly Statement[];
    }
  | LoopStatement
  | SwitchStatement
  | { readonly op: 'break' | 'continue'; readonly label: Label }
  | { readonly op: 'return'; readonly value?: Expression; readonly site: Site }
  /** The path ends with no result, as at `discard` or `throw`. `reason` is as for an opaque operation. */
  | { readonly op: 'halt'; readonly reason: string; readonly site: Site };

export interface Parameter {
  readonly variable: Variable;
  /** For a pointer that stands for an `out`, `inout` or reference parameter, or for the object of a method. */
  readonly passing?: 'out' | 'inout' | 'readOnly' | 'this';
  /** Its default value. Calls supply it themselves, so it only shows what the parameter may be. */
  readonly fallback?: Expression;
  /** It collects the remaining arguments of a script's call, as an array. */
  readonly rest?: boolean;
}

export interface Body {
  readonly parameters: readonly Parameter[];
  readonly statements: readonly Statement[];
  /** The closures that are written directly in it. */
  readonly nested: readonly Routine[];
}

/** A piece of code that can be run. Compared by identity. */
export interface Routine extends Qualified {
  /**
   * `entry`: a shader's entry point. `macro`: a macro's body, with parameters of unknown type. `topLevel`: the
   * declarations and statements outside any function.
   */
  readonly kind: 'function' | 'entry' | 'macro' | 'topLevel';
  readonly name: string;
  /** The whole definition. Its `operator` is the name. */
  readonly site: Site;
  /** Lowers it on the first call. Throws a `LimitError` for code past a limit. */
  body(): Body;
}
