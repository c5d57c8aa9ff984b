import type { Expression, Routine, Statement, Variable } from '../program/operations';
import type { Type } from '../program/types';
import type { Site } from '../syntax/source';
import { Untranslatable, type Code } from './code';
import type { Location, Root } from './locations';
import type { Translation } from './translation';
import { Writer } from './writer';

/** A pointer is never a value in the shader. It stands for the place that it points to. */
export type Binding = { readonly root: Root } | { readonly target: Location; readonly moves?: boolean };

/** The state of one function as it is printed. `FunctionPrinter` adds the meaning of each operation. */
export abstract class Printer extends Writer {
  readonly bindings = new Map<Variable, Binding>();
  /** The variables that the function assigns, or lets other code assign. */
  changed: ReadonlySet<Variable> = new Set();
  /** What it returns, or where the pointer that it returns points. */
  returns: Type | undefined;
  returnsPointerTo: Location | undefined;
  /** Counts the stores and calls so far that could change what an expression gives. */
  effects = 0;
  /** A call to it can't be moved or made needlessly: it stores outside itself, or may stop the run. */
  impure = false;
  /** The lines that its calls add to it, as GPU compilers inline them all. */
  inlined = 0;

  constructor(readonly translation: Translation) {
    super(translation.shader);
  }

  abstract value(expression: Expression): Code;
  abstract pointer(expression: Expression): Location;
  abstract statements(statements: readonly Statement[]): void;
  /** A printer for a function that this one calls. */
  abstract another(routine: Routine): Printer;

  /** Evaluates from left to right. A value that a later step could change is named before that step. */
  inOrder(steps: readonly (() => Code | undefined)[]): (Code | undefined)[] {
    const found = steps.map((step) => ({ code: step(), position: this.lines.length, effects: this.effects }));
    return found
      .reverse()
      .map(({ code, position, effects }) =>
        !code || code.settled || code.constant || effects === this.effects
          ? code
          : this.named(code, '', position),
      )
      .reverse();
  }

  values(expressions: readonly Expression[]): Code[] {
    return this.inOrder(expressions.map((expression) => () => this.value(expression))) as Code[];
  }

  /** Marks the run as one that has no result, if it gets here. */
  stop(reason: string, site: Site | undefined): void {
    this.impure = true;
    const cause = this.translation.stops.push({ reason, site }) - 1;
    this.lines.push(`${this.shader.helper('stopRun')}(${cause}u); // This part could not be translated.`);
  }

  /** The lines of code that runs only sometimes. What WGSL can't express there matters only if it is reached. */
  branch(write: () => void): string[] {
    try {
      return this.captured(write);
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      return this.captured(() => this.stop(error.message, error.site));
    }
  }
}
