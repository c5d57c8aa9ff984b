import type { Expression } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import { fieldRuns, sourceName } from '../layouts/packed';
import { bitLength, endOf, possibleBits } from '../values/bits';
import { ancestry } from '../values/parts';
import type { Doubt, Scalar } from '../values/value';
import { report, reportAtCall, word32 } from './report';

const EXPONENT = 0x7f800000n;

/** Fields that were packed, as opposed to the sign, exponent and fraction of a float that is being built. */
function isPacked(word: Scalar): boolean {
  if (word.known !== undefined) return false;
  if ((word.traits.packed?.fields.length ?? 0) > 1) return true;
  const runs = fieldRuns(word);
  const fromFloat = runs.some(
    ({ source }) =>
      source.traits.hashed || ancestry(source).some(({ traits }) => traits.packed?.id === 'float32'),
  );
  // The bytes of a float, put back together, are no fault.
  const bytes =
    runs.length === 4 &&
    runs.every(({ source, width }) => width === 8 && (source.linear?.scale ?? 1) === 1) &&
    runs.filter((lane) => /^(?:[rgba]|red|green|blue|alpha)$/.test(sourceName(lane))).length < 3;
  const halves =
    runs.length === 2 &&
    runs[1].offset === 16 &&
    runs.every(
      ({ source }) =>
        !source.traits.field && !source.linear && /^(?:hi|lo)/i.test(source.name ?? source.traits.key ?? ''),
    );
  return (
    runs.length > 1 &&
    !!word.word?.firm &&
    !fromFloat &&
    !bytes &&
    !halves &&
    !runs.some(({ offset }) => offset === 23 || offset === 31)
  );
}

/** A packed word is given a float's type by a bit cast. */
export function checkWordAsFloat(run: Evaluation, word: Scalar, node: Expression): void {
  // A function that decodes a float from a texel's bytes means the word to be a float.
  const name = run.subject?.name?.name ?? '';
  const decodes =
    /unpack|decode|(?:2|to_?)(?:float|f32)/i.test(name) && !/(?<!un)pack|encode|colou?r/i.test(name);
  if (decodes || !isPacked(word)) return;
  const possible = possibleBits(word);
  const nan = (possible & EXPONENT) === EXPONENT;
  if (!nan && word.ones & EXPONENT) return;
  const example = nan
    ? `${word32(possible)} is a NaN, whose bits may be altered`
    : `${word32(possible & ~EXPONENT)} is a subnormal, which may be flushed to 0`;
  reportAtCall(
    run,
    'word-in-float',
    node,
    `This packed word travels as a float, and as a float ${example}. An integer type would keep every bit.`,
  );
}

/** A packed word is converted to an f32 by value. Scaling it next shows that it is meant as a number. */
export function doubtWordAsNumber(run: Evaluation, word: Scalar, node: Expression): Doubt | undefined {
  if (!word.runs || word.known !== undefined) return undefined;
  const runs = fieldRuns(word);
  const top = runs.at(-1);
  if (
    !top ||
    runs.length < 2 ||
    (!word.traits.packed && !word.word?.firm) ||
    runs.some(({ source }) => source.traits.hashed)
  )
    return undefined;
  const bits =
    Math.max(top.open ? top.offset + 1 : endOf(top), bitLength(Number(word.ones))) - runs[0].offset;
  if (bits <= 24) return undefined;
  return report(
    run,
    'word-in-float',
    node,
    'A float keeps 24 significant bits, so the packed word 0xFF336699 is stored as 0xFF336700. An integer type would keep every bit.',
  );
}
