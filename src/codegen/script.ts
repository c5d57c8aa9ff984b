import { floatWidth, largestFiniteBits, nanBits } from '../codec/floats';
import { codeRange, codingOf, isPlainInteger, isSigned } from '../codec/integers';
import type { Field, FloatField, FloatFormat, Layout } from '../codec/layout';
import { hex } from '../codec/print';
import { kindName, type Signature, type Source } from './signature';
import { applyScale, block, list, mask, operand, shift, undoScale } from './text';

const INDENT = '  ';

function bits(value: bigint): string {
  return hex(value, 1);
}

function encodeSmallFloat(format: FloatFormat): string[] {
  const { signed, fractionBits, bias } = format;
  const overflow = largestFiniteBits(format) + 1n;
  return [
    `if (Number.isNaN(x)) return ${bits(nanBits(format))};`,
    signed
      ? `const sign = x < 0 || Object.is(x, -0) ? ${bits(1n << BigInt(floatWidth(format) - 1))} : 0;`
      : `if (x === Infinity) return ${bits(overflow)};`,
    `const magnitude = Math.min(${signed ? 'Math.abs(x)' : 'Math.max(x, 0)'}, 2 ** ${bias + 2});`,
    `const exponent = Math.max(Math.floor(Math.log2(magnitude)), ${1 - bias});`,
    `const significand = roundEven(magnitude / 2 ** (exponent - ${fractionBits}));`,
    `return ${signed ? 'sign | ' : ''}Math.min((exponent + ${bias - 1}) * ${1 << fractionBits} + significand, ${bits(signed ? overflow : overflow - 1n)});`,
  ];
}

function decodeSmallFloat(format: FloatFormat): string[] {
  const { signed, exponentBits, fractionBits, bias, specials } = format;
  const overflow = bits(largestFiniteBits(format) + 1n);
  const sign = signed ? 'sign * ' : '';
  return [
    ...(signed ? [`const sign = x >> ${floatWidth(format) - 1} ? -1 : 1;`] : []),
    `const magnitude = x & ${bits(mask(exponentBits + fractionBits))};`,
    ...(specials === 'ieee' ? [`if (magnitude === ${overflow}) return ${sign}Infinity;`] : []),
    `if (magnitude >= ${overflow}) return NaN;`,
    `const exponent = Math.max(magnitude >> ${fractionBits}, 1);`,
    `const significand = magnitude - (exponent - 1) * ${1 << fractionBits};`,
    `return ${sign}significand * 2 ** (exponent - ${bias + fractionBits});`,
  ];
}

/** Writes the body of one function. Its helpers are local, so that several layouts can share a file. */
class Body {
  private readonly helpers = new Map<string, string>();

  /** `big`: the word is a `bigint`. */
  constructor(
    private readonly annotate: (type: string) => string,
    private readonly big: boolean,
  ) {}

  finish(statements: readonly string[]): string[] {
    return [...this.helpers.values(), ...(this.helpers.size > 0 ? [''] : []), ...statements];
  }

  /** Declares a helper, and gives its name. */
  helper(
    name: string,
    parameters: string,
    body: string | readonly string[],
    type: string = 'number',
  ): string {
    const typed = this.annotate(type);
    const head = `const ${name} = (${parameters.replace(/\w+/g, `$&${typed}`)})${typed} =>`;
    const line = typeof body === 'string' && `${head}\n${INDENT}${body};`;
    this.helpers.set(name, line || block(`${head} {`, body as string[], INDENT, '};'));
    return name;
  }

  clamp(value: string, min: bigint | number, max: bigint | number): string {
    return `${this.helper('clamp', 'x, min, max', 'Math.min(Math.max(x || 0, min), max)')}(${value}, ${min}, ${max})`;
  }

  /** The field's bits in their place in the word. */
  pack(field: Field, value: string): string {
    const n = this.big ? 'n' : '';
    const code = this.code(field, value);
    const typed = this.big && field.width <= 32 ? `BigInt(${code})` : code;
    return shift(
      isSigned(field) ? `${typed} & ${bits(mask(field.width))}${n}` : typed,
      '<<',
      field.offset,
      n,
    );
  }

