import { childrenOf, rootVariable } from '../program/effects';
import type { Expression, Scalar, Statement, Variable } from '../program/operations';
import type { Machine } from '../run/machine';
import type { Value } from '../run/values';

const PURE =
  /^(?:constant|zero|primitive|library|encode|decode|reinterpret|construct|choose|configuration|named)$/;

/**
 * Works out the expressions that no input feeds. WGSL would do so by its own rules, and reject the shader where
 * they give no result. This also leaves nothing of abstract types, or of doubles that only make a constant.
 */
export class Constants {
  private readonly answers = new Map<Statement, boolean>();

  /** `machine` knows the answer to each `#if`. */
  constructor(private readonly machine: Machine) {}

  has(variable: Variable): boolean {
    if (variable.storage === 'constant') return true;
    const initial = variable.storage === 'local' && variable.fixed ? variable.initial?.() : undefined;
    return initial !== undefined && this.includes(initial);
  }

  private hasConstantForm(node: Statement): boolean {
    if ('type' in node && node.type.kind === 'pointer') return false;
    if (node.op !== 'load') return PURE.test(node.op);
    const variable = rootVariable(node.place);
    return !variable || this.has(variable);
  }

  /** A long chain of operators nests too deeply for recursion. */
  includes(expression: Expression): boolean {
    const { answers } = this;
    const pending: Statement[] = [expression];
    for (let node = pending.at(-1); node; node = pending.at(-1)) {
      const children = !answers.has(node) && this.hasConstantForm(node) ? childrenOf(node) : undefined;
      const unanswered = children?.filter((child) => !answers.has(child));
      if (unanswered?.length) for (const child of unanswered) pending.push(child);
      else if (!answers.has(pending.pop()!))
        answers.set(node, children?.every((child) => answers.get(child)) === true);
    }
    return answers.get(expression)!;
  }

  valueOf(expression: Expression): Value {
    return this.machine.evaluate(expression);
  }

  scalarOf(expression: Expression): Scalar | undefined {
    const value = this.includes(expression) ? this.valueOf(expression) : undefined;
    return value?.kind === 'term' ? value.value : undefined;
  }
}
