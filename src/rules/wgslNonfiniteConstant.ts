import { isOwn } from '../infer/graph';
import { resultOf } from '../run/compute';
import { isUndefined, type Term } from '../run/terms';
import { HALF } from '../syntax/scalarType';
import type { Check, Report } from './rule';
import { hexWord, isReachable, quoted, reportAt } from './text';

function check(term: Term): Report | undefined {
  const { op, args, site, coding } = term;
  const values = args.map(({ value }) => value);
  // What the same operation gives where IEEE 754 has its way.
  const result = resultOf({ ...term, edge: 'wrap' }, values);
  if (typeof result !== 'number' || Number.isFinite(result)) return undefined;
  const subject =
    op === 'decode' ? `${hexWord(values[0] as bigint, coding!.layout.width)} holds` : `${quoted(site)} is`;
  return reportAt(
    term,
    `${subject} ${Number.isNaN(result) ? 'NaN' : 'infinity'}, which a WGSL constant may not be, so a conforming compiler rejects the shader.`,
  );
}

export const wgslNonfiniteConstant: Check = ({ graph }) =>
  graph.operations.flatMap((term) => {
    const { op, edge, type } = term;
    // A constant that is too large for a half has a rule of its own.
    if (edge !== 'rejected' || type.kind !== 'float' || (op === 'convert' && type === HALF)) return [];
    return (isUndefined(term) && isOwn(term) && isReachable(term) && check(term)) || [];
  });
