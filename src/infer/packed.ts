import { endOf, fullScaleWidth, rangeBits, stretchesOf } from '../codec/bits';
import { decodeField, fieldCode } from '../codec/decode';
import { clamp, isSigned } from '../codec/integers';
import type { Field } from '../codec/layout';
import type { Scalar } from '../program/operations';
import { replay } from '../run/compute';
import { identityOf, repeated, type Term } from '../run/terms';
import type { Site } from '../syntax/source';
import { assemble, hasMeaning, sampleCodes, type NotedField, type Recovered } from './fields';
import { ancestorsOf, callOf, ownSite, type Graph } from './graph';
import { scaleOf } from './linear';
import { channelOrder, namesPacking } from './names';
import type { Shape } from './pieces';
import { unconverted } from './provenance';
import { moveOf, wordWidth } from './windows';
import { fieldOfWrite, labelsBehind, writeOf, type FieldWrite, type Quantising } from './writes';

/** A word that the code puts together from two or more values. */
export interface PackedWord {
  readonly term: Term;
  readonly width: number;
  /** From the lowest bit up. They may overlap. */
  readonly writes: readonly FieldWrite[];
  /** Bits that constants set. */
  readonly ones: bigint;
  readonly joins: readonly Term[];
  /** The operators in the routine's own text, or the calls that hold them. Those that join come first. */
  readonly sites: readonly Site[];
  /** It is all done inside one call or macro, which has the word as its own. */
  readonly delegated: boolean;
  /** It is joined by `|` or by insertion, and not by `+` or `^` alone. */
  readonly firm: boolean;
  /** Absent if its fields can't be told apart, or running does not bear them out. */
  readonly recovered?: Recovered;
}

/** The value that a write takes its bits from. One that gives bits twice is being shuffled, and is no field. */
export function sourceOf({ quantising, word, lane, flag }: FieldWrite): string {
  return lane !== undefined
    ? `${identityOf(word)}.${lane}`
    : flag
      ? `${identityOf(word)}?${flag.constant.value}`
      : identityOf(quantising.input);
}

/** The operation behind a value's copies, casts, shifts and masks. */
function unwrapped({ plain }: Term): Term {
  let term = plain;
  for (let inner: Term | undefined = plain; inner; inner = repeated(term) ?? moveOf(term)?.operand)
    term = inner.plain;
  return term;
}

/** Where its bits lie depends on a value that is not known. */
export function isAdrift({ word, quantising }: FieldWrite): boolean {
  const drifts = ({ op, args }: Term): boolean =>
    (op === 'shiftLeft' && args[1].value === undefined) || (op === 'insert' && args[2].value === undefined);
  const { plain } = quantising.input;
  return (
    drifts(word.plain) ||
    drifts(plain) ||
    (plain.op === 'select' &&
      plain.args.some((arg) => ['shiftLeft', 'or'].includes(arg.plain.op) && arg.value === undefined))
  );
}

/** A word that is kept as it is round a field that is being replaced. */
function isBackground({ shift, data, proven, offset }: FieldWrite): boolean {
  return shift === 0 && (stretchesOf(data).length > 1 || (!proven && offset > 0));
}

/** The inputs that should put a code in a field. */
function inputsFor(write: FieldWrite, field: Field, code: bigint): (readonly [Term, Scalar])[] {
  const needs = (write.needs ?? []).map(([test, answer]) => [test, answer ? 1n : 0n] as const);
  if (write.flag) return [...needs, [write.word.plain, Boolean(code) === write.flag.when ? 1n : 0n]];
  const word = code << BigInt(field.offset);
  const { input, path, form, rounding } = write.quantising;
  if (write.encoded && hasMeaning(field))
    return [...needs, [path[path.length - 1].plain, decodeField(field, word)]];
  const raw =
    write.encoded !== undefined ||
    write.from > 0 ||
    (field.kind !== 'float' && !field.bias && !rounding && scaleOf(form) === 1);
  if (raw)
    return [
      ...needs,
      [write.word.plain, fieldCode(field, word) << BigInt(write.from + (write.encoded?.offset ?? 0))],
    ];
  return [...needs, [input.plain, decodeField(field, word)]];
}

