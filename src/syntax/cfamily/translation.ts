import type { Outline, Unit } from '../outline';
import type { Source } from '../source';
import type { TopLevel } from './tree';

/** A file with the files that its `#include` lines name, by the path as written. A cycle is allowed. */
export interface SourceTree {
  readonly source: Source;
  readonly outline: Outline;
  readonly includes: ReadonlyMap<string, SourceTree>;
}

/** Macros from outside the source, as a compiler's `-D` gives. One that is `false` is known not to be defined. */
export type Defines = Readonly<Record<string, string | false>>;

/** A file as its compiler would see it. Each unit is expanded and parsed when it is first asked for. */
export interface Translation {
  readonly source: Source;
  /**
   * The statements of a unit of the file itself; none for code that an `#if` rules out. A `#define` gives a
   * function of the form `macro`, whose body returns its expression or holds its statements.
   */
  parse(unit: Unit): readonly TopLevel[];
  /**
   * The top-level statements, in the file and all that it includes, that declare a name in any namespace: also
   * as an enumerator, as a member of a block with no instance, or as a method defined outside its struct.
   */
  declaring(name: string): readonly TopLevel[];
  /** Those that may use a name, also by way of a macro. */
  mentioning(name: string): Iterable<TopLevel>;
}