  unpack(field: Field): string {
    const code = this.extract(field);
    if (field.kind === 'float') return this.convertFloat(field, 'decode', code);
    if (isPlainInteger(field)) return code;
    const { single, srgb } = codingOf(field);
    let unit = (field.width > 32 ? `Number(${code})` : operand(code)) + this.byDivisor('/', field);
    if (field.kind === 'snorm') unit = `Math.max(${unit}, -1)`;
    if (srgb) {
      unit = `${this.helper('decodeSrgb', 'x', 'x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4')}(${unit})`;
    }
    const value = applyScale(unit, field, String);
    return single ? `Math.fround(${value})` : value;
  }

  /** The field's code, sign-extended: a `bigint` if it is wider than 32 bits. */
  extract(field: Field): string {
    const { offset, width } = field;
    if (this.big) {
      const code = `BigInt.as${isSigned(field) ? 'I' : 'Ui'}ntN(${width}, ${shift('word', '>>', offset, 'n')})`;
      return width > 32 ? code : `Number(${code})`;
    }
    const above = 32 - offset - width;
    if (isSigned(field))
      return width === 32 ? 'word | 0' : shift(shift('word', '<<', above), '>>', 32 - width);
    return above === 0
      ? `word >>> ${offset}`
      : `${operand(shift('word', '>>>', offset))} & ${bits(mask(width))}`;
  }

  private byDivisor(operator: string, field: Exclude<Field, FloatField>): string {
    const { divisor } = codingOf(field);
    return divisor > 1 ? ` ${operator} ${divisor}` : '';
  }

  private roundEven(): string {
    return this.helper('roundEven', 'x', 'Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)');
  }

  private code(field: Field, value: string): string {
    if (field.kind === 'float') return this.convertFloat(field, 'encode', value);
    const { min, max } = codeRange(field);
    const clampBig = (code: string): string =>
      `${this.helper('clampBig', 'x, min, max', 'x < min ? min : x > max ? max : x', 'bigint')}(${code}, ${min}n, ${max}n)`;
    if (isPlainInteger(field) && field.width > 32) return clampBig(value);
    const { single, srgb } = codingOf(field);
    // As on a GPU, the input and the product are rounded to 32-bit floats.
    let product = undoScale(single ? `Math.fround(${value})` : value, field, String);
    if (srgb) {
      product = `${this.helper('encodeSrgb', 'x', 'x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055')}(${product})`;
    }
    product += this.byDivisor('*', field);
    const rounded = single && !srgb ? `Math.fround(${product})` : product;
    const code = `${this.roundEven()}(${this.clamp(rounded, Number(min), Number(max))})`;
    return field.width > 53 ? clampBig(`BigInt(${code})`) : field.width > 32 ? `BigInt(${code})` : code;
  }

  private convertFloat(field: FloatField, direction: 'encode' | 'decode', argument: string): string {
    const encoding = direction === 'encode';
    if (field.width >= 32) {
      const views = [`Float${field.width}Array`, field.width > 32 ? 'BigUint64Array' : 'Uint32Array'];
      const [from, to] = encoding ? views : views.reverse();
      return `new ${to}(${from}.of(${argument}).buffer)[0]`;
    }
    if (encoding) this.roundEven();
    const body = (encoding ? encodeSmallFloat : decodeSmallFloat)(field.float);
    return `${this.helper(direction + kindName(field), 'x', body)}(${argument})`;
  }
}

const FOLD = 'own >= 0 ? radius - Math.abs(other) : Math.abs(other) - radius';

/** Statements that come before the fields are packed, and the value of each field. */
function beforePacking({ step }: Layout, body: Body): [string[], string[]] {
  if (step === 'octahedral') {
    body.helper('fold', 'own, other, radius', FOLD);
    const lines = [
      'const [x, y, z] = value.map(Math.fround);',
      'const sum = Math.abs(x) + Math.abs(y) + Math.abs(z);',
      'const u = z <= 0 ? fold(x / sum, y / sum, 1) : x / sum;',
      'const v = z <= 0 ? fold(y / sum, x / sum, 1) : y / sum;',
    ];
    return [lines, ['u', 'v']];
  }
  const lines = [
    `const colour = value.map((channel) => ${body.clamp('Math.fround(channel)', 0, 65408)});`,
    'const largest = Math.max(...colour);',
    'let exponent = Math.max(Math.floor(Math.log2(largest)), -16) + 16;',
    'if (Math.round(largest / 2 ** (exponent - 24)) === 512) exponent++;',
    'const [r, g, b] = colour.map((channel) => Math.round(channel / 2 ** (exponent - 24)));',
    'return (r | (g << 9) | (b << 18) | (exponent << 27)) >>> 0;',
  ];
  return [lines, []];
}