/** Codes that the code can give a field. Floats stay finite, as packers need not handle the rest. */
function codesFor(graph: Graph, write: FieldWrite, field: Field): bigint[] {
  const { min, max } = graph.boundsOf(write.word);
  const codes = sampleCodes(field.width).filter((code) => {
    const word = code << BigInt(field.offset);
    if (field.kind === 'float') return Number.isFinite(decodeField(field, word));
    const value = Number(fieldCode(field, word)) * 2 ** write.from;
    const spare = field.kind === 'snorm' && code === 1n << BigInt(field.width - 1);
    return (
      !spare && (write.encoded !== undefined || write.flag !== undefined || (value >= min && value <= max))
    );
  });
  return codes.length ? codes : [BigInt(Math.ceil(clamp(min, 0, 2 ** 64) / 2 ** write.from))];
}

/** Whether running the packer on each field's values gives that field's codes back. */
export function isConfirmed(
  graph: Graph,
  term: Term,
  writes: readonly FieldWrite[],
  fields: readonly Field[],
): boolean {
  const codes = writes.map((write, index) => codesFor(graph, write, fields[index]));
  let tried = 0;
  for (let round = 0; round < 9; round++) {
    const chosen = codes.map((own, index) => own[(round + index * 2) % own.length]);
    const inputs = new Map<Term, Scalar>();
    writes.forEach((write, index) => {
      for (const [input, value] of inputsFor(write, fields[index], chosen[index])) {
        // Several raw fields may be cut from one built-in's word.
        const earlier = write.encoded ? inputs.get(input) : undefined;
        inputs.set(input, typeof earlier === 'bigint' && typeof value === 'bigint' ? earlier | value : value);
      }
    });
    for (const each of ancestorsOf(term)) if (each.op === 'input' && !inputs.has(each)) inputs.set(each, 0n);
    const result = replay(term, inputs);
    if (result === undefined || !Number.isInteger(Number(result))) continue;
    tried++;
    const agrees = fields.every((field, index) => {
      const difference =
        fieldCode(field, BigInt(result)) - fieldCode(field, chosen[index] << BigInt(field.offset));
      const slack =
        !writes[index].quantising.rounding && !hasMeaning(field) ? 0 : 2 ** Math.max(field.width - 22, 0);
      // Rounding in floats may carry the largest code round to 0.
      return Math.abs(Number(BigInt.asIntN(field.width + Number(field.width < 8), difference))) <= slack;
    });
    if (!agrees) return false;
  }
  return tried > 2;
}

/** The lanes that the fields were taken from, if they all belong to one vector. */
export function laneOrder(sources: readonly Quantising[]): number[] | undefined {
  const slots = sources.map(({ path }) =>
    labelsBehind(path).flatMap(({ slot }) => (slot?.index === undefined ? [] : slot)),
  );
  for (const { group } of slots[0]) {
    const order = slots.map((own) => own.find((slot) => slot.group === group)?.index);
    if (!order.includes(undefined) && new Set(order).size === order.length) return order as number[];
  }
  return undefined;
}

export function withOwners(writes: readonly Pick<FieldWrite, 'name' | 'quantising'>[]): string[] {
  return writes.map(({ name, quantising }) => {
    const repeats = writes.filter((other) => other.name === name).length > 1;
    const owner =
      repeats && labelsBehind(quantising.path).find((label) => label.name === name && label.owner)?.owner;
    return owner && owner !== name ? `${owner}_${name}` : name;
  });
}

