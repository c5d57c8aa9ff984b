import type { RecordShape, Shape } from '../codec/record';
import type { WordParts } from '../infer/wordParts';
import type { Condition } from '../syntax/cfamily/tree';
import type { Language, Span } from '../syntax/language';

/** Where a member lies under one rule. */
export interface MemberPlace {
  readonly rule?: string;
  /** Each is absent where it is not known. */
  readonly offset?: number;
  readonly size?: number;
}

export interface RecordMember extends MemberPlace {
  readonly name: string;
  readonly shape?: Shape;
  /** The unused bytes after it. */
  readonly padding?: number;
  /** The other rules that may apply, and that put it elsewhere. */
  readonly others?: readonly MemberPlace[];
  /** The unsettled `#if`s that it stands in, which are taken to hold. */
  readonly conditions?: readonly Condition[];
}

/** A struct, a block, a vertex descriptor or a function of several words, or one member of it. */
export interface RecordFinding extends Span {
  readonly role: 'record';
  readonly language: Language;
  readonly origin: 'struct' | 'block' | 'vertex' | 'function';
  /** Under the likeliest rule. */
  readonly record: RecordShape;
  /** Under each other rule that may apply and that differs. */
  readonly alternatives?: readonly RecordShape[];
  /** For a function: what each of its words holds. */
  readonly words?: WordParts;
  /** The member under the cursor. */
  readonly member?: RecordMember;
  /** Sentences on what the rule rests on, or on what is wrong with the record. */
  readonly caveats?: readonly string[];
  /** A setting could supply what the record lacks. */
  readonly configurable?: boolean;
  /** It deserves a lens. */
  readonly notable: boolean;
}
