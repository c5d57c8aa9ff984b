import { F32, floatWidth, largestFiniteBits, nanBits } from '../codec/floats';
import type { FloatFormat } from '../codec/layout';
import { bitsLiteral as literal, type Dialect } from './dialect';
import { mask, operand } from './text';

/** The bodies of two functions: one from `value` to bits, and one from `bits` to a value. */
export interface Conversion {
  readonly encode: readonly string[];
  readonly decode: readonly string[];
}

const INFINITY = '0x7F800000u';

export function srgbConversion(dialect: Dialect): Conversion {
  const { float } = dialect;
  return {
    encode: [
      dialect.returnIf(`value >= ${float(1)}`, float(1)),
      dialect.returnIf(`value <= ${float(0.0031308)}`, `value * ${float(12.92)}`),
      `return ${float(1.055)} * pow(value, ${float(1)} / ${float(2.4)}) - ${float(0.055)};`,
    ],
    decode: [
      dialect.returnIf(`value <= ${float(0.04045)}`, `value / ${float(12.92)}`),
      `return pow((value + ${float(0.055)}) / ${float(1.055)}, ${float(2.4)});`,
    ],
  };
}

/** Works on the bits of the f32, so a GPU that flushes subnormals gives the same result. */
export function smallFloatConversion(dialect: Dialect, format: FloatFormat): Conversion {
  const uint = (name: string, value: string): string => dialect.constant(dialect.type('uint'), name, value);
  const { signed, fractionBits, bias } = format;
  const top = floatWidth(format) - 1;
  const dropped = F32.fractionBits - fractionBits;
  const rebias = (F32.bias - bias) << F32.fractionBits;
  const largest = largestFiniteBits(format);
  const sign = signed ? 'signBit | ' : '';
  const subnormalScale = dialect.float(2 ** (bias - 1 + fractionBits));
  const subnormalCode = dialect.make('uint', dialect.apply('round', `abs(value) * ${subnormalScale}`));
  const subnormalValue = `${dialect.make('float', 'magnitude')} / ${subnormalScale}`;
  const asFloat = (bits: string): string => dialect.apply('bitsFloat', signed ? sign + operand(bits) : bits);
  const encode = [
    uint('bits', dialect.apply('floatBits', 'value')),
    uint('magnitude', 'bits & 0x7FFFFFFFu'),
    dialect.returnIf(`magnitude > ${INFINITY}`, literal(nanBits(format))) + ' // NaN',
    ...(signed
      ? [uint('signBit', `(bits >> 31) << ${top}`)]
      : [
          dialect.returnIf('bits != magnitude', '0u') + ' // negative',
          dialect.returnIf(`bits == ${INFINITY}`, literal(largest + 1n)) + ' // infinity',
        ]),
    ...(rebias
      ? [
          dialect.returnIf(`magnitude < ${literal(rebias + 0x800000)}`, sign + subnormalCode) +
            ' // subnormal',
        ]
      : []),
    uint('odd', `(magnitude >> ${dropped}) & 1u`),
    uint(
      'rounded',
      `magnitude${rebias ? ` - ${literal(rebias)}` : ''} + ${literal(mask(dropped - 1))} + odd`,
    ),
    `return ${sign}min(rounded >> ${dropped}, ${literal(signed ? largest + 1n : largest)});`,
  ];
  if (!rebias) return { encode, decode: [`return ${dialect.apply('bitsFloat', `bits << ${dropped}`)};`] };
  return {
    encode,
    decode: [
      ...(signed ? [uint('signBit', `(bits >> ${top}) << 31`)] : []),
      uint('magnitude', `bits & ${literal(mask(signed ? top : top + 1))}`),
      dialect.returnIf(`magnitude > ${literal(largest)}`, asFloat(`${INFINITY} | (magnitude << ${dropped})`)),
      dialect.returnIf(
        `magnitude < ${literal(1 << fractionBits)}`,
        signed ? asFloat(dialect.apply('floatBits', subnormalValue)) : subnormalValue,
      ),
      `return ${asFloat(`(magnitude << ${dropped}) + ${literal(rebias)}`)};`,
    ],
  };
}

