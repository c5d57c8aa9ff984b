import { endOf, lowBits, overlaps, rangeBits } from '../../codec/bits';
import { decodeField, fieldBits } from '../../codec/decode';
import { isNormalised, isScaled, isSigned } from '../../codec/integers';
import type { Field, Layout } from '../../codec/layout';
import { hex, printBitRange } from '../../codec/print';
import type { Access, AccessedField } from '../../infer/accesses';
import { hasMeaning, isNameless, sampleCodes } from '../../infer/fields';
import { rounded } from '../../rules/text';
import { plainName } from '../pairing';
import { roundedApart, type Example } from './examples';
import { isContainer } from './widths';
import { isAt } from './ports';

// Compares the fields that one place writes with those that another reads. Each has been confirmed by running.

/** What one place does with a word, or what a comment says of it. */
export interface Fields extends Pick<Access, 'fields' | 'width' | 'ordered'> {
  /** A comment gives all of them, exactly. */
  readonly stated?: boolean;
  /** The fields that other places read from the same word. */
  readonly elsewhere?: readonly Field[];
}

/** A writer that truncates, or a reader that takes the middle of a step, is off by up to this many steps. */
const ROUNDING = { least: -0.501, most: 1.001 };

export function statedBy({ fields, width }: Layout): Fields {
  return { width, ordered: true, stated: true, fields: fields.map((field) => ({ field, note: {} })) };
}

function isLoose({ note, open }: AccessedField, { width, stated }: Fields, field: Field): boolean {
  return !stated && Boolean(note.assumedWidth ?? open ?? endOf(field) >= width);
}

function isNamed({ name }: Field): boolean {
  return !isNameless(name) && !/^bit\d+$/.test(name);
}

function haveOneName(a: Field, b: Field): boolean {
  return isNamed(a) && plainName(a.name) === plainName(b.name);
}

function raw({ name, offset, width }: Field): Field {
  return { name, offset, width, kind: 'uint' };
}

/** What `read` makes of the first of some words in which it differs from `written`. */
function shown(written: Field, read: Field, words: readonly bigint[], width: number): Example | undefined {
  const [from, to] =
    hasMeaning(written) && hasMeaning(read)
      ? [written, read]
      : [written, read].map((field) => (hasMeaning(field) ? raw(field) : field));
  for (const word of words) {
    const [value, back] = [decodeField(from, word), decodeField(to, word)];
    if (value === back || !Number.isFinite(value)) continue;
    const names = isNamed(written) ? [written.name] : [`bits ${printBitRange(written)}`];
    return {
      written: `${Number.isInteger(value) ? value : rounded(value)}`,
      read: `${roundedApart([back], [value])[0]}`,
      names,
      word: hex(word, Math.max(width, 32)),
    };
  }
  return undefined;
}

function wordsWith(field: Field): bigint[] {
  const top = 1n << BigInt(field.width - 1);
  const codes = hasMeaning(field)
    ? [
        lowBits(
          field.width - Number(isSigned(field) || field.kind === 'float') - Number(field.kind === 'float'),
        ),
        top,
      ]
    : [1n, top];
  return [...codes, ...sampleCodes(field.width)].map((code) => code << BigInt(field.offset));
}

/** The two have the same bits. Raw codes on one side are sound, and so is more arithmetic after a plain fraction. */
function inMeaning(written: AccessedField, read: AccessedField, writer: Fields, reader: Fields): bigint[] {
  const [a, b] = [written.field, read.field];
  const stated = writer.stated ? a : reader.stated ? b : undefined;
  if (!hasMeaning(a) || !hasMeaning(b)) {
    if (hasMeaning(a) || hasMeaning(b) || read.note.continues || read.tested) return [];
    // A mask does not show whether the writer's value has a sign.
    const signs =
      isSigned(a) !== isSigned(b) &&
      (writer.stated === true || isSigned(a)) &&
      (stated !== undefined || isSigned(b));
    const isShifted = (stated ? isScaled(stated) : isScaled(a) && isScaled(b)) && isSigned(a) === isSigned(b);
    return signs || isShifted ? wordsWith(a) : [];
  }
  const kinds = [a, b].map(({ kind }) => kind.replace('srgb', 'unorm'));
  if (kinds[0] === kinds[1] && a.kind !== 'float' && isNormalised(a)) {
    const isPlain = stated ? !isScaled(stated) : !isScaled(a) || !isScaled(b);
    if (isPlain || a.kind !== b.kind || read.note.continues) return [];
  }
  return wordsWith(a).filter((word) => {
    const next = word ^ (1n << BigInt(a.offset));
    const steps =
      (decodeField(b, word) - decodeField(a, word)) / Math.abs(decodeField(a, next) - decodeField(a, word));
    const isSpare = a.kind === 'snorm' && fieldBits(a, word | next) >> 1n === 1n << BigInt(a.width - 2);
    return !isSpare && (steps < ROUNDING.least || steps > ROUNDING.most);
  });
}

