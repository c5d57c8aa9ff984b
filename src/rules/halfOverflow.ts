import { decodeField } from '../codec/decode';
import { F16, largestValue } from '../codec/floats';
import { shortest } from '../codec/print';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { writtenValue } from '../infer/linear';
import { comesFromCaller, unconverted } from '../infer/provenance';
import { completed, isAvoided, tryOut, type Inputs } from '../infer/witness';
import type { Scalar } from '../program/operations';
import { replay } from '../run/compute';
import { repeated, type Term } from '../run/terms';
import { HALF } from '../syntax/scalarType';
import { onEveryPass } from './everyPass';
import type { Check, Repair, Report } from './rule';
import { reportAt, rewriteNumber } from './text';

const LARGEST_HALF = largestValue(F16);
/** Anything smaller rounds to the largest half. */
const LEAST_OVERFLOW = 65520;
/** A bound near the largest f32 is there to keep out infinity, and says nothing of the range. */
const SENTINEL = 1e30;
const DEEPEST = 4;

/** A constant that a value can be, and the inputs that make it so. */
interface Extreme {
  readonly constant: Term;
  readonly inputs: Inputs;
  readonly isBound: boolean;
}

function extremesOf(facts: Facts, value: Term, depth: number = DEEPEST): Extreme[] {
  if (value.value !== undefined) return [{ constant: value, inputs: new Map(), isBound: false }];
  const { op, args } = value.plain;
  if (depth === 0) return [];
  const within = (operand: Term, ...more: (readonly [Term, Scalar])[]): Extreme[] =>
    extremesOf(facts, operand, depth - 1).map((each) => ({
      ...each,
      inputs: new Map([...each.inputs, ...more]),
    }));
  const only =
    repeated(value.plain) ?? (op === 'convert' && args[0].type.kind === 'float' ? args[0] : undefined);
  if (only) return within(only);
  if (op === 'select')
    return [...within(args[1], [args[0].plain, 1n]), ...within(args[2], [args[0].plain, 0n])];
  if (op !== 'min' && op !== 'max') return [];
  const [operand, constant] = args[0].value === undefined ? args : args.toReversed();
  if (constant.value === undefined) return [];
  const bound = Number(constant.value);
  const { min, max } = facts.graph.boundsOf(operand);
  let source = operand.plain;
  while ((source.op === 'min' || source.op === 'max') && source.args[1].value !== undefined)
    source = source.args[0].plain;
  const reached = op === 'min' ? max >= bound : min <= bound;
  const own = reached ? [{ constant, inputs: new Map([[source, bound]]), isBound: true }] : [];
  return [...own, ...within(operand)];
}

/** What the half holds, or undefined where the language gives it no value. */
function storedBy(term: Term, lane: number, value: number): number | undefined {
  const result = tryOut(
    term,
    term.args.map((arg, index) => [arg, index === lane ? value : 0]),
  );
  if (term.op !== 'encode' || result === undefined) return result as number | undefined;
  return decodeField(term.coding!.layout.fields[lane], BigInt.asUintN(term.type.width, result as bigint));
}

function overflowsOf(facts: Facts, term: Term, lane: number): Extreme[] {
  const value = term.args[lane];
  return extremesOf(facts, value).filter(({ constant, inputs }) => {
    const extreme = Number(constant.value);
    const magnitude = Math.abs(extreme);
    return (
      magnitude > LARGEST_HALF &&
      magnitude < (value.value === undefined ? SENTINEL : Infinity) &&
      Number(replay(value, inputs)) === extreme &&
      (magnitude >= LEAST_OVERFLOW || storedBy(term, lane, extreme) === undefined) &&
      (isOwn(term) || comesFromCaller(constant)) &&
      !isAvoided(term, inputs)
    );
  });
}

/** Brings every bound that is too large down at once, as a clamp with one of them left would still overflow. */
function repairsOf(facts: Facts, term: Term): Repair[] {
  const bounds = term.args.flatMap((lane, index) =>
    overflowsOf(facts, term, index).map((extreme) => ({ ...extreme, lane })),
  );
  const changes = bounds.map(({ constant, isBound }) => {
    const bare = unconverted(constant);
    const magnitude = bare.op === 'negate' ? bare.args[0] : bare;
    return isBound ? rewriteNumber(magnitude, LARGEST_HALF, facts.trace.routine?.site) : undefined;
  });
  if (changes.includes(undefined)) return [];
  const edits = [...new Map(changes.map((change) => [change!.edits[0].start, change!.edits[0]])).values()];
  const examples = bounds.flatMap(({ constant, inputs, lane }) => {
    const all = completed(term, inputs);
    const meant = replay(term, new Map([...all, [lane, Math.sign(Number(constant.value)) * LARGEST_HALF]]));
    return meant === undefined ? [] : [{ inputs: all, observed: term, meant }];
  });
  const title = edits.length > 1 ? `Change the bounds to ${LARGEST_HALF}` : changes[0]!.title;
  return [{ title, edits, examples }];
}

/** The operands that are rounded to a half. */
function lanesOf({ op, type, args, coding }: Term): number[] {
  if (op === 'convert') return type === HALF && args[0].type !== HALF ? [0] : [];
  if (op !== 'encode' || coding!.layout.step) return [];
  return coding!.layout.fields.flatMap((field, lane) =>
    field.kind === 'float' &&
    field.width === 16 &&
    args[lane].type.width > 16 &&
    largestValue(field.float) === LARGEST_HALF
      ? [lane]
      : [],
  );
}

function check(facts: Facts, term: Term): Report | undefined {
  for (const lane of lanesOf(term)) {
    const constant = overflowsOf(facts, term, lane).at(0)?.constant;
    if (!constant) continue;
    const stored = storedBy(term, lane, Number(constant.value));
    const outcome =
      stored !== undefined
        ? `it is stored as ${Number.isFinite(stored) ? stored : `${stored < 0 ? '-' : ''}infinity`}`
        : term.edge === 'rejected'
          ? 'the shader does not compile'
          : 'the result is indeterminate';
    const number = shortest(writtenValue(constant));
    const what = term.args[lane].value === undefined ? `This can be ${number}, which` : number;
    return reportAt(term, `${what} is beyond the largest half, ${LARGEST_HALF}, so ${outcome}.`, () =>
      repairsOf(facts, term),
    );
  }
  return undefined;
}

export const halfOverflow: Check = (facts) =>
  onEveryPass(
    facts.graph,
    (term) => lanesOf(term).length > 0,
    (term) => check(facts, term),
  );
