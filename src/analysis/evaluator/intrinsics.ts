import { roundToInteger } from '../../codec/floats';
import {
  ABSTRACT_INT,
  ANY,
  BIGINT,
  DOUBLE,
  FLOAT,
  I32,
  intType,
  type ScalarType,
} from '../../syntax/scalarType';
import type { CallNode, Expression } from '../../syntax/tree';
import { checkHalfRange } from '../faults/constants';
import { checkSignedWidening } from '../faults/signedResult';
import { endOf, lowBits, rangeBits } from '../values/bits';
import { asScalar, lanesOf } from '../values/parts';
import {
  constant,
  eachScalar,
  isInteger,
  unknown,
  type Linear,
  type Scalar,
  type Value,
} from '../values/value';
import { select, shift } from './bitwise';
import { combine } from './combine';
import { commonType, concrete, convert, roundedLinear } from './convert';
import type { Evaluation } from './evaluation';
import { lanewise, pick } from './expressions';
import { binaryOperator } from './operators';
import { markMask, markUse, maskUse, place } from './roles';

/** `min` with a constant bound, or `max` if not `upper`. */
function limit(run: Evaluation, value: Scalar, bound: Scalar, upper: boolean, node: Expression): Scalar {
  if (bound.known === undefined && value.known !== undefined) return limit(run, bound, value, upper, node);
  markUse(run, bound, 'a bound');
  const script = run.language === 'script';
  const type = script
    ? value.type === ANY || bound.type.kind === 'float'
      ? DOUBLE
      : value.type
    : commonType(run, value, bound);
  if (bound.known === undefined) return unknown(type, node, value.size === 1 ? bound.size : value.size);
  if (
    !script &&
    [value, bound].some(
      (each) =>
        each.type.abstract && each.known !== undefined && convert(run, each, type, node).known === undefined,
    )
  )
    return unknown(type, node);
  const amount = Number(bound.known);
  const apply = upper ? Math.min : Math.max;
  if (value.known !== undefined) {
    const chosen = value.known < bound.known === upper ? value : bound;
    if (!value.slice) return script ? chosen : convert(run, chosen, type, node);
  }
  const result = unknown(type, node, value.size);
  result.min = apply(type.kind === 'int' && !type.signed ? Math.max(0, value.min) : value.min, amount);
  result.max = apply(value.max, amount);
  if (value.known !== undefined)
    result.known =
      typeof value.known === 'bigint' && type.kind === 'int' ? BigInt(Math.trunc(result.min)) : result.min;
  result.linear = value.linear ?? { of: value, scale: 1, bias: 0 };
  result.slice = value.slice;
  if (value.slice?.latest === value) value.slice.latest = result;
  return result.with({ bound: upper && amount < value.max ? bound : value.traits.bound });
}

function round(
  run: Evaluation,
  value: Scalar,
  mode: NonNullable<Linear['rounded']>,
  node: Expression,
): Scalar {
  if (value.type.kind === 'int') return value;
  const script = run.language === 'script';
  const type = script ? ABSTRACT_INT : value.type === ANY ? FLOAT : value.type;
  const ties =
    mode === 'halfUp' ? 'up' : run.language === 'cpp' || run.language === 'metal' ? 'away' : 'even';
  const apply = (x: number): number =>
    !Number.isFinite(x)
      ? x
      : mode === 'down'
        ? Math.floor(x)
        : mode === 'up'
          ? Math.ceil(x)
          : roundToInteger(x, ties);
  if (typeof value.known === 'number' && Number.isFinite(value.known)) {
    return constant(script ? BigInt(apply(value.known)) : apply(value.known), type, node).with({
      runtime: value.traits.runtime,
    });
  }
  // A script has no integer division, so `Math.floor(p / 256)` is how it shifts a wide word.
  const { of, scale, bias } = value.linear ?? {};
  if (
    script &&
    mode === 'down' &&
    of &&
    scale &&
    !bias &&
    scale < 1 &&
    of.identity.type.kind !== 'float' &&
    Number.isInteger(Math.log2(scale))
  ) {
    return shift(
      run,
      convert(run, of.identity, intType(64, false), node),
      of.identity.node,
      Math.log2(scale),
      node,
    );
  }
  const result = unknown(type, node, value.size);
  result.linear = roundedLinear(value, mode);
  result.min = apply(value.min);
  result.max = apply(value.max);
  return result;
}

