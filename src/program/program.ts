import type { Layout } from '../codec/layout';
import type { Unit } from '../syntax/outline';
import type { Site } from '../syntax/source';
import type { Expression, Routine, Scalar, Variable } from './operations';

/** One word of a struct's bit-fields. */
export interface BitFieldWord {
  readonly layout: Layout;
  readonly struct?: string;
  /** The names of its fields. */
  readonly sites: readonly Site[];
  /** Where ABIs disagree: the one that `layout` follows, and the other's words for the same members. */
  readonly abis?: { readonly shown: string; readonly other: string; readonly layouts: readonly Layout[] };
}

/** A file, with all that it includes, as code that can be run. Each part is lowered when it is first asked for. */
export interface Program {
  /** The functions, methods and macros of a unit of the file, and a `topLevel` routine for the rest of it. */
  routinesIn(unit: Unit): readonly Routine[];
  /** Those routines, of the file and of what it includes, that may use a name, also by way of a macro. */
  routinesMentioning(name: string): Iterable<Routine>;
  /** Those that may use a variable, in imported files too. */
  routinesUsing(variable: Variable): Iterable<Routine>;
  bitFieldsIn(unit: Unit): readonly BitFieldWord[];
}

/** Runs a constant expression, such as an array's length. Lowering is given one, as it can't import the interpreter. */
export type Folder = (expression: Expression) => Scalar | undefined;
