import { matchFormat } from '../codec/catalogue';
import { DEFAULT_ROUNDING } from '../codec/encode';
import { BF16, floatFormatOf } from '../codec/floats';
import type { Field } from '../codec/layout';
import type { Coding, Edge } from '../program/operations';
import { isScalar, partCount, partType, sizeOf, UNKNOWN, type Member, type Type } from '../program/types';
import { BFLOAT, intType, U32, type ScalarType } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import type { Builder } from './builder';
import { RUN_LIMITS } from './limits';
import { partOf, plainKey, unknownValue } from './parts';
import type { Term } from './terms';
import type { Bytes, Piece, Value } from './values';

/** One reading or writing of bytes. `name` is the cast or view that does it, as a hover should call it. */
export interface Access {
  readonly builder: Builder;
  readonly site: Site;
  readonly name?: string;
  readonly by?: Coding['by'];
  readonly edge?: Edge;
  readonly bigEndian?: boolean;
  /** Only one cell ever holds these bytes, as with a script's buffer. */
  readonly unshared?: boolean;
}

const LARGEST_SCALAR = 8;

function bytesIn(type: ScalarType): number {
  return type.kind === 'bool' ? 1 : type.width / 8;
}

function wordType(size: number): ScalarType {
  return intType(size * 8, false);
}

/** The coding that puts scalars of these types side by side. */
function codingFor(types: readonly ScalarType[], { name, by = 'builtin' }: Access, named: boolean): Coding {
  let offset = 0;
  const fields = types.map((type, lane): Field => {
    const width = bytesIn(type) * 8;
    const place = {
      name: types.length > 4 ? `c${lane}` : 'xyzw'[lane],
      offset: (offset += width) - width,
      width,
    };
    if (type.kind !== 'float') return { ...place, kind: type.signed ? 'sint' : 'uint' };
    return { ...place, kind: 'float', float: type === BFLOAT ? BF16 : floatFormatOf(width, true)! };
  });
  const layout = { width: offset, fields };
  return {
    name: named ? name : undefined,
    by,
    layout: matchFormat(layout) ?? layout,
    rounding: DEFAULT_ROUNDING,
    wraps: true,
  };
}

function joined(access: Access, terms: readonly Term[], size: number, named: boolean): Term {
  const { builder, site, edge } = access;
  if (terms.length === 1 && terms[0].type.kind !== 'float')
    return builder.convert(terms[0], wordType(size), site);
  const shown = named || terms.some(({ type }) => type.kind === 'float');
  const coding = codingFor(
    terms.map(({ type }) => type),
    access,
    shown,
  );
  return builder.encode(
    coding,
    terms,
    wordType(size),
    coding.name ? site : implicitAt(site),
    edge === 'rejected' ? edge : 'wrap',
  );
}

/** The `lane`th value of a type in a word. */
function laneOf(access: Access, word: Term, lane: number, type: ScalarType, named: boolean): Term {
  const { builder, site, edge } = access;
  const count = bytesIn(word.type) / bytesIn(type);
  if (count === 1 && type.kind !== 'float') return builder.convert(word, type, site);
  const coding = codingFor(Array<ScalarType>(count).fill(type), access, named || type.kind === 'float');
  return builder.decodeLane(coding, word, lane, type, coding.name ? site : implicitAt(site), edge);
}

/** A piece's bytes, in the order of their addresses. */
function split(access: Access, { term, bigEndian }: Piece): Term[] {
  const size = bytesIn(term.type);
  const word = joined(access, [term], size, false);
  const bytes = Array.from({ length: size }, (_, lane) => laneOf(access, word, lane, wordType(1), false));
  return bigEndian ? bytes.reverse() : bytes;
}

function pieceOver({ pieces }: Bytes, offset: number): readonly [number, Piece] | undefined {
  for (let start = offset; start > offset - LARGEST_SCALAR; start--) {
    const piece = pieces.get(start);
    if (piece) return start + bytesIn(piece.term.type) > offset ? [start, piece] : undefined;
  }
  return undefined;
}

function unwritten({ builder, site }: Access, bytes: Bytes, offset: number | string, type: ScalarType): Term {
  const known = typeof offset === 'number';
  if (known && !bytes.rest) return builder.supplied(0n, type, site);
  const key = `${known ? offset / bytesIn(type) : offset}:${type.kind}${type.signed ? 's' : 'u'}${type.width}`;
  const part = known
    ? partOf(builder, bytes.rest!, key, site)
    : partOf(builder, anyOf(bytes, type, site), key, site);
  return part.kind === 'unknown' ? builder.asScalar(part, type, false) : builder.scalar(part, type, site);
}

const atUnknownOffsets = new WeakMap<Bytes, Value>();