function packBody(layout: Layout, { shape, components }: Signature, body: Body): string[] {
  const members = components.map(({ name }, index) =>
    shape === 'scalar' ? 'value' : shape === 'vector' ? `value[${index}]` : `value.${name}`,
  );
  const [lines, inputs] = layout.step ? beforePacking(layout, body) : [[], members];
  const parts = inputs.map((input, index) => body.pack(layout.fields[index], input));
  if (parts.length === 0) return lines;
  // JavaScript's bit operators give a signed result.
  const unsigned = layout.width === 32 ? ' >>> 0' : '';
  if (parts.length === 1) return [`return ${unsigned ? operand(parts[0]) : parts[0]}${unsigned};`];
  const empty = `let word = ${layout.width > 32 ? '0n' : '0'};`;
  return [...lines, empty, ...parts.map((part) => `word |= ${part};`), `return word${unsigned};`];
}

function unpackBody({ fields, step }: Layout, { shape, components }: Signature, body: Body): string[] {
  if (step === 'octahedral') {
    const radius = 2 ** (fields[0].width - 1) - 1;
    body.helper('fold', 'own, other, radius', FOLD);
    return [
      ...fields.map((field, index) => `const ${'uv'[index]} = Math.max(${body.extract(field)}, -${radius});`),
      `const z = ${radius} - Math.abs(u) - Math.abs(v);`,
      `const x = z < 0 ? fold(u, v, ${radius}) : u;`,
      `const y = z < 0 ? fold(v, u, ${radius}) : v;`,
      'const length = Math.sqrt(x * x + y * y + z * z);',
      'return [Math.fround(x / length), Math.fround(y / length), Math.fround(z / length)];',
    ];
  }
  const values = fields.map((field) => body.unpack(field));
  if (step) {
    const channels = values.slice(0, 3).map((mantissa) => `(${mantissa}) * scale`);
    return [`const scale = 2 ** ((${values[3]}) - 24);`, list('return [', channels, '];', INDENT)];
  }
  if (shape === 'scalar') return [`return ${values[0]};`];
  if (shape === 'vector') return [list('return [', values, '];', INDENT)];
  const members = components.map(({ name }, index) => `${name}: ${values[index]},`);
  return [block('return {', members, INDENT, '};')];
}

export function scriptSource(layout: Layout, signature: Signature, typed: boolean): Source {
  const { shape, components, stem, packName, unpackName } = signature;
  const annotate = (type: string): string => (typed ? `: ${type}` : '');
  const big = layout.width > 32;
  const types = components.map(({ type }) => (type === 'wide' ? 'bigint' : 'number'));
  const wordType = big ? 'bigint' : 'number';
  const valueType = { scalar: types[0], vector: `[${types.join(', ')}]`, struct: `${stem}Fields` }[shape];
  const declare = (name: string, parameter: string, result: string, write: typeof packBody): string => {
    const body = new Body(annotate, big);
    // A JavaScript file may be a classic script or CommonJS, where `export` is an error.
    const head = `${typed ? 'export ' : ''}function ${name}(${parameter})${annotate(result)} {`;
    return block(head, body.finish(write(layout, signature, body)), INDENT);
  };
  const members = components.map(({ name }, index) => `${name}: ${types[index]};`);
  const declarations = [
    ...(typed && shape === 'struct' ? [block(`export interface ${valueType} {`, members, INDENT)] : []),
    declare(
      packName,
      `value${annotate(shape === 'vector' ? `readonly ${valueType}` : valueType)}`,
      wordType,
      packBody,
    ),
    declare(unpackName, `word${annotate(wordType)}`, valueType, unpackBody),
  ];
  return { wordType, valueType, remarks: [], declarations };
}
