import { bitLength, endOf, fullScaleWidth, stretchesOf } from '../codec/bits';
import type { Scalar } from '../program/operations';
import { replay } from '../run/compute';
import type { Term } from '../run/terms';
import { remembered, type Facts } from './facts';
import { ancestorsOf, copyChain, isOwn, type Graph } from './graph';
import { scaleOf } from './linear';
import { isCompared, isMixed, mixes, usersOfForms } from './mixing';
import { namesColourChannel } from './names';
import { isAdrift, sourceOf, type PackedWord } from './packed';
import type { Piece } from './pieces';
import { rangeOfType } from './ranges';
import type { FieldWrite, Quantising } from './writes';

/** A value that does not stay within the bits that a packed word has for it. */
export type Clash = {
  readonly word: PackedWord;
  readonly lower: FieldWrite;
  /** How many bits it has. */
  readonly room: number;
} & (
  | { readonly kind: 'overlap' | 'duplicate' | 'sign'; readonly upper: FieldWrite; readonly join: Term }
  | { readonly kind: 'scale' }
);

/** Inputs that give one field's integer a value, and every other field the code `rest`. */
export function inputsWith(
  word: PackedWord,
  write: FieldWrite,
  value: bigint,
  rest: bigint = 0n,
): Map<Term, Scalar> {
  const inputs = new Map<Term, Scalar>();
  for (const term of ancestorsOf(word.term)) if (term.op === 'input') inputs.set(term, 0n);
  for (const other of word.writes)
    inputs.set(
      other.word.plain,
      other.flag?.when === false ? 1n - rest : rest << BigInt(Math.max(other.from, 0)),
    );
  for (const [test, answer] of write.needs ?? []) inputs.set(test, answer ? 1n : 0n);
  return inputs.set(write.word.plain, value);
}

export function wordWith(
  word: PackedWord,
  write: FieldWrite,
  value: bigint,
  rest: bigint = 0n,
): bigint | undefined {
  const result = replay(word.term, inputsWith(word, write, value, rest));
  return Number.isInteger(Number(result)) ? BigInt.asUintN(word.width, BigInt(result!)) : undefined;
}

/** The integer that the value 1.0 is scaled to, if running says that it is a whole number. */
export function codeAtOne(integer: Term, { input }: Quantising): number {
  return Math.trunc(Number(replay(integer, new Map([[input.plain, 1]]))));
}

/** It is kept below a constant by `min`, or above one by `max`. */
function isClamped({ path }: Quantising, by: 'min' | 'max'): boolean {
  return path.slice(0, -1).some(({ plain }) => plain.op === by);
}

/** A clamp, or the length of a unit vector, lets the value be 1.0 and no more. `fract` and `random` stay below it. */
export function reachesOne(graph: Graph, integer: Term, quantising: Quantising): boolean {
  const { min, max } = graph.boundsOf(integer);
  const closed = min < 0 || isClamped(quantising, 'min');
  return closed && Math.trunc(max) === codeAtOne(integer, quantising);
}

/** The shifts, masks and casts between a write's value and the word. */
function stepsOf({ operand, word }: FieldWrite): Term[] {
  return operand
    ? ancestorsOf(operand).filter(({ id, value }) => id > word.plain.id && value === undefined)
    : [];
}

function isMasked(write: FieldWrite): boolean {
  const inserted = write.join?.op === 'insert' && write.operand === write.join.args[1];
  return (
    write.proven &&
    (inserted || stepsOf(write).some(({ op }) => ['and', 'extract', 'remainder'].includes(op)))
  );
}

/** The code states the width, by a mask, a clamp or a built-in. Bounds that arithmetic happens to have are loose. */
function hasStatedWidth(write: FieldWrite, room: number): boolean {
  const { proven, encoded, from, width, quantising, word, lane } = write;
  const { input, rounding, form, path } = quantising;
  // Code that trims a float, or puts something in its sign, knows its range better than we do.
  if (encoded && encoded.width < 32) {
    const whole = lane !== undefined || (from === 0 && input.plain === word.plain);
    return whole && (encoded.kind !== 'float' || width - room > 1);
  }
  if (!proven || ancestorsOf(input).some(({ op }, distance) => distance < 8 && op === 'encode')) return false;
  const isUnit = rounding && path.some((term) => copyChain(term).some(({ label }) => label?.bounds));
  return (
    isMasked(write) || isUnit || (isClamped(quantising, 'min') && (rounding !== undefined || !form.bias))
  );
}

