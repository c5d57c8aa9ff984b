import { stretchesOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { callOf, copyChain, isOwn } from '../infer/graph';
import { halfNamed, type Half } from '../infer/names';
import { comesFromCaller, unconverted } from '../infer/provenance';
import { wordAndMask } from '../infer/windows';
import { completed, tryOut, type Inputs } from '../infer/witness';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { DOUBLE } from '../syntax/scalarType';
import { contains, textOf, type Site } from '../syntax/source';
import type { Check, Repair, Report } from './rule';
import { isReachable, replacing, reportAt, rounded } from './text';

const EXPONENT = { offset: 20, width: 11 };
/** The double that examples start from, and its high word. Its low word is 0. */
const SAMPLE = 2.5;
const SAMPLE_HIGH = 0x40040000n;

/** The double that a word was cut from. Masking it or flipping its sign leaves it the same half. */
function sourceOf(word: Term): { readonly double: Term; readonly half: Half } | undefined {
  let term = unconverted(word);
  while (['and', 'or', 'xor'].includes(term.op) && term.value === undefined && wordAndMask(term))
    term = unconverted(wordAndMask(term)![0]);
  if (term.op !== 'decode' || term.coding!.layout.fields.length !== 2) return undefined;
  const { op, args } = unconverted(term.args[0]);
  return op === 'encode' && args.length === 1 && args[0].type === DOUBLE
    ? { double: args[0].plain, half: term.lane ? 'high' : 'low' }
    : undefined;
}

function nameOf(word: Term): Half | undefined {
  while (word.plain.op === 'convert' && word.site.implicit) word = word.plain.args[0];
  const names = copyChain(word).flatMap(
    ({ label, frame }) => (label?.how === 'read' && !frame && label.name) || [],
  );
  return names.map(halfNamed).find(Boolean);
}

function isOrdinary(value: number): boolean {
  return Math.abs(value) > 1e-12 && Math.abs(value) < 1e18;
}

function isAbsurd(value: number): boolean {
  return !(Math.abs(value) > 1e-40 && Math.abs(value) < 1e40);
}

/** Inputs that show two words of unknown value to be in the wrong order, if anything says that they are. */
function evidenceOf(facts: Facts, first: Term, second: Term): Inputs | undefined {
  const [piece, ...others] = facts.shapeOf(first)?.pieces ?? [];
  const buildsExponent =
    piece &&
    !others.length &&
    piece.shift === -EXPONENT.offset &&
    stretchesOf(piece.data)[0].offset === EXPONENT.offset;
  if (buildsExponent && second.value === 0n)
    return tryOut(first, []) ? new Map() : new Map([[piece.word.plain, 1023n]]);
  const [low, high] = [first, second].map(sourceOf);
  if (low ?? high)
    return low?.half === 'high' && high?.half !== 'high' ? new Map([[low.double, SAMPLE]]) : undefined;
  if (nameOf(first) !== 'high' || nameOf(second) !== 'low') return undefined;
  return new Map([
    [first.plain, SAMPLE_HIGH],
    [second.plain, 0n],
  ]);
}

/** Where a word is written as an argument of its own. */
function argumentSite(word: Term): Site {
  while ((word.site.implicit || word.label?.how === 'part') && word.args.length === 1) word = word.args[0];
  return word.site.expansion ?? word.site;
}

function checkJoin(facts: Facts, term: Term): Report | undefined {
  const joined = unconverted(term.args[0]);
  if (
    joined.op !== 'encode' ||
    joined.args.length !== 2 ||
    joined.args.some(({ type }) => type.kind !== 'int')
  )
    return undefined;
  const [first, second] = joined.args;
  const constant = joined.value !== undefined;
  // A function that takes its words high first and passes them on is at fault itself, and not its callers.
  const causedHere = constant
    ? comesFromCaller(joined)
    : callOf(unconverted(first)) !== callOf(term) && sourceOf(first);
  const evidence =
    !isOwn(term) && !causedHere ? undefined : constant ? new Map() : evidenceOf(facts, first, second);
  if (!evidence) return undefined;
  const inputs = completed(term, evidence);
  const [a, b] = joined.args.map((word) => replay(word, inputs));
  if (a === undefined || b === undefined || a === b) return undefined;
  const given = Number(replay(term, inputs));
  const meant = Number(
    tryOut(term, [
      [first, b],
      [second, a],
    ]),
  );
  if (constant && !(isAbsurd(given) && (isOrdinary(meant) || Math.abs(meant) === Infinity))) return undefined;
  const repairs = (): Repair[] => {
    const [left, right] = joined.args.map(argumentSite);
    const inCall = [left, right].every((site) => site.file === term.site.file && contains(term.site, site));
    if (!inCall || left.end > right.start) return [];
    const edits = [replacing(left, textOf(right)), replacing(right, textOf(left))];
    return [{ title: 'Swap the two words', edits, examples: [{ inputs, observed: term, meant }] }];
  };
  const example = constant
    ? `this is ${rounded(given)} where ${meant} was meant`
    : `${meant} comes out as ${rounded(given)}`;
  return reportAt(term, `The low word of a double comes first, so ${example}.`, repairs);
}

function checkExponentRead({ windowOf }: Facts, term: Term): Report | undefined {
  const { word, data, shift, term: last } = windowOf(term);
  const [range, ...others] = stretchesOf(data << BigInt(shift));
  if (last !== term || others.length || range?.offset !== EXPONENT.offset || range.width !== EXPONENT.width)
    return undefined;
  const source = sourceOf(word);
  if (source?.half !== 'low') return undefined;
  const given = tryOut(term, [[source.double, SAMPLE]]);
  const meant = tryOut(term, [[word, SAMPLE_HIGH]]);
  return reportAt(
    term,
    `The exponent is in the second word of a double, and this is the first: ${SAMPLE} gives ${given} where ${meant} was meant.`,
  );
}

export const swappedDoubleWords: Check = (facts) => {
  const { operations } = facts.graph;
  const splits = operations.some(({ op, args }) => op === 'encode' && args[0].type === DOUBLE);
  return operations.flatMap((term) => {
    const { op, type } = term;
    if (!isReachable(term)) return [];
    if (op === 'decode' && type === DOUBLE) return checkJoin(facts, term) ?? [];
    const reads = splits && isOwn(term) && (op === 'and' || op === 'shiftRight' || op === 'extract');
    return (reads && checkExponentRead(facts, term)) || [];
  });
};
