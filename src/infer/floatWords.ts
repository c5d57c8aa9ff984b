import type { BitRange } from '../codec/layout';
import type { Term } from '../run/terms';
import type { Site } from '../syntax/source';
import { sampleCodes, type Recovered } from './fields';

/** An f32 holds every whole number of this many bits. */
export const FLOAT_WORD_BITS = 24;

/** 15 is the least scale that shows a field. Smaller ones are everyday numbers. */
export const LEAST_SCALE_BITS = 4;

/** A whole number that travels in a float, and is packed or unpacked by arithmetic alone, as in WebGL 1. */
export interface FloatWord extends Recovered {
  readonly word: Term;
  readonly origin: 'pack' | 'unpack';
  readonly sites: readonly Site[];
}

export function isSingle({ type, value }: Term): boolean {
  return type.kind === 'float' && type.width === 32 && value === undefined;
}

/** Whole bytes are packing. Other place values are as often the rows and columns of a grid. */
export function areBytes(ranges: readonly BitRange[]): boolean {
  return ranges.every(({ offset }) => offset % 8 === 0);
}

/** Words in which each field takes its sample codes in turn, and all other bits are clear. */
export function sampleWords(ranges: readonly BitRange[]): bigint[] {
  return Array.from({ length: 9 }, (_, round) =>
    ranges.reduce((word, { offset, width }, index) => {
      const codes = sampleCodes(width);
      return word | (codes[(round + index * 2) % codes.length] << BigInt(offset));
    }, 0n),
  );
}