function isGuarded(graph: Graph, write: FieldWrite): boolean {
  const { path, input } = write.quantising;
  const chosen = input.plain.op === 'select' ? input.plain.args : [];
  return [...path, ...chosen, ...stepsOf(write)].some((term) => isCompared(graph, term));
}

/** Whether a value is plainly meant to be negative at times, and to fit `room` bits with its sign. */
function isSignedCode(graph: Graph, { writes }: PackedWord, write: FieldWrite, room: number): boolean {
  const { word, from, proven, quantising } = write;
  const { min, max } = graph.boundsOf(word);
  const { type, guessed } = word.plain;
  if (from !== 0 || proven || min >= 0 || guessed) return false;
  const { form, rounding } = quantising;
  // A unit vector that is given an unsigned scale is known to point the positive way.
  const reach = 2 ** (isClamped(quantising, 'max') ? room : room - 1);
  if (min > rangeOfType(type).min && Number.isFinite(min))
    return -min <= reach && -min * 2 >= max && max < 2 ** room;
  // Three or more bytes with no mask among them are letters, as in a four-character code.
  const isText = room === 8 && !rounding && writes.length > 2 && !writes.some((each) => each.proven);
  if (type.kind === 'int' && type.width === room && room < 32) return !isText;
  return rounding !== undefined && !form.bias && room > 3 && scaleOf(form) === 2 ** (room - 1) - 1;
}

function typeWidth({ word }: FieldWrite): number {
  return word.type.kind === 'int' ? word.type.width : Infinity;
}

function gapsOf({ writes }: PackedWord): number[] {
  return writes.slice(1).map((write, index) => write.offset - endOf(writes[index]));
}

/** A `ushort` may hold a byte, but not beside a field with a byte's own type. Nor does one byte of several slip. */
function overlapsByType(word: PackedWord, lower: FieldWrite, upper: FieldWrite): boolean {
  if (lower.from !== 0 || upper.from !== 0 || lower.width !== typeWidth(lower)) return false;
  if (typeWidth(lower) === 16 && typeWidth(upper) === 8) return true;
  const { writes } = word;
  return (
    writes.length > 2 &&
    writes.every((write) => typeWidth(write) === 8 && write.width === 8) &&
    writes.filter(({ offset }) => offset % 8).length === 1 &&
    gapsOf(word).some((gap) => gap > 0)
  );
}

/** Two values in one place are merged flags, unless the word has an empty place that would fit one. */
function isDuplicate(word: PackedWord, lower: FieldWrite, upper: FieldWrite): boolean {
  const { writes, width } = word;
  if (lower.width !== upper.width || lower.width < 4 || writes.length < 3) return false;
  if (isMasked(lower) && isMasked(upper) && gapsOf(word).includes(lower.width)) return true;
  const step = width / writes.length;
  return (
    writes.length > 3 &&
    lower.shift < 0 &&
    upper.shift < 0 &&
    writes.every(({ offset, from }) => offset % step === 0 && from === 0) &&
    new Set(writes.map(({ offset }) => offset)).size === writes.length - 1
  );
}

/** The lanes fill their word and have different scales, so a scale is likelier to be wrong than a shift. */
function hasOddScale(word: PackedWord, { quantising, width }: FieldWrite): boolean {
  const { writes } = word;
  return (
    fullScaleWidth(scaleOf(quantising.form)) === width &&
    writes.length > 2 &&
    writes.every((write) => write.quantising.rounding) &&
    new Set(writes.map((write) => scaleOf(write.quantising.form))).size > 1 &&
    gapsOf(word).every((gap) => gap <= 0) &&
    endOf(writes[writes.length - 1]) % 16 === 0
  );
}

/** 1.0 is scaled past the largest code of `room` bits, or of the mask that follows. */
function isOverscaled(graph: Graph, write: FieldWrite, room: number): boolean {
  const { word, from, encoded, quantising, name } = write;
  if (!quantising.rounding || from !== 0 || encoded || room < 2) return false;
  const { min, max } = graph.boundsOf(word);
  const scale = scaleOf(quantising.form);
  const unbounded = max >= rangeOfType(word.type).max;
  // A colour channel reaches 1 even where nothing says so.
  if (unbounded ? !namesColourChannel(name) : !reachesOne(graph, word, quantising)) return false;
  // Its upper bits are kept somewhere else.
  if (usersOfForms(graph, word).some(({ op }) => ['shiftRight', 'divide', 'extract'].includes(op)))
    return false;
  const top = codeAtOne(word, quantising);
  const cut = write.proven && write.width <= room && bitLength(BigInt(top || 0)) > write.width;
  if (min < 0 && !unbounded && top === scale)
    return (
      top === 2 ** (room - 1) || (write.proven && isClamped(quantising, 'max') && fullScaleWidth(top) >= room)
    );
  return top === 2 ** room || (cut && fullScaleWidth(scale) > room);
}