function recover(
  graph: Graph,
  { term, width, writes: all, ones, joins }: Omit<PackedWord, 'recovered'>,
  moves: readonly Term[],
): Recovered | undefined {
  const writes = all.filter((write) => !isBackground(write));
  const sources = all.map(sourceOf);
  if (writes.length < 2 || all.some(isAdrift) || new Set(sources).size < sources.length) return undefined;
  if (writes.some((write) => stretchesOf(write.data).length > 1 || write.offset >= width)) return undefined;
  // The compiler places a struct's bit-fields, and their declarations show how.
  if (joins.some(({ op, site }) => op === 'insert' && site.implicit)) return undefined;
  // A word that is joined to a part of itself is being widened or mixed.
  if (all.some(({ word }) => joins.includes(unwrapped(word)))) return undefined;
  const isCast = (operand: Term): boolean =>
    operand.op === 'convert' && !operand.site.implicit && !operand.type.signed && operand.args[0].type.signed;
  const reinterpreted =
    writes.some(({ proven }) => proven) &&
    writes.every(({ word }) => graph.usersOf(word).some(isCast)) &&
    moves.length > 0;
  const taken = stretchesOf(all.filter(isBackground).reduce((bits, { data }) => bits | data, ones));
  const names = withOwners(writes);
  const noted = writes.map((write, index) => {
    const next = writes.at(index + 1)?.offset ?? width;
    const constant = write.proven ? undefined : taken.find(({ offset }) => offset > write.offset)?.offset;
    // A script's number holds 53 bits.
    const room =
      Math.min(next, constant ?? width, term.type.kind === 'float' ? Math.min(width, 53) : width) -
      write.offset;
    const top = index === writes.length - 1 && constant === undefined;
    const cut = { ...write, name: names[index], width: top ? Math.min(write.width, room) : write.width };
    return room > 0 ? fieldOfWrite(graph, cut, room, reinterpreted) : undefined;
  });
  if (noted.includes(undefined)) return undefined;
  const fields = (noted as NotedField[]).map(({ field }) => field);
  // Two pieces cut from the middle of other words are one field that spans those words.
  const spliced =
    writes.length === 2 &&
    writes.some(({ from, shift }, index) => from > 0 && shift !== 0 && fields[index].kind !== 'float');
  const floods = writes.some(
    (write, index) =>
      write.sign < 0n && isSigned(fields[index]) && endOf(fields[index]) < width && index < writes.length - 1,
  );
  if (
    spliced ||
    floods ||
    fields.some((field) => rangeBits(field) & ones) ||
    !isConfirmed(graph, term, writes, fields)
  )
    return undefined;
  return assemble(
    noted as NotedField[],
    laneOrder(writes.map(({ quantising }) => quantising)) ?? channelOrder(writes.map(({ name }) => name)),
    width,
  );
}

/** An unbounded integer that is multiplied and added, as in `group * 8 + local`, counts and is no field. */
function isStride({ word, join, proven, quantising, offset }: FieldWrite, moves: readonly Term[]): boolean {
  const multiplies = ({ op, args }: Term): boolean =>
    op === 'multiply' &&
    args.some(({ plain }) => plain === word.plain || plain.args.at(0)?.plain === word.plain);
  return join?.op === 'add' && !proven && !quantising.rounding && offset % 8 !== 0 && moves.some(multiplies);
}

function isChoice(term: Term): boolean {
  const { op, type } = unconverted(term);
  return op === 'select' || type.kind === 'bool';
}

/** Where fields are shifted into place, one may have a constant added first, as in `(count - 1) << 4`. */
function isOneValue({ word, quantising }: FieldWrite, shifts: boolean): boolean {
  return !['add', 'subtract', 'divide'].includes((shifts ? quantising.input : word).plain.op);
}

/**
 * `base + (index << 4)` is as often an address. It is taken for a word if it is split in the middle and leaves the
 * routine, or if a name says that it is packed. Its widths are shown as assumed.
 */
function isKeptAsWord(graph: Graph, { term, writes, width }: PackedWord): boolean {
  const labels = graph.labelsOn(term).map(({ label }) => label!);
  if (labels.some(({ how }) => how === 'index')) return false;
  const leaves = labels.some(
    ({ how, storage }) => how === 'returned' || how === 'part' || (how === 'write' && storage),
  );
  const names = [...labels.map(({ name }) => name), leaves ? graph.trace.routine?.name : undefined];
  return (leaves && writes.at(-1)!.offset * 2 === width) || names.some((name) => name && namesPacking(name));
}