/** Bytes as they are seen from an unknown offset: any scalar of that type in them may be the one. */
function anyOf(bytes: Bytes, type: ScalarType, site: Site): Value {
  if (!bytes.pieces.size && bytes.rest) return bytes.rest;
  if (!atUnknownOffsets.has(bytes)) {
    const terms = [...bytes.pieces.values()].map(({ term }) => term).filter((term) => term.type === type);
    atUnknownOffsets.set(
      bytes,
      unknownValue(
        UNKNOWN,
        { reason: 'the index is not known', site },
        bytes.rest ? [bytes.rest] : [],
        terms,
      ),
    );
  }
  return atUnknownOffsets.get(bytes)!;
}

/** The scalar at a byte offset. */
export function readScalar(access: Access, bytes: Bytes, at: number | Term, type: ScalarType): Term {
  const offset = plainKey(at);
  const size = bytesIn(type);
  const swapped = access.bigEndian === true && size > 1;
  const exact = bytes.pieces.get(offset);
  if (exact && bytesIn(exact.term.type) === size && (size === 1 || Boolean(exact.bigEndian) === swapped))
    return exact.term.type === type
      ? exact.term
      : laneOf(access, joined(access, [exact.term], size, false), 0, type, false);
  if (typeof offset === 'string') return unwritten(access, bytes, offset, type);
  const [start, over] = pieceOver(bytes, offset) ?? [];
  const wider = over && bytesIn(over.term.type);
  if (wider && wider > size && !over.bigEndian && !swapped && (offset - start!) % size === 0)
    return laneOf(
      access,
      joined(access, [over.term], wider, false),
      (offset - start!) / size,
      type,
      over.term.type.kind !== 'float',
    );
  const range = Array.from({ length: size }, (_, index) => offset + index);
  if (!range.some((each) => pieceOver(bytes, each))) {
    const whole = unwritten(access, bytes, offset, swapped ? wordType(size) : type);
    return swapped
      ? laneOf(
          access,
          joined(access, split(access, { term: whole, bigEndian: true }), size, false),
          0,
          type,
          false,
        )
      : whole;
  }
  const parts: Term[] = [];
  for (let next = offset; next < offset + size; next += bytesIn(parts[parts.length - 1].type)) {
    const [from, piece] = pieceOver(bytes, next) ?? [];
    const fitsWhole =
      piece &&
      from === next &&
      Boolean(piece.bigEndian) === swapped &&
      next + bytesIn(piece.term.type) <= offset + size;
    parts.push(
      fitsWhole
        ? piece.term
        : piece
          ? split(access, piece)[next - from!]
          : unwritten(access, bytes, next, wordType(1)),
    );
  }
  const alike = parts.every((part) => part.type === parts[0].type);
  return laneOf(
    access,
    joined(access, swapped ? parts.reverse() : parts, size, alike && type.kind !== 'float'),
    0,
    type,
    false,
  );
}

/** Writes into a map of pieces that nothing else holds yet. */
function put(access: Access, bytes: Bytes, offset: number, term: Term): void {
  const pieces = bytes.pieces as Map<number | string, Piece>;
  const end = offset + bytesIn(term.type);
  for (let each = offset; each < end; each++) {
    const [start, piece] = pieceOver(bytes, each) ?? [];
    if (!piece) continue;
    pieces.delete(start!);
    if (start! < offset || start! + bytesIn(piece.term.type) > end)
      split(access, piece).forEach(
        (byte, index) =>
          (start! + index < offset || start! + index >= end) && pieces.set(start! + index, { term: byte }),
      );
  }
  pieces.set(offset, { term, bigEndian: access.bigEndian });
}

/** The exact call that made each map of pieces. It never forks, so it may fill a table without copying it each time. */
const makers = new WeakMap<object, { readonly builder: Builder; readonly since: number }>();

function copied({ builder, unshared }: Access, bytes: Bytes): Bytes {
  const since = unshared ? builder.exactSince : undefined;
  const maker = makers.get(bytes.pieces);
  if (maker?.builder === builder && maker.since === since) return { ...bytes };
  builder.charge(bytes.pieces.size >> 3);
  const pieces = new Map(bytes.pieces);
  if (since !== undefined) makers.set(pieces, { builder, since });
  const [first] = pieces.keys();
  if (typeof first === 'string') pieces.delete(first);
  return { ...bytes, pieces };
}

/** The bytes after these scalars are written side by side. After a write at an unknown offset, the rest are unknown. */
export function writeScalars(access: Access, bytes: Bytes, at: number | Term, terms: readonly Term[]): Bytes {
  let offset = plainKey(at);
  if (typeof offset === 'string') {
    const origin = { reason: 'it was stored to at an index that is not known', site: access.site };
    const pieces = new Map(
      terms.length === 1 ? [[offset, { term: terms[0], bigEndian: access.bigEndian }]] : [],
    );
    return { ...bytes, pieces, rest: unknownValue(UNKNOWN, origin, [], terms) };
  }
  const result = copied(access, bytes);
  for (const term of terms) {
    put(access, result, offset, term);
    offset += bytesIn(term.type);
  }
  return result;
}

