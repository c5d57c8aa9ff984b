import { variablesOf } from '../program/effects';
import type { Expression, Routine, Statement } from '../program/operations';
import type { Site } from '../syntax/source';
import { Untranslatable, type Code } from './code';
import { printPointer, printValue } from './expressions';
import type { Location } from './locations';
import { Printer } from './printer';
import { jumps, printStatement } from './statements';

/** Operations inside one another, across calls; and all of them, of which a switch may print many copies. */
const DEEPEST = 400;
const MOST_OPERATIONS = 200_000;

export class FunctionPrinter extends Printer {
  another(routine: Routine): Printer {
    const printer = new FunctionPrinter(this.translation);
    printer.changed = variablesOf(routine).changed;
    return printer;
  }

  /** Keeps within the limits, and gives an obstacle the place of the innermost code that met it. */
  private within<Result>(site: Site | undefined, print: () => Result): Result {
    const { translation } = this;
    try {
      if (++translation.depth > DEEPEST || ++translation.operations > MOST_OPERATIONS)
        throw new Untranslatable('the code is too long or too deeply nested');
      return print();
    } catch (error) {
      if (error instanceof Untranslatable) error.site ??= site;
      throw error;
    } finally {
      translation.depth--;
    }
  }

  value(expression: Expression): Code {
    return this.within(expression.site, () => this.shortened(printValue(this, expression)));
  }

  pointer(expression: Expression): Location {
    return this.within(expression.site, () => printPointer(this, expression));
  }

  statements(statements: readonly Statement[]): void {
    for (const statement of statements) {
      const site =
        'site' in statement ? statement.site : 'variable' in statement ? statement.variable.site : undefined;
      this.within(site, () => printStatement(this, statement));
      if (jumps([statement])) break;
    }
  }
}
