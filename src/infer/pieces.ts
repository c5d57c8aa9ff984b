import { bitLength, exponentOf, lowBits, rangeBits, stretchesOf } from '../codec/bits';
import { bottomUp, repeated, type Term } from '../run/terms';
import { BIGINT } from '../syntax/scalarType';
import { copyChain, type Graph } from './graph';
import { rangeOfType } from './ranges';
import {
  holdsIntegers,
  moved,
  moveOf,
  wholeWord,
  wordAndMask,
  wordWidth,
  type Move,
  type Window,
} from './windows';

/** The bits that one value gives to a word that is being put together. */
export interface Piece extends Window {
  /** A mask, a cast, a clamp or a built-in keeps it within its bits. Otherwise only its type does. */
  readonly proven: boolean;
  /** The operand that brought it into its first `|`, `+` or insertion, and that operation. */
  readonly operand?: Term;
  readonly join?: Term;
  /** The variable that holds it once it has been cut from `word`. */
  readonly alias?: string;
  /** Which of a built-in's fields it is, when `word` is that built-in. */
  readonly lane?: number;
  /** It is a constant that is ORed in where `word`, a test, has this answer. */
  readonly flag?: { readonly constant: Term; readonly when: boolean };
  /** It is there only on the paths where these tests have these answers. */
  readonly needs?: readonly (readonly [Term, boolean])[];
}

/** A value as the pieces that it is made of. They may overlap. */
export interface Shape {
  readonly pieces: readonly Piece[];
  /** Bits that constants set. */
  readonly ones: bigint;
  /** The operations that joined the pieces, and those that placed them. */
  readonly joins: readonly Term[];
  readonly moves: readonly Term[];
}

/** A word with more pieces than this is a hash or a table. */
const MOST_PIECES = 64;
/** A larger bound, such as a quotient's, is an accident of the arithmetic and says nothing of a field. */
const LARGEST_PROVEN = 2 ** 24;

const LOW_BYTE = 0xffn;

function wholeShape(graph: Graph, term: Term): Shape {
  const { plain, type, value } = term;
  if (value !== undefined)
    return { pieces: [], ones: Number.isInteger(Number(value)) ? BigInt(value) : -1n, joins: [], moves: [] };
  const { min, max, bits } = graph.boundsOf(term);
  const whole = wholeWord(term);
  const layout = plain.op === 'encode' && !plain.coding!.layout.step ? plain.coding!.layout : undefined;
  if (layout) {
    const lanes = layout.fields.map((field, lane) => ({
      ...whole,
      data: rangeBits(field),
      sign: 0n,
      proven: true,
      lane,
    }));
    return {
      pieces: lanes.filter(({ lane }) => plain.args[lane].value !== 0),
      ones: 0n,
      joins: [],
      moves: [],
    };
  }
  const natural = min >= 0 && min <= max && max < 2 ** wordWidth(type);
  const data = !natural
    ? whole.data
    : bits
      ? ~bits.zeros & whole.data
      : lowBits(bitLength(BigInt(Math.floor(max))));
  // A value that only happens to be even still begins at bit 0, but a choice among flags begins at the lowest.
  const empty = bits && (bits.zeros & LOW_BYTE) === LOW_BYTE ? bits.zeros & ~(bits.zeros + 1n) : 0n;
  const filled = plain.op === 'select' ? data : lowBits(bitLength(data)) & ~empty;
  const proven =
    type.kind === 'bool' ||
    (natural &&
      max < rangeOfType(type).max &&
      (max <= LARGEST_PROVEN || (plain.op === 'select' && !(data & 1n))) &&
      !isWidened(plain));
  return {
    pieces: filled
      ? [{ ...whole, data: filled, sign: natural ? 0n : type.kind === 'float' ? ~data : whole.sign, proven }]
      : [],
    ones: 0n,
    joins: [],
    moves: [],
  };
}

/** Its bounds may come from a small type alone, which often holds fewer bits still. */
function isWidened({ op, args }: Term): boolean {
  return op === 'convert' && args[0].type.kind === 'int';
}

/** A product with a power of two is a shift, where a word is being built. */
function placeOf(term: Term): Move | undefined {
  const { op, type, args } = term;
  if (op !== 'multiply' || !holdsIntegers(type))
    return type.kind === 'float' && op !== 'convert' ? undefined : moveOf(term);
  const [operand, factor] = args[0].value === undefined ? args : args.toReversed();
  const exponent = exponentOf(Number(factor.value));
  const width = type === BIGINT || type.kind === 'float' ? undefined : type.width;
  return exponent === undefined || exponent < 0
    ? undefined
    : { operand, right: -exponent, keep: -1n, width, signed: type.signed, arithmetic: true };
}

