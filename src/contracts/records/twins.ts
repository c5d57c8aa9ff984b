import { place, type Placed } from '../../records/place';
import type { Rule } from '../../records/rules';
import type { Contract, Ends } from '../contract';
import { declaredPartners, isRejected, isSameEnd } from '../pairing';
import { firstDifference, matchCount, strideDifference, type Difference, type Reading } from './differences';
import { isNeverCopied } from './copies';
import type { RecordEnd } from './ends';
import { byCloseness, comparePaths, isHost, isInOneFolder, type Find } from './folders';
import { dataNames, matchNames, memberKeys, nameKey } from './names';
import { buffersHolding, candidatesOf } from './uses';

// Which host struct fills which shader's record.

/** A host struct and a shader's record under one rule each. */
export interface Comparison {
  readonly host: Placed;
  readonly shader: Placed;
  /** The shader's record is the element of an array. */
  readonly repeats: boolean;
  readonly difference?: Difference;
}

export interface Twins {
  readonly host: RecordEnd;
  readonly shader: RecordEnd;
  /** Under rules that make them agree, or else under the likeliest. */
  readonly comparison: Comparison;
  /** How many of the shader's members the host has. */
  readonly matches: number;
}

export function compare(host: Placed, shader: Placed, repeats: boolean, reading: Reading): Comparison {
  const difference =
    firstDifference(host.shape, shader.shape, reading) ??
    (repeats ? strideDifference(host.shape, shader.shape) : undefined);
  // A range of push constants that starts at an offset may be filled from a struct of its own.
  const start = shader.declared.members.at(0)?.offset ?? 0;
  const members = shader.shape.members.map((member) => ({ ...member, offset: member.offset - start }));
  const fitsRange = start > 0 && !firstDifference(host.shape, { ...shader.shape, members }, reading);
  return { host, shader, repeats, difference: fitsRange ? undefined : difference };
}

function best<Item>(items: readonly Item[], score: (item: Item) => number): Item[] {
  const scores = items.map(score);
  const most = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return items.filter((_, index) => scores[index] === most);
}

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, work: () => Value): Value {
  return known.get(key) ?? known.set(key, work()).get(key)!;
}

/** Finds twins among a workspace's ends as they stand. It keeps what it has worked out, and so serves one check. */
export class TwinFinder {
  private readonly rules = new Map<RecordEnd, readonly { rule: Rule; repeats: boolean }[]>();
  private readonly alike = new Map<RecordEnd, readonly Twins[]>();

  private readonly found = new Map<string, readonly RecordEnd[]>();
  private readonly find: Find<RecordEnd> = (key) =>
    remembered(this.found, key, () => this.ends.find(this.contract, key));

  constructor(
    private readonly contract: Contract<RecordEnd>,
    private readonly ends: Ends,
  ) {}

  /** The rules that the workspace gives evidence for. A shader's struct that no buffer holds has none. */
  private rulesOf(end: RecordEnd): readonly { rule: Rule; repeats: boolean }[] {
    return remembered(this.rules, end, () => {
      const buffers = isHost(end) ? [undefined] : buffersHolding(end, this.ends);
      const all = buffers.flatMap((buffer) =>
        candidatesOf(end, this.ends, buffer ? [buffer] : [])
          .filter(({ evidenced }) => evidenced)
          .map(({ rule }) => ({ rule, repeats: buffer?.repeated.includes(end.declared.id) ?? false })),
      );
      return [...new Map(all.map((each) => [`${each.repeats} ${each.rule.name}`, each])).values()];
    });
  }

  private paired(a: RecordEnd, b: RecordEnd): Twins | undefined {
    const [host, shader] = isHost(a) ? [a, b] : [b, a];
    let likeliest: Comparison | undefined;
    for (const { rule, repeats } of this.rulesOf(shader))
      for (const abi of this.rulesOf(host)) {
        if (likeliest && !likeliest.difference) break;
        const comparison = compare(
          place(host.declared, abi.rule),
          place(shader.declared, rule),
          repeats,
          shader.reading,
        );
        if (!likeliest || !comparison.difference) likeliest = comparison;
      }
    return (
      likeliest && {
        host,
        shader,
        comparison: likeliest,
        matches: matchCount(likeliest.host.shape, likeliest.shader.shape),
      }
    );
  }

