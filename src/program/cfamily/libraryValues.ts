import { largestValue, BF16, F16, F32, F64 } from '../../codec/floats';
import type { FloatFormat } from '../../codec/layout';
import {
  BFLOAT,
  BOOL,
  DOUBLE,
  FLOAT,
  HALF,
  I32,
  intType,
  U32,
  U64,
  type ScalarType,
} from '../../syntax/scalarType';
import { vectorOf, type Type } from '../types';
import type { Scalar } from '../operations';

// The constants and variables that languages and their standard libraries provide.

export interface Known {
  readonly value: Scalar;
  readonly type: ScalarType;
}

function formatOf(type: ScalarType): FloatFormat {
  return type === BFLOAT ? BF16 : type.width === 16 ? F16 : type.width === 32 ? F32 : F64;
}

/** A member of `numeric_limits<type>`, or Slang's name for it. */
export function limitOf(type: ScalarType, name: string): Known | undefined {
  if (type.kind === 'float') {
    const format = formatOf(type);
    const largest = largestValue(format);
    const smallest = 2 ** (1 - format.bias);
    if (name === 'digits') return { value: BigInt(format.fractionBits + 1), type: I32 };
    const values = new Map([
      ['max', largest],
      ['maxValue', largest],
      ['lowest', -largest],
      ['minValue', -largest],
      ['min', smallest],
      ['denorm_min', smallest * 2 ** -format.fractionBits],
      ['epsilon', 2 ** -format.fractionBits],
      ['infinity', Infinity],
      ['quiet_NaN', NaN],
    ]);
    return values.has(name) ? { value: values.get(name)!, type } : undefined;
  }
  if (type.kind !== 'int') return undefined;
  const digits = BigInt(type.width - Number(type.signed));
  if (name === 'digits') return { value: digits, type: I32 };
  if (name === 'is_signed') return { value: BigInt(type.signed), type: BOOL };
  if (/^max(?:Value)?$/.test(name)) return { value: (1n << digits) - 1n, type };
  return /^(?:min(?:Value)?|lowest)$/.test(name)
    ? { value: type.signed ? -(1n << digits) : 0n, type }
    : undefined;
}

const LIMIT_TYPES: Readonly<Record<string, ScalarType | undefined>> = {
  SCHAR: intType(8, true),
  UCHAR: intType(8, false),
  SHRT: intType(16, true),
  USHRT: intType(16, false),
  INT: I32,
  UINT: U32,
  LLONG: intType(64, true),
  ULLONG: U64,
  SIZE: U64,
  HALF: HALF,
  FLT: FLOAT,
  DBL: DOUBLE,
};

const LIMIT_NAMES: Readonly<Record<string, string>> = {
  MAX: 'max',
  MIN: 'min',
  EPSILON: 'epsilon',
  TRUE_MIN: 'denorm_min',
  MANT_DIG: 'digits',
};

const MATHS: Readonly<Record<string, number | undefined>> = {
  E: Math.E,
  LOG2E: Math.LOG2E,
  LOG10E: Math.LOG10E,
  LN2: Math.LN2,
  LN10: Math.LN10,
  PI: Math.PI,
  PI_2: Math.PI / 2,
  PI_4: Math.PI / 4,
  '1_PI': 1 / Math.PI,
  '2_PI': 2 / Math.PI,
  SQRT2: Math.SQRT2,
  SQRT1_2: Math.SQRT1_2,
};

/** A macro of `<limits.h>`, `<stdint.h>`, `<float.h>` or `<math.h>`. */
export function standardMacro(name: string): Known | undefined {
  if (name === 'CHAR_BIT') return { value: 8n, type: I32 };
  if (name === 'INFINITY' || name === 'NAN') return { value: name === 'NAN' ? NaN : Infinity, type: FLOAT };
  if (name === 'MAXFLOAT' || name === 'MAXHALF') return limitOf(name === 'MAXHALF' ? HALF : FLOAT, 'max');
  const [, constant, single] = /^M_([A-Z\d_]+?)(_F)?$/.exec(name) ?? [];
  const value = constant ? MATHS[constant] : undefined;
  if (value) return single ? { value: Math.fround(value), type: FLOAT } : { value, type: DOUBLE };
  const [, prefix, width, limit] =
    /^([A-Z]+?)(8|16|32|64|)_(MAX|MIN|EPSILON|TRUE_MIN|MANT_DIG)$/.exec(name) ?? [];
  const type = !width
    ? prefix && LIMIT_TYPES[prefix]
    : /^U?INT$/.test(prefix) && intType(Number(width), prefix === 'INT');
  const known = type ? limitOf(type, LIMIT_NAMES[limit]) : undefined;
  return known && known.type.kind === 'int' && known.type.width < 32 ? { ...known, type: I32 } : known;
}

const GLSL_VARIABLES: readonly (readonly [RegExp, Type])[] = [
  [/^gl_(?:FragCoord|Position|FragColor|Color)$/, vectorOf(FLOAT, 4)],
  [/^gl_(?:TessCoord|BaryCoord\w*|\w+Ray(?:Origin|Direction)\w+)$/, vectorOf(FLOAT, 3)],
  [/^gl_(?:PointCoord|SamplePosition)$/, vectorOf(FLOAT, 2)],
  [/^gl_(?:FragDepth|PointSize|HitT\w+|RayT\w+)$/, FLOAT],
  [
    /^gl_(?:(?:Global|Local)InvocationID|WorkGroup(?:ID|Size)|NumWorkGroups|Launch(?:ID|Size)\w+)$/,
    vectorOf(U32, 3),
  ],
  [/^gl_Subgroup\w+Mask$/, vectorOf(U32, 4)],
  [/^gl_(?:LocalInvocationIndex|Subgroup(?:Size|ID|InvocationID)|NumSubgroups|HitKind\w+|ViewID_OVR)$/, U32],
  [/^gl_(?:FrontFacing|HelperInvocation)$/, BOOL],
  [/^gl_(?:\w+(?:ID|Index)(?:EXT|NV|ARB)?|Layer|Base(?:Vertex|Instance)\w*)$/, I32],
];

export function stageVariable(name: string): { type: Type; writable: boolean } | undefined {
  const type = name.startsWith('gl_')
    ? GLSL_VARIABLES.find(([pattern]) => pattern.test(name))?.[1]
    : undefined;
  return (
    type && {
      type,
      writable: /^gl_(?:Position|FragColor|FragDepth|PointSize|Layer|ViewportIndex|PrimitiveID)$/.test(name),
    }
  );
}