function movedShape({ pieces, ones, joins, moves }: Shape, move: Move, term: Term): Shape {
  const kept = pieces.flatMap((piece) => {
    const after = moved(piece, move);
    const cutsTop =
      bitLength(after.data) < bitLength(piece.data >> BigInt(move.right)) ||
      (piece.sign < 0n && after.sign === 0n);
    const narrows =
      term.op === 'convert'
        ? move.width! < 32 && piece.shift >= 0
        : term.op !== 'shiftLeft' &&
          term.op !== 'multiply' &&
          term.op !== 'shiftRight' &&
          term.op !== 'divide';
    // A mask that fits a value's whole type says as much as one that cuts it.
    const fits =
      term.op === 'and' &&
      move.keep > 0n &&
      bitLength(move.keep) === bitLength(after.data) &&
      bitLength(move.keep) < term.type.width;
    return after.data
      ? [
          {
            ...piece,
            ...after,
            proven: piece.proven || (pieces.length === 1 && narrows && (cutsTop || fits)),
          },
        ]
      : [];
  });
  const constant = moved(
    { word: term, shift: 0, data: ones < 0n ? BigInt.asUintN(64, ones) : ones, sign: 0n },
    move,
  ).data;
  const whole = kept.length === pieces.length;
  return {
    pieces: kept,
    ones: constant,
    joins: whole ? joins : [],
    moves: term.op === 'convert' ? moves : [...moves.slice(-MOST_PIECES * 2), term],
  };
}

function joinedShape(term: Term, operands: readonly Term[], shapes: readonly Shape[]): Shape {
  const pieces = shapes.flatMap((shape, index) =>
    shape.pieces.map((piece) => (piece.join ? piece : { ...piece, operand: operands[index], join: term })),
  );
  const joins = shapes.flatMap((shape) => shape.joins);
  const moves = shapes.flatMap((shape) => shape.moves).slice(-MOST_PIECES * 2);
  const ones = shapes[0].ones | shapes[1].ones;
  // A constant that is ORed in leaves the pieces free to meet their first real neighbour.
  if (shapes.some((shape) => !shape.pieces.length) && term.op !== 'insert')
    return { pieces: shapes.flatMap((shape) => shape.pieces), ones, joins, moves };
  return { pieces, ones, joins: [...joins, term], moves };
}

function insertedShape(term: Term, [word, bits]: readonly Shape[]): Shape | undefined {
  const [offset, width] = term.args.slice(2).map(({ value }) => Number(value));
  if (!(offset >= 0 && width > 0 && offset + width <= term.type.width)) return undefined;
  const keep = rangeBits({ offset, width });
  const move = { operand: term, right: -offset, keep, width: term.type.width, signed: false };
  const placed = movedShape(bits, move, term);
  // A field that is overwritten in part stays whole here, so that the overlap can be seen.
  const around = word.pieces.flatMap((piece) =>
    !(piece.data & ~keep) ? [] : piece.proven ? piece : { ...piece, data: piece.data & ~keep, sign: 0n },
  );
  const shapes = [
    { ...word, pieces: around, ones: word.ones & ~keep },
    { ...placed, moves: bits.moves, pieces: placed.pieces.map((piece) => ({ ...piece, proven: true })) },
  ];
  return joinedShape(term, term.args, shapes);
}

function samePiece(a: Piece, b: Piece): boolean {
  return a.word.plain === b.word.plain && a.data === b.data && a.shift === b.shift;
}

/** A choice between a word and the same word with more in it, as `if (lit) w |= LIT` leaves. */
function chosenShape(term: Term, shapes: readonly Shape[]): Shape | undefined {
  const when = shapes[0].pieces.length >= shapes[1].pieces.length && !(shapes[1].ones & ~shapes[0].ones);
  const [more, less] = when ? shapes : shapes.toReversed();
  const [test] = term.args;
  const extra = more.ones & ~less.ones;
  const [added] = stretchesOf(extra);
  const within = less.pieces.every((piece) => more.pieces.some((other) => samePiece(piece, other)));
  if (!within || less.ones & ~more.ones || (extra && (added?.width !== 1 || rangeBits(added) !== extra)))
    return undefined;
  const grown = term.args[when ? 1 : 2].plain;
  if (!less.pieces.length && grown.op !== 'or') return undefined;
  const pieces = more.pieces.map((piece): Piece =>
    less.pieces.some((other) => samePiece(piece, other))
      ? piece
      : { ...piece, needs: [...(piece.needs ?? []), [test.plain, when]] },
  );
  if (!extra) return { ...more, pieces };
  const constant = grown.op === 'or' ? wordAndMask(grown)?.[1] : undefined;
  if (!constant) return undefined;
  pieces.push({
    word: test,
    shift: -added.offset,
    data: extra,
    sign: 0n,
    proven: true,
    flag: { constant, when },
    operand: constant,
    join: grown,
  });
  return { pieces, ones: less.ones, joins: [...more.joins, grown], moves: more.moves };
}