  /** Whether their names and members are enough to make two records twins. */
  private resembling(end: RecordEnd, other: RecordEnd): Twins | undefined {
    const [host, shader] = isHost(end) ? [end, other] : [other, end];
    const [written, read] = [host, shader].map(dataNames);
    const names = [...matchNames(written, read).keys()];
    const named = names.length;
    // Names such as `a` and `x` are everywhere.
    const isVague =
      [host.name, ...names].every(({ length }) => length === 1) ||
      (!sharesName(host, shader) && names.every(({ length }) => length === 1));
    if (isVague && !isInOneFolder(host, shader)) return undefined;
    const most = Math.max(written.length, read.length);
    const isCalledAlike = sharesName(host, shader);
    if (!isCalledAlike && (named < 2 || named * 2 < most)) return undefined;
    const twins = this.paired(host, shader);
    if (!twins) return undefined;
    // Two common names are too little to say that one side is wrong, unless one side has no others.
    if (
      !isCalledAlike &&
      named === 2 &&
      Math.min(written.length, read.length) > 2 &&
      twins.comparison.difference
    )
      return undefined;
    if (
      !isCalledAlike &&
      twins.comparison.difference &&
      isNeverCopied(host.place.file, [host.name, ...host.instances], this.ends)
    )
      return undefined;
    const matches = Math.max(named, twins.matches);
    // A shader may declare only the first members of a block.
    const isPrefix = !twins.comparison.difference && named === read.length;
    return matches * 2 > most || isPrefix ? twins : undefined;
  }

  /** The records of the other side that share its name, or half of its members' names. */
  private namesakes(end: RecordEnd): RecordEnd[] {
    const side = !isHost(end);
    const counts = new Map<RecordEnd, number>();
    const names = dataNames(end);
    for (const keys of memberKeys(side, names))
      for (const other of new Set(keys.flatMap((key) => this.find(key))))
        counts.set(other, (counts.get(other) ?? 0) + 1);
    const alike = [...counts].filter(
      ([other, count]) => count > 1 && count * 2 >= Math.max(names.length, dataNames(other).length),
    );
    return [...new Set([...this.find(nameKey(side, end)), ...alike.map(([other]) => other)])];
  }

  /** The records of the other side that an end resembles, and that lie nearest to it. */
  private nearestAlike(end: RecordEnd): readonly Twins[] {
    return remembered(this.alike, end, () => {
      const free = this.namesakes(end).filter((other) => !other.place.pairs && !isRejected(end, other));
      for (const tier of byCloseness(end, free, this.find)) {
        const found = tier.flatMap((other) =>
          this.otherReading(other).length ? [] : (this.resembling(end, other) ?? []),
        );
        if (found.length) return found;
      }
      return [];
    });
  }

  /** The same declaration, in a header that the other side includes too. */
  private otherReading(end: RecordEnd): RecordEnd[] {
    return this.find(end.declared.id).filter(
      (other) => isHost(other) !== isHost(end) && isSameEnd(end, other),
    );
  }

  private hostsOf(shader: RecordEnd): Twins[] {
    const mutual = this.nearestAlike(shader).filter(({ host }) =>
      this.nearestAlike(host).some((each) => each.shader === shader),
    );
    const likeness = ({ host, matches }: Twins): number =>
      Number(sharesName(host, shader)) + matches / Math.max(dataNames(host).length, dataNames(shader).length);
    const agreeing = mutual.filter(({ comparison }) => !comparison.difference);
    const likeliest = best(agreeing.length ? agreeing : mutual, likeness);
    if (agreeing.length) return likeliest;
    // Of several that are equally likely, nothing shows which one is wrong.
    if (likeliest.length !== 1) return [];
    // A struct that is as near, more alike and in agreement outweighs what the folders only suggest.
    const chosen = comparePaths(shader.place.file, likeliest[0].host.place.file);
    const isBetter = (rival: RecordEnd): boolean => {
      const { depth, shared } = comparePaths(shader.place.file, rival.place.file);
      const twins = depth >= chosen.depth && shared >= chosen.shared && this.resembling(shader, rival);
      return Boolean(twins && !twins.comparison.difference && likeness(twins) >= likeness(likeliest[0]));
    };
    return this.namesakes(shader).some(isBetter) ? [] : likeliest;
  }

  /** From the strongest evidence down: a comment, one text that both sides read, and then names. */
  twinsOf(end: RecordEnd): Twins[] {
    const declared = declaredPartners(end, this.contract, this.ends, (a, b) => isHost(a) !== isHost(b));
    const certain = [...declared, ...this.otherReading(end).filter((other) => !isRejected(end, other))];
    if (certain.length || end.place.pairs || this.otherReading(end).length)
      return certain.flatMap((other) => this.paired(end, other) ?? []);
    if (!isHost(end)) return this.rulesOf(end).length ? this.hostsOf(end) : [];
    return this.nearestAlike(end).filter(({ shader }) =>
      this.hostsOf(shader).some(({ host }) => host === end),
    );
  }
}

function sharesName(host: RecordEnd, shader: RecordEnd): boolean {
  return nameKey(true, host) === nameKey(true, shader);
}
