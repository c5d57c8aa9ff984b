import { printBitRange } from '../../codec/print';
import type { Expression } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import { fullScaleWidth } from '../layouts/fields';
import { fieldRuns, sourceName } from '../layouts/packed';
import { endOf, exponentOf, lowBits, rangeBits, runOf, stretchesOf } from '../values/bits';
import type { Clash, Word } from '../values/events';
import { ancestry } from '../values/parts';
import type { Run, Scalar } from '../values/value';
import { operandText, replace, report, rewriteNumber, word32 } from './report';

/** 1.0 times 2ⁿ is one more than n bits hold. */
function spillsByOne({ source: { linear, max }, from }: Run, width: number): boolean {
  return (
    from === 0 &&
    linear?.rounded !== undefined &&
    exponentOf(linear.scale + linear.bias) === width &&
    (max === 2 ** width || max === Infinity)
  );
}

function reportScale(run: Evaluation, lane: Run, width: number): void {
  const { scale, bias, factor } = lane.source.linear!;
  const largest = 2 ** (lane.source.min < 0 && lane.source.min > -Infinity ? width - 1 : width) - 1;
  const fix =
    !bias && factor?.known !== undefined && Number(factor.known) === scale && scale === largest + 1
      ? rewriteNumber(run, factor, largest, run.subject)
      : undefined;
  report(
    run,
    'scale-mismatch',
    lane.node,
    `At 1.0, ${sourceName(lane)} becomes ${scale + bias}, which does not fit its ${width} bits. The largest code is ${largest}.`,
    fix,
  );
}

function hasGap(runs: readonly Run[]): boolean {
  return runs.some((lane, index) => index > 0 && endOf(runs[index - 1]) < lane.offset);
}

/** The lanes fill their word and have different scales, so a scale is likelier to be wrong than a shift. */
function hasOddScale(word: Scalar, lane: Run): boolean {
  const runs = fieldRuns(word);
  const scales = new Set(runs.map(({ source }) => source.linear?.scale));
  return (
    fullScaleWidth(lane.source.linear?.scale ?? 0) === lane.width &&
    runs.length > 2 &&
    scales.size > 1 &&
    !scales.has(undefined) &&
    !hasGap(runs) &&
    endOf(runs[runs.length - 1]) % 16 === 0
  );
}

/** Bytes by type, one of them out of step: it cuts into its neighbour and leaves a gap on its other side. */
function misplacedByte(word: Word): Clash | undefined {
  const runs = fieldRuns(word.value);
  const cut = runs.findIndex(({ width }) => width < 8);
  if (runs.length < 3 || cut < 0 || cut === runs.length - 1 || !hasGap(runs)) return undefined;
  const bytes = runs.every(({ open, source }) => open && source.type.width === 8);
  const oneOff = runs.filter(({ offset }) => offset % 8).length === 1;
  return bytes && oneOff
    ? { kind: 'overlap', node: word.node, lower: { ...runs[cut], width: 8 }, upper: runs[cut + 1] }
    : undefined;
}