function withAlias(shape: Shape, operand: Term): Shape {
  const [piece, ...others] = shape.pieces;
  const holds = ({ label, frame }: Term): boolean => label?.how === 'write' && !label.slot && !frame;
  const alias = piece && !others.length && piece.shift >= 0 && copyChain(operand).find(holds)?.label!.name;
  return alias ? { ...shape, pieces: [{ ...piece, alias }] } : shape;
}

/** Adding it carries nowhere, so it only sets bits. */
function isApart(graph: Graph, constant: Term, other: Term): boolean {
  const zeros =
    typeof constant.value === 'bigint' && constant.value > 255n
      ? graph.boundsOf(other).bits?.zeros
      : undefined;
  return zeros !== undefined && !((constant.value as bigint) & ~zeros);
}

function isJoin(graph: Graph, { op, type, args }: Term): boolean {
  if (op === 'or' || op === 'insert') return type.kind === 'int';
  // A sum may begin with an empty word. Any other constant in it is arithmetic.
  const unmixed = args.every(
    (arg, index) =>
      arg.value === undefined ||
      Number(arg.value) === 0 ||
      (op === 'add' && isApart(graph, arg, args[1 - index])),
  );
  if (op === 'add') return holdsIntegers(type) && type.kind !== 'bool' && unmixed;
  return op === 'xor' && type.kind === 'int' && unmixed;
}

/** A sum of products, such as `row * 8 + column`. To a shift or a `|` it is one value. */
function isArithmetic({ pieces, joins, moves }: Shape): boolean {
  return (
    joins.length > 0 &&
    joins.every(({ op }) => op === 'add') &&
    moves.some(({ op }) => op === 'multiply') &&
    !moves.some(({ op }) => op === 'shiftLeft') &&
    pieces.some(({ shift }) => shift % 8 !== 0) &&
    pieces.some(({ proven }) => !proven)
  );
}

/** Gives the shape of a term, if it is made by moving or joining other values. */
export function shapeFinder(graph: Graph): (term: Term) => Shape | undefined {
  const known = new Map<Term, Shape | undefined>();
  const partsOf = (term: Term): readonly Term[] => {
    if (term.value !== undefined) return [];
    const only = repeated(term) ?? placeOf(term)?.operand;
    if (only) return [only];
    return isJoin(graph, term)
      ? term.args.slice(0, 2)
      : term.op === 'select' && term.type.kind !== 'bool' && holdsIntegers(term.type)
        ? term.args.slice(1)
        : [];
  };
  const compute = (term: Term): Shape | undefined => {
    const operands = partsOf(term);
    if (!operands.length) return undefined;
    if (repeated(term)) return known.get(operands[0].plain);
    const parts = operands.map((operand) => {
      const shape = known.get(operand.plain);
      return shape && isArithmetic(shape) && !['add', 'multiply', 'convert'].includes(term.op)
        ? undefined
        : shape;
    });
    if (term.op === 'select' && !parts.some(Boolean)) return undefined;
    const shapes = parts.map((shape, index) =>
      shape ? withAlias(shape, operands[index]) : wholeShape(graph, operands[index]),
    );
    if (
      shapes.reduce((count, { pieces }) => count + pieces.length, 0) >
      MOST_PIECES * (term.op === 'select' ? 2 : 1)
    )
      return undefined;
    if (operands.length === 1) {
      const move = placeOf(term)!;
      const shape = movedShape(shapes[0], move, term);
      // A field that is read back out of a packed word is a value of its own.
      const readsBack = shapes[0].pieces.length > 1 && (move.right > 0 || shape.pieces.length < 2);
      return readsBack ? undefined : shape;
    }
    return term.op === 'select'
      ? chosenShape(term, shapes)
      : term.op === 'insert'
        ? insertedShape(term, shapes)
        : joinedShape(term, operands, shapes);
  };
  return ({ plain }) =>
    bottomUp(known, plain, (term) => partsOf(term).map((operand) => operand.plain), compute);
}
