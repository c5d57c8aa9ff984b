import { bitLength, endOf, fullScaleWidth, stretchesOf } from '../codec/bits';
import { floatFormatOf } from '../codec/floats';
import type { BitRange, Field } from '../codec/layout';
import type { Label, Term } from '../run/terms';
import { scaledField, scaleWidthOf, type NotedField } from './fields';
import { copyChain, type Graph } from './graph';
import { composed, IDENTITY, inverseOf, linearStep, scaleOf, type Linear } from './linear';
import type { Piece } from './pieces';
import { unconverted } from './provenance';

export type RoundingMode = 'down' | 'up' | 'halfUp' | 'nearest';

/** How the integer in a piece is made from the value that it stands for. */
export interface Quantising {
  /** The value. The integer is `form` of it, rounded. */
  readonly input: Term;
  readonly form: Linear;
  /** Absent if the value is an integer already. */
  readonly rounding?: RoundingMode;
  /** The constant that it is scaled by last. */
  readonly factor?: Term;
  /** Every value from the integer back to the input, for their names. */
  readonly path: readonly Term[];
}

/** A value that the code puts into a word. Its range is all that it can reach, which may overlap a neighbour. */
export interface FieldWrite extends BitRange, Piece {
  readonly name: string;
  /** The bit of the value that lands at `offset`. */
  readonly from: number;
  readonly quantising: Quantising;
  /** The format that a built-in gave its bits. */
  readonly encoded?: Field;
}

const ROUNDINGS: Partial<Record<Term['op'], RoundingMode>> = {
  floor: 'down',
  truncate: 'down',
  ceil: 'up',
  roundUp: 'halfUp',
  roundEven: 'nearest',
  roundAway: 'nearest',
};
const LONGEST_PATH = 24;

/** ±0.5 by a value's sign. */
function isSignedHalf({ plain: { op, args } }: Term): boolean {
  const halves = args.filter(({ value }) => Math.abs(Number(value)) === 0.5);
  if (op === 'select')
    return halves.length === 2 && Number(halves[0].value) > 0 === args[0].plain.op.startsWith('greater');
  return (
    halves.length === 1 &&
    (op === 'copySign' || (op === 'multiply' && args.some(({ plain }) => plain.op === 'sign')))
  );
}

/** The value that is rounded away from zero by adding a signed half, or that only a NaN is kept from being. */
function valueThrough({ op, args }: Term, rounding: RoundingMode | undefined): Term | undefined {
  if (op === 'add')
    return rounding === 'down' && args.some(isSignedHalf)
      ? args.find((arg) => !isSignedHalf(arg))
      : undefined;
  return op === 'select' && args[0].plain.op === 'isNan' && args[1].value !== undefined ? args[2] : undefined;
}

/** Follows a piece's integer back through rounding, scales and clamps. */
export function quantisingOf(integer: Term): Quantising {
  const path = [integer];
  let form = IDENTITY;
  let rounding: RoundingMode | undefined;
  let factor: Term | undefined;
  let biasAfter = 0;
  for (let term = integer; path.length < LONGEST_PATH; path.push(term)) {
    const { op, type, args } = term.plain;
    const rounds =
      ROUNDINGS[op] ??
      (op === 'convert' && type.kind === 'int' && args[0].type.kind === 'float' ? 'down' : undefined);
    const step = rounds ? undefined : linearStep(term);
    const passed = step ? undefined : valueThrough(term.plain, rounding);
    const scales = step !== undefined && scaleOf(step) !== 1;
    if (rounds && scaleOf(form) === 1) [rounding, biasAfter, term] = [rounds, form.bias, args[0]];
    else if (passed) [rounding, term] = [op === 'add' ? 'nearest' : rounding, passed];
    else if (!step || (scales && type.kind !== 'float')) break;
    else
      [form, factor, term] = [
        composed(step, form),
        factor ?? (scales ? step.factor : undefined),
        step.operand,
      ];
  }
  // A script's bit operator rounds down whatever it is given.
  if (!rounding && scaleOf(form) !== 1) rounding = 'down';
  // In `(v * 0.5 + 0.5) * 255 + 0.5` only the last half is rounding.
  const lastAdd = path
    .map((term) => linearStep(term))
    .find((step, index) => step && (step.bias || scaleOf(step) !== 1) && path[index].type.kind === 'float');
  const half =
    rounding === 'down' &&
    lastAdd !== undefined &&
    Math.abs(lastAdd.bias) % 1 === 0.5 &&
    (lastAdd.bias === 0.5 || Number.isInteger(form.bias - biasAfter - 0.5));
  if (half && lastAdd.bias !== scaleOf(form))
    [rounding, form] = ['halfUp', { ...form, bias: form.bias - 0.5 }];
  return { input: path[path.length - 1], form, rounding, factor, path };
}