function ranged(value: Scalar, min: number, max: number, node: Expression): Scalar {
  return Object.assign(unknown(value.type, node, value.size), { min, max });
}

/** `bitfieldExtract`, or with `insert` `bitfieldInsert`. */
function bitField(
  run: Evaluation,
  word: Scalar,
  insert: Scalar | undefined,
  offset: Scalar,
  count: Scalar,
  node: CallNode,
): Scalar {
  word = convert(run, word, concrete(word.type), node);
  const { type } = word;
  if (
    !isInteger(offset) ||
    !isInteger(count) ||
    offset.min < 0 ||
    count.min < 1 ||
    offset.min + count.min > type.width ||
    type.kind === 'float'
  )
    return unknown(type, node, word.size);
  const bits = rangeBits({ offset: offset.min, width: count.min });
  const [subject] = node.args;
  const use = maskUse(run, word, subject, bits, insert ? 'set' : 'select');
  const named = constant(bits, intType(type.width, false), node);
  place(run, named, node.callee, 'operator').bitwise = true;
  for (const { origin } of [named, offset, count])
    markMask(run, origin, { ...use, bits: bits << BigInt(use.shift) });
  if (insert) {
    const field = shift(
      run,
      select(run, convert(run, insert, type, node), node.args[1], lowBits(count.min), node),
      node.args[1],
      offset.min,
      node,
    );
    const kept = select(run, word, subject, ~bits, node);
    if (kept.slice) kept.slice.spent = true;
    const result = combine(
      run,
      { value: kept, node: subject },
      { value: field, node: node.args[1] },
      true,
      node,
    );
    // The new field overwrites the top of an earlier one.
    const lower = word.runs?.find(
      (piece) =>
        !piece.open &&
        piece.from === 0 &&
        piece.offset < offset.min &&
        endOf(piece) > offset.min &&
        endOf(piece) < offset.min + count.min,
    );
    const upper = field.runs?.at(0);
    if (result?.word && lower && upper && run.general)
      result.word.clashes = [...result.word.clashes, { kind: 'overlap', lower, upper: { ...upper, node } }];
    return result ?? unknown(type, node);
  }
  const result = shift(
    run,
    shift(run, word, subject, type.width - offset.min - count.min, node),
    subject,
    count.min - type.width,
    node,
  );
  use.outcome.slice = result.slice;
  return result;
}

function operate(run: Evaluation, operator: string, a: Scalar, b: Scalar, node: CallNode): Scalar {
  return binaryOperator(
    run,
    operator,
    { value: a, node: node.args[0] },
    { value: b, node: node.args[1] },
    node,
  );
}

function clamp(run: Evaluation, value: Scalar, low: Scalar, high: Scalar, node: Expression): Scalar {
  return limit(run, limit(run, value, low, false, node), high, true, node);
}

function toScriptInteger(run: Evaluation, value: Scalar, type: ScalarType, node: CallNode): Scalar {
  if (type === BIGINT) checkSignedWidening(run, { value, node: node.args[0] });
  const signed =
    value.type.signed &&
    !value.type.abstract &&
    value.known === undefined &&
    type === BIGINT &&
    value.min < 0;
  return signed || (type !== BIGINT && Math.abs(Number(value.known ?? 0)) > 2 ** 53)
    ? unknown(type, node)
    : convert(run, value, type, node);
}

type Intrinsic = (run: Evaluation, lanes: Scalar[], node: CallNode) => Scalar;
let intrinsics: Map<string, readonly [arity: number, Intrinsic]> | undefined;

