import { componentNames, decodeField } from './decode';
import { codeValue, codingOf, isSigned, needsDouble } from './integers';
import type { Field, Layout } from './layout';
import { printKind } from './print';
import { expandOctahedral, sharedExponentUnit } from './steps';

/** One element a word. For a layout wider than 32 bits, a `Uint32Array` holds low and high halves in turn. */
export type Words = Uint8Array | Uint16Array | Uint32Array | BigUint64Array;
export type Values = Float32Array | Float64Array;

/** Where one field is read from and written to. */
interface Pass {
  readonly source: Uint8Array | Uint16Array | Uint32Array;
  /** Elements of `source` in a word. */
  readonly stride: number;
  readonly count: number;
  readonly values: Values;
  readonly first: number;
  readonly components: number;
}

const MAX_TABLE_BITS = 16;
const MAX_TABLES = 32;
const tables = new Map<string, Values>();

/** The value of every code, shared by all fields of the same kind. */
function tableOf(field: Field): Values {
  const key = printKind(field);
  let table = tables.get(key);
  if (!table) {
    const lowest = { ...field, offset: 0 };
    table = new (needsDouble(field) ? Float64Array : Float32Array)(2 ** field.width);
    for (let code = 0; code < table.length; code++) table[code] = decodeField(lowest, BigInt(code));
    if (tables.size === MAX_TABLES) tables.clear();
    tables.set(key, table);
  }
  return table;
}

function lookUp(field: Field, { source, stride, count, values, first, components }: Pass): void {
  const table = tableOf(field);
  const shift = field.offset & 31;
  const mask = table.length - 1;
  const end = count * components;
  for (let from = field.offset >> 5, to = first; to < end; from += stride, to += components) {
    values[to] = table[(source[from] >>> shift) & mask];
  }
}

/** For a field too wide for a table, or one that straddles the two halves of a word. */
function compute(field: Field, { source, stride, count, values, first, components }: Pass): void {
  const { offset, width } = field;
  const coding = field.kind === 'float' ? undefined : codingOf(field);
  const table = width <= MAX_TABLE_BITS ? tableOf(field) : undefined;
  const signed = isSigned(field) && !table;
  const spare = -width & 31;
  const bits = new Uint32Array(2);
  const float = new (width > 32 ? Float64Array : Float32Array)(bits.buffer);
  for (let index = 0; index < count; index++) {
    let low = source[index * stride] | 0;
    let high = stride > 1 ? source[index * stride + 1] | 0 : 0;
    if (offset >= 32) low = high >> offset;
    else if (offset > 0) {
      low = (low >>> offset) | (high << -offset);
      high >>= offset;
    }
    const top = (width > 32 ? high : low) << spare;
    const extended = signed ? top >> spare : top >>> spare;
    const to = index * components + first;
    if (table) values[to] = table[extended];
    else if (coding) values[to] = codeValue(coding, width > 32 ? extended * 2 ** 32 + (low >>> 0) : extended);
    else {
      bits[0] = low;
      bits[1] = high;
      values[to] = float[0];
    }
  }
}

function decodeSharedExponents({ source, stride, count, values }: Pass): void {
  for (let index = 0; index < count; index++) {
    const word = source[index * stride];
    const unit = sharedExponentUnit(word >>> 27);
    values[index * 3] = (word & 511) * unit;
    values[index * 3 + 1] = ((word >>> 9) & 511) * unit;
    values[index * 3 + 2] = ((word >>> 18) & 511) * unit;
  }
}

function decodeOctahedrals(width: number, { source, stride, count, values }: Pass): void {
  const maxCode = 2 ** (width - 1) - 1;
  for (let index = 0; index < count; index++) {
    const word = source[index * stride];
    const above = width > 16 ? source[index * stride + 1] << (32 - width) : 0;
    const second = (width < 32 ? word >>> width : 0) | above;
    values[index * 3] = (word << (32 - width)) >> (32 - width);
    values[index * 3 + 1] = (second << (32 - width)) >> (32 - width);
    expandOctahedral(values, index * 3, maxCode);
  }
}

/**
 * Decodes every word, allocating nothing per value, and gives the components of each in turn: r g b r g b …
 * Without `into`, the result is a `Float32Array` unless the layout's values need doubles.
 */
export function decodeBulk(layout: Layout, words: Words, into?: Values): Values {
  const wide = words instanceof BigUint64Array;
  const source = wide ? new Uint32Array(words.buffer, words.byteOffset, words.length * 2) : words;
  if (layout.width > 32 && source.BYTES_PER_ELEMENT < 4) {
    throw new RangeError('A layout wider than 32 bits needs a Uint32Array or a BigUint64Array.');
  }
  const stride = wide || layout.width > 32 ? 2 : 1;
  const count = Math.floor(source.length / stride);
  const components = componentNames(layout).length;
  const values =
    into ?? new (layout.fields.some(needsDouble) ? Float64Array : Float32Array)(count * components);
  if (values.length < count * components) {
    throw new RangeError(`${count} words need room for ${count * components} values, not ${values.length}.`);
  }
  const pass = { source, stride, count, values, first: 0, components };
  if (layout.step === 'sharedExponent') decodeSharedExponents(pass);
  else if (layout.step === 'octahedral') decodeOctahedrals(layout.fields[0].width, pass);
  else {
    layout.fields.forEach((field, first) => {
      const simple = field.width <= MAX_TABLE_BITS && (field.offset & 31) + field.width <= 32;
      (simple ? lookUp : compute)(field, { ...pass, first });
    });
  }
  return values;
}