/** The written field that a read is of: by name, then by its place among ordered fellows, then by its bits. */
function counterpart(read: AccessedField, writer: Fields, reader: Fields): AccessedField | undefined {
  const named = writer.fields.find(({ field }) => haveOneName(field, read.field));
  const areVectors =
    writer.ordered &&
    reader.ordered &&
    writer.fields.length === reader.fields.length &&
    ![writer, reader].some(({ fields }) => fields.every(({ field }) => isNamed(field)));
  const shared = ({ field }: AccessedField): number =>
    Math.min(endOf(field), endOf(read.field)) - Math.max(field.offset, read.field.offset);
  const starts = writer.fields.find(({ field }) => field.offset === read.field.offset);
  const nearest = writer.fields
    .filter((written) => shared(written) > 0)
    .sort((a, b) => shared(b) - shared(a));
  return named ?? (areVectors ? writer.fields[reader.fields.indexOf(read)] : (starts ?? nearest.at(0)));
}

function exampleFor(read: AccessedField, writer: Fields, reader: Fields): Example | undefined {
  const written = counterpart(read, writer, reader);
  if (!written) return undefined;
  const [a, b] = [written.field, read.field];
  const show = (words: readonly bigint[], as: Field = b): Example | undefined =>
    shown(a, as, words, writer.width);
  const [looseWrite, looseRead] = [isLoose(written, writer, a), isLoose(read, reader, b)];
  const others = writer.fields.filter((other) => other !== written && overlaps(other.field, b));
  const isSame = haveOneName(a, b);
  if (a.offset === b.offset && !others.length) {
    if (a.width === b.width) return show(inMeaning(written, read, writer, reader));
    if (b.width > a.width) {
      const isCut =
        !looseWrite &&
        !looseRead &&
        !writer.stated &&
        !read.tested &&
        (reader.stated === true || !isContainer(b, a));
      // What the writer's mask drops is the value that goes wrong.
      if (isCut && !hasMeaning(a) && !written.note.limits && written.masked)
        return shown(raw(b), raw(a), [1n << BigInt(endOf(a))], writer.width);
      return hasMeaning(a) && hasMeaning(b) ? show(inMeaning(written, read, writer, reader)) : undefined;
    }
    if (looseWrite) return undefined;
  }
  const own = rangeBits(b);
  const touched = writer.fields.filter(({ field }) => overlaps(field, b));
  if (!isSame && overlaps(a, b)) {
    const isCopy =
      !hasMeaning(b) &&
      touched.length > 1 &&
      touched.every(
        (each) =>
          !(rangeBits(each.field) & ~own) ||
          (each.field.offset >= b.offset && isLoose(each, writer, each.field)),
      );
    const isPart = !(own & ~rangeBits(a));
    const pieces = [
      ...reader.fields.map(({ field }) => field),
      ...(reader.elsewhere ?? []).filter(({ width }) => width < a.width),
    ];
    const isTiled = !(rangeBits(a) & ~pieces.reduce((bits, field) => bits | rangeBits(field), 0n));
    const isSlip = isAt(b, a) && !looseWrite;
    // A field of flags, or one that is itself a packed word, is read piece by piece.
    const isPiece =
      isPart &&
      !hasMeaning(a) &&
      (b.width === 1 ||
        (!reader.stated && (isTiled || looseWrite)) ||
        (!isSlip && !writer.stated && !reader.stated));
    // A writer may fill one field of a comment piece by piece.
    const isFilled = reader.stated === true && isCopy;
    if (read.tested === true || (isCopy && !reader.stated) || isPiece || isFilled) return undefined;
  }
  const strays = others.map(({ field }) => 1n << BigInt(Math.max(field.offset, b.offset)));
  const words = looseWrite
    ? [1n, 2n, 3n].map((code) => (code & lowBits(a.width)) << BigInt(a.offset))
    : wordsWith(a);
  return show([...words, ...strays]);
}

/** A value that one place writes and the other does not read back. */
export function fieldFault(writer: Fields, reader: Fields): Example | undefined {
  for (const read of reader.fields) {
    const example = exampleFor(read, writer, reader);
    if (example) return example;
  }
  return undefined;
}

/** Whether they have a field in common, by its name or by some of its bits. */
export function meet(writer: Fields, reader: Fields): boolean {
  return reader.fields.some((read) => counterpart(read, { ...writer, ordered: false }, reader));
}

/** Over half of the fields that are read match one that is written, by name or by place. */
export function areAlike(writer: Fields, reader: Fields): boolean {
  const matches = ({ field: read }: AccessedField): boolean =>
    writer.fields.some(({ field }) => haveOneName(field, read) || isAt(read, field));
  return reader.fields.filter(matches).length * 2 > reader.fields.length;
}