/** The labels of a packed value and of what it was made from, the earliest first. */
export function labelsBehind(path: readonly Term[]): (Label & { readonly own: boolean })[] {
  const labels = path.flatMap(copyChain).flatMap(({ label, frame, origin }) => {
    const source = origin && {
      how: 'read' as const,
      name: origin.name,
      owner: origin.owner,
      slot: origin.slot,
    };
    return label || source ? [{ ...(label ?? source!), own: !frame }] : [];
  });
  return labels.reverse();
}

/** It tells one part from its fellows, and says nothing of what the value is. */
function isPosition({ name, owner, slot }: Label): boolean {
  return slot !== undefined && (name!.length === 1 || (owner !== undefined && name!.startsWith(owner)));
}

/** What a value is called, or else the first operand that has a name. A test names only a choice of constants. */
export function nameBehind(path: readonly Term[], depth: number = 4): string | undefined {
  const { op, args, origin } = path[path.length - 1].plain;
  const copies = path.flatMap(copyChain).reverse();
  const labels = copies.flatMap(({ label, frame }) =>
    !frame && label?.name && ['read', 'write', 'macro'].includes(label.how) ? label : [],
  );
  const named = labels.find((label) => !isPosition(label));
  const first = labels.find(({ how }) => how === 'read');
  // `q.r` says more than a variable `r`, and less than one called `roughness`.
  if (first && isPosition(first) && (named?.name!.length ?? 0) < 3)
    return labels.findLast(
      (label) => isPosition(label) && label.slot!.index === first.slot!.index && label.how === 'read',
    )!.name;
  const own = named?.name ?? origin?.name;
  if (own || depth === 0) return own;
  for (const operand of op === 'select' && args.slice(1).some(({ value }) => value === undefined)
    ? args.slice(1)
    : args) {
    const name = operand.value === undefined ? nameBehind([operand], depth - 1) : undefined;
    if (name) return name;
  }
  return undefined;
}

/** `w = 0; if (lit) w |= LIT` leaves a choice of two constants, of which one is the flag. */
function firstFlagOf({ plain: { op, args } }: Term): { constant: Term; test: Term } | undefined {
  const isZero = (term: Term): boolean => Number(term.value) === 0;
  const sides = op === 'select' && args.slice(1).some(isZero) ? args.slice(1).map(unconverted) : [];
  const set = sides.find((side) => side.op === 'or' && side.value !== undefined && isZero(side.args[0]));
  return set && { constant: set.args[1], test: args[0] };
}

export function writeOf(piece: Piece): FieldWrite {
  const { word, data, shift, lane, flag } = piece;
  const [{ offset }] = stretchesOf(data);
  const range = { offset, width: bitLength(data) - offset };
  const quantising =
    lane === undefined
      ? quantisingOf(word)
      : { input: word.plain.args[lane], form: IDENTITY, path: [word, word.plain.args[lane]] };
  // A half may have a little added to it, to round the bits that are dropped.
  const { plain } = lane === undefined && !quantising.rounding ? quantising.input : word;
  const encoded = plain.op === 'encode' ? plain.coding!.layout.fields.at(lane ?? 0) : undefined;
  const path = encoded && lane === undefined ? [...quantising.path, plain.args[0]] : quantising.path;
  const first = firstFlagOf(word);
  const constant = (flag ?? first)?.constant;
  const flagName =
    constant &&
    copyChain(constant.op === 'convert' ? constant.args[0] : constant).find(({ label }) => label?.name)
      ?.label!.name;
  const named = first
    ? nameBehind([first.test])
    : piece.alias && offset + shift > 0
      ? piece.alias
      : nameBehind(path);
  const name = flagName ?? named ?? 'field';
  return {
    ...piece,
    ...range,
    name,
    from: offset + shift - (encoded?.offset ?? 0),
    quantising: { ...quantising, path },
    encoded,
  };
}

