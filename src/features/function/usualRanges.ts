import { vectorKind } from './pictures';
import { rangeOver, spreadsFor, type Range, type Swept } from './ranges';
import { Sweep, type Subject } from './sweep';

// The ranges that a sweep of two functions starts with. They are found by trying what the pair carries.

const PROBES = 24;
/** An error this many times another's shows values that the pair is not meant for. */
const MUCH_WORSE = 8;
const FLOAT_NOISE = 1e-6;

/** The mean distance between what is sent and what comes back, with the other inputs as they are. */
function lossIn(subject: Subject, input: Swept, range: Range): number {
  const ranges = subject.inputs.map((each) => (each === input ? range : rangeOver(each, 'fixed', 0, 0)));
  const sweep = new Sweep(subject, ranges, PROBES);
  const start = subject.inputs.slice(0, subject.inputs.indexOf(input)).flatMap(({ lanes }) => lanes).length;
  const { lanes } = input;
  let sum = 0;
  for (let sample = 0; sample < PROBES; sample++) {
    // The first samples are ends and axes, which are often carried exactly or not at all.
    const sent = sweep.valuesOf(input.whole ? sample : sample + 2 * lanes.length);
    const back = subject.trial(sent);
    if ('reason' in back) return Infinity;
    const distance = (sign: number): number =>
      Math.hypot(
        ...lanes.map(
          (_, lane) => Number(sent[start + lane]) - sign * Number(back[start + lane] ?? sent[start + lane]),
        ),
      );
    sum += range.spread === 'unit' && lanes.length === 4 ? Math.min(distance(1), distance(-1)) : distance(1);
  }
  return sum / PROBES;
}

/** The widest range of whole numbers, by powers of two, that comes back exactly. */
function wholeRange(subject: Subject, input: Swept): Range {
  const { width, signed, kind } = input.type;
  if (kind === 'bool') return rangeOver(input, 'linear', 0, 1);
  const carries = (from: number, to: number): boolean =>
    !lossIn(subject, input, rangeOver(input, 'linear', from, to));
  const most = Math.min(width - Number(signed), 32);
  let bits = 0;
  while (bits < most && carries(0, 2 ** (bits + 1) - 1)) bits++;
  const top = 2 ** (bits || Math.min(most, 8)) - 1;
  return rangeOver(input, 'linear', signed && carries(-top, -1) ? -top : 0, top);
}

export function usualRange(subject: Subject, input: Swept): Range {
  if (input.whole) return wholeRange(subject, input);
  const [positive, signed, unit] = [
    rangeOver(input, 'linear', 0, 1),
    rangeOver(input, 'linear', -1, 1),
    rangeOver(input, 'unit', -1, 1),
  ];
  const loss = (range: Range): number => lossIn(subject, input, range) + FLOAT_NOISE;
  const box = loss(signed) < (loss(positive) * MUCH_WORSE) / 2 ? signed : positive;
  if (!spreadsFor(input).includes('unit')) return box;
  const isNamed = box === signed && input.lanes.length === 3 && vectorKind([input.name]) === 'direction';
  return isNamed || loss(unit) * MUCH_WORSE < loss(box) ? unit : box;
}
