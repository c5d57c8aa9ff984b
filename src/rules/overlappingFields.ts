import { endOf, overlaps } from '../codec/bits';
import { printBitRange } from '../codec/print';
import { clashesOf, wordWith, type Clash } from '../infer/clashes';
import type { Facts } from '../infer/facts';
import { callOf, groupBy } from '../infer/graph';
import { runOnWord } from '../infer/meaning';
import type { FieldRead } from '../infer/reads';
import { mayBeFields, misfitsOf } from '../infer/scales';
import { familyOf } from '../infer/unpacked';
import type { FieldWrite } from '../infer/writes';
import { nameOf, reportFor } from './lanes';
import type { Check, Report } from './rule';
import { hexWord, isReachable } from './text';

function checkWrites(clash: Clash): Report[] {
  if (clash.kind !== 'overlap' && clash.kind !== 'duplicate') return [];
  const { kind, word, lower, upper, room, join } = clash;
  const setting = (write: FieldWrite): bigint | undefined =>
    wordWith(word, write, 1n << BigInt(upper.offset + write.shift));
  const [byLower, byUpper, empty] = [setting(lower), setting(upper), wordWith(word, lower, 0n)];
  const lost = join.op === 'insert';
  if (byLower === undefined || byUpper === empty || byLower !== (lost ? empty : byUpper)) return [];
  const [low, high] = [lower, upper].map((write) => nameOf(write.name, write.word));
  const names = `${low} (bits ${printBitRange(lower)}) and ${high} (bits ${printBitRange(upper)})`;
  const same = hexWord(byLower, word.width);
  const other = lost ? `${low} = 0` : `${high} = ${2 ** upper.from}`;
  const message =
    kind === 'duplicate'
      ? `${names} share their bits, so ${2 ** upper.from} in either gives the same word, ${same}.`
      : `${names} overlap: ${other} and ${low} = ${2 ** (room + lower.from)} give the same word, ${same}.`;
  return [reportFor(upper.operand ?? join, message)];
}

/** Siblings of one result that share some bits, though neither holds the other. */
function checkSiblings(siblings: readonly FieldRead[]): Report[] {
  const sorted = siblings.toSorted((a, b) => a.offset - b.offset);
  const pairs = sorted.slice(1).map((upper, index) => [sorted[index], upper]);
  const overlapping = pairs.filter(([a, b]) => overlaps(a, b) && a.offset < b.offset && endOf(a) < endOf(b));
  if (!overlapping.length) return [];
  const [[lower, upper]] = overlapping;
  const step = upper.offset - lower.offset;
  // Windows that all slide along a word are a pattern.
  if (
    pairs.length > 1 &&
    overlapping.length === pairs.length &&
    step <= lower.width / 2 &&
    pairs.every(([a, b]) => b.offset - a.offset === step)
  )
    return [];
  // What one call does to a word is checked in the function itself.
  if (callOf(lower.term) !== undefined && callOf(lower.term) === callOf(upper.term)) return [];
  const word = 1n << BigInt(upper.offset);
  const [one, other] = [lower, upper].map((read) => runOnWord(read, word)(read.term));
  if (!one || !other) return [];
  const message = `Two fields of one result overlap, at bits ${printBitRange(lower)} and ${printBitRange(upper)}: ${hexWord(word, endOf(upper) > 32 ? 64 : 32)} reads as ${one} in one and as ${other} in the other.`;
  return [reportFor(upper.term, message)];
}

function checkReads(facts: Facts, reads: readonly FieldRead[]): Report[] {
  if (reads.length < 2 || !mayBeFields(reads) || misfitsOf(facts).some(({ read }) => reads.includes(read)))
    return [];
  const held = reads.filter((read) => isReachable(read.term) && !read.decoded && familyOf(facts.graph, read));
  return groupBy(held, (read) => familyOf(facts.graph, read))
    .flatMap((family) => groupBy(family, ({ term }) => term.guard))
    .flatMap(checkSiblings);
}

export const overlappingFields: Check = (facts) => [
  ...clashesOf(facts).flatMap(checkWrites),
  ...facts.reads.flatMap((reads) => checkReads(facts, reads)),
];
