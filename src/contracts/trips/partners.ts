import { groupBy } from '../../infer/graph';
import type { Contract, Ends } from '../contract';
import { declaredPartners, isRejected, isSameEnd, nearestTo, nearness } from '../pairing';
import { keyAt, type FunctionEnd } from './functionEnds';
import { outcomeOf, type Outcome } from './outcomes';
import { isHostLanguage, type Side } from './sides';
import { sharePlaced, wire, type Wiring } from './wiring';

/** A writer and a reader whose types fit. */
export interface Pair {
  readonly writer: FunctionEnd;
  readonly reader: FunctionEnd;
  readonly wiring: Wiring;
  /** They are run when this is first asked for. */
  outcome(): Outcome;
}

/** Ends stay the same objects until their file changes, and so do the verdicts on them. */
const pairs = new WeakMap<Side, WeakMap<Side, Pair | undefined>>();
/** More candidates than this, all equally near, are copies of each other or have nothing to do with each other. */
const MOST_CANDIDATES = 12;

function pairOf(writer: FunctionEnd, reader: FunctionEnd): Pair | undefined {
  if (!writer.side || !reader.side) return undefined;
  const known = pairs.get(writer.side) ?? pairs.set(writer.side, new WeakMap()).get(writer.side)!;
  if (!known.has(reader.side)) {
    const wiring = wire(writer.side, reader.side);
    let outcome: Outcome | undefined;
    known.set(
      reader.side,
      wiring && { writer, reader, wiring, outcome: () => (outcome ??= outcomeOf(wiring)) },
    );
  }
  return known.get(reader.side);
}

/** Where neither has a role, as with a curve and its inverse, the first is taken to write. */
function oriented(a: FunctionEnd, b: FunctionEnd): Pair | undefined {
  const isFirst = a.place.file === b.place.file ? a.place.start < b.place.start : a.place.file < b.place.file;
  const writes = a.role === b.role ? isFirst : a.role === 'writer' || b.role === 'reader';
  return writes ? pairOf(a, b) : pairOf(b, a);
}

export function otherEnd({ writer, reader }: Pair, end: FunctionEnd): FunctionEnd {
  return writer === end ? reader : writer;
}

function agrees(pair: Pair): boolean {
  return pair.outcome().agreed > 0;
}

function isHost({ language }: FunctionEnd): boolean {
  return isHostLanguage(language);
}

function folderOf({ place }: FunctionEnd): string {
  return place.file.replace(/[^\\/]*$/, '');
}

function isInOneFile({ writer, reader }: Pair): boolean {
  return writer.place.file === reader.place.file;
}

function shareNames({ wiring: { named, results } }: Pair): boolean {
  return named * 2 > results.length;
}

/** The reader is an overload that takes the writer's lanes as the first of a longer vector. */
function takesWholeTexel({ wiring: { reader, words } }: Pair): boolean {
  return (
    words.length > 1 &&
    reader.inputs.filter(({ vector }) => vector === words[0][1].vector).length > words.length
  );
}

/** The share of their values that belong together. */
function fitOf({ wiring: { data, results, lanes } }: Pair): number {
  return lanes.length / Math.max(data.length, results.length);
}

/** Over half of their fields match by name or by place. A word of one field has only its name to go by. */
function areAlike(pair: Pair): boolean {
  const { wiring } = pair;
  if (isInOneFile(pair) || shareNames(pair)) return true;
  const placed = sharePlaced(wiring);
  return placed === undefined
    ? wiring.data.length === wiring.results.length || agrees(pair)
    : placed > 0.5 || agrees(pair);
}

/** Finds which reader belongs to a writer, and which writer to a reader. */
export class Partners {
  private readonly candidates = new Map<FunctionEnd, readonly Pair[]>();

  constructor(
    private readonly contract: Contract<FunctionEnd>,
    private readonly ends: Ends,
  ) {}

  private opposites(end: FunctionEnd, key: string): FunctionEnd[] {
    const all = this.ends
      .find(this.contract, key)
      .filter((other) => end.role && other.role && other.role !== end.role && !isRejected(end, other));
    // A header that several languages include has a function once for each, and the reading in one's own comes first.
    return groupBy(all, ({ place }) => keyAt(place.file, place.start)).map(
      (same) => same.find(({ language }) => language === end.language) ?? same[0],
    );
  }

