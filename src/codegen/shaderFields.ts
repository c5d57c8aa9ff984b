import { F16 } from '../codec/floats';
import { codeRange, isNormalised, isPlainInteger, isSigned } from '../codec/integers';
import type { BitRange, Field, FloatField, IntegerField } from '../codec/layout';
import { bitsLiteral, type Dialect } from './dialect';
import { doubleConversion, smallFloatConversion, srgbConversion, type Conversion } from './shaderHelpers';
import { kindName } from './signature';
import { applyScale, mask, operand, shift, undoScale } from './text';

/** Writes the code that moves single fields into and out of `word`, and collects the helpers it calls. */
export class FieldWriter {
  readonly helpers = new Map<string, string>();

  /** `wide`: `word` is a vector of its low and high half. */
  constructor(
    private readonly dialect: Dialect,
    private readonly stem: string,
    private readonly wide: boolean,
    private readonly spelledOut: boolean,
  ) {}

  /** Statements that put `value` in the field. `name` is the stem of any local that they declare. */
  pack(field: Field, value: string, name: string): string[] {
    const lines: string[] = [];
    const local = (type: 'float' | 'uint' | 'wide', suffix: string, expression: string): string => {
      lines.push(this.dialect.constant(this.dialect.type(type), name + suffix, expression));
      return name + suffix;
    };
    const code =
      field.kind === 'float' ? this.convert(field, 'encode', value) : this.code(field, value, local);
    const pair = field.width > 32 && local('wide', 'Bits', code);
    for (const [part, range] of this.parts(field).entries()) {
      const whole = pair ? `${pair}.${'xy'[part]}` : code;
      const shifted = range.offset % 32;
      // Sign bits above the field must go, unless the shift or the end of the word drops them.
      const masked = isSigned(field) && range.width < 32 && (shifted + range.width) % 32 !== 0;
      const bits = masked ? `${operand(whole)} & ${bitsLiteral(mask(range.width))}` : whole;
      const straddles = shifted + range.width > 32;
      const source = straddles && !pair ? local('uint', 'Bits', bits) : bits;
      lines.push(`${this.half(range.offset)} |= ${shift(source, '<<', shifted)};`);
      if (straddles) lines.push(`word.y |= ${shift(source, '>>', 32 - shifted)};`);
    }
    return lines;
  }

  /** An expression for the field's value. */
  unpack(field: Field): string {
    const { dialect } = this;
    const parts = this.parts(field);
    const [low, high] = parts.map((range) => this.extract(range, isSigned(field) && range === parts.at(-1)));
    if (field.kind === 'float' || isPlainInteger(field)) {
      const unsigned = high && isSigned(field) ? dialect.make('uint', high) : high;
      const whole =
        field.width === 64 ? 'word' : high ? dialect.call(dialect.type('wide'), [low, unsigned]) : low;
      return field.kind === 'float' ? this.convert(field, 'decode', whole) : whole;
    }
    const float = (integer: string): string => dialect.make('float', integer);
    // Sixteen bits at a time, so that a small negative code does not cancel to zero.
    const radix = dialect.float(65536);
    const code = high
      ? `((${float(high)} * ${radix} + ${float(shift(low, '>>', 16))}) * ${radix} + ${float(`${operand(low)} & 0xFFFFu`)})`
      : float(low);
    let unit = isNormalised(field) ? code + this.byDivisor('/', field) : code;
    if (field.kind === 'snorm') unit = `max(${unit}, ${dialect.float(-1)})`;
    if (field.kind === 'srgb') unit = this.helper(field, 'decode', unit, srgbConversion(dialect));
    return applyScale(unit, field, dialect.float);
  }

  private half(offset: number): string {
    return this.wide ? `word.${'xy'[offset >> 5]}` : 'word';
  }

  /** The field in runs of at most 32 bits. */
  private parts({ offset, width }: BitRange): BitRange[] {
    const high = width > 32 ? [{ offset: offset + 32, width: width - 32 }] : [];
    return [{ offset, width: Math.min(width, 32) }, ...high];
  }

  private extract({ offset, width }: BitRange, signed: boolean): string {
    const straddles = (offset % 32) + width > 32;
    const source = straddles ? `(word.x >> ${offset}) | (word.y << ${32 - offset})` : this.half(offset);
    const below = straddles ? 0 : offset % 32;
    const above = 32 - below - width;
    if (signed) return shift(this.dialect.make('sint', shift(source, '<<', above)), '>>', 32 - width);
    const shifted = shift(source, '>>', below);
    return above === 0 ? shifted : `${operand(shifted)} & ${bitsLiteral(mask(width))}`;
  }

