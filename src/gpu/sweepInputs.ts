// What a sweep feeds the GPU. The same on every run, so that two reports can be compared.
import { decodeBulk } from '../codec/bulk';
import { decode, decodeField, withFieldBits } from '../codec/decode';
import type { Component } from '../codec/encode';
import { decodeFloat, encodeFloat, F32, F64, largestFiniteBits } from '../codec/floats';
import { codeRange, codeValue, codingOf, isPlainInteger } from '../codec/integers';
import type { Field, Layout } from '../codec/layout';
import { printKind } from '../codec/print';
import { SHARED_EXPONENT_MAX, sharedExponentUnit } from '../codec/steps';
import { nextSingle, SMALLEST_NORMAL } from './accuracy';
import { VectorList, WordList } from './lanes';

const SAMPLED_WORDS = 4096;
const SAMPLED_VECTORS = 256;

/** A field or a word of up to this many bits is decoded at every code. */
const EXHAUSTIVE_BITS = 16;

/** A field with more ties than this has them sampled, unless a built-in packs it. */
const MAX_TIES = 1024;

/** How many of a field's ties are also tried one f32 to either side, and on the code itself. */
const CLOSE_LOOKS = 128;

/** Marsaglia's xorshift, from a fixed seed. */
function seededWords(): () => number {
  let state = 0x5eedb175;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

/** The codes around the ends of a field, its sign bit, and a float's subnormals and infinity. */
function edgeCodes(field: Field): bigint[] {
  const top = 1n << BigInt(field.width - 1);
  const marks = [0n];
  if (field.kind === 'float') {
    marks.push(1n << BigInt(field.float.fractionBits), largestFiniteBits(field.float) + 1n);
  }
  return marks.flatMap((mark) => [mark - 1n, mark, mark + 1n]).flatMap((code) => [code, code ^ top]);
}

function sampleWord(layout: Layout, random: () => number): bigint {
  const low = BigInt(random());
  if (layout.width <= 32) return BigInt.asUintN(layout.width, low);
  const word = (BigInt(random()) << 32n) | low;
  if (layout.fields[0].width < 64 || word % 4n === 0n) return word;
  // Few doubles are within the range of an f32, so most samples are made from one, a quarter of them ties.
  const single = encodeFloat(decodeFloat(word >> 32n, F32), F64);
  const dropped = BigInt(F64.fractionBits - F32.fractionBits);
  return single | (word % 4n === 1n ? 1n << (dropped - 1n) : BigInt.asUintN(Number(dropped), word));
}

export function wordsToDecode(layout: Layout): WordList {
  if (layout.width <= EXHAUSTIVE_BITS) {
    const all = new WordList(layout, 2 ** layout.width);
    for (let word = 0; word < all.count; word++) all.data[word] = word;
    return all;
  }
  const counted = layout.fields.filter(
    ({ offset, width }) => width <= EXHAUSTIVE_BITS && (offset % 32) + width <= 32,
  );
  const codes = 2 ** Math.max(0, ...counted.map(({ width }) => width));
  const edges = layout.fields.flatMap((field) =>
    edgeCodes(field).map((code) => withFieldBits(field, 0n, code)),
  );
  const words = new WordList(layout, codes + edges.length + SAMPLED_WORDS);
  counted.forEach(({ offset, width }, index) => {
    // Neighbours differ in the top bit alone. That keeps a half's NaNs together, where they hide no other code.
    const flip = (index % 2) << (width - 1);
    const mask = 2 ** width - 1;
    for (let code = 0; code < codes; code++) {
      words.data[code * words.slots + (offset >> 5)] |= ((code ^ flip) & mask) << offset;
    }
  });
  edges.forEach((word, index) => words.set(codes + index, word));
  const random = seededWords();
  for (let item = codes + edges.length; item < words.count; item++)
    words.set(item, sampleWord(layout, random));
  return words;
}

function edgeValues(field: Field): Component[] {
  if (field.kind !== 'float' && isPlainInteger(field)) {
    const { min, max } = codeRange(field);
    return [min - 1n, min, 0n, 1n, max, max + 1n, 2n ** 31n - 1n];
  }
  const magnitudes = [0.5, 0, 1, nextSingle(1, -1), nextSingle(1, 1), 2, SMALLEST_NORMAL / 2, Infinity];
  const codes = edgeCodes(field).map((code) => decodeField(field, withFieldBits(field, 0n, code)));
  if (field.kind === 'float' && field.width < 32) {
    const bits = largestFiniteBits(field.float);
    const [largest, previous] = [bits, bits - 1n].map((code) => decodeFloat(code, field.float));
    magnitudes.push(
      nextSingle(largest, 1),
      largest + (largest - previous) / 2,
      Number((largest * 1.07).toPrecision(2)),
      1e10,
    );
  }
  return [...magnitudes.flatMap((magnitude) => [magnitude, -magnitude]), ...codes, NaN];
}

/** A field's codes as a run of integers, in order of value. Halfway between two is their tie. */
function codeLine(field: Field): { first: number; last: number; valueAt: (position: number) => number } {
  if (field.kind !== 'float') {
    const { min, max } = codeRange(field);
    const coding = codingOf(field);
    return { first: Number(min), last: Number(max), valueAt: (position) => codeValue(coding, position) };
  }
  const last = Number(largestFiniteBits(field.float));
  const magnitudes = decodeBulk(
    { width: 16, fields: [{ ...field, offset: 0 }] },
    new Uint16Array(last + 1).map((_, code) => code),
  );
  const magnitude = (code: number): number => magnitudes[Math.abs(code)];
  return {
    first: field.float.signed ? -last : 0,
    last,
    valueAt: (position) =>
      (Math.sign(position) * (magnitude(Math.floor(position)) + magnitude(Math.ceil(position)))) / 2,
  };
}

function tieValues(field: Field, everyTie: boolean): number[] {
  // An f32 input is never between two codes of these.
  if (isPlainInteger(field) || (field.kind === 'float' && field.width >= 32)) return [];
  const { first, last, valueAt } = codeLine(field);
  const random = seededWords();
  const codes = (limit: number): number[] =>
    last - first <= limit
      ? Array.from({ length: last - first }, (_, index) => first + index)
      : Array.from({ length: limit }, () => first + Math.floor((random() / 2 ** 32) * (last - first)));
  const close = codes(CLOSE_LOOKS).flatMap((code) => {
    const tie = Math.fround(valueAt(code + 0.5));
    return [nextSingle(tie, -1), nextSingle(tie, 1), valueAt(code)];
  });
  return [...codes(everyTie ? 2 ** EXHAUSTIVE_BITS : MAX_TIES).map((code) => valueAt(code + 0.5)), ...close];
}

/** Fields of one kind share their ties out among them. */
function tieVectors(layout: Layout, everyTie: boolean): number[][] {
  const kinds = layout.fields.map(printKind);
  const ties = new Map<string, number[]>();
  const columns = layout.fields.map((field, index) => {
    const kind = kinds[index];
    const values = ties.get(kind) ?? tieValues(field, everyTie);
    ties.set(kind, values);
    const sharers = kinds.flatMap((other, at) => (other === kind ? [at] : []));
    const share = Math.ceil(values.length / sharers.length);
    return values.slice(sharers.indexOf(index) * share).slice(0, share);
  });
  const length = Math.max(...columns.map((column) => column.length));
  return Array.from({ length }, (_, row) => columns.map((column) => column[row] ?? 0));
}

/** The edges and ties of a layout whose components are not its fields. */
function stepVectors(layout: Layout): number[][] {
  const { first, last, valueAt } = codeLine(layout.fields[0]);
  const stride = Math.ceil((last - first) / MAX_TIES);
  const ties = Array.from({ length: Math.ceil((last - first) / stride) }, (_, at) =>
    valueAt(first + at * stride + 0.5),
  );
  const edges = [0, 1, -1, 0.9995, SHARED_EXPONENT_MAX, 1e6, Infinity, NaN].flatMap((edge) =>
    [0, 1, 2].map((axis) => [0, 0, 0].with(axis, edge)),
  );
  if (layout.step === 'octahedral') {
    return [...edges, ...ties.map((u, index) => [u, 0, (1 - Math.abs(u)) * (index % 2 ? -1 : 1)])];
  }
  // A large blue channel fixes the exponent, so that red is a tie.
  return [
    ...edges,
    ...ties.map((mantissa, index) => [mantissa, 0, 256].map((code) => code * sharedExponentUnit(index % 32))),
  ];
}

/** Points between the values of two seeded words. */
function sampledVectors(layout: Layout): Component[][] {
  const random = seededWords();
  const sample = (): number[] => decode(layout, sampleWord(layout, random));
  return Array.from({ length: SAMPLED_VECTORS }, () => {
    const [from, to] = [sample(), sample()];
    return from.map((value, lane) => value + (to[lane] - value) * (random() / 2 ** 32));
  });
}

/** Each edge has a vector to itself, so that it makes a plain example and its NaN hides nothing else. */
export function vectorsToEncode(layout: Layout, everyTie: boolean): VectorList {
  const zeros: Component[] = layout.fields.map(() => 0);
  const chosen = layout.step
    ? stepVectors(layout)
    : [
        ...layout.fields.flatMap((field, index) =>
          edgeValues(field).map((value) => zeros.with(index, value)),
        ),
        ...tieVectors(layout, everyTie),
      ];
  return VectorList.of(layout, [...chosen, ...sampledVectors(layout)]);
}
