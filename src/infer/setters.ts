import { termsIn } from '../run/values';
import { fieldInserted } from './accesses';
import type { Facts } from './facts';
import { assemble } from './fields';
import { isOwn, ownSite } from './graph';
import type { Accessor } from './loneReads';
import { unconverted } from './provenance';
import { wordWidth } from './windows';

/** A function whose only work on bits is to replace one field, as in `(w & ~MASK) | (id << 8)`. */
export function findSetter(facts: Facts): Accessor | undefined {
  const { graph, trace } = facts;
  const joins = graph.operations.filter(
    ({ op, value }) => (op === 'or' || op === 'insert') && value === undefined,
  );
  const [join] = joins;
  if (joins.length !== 1 || !isOwn(join) || facts.packed.some(({ recovered }) => recovered)) return undefined;
  const isKept =
    trace.exports.some(({ value }) => termsIn(value).some((term) => unconverted(term) === join)) ||
    graph.labelsOn(join).some(({ label }) => label!.storage);
  const kept = facts
    .shapeOf(join)
    ?.pieces.filter(({ word, shift }) => !shift && unconverted(word).op === 'input');
  const old = kept?.reduce((a, b) => (b.data > a.data ? b : a), kept[0]);
  const found = isKept && old && fieldInserted(facts, join, (word) => word === old.word);
  if (!found || !found.isCleared) return undefined;
  return {
    ...assemble(found.fields, undefined, wordWidth(join.type)),
    origin: 'pack',
    word: old.word,
    sites: [ownSite(join)],
    tested: false,
  };
}