  private byDivisor(operator: string, field: IntegerField): string {
    const { max } = codeRange(field);
    return max > 1n ? ` ${operator} ${this.dialect.float(Number(max))}` : '';
  }

  /** The field's code as one unsigned word, or two. A signed one keeps its sign bits. */
  private code(
    field: IntegerField,
    value: string,
    local: (type: 'float' | 'uint', suffix: string, expression: string) => string,
  ): string {
    const { dialect } = this;
    const { min, max } = codeRange(field);
    const signed = isSigned(field);
    const wide = field.width > 32;
    const unsigned = (integer: string): string => (signed ? dialect.make('uint', integer) : integer);
    const toWord = (whole: string): string => unsigned(dialect.make(signed ? 'sint' : 'uint', whole));
    const words = (code: bigint): string => {
      const [low, high] = [code, code >> 32n].map((half) => bitsLiteral(BigInt.asUintN(32, half)));
      return wide ? dialect.make('wide', `${low}, ${high}`) : low;
    };
    const saturate = (code: string, above: string, below: string): string =>
      dialect.choose(above, words(max), below ? dialect.choose(below, words(min), code) : code);

    if (isPlainInteger(field)) {
      if (field.width % 32 === 0) return wide ? value : unsigned(value);
      if (!wide) return signed ? unsigned(`clamp(${value}, ${min}, ${max})`) : `min(${value}, ${max}u)`;
      if (!signed) return saturate(value, `${value}.y > ${max >> 32n}u`, '');
      const high = dialect.make('sint', `${value}.y`);
      return saturate(value, `${high} > ${max >> 32n}`, `${high} < ${min >> 32n}`);
    }

    const unscaled = undoScale(value, field, dialect.float);
    const unit = dialect.clamp(unscaled, signed ? -1 : 0, 1);
    const curved = field.kind === 'srgb' ? this.helper(field, 'encode', unit, srgbConversion(dialect)) : unit;
    const product = isNormalised(field)
      ? curved + this.byDivisor('*', field)
      : dialect.clamp(unscaled, Number(min), Number(max));
    const rounded = dialect.apply('round', product);
    if (field.width <= 24) return toWord(rounded);

    // An f32 rounds the largest code up to one that does not fit, so the ends are chosen, not converted.
    const whole = local('float', 'Code', rounded);
    let code = toWord(whole);
    if (wide) {
      const radix = dialect.float(2 ** 32);
      const low = local(
        'uint',
        'Low',
        dialect.make('uint', `abs(${whole}) - floor(abs(${whole}) / ${radix}) * ${radix}`),
      );
      const wrapped = signed ? dialect.choose(`${whole} < ${dialect.float(0)}`, `0u - ${low}`, low) : low;
      code = dialect.make('wide', `${wrapped}, ${toWord(`floor(${whole} / ${radix})`)}`);
    }
    const beyond = (operator: string, end: bigint): string =>
      `${whole} ${operator} ${dialect.float(Number(end))}`;
    return saturate(code, beyond('>=', max), field.kind === 'snorm' ? beyond('<=', min) : '');
  }

  private convert(field: FloatField, direction: keyof Conversion, argument: string): string {
    const { dialect, spelledOut } = this;
    const encoding = direction === 'encode';
    if (field.width === 32) return dialect.apply(encoding ? 'floatBits' : 'bitsFloat', argument);
    if (field.width === 64) return this.helper(field, direction, argument, doubleConversion(dialect));
    if (field.float.fractionBits === F16.fractionBits && !spelledOut) {
      return dialect.apply(encoding ? 'halfBits' : 'bitsHalf', argument);
    }
    return this.helper(field, direction, argument, smallFloatConversion(dialect, field.float));
  }

  /** Helpers carry the layout's name, so that code for several layouts can share a file. */
  private helper(field: Field, direction: keyof Conversion, argument: string, bodies: Conversion): string {
    const { dialect } = this;
    const name = `${direction}${kindName(field)}For${this.stem}`;
    const float = dialect.type('float');
    const bits = field.kind === 'srgb' ? float : dialect.type(field.width > 32 ? 'wide' : 'uint');
    const [from, to] = direction === 'encode' ? [float, bits] : [bits, float];
    this.helpers.set(
      name,
      dialect.function(name, from === float ? 'value' : 'bits', from, to, bodies[direction]),
    );
    return `${name}(${argument})`;
  }
}
