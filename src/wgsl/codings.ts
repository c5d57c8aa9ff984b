import { lowBits } from '../codec/bits';
import { builtins } from '../codec/builtins';
import { matchFormat } from '../codec/catalogue';
import { codeRange, isPlainInteger, isSigned } from '../codec/integers';
import type { Field, IntegerField, Rounding } from '../codec/layout';
import { lanesOf } from '../program/cfamily/shapes';
import type { Coding, Primitive } from '../program/operations';
import { FLOAT, I32, intType, U32, U64, type ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import { called, infix, suffixed, Untranslatable, type Code } from './code';
import { cast, convertScalar, floatLayout } from './conversions';
import { atRunTime } from './primitives';
import { isWide } from './shader';
import type { Writer } from './writer';

const TIE_ROUNDERS = { up: 'roundUp', away: 'roundAway' } satisfies Record<string, Primitive>;
const HALF_ROUNDERS = { away: 'halfTiesAway', towardZero: 'halfTowardZero' };
const LARGEST_SHARED_IN_GLM = 32768;

/**
 * WGSL's built-in for a coding. It serves where the source leaves the rounding to the GPU. Metal, HLSL and GLM
 * each have a rule of their own, and so does a bit cast, so their conversions are spelled out.
 */
export function builtinFor(coding: Coding, direction: 'encode' | 'decode', site: Site): string | undefined {
  const { layout, wraps, rounding } = coding;
  if (wraps || coding.decode || rounding.floats !== 'even' || site.file.language === 'metal')
    return undefined;
  const id = matchFormat(layout)?.id;
  return isPlainInteger(layout.fields[0])
    ? undefined
    : builtins().find(
        (each) => each.layout === id && each.direction === direction && each.languages.includes('wgsl'),
      )?.name;
}

function own(name: string, operand: Code, type: Code['type']): Code {
  return { text: `${name}(${operand.text})`, type };
}

function alone(field: Field): { width: number; fields: Field[] } {
  return { width: field.width, fields: [{ ...field, name: 'x', offset: 0 }] };
}

function masked(writer: Writer, bits: Code, width: number): Code {
  return width >= 32 ? bits : infix('&', [bits, writer.unsigned(lowBits(width))], U32);
}

function integerBits(writer: Writer, field: IntegerField, value: Code, wraps: boolean): Code {
  const from = value.type as ScalarType;
  if (!wraps) {
    const { min, max } = codeRange(field);
    const ends = [from.signed ? min : 0n, max].map((end) => writer.literal(end, from));
    value = called('clamp', [value, ...ends], from);
  }
  if (field.width > 32) return convertScalar(writer, value, U64);
  const bits = convertScalar(writer, value, U32);
  return !from.signed && from.width <= field.width ? bits : masked(writer, bits, field.width);
}

function normalisedBits(writer: Writer, field: IntegerField, value: Code, { ties }: Rounding): Code {
  const float = (number: number | bigint): Code => writer.literal(Number(number), FLOAT);
  const unit = called('clamp', [value, float(isSigned(field) ? -1 : 0), float(1)], FLOAT);
  const product = infix('*', [unit, float(codeRange(field).max)], FLOAT);
  const code =
    ties === 'even' ? called('round', [product], FLOAT) : writer.helped(TIE_ROUNDERS[ties], [product], FLOAT);
  return isSigned(field)
    ? masked(writer, cast(writer, cast(writer, code, I32), U32), field.width)
    : cast(writer, code, U32);
}

function fieldBits(writer: Writer, coding: Coding, field: Field, value: Code): Code {
  if (field.kind === 'srgb') return own(writer.shader.format(alone(field)).packName, value, U32);
  if (field.kind !== 'float')
    return isPlainInteger(field)
      ? integerBits(writer, field, value, coding.wraps === true)
      : normalisedBits(writer, field, value, coding.rounding);
  if (field.width === 32) return called('bitcast<u32>', [value], U32);
  if (coding.encode) {
    const bits = writer.helped('glmSmallFloatBits', [value, writer.unsigned(field.width)], U32);
    return masked(writer, bits, field.width);
  }
  const { floats } = coding.rounding;
  return floats === 'even'
    ? own(writer.shader.format(floatLayout(field.float)).packName, value, U32)
    : writer.helped(HALF_ROUNDERS[floats], [value], U32);
}

function checkWidth({ layout }: Coding): void {
  if (layout.fields.some(({ kind, width }) => kind === 'float' && width > 32))
    throw new Untranslatable('WGSL has no 64-bit float');
}

function unsignedWord(writer: Writer, coding: Coding, lanes: readonly Code[]): Code {
  const { layout } = coding;
  if (layout.step) {
    const limit = writer.literal(LARGEST_SHARED_IN_GLM, FLOAT);
    const values = lanes.map((lane) => (coding.encode ? called('min', [lane, limit], FLOAT) : lane));
    return own(writer.shader.format(layout).packName, writer.made(lanesOf(FLOAT, lanes.length), values), U32);
  }
  const fields = layout.fields.map((field, at) => fieldBits(writer, coding, field, lanes[at]));
  if (isWide(fields[0].type)) return fields[0];
  const words = (layout.width > 32 ? [0, 1] : [0]).map((word) => {
    const placed = layout.fields.flatMap(({ offset }, at) => {
      if (offset >> 5 !== word) return [];
      return writer.shortened(
        offset % 32 ? infix('<<', [fields[at], writer.unsigned(offset % 32)], U32) : fields[at],
      );
    });
    return placed.length > 1 ? infix('|', placed, U32) : placed[0];
  });
  return words.length > 1 ? called('vec2u', words, U64) : { ...words[0], type: intType(layout.width, false) };
}

/** The word that holds these components, spelled out. */
export function printEncoding(
  writer: Writer,
  coding: Coding,
  lanes: readonly Code[],
  type: ScalarType,
): Code {
  checkWidth(coding);
  const values = lanes.map((lane) => atRunTime(writer, [lane])[0]);
  return convertScalar(writer, unsignedWord(writer, coding, values), type);
}

/** One component of a word, spelled out. */
export function printDecoding(
  writer: Writer,
  coding: Coding,
  given: Code,
  lane: number,
  type: ScalarType,
): Code {
  checkWidth(coding);
  const { layout } = coding;
  const field = layout.fields[lane];
  const [word] = atRunTime(writer, [given]);
  if (field.width > 32) return convertScalar(writer, word, type);
  const half = isWide(word.type)
    ? suffixed(word, field.offset < 32 ? '.x' : '.y', U32)
    : cast(writer, word, U32);
  if (layout.step)
    return writer.part(own(writer.shader.format(layout).unpackName, half, lanesOf(FLOAT, 3)), lane);
  const [offset, width] = [field.offset % 32, field.width].map((each) => writer.unsigned(each));
  const holder = field.kind !== 'float' && isSigned(field) ? cast(writer, half, I32) : half;
  const code = field.width === 32 ? holder : called('extractBits', [holder, offset, width], holder.type);
  if (isPlainInteger(field)) return { ...cast(writer, code, type), type };
  if (field.kind === 'float' && field.width === 32) return called('bitcast<f32>', [code], type);
  if (field.kind === 'float' && coding.decode)
    return writer.helped('glmSmallFloat', [infix('>>', [half, offset], U32), width], type);
  if (field.kind === 'float' || field.kind === 'srgb')
    return own(writer.shader.format(alone(field)).unpackName, code, type);
  // GLM multiplies by the reciprocal.
  const scale = Number(codeRange(field).max);
  const factor = writer.literal(coding.decode ? 1 / scale : scale, FLOAT);
  const value = infix(coding.decode ? '*' : '/', [cast(writer, code, FLOAT), factor], type);
  return isSigned(field) ? called('max', [value, writer.literal(-1, FLOAT)], type) : value;
}
