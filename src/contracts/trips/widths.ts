import { endOf, overlaps, rangeBits, stretchesOf } from '../../codec/bits';
import type { BitRange } from '../../codec/layout';
import type { Scalar } from '../../program/operations';
import type { Course, Trip } from './course';
import { valuesOf } from './groups';
import type { Cut } from './ports';
import type { GroupTrial } from './trial';

// A field that is cut short on one side gives back its own results unchanged, so only its bits show the fault.

const MOST_WORDS = 6;

/** A small value is often given a whole byte or half, and read as one. */
export function isContainer(read: BitRange, written: BitRange): boolean {
  return read.offset % 8 === 0 && read.width % 8 === 0 && written.width <= read.width / 2;
}

/** An unmasked value that is given an odd number of bits is meant to fill them. A few spare ones are a slip. */
function isNearlyFilled(written: Cut, read: Cut): boolean {
  return written.top === 'none' && endOf(written) % 8 !== 0 && read.width >= written.width * 0.75;
}

/** The bits at the top of one side's field that the other side's mask leaves out, and that no other field has. */
function bitsBeyond(
  wide: readonly Cut[],
  narrow: readonly Cut[],
  counts: (wide: Cut, narrow: Cut) => boolean,
): bigint {
  return wide.reduce((bits, outer) => {
    const inner = narrow.filter((cut) => overlaps(cut, outer));
    const [cut] = inner;
    const isShort =
      inner.length === 1 && cut.top === 'mask' && cut.offset === outer.offset && endOf(cut) < endOf(outer);
    return isShort && counts(outer, cut) ? bits | (rangeBits(outer) & ~rangeBits(cut)) : bits;
  }, 0n);
}

function bitsOf(word: Scalar | undefined): bigint {
  return word !== undefined && Number.isInteger(Number(word)) ? BigInt(word) : 0n;
}

/** An input that does not come back because one side's mask is narrower than the other's field. */
export function findCutBits(course: Course, trial: GroupTrial): Trip | undefined {
  const { group } = trial;
  const sendRead = (words: Trip['words']): Trip => trial.send(valuesOf(group, course.read(words)));
  const isInteger = group.lanes.length === 1 && group.lanes[0].whole;
  const mayBeCut =
    isInteger &&
    course.wiring.words.some(([given, taken]) => bitsBeyond(given.cuts, taken.cuts, isNearlyFilled));
  const powers = Array.from({ length: mayBeCut ? 32 : 0 }, (_, bit) => trial.send([2 ** bit])).filter(
    (trip) => trial.fails(trip),
  );
  for (const [index, [given, taken]] of course.wiring.words.entries()) {
    const setting = (
      trips: readonly Trip[],
      counts: (written: Cut, read: Cut) => boolean,
    ): [Trip, bigint][] => {
      const unread = bitsBeyond(given.cuts, taken.cuts, counts);
      return trips.flatMap((trip) =>
        bitsOf(trip.words[index]) & unread && !trial.isClamped(trip) ? [[trip, unread]] : [],
      );
    };
    const dropped = [
      ...setting(powers, isNearlyFilled),
      ...setting(trial.failedLikely, () => true),
      ...setting(trial.failed, ({ top }) => top !== 'none' && group.lanes.length > 1),
    ];
    // The bits must be this group's own: what was read is written again without them.
    const lost = dropped.find(
      ([{ words }, unread]) =>
        !(bitsOf(sendRead(words).words[index]) & unread) && trial.passes(sendRead(words)),
    );
    if (lost) return trial.tidied(lost[0]);
    const unwritten = bitsBeyond(
      taken.cuts,
      given.cuts,
      (read, written) => read.top !== 'none' && !isContainer(read, written),
    );
    const sound = unwritten
      ? [trial.send(valuesOf(group, trial.rest)), ...trial.passed.slice(0, MOST_WORDS)]
      : [];
    for (const { offset } of stretchesOf(unwritten)) {
      for (const { words } of sound.filter((trip) => trial.passes(trip))) {
        const trip = sendRead(words.with(index, bitsOf(words[index]) | (1n << BigInt(offset))));
        if (trial.fails(trip) && !trial.isClamped(trip) && trip.words[index] === words[index]) return trip;
      }
    }
  }
  return undefined;
}