/** The word that holds a bit-field, and the field's position in it. */
function bitFieldWord(
  access: Access,
  bytes: Bytes,
  offset: number,
  bits: NonNullable<Member['bits']>,
  type: ScalarType,
): { word: Term; at: number; position: Term[] } {
  const size =
    [1, 2, 4, 8].find(
      (each) => (((offset % each) * 8 + bits.offset) % (each * 8)) + bits.width <= each * 8,
    ) ?? 8;
  const first = offset * 8 + bits.offset;
  const at = Math.floor(first / (size * 8)) * size;
  const word = readScalar({ ...access, name: undefined }, bytes, at, intType(size * 8, type.signed));
  return {
    word,
    at,
    position: [first - at * 8, bits.width].map((each) =>
      access.builder.supplied(BigInt(each), U32, access.site),
    ),
  };
}

export function partOffset(type: Type, index: number): number | undefined {
  if (type.kind === 'struct') return type.union ? 0 : type.members.at(index)?.offset;
  const size = sizeOf(partType(type, index));
  return size && size * index;
}

export function bitsOfPart(type: Type, index: number): Member['bits'] {
  return type.kind === 'struct' ? type.members.at(index)?.bits : undefined;
}

/** The value of any type at a byte offset. */
export function readValue(
  access: Access,
  bytes: Bytes,
  offset: number | undefined,
  type: Type,
  bits?: Member['bits'],
): Value {
  const { builder, site } = access;
  const count = partCount(type);
  if (
    offset === undefined ||
    (isScalar(type) ? type.abstract : count === undefined || count > RUN_LIMITS.elements)
  )
    return builder.unknown(type, { reason: 'where these bytes lie is not known', site });
  if (isScalar(type)) {
    if (!bits) return readScalar(access, bytes, offset, type);
    const { word, position } = bitFieldWord(access, bytes, offset, bits, type);
    return builder.convert(
      builder.apply('extract', word.type, [word, ...position], implicitAt(site)),
      type,
      site,
    );
  }
  if (type.kind === 'struct' && type.union && offset === 0) return { ...bytes, type };
  builder.charge(count!);
  const parts = Array.from({ length: count! }, (_, index) => {
    const inner = partOffset(type, index);
    return readValue(
      access,
      bytes,
      inner === undefined ? inner : offset + inner,
      partType(type, index),
      bitsOfPart(type, index),
    );
  });
  return { kind: 'aggregate', type, parts };
}

/** Whether all of the value could be placed. */
function putValue(
  access: Access,
  bytes: Bytes,
  offset: number | undefined,
  value: Value,
  bits?: Member['bits'],
): boolean {
  const { builder, site } = access;
  if (offset === undefined) return false;
  if (value.kind === 'term') {
    if (value.type.abstract) return false;
    if (!bits) put(access, bytes, offset, value);
    else {
      const { word, at, position } = bitFieldWord(access, bytes, offset, bits, value.type);
      put(
        access,
        bytes,
        at,
        builder.apply(
          'insert',
          word.type,
          [word, builder.convert(value, word.type, site), ...position],
          implicitAt(site),
        ),
      );
    }
    return true;
  }
  const type = 'type' in value && value.kind !== 'pointer' ? value.type : UNKNOWN;
  if (value.kind === 'bytes') {
    const size = sizeOf(type);
    for (let each = 0; each < (size ?? 0); each++)
      put(access, bytes, offset + each, readScalar(access, value, each, wordType(1)));
    return size !== undefined;
  }
  const count = partCount(type);
  if (count === undefined || count > RUN_LIMITS.elements || (type.kind === 'struct' && type.union))
    return false;
  builder.charge(count);
  return Array.from({ length: count }).every((_, index) => {
    const inner = partOffset(type, index);
    return putValue(
      access,
      bytes,
      inner === undefined ? inner : offset + inner,
      partOf(builder, value, index, site),
      bitsOfPart(type, index),
    );
  });
}

function unknownBytes(type: Type, site: Site): Bytes {
  return {
    kind: 'bytes',
    type,
    pieces: new Map(),
    rest: unknownValue(UNKNOWN, { reason: 'how this is laid out in memory is not known', site }),
  };
}

export function writeValue(
  access: Access,
  bytes: Bytes,
  offset: number | undefined,
  value: Value,
  bits?: Member['bits'],
): Bytes {
  const result = copied(access, bytes);
  // A pointer that is read back from bytes is an unknown one.
  access.builder.escape(value);
  return putValue(access, result, offset, value, bits) ? result : unknownBytes(bytes.type, access.site);
}

/** Any value as bytes. */
export function bytesOf(access: Access, value: Value): Bytes {
  if (value.kind === 'bytes') return value;
  const type = 'type' in value ? value.type : UNKNOWN;
  if (value.kind === 'unknown' && (partCount(type) === undefined || (type.kind === 'struct' && type.union)))
    return { kind: 'bytes', type, pieces: new Map(), rest: { ...value, type: UNKNOWN } };
  return writeValue(access, { kind: 'bytes', type, pieces: new Map() }, 0, value);
}
