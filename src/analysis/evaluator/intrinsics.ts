import { ABSTRACT_INT, BIGINT, DOUBLE, FLOAT, I32, type ScalarType } from '../../syntax/scalarType';
import type { CallNode } from '../../syntax/tree';
import { checkHalfRange } from '../faults/constants';
import { checkSignedWidening } from '../faults/signedResult';
import { loosen } from '../values/join';
import { asScalar, lanesOf, sizeOf } from '../values/parts';
import { constant, eachScalar, isInteger, unknown, type Scalar, type Value } from '../values/value';
import { bitField } from './bitFieldCalls';
import { pick } from './choices';
import { convert } from './convert';
import type { Evaluation } from './evaluation';
import { lanewise } from './lanes';
import { binaryOperator } from './operators';
import { clamp, limit, ranged, round } from './ranges';
import { markUse } from './roles';

function operate(run: Evaluation, operator: string, a: Scalar, b: Scalar, node: CallNode): Scalar {
  return binaryOperator(
    run,
    operator,
    { value: a, node: node.args[0] },
    { value: b, node: node.args[1] },
    node,
  );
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
        value.min >= 0 && value.known !== 0 ? value : ranged(value, 0, Math.max(-value.min, value.max), node),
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
    [
      'sin cos Math.sin Math.cos',
      1,
      (_, [value], node) =>
        Object.assign(ranged(value, -1, 1, node), { type: value.type.kind === 'float' ? value.type : FLOAT }),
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
      'quantizeToF16 Math.f16round',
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
  /^(?:dot|cross|length|normalize|mix|lerp|pow|sqrt|exp2?|log2?|step|smoothstep|mul|reflect|distance)$/;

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
  const atomic = /^(?:atomic|Interlocked|atomic_fetch_)(and|or|xor)(?:_explicit)?$/i
    .exec(name)?.[1]
    .toLowerCase();
  if (atomic && args.length > 1) {
    operate(
      run,
      atomic === 'and' ? '&' : atomic === 'or' ? '|' : '^',
      asScalar(loosen(args[0]), node),
      asScalar(args[1], node),
      node,
    );
    return undefined;
  }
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
  if (!PURE.test(name) || !args.length || run.language === 'script') return undefined;
  for (const argument of args)
    eachScalar(argument, (lane) => lane.traits.doubt && (lane.traits.doubt.withdrawn = true));
  return name === 'normalize'
    ? ranged(unknown(FLOAT, node, sizeOf(args[0])), -1, 1, node)
    : unknown(FLOAT, node, 0);
}
