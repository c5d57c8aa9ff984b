import { componentNames, decode, decodeField, withFieldBits } from '../../codec/decode';
import { encode } from '../../codec/encode';
import { largestValue } from '../../codec/floats';
import { clamp, codeRange, isPlainInteger, needsDouble } from '../../codec/integers';
import type { Field, Layout } from '../../codec/layout';
import { DOUBLE, FLOAT } from '../../syntax/scalarType';
import type { Range, Swept } from './ranges';
import type { Subject } from './sweep';

/** A log range of doubles this wide still has a ratio that a double holds. */
const WIDEST = 1e100;
const MOST_EXACT = 2 ** 53 - 1;

/** All that a field can hold: for a float, its positive normal numbers. */
function rangeOfField(field: Field): Range {
  if (field.kind === 'float') {
    const [least, most] = [2 ** (1 - field.float.bias), largestValue(field.float)];
    return { spread: 'log', from: [Math.max(least, 1 / WIDEST)], to: [Math.min(most, WIDEST)] };
  }
  const { min, max } = codeRange(field);
  const ends = [min, max].map((code) =>
    clamp(decodeField(field, withFieldBits(field, 0n, code)), -MOST_EXACT, MOST_EXACT),
  );
  return { spread: 'linear', from: [Math.min(...ends)], to: [Math.max(...ends)] };
}

/** A layout's own encoding and decoding, with the range that each component can hold. */
export function layoutSubject(layout: Layout): {
  readonly subject: Subject;
  readonly usual: readonly Range[];
} {
  const { fields, step } = layout;
  const names = componentNames(layout);
  const ranges = names.map((_, index): Range =>
    step
      ? { spread: 'linear', from: [step === 'octahedral' ? -1 : 0], to: [1] }
      : rangeOfField(fields[index]),
  );
  const isVector =
    names.slice(0, 3).join('') === 'xyz' &&
    ranges.slice(0, 3).every(({ from, to }) => from[0] === -1 && to[0] === 1);
  const all = names.map((_, index) => index);
  const groups = isVector
    ? [all.slice(0, 3), ...all.slice(3).map((index) => [index])]
    : all.map((index) => [index]);
  const inputs = groups.map((group): Swept => {
    const labels = group.map((index) => names[index]);
    const field = step ? undefined : fields[group[0]];
    const whole = field !== undefined && isPlainInteger(field);
    const type = field && needsDouble(field) ? DOUBLE : FLOAT;
    return { id: labels.join(''), name: labels.join(''), type, labels, lanes: labels.map(() => 0), whole };
  });
  const usual = groups.map((group): Range => ({
    spread: step === 'octahedral' ? 'unit' : ranges[group[0]].spread,
    from: group.flatMap((index) => ranges[index].from),
    to: group.flatMap((index) => ranges[index].to),
  }));
  const trial: Subject['trial'] = (values) => decode(layout, encode(layout, values));
  return { subject: { inputs, returned: names.map(() => true), trial }, usual };
}
