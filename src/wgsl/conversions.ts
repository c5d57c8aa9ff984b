import { BF16, F16, floatWidth } from '../codec/floats';
import type { FloatFormat, Layout } from '../codec/layout';
import { lowBits } from '../codec/bits';

import { withScalar } from '../program/cfamily/shapes';
import type { Edge } from '../program/operations';
import { scalarOf, type Type } from '../program/types';
import { asType } from '../run/compute';
import { BFLOAT, BOOL, FLOAT, I32, intType, U32, type ScalarType } from '../syntax/scalarType';
import { called, infix, prefixed, suffixed, type Code } from './code';
import { isWide, scalarName } from './shader';
import type { Writer } from './writer';

export function floatLayout(float: FloatFormat): Layout {
  const width = floatWidth(float);
  return { width, fields: [{ name: 'x', offset: 0, width, kind: 'float', float }] };
}

/** The name of a helper that has a form for each sign: `lessI64` or `lessU64`. */
export function bySign(stem: string, { signed, width }: ScalarType): string {
  return `${stem}${signed ? 'I' : 'U'}${Math.max(width, 32)}`;
}

/** WGSL's own conversion of a scalar or a vector to the 32-bit type that holds `scalar`. */
export function cast(writer: Writer, code: Code, scalar: ScalarType): Code {
  const type = withScalar(code.type, scalar);
  if (scalarName(scalarOf(code.type)!) === scalarName(scalar)) return { ...code, type };

  // Without a suffix a literal is abstract, and WGSL rejects one that does not fit.
  return called(writer.shader.typeName(type), [code.constant ? writer.named(code) : code], type);
}

/** Cuts a 32-bit result down to a narrower type: an integer wraps, and a float rounds to nearest even. */
export function narrowed(writer: Writer, code: Code, type: ScalarType): Code {
  if (type.width >= 32) return { ...code, type };
  if (type.kind === 'float') {
    const { packName, unpackName } = writer.shader.format(floatLayout(type === BFLOAT ? BF16 : F16));
    return { text: `${unpackName}(${packName}(${code.text}))`, type };
  }
  return type.signed
    ? called('extractBits', [code, writer.unsigned(0), writer.unsigned(type.width)], type)
    : infix('&', [code, writer.unsigned(lowBits(type.width))], type);
}

function floatToInteger(writer: Writer, code: Code, type: ScalarType, saturates: boolean): Code {
  if (!isWide(type) && !saturates) return cast(writer, code, type);
  const whole = writer.helped(bySign('saturated', type), [code], type);
  if (type.width >= 32) return whole;
  const max = lowBits(type.width - Number(type.signed));
  const ends = [type.signed ? ~max : 0n, max].map((end) => writer.literal(end, type));
  return called('clamp', [whole, ...ends], type);
}

function wideTo(writer: Writer, code: Code, from: ScalarType, type: ScalarType): Code {
  if (isWide(type)) return { ...code, type };
  if (type.kind === 'bool') return prefixed('!', writer.helped('equal64', [code, writer.made(from)], BOOL));
  if (type.kind === 'float')
    return narrowed(writer, writer.helped(bySign('floatOf', from), [code], FLOAT), type);
  return convertScalar(writer, suffixed(code, '.x', U32), type);
}

/** WGSL's conversion stops at the last integer that an f32 holds, and gives anything for a NaN. */
export function mustSaturate(from: Type, type: Type, edge: Edge): boolean {
  return edge === 'clamp' && scalarOf(from)?.kind === 'float' && scalarOf(type)?.kind === 'int';
}

export function convertScalar(
  writer: Writer,
  code: Code,
  type: ScalarType,
  saturates: boolean = false,
): Code {
  const from = scalarOf(code.type)!;
  if (from === type) return code;
  if (code.scalars && from.kind !== 'float') return writer.literal(asType(code.scalars[0], type)!, type);
  if (from.kind === 'float' && type.kind === 'int') return floatToInteger(writer, code, type, saturates);
  if (isWide(from)) return wideTo(writer, code, from, type);
  if (isWide(type))
    return from.signed
      ? writer.helped('signExtend64', [code], type)
      : called('vec2u', [cast(writer, code, U32), writer.unsigned(0)], type);
  const fits =
    from.kind === 'bool' ||
    (from.kind === 'int' && type.kind === 'int' && from.width < type.width && (type.signed || !from.signed));
  const held = cast(writer, code, type);
  return fits ? held : narrowed(writer, held, type);
}

/** An integer of any type as an index, a count or a bit position. */
export function as32(writer: Writer, code: Code, signed: boolean): Code {
  return code.type.kind === 'vector'
    ? cast(writer, code, signed ? I32 : U32)
    : convertScalar(writer, code, intType(32, signed));
}
