import type { Span } from './language';
import { hashName, type Scanner } from './scanner';

/** One top-level declaration, directive or run of statements, with the comments before it. */
export interface Unit extends Span {
  /** One of its tokens is a sign of packing. */
  readonly mayPack: boolean;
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
  /** It stands inside brackets or braces. */
  readonly nested: boolean;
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

/** Whether the scanner's current token may belong to code that packs. */
export type SignTest = (scanner: Scanner) => boolean;

/** Stands among the `names` of a directive for each `#` or `##` in it. */
export const PASTES = hashName('##');