/** Whether a value's type, and how the code treats it, say that it is meant to be negative at times. */
function isMeantSigned(graph: Graph, write: FieldWrite, width: number, reinterpreted: boolean): boolean {
  const { form, rounding } = write.quantising;
  const { min } = graph.boundsOf(write.word);
  const { type, guessed } = write.word.plain;
  if (form.bias || write.from > 0 || min >= 0) return false;
  if (min >= -(2 ** width)) return true;
  if (rounding) return fullScaleWidth(scaleOf(form)) === width - 1;
  return reinterpreted && type.kind === 'int' && !guessed;
}

/** Its value can have higher bits than those that are stored. */
export function isMasked(graph: Graph, { word, data, shift, lane, proven }: FieldWrite): boolean {
  return proven && lane === undefined && 2 ** (bitLength(data) + shift) <= graph.boundsOf(word).max;
}

/** A mask, a clamp or a built-in sets its top. Arithmetic alone gives a bound that the value may never reach. */
function isCapped(graph: Graph, write: FieldWrite): boolean {
  const { encoded, quantising } = write;
  return (
    isMasked(graph, write) ||
    encoded !== undefined ||
    quantising.rounding !== undefined ||
    quantising.path.some(({ plain }) => plain.op === 'min' || plain.op === 'and')
  );
}

/**
 * The field that a write makes, given the bits that are free for it. `reinterpreted` says that the code casts
 * each of the word's signed values to unsigned, and masks them.
 */
export function fieldOfWrite(
  graph: Graph,
  write: FieldWrite,
  room: number,
  reinterpreted: boolean,
): NotedField | undefined {
  const { name, offset, from, encoded, quantising, shift } = write;
  const { form, rounding } = quantising;
  const proven = write.proven && (write.width <= room || isCapped(graph, write));
  if (proven && write.width > room) return undefined;
  const width = Math.min(write.width, room);
  const note = { assumedWidth: !proven && write.width > room ? true : undefined };
  if (encoded && from === 0 && width >= encoded.width && !form.bias)
    return { field: { ...encoded, name, offset }, note };
  const small =
    encoded?.kind === 'float' && encoded.width === 16 && endOf({ offset: from, width }) === 15
      ? floatFormatOf(width, false)
      : undefined;
  if (small) return { field: { name, offset, width, kind: 'float', float: small }, note };
  const signed = !encoded && isMeantSigned(graph, write, width, reinterpreted);
  const scaleWidth =
    fullScaleWidth(form.bias ? Math.abs(scaleOf(form)) + form.bias : scaleOf(form)) ||
    (form.divisor === 1 ? 0 : scaleWidthOf(form.multiplier));
  // A field that is narrower than its scale was cut short by a guess at its neighbour.
  if (rounding && !proven && scaleWidth > width) return undefined;
  const fitted = rounding && !proven && !signed && scaleWidth > 1 && scaleWidth < width ? scaleWidth : width;
  const inverse = inverseOf(form);
  // A quotient of something that has no name, such as `a * b / 255`, is just an integer.
  const nameless =
    Math.abs(scaleOf(form)) < 1 &&
    quantising.input === quantising.input.plain &&
    quantising.input.op !== 'input';
  const plain =
    encoded !== undefined ||
    write.flag !== undefined ||
    from > 0 ||
    nameless ||
    Math.abs(inverse.bias) > 2 ** width * Math.max(1, Math.abs(scaleOf(inverse)));
  const truncated =
    !encoded && from > 0 && shift !== 0 && !write.flag && !write.alias && write.word.plain.op !== 'select';
  const dropped = truncated ? { ...IDENTITY, multiplier: 2 ** from } : IDENTITY;
  const noted = scaledField(name, { offset, width: fitted }, signed, plain ? dropped : inverse);
  return {
    field: noted.field,
    note: { ...noted.note, assumedWidth: note.assumedWidth ?? (fitted < width || undefined) },
  };
}
