import { bracketed, hex, shortest } from '../../codec/print';
import type { Scalar } from '../../program/operations';
import { rounded } from '../../rules/text';
import type { Lane } from './lanes';
import type { Witness } from './judge';

/** An input that went wrong, in the words of a message. */
export interface Example {
  readonly written: string;
  readonly read: string;
  /** What the code calls the value, if anything. */
  readonly names: readonly string[];
  readonly word: string;
}

/** Values with the fewest digits, from four up, that tell them from those that they should have been. */
export function roundedApart(values: readonly number[], meant: readonly number[]): number[] {
  const roundedTo = (digits: number, each: readonly number[]): number[] =>
    each.map((value) => (Number.isInteger(value) ? value : Number(value.toPrecision(digits))));
  const digits = [4, 6, 8].find(
    (count) => roundedTo(count, values).join() !== roundedTo(count, meant).join(),
  );
  return roundedTo(digits ?? 4, values);
}

export function printWord(word: Scalar | undefined): string {
  if (word === undefined) return 'undefined';
  if (typeof word === 'number' && (!Number.isInteger(word) || Math.abs(word) < 2))
    return `${Math.abs(word) < 2 ? rounded(word) : shortest(word)}`;
  const bits = BigInt(word);
  const width = bits >= 2n ** 32n || bits < -(2n ** 31n) ? 64 : 32;
  return hex(BigInt.asUintN(width, bits), width);
}

function namesOf(lanes: readonly Lane[]): string[] {
  const labels = lanes.map(({ input }) => input.label).filter(Boolean);
  const vectors = new Set(labels.map((label) => label.replace(/\[\d+\]$|\.[xyzwrgba]$/, '')));
  return labels.length > 1 && vectors.size === 1 ? [...vectors] : labels;
}

export function exampleOf({ sent, back, words, shown }: Witness): Example {
  const read = roundedApart(
    shown.map(({ at, factor = 1 }) => back[at] / factor),
    shown.map(({ at }) => sent[at]),
  );
  const written = shown.map(({ at, input: { type } }) =>
    type.kind === 'bool'
      ? `${Boolean(sent[at])}`
      : shortest(sent[at], type.kind === 'int' || type.width === 64),
  );
  return {
    written: bracketed(written),
    read: bracketed(
      read.map((value, index) => `${shown[index].output.type.kind === 'bool' ? Boolean(value) : value}`),
    ),
    names: namesOf(shown),
    word: bracketed(words.map(printWord)),
  };
}

/** `other` completes "is read as 1 …" on the writer, and "is written …" on the reader. */
export function messageFor(
  { written, read, names, word }: Example,
  atWriter: boolean,
  other: string,
): string {
  const trip = atWriter
    ? `${written} is written here and read as ${read} ${other}`
    : `${written} is written ${other} and read here as ${read}`;
  return `${trip} (${[...names, `stored as ${word}`].join(', ')}).`;
}
