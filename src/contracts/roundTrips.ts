import { groupBy } from '../infer/graph';
import type { Breach, Contract, Ends, Link } from './contract';
import { fileNameOf } from './fileNames';
import { heldToBuiltin } from './trips/builtinSides';
import { withinRuns } from './trips/circuit';
import { messageFor } from './trips/examples';
import { fixesFor } from './trips/fixes';
import { gatherFunctions, keyOfFile, type FunctionEnd } from './trips/functionEnds';
import { outcomeOf } from './trips/outcomes';
import { otherEnd, Partners, type Pair } from './trips/partners';
import type { Wiring } from './trips/wiring';

/** The function that is defined round an offset of a file, if it may write or read a word. */
export function functionAt(ends: Ends, file: string, offset: number): FunctionEnd | undefined {
  return ends
    .find(roundTrips, keyOfFile(file))
    .findLast(({ extent }) => extent.start <= offset && offset < extent.end);
}

/** The readers of a writer, or the writers of a reader, the surest first. */
export function pairsOf(end: FunctionEnd, ends: Ends): Pair[] {
  return new Partners(roundTrips, ends).of(end);
}

/** Another rule reports the fault, or it lies in a pair of functions that these two call. */
function isReportedElsewhere({ writer, reader }: Pair, ends: Ends): boolean {
  const calleesOf = ({ callees }: FunctionEnd): FunctionEnd[] =>
    callees.flatMap((key) => ends.find(roundTrips, key));
  const readers = calleesOf(reader);
  const fails = (callee: FunctionEnd): boolean =>
    pairsOf(callee, ends).some((pair) => readers.includes(pair.reader) && pair.outcome().example);
  return (
    [writer, reader, ...readers, ...calleesOf(writer)].some(({ explained }) => explained) ||
    calleesOf(writer).some(fails)
  );
}

function breachAt(end: FunctionEnd, wiring: Wiring, otherName: string, where: string): Breach {
  const { example, witness } = outcomeOf(wiring);
  const side = end.side!;
  return {
    kind: 'round-trip',
    place: end.place,
    message: messageFor(example!, side === wiring.writer, where),
    related: [],
    // Finding one takes many runs, so it waits until the user asks.
    get fixes() {
      return (witness && withinRuns(() => fixesFor(wiring, side, witness, otherName))) ?? [];
    },
  };
}

function pairBreach(end: FunctionEnd, pair: Pair): Breach {
  const other = otherEnd(pair, end);
  const where =
    other.place.file === end.place.file ? `by ${other.name}` : `in ${fileNameOf(other.place.file)}`;
  const message = `${other.name} ${other === pair.reader ? 'reads' : 'writes'} it here.`;
  return Object.assign(breachAt(end, pair.wiring, other.name, where), {
    related: [{ place: other.place, message }],
  });
}

function builtinBreach(end: FunctionEnd): Breach | undefined {
  const held =
    end.side && !end.explained && !end.place.unpairs && heldToBuiltin(end.name, end.side, end.language);
  if (!held || !outcomeOf(held.wiring).example) return undefined;
  const { name } = held.builtin;
  return breachAt(end, held.wiring, `the built-in ${name}`, `by the inverse of the built-in ${name}`);
}

function verdictOn(pair: Pair): string {
  const { agreed, example } = pair.outcome();
  return example
    ? 'they disagree'
    : agreed
      ? `agreed on ${agreed} input${agreed > 1 ? 's' : ''}`
      : 'could not be run';
}

function linkTo(end: FunctionEnd, pairs: readonly Pair[]): Link {
  const others = pairs.map((pair) => otherEnd(pair, end));
  const [{ name, place }] = others;
  const where = place.file === end.place.file ? '' : ` in ${fileNameOf(place.file)}`;
  const more = others.length > 1 ? ` and ${others.length - 1} more` : '';
  const least = pairs.reduce((a, b) => (b.outcome().agreed < a.outcome().agreed ? b : a));
  const title = `${pairs[0].writer === end ? 'Read' : 'Written'} by ${name}${where}${more} · ${verdictOn(least)}`;
  return { place: end.place, title, targets: others.map((other) => other.place) };
}

/** A comment that pairs nothing would otherwise turn the check off without a word. */
function unansweredLinks({ place }: FunctionEnd, pairs: readonly Pair[]): Link[] {
  const names = place.pairs?.map(({ name }) => name).join(' or ');
  return names && !pairs.length
    ? [{ place, title: `No function called ${names} fits this one`, targets: [place] }]
    : [];
}

/** What a function writes, its inverse must read back. */
export const roundTrips: Contract<FunctionEnd> = {
  gather: gatherFunctions,
  check(end, ends) {
    const pairs = pairsOf(end, ends);
    const breaches = pairs
      .filter((pair) => pair.outcome().example && !isReportedElsewhere(pair, ends))
      .map((pair) => pairBreach(end, pair));
    const byVerdict = groupBy(
      pairs,
      (pair) => Math.sign(pair.outcome().agreed) + (pair.outcome().example ? 2 : 0),
    );
    return {
      breaches: pairs.some((pair) => pair.outcome().example) ? breaches : [builtinBreach(end) ?? []].flat(),
      links: [...byVerdict.map((same) => linkTo(end, same)), ...unansweredLinks(end, pairs)],
    };
  },
};
