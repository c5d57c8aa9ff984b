import type { Layout, Rounding } from '../codec/layout';
import type { Language, Span } from '../syntax/language';

/** Why a word is read in a layout. */
export interface Evidence {
  /** `name` is a guess; the others are certain. */
  readonly kind: 'builtin' | 'function' | 'view' | 'comment' | 'name';
  /** The built-in, the user's function, the typed array or the telling name. */
  readonly name: string;
  /** Where it stands in this document; absent when it is in an included file. */
  readonly at?: number;
}

interface Located extends Span {
  /** The language at this place, which in a script may be that of an embedded shader. */
  readonly language: Language;
}

interface Word extends Located {
  /** Unsigned. */
  readonly word: bigint;
  readonly width: number;
  /** What the span covers. Only a `literal` can be written back, and a `name` or `operator` gets no lens. */
  readonly on: 'literal' | 'name' | 'operator' | 'call';
}

/** A constant whose layout is known or guessed. */
export interface ValueFinding extends Word {
  readonly role: 'value';
  readonly layout: Layout;
  readonly evidence: Evidence;
  /** For a constant call that encodes: what it was given, and how it rounds. */
  readonly input?: { readonly values: readonly number[]; readonly rounding: Rounding };
  /** The literal is one half of `word`, as in `packDouble2x32(uvec2(low, high))`. */
  readonly half?: 'low' | 'high';
  /** Other layouts that the same constant is read in, or that its name could equally mean. */
  readonly alternatives?: readonly Layout[];
  /** The whole initialiser, when the literal is one entry of a table. A table gets one lens. */
  readonly table?: Span;
}

/** A constant that selects, clears, sets, flips or tests bits. */
export interface MaskFinding extends Word {
  readonly role: 'mask';
  /** The bits concerned, numbered in `subject`: 0xFFC00 for the mask of `(p >> 10) & 0x3FF`. */
  readonly bits: bigint;
  /** When it masks each lane of a vector: every lane's share of `bits`. */
  readonly lanes?: readonly bigint[];
  readonly subjectWidth: number;
  /** Source text of the word being read; absent for a flag that this file never applies. */
  readonly subject?: string;
  readonly action: 'select' | 'clear' | 'set' | 'flip' | 'test';
  /** The subject's layout, when it holds float bits or a packed format. */
  readonly subjectLayout?: Layout;
  /** What the selected bits become, as a layout of one field: unorm10 when `/ 1023.0` follows. */
  readonly meaning?: Layout;
}

/** A constant with no known layout. */
export interface NumberFinding extends Word {
  readonly role: 'number';
  /** Its value in its own type, which may be negative. */
  readonly value: bigint;
  /** What it is used as, such as "multiplier". With a use it is not a packed word; without, it may be one. */
  readonly use?: string;
}

/** A constant of floating-point type, or a constant vector. */
export interface FloatsFinding extends Located {
  readonly role: 'floats';
  readonly values: readonly number[];
  readonly double: boolean;
}

/** The name of a pack, unpack or bit-cast built-in whose arguments are known only at run time. */
export interface BuiltinFinding extends Located {
  readonly role: 'builtin';
  readonly name: string;
  readonly direction: 'encode' | 'decode';
  readonly layout: Layout;
}

/** Packing written by hand, a struct of bit-fields, or a `@bits` comment on a declaration. */
export interface LayoutFinding extends Located {
  readonly role: 'layout';
  /** It has an id only when it equals that catalogue format. */
  readonly layout: Layout;
  readonly origin: 'pack' | 'unpack' | 'bitFields' | 'comment';
  /** Source text of the word, when it has a name. */
  readonly subject?: string;
  /** How the code rounds, such as "truncates", when that differs from the format that it equals. */
  readonly rounds?: string;
  /** False for one too slight to deserve a lens. */
  readonly notable: boolean;
}

/** A literal that its language rejects, or a `@bits` comment that can't be read. */
export interface InvalidFinding extends Located {
  readonly role: 'invalid';
  readonly message: string;
}

export type Finding =
  | ValueFinding
  | MaskFinding
  | NumberFinding
  | FloatsFinding
  | BuiltinFinding
  | LayoutFinding
  | InvalidFinding;

export type FaultKind =
  | 'overlapping-fields'
  | 'unmasked-signed-lane'
  | 'missing-sign-extension'
  | 'signed-js-result'
  | 'empty-mask'
  | 'format-mismatch'
  | 'clamped-constant'
  | 'half-overflow'
  | 'swapped-double-words'
  | 'word-in-float'
  | 'wgsl-literal-type'
  | 'wgsl-nonfinite-constant'
  | 'scale-mismatch'
  | 'shift-precedence'
  | 'shift-out-of-range'
  | 'mistyped-radix'
  | 'bad-layout';

export interface TextEdit extends Span {
  readonly text: string;
}

export interface Change {
  readonly title: string;
  readonly edits: readonly TextEdit[];
}

export interface Fault extends Span {
  readonly kind: FaultKind;
  readonly message: string;
  readonly fix?: Change;
}

/** An included file that has been loaded, with those that it includes in turn. */
export interface IncludedFile {
  readonly text: string;
  /** By the path as written. */
  readonly includes: ReadonlyMap<string, IncludedFile>;
}

export interface Snapshot extends IncludedFile {
  /** As the editor knows it. A `cpp` file that is plainly a shader is read as one. */
  readonly language: Language;
  /** The setting `shaderBits.layouts`. */
  readonly layouts: Readonly<Record<string, string>>;
}

/** Everything is worked out on first use and then kept. */
export interface Analysis {
  /** The finding under a cursor. Only the code that concerns it is evaluated. */
  at(offset: number): Finding | undefined;
  /** Does one short step of the work that `findings` and `faults` need. False once none is left. */
  advance(): boolean;
  /** Values, layouts and word-sized literals in document order: all that a lens or swatch may show. */
  findings(): readonly Finding[];
  /** Without those that a `@bits-ignore` comment turns off. */
  faults(): readonly Fault[];
  refactorings(offset: number): readonly Change[];
  languageAt(offset: number): Language;
  /**
   * The declaration, directive or script's statement at an offset that stands in no function, type or
   * constant buffer. It starts where the one before it ends, so it holds the space and comments above it.
   * In a template that holds a shader, it is the shader's own.
   */
  declarationAt(offset: number): Span | undefined;
  /** Names the limit that stopped the analysis, if one has so far. */
  limitNote(): string | undefined;
}
