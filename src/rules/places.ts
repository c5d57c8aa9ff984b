import { isOwn } from '../infer/graph';
import { asType } from '../run/compute';
import type { Term } from '../run/terms';
import { textOf } from '../syntax/source';
import type { Repair } from './rule';
import { literalBehind, respelled } from './text';

// Place values as the source writes them, and the slips that they are prone to.

export const RADICES = [255, 256];
export const MOST_PLACES = 4;
const LONGEST_PATH = 32;

/** What a digit is multiplied or divided by. */
export interface Place {
  readonly value: number;
  /** It is a reciprocal that has been rounded. */
  readonly inexact: boolean;
  /** The constant, and its copies on the way back to its literal. */
  readonly path: readonly Term[];
  readonly literal?: Term;
  /** In place of a path: the constants that a digit is multiplied by in turn. */
  readonly steps?: readonly Place[];
}

export function placeValueOf(constant: Term): Place {
  const path = [constant];
  for (let term = constant; path.length < LONGEST_PATH; path.push(term)) {
    const { op, args } = term;
    if (op === 'divide' && Math.abs(Number(args[0].value)) === 1) term = args[1];
    else if (op === 'copy' || op === 'convert' || op === 'negate') term = args[0];
    else break;
  }
  const last = path[path.length - 1];
  const literal = literalBehind(last);
  // An f32 does not hold every digit that is written.
  const written =
    literal?.type.kind === 'float' ? Number.parseFloat(textOf(literal.site).replace(/['_]/g, '')) : 0;
  const magnitude = Math.abs(written || Number(last.value));
  return magnitude < 1
    ? { value: 1 / magnitude, inexact: true, path }
    : { value: magnitude, inexact: !literal && magnitude > 2 ** 24, path, literal };
}

export function isPower({ value, inexact }: Place, power: number): boolean {
  // A float gives a place back only to within this.
  return Math.abs(value - power) <= (inexact || power > 2 ** 24 ? power * 1.2e-7 : 0);
}

/** One digit added, dropped or changed, or two swapped. */
function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  const sameAfter = (i: number, j: number): boolean => a.slice(at + i) === b.slice(at + j);
  return swapped || sameAfter(1, 0) || sameAfter(0, 1) || sameAfter(1, 1);
}

export function changePlace({ literal, path }: Place, to: number): Repair[] {
  const own = path.find(isOwn);
  const edit = literal && literal.site.file === own?.site.file ? respelled(literal.site, to) : undefined;
  if (!edit) return [];
  const observed = path.findLast(isOwn)!;
  const examples = [{ inputs: new Map(), observed, meant: asType(to, observed.type)! }];
  return [{ title: `Change ${textOf(literal!.site)} to ${to}`, edits: [edit], examples }];
}

export function powersOf(radix: number): number[] {
  return Array.from({ length: MOST_PLACES }, (_, index) => radix ** (index + 1));
}

/** Many numbers are one digit from the radix itself, so that counts only if the rest is `certain`. */
export function isSlipFrom(written: number, radix: number, exponent: number, certain: boolean): boolean {
  const power = radix ** exponent;
  return (
    Math.abs(written - power) === 1 ||
    RADICES.some((other) => other !== radix && written === other ** exponent) ||
    (exponent > 1 && written === 256 ** exponent - 1) ||
    ((exponent > 1 || (certain && written > 200)) && oneSlipApart(`${written}`, `${power}`))
  );
}

/** The factors of a constant such as `256.0 * 256.0`. */
export function factorsOf({ path, steps }: Place): readonly Place[] {
  if (steps) return steps;
  const { op, args } = path[path.length - 1];
  return op === 'multiply'
    ? args.map(placeValueOf).flatMap((factor) => factorsOf(factor).concat(factor.literal ? factor : []))
    : [];
}
