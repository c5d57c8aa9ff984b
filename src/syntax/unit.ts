import type { Span } from './language';
import { hashName, type Scanner } from './scanner';

/** One top-level declaration, directive or run of statements, with the comments before it. */
export interface Unit extends Span {
  /** The `Sign`s of all its tokens. */
  readonly signs: number;
  /** It stands directly inside a script's class. */
  readonly member: boolean;
  /** Hashes of the names that it mentions, and of those that it may declare. */
  readonly names: readonly number[];
  readonly declares: readonly number[];
  /** Offsets of `@bits` in its comments, from its start. */
  readonly annotations: readonly number[];
  /** Hashes of the names that it declares as types, at any depth. */
  readonly types: readonly number[];
  readonly directives: readonly Directive[];
  readonly edge: Edge;
}

/** One line for the preprocessor. Its offsets count from the start of its unit, and `start` is after its word. */
export interface Directive extends Span {
  readonly word: string;
  /** Its first name, or the empty string. */
  readonly name: string;
  /** Which of the unit's `names` are in it. */
  readonly names: Span;
}

/** What a unit's last token opens or closes. */
export const enum Edge {
  None,
  /** A namespace, an `extern` block or one of ShaderLab's blocks. */
  Open,
  Close,
  /** A word such as `CGPROGRAM` or `ENDCG`. */
  Program,
}

/** Signs of packing code, as bits. `Packing` and `Word` are each enough by themselves. */
export const enum Sign {
  None = 0,
  Packing = 1,
  Shift = 2,
  Mask = 4,
  Or = 8,
  Scale = 16,
  /** A literal that may be a packed word, or a string that may hold a shader which packs. */
  Word = 32,
}

/** The sign that the scanner's current token gives. */
export type SignTest = (scanner: Scanner) => Sign;

/** Whether code with these signs could have a layout or a fault. */
export function isHot(signs: number): boolean {
  if (signs & (Sign.Packing | Sign.Word)) return true;
  if (signs & Sign.Shift) return (signs & (Sign.Mask | Sign.Or | Sign.Scale)) !== 0;
  return (signs & Sign.Mask) !== 0 && (signs & Sign.Scale) !== 0;
}

/** Stands among the `names` of a directive for each `#` or `##` in it. */
export const PASTES = hashName('##');
