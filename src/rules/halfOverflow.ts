import { decodeField } from '../codec/decode';
import { shortest } from '../codec/print';
import { carriersOf } from '../infer/carriers';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { halfLanesOf, LARGEST_HALF } from '../infer/halves';
import { IDENTITY, linearStep, scaleOf, writtenValue } from '../infer/linear';
import { runOnWord } from '../infer/meaning';
import { isCompared } from '../infer/mixing';
import { comesFromCaller, unconverted } from '../infer/provenance';
import { mayBeFields } from '../infer/scales';
import { completed, isAvoided, tryOut, type Inputs } from '../infer/witness';
import type { Scalar } from '../program/operations';
import { replay } from '../run/compute';
import { repeated, type Term } from '../run/terms';
import { onEveryPass } from './everyPass';
import type { Check, Repair, Report } from './rule';
import { reportAt, rewriteNumber } from './text';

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

function outcomeOf(term: Term, lane: number, value: number): string {
  const stored = storedBy(term, lane, value);
  if (stored !== undefined)
    return `it is stored as ${Number.isFinite(stored) ? stored : `${stored < 0 ? '-' : ''}infinity`}`;
  return term.edge === 'rejected' ? 'the shader does not compile' : 'the result is indeterminate';
}

/** An integer field whose mask or scale shows that it uses all its bits. */
function checkField(facts: Facts, term: Term, lane: number): Report | undefined {
  const integer = unconverted(term.args[lane]);
  const reads =
    integer.type.kind === 'int'
      ? facts.reads.find((each) => each.some((read) => read.term === integer))
      : undefined;
  const read = reads?.find((each) => each.term === integer);
  if (!read || !isOwn(term) || !mayBeFields(reads!) || read.word.value !== undefined) return undefined;
  const code = 2 ** read.width - 1;
  const scaled = carriersOf(facts.graph, term)
    .flatMap((form) => facts.graph.usersOf(form))
    .some((user) => Math.abs(scaleOf(linearStep(user) ?? IDENTITY) * code - 1) < 1e-3);
  if ((read.open && !scaled) || read.chain.some((each) => isCompared(facts.graph, each))) return undefined;
  const value = runOnWord(read, BigInt(code) << BigInt(read.offset))(term.args[lane]);
  if (!(value >= LEAST_OVERFLOW) || facts.graph.boundsOf(integer).max < value) return undefined;
  return reportAt(
    term,
    `This ${read.width}-bit field can be ${value}, which is beyond the largest half, ${LARGEST_HALF}, so ${outcomeOf(term, lane, value)}.`,
  );
}

function check(facts: Facts, term: Term): Report | undefined {
  for (const lane of halfLanesOf(term)) {
    const constant = overflowsOf(facts, term, lane).at(0)?.constant;
    const wide = constant ? undefined : checkField(facts, term, lane);
    if (wide) return wide;
    if (!constant) continue;
    const outcome = outcomeOf(term, lane, Number(constant.value));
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
    (term) => halfLanesOf(term).length > 0,
    (term) => check(facts, term),
  );
