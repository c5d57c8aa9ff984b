import { componentNames } from '../../../codec/decode';
import { DEFAULT_ROUNDING } from '../../../codec/encode';
import { ROUNDING } from '../../../codec/builtins';
import type { Layout } from '../../../codec/layout';
import { DOUBLE, FLOAT, HALF, intType, U32, U64, type ScalarType } from '../../../syntax/scalarType';
import { implicitAt, type Site } from '../../../syntax/source';
import { builtinCoding, layoutNamed, type BuiltinCoding } from '../../codings';
import type { Coding, Expression, Statement } from '../../operations';
import { isScalar, scalarOf, UNKNOWN, vectorOf, type Type } from '../../types';
import { assign } from '../assignments';
import { assume, construct, keep, load, sequence, unknownValue, zero } from '../build';
import { concrete, convert, convertLanes, partAt } from '../conversions';
import { edgeFor } from '../edges';
import { earlierGuess, guess, swizzledLanes } from '../guesses';
import { constructNumbers } from '../numberConstructors';
import { measure } from '../placement';
import type { Scope } from '../scope';
import { isNumeric, laneCount, lanesOf, withScalar, type NumericType } from '../shapes';
import { library, typeArgument, type Builtin, type Row, type Use } from './builtin';

const HALF_RESULT = /(?:Half|Float16|_half|asfloat16|unpackFloat2x16)$/;

function twoWords(): Coding {
  return { by: 'builtin', layout: layoutNamed('x:uint32 y:uint32'), rounding: DEFAULT_ROUNDING, wraps: true };
}

function coded(
  scope: Scope,
  op: 'encode' | 'decode',
  coding: Coding,
  operand: Expression,
  type: Type,
  site: Site,
): Expression {
  const edge = edgeFor(
    scope,
    [operand],
    op === 'encode' && coding.layout.width < 64 && coding.layout.id !== 'float32'
      ? scope.rules.floatArithmetic
      : 'wrap',
  );
  return { op, coding, edge, operand, type, site };
}

function isIntegerLayout({ fields, step }: Layout): boolean {
  return !step && /^[us]int$/.test(fields[0].kind);
}

function laneScalar({ layout, name = '' }: Coding): ScalarType {
  const [{ width, kind }] = layout.fields;
  if (!isIntegerLayout(layout)) return width === 64 ? DOUBLE : FLOAT;
  // GLSL's and GLM's give lanes as wide as the fields, and the others say so if theirs have 16 bits.
  const own = /(?:Uint|Int)\dx\d+$/.test(name) ? width : name.endsWith('16') ? 16 : 32;
  return intType(own, kind === 'sint');
}

/** The operand with the scalar type that a built-in takes. Any concrete integer type will do for another. */
function operandAs(scope: Scope, value: Expression, scalar: ScalarType, count: number): Expression {
  const own = scalarOf(value.type);
  const keeps = scalar.kind === 'int' && own?.kind === 'int' && !own.abstract && count > 1;
  return convert(scope, value, lanesOf(keeps ? own : scalar, count));
}

/** The lanes of the operand of a built-in that converts each by itself. */
function eachCount(scope: Scope, value: Expression): number {
  return value.type === UNKNOWN
    ? (swizzledLanes(value) ?? laneCount(earlierGuess(scope, value) ?? UNKNOWN))
    : laneCount(value.type);
}

function eachOperand(scope: Scope, value: Expression, scalar: ScalarType): Expression {
  return isNumeric(value.type)
    ? convertLanes(scope, value, scalar)
    : convert(scope, value, lanesOf(scalar, eachCount(scope, value)));
}

function encodeWith(
  { scope, name, args, site }: Use,
  { coding, builtin }: BuiltinCoding,
): Expression | undefined {
  const { layout } = coding;
  const signed = builtin.signedWord || (name.startsWith('packInt') && !builtin.languages.includes('slang'));
  const word = name === 'f32tof16' ? U32 : intType(layout.width, signed);
  const scalar = laneScalar(coding);
  if (builtin.form === 'each') {
    const given =
      args[0].type === UNKNOWN && earlierGuess(scope, args[0]) ? guess(scope, args[0], FLOAT) : args[0];
    if (name.startsWith('as') && /int|bool/.test(scalarOf(given.type)?.kind ?? ''))
      return convertLanes(scope, given, word, site);
    const operand = eachOperand(scope, given, scalar);
    return coded(scope, 'encode', coding, operand, withScalar(operand.type, word), site);
  }
  const count = componentNames(layout).length;
  if (args.length > 1 && args.length !== count) return undefined;
  const given =
    args.length > 1 ? constructNumbers(scope, vectorOf(scalar, count), args, implicitAt(site)) : args[0];
  return coded(scope, 'encode', coding, operandAs(scope, given, scalar, count), word, site);
}

function decodeWith(
  { scope, name, args: [given], site }: Use,
  { coding, builtin }: BuiltinCoding,
): Expression {
  const { layout } = coding;
  const own = scalarOf(given.type);
  if (name.startsWith('as') && own?.kind === 'float') return convertLanes(scope, given, own, site);
  const width = name === 'f16tof32' ? 32 : layout.width;
  const word = intType(
    width,
    own?.kind === 'int' && !own.abstract ? own.signed && builtin.form === 'each' : name.startsWith('int'),
  );
  const operand = builtin.form === 'each' ? eachOperand(scope, given, word) : convert(scope, given, word);
  const scalar = laneScalar(coding);
  const type =
    builtin.form === 'each'
      ? withScalar(operand.type, scalar)
      : lanesOf(scalar, componentNames(layout).length);
  const value = coded(scope, 'decode', coding, operand, type, site);
  return HALF_RESULT.test(name) ? convertLanes(scope, value, HALF) : value;
}