function buildIntrinsics(): NonNullable<typeof intrinsics> {
  const rows: (readonly [string, number, Intrinsic])[] = [
    ['min fmin Math.min', 2, (run, [a, b], node) => limit(run, a, b, true, node)],
    ['max fmax Math.max', 2, (run, [a, b], node) => limit(run, a, b, false, node)],
    ['clamp', 3, (run, [value, low, high], node) => clamp(run, value, low, high, node)],
    [
      'saturate',
      1,
      (run, [value], node) => clamp(run, value, constant(0, FLOAT, node), constant(1, FLOAT, node), node),
    ],
    [
      'round roundEven rint roundf lround lroundf nearbyint',
      1,
      (run, [value], node) => round(run, value, 'nearest', node),
    ],
    ['Math.round', 1, (run, [value], node) => round(run, value, 'halfUp', node)],
    ['floor floorf Math.floor', 1, (run, [value], node) => round(run, value, 'down', node)],
    [
      'trunc Math.trunc',
      1,
      (run, [value], node) =>
        value.min < 0 && value.known !== undefined
          ? unknown(value.type, node)
          : round(run, value, 'down', node),
    ],
    ['ceil Math.ceil', 1, (run, [value], node) => round(run, value, 'up', node)],
    ['fract frac', 1, (_, [value], node) => ranged(value, 0, 1 - 2 ** -24, node)],
    [
      'abs fabs Math.abs',
      1,
      (_, [value], node) =>
        value.min >= 0 ? value : ranged(value, 0, Math.max(-value.min, value.max), node),
    ],
    ['mad fma', 3, (run, [a, b, c], node) => operate(run, '+', operate(run, '*', a, b, node), c, node)],
    [
      'rcp',
      1,
      (_, [value], node) =>
        value.known
          ? constant(Math.fround(1 / Number(value.known)), FLOAT, node)
          : unknown(FLOAT, node, value.size),
    ],
    ['Math.pow', 2, (run, [a, b], node) => operate(run, '**', a, b, node)],
    ['Math.fround', 1, (run, [value], node) => convert(run, convert(run, value, FLOAT, node), DOUBLE, node)],
    ['BigInt', 1, (run, [value], node) => toScriptInteger(run, value, BIGINT, node)],
    [
      'Number',
      1,
      (run, [value], node) =>
        value.type === BIGINT ? toScriptInteger(run, value, ABSTRACT_INT, node) : value,
    ],
    [
      'bitfieldExtract extractBits extract_bits BitFieldExtract',
      3,
      (run, [word, offset, count], node) => bitField(run, word, undefined, offset, count, node),
    ],
    [
      'bitfieldInsert insertBits insert_bits',
      4,
      (run, [word, insert, offset, count], node) => bitField(run, word, insert, offset, count, node),
    ],
    [
      'Math.imul',
      2,
      (run, lanes, node) => {
        const [a, b] = lanes.map((lane) => convert(run, lane, I32, node));
        for (const lane of lanes) markUse(run, lane, 'a multiplier');
        return isInteger(a) && isInteger(b)
          ? constant(BigInt.asIntN(32, a.known * b.known), I32, node)
          : unknown(I32, node).with({ hashed: true });
      },
    ],
    [
      'quantizeToF16',
      1,
      (run, [value], node) => {
        checkHalfRange(run, value, node);
        return unknown(FLOAT, node, value.size);
      },
    ],
  ];
  return new Map(
    rows.flatMap(([names, arity, apply]) => names.split(' ').map((name) => [name, [arity, apply]] as const)),
  );
}

/** Functions of floats that write to no argument and move no bits. */
const PURE =
  /^(?:dot|cross|length|normalize|mix|lerp|pow|sqrt|exp2?|log2?|sin|cos|step|smoothstep|mul|reflect|distance)$/;

/** The standard functions that packing code uses. Undefined for any other name. */
export function callIntrinsic(
  run: Evaluation,
  name: string,
  args: readonly Value[],
  node: CallNode,
): Value | undefined {
  const intrinsic = (intrinsics ??= buildIntrinsics()).get(name);
  if (intrinsic?.[0] === args.length)
    return lanewise(run, args, node, (lanes) => intrinsic[1](run, lanes, node));
  if (name === 'select' && args.length === 3 && run.language !== 'script') {
    const [test, whenTrue, whenFalse] =
      run.language === 'hlsl' || run.language === 'slang' ? args : [args[2], args[1], args[0]];
    const { known } = asScalar(test, node);
    return pick(run, test, known === undefined ? undefined : Boolean(known), whenTrue, whenFalse, node);
  }
  const places =
    name === 'dot' && args.length === 2
      ? args.find(
          (argument) =>
            argument.kind === 'lanes' &&
            argument.items.every((lane) => lane.kind === 'scalar' && isInteger(lane)),
        )
      : undefined;
  const products = places && lanewise(run, args, node, ([a, b]) => operate(run, '*', a, b, node));
  if (products?.kind === 'lanes')
    return lanesOf(products, products.items.length, node).reduce((sum, term) =>
      operate(run, '+', sum, term, node),
    );
  if (!PURE.test(name) || run.language === 'script') return undefined;
  for (const argument of args)
    eachScalar(argument, (lane) => lane.traits.doubt && (lane.traits.doubt.withdrawn = true));
  return unknown(FLOAT, node, 0);
}