function reportClash(run: Evaluation, { value }: Word, { kind, node, lower, upper }: Clash): boolean {
  if (lower.source.traits.guarded) return false;
  const room = upper.offset - lower.offset;
  const { width, signed } = value.type;
  const names = `${sourceName(lower)} (bits ${printBitRange(lower)}) and ${sourceName(upper)} (bits ${printBitRange(upper)})`;
  if (kind === 'sign') {
    const constantAbove = stretchesOf(value.ones).find(
      ({ offset }) => offset >= lower.offset + Math.min(lower.width, room),
    );
    const mask = rangeBits({
      offset: lower.offset,
      width: Math.min(room, (constantAbove?.offset ?? Infinity) - lower.offset),
    });
    const suffix = signed || run.language === 'script' ? (value.type.abstract && !signed ? 'n' : '') : 'u';
    const masked = `(${operandText(run, lower.node)} & 0x${mask.toString(16).toUpperCase()}${suffix})`;
    // In `w |= x << 8` the lane is the target itself.
    const fix =
      node.kind === 'assign' && node.left === lower.node
        ? replace(
            'Mask the lane',
            node,
            `${run.text(node.left)} = ${masked} ${node.operator} ${operandText(run, node.right)}`,
          )
        : replace('Mask the lane', lower.node, masked);
    const message = `${sourceName(lower)} can be negative, and its sign bits flood the lanes above it: −1 gives ${word32(-1n << BigInt(lower.offset), width)} where ${word32(mask, width)} was meant.`;
    report(run, 'unmasked-signed-lane', lower.node, message, fix);
  } else if (kind === 'duplicate') {
    // Two values ORed in one place are merged flags, unless the word has other fields and an empty one.
    if (
      fieldRuns(value).length < 2 ||
      [lower, upper].some((lane) => /flag|mask|bits/i.test(sourceName(lane)))
    )
      return false;
    report(
      run,
      'overlapping-fields',
      upper.node,
      `${names} share their bits, so 1 in either gives the same word, ${word32(1n << BigInt(upper.offset), width)}.`,
    );
  } else if (spillsByOne(lower, room) || hasOddScale(value, lower)) reportScale(run, lower, room);
  else {
    // Code that trims a half knows its range better than we do, and flags may share the bits that they sit in.
    const isHalf = ancestry(lower.source).some(({ traits }) => traits.field?.kind === 'float');
    const trimmedHalf = isHalf && (lower.from > 0 || !lower.source.traits.field || lower.width - room === 1);
    if (
      trimmedHalf ||
      lower.source.traits.hashed ||
      upper.source.traits.hashed ||
      (upper.from === upper.offset && lower.from === lower.offset)
    )
      return false;
    const bit = 1n << BigInt(upper.offset);
    report(
      run,
      'overlapping-fields',
      upper.node,
      `${names} overlap: ${sourceName(upper)} = ${2 ** upper.from} and ${sourceName(lower)} = ${2 ** (room + lower.from)} give the same word, ${word32(bit, width)}.`,
    );
  }
  return true;
}

/** A scale that is cut short by a mask, or that nothing clamps. */
function isOverscaled(run: Evaluation, lane: Run, next: Run | undefined): boolean {
  const { source, width, open, from } = lane;
  const { linear, max, min } = source;
  if (!linear?.rounded || from > 0 || source.traits.field) return false;
  const readElsewhere = run.slices.some((slice) => slice.of === source.identity && slice.from > 0);
  if (readElsewhere || (open && !next && lane.offset + width < 32)) return false;
  if (min < 0 && max === linear.scale && exponentOf(max) === width - 1) return true;
  // A colour channel reaches 1 even where nothing says so.
  const reachesOne =
    max === Infinity
      ? /^[rgba]$/.test(sourceName(lane))
      : max > Number(lowBits(width)) && max === linear.scale + linear.bias;
  const tooLarge =
    (!open && fullScaleWidth(linear.scale) > width) ||
    (min < 0 && min > -Infinity && fullScaleWidth(linear.scale) === width);
  return (reachesOne && (spillsByOne(lane, width) || tooLarge)) || (tooLarge && max === linear.scale);
}

/** Reports what is wrong with a word's fields, and whether anything is. */
export function checkWord(run: Evaluation, word: Word): boolean {
  const misplaced = word.site ? undefined : misplacedByte(word);
  if (misplaced) return reportClash(run, word, misplaced);
  if (word.clashes.filter((clash) => reportClash(run, word, clash)).length) return true;
  const runs = fieldRuns(word.value);
  const overscaled = runs.filter((lane, index) => !word.site && isOverscaled(run, lane, runs.at(index + 1)));
  for (const lane of overscaled) reportScale(run, lane, lane.width);
  return overscaled.length > 0 || word.clashes.length > 0;
}

/** A float that is scaled and then cast to a small integer. */
export function checkCastScale(run: Evaluation, code: Scalar, node: Expression): void {
  const { width } = code.type;
  const lane = runOf(code, width, false, node);
  if (width < 32 && code.max === 2 ** width && spillsByOne(lane, width)) reportScale(run, lane, width);
}
