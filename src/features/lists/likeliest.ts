import { bareCell, guessStyle, isNumber } from './notation';

/** What a column of packed words tends to be called. */
export const WORDS_NAME = /pack|word|bits|hex|raw|colou?r|data|value/i;
const COUNTER_NAME = /^(?:#|i|idx|index|id|vtx|row|element|(?:byte )?offset|addr\w*|time\w*|[xy])$/i;
/** As debuggers and dumps number their values: `[3]`, `$3`, `0010:`. */
const LABEL = /^(?:\[\d+\]|\$\d{1,3}|\w+:)$/;

/** How likely a column is to hold the packed words. */
export const PROMISE = { text: 0, counter: 1, damaged: 2, fractions: 3, integers: 4, wideIntegers: 6 };

/** Row numbers, in decimal or hex. In the first column, byte offsets count too. */
export function isCounter(cells: readonly string[], isFirst: boolean): boolean {
  const texts = cells.map(bareCell);
  return ['', '0x'].some((prefix) => {
    const numbers = texts.map((text) => Number(prefix + text));
    const [start] = numbers;
    const step = numbers[1] - start;
    const isStride = step > 0 && step <= 256 && step % 2 === 0;
    const areOffsets = isFirst && isStride && (start === 0 || (start % step === 0 && start > step));
    const isUsual = step === 1 ? start < (isFirst ? 2 ** 24 : 2) : areOffsets;
    return isUsual && numbers.every((value, at) => value === start + at * step);
  });
}

/** A name that suggests words adds one to a column of integers. */
export function promiseOf(name: string, cells: readonly string[], isFirst: boolean): number {
  const filled = cells.map(bareCell).filter(Boolean);
  const numbers = filled.filter(isNumber);
  const isNamed = WORDS_NAME.test(name);
  if (filled.length > 0 && filled.every((text) => LABEL.test(text))) return PROMISE.text;
  if (numbers.length * 3 <= filled.length) {
    // Showing the bad cells of such a column says more than decoding the row numbers beside it.
    const startLikeNumbers = filled.filter((text) => /^[-#]?\d|^#/.test(text)).length * 2 > filled.length;
    return !startLikeNumbers ? PROMISE.text : isNamed ? PROMISE.integers + 1 : PROMISE.damaged;
  }
  if ((isCounter(cells, isFirst) && !isNamed) || COUNTER_NAME.test(name)) return PROMISE.counter;
  const { notation } = guessStyle(cells);
  if (notation === 'float') return PROMISE.fractions;
  const isWide = notation !== 'decimal' || numbers.some((text) => /x|\d{5}|\d\D\d{3}|e\+/i.test(text));
  return (isWide ? PROMISE.wideIntegers : PROMISE.integers) + Number(isNamed);
}
