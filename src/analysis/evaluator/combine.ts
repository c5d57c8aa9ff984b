import { ungroup, type Expression } from '../../syntax/tree';
import { dataRuns, endOf, onesOf, reshape, runsOf, setBits } from '../values/bits';
import type { Clash } from '../values/events';
import { sharedSize, unknown, type Run, type Scalar } from '../values/value';
import type { Evaluation } from './evaluation';
import { operatorOf } from './slices';

export interface Operand {
  readonly value: Scalar;
  readonly node: Expression;
}

/** An operand's runs. Those of a word keep the nodes that first brought them in. */
function fieldsOf(run: Evaluation, { value, node }: Operand): readonly Run[] {
  const runs = runsOf(value);
  if (value.word || (ungroup(node).kind === 'name' && value.traits.base)) return runs;
  const shown = run.site ?? node;
  return runs.map((piece) => ({ ...piece, node: shown }));
}

/** Whether the source of an unbounded run is plainly a signed code for a lane of `width` bits. */
function isSignedCode({ source, from }: Run, width: number): boolean {
  const { linear, type, min } = source;
  if (from > 0 || min >= 0) return false;
  return (
    (type.signed && type.kind === 'int' && type.width === width) ||
    (linear?.scale === 2 ** (width - 1) - 1 && !linear.bias && source.identity.type.signed && width > 3)
  );
}

/** A `ushort` may hold a byte, but not beside a field that was given a byte's own type. */
function isWiderType({ source: { type } }: Run, upper: Run): boolean {
  return type.width === 16 && upper.source.type.width === 8;
}

interface Merged {
  readonly runs: Run[];
  readonly clashes: Clash[];
  readonly assumed: boolean;
}

/** Ends each run where the next begins. Undefined if the runs are not fields side by side. */
function merge(all: readonly Run[], node: Expression): Merged | undefined {
  const data = dataRuns(all).sort((a, b) => a.offset - b.offset);
  const runs: Run[] = [];
  const clashes: Clash[] = [];
  let assumed = false;
  for (let index = 0; index < data.length; index++) {
    const lower = data[index];
    let upper = data.at(index + 1);
    if (upper?.offset === lower.offset) {
      const alike =
        lower.width === upper.width && lower.width >= 4 && lower.source.identity !== upper.source.identity;
      if (!alike || ((lower.open || upper.open) && (lower.offset < 8 || data.length < 4))) return undefined;
      clashes.push({ kind: 'duplicate', node, lower, upper });
      upper = data.at(++index + 1);
    }
    const sign = all.find(
      (other) => other.sign && other.source === lower.source && other.offset === endOf(lower),
    );
    const limit = upper?.offset ?? Infinity;
    if (upper && endOf(sign ?? lower) > limit) {
      if (upper.source.identity === lower.source.identity || limit === lower.offset) return undefined;
      const negative = lower.open ? isSignedCode(lower, limit - lower.offset) : sign !== undefined;
      if (negative) clashes.push({ kind: 'sign', node, lower, upper });
      else if (!lower.open || isWiderType(lower, upper))
        clashes.push({ kind: 'overlap', node, lower, upper });
      assumed = true;
    }
    runs.push(
      endOf(lower) > limit
        ? reshape(lower, lower.offset, limit - lower.offset, lower.from, lower.open)
        : lower,
    );
    if (sign && sign.offset < limit)
      runs.push(reshape(sign, sign.offset, Math.min(sign.width, limit - sign.offset), sign.from, false));
  }
  // Copies of a sign bit with no field under them are a mask, not a field.
  return all.some(
    (piece) =>
      piece.sign && !data.some((under) => under.source === piece.source && endOf(under) === piece.offset),
  )
    ? undefined
    : { runs, clashes, assumed };
}

/**
 * ORs two integers of one type, if they are fields side by side. With `firm` false it is a sum or an XOR,
 * which counts only where no carry or cancelling is evident.
 */
export function combine(
  run: Evaluation,
  left: Operand,
  right: Operand,
  firm: boolean,
  node: Expression,
): Scalar | undefined {
  const a = left.value;
  const b = right.value;
  const merged = merge([...fieldsOf(run, left), ...fieldsOf(run, right)], node);
  if (!merged || (!firm && merged.clashes.length)) return undefined;
  const result = unknown(b.type.kind === 'any' ? b.type : a.type, node, sharedSize(a, b));
  const packed =
    b.known !== undefined ? a.traits.packed : a.known !== undefined ? b.traits.packed : undefined;
  result.with({
    assumed: merged.assumed || a.traits.assumed || b.traits.assumed,
    base: a,
    packed,
    half: b.known === undefined ? undefined : a.traits.half,
  });
  setBits(result, merged.runs, onesOf(a) | onesOf(b));
  if (dataRuns(merged.runs).length < 2 && !merged.clashes.length) return result;

  const words = [a.word, b.word].filter((word) => word !== undefined);
  for (const word of words) word.spent = true;
  for (const { slice } of [a, b]) if (slice && !slice.name) slice.spent = true;
  const site = run.site;
  result.word = {
    value: result,
    scope: run.scope,
    node: site ?? node,
    operators: [...words.flatMap((word) => word.operators), operatorOf(site ?? node)],
    site,
    local: !site || words.some((word) => word.local || word.site !== site),
    firm: firm || words.some((word) => word.firm),
    stepwise: node.kind === 'assign' || words.some((word) => word.stepwise || word.name),
    clashes: [
      ...words.flatMap((word) => word.clashes),
      ...(run.general && !run.unreachable ? merged.clashes : []),
    ],
  };
  if (!run.rehearsing) run.words.push(result.word);
  return result;
}
