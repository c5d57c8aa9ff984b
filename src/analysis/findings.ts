import type { Layout, Rounding } from '../codec/layout';
import type { Ends, Link, Related, Summary } from '../contracts/contract';
import type { WordLayout } from '../contracts/words';
import type { DigitWord } from '../infer/digits';
import type { FieldNote } from '../infer/fields';
import type { TextEdit } from '../rules/rule';
import type { FaultKind } from '../rules/table';
import type { Language, Span } from '../syntax/language';
import type { Snapshot } from '../workspace/snapshot';
import type { IncludedFile } from '../workspace/sources';
import type { RecordFinding } from './recordFinding';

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
  /** For the name of a member that has a layout: its place in its record. */
  readonly inRecord?: RecordFinding;
}

/** A word in terms of the flags or the enum that the workspace uses on it. */
export interface NamedWord {
  readonly layout: Layout;
  readonly word: bigint;
  /** What the code calls the word. */
  readonly subject?: string;
}

interface Word extends Located {
  readonly names?: NamedWord;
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
  /** For a layout that was recovered from code, one for each of its fields. */
  readonly notes?: readonly FieldNote[];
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
  /** The ranges that the result lies in, when the mask also keeps copies of the word's sign bit. */
  readonly values?: readonly (readonly [bigint, bigint])[];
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
  /** The function or macro that it stands in. */
  readonly owner?: string;
}

/** Packing written by hand, a struct of bit-fields, or a `@bits` comment on a declaration. */
export interface LayoutFinding extends Located {
  readonly role: 'layout';
  /** It has an id only when it equals that catalogue format. */
  readonly layout: Layout;
  readonly origin: 'pack' | 'unpack' | 'bitFields' | 'comment' | 'constants';
  /** Source text of the word, when it has a name. */
  readonly subject?: string;
  /** The name of the function, macro or struct that it stands in. */
  readonly owner?: string;
  /** That owner is a function, which can be run. */
  readonly runs?: boolean;
  /** How the code rounds, such as "truncates", when that differs from the format that it equals. */
  readonly rounds?: string;
  /** One for each of the layout's fields. */
  readonly notes?: readonly FieldNote[];
  /** Fields that are read at a position which is not known. They may lie in the layout's gaps. */
  readonly unresolved?: readonly string[];
  /** For bit-fields that ABIs place differently: the ABI of `layout`, and the other's words. */
  readonly abis?: { readonly shown: string; readonly other: string; readonly layouts: readonly Layout[] };
  /** The word is the value of a float, and not its bits. */
  readonly inFloat?: boolean;
  /** It only splits an index, sets flags or builds a float. */
  readonly slight?: boolean;
  /** It deserves a lens. */
  readonly notable: boolean;
}

/** A number that arithmetic cuts into digits or adds up from them, where those are not the bits of a word. */
export interface DigitsFinding
  extends Located, Pick<DigitWord, 'origin' | 'digits' | 'radices' | 'overlapping'> {
  readonly role: 'digits';
  readonly subject?: string;
  readonly owner?: string;
  /** It stands in a function, which can be run. */
  readonly runs: boolean;
  /** The digits of a binary fraction, side by side. */
  readonly layout?: Layout;
}

/** The name in a declaration whose words are packed or unpacked anywhere in the workspace. */
export interface WordFinding extends Located {
  readonly role: 'word';
  /** `name` tells a lane or an element from the others. */
  readonly words: readonly (WordLayout & { readonly name: string })[];
}

/** A value that running gave. */
export type Result =
  /** A script's whole number counts as 32 bits wide if it fits, and is signed if it is negative. */
  | { readonly kind: 'integer'; readonly value: bigint; readonly width: number; readonly signed: boolean }
  | { readonly kind: 'float'; readonly value: number; readonly double: boolean }
  | { readonly kind: 'boolean'; readonly value: boolean }
  /** A vector, matrix or array, or with `names` a struct or object. */
  | { readonly kind: 'list'; readonly parts: readonly Result[]; readonly names?: readonly string[] };

/** The name in a call to one of the user's own functions, with constant arguments. */
export interface CallFinding extends Located {
  readonly role: 'call';
  /** For the word that it returns. */
  readonly names?: NamedWord;
  readonly name: string;
  /** What it returns, which has no name, and then its out parameters. Empty if running stops. */
  readonly outputs: readonly { readonly name?: string; readonly value: Result }[];
  /** `reason` completes "Running stops here: …". `at` is absent when the place is in an included file. */
  readonly stop?: { readonly reason: string; readonly at?: number };
  /** The word that it returns or is given, if the function has a layout for it. */
  readonly packed?: {
    readonly direction: 'encode' | 'decode';
    readonly word: bigint;
    readonly layout: Layout;
    readonly notes?: readonly FieldNote[];
  };
  /** The function packs or unpacks, and so its call deserves a lens. */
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
  | DigitsFinding
  | WordFinding
  | RecordFinding
  | CallFinding
  | InvalidFinding;

export type { FaultKind, FieldNote, IncludedFile, Snapshot, TextEdit };

/** What the source can't tell, and a hover at this token needs. */
export interface Obstacle extends Span {
  /** Names with no definition. */
  readonly undeclared: readonly string[];
  /** The macros in the tests of `#if`s that could go either way. */
  readonly conditions: readonly string[];
  /** Names that this header's includers define in different ways. */
  readonly disputed: readonly string[];
  /** The languages that this header is included in, if they give different answers here. */
  readonly languages?: readonly Language[];
  /** Included files that were not found, and that might define those names. */
  readonly missingFiles: readonly string[];
}

export interface Change {
  readonly title: string;
  readonly edits: readonly TextEdit[];
}

export interface Fault extends Span {
  readonly kind: FaultKind;
  readonly message: string;
  /** The other ends of the contract that it breaks. */
  readonly related?: readonly Related[];
}

export interface Glance {
  readonly finding: Finding | undefined;
  /** What the rest of the file may add: only the names of flags, or the finding itself. */
  readonly lacks?: 'names' | 'finding';
}

/** Everything is worked out on first use and then kept. */
export interface Analysis {
  /** The finding under a cursor. Only the code that concerns it is evaluated. */
  at(offset: number): Finding | undefined;
  /** The same, as far as it can be told without the analysis of the whole file. */
  glance(offset: number): Glance;
  /** What keeps that finding from being whole, or from being made. */
  obstacleAt(offset: number): Obstacle | undefined;
  /** Does one short step of the work that `findings` and `faults` need. False once none is left. */
  advance(): boolean;
  /** The same, for only the work that needs no other file's summary. */
  advanceAlone(): boolean;
  /** Values, layouts and word-sized literals in document order: all that a lens or swatch may show. */
  findings(): readonly Finding[];
  /** Without those that a `@bits-ignore` comment turns off. */
  faults(): readonly Fault[];
  /** Lenses that lead to the other ends of contracts. */
  links(): readonly Link[];
  /** What other files may know of this one. */
  summary(): Summary;
  /** The ends of contracts in this file and, as far as they are known, in its workspace. */
  ends(): Ends;
  /** The repairs of one of those faults. Each has been run, and gives the meant value. */
  repairs(fault: Fault): readonly Change[];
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
