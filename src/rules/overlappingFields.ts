import { endOf, overlaps, rangeBits } from '../codec/bits';
import { printBitRange } from '../codec/print';
import { clashesOf, wordWith, type Clash } from '../infer/clashes';
import type { Facts } from '../infer/facts';
import { callOf, groupBy, ownSite } from '../infer/graph';
import { runOnWord } from '../infer/meaning';
import type { PackedWord } from '../infer/packed';
import type { FieldRead } from '../infer/reads';
import { mayBeFields, misfitsOf } from '../infer/scales';
import { flagOf, namesOfFlag, strayReads, strayWrites, type Stray } from '../infer/strays';
import { familyOf } from '../infer/unpacked';
import { tryOut } from '../infer/witness';
import type { FieldWrite } from '../infer/writes';
import type { Scalar } from '../program/operations';
import type { Term } from '../run/terms';
import { nameOf, reportFor } from './lanes';
import type { Check, Report } from './rule';
import { hexWord, isReachable, listBits, quoted } from './text';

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

function checkStrayRead({ inner, outer }: Stray<FieldRead>): Report[] {
  const word = 1n << BigInt(inner.offset);
  const [one, other] = [outer, inner].map((read) => runOnWord(read, word)(read.term));
  if (!one || !other) return [];
  const place =
    inner.width === outer.width
      ? 'which a sibling reads too'
      : `inside the field at bits ${printBitRange(outer)}`;
  const message = `This field is read from ${listBits(rangeBits(inner))}, ${place}: ${hexWord(word, endOf(outer) > 32 ? 64 : 32)} reads as ${other} here and as ${one} there.`;
  return [reportFor(inner.term, message)];
}

function checkStrayWrite(word: PackedWord, { inner, outer }: Stray<FieldWrite>): Report[] {
  const switched = (write: FieldWrite, on: boolean): (readonly [Term, bigint])[] => {
    const flag = flagOf(write);
    return flag
      ? [[flag.test, BigInt(flag.when === on)]]
      : [[write.word.plain, on ? 1n << BigInt(inner.offset + write.shift) : 0n]];
  };
  const wordFrom = (set: FieldWrite | undefined): Scalar | undefined =>
    tryOut(
      word.term,
      word.writes.flatMap((write) => switched(write, write === set)),
    );
  const [byInner, byOuter, empty] = [inner, outer, undefined].map(wordFrom);
  const lost = inner.join?.op === 'insert';
  if (byInner === undefined || byInner === empty || byOuter !== (lost ? empty : byInner)) return [];
  const [name, outerName] = [inner, outer].map((write) =>
    flagOf(write) && !write.flag
      ? quoted(
          ownSite(
            flagOf(write)!.constant && namesOfFlag(write).length
              ? flagOf(write)!.constant!
              : flagOf(write)!.test,
          ),
        )
      : nameOf(write.name, write.word),
  );
  const value = 2 ** (inner.offset + outer.shift);
  const same = hexWord(BigInt(byInner), word.width);
  const message = flagOf(outer)
    ? `${name} and ${outerName} both set bit ${inner.offset}, so either gives the same word, ${same}.`
    : `${name} (${listBits(rangeBits(inner))}) lies inside ${outerName} (bits ${printBitRange(outer)}): ${lost ? `it overwrites them, so ${outerName} = ${value} is lost` : `${flagOf(inner) ? 'setting it' : `${name} = 1`} and ${outerName} = ${value} give the same word, ${same}`}.`;
  return [reportFor(inner.operand ?? inner.join!, message)];
}

function checkReads(facts: Facts, reads: readonly FieldRead[]): Report[] {
  if (reads.length < 2 || !mayBeFields(reads) || misfitsOf(facts).some(({ read }) => reads.includes(read)))
    return [];
  const held = reads.filter((read) => isReachable(read.term) && !read.decoded && familyOf(facts.graph, read));
  const crossing = groupBy(held, (read) => familyOf(facts.graph, read))
    .flatMap((family) => groupBy(family, ({ term }) => term.guard))
    .flatMap(checkSiblings);
  const live = reads.filter(
    (read) => isReachable(read.term) && !read.decoded && read.word.value === undefined,
  );
  return crossing.length ? crossing : strayReads(facts, live).flatMap(checkStrayRead);
}

export const overlappingFields: Check = (facts) => [
  ...facts.packed.flatMap((word) => {
    const clashes = clashesOf(facts).filter((clash) => clash.word === word);
    return clashes.length
      ? clashes.flatMap(checkWrites)
      : strayWrites(facts, word).flatMap((stray) => checkStrayWrite(word, stray));
  }),
  ...facts.reads.flatMap((reads) => checkReads(facts, reads)),
];
