import { BOOL, DOUBLE, FLOAT, I32, intType, type ScalarType } from '../../../syntax/scalarType';
import type { Expression, Primitive, Statement } from '../../operations';
import { isScalar, type StructType } from '../../types';
import { dereference } from '../access';
import { assign } from '../assignments';
import { construct, keep, load, primitive, sequence, supplied } from '../build';
import { convert, convertLanes } from '../conversions';
import { promotedScalar } from '../promotions';
import { guessAlike } from '../operands';
import { isNumeric, withScalar } from '../shapes';
import {
  hidesLanes,
  laneLibrary,
  reduced,
  type Make,
  filled,
  lanes,
  library,
  step,
  typeArgument,
  type Builtin,
  type Lanes,
  type Row,
  type Use,
} from './builtin';

/** As a row, but C also has each name with an `f`, for floats. */
type FloatRow = readonly [string, number, Make];

function direct(name: Primitive): Make {
  return (use) => step(use, name, use.args, use.site);
}

function test(name: Primitive): Make {
  return ({ args, type, site }) => primitive(name, 'wrap', args, withScalar(type, BOOL), site);
}

function rounded({ scope, args, type }: Lanes, site: Lanes['site']): Expression {
  return primitive(...scope.rules.round, args, type, site);
}

/** Gives the second of two results through an `out` or pointer argument, or in WGSL as a struct with the first. */
function twoResults(
  second: string,
  split: (use: Lanes, value: Expression) => [Expression, Expression],
  kind: ScalarType | 'float',
): Builtin {
  return (use) =>
    use.args.length < 1
      ? undefined
      : lanes(kind, (given) => {
          const { scope, site, inner } = given;
          const steps: Statement[] = [];
          const parts = split(given, load(keep(given.args[0], steps)));
          const target = use.args.at(1);
          if (target) {
            steps.push(
              assign(
                scope,
                target.type.kind === 'pointer' ? dereference(scope, target, inner) : target,
                parts[1],
                inner,
              ),
            );
            return sequence(steps, { ...parts[0], site });
          }
          const members = ['fract', second].map((name, at) => ({ name, type: parts[at].type, site: inner }));
          const type: StructType = { kind: 'struct', name: use.name, union: false, members };
          return sequence(steps, construct(parts, type, site));
        })({ ...use, args: use.args.slice(0, 1) });
}

/** value × 2^exponent. The product is taken in doubles, where the power can't overflow before the result does. */
function scaled(use: Lanes, value: Expression, exponent: Expression, site: Lanes['site']): Expression {
  const { scope, inner, scalar } = use;
  const wide = { ...use, type: withScalar(use.type, DOUBLE) };
  const power = step(wide, 'exp2', [convert(scope, exponent, wide.type)]);
  const result = step(wide, 'multiply', [convertLanes(scope, value, DOUBLE), power], inner);
  return convertLanes(scope, result, scalar, site);
}

function splitWhole(use: Lanes, value: Expression): [Expression, Expression] {
  const whole = step(use, 'truncate', [value]);
  return [step(use, 'subtract', [value, whole]), whole];
}

function splitExponent(use: Lanes, value: Expression): [Expression, Expression] {
  const type = withScalar(use.type, I32);
  const exponent = primitive('exponent', use.scope.rules.floatFunctions, [value], type, use.inner);
  return [scaled(use, value, primitive('negate', 'wrap', [exponent], type, use.inner), use.inner), exponent];
}

function loadExponent(kind: ScalarType | 'float'): Builtin {
  return (use) => {
    const exponent = guessAlike(use.scope, [use.args[1]], I32)![0];
    if (!isNumeric(exponent.type)) return undefined;
    const value = isScalar(use.args[0].type)
      ? convert(use.scope, use.args[0], withScalar(exponent.type, use.args[0].type))
      : use.args[0];
    return lanes(kind, (given) => scaled(given, given.args[0], exponent, use.site))({
      ...use,
      args: [value],
    });
  };
}

function toInteger(name: Primitive): Make {
  return (use) => convertLanes(use.scope, step(use, name, use.args), intType(64, true), use.site);
}

function squared(use: Lanes, value: Expression): Expression {
  return step(use, 'pow', [step(use, 'abs', [value]), filled(use, 2)]);
}

const SAME_NAME =
  'floor ceil sqrt cbrt exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh';

const FLOAT_ROWS: readonly FloatRow[] = [
  ...SAME_NAME.split(' ').map((name): FloatRow => [name, 1, direct(name as Primitive)]),
  ['trunc', 1, direct('truncate')],
  ['round', 1, (use) => rounded(use, use.site)],
  ['roundEven rint nearbyint', 1, direct('roundEven')],
  ['lround llround', 1, toInteger('roundAway')],
  ['lrint llrint', 1, toInteger('roundEven')],
  ['fabs', 1, direct('abs')],
  ['fmin', 2, direct('min')],
  ['fmax', 2, direct('max')],
  ['pow powr', 2, direct('pow')],
  ['atan atan2', 2, direct('atan2')],
  ['copysign', 2, direct('copySign')],
  ['fmod', 2, direct('remainder')],
  ['fma', 3, direct('fma')],
  ['inversesqrt inverseSqrt rsqrt', 1, direct('inverseSqrt')],
  ['exp10', 1, (use) => step(use, 'pow', [filled(use, 10), use.args[0]], use.site)],
  [
    'hypot',
    2,
    (use) =>
      step(
        use,
        'sqrt',
        [
          step(
            use,
            'add',
            use.args.map((each) => squared(use, each)),
          ),
        ],
        use.site,
      ),
  ],
  ['isnan isNan', 1, test('isNan')],
  ['isinf isInf', 1, test('isInfinite')],
  [
    'isfinite',
    1,
    (use) =>
      test('less')({ ...use, args: [step(use, 'abs', use.args), supplied(Infinity, use.scalar, use.inner)] }),
  ],
  [
    'signbit',
    1,
    (use) =>
      test('less')({ ...use, args: [step(use, 'copySign', [filled(use, 1), use.args[0]]), filled(use, 0)] }),
  ],
];