  /** The nearest inverses in host code, and the nearest in shaders, unless several folders have an equal claim. */
  private nearest(end: FunctionEnd, key: string): FunctionEnd[] {
    const all = this.opposites(end, key);
    const nearest = [true, false].flatMap((host) =>
      nearestTo(
        end,
        all.filter((other) => isHost(other) === host),
      ),
    );
    const isRival = (a: FunctionEnd, b: FunctionEnd): boolean =>
      a.language === b.language && folderOf(a) !== folderOf(b);
    const own = (other: FunctionEnd): boolean => folderOf(other) === folderOf(end);
    return nearest
      .filter((other) => own(other) || !nearest.some((third) => isRival(other, third)))
      .slice(0, MOST_CANDIDATES);
  }

  /** The pairs that a comment on either end asks for. A layout's name joins all that have it, however far apart. */
  private declared(end: FunctionEnd): Pair[] {
    const fit = (a: FunctionEnd, b: FunctionEnd): boolean => oriented(a, b) !== undefined;
    const others = new Set([
      ...declaredPartners(end, this.contract, this.ends, fit),
      ...(end.layout ? this.opposites(end, end.layout).slice(0, MOST_CANDIDATES) : []),
    ]);
    return [...others].flatMap((other) => oriented(end, other) ?? []);
  }

  private named(end: FunctionEnd): readonly Pair[] {
    if (!this.candidates.has(end)) {
      const mutual = end.namings.flatMap((key) =>
        this.nearest(end, key).filter((other) =>
          this.nearest(other, key).some((each) => isSameEnd(each, end)),
        ),
      );
      // A comment that names a partner replaces those that names would give.
      const free = [...new Set(mutual)].filter((other) => !end.place.pairs && !other.place.pairs);
      this.candidates.set(end, free.flatMap((other) => oriented(end, other) ?? []).filter(areAlike));
    }
    return this.candidates.get(end)!;
  }

  private isSettled(end: FunctionEnd): boolean {
    return this.named(end).some(agrees);
  }

  /** An end that agrees with none has a likelier partner: one that fits better, or that also agrees with none. */
  private hasLikelier(end: FunctionEnd, pair: Pair): boolean {
    const partner = otherEnd(pair, end);
    return this.named(end).some((other) => {
      const rival = otherEnd(other, end);
      if (other === pair || !other.outcome().example || this.isSettled(rival)) return false;
      return this.isSettled(partner) ? isHost(rival) === isHost(partner) : fitOf(other) > fitOf(pair);
    });
  }

  /** Overloads, `#if` branches and unrelated formats share names. A pair that fails may just be the wrong pair. */
  private isMeant(pair: Pair): boolean {
    const { writer, reader } = pair;
    const lonely = [writer, reader].filter((end) => !this.isSettled(end));
    // A host and a shader may each be true to themselves, and not to each other.
    if (!lonely.length) return isHost(writer) !== isHost(reader) && shareNames(pair) && this.isNearest(pair);
    const isSettledAtHome = (end: FunctionEnd): boolean =>
      this.named(end).some((own) => isInOneFile(own) && agrees(own));
    if (isInOneFile(pair) && [writer, reader].some(isSettledAtHome) && !takesWholeTexel(pair)) return false;
    return !lonely.some((end) => this.hasLikelier(end, pair));
  }

  /** No partner in another file is nearer to either end. */
  private isNearest({ writer, reader }: Pair): boolean {
    const apart = nearness(writer.place.file, reader.place.file);
    return [writer, reader].every((end) =>
      this.named(end).every(
        (pair) => isInOneFile(pair) || nearness(pair.writer.place.file, pair.reader.place.file) <= apart,
      ),
    );
  }

  /** The pairs that an end is in. Those that rest on names alone have been run, and agree or disagree. */
  of(end: FunctionEnd): Pair[] {
    const named = this.named(end).filter(
      (pair) => agrees(pair) || (pair.outcome().example && this.isMeant(pair)),
    );
    return [...new Set([...this.declared(end), ...named])];
  }
}