/** The operation in which two writes first meet. */
function meetingOf({ shapeOf }: Facts, { joins }: PackedWord, ...writes: FieldWrite[]): Term | undefined {
  const holds = (pieces: readonly Piece[], { word, operand }: FieldWrite): boolean =>
    pieces.some((piece) => piece.word === word && piece.operand === operand);
  return joins
    .toSorted((a, b) => a.id - b.id)
    .find((join) => writes.every((write) => holds(shapeOf(join)?.pieces ?? [], write)));
}

function areExclusive(a: FieldWrite, b: FieldWrite): boolean {
  return (
    a.needs?.some(([test, answer]) => b.needs?.some(([other, its]) => other === test && its !== answer)) ??
    false
  );
}

function kindOfClash(
  graph: Graph,
  word: PackedWord,
  lower: FieldWrite,
  upper: FieldWrite,
  join: Term,
): Clash['kind'] | undefined {
  const room = upper.offset - lower.offset;
  if (!((lower.data | lower.sign) & upper.data)) return undefined;
  if (areExclusive(lower, upper) || isGuarded(graph, lower)) return undefined;
  if (room && join.op === 'or' && isSignedCode(graph, word, lower, room)) return 'sign';
  if (sourceOf(lower) === sourceOf(upper)) return undefined;
  if (!room)
    return join.op === 'or' && !isGuarded(graph, upper) && isDuplicate(word, lower, upper)
      ? 'duplicate'
      : undefined;
  // Bits that stay where they were are flags, or are being merged. So is one part of a field that is overwritten.
  if (upper.flag || upper.shift === 0 || (join.op === 'insert' && endOf(upper) <= endOf(lower)))
    return undefined;
  if (isMixed(lower.word) || isMixed(upper.word)) return undefined;
  if (!hasStatedWidth(lower, room)) return overlapsByType(word, lower, upper) ? 'overlap' : undefined;
  return hasOddScale(word, lower) && !isMasked(lower) ? 'scale' : 'overlap';
}

function clashesIn(facts: Facts, word: PackedWord): Clash[] {
  const { graph } = facts;
  const { writes } = word;
  if (writes.some(isAdrift) || usersOfForms(graph, word.term).some(mixes)) return [];
  return writes.flatMap((lower, index): Clash[] => {
    const upper = writes.at(index + 1);
    const join = upper ? meetingOf(facts, word, lower, upper) : lower.join;
    // What a function or macro does by itself is checked in its own trace.
    if (!join || !isOwn(join) || join.guard?.unreachable) return [];
    // The compiler places a struct's bit-fields.
    if (join.op === 'insert' && join.site.implicit) return [];
    if ([lower, upper].some((write) => write && stretchesOf(write.data).length > 1)) return [];
    const room = (upper?.offset ?? word.width) - lower.offset;
    const firm = join.op === 'or' || join.op === 'insert';
    const kind = upper && firm ? kindOfClash(graph, word, lower, upper, join) : undefined;
    const kept =
      lower.proven && (isMasked(lower) || graph.boundsOf(lower.word).max >= 2 ** lower.width)
        ? Math.min(lower.width, room)
        : room;
    // A value that is spread over the word, as for a Morton code, has more room than its first piece.
    const isSpread = writes.some((other) => other !== lower && other.word.plain === lower.word.plain);
    if (
      kind !== 'sign' &&
      !isSpread &&
      (kind === 'scale' || (!isGuarded(graph, lower) && isOverscaled(graph, lower, kept)))
    )
      return [{ kind: 'scale', word, lower, room: kept }];
    return kind ? [{ kind, word, lower, upper: upper!, join, room }] : [];
  });
}

/** Each has one kind, so that the rules which share them agree on the cause. */
export const clashesOf = remembered((facts): readonly Clash[] =>
  facts.packed.flatMap((word) => clashesIn(facts, word)),
);