const SHADER_ROWS: readonly FloatRow[] = [
  ['fract frac', 1, laneLibrary('fract')],
  ['mod', 2, laneLibrary('floorModulo')],
  ['lerp', 3, laneLibrary('mix')],
  ['step', 2, laneLibrary('step')],
  ['smoothstep', 3, laneLibrary('smoothstep')],
  ['normalize', 1, laneLibrary('normalize')],
  ['cross', 2, laneLibrary('cross')],
  ['reflect', 2, laneLibrary('reflect')],
  ['faceforward faceForward', 3, laneLibrary('faceForward')],
  ['length', 1, reduced('length')],
  ['distance', 2, reduced('distance')],
  ['determinant', 1, reduced('determinant')],
  [
    'saturate',
    1,
    (use) => library('clamp', [use.args[0], filled(use, 0), filled(use, 1)], use.type, use.site),
  ],
  ['rcp', 1, (use) => step(use, 'divide', [filled(use, 1), use.args[0]], use.site)],
  ['radians', 1, (use) => step(use, 'multiply', [use.args[0], filled(use, Math.PI / 180)], use.site)],
  ['degrees', 1, (use) => step(use, 'multiply', [use.args[0], filled(use, 180 / Math.PI)], use.site)],
  ['matrixCompMult', 2, direct('multiply')],
  [
    'length_squared length2',
    1,
    ({ args, scalar, site }) => {
      const steps: Statement[] = [];
      const value = load(keep(args[0], steps));
      return sequence(steps, library('dot', [value, value], scalar, site));
    },
  ],
];

function folded(name: Primitive): Builtin {
  const apply = lanes('number', (use) =>
    use.args.reduce((a, b, at) => step(use, name, [a, b], at === use.args.length - 1 ? use.site : use.inner)),
  );
  // `std::max({a, b, c})` takes a list.
  return (use) => {
    const [first] = use.args;
    const args =
      use.args.length === 1 && first.op === 'construct' && first.type.kind === 'array'
        ? first.operands
        : use.args;
    return args.length > 1 ? apply({ ...use, args }) : undefined;
  };
}

function absolute(use: Use): Expression | undefined {
  const { scope } = use;
  const [value] = guessAlike(scope, use.args, FLOAT)!;
  const promotes = scope.rules.language === 'cpp' && isScalar(value.type);
  const operand = promotes ? convertLanes(scope, value, promotedScalar(scope, value)) : value;
  // In C, `abs` takes an `int` whatever it is given.
  return lanes(
    'number',
    direct('abs'),
  )({ ...use, args: [scope.rules.floatOverloads ? operand : convert(scope, value, I32)] });
}

function sign(use: Lanes): Expression {
  if (!use.scope.rules.likeHlsl) return step(use, 'sign', use.args, use.site);
  return convertLanes(use.scope, step(use, 'sign', use.args), I32, use.site);
}

function circleConstant(turns: number): Builtin {
  return (use) => {
    const type = typeArgument(use);
    return type?.kind === 'float'
      ? convertLanes(use.scope, supplied(turns * Math.PI, DOUBLE, use.site), type)
      : undefined;
  };
}

/** A function that mixes lanes can't guess how many an unknown value has. */
function ofKnownShape(name: string, builtin: Builtin): Builtin {
  const mixes = /^(?:normalize|cross|reflect|face|length|distance|determinant)/.test(name);
  return (use) => (mixes && use.args.every(hidesLanes) ? undefined : builtin(use));
}

function floatRows(suffix: string, kind: ScalarType | 'float'): Row[] {
  const rows: Row[] = [
    ...FLOAT_ROWS.map(([names, arity, make]): Row => [names, arity, lanes(kind, make)]),
    ['modf', 'any', twoResults('whole', splitWhole, kind)],
    ['frexp', 'any', twoResults('exp', splitExponent, kind)],
    ['ldexp scalbn', 2, loadExponent(kind)],
  ];
  return rows.map(([names, arity, builtin]) => [names.replace(/\S+/g, `$&${suffix}`), arity, builtin]);
}

export const MATHS: readonly Row[] = [
  ...floatRows('', 'float'),
  ...floatRows('f', FLOAT),
  ...SHADER_ROWS.map(([names, arity, make]): Row => [
    names,
    arity,
    ofKnownShape(names, lanes('float', make)),
  ]),
  ['min min3', 'any', folded('min')],
  ['max max3', 'any', folded('max')],
  ['clamp', 3, lanes('number', laneLibrary('clamp'))],
  ['abs labs llabs', 1, absolute],
  ['sign', 1, lanes('number', sign)],
  ['pi', 0, circleConstant(1)],
  ['two_pi', 0, circleConstant(2)],
  ['half_pi', 0, circleConstant(0.5)],
];
