import { identityOf, type Term } from '../run/terms';
import { remembered } from './facts';
import { groupBy } from './graph';
import { linearStep, scaleOf, writtenValue } from './linear';

// Numbers that are taken apart by division and remainders, whether or not the constants agree.

/** A constant that a number is cut at, and the divisor that it stands for. */
export interface Cut {
  readonly constant: Term;
  readonly by: number;
}

/** The part of a number from the place `low` up to the place `high`. */
export interface Digit {
  readonly word: Term;
  readonly term: Term;
  readonly low: number;
  readonly high: number;
  readonly cuts: readonly Cut[];
  /** It is a quotient that still has its fraction. */
  readonly unrounded?: boolean;
}

/** More steps than this are no way of reading a digit. */
const MOST_CUTS = 8;

function truncates({ op, type, args }: Term): boolean {
  return (
    op === 'floor' ||
    op === 'truncate' ||
    (op === 'convert' && type.kind === 'int' && args[0].type.kind === 'float')
  );
}

function divisorOf(term: Term): (Cut & { readonly operand: Term }) | undefined {
  const { op, type, args } = term;
  if (op === 'divide' && type.kind === 'int')
    return Number(args[1].value) > 1
      ? { operand: args[0], constant: args[1], by: Number(args[1].value) }
      : undefined;
  const step = op === 'divide' || op === 'multiply' ? linearStep(term) : undefined;
  return step && scaleOf(step) > 0 && scaleOf(step) < 1
    ? { operand: step.operand, constant: step.factor!, by: step.divisor / step.multiplier }
    : undefined;
}

/** The operand of `fract`, however it is written. */
export function fractionOf({ op, args }: Term): Term | undefined {
  const whole = args.at(1)?.plain;
  return op === 'subtract' && whole?.op === 'floor' && whole.args[0].plain === args[0].plain
    ? args[0]
    : undefined;
}

class Splitter {
  readonly digits = new Map<Term, Digit>();

  private digitOf({ plain }: Term): Digit {
    return this.digits.get(plain) ?? { word: plain, term: plain, low: 1, high: Infinity, cuts: [] };
  }

  private reduced(term: Term, from: Digit, constant: Term, earlier: readonly Cut[] = []): Digit {
    const by = writtenValue(constant);
    const cuts = [...new Set([...from.cuts, ...earlier]), { constant, by }];
    return { ...from, term, high: Math.min(from.high, from.low * by), cuts };
  }

  /** `n - floor(n / 256) * 256`, which is also how `mod` is run. */
  private remainderByHand(term: Term): Digit | undefined {
    const from = this.digitOf(term.args[0]);
    const step = term.args[1].plain.op === 'multiply' ? linearStep(term.args[1]) : undefined;
    const above = step && this.digits.get(step.operand.plain);
    return above && !above.unrounded && scaleOf(step) > 1 && identityOf(above.word) === identityOf(from.word)
      ? this.reduced(term, from, step.factor!, above.cuts)
      : undefined;
  }

  private next(term: Term): Digit | undefined {
    const { op, type, args } = term;
    const divisor = divisorOf(term);
    if (divisor) {
      const from = this.digitOf(divisor.operand);
      const cuts = [...from.cuts, divisor];
      return { ...from, term, low: from.low * divisor.by, cuts, unrounded: type.kind === 'float' };
    }
    if (op === 'remainder')
      return Number(args[1].value) > 1
        ? { ...this.reduced(term, this.digitOf(args[0]), args[1]), unrounded: false }
        : undefined;
    const earlier = this.digits.get(args[0].plain);
    if (op === 'convert' || truncates(term))
      return earlier && { ...earlier, term, unrounded: earlier.unrounded && !truncates(term) };
    const digit = op === 'subtract' ? this.remainderByHand(term) : undefined;
    return digit && { ...digit, unrounded: false };
  }

  add(term: Term): void {
    const digit = term.value === undefined && !term.guard?.unreachable ? this.next(term) : undefined;
    if (digit && digit.cuts.length <= MOST_CUTS) this.digits.set(term, digit);
  }
}

/** For each number that is split at two places or more, its digits and the steps that lead to them. */
export const splitsOf = remembered(({ graph }): readonly (readonly Digit[])[] => {
  const splitter = new Splitter();
  for (const term of graph.operations) splitter.add(term);
  // The quotient inside a `mod` is not one that the code asks for.
  const digits = [...splitter.digits.values()].filter(
    ({ term, unrounded }) => !unrounded && (term.op !== 'floor' || !term.site.implicit),
  );
  return groupBy(digits, ({ word }) => identityOf(word)).filter((split) =>
    split.some(({ low }) => low !== split[0].low),
  );
});
