import type { Span } from '../../syntax/language';
import type { Expression } from '../../syntax/tree';
import { dataRuns } from '../values/bits';
import type { Slice } from '../values/events';
import { bounded, laneIndex } from '../values/parts';
import { eachScalar, type Lanes, type Scalar, type Value } from '../values/value';
import type { Evaluation } from './evaluation';

export function operatorOf(node: Expression): Span {
  if (node.kind === 'binary' || node.kind === 'assign') return node.operatorAt;
  return node.kind !== 'call' ? node : node.callee.kind === 'member' ? node.callee.member : node.callee;
}

/** Records that `result`, made from `operand`, is neighbouring bits of one word, if it is. */
export function noteSlice(
  run: Evaluation,
  result: Scalar,
  operand: Scalar,
  node: Expression,
  shifted: boolean,
): Slice | undefined {
  const earlier = operand.slice;
  result.slice = undefined;
  if (earlier) {
    // Reading part of a field that is kept for itself does not split that field.
    if (earlier.stored && !earlier.open && !earlier.offset) return undefined;
    earlier.spent = true;
  }
  const window = result.window ?? [];
  const data = dataRuns(window);
  if (data.length !== 1 || data[0].width >= data[0].source.type.width) return undefined;
  const { source, node: subject, from, offset, open } = data[0];
  const of = source.traits.narrow ?? source;
  const width =
    open && run.language === 'script' && from < 32 && node.kind === 'call' ? 32 - from : data[0].width;
  const divided =
    node.kind === 'binary'
      ? /[/%]/.test(node.operator)
      : node.kind === 'call' && run.language === 'script' && open;
  const arithmetic = divided && (earlier?.arithmetic ?? true) && (from || width) < 8;
  const operators = [...(earlier?.operators ?? []), operatorOf(run.site ?? node)];
  const slice: Slice = {
    of,
    subject,
    from,
    width,
    offset,
    open,
    signed:
      window.length > 1 ||
      (result.type.signed && !result.type.abstract && offset === 0 && width === result.type.width),
    node: run.site ?? node,
    operators,
    site: run.site,
    arithmetic,
    path: run.path,
    unreachable: run.unreachable > 0,
    shifted: shifted || (earlier?.shifted ?? false),
    latest: result,
  };
  result.linear = undefined;
  if (!run.rehearsing) run.slices.push(slice);
  return (result.slice = slice);
}

/** Notes which lane each slice has landed in. */
export function noteSiblings(run: Evaluation, lanes: Lanes, node: Expression): Lanes {
  lanes = bounded(lanes, node);
  if (lanes.items.length > 16) return lanes;
  lanes.items.forEach((item, lane) => {
    const slice = item.kind === 'scalar' && item.slice;
    if (!slice) return;
    const among = lanes.items.some(
      (other) => other !== item && other.kind === 'scalar' && other.slice?.of === slice.of,
    );
    if (!among) return;
    slice.siblings = lanes;
    slice.siblingsNode = run.general ? node : undefined;
    const key = lanes.keys?.[lane] ?? `${lane}`;
    slice.lane = /^\d+$/.test(key) ? Number(key) : undefined;
  });
  return lanes;
}

function isScaled({ linear }: Scalar): boolean {
  return linear !== undefined && (linear.scale !== 1 || linear.bias !== 0);
}

/** A value has been stored under `name`, or returned if there is none. `again` if it replaces an earlier one. */
export function noteStored(run: Evaluation, value: Value, name: string | undefined, again: boolean): void {
  if (value.kind === 'lanes') {
    if (value.items.length > 16) return;
    value.items.forEach((item, index) => noteStored(run, item, value.keys?.[index] ?? (name && ''), again));
  }
  if (value.kind !== 'scalar') return;
  const { word } = value;
  if (name && value.known === undefined) value.name ??= name;
  if (name && word && run.general) word.name ??= name;
  if (value.slice && isScaled(value) && (again || name === undefined || !value.slice.settled))
    value.slice.settled = value;
  // A flag takes its name from the test of it, and a field from what a built-in made of it.
  const slice = value.slice ?? value.traits.input?.slice;
  if (!slice || name === undefined) return;
  // A helper's local name serves only until the caller gives one.
  if (run.site) return void (slice.innerName ??= name || undefined);
  slice.stored = true;
  if (/^\d+$/.test(name)) slice.lane = Number(name);
  else if (name && (!slice.name || (again && laneIndex(name) >= 0))) slice.name = name;
}

export function noteIndex(index: Value): void {
  eachScalar(index, ({ slice, word }) => {
    if (slice) slice.indexes = true;
    if (word) word.indexes = true;
  });
}