function splitDouble({ scope, args, site }: Use, coding: Coding): Expression {
  const word = coded(scope, 'encode', coding, convert(scope, args[0], DOUBLE), U64, site);
  return coded(scope, 'decode', twoWords(), word, vectorOf(U32, 2), implicitAt(site));
}

function joinDouble({ scope, args, site }: Use, coding: Coding): Expression | undefined {
  const pair = vectorOf(U32, 2);
  if (args.length > 2 || (args.length === 2 && args.some(({ type }) => laneCount(type) > 1)))
    return undefined;
  const halves =
    args.length === 1
      ? convert(scope, args[0], pair)
      : construct(
          args.map((each) => convert(scope, each, U32)),
          pair,
          implicitAt(site),
        );
  return coded(
    scope,
    'decode',
    coding,
    coded(scope, 'encode', twoWords(), halves, U64, implicitAt(site)),
    DOUBLE,
    site,
  );
}

/** HLSL's `asuint(value, out low, out high)`. */
function storeHalves(use: Use, coding: Coding): Expression {
  const steps: Statement[] = [];
  const halves = keep(splitDouble(use, { ...coding, layout: layoutNamed('float64') }), steps);
  use.args
    .slice(1)
    .forEach((target, at) =>
      steps.push(assign(use.scope, target, load(partAt(halves, at)), implicitAt(target.site))),
    );
  return sequence(steps, zero(UNKNOWN, use.site));
}

export function callPacking(use: Use): Expression | undefined {
  const { scope, name, args, site } = use;
  const found = builtinCoding(name, scope.rules.language);
  if (!found || !args.length) return undefined;
  const { coding, builtin } = found;
  if (name === 'asuint' && args.length === 3)
    return laneCount(args[0].type) === 1 ? storeHalves(use, coding) : undefined;
  if (builtin.form === 'twoWords')
    return builtin.direction === 'encode' ? splitDouble(use, coding) : joinDouble(use, coding);
  if (builtin.form === 'dot') {
    const operands = args.map((each) => decodeWith({ ...use, args: [each] }, found));
    return args.length === 2 ? library('dot', operands, laneScalar(coding), implicitAt(site)) : undefined;
  }
  if (builtin.direction === 'encode')
    return args.length > 1 && builtin.form === 'each' ? undefined : encodeWith(use, found);
  return args.length === 1 ? decodeWith(use, found) : undefined;
}

/** The words that an unknown value is taken as when its bytes are read as `type`. */
function likeliestSource(type: Type, size: number | undefined): NumericType | undefined {
  const scalar = scalarOf(type);
  if (!scalar || !size) return undefined;
  return scalar.width >= 32 ? withScalar(type, intType(scalar.width, false)) : intType(8 * size, false);
}

function reinterpreted({ scope, name, args: [given], site }: Use, type: Type): Expression {
  const size = measure(scope, type)?.size;
  const likeliest = given.type === UNKNOWN ? likeliestSource(type, size) : undefined;
  const fits = (earlier: Type): boolean => measure(scope, earlier)?.size === size;
  const earlier = earlierGuess(scope, given);
  // What is read as an integer may be a float or another integer, so nothing is said of its format.
  const typed = !likeliest
    ? given
    : scalarOf(type)?.kind === 'int' && scalarOf(type)!.width >= 32 && !(earlier && fits(earlier))
      ? assume(given, likeliest, true)
      : guess(scope, given, likeliest, fits);
  // Only `bitcast<u32>` takes an abstract integer as it is.
  const unsigned =
    scalarOf(type) === U32 && scalarOf(typed.type)?.abstract && scalarOf(typed.type)?.kind === 'int';
  const operand = unsigned ? convertLanes(scope, typed, U32) : concrete(scope, typed);
  if (type === UNKNOWN) return assume(operand, type, false);
  if (size === undefined || measure(scope, operand.type)?.size !== size) {
    return unknownValue(
      `the two types of this ${name} are not known to be of one size`,
      [operand],
      type,
      site,
    );
  }
  return { op: 'reinterpret', name, edge: edgeFor(scope, [operand], 'wrap'), operand, type, site };
}

/** GLSL's `pack32`, whose number is the result's width, and `unpack8`, whose number is each lane's. */
const regroup: Builtin = (use) => {
  const width = Number(/\d+/.exec(use.name)![0]);
  const unpacks = use.name.startsWith('un');
  const [given] = use.args;
  const value = given.type === UNKNOWN && unpacks ? guess(use.scope, given, width === 32 ? U64 : U32) : given;
  const scalar = scalarOf(value.type);
  if (scalar?.kind !== 'int' || isScalar(value.type) !== unpacks || (unpacks && scalar.width <= width))
    return undefined;
  return reinterpreted(
    { ...use, args: [value] },
    lanesOf(intType(width, scalar.signed), unpacks ? scalar.width / width : 1),
  );
};

function quantize({ scope, name, args, site }: Use): Expression {
  const operand = eachOperand(scope, args[0], FLOAT);
  const coding: Coding = { by: 'builtin', layout: layoutNamed('float16'), rounding: ROUNDING.wgsl };
  const bits = coded(
    scope,
    'encode',
    { ...coding, name },
    operand,
    withScalar(operand.type, intType(16, false)),
    site,
  );
  return coded(scope, 'decode', coding, bits, operand.type, implicitAt(site));
}

export const CASTS: readonly Row[] = [
  ['bitcast as_type bit_cast reinterpret', 1, (use) => reinterpreted(use, typeArgument(use) ?? UNKNOWN)],
  ['pack16 pack32 pack64 unpack8 unpack16 unpack32', 1, regroup],
  ['quantizeToF16', 1, quantize],
];
