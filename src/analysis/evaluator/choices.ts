import { ANY } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { join } from '../values/join';
import type { Value } from '../values/value';
import { commonType, convert } from './convert';
import type { Evaluation } from './evaluation';

/** Runs both outcomes, as each has literals to explain, and gives the value of the one that is taken. */
export function choose(
  run: Evaluation,
  test: Value,
  node: Expression,
  whenTrue: () => void,
  whenFalse: () => void,
): boolean | undefined {
  const known = test.kind === 'scalar' && test.known !== undefined ? Boolean(test.known) : undefined;
  if (known === undefined) run.branch(node, [whenTrue, whenFalse]);
  else if (!run.general) (known ? whenTrue : whenFalse)();
  else {
    const ruledOut = (): void => {
      run.unreachable++;
      (known ? whenFalse : whenTrue)();
      run.unreachable--;
    };
    run.branch(node, [known ? whenTrue : whenFalse, ruledOut]);
  }
  return known;
}

/** The value of `test ? a : b`. The other side's literals count too, since another build may choose it. */
export function pick(
  run: Evaluation,
  test: Value,
  known: boolean | undefined,
  a: Value | undefined,
  b: Value | undefined,
  node: Expression,
): Value {
  if (
    a?.kind === 'scalar' &&
    b?.kind === 'scalar' &&
    run.language !== 'script' &&
    a.type !== b.type &&
    a.type !== ANY &&
    b.type !== ANY
  ) {
    const type = commonType(run, a, b);
    a = convert(run, a, type, node);
    b = convert(run, b, type, node);
  }
  const chosen = known === undefined ? undefined : known ? a : b;
  const both = a && b ? join(a, b, node) : chosen!;
  if (both.kind === 'scalar' && both.runs && test.kind === 'scalar')
    for (const { source } of both.runs) source.name ??= test.name ?? test.traits.key;
  if (chosen?.kind !== 'scalar' || both.kind !== 'scalar' || both.origin === chosen.origin)
    return chosen ?? both;
  return Object.assign(chosen.copy(), { origin: both.origin });
}