/** Most sums are arithmetic. One is packing if its fields are proven or scaled, or are three plain values. */
function isEvident(graph: Graph, word: PackedWord, moves: readonly Term[]): boolean {
  const { firm, writes } = word;
  const shifts = moves.some(({ op }) => op === 'shiftLeft');
  if (writes.some((write) => isStride(write, moves))) return false;
  // One value with one nameless flag is more often a float's hidden bit than a layout.
  if (firm)
    return (
      writes.length > 2 ||
      writes.every(
        ({ flag }) =>
          !flag || flag.constant.label !== undefined || flag.constant.args.at(0)?.label !== undefined,
      )
    );
  if (!shifts && writes[writes.length - 1].offset < 8) return false;
  const proven = writes
    .slice(0, -1)
    .every(
      ({ proven: own, width, word }) => own && (width > 3 || writes.length > 2 || (shifts && isChoice(word))),
    );
  const scaled = writes.every(({ quantising }) => quantising.rounding && scaleOf(quantising.form) > 1);
  const placed = shifts || writes.every(({ offset }) => offset % 8 === 0);
  const plain =
    placed && writes.length > 2 && writes.every((write) => write.proven || isOneValue(write, shifts));
  return (
    proven ||
    scaled ||
    plain ||
    (writes.every((write) => write.proven || isOneValue(write, true)) && isKeptAsWord(graph, word)) ||
    (shifts && writes.some(({ quantising }) => fullScaleWidth(scaleOf(quantising.form)) > 1))
  );
}

function widthOf({ type }: Term, { joins, pieces }: Shape): number {
  const joined = joins[joins.length - 1].type;
  if (joined.kind === 'float') return pieces.some(({ shift }) => shift <= -32) ? 64 : 32;
  return Math.min(wordWidth(joined), type.kind === 'int' ? type.width : Infinity);
}

/** The words that a trace puts together. Each is as whole as it gets, with all that is ORed into it later. */
export function findPacked(graph: Graph, shapeOf: (term: Term) => Shape | undefined): PackedWord[] {
  const words: PackedWord[] = [];
  const claimed = new Set<Term>();
  for (const term of graph.operations.toReversed()) {
    if (
      term.value !== undefined ||
      !['or', 'xor', 'add', 'insert', 'and', 'convert', 'select'].includes(term.op)
    )
      continue;
    const shape = shapeOf(term);
    if (
      !shape ||
      shape.pieces.length < 2 ||
      !shape.joins.length ||
      claimed.has(shape.joins[shape.joins.length - 1])
    )
      continue;
    const { pieces, ones, joins, moves } = shape;
    // Nearly every sum is of values that all begin at bit 0.
    if (joins.every(({ op }) => op === 'add') && pieces.filter(({ data }) => data & 1n).length > 1) continue;
    // A word that has been shifted since its last field went in is no longer that word.
    if (
      moves.some(
        ({ id, op }) => id > joins[joins.length - 1].id && op !== 'and' && op !== 'or' && op !== 'insert',
      )
    )
      continue;
    const own = joins.filter((join) => callOf(join) === undefined);
    const operations = [...(own.length ? own : joins), ...moves.filter((move) => callOf(move) === undefined)];
    const calls = new Set(joins.map(callOf));
    const word: PackedWord = {
      term,
      width: widthOf(term, shape),
      writes: pieces.map(writeOf).sort((a, b) => a.offset - b.offset),
      ones: BigInt.asUintN(widthOf(term, shape), ones),
      joins,
      sites: [...new Set(operations.map(ownSite))],
      delegated: calls.size === 1 && !calls.has(undefined),
      firm: joins.some(({ op }) => op === 'or' || op === 'insert'),
    };
    const last = joins[joins.length - 1].op;
    const recovered = isEvident(graph, word, moves) ? recover(graph, word, moves) : undefined;
    // A sum or a mix that is no packing may still have been given a packed word.
    if (
      !recovered &&
      (last === 'add' || last === 'xor') &&
      !word.writes.some(isAdrift) &&
      (word.firm || !isEvident(graph, word, moves))
    )
      continue;
    for (const join of joins) claimed.add(join);
    words.push({ ...word, recovered });
  }
  return words.reverse();
}

/** It puts a float's sign or exponent beside the rest of it. */
export function buildsFloat({ writes }: PackedWord): boolean {
  return writes.some(
    ({ offset, encoded }) =>
      (offset === 23 || offset === 31) && encoded?.kind === 'float' && encoded.width === 32,
  );
}
