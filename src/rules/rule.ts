import type { Facts } from '../infer/facts';
import type { Arithmetic } from '../infer/precision';
import type { Routine, Scalar } from '../program/operations';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';

export interface TextEdit extends Span {
  readonly text: string;
}

/** What repaired code must do. The terms are those of the code before the repair. */
export interface Example {
  readonly inputs: ReadonlyMap<Term, Scalar>;
  readonly observed: Term;
  readonly meant: Scalar;
  /** How it is run, if its types alone don't say. */
  readonly arithmetic?: Arithmetic;
}

/** A change that is offered only if the changed code, when it is run, gives the meant value on each example. */
export interface Repair {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  readonly examples: readonly Example[];
}

/** A fault, at a span of the routine's own text. */
export interface Report extends Span {
  readonly message: string;
  /** It lies in a function or macro that is used here, and is dropped if that code has the same report itself. */
  readonly atCall?: boolean;
  /** Called only when the user asks for fixes. */
  readonly repairs?: () => readonly Repair[];
}

/** What a rule may know of the code round the routine that it checks. */
export interface Surroundings {
  /** Undefined for a routine that is past a limit. */
  factsOf(routine: Routine): Facts | undefined;
  /** The facts of every routine of the file that may pack or unpack. */
  readonly all: readonly Facts[];
  /** The routines of the file that use a name, also those with no sign of packing. */
  mentioning(name: string): readonly Routine[];
}

/** Reads the facts of one routine, and changes nothing. */
export type Check = (facts: Facts, surroundings: Surroundings) => readonly Report[];