/** Between an f32 and the two words of a double. The exponent biases differ by 1023 - 127 = 896. */
export function doubleConversion(dialect: Dialect): Conversion {
  const uint = (name: string, value: string): string => dialect.constant(dialect.type('uint'), name, value);
  const words = (source: string, rebias: string): string =>
    dialect.make('wide', `${source} << 29, signBit | ((${source} >> 3) + (${rebias} << 20))`);
  return {
    encode: [
      uint('bits', dialect.apply('floatBits', 'value')),
      uint('signBit', 'bits & 0x80000000u'),
      uint('magnitude', 'bits & 0x7FFFFFFFu'),
      dialect.returnIf('magnitude == 0u', dialect.make('wide', '0u, signBit')),
      dialect.returnIf(`magnitude >= ${INFINITY}`, words('magnitude', '1792u')),
      dialect.returnIf('magnitude >= 0x800000u', words('magnitude', '896u')),
      '// A subnormal is an integer times 2^-149.',
      uint('whole', dialect.apply('floatBits', dialect.make('float', 'magnitude'))),
      `return ${words('whole', '747u')};`,
    ],
    decode: [
      uint('signBit', 'bits.y & 0x80000000u'),
      uint('exponent', '(bits.y >> 20) & 0x7FFu'),
      '// The top 30 bits of the fraction. The last is also set if any lower bit is.',
      uint('fraction', '((bits.y & 0xFFFFFu) << 10) | (bits.x >> 22) | min(bits.x & 0x3FFFFFu, 1u)'),
      dialect.returnIf(
        'exponent == 0x7FFu && fraction != 0u',
        dialect.apply('bitsFloat', 'bits.y | 0x7FC00000u'),
      ),
      dialect.returnIf('exponent < 873u', dialect.apply('bitsFloat', 'signBit')),
      uint('significand', 'fraction + 0x40000000u'),
      uint('dropped', '904u - min(exponent, 897u)'),
      uint('odd', '(significand >> dropped) & 1u'),
      uint('rounded', '(significand + (1u << (dropped - 1u)) - 1u + odd) >> dropped'),
      uint('magnitude', '((clamp(exponent, 897u, 1151u) - 897u) << 23) + rounded'),
      `return ${dialect.apply('bitsFloat', `signBit | min(magnitude, ${INFINITY})`)};`,
    ],
  };
}

export function sharedExponentConversion(dialect: Dialect): Conversion {
  const channels = ['r', 'g', 'b'];
  const local = (type: 'float' | 'uint', name: string, value: string): string =>
    dialect.constant(dialect.type(type), name, value);
  const mantissas = ['word & 0x1FFu', '(word >> 9) & 0x1FFu', '(word >> 18) & 0x1FFu'];
  return {
    encode: [
      ...channels.map((name) => local('float', name, dialect.clamp(`value.${name}`, 0, 65408))),
      '// The exponent of the largest channel, once that is rounded to nine bits.',
      local('uint', 'largest', `${dialect.apply('floatBits', 'max(r, max(g, b))')} & 0x7FFFFFFFu`),
      local('uint', 'exponent', 'max((largest + 0x4000u) >> 23, 111u) - 111u'),
      '// 2^(25 - exponent) keeps one bit to round with.',
      local('float', 'scale', dialect.apply('bitsFloat', '(152u - exponent) << 23')),
      ...channels.map((name) =>
        local('uint', `${name}Bits`, `(${dialect.make('uint', `${name} * scale`)} + 1u) >> 1`),
      ),
      'return rBits | (gBits << 9) | (bBits << 18) | (exponent << 27);',
    ],
    decode: [
      local('float', 'scale', dialect.apply('bitsFloat', '((word >> 27) + 103u) << 23')) +
        ' // 2^(exponent - 24)',
      `return ${dialect.make('float', ...mantissas.map((bits) => dialect.make('float', bits)))} * scale;`,
    ],
  };
}
