import type { Unit } from '../outline';
import { hashName } from '../scanner';
import type { Directives } from './directives';
import { conditionsOf, Macro, type Meaning } from './macros';
import { originOf, spell, tokenize } from './tokens';
import type { SourceTree } from './translation';
import { markAt } from './visits';

/** For the hash of each name, a hash of its definitions in order. */
type Histories = Map<number, number>;

const unitHashes = new WeakMap<Unit, number>();

/** Zero for a unit that holds only directives. */
function hashOfUnit({ source, outline }: SourceTree, unit: Unit): number {
  let hash = unitHashes.get(unit);
  if (hash === undefined) {
    const tokens = tokenize(originOf(source, unit), unit, false, outline.language);
    unitHashes.set(unit, (hash = tokens.length && hashText(spell(tokens))));
  }
  return hash;
}

function extended(history: number | undefined, hash: number): number {
  return Math.imul(history ?? 1, 0x01000193) ^ hash;
}

/** The hash for names would confuse `0x1a` with `0x2B`. */
function hashText(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = extended(hash, text.charCodeAt(at));
  return hash;
}

/** Compares what several includers have defined by the end of one header. */
export class Disputes {
  private first: Histories | undefined;
  private readonly differing = new Set<number>();
  /** The names that some includer defines. */
  private readonly supplied = new Set<number>();
  /** By file and offset, as each includer makes its own `Macro` of a `#define`. */
  private readonly macroHashes = new Map<string, Map<number, number>>();

  private hashOfMeaning(meaning: Meaning): number {
    if (!(meaning instanceof Macro)) return hashName(meaning);
    const { file, span } = meaning;
    const known = this.macroHashes.get(file.id) ?? this.macroHashes.set(file.id, new Map()).get(file.id)!;
    if (!known.has(span.start)) known.set(span.start, hashText(meaning.spelling));
    return known.get(span.start)!;
  }

  /** The header's own macros count too, so an includer that repeats a default agrees with one that leaves it. */
  private historiesIn({ macros, visits, time }: Directives): Histories {
    const histories: Histories = new Map();
    const isOwn = new Uint8Array(time + 1);
    for (const { own, marks } of visits) for (const mark of own ? marks.slice(1) : []) isOwn[mark.time] = 1;
    for (const [name, changes] of macros.changes) {
      const hash = hashName(name);
      let history: number | undefined;
      for (const { start, region, meaning } of changes) {
        for (const { key, holds } of conditionsOf(region))
          history = extended(history, hashText(`${holds} ${key}`));
        history = extended(history, this.hashOfMeaning(meaning));
        if (!isOwn[start]) this.supplied.add(hash);
      }
      histories.set(hash, history!);
    }
    for (const visit of visits)
      for (const unit of visit.own ? [] : visit.tree.outline.units) {
        const spelling =
          unit.declares.length && !markAt(visit, unit.end - 1).region.dead && hashOfUnit(visit.tree, unit);
        if (!spelling) continue;
        for (const hash of unit.declares) {
          histories.set(hash, extended(histories.get(hash), spelling));
          this.supplied.add(hash);
        }
      }
    return histories;
  }

  add(directives: Directives): void {
    const histories = this.historiesIn(directives);
    const first = (this.first ??= histories);
    for (const [hash, history] of histories) if (first.get(hash) !== history) this.differing.add(hash);
    for (const hash of first.keys()) if (!histories.has(hash)) this.differing.add(hash);
  }

  names(): Set<number> {
    return new Set([...this.differing].filter((hash) => this.supplied.has(hash)));
  }
}
