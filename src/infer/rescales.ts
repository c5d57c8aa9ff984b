import { fullScaleWidth } from '../codec/bits';
import type { Term } from '../run/terms';
import { linearStep } from './linear';
import { unconverted } from './provenance';

// Codes that are taken from one width to another, as by `x * 255 / 31`.

/** A product or a quotient with a largest code, 2ⁿ − 1. */
export interface Factor {
  readonly term: Term;
  readonly constant: Term;
  readonly width: number;
}

export interface Rescale {
  readonly operand: Term;
  /** The last of its operations. */
  readonly term: Term;
  readonly multiplier?: Factor;
  readonly divisor?: Factor;
  /** An integer is divided before anything is multiplied, so only 0 or 1 is left. */
  readonly truncated: boolean;
}

const MOST_STEPS = 10;

function factorOf(term: Term, constant: Term): Factor | undefined {
  const width = fullScaleWidth(Number(constant.value));
  return width > 1 ? { term, constant, width } : undefined;
}

/** The operand of a step that rounds, converts, or adds a constant for rounding. */
function passedOn(term: Term): Term | undefined {
  if (term.op === 'convert' || /^(?:floor|truncate|round)/.test(term.op)) return term.args[0];
  const step = term.op === 'add' ? linearStep(term) : undefined;
  return step && step.bias > 0 ? step.operand : undefined;
}

/** `x * (31 / 255)`. */
function byRatio(term: Term, operand: Term, ratio: Term): Rescale | undefined {
  const [above, below] = ratio.args;
  const [multiplier, divisor] = [factorOf(term, above), factorOf(term, below)];
  const truncated = ratio.type.kind === 'int' && ratio.value === 0n;
  return divisor && (multiplier || (truncated && above.value === 1n))
    ? { operand, term, multiplier, divisor, truncated }
    : undefined;
}

/** The rescaling that ends in a term, with at most one factor of each kind. */
export function rescaleEndingIn(last: Term): Rescale | undefined {
  let found: Rescale | undefined;
  let term = last.plain;
  for (let steps = 0; steps < MOST_STEPS && term.value === undefined; steps++) {
    const { op, args, type } = term;
    const [operand, constant] = op === 'multiply' && args[0].value !== undefined ? args.toReversed() : args;
    const scales = (op === 'multiply' || op === 'divide') && constant.value !== undefined;
    if (scales && !found && op === 'multiply' && unconverted(constant).op === 'divide')
      return byRatio(term, operand, unconverted(constant));
    const factor = scales ? factorOf(term, constant) : undefined;
    const role = op === 'divide' ? 'divisor' : 'multiplier';
    if (factor && !found?.[role]) {
      const truncated = role === 'divisor' && type.kind === 'int';
      found = { term, ...found, operand, [role]: factor, truncated };
      if (found.multiplier && found.divisor) break;
    } else if (!passedOn(term)) break;
    term = (factor ? operand : passedOn(term)!).plain;
  }
  return found;
}
