import type { Evaluation } from '../evaluator/evaluation';
import { subjectOf } from '../evaluator/roles';
import type { Change } from '../findings';
import { near } from '../layouts/fields';
import { divisorWidth, groupBy, meaningOf, slicesOverlap } from '../layouts/unpacked';
import type { Slice } from '../values/events';
import { replace, report, rewriteNumber, rounded, word32 } from './report';

function bitsOf({ from, width }: Slice): string {
  return `${from}–${from + width - 1}`;
}

/** Siblings of one result that share some bits, though neither holds the other. */
function checkOverlap(run: Evaluation, siblings: Slice[]): boolean {
  const sorted = siblings
    .filter(({ open, from, width }) => !open || from + width === 32)
    .sort((a, b) => a.from - b.from);
  const pairs = sorted.slice(1).map((upper, index) => [sorted[index], upper]);
  const overlapping = pairs.filter(
    ([a, b]) => !a.open && slicesOverlap(a, b) && a.from < b.from && a.from + a.width < b.from + b.width,
  );
  // Windows that all slide along a word are a pattern, and fields too wide for one word are not a layout.
  const sliding =
    overlapping.length > 1 &&
    overlapping.length === pairs.length &&
    new Set(pairs.map(([a, b]) => b.from - a.from)).size === 1 &&
    pairs[0][1].from - pairs[0][0].from <= pairs[0][0].width / 2;
  if (!overlapping.length || sliding) return false;
  const [[lower, upper]] = overlapping;
  const message = `Two fields of one result overlap, at bits ${bitsOf(lower)} and ${bitsOf(upper)}: ${word32(1n << BigInt(upper.from))} reads as ${2 ** (upper.from - lower.from)} in one and as 1 in the other.`;
  report(run, 'overlapping-fields', upper.node, message);
  return true;
}

function extendedSign(run: Evaluation, { node, subject, from, width, of, site }: Slice): Change | undefined {
  const word = subjectOf(subject);
  const converted =
    run.language === 'script' ||
    /\b(?:float|f32)\(+$/.test(run.text({ start: Math.max(0, node.start - 12), end: node.start }));
  if (
    site ||
    !converted ||
    !word ||
    !/^[\w.]+$/.test(word) ||
    of.type.width !== 32 ||
    !run.text(node).includes(word)
  )
    return undefined;
  const suffix = run.language === 'wgsl' ? 'u' : '';
  const raised = `(${word} << ${32 - from - width}${suffix})`;
  const signed =
    run.language === 'script'
      ? raised
      : run.language === 'wgsl'
        ? `bitcast<i32>${raised}`
        : run.language === 'cpp'
          ? `(int)${raised}`
          : `int${raised}`;
  return replace('Extend the sign', node, `${signed} >> ${32 - width}${suffix}`);
}

function checkScale(run: Evaluation, slice: Slice, all: readonly Slice[]): boolean {
  const { width, signed, open, from, firstScale, node } = slice;
  const divisor = divisorWidth(slice);
  const fitting = signed ? width - 1 : width;
  const largest = 2 ** fitting - 1;
  if (
    divisor < 2 ||
    divisor === fitting ||
    slice.field ||
    slice.offset ||
    near(Math.abs(meaningOf(slice).scale) * largest, 1)
  )
    return false;
  const others = all.filter((other) => other !== slice);
  const fellowFits = others.some(
    (other) => divisorWidth(other) === (other.signed ? other.width - 1 : other.width),
  );
  const by = 2 ** divisor - 1;
  if (
    !signed &&
    divisor === width - 1 &&
    width >= 4 &&
    !others.some((other) => !other.signed && divisorWidth(other) === other.width)
  ) {
    if (slice.adjusted) return false;
    const code = 3 * 2 ** (width - 2);
    const message = `This ${width}-bit field is unsigned, but ${by} is the scale of a signed one: the code ${code} gives ${rounded(code / by)} where ${rounded((code - 2 ** width) / by)} was meant.`;
    return !!report(run, 'missing-sign-extension', node, message, extendedSign(run, slice));
  }
  if (slice.builtin || (signed && divisor === width) || (slice.adjusted && divisor === width - 1))
    return false;
  if (open && divisor < width) {
    // With no mask, it is a fault only if a field above it is read as well.
    const above = others.find(
      (other) =>
        other.from >= from + divisor && other.siblings === slice.siblings && other.path === slice.path,
    );
    if (!above) return false;
    const message = `This lane has no mask, so it also holds the field at bits ${bitsOf(above)}: ${word32(1n << BigInt(above.from))} gives ${rounded(2 ** (above.from - from) / by)} where 0 was meant.`;
    return !!report(run, 'scale-mismatch', node, message);
  }
  const evident = fellowFits
    ? divisor > 1
    : width >= 4 &&
      divisor >= 4 &&
      Math.abs(divisor - fitting) <= 2 &&
      !(divisor === 8 && width < 8 && !others.length);
  const farOff =
    (slice.shifted && divisor >= 10 && width <= 4) ||
    (width === 16 && divisor === 8 && others.some((other) => other.width === 16));
  if (!evident && !farOff) return false;
  const factor = firstScale?.factor;
  const own =
    Number(factor?.known) === by &&
    !others.some((other) => other.firstScale?.factor?.identity.node === factor?.identity.node);
  const message = `A ${width}-bit field is divided by ${by}, so its largest code gives ${rounded(largest / by)} where 1 was meant.`;
  return !!report(
    run,
    'scale-mismatch',
    node,
    message,
    own ? rewriteNumber(run, factor, largest, run.subject) : undefined,
  );
}

/** Reports what is wrong with the reads of one word, and whether anything is. */
export function checkSlices(run: Evaluation, slices: readonly Slice[]): boolean {
  const [{ of }] = slices;
  if (
    slices.length > 64 ||
    slices.every(({ arithmetic }) => arithmetic) ||
    of.traits.hashed ||
    /hash|rand|seed|rng|noise/i.test(of.name ?? '')
  )
    return false;
  // What one call does to a word is checked in the function itself.
  const own = slices.filter(
    (slice) =>
      !slice.unreachable &&
      !slices.some((other) => other !== slice && slice.site && other.site === slice.site),
  );
  const exponent = of.traits.half === 'low' && own.find(({ from, width }) => from === 20 && width === 11);
  if (exponent)
    report(
      run,
      'swapped-double-words',
      exponent.node,
      'The exponent is in the second word of a double, and this is the first: 1.0 gives 0 where 1023 was meant.',
    );
  const scaled = own.filter((slice) => !slice.scaledInCall && checkScale(run, slice, own));
  const families = groupBy(
    own.filter(({ siblings }) => siblings),
    ({ siblings }) => siblings,
  );
  return scaled.length > 0 || families.some((siblings) => checkOverlap(run, siblings));
}
