import { endOf } from '../../codec/bits';
import { isPlainInteger, isSigned } from '../../codec/integers';
import { labelsOf } from '../../codec/labels';
import { printLabelText } from '../../codec/labelText';
import type { Field, Layout } from '../../codec/layout';
import { takeUniqueName } from '../../codec/layoutText';
import { describeKind, printKind } from '../../codec/print';
import { typeName } from '../names';
import { block } from '../text';
import { type Declarations, identifier, withComment } from './spelling';

export const INDENT = '  ';

const INTEGERS: Readonly<Record<number, string>> = { 8: 'byte', 16: 'short', 32: 'int', 64: 'long' };

/** By the kinds of their fields, from bit 0 upward. */
const PACKED_TYPES: Readonly<Record<string, string>> = {
  'ufloat11 ufloat11 ufloat10': '[[packed(r11g11b10)]] float3',
  'uint10 uint10 uint10 uint2': '[[packed(r10g10b10a2_uint)]] uint4',
  'unorm10 unorm10 unorm10 unorm2': '[[packed(r10g10b10a2_unorm)]] uint4',
  'snorm10 snorm10 snorm10 snorm2': '[[packed(r10g10b10a2_snorm)]] int4',
};

const FIELD_TYPES: Readonly<Record<string, string>> = {
  unorm8: '[[unorm]] ubyte',
  unorm16: '[[unorm]] ushort',
  snorm8: '[[snorm]] byte',
  snorm16: '[[snorm]] short',
  float16: 'half',
  float32: 'float',
  float64: 'double',
};

export function integerType(bits: number, signed: boolean): string {
  return (signed ? '' : 'u') + INTEGERS[bits];
}

/** The type by which RenderDoc decodes the field as we do, if it has one. */
export function wholeType(field: Field): string | undefined {
  if (field.offset % field.width > 0 || !INTEGERS[field.width] || labelsOf(field)) return undefined;
  return isPlainInteger(field) ? integerType(field.width, isSigned(field)) : FIELD_TYPES[printKind(field)];
}

/** A type that RenderDoc has for the whole word. Its components have no names, so they must come in order. */
export function packedType({ fields, step }: Layout): string | undefined {
  const inOrder = fields.every(({ offset }, at) => offset === (at ? endOf(fields[at - 1]) : 0));
  const hasOwnNames = fields.some((field) => isPlainInteger(field) && !/^[rgbaxyzw]$/.test(field.name));
  return inOrder && !step && !hasOwnNames ? PACKED_TYPES[fields.map(printKind).join(' ')] : undefined;
}

function enumType(field: Field, base: string, declarations: Declarations): string | undefined {
  const labels = labelsOf(field);
  if (labels?.kind !== 'enum') return undefined;
  const values = labels.names.map(({ name, code }) => `${identifier(name)} = ${code},`);
  return declarations.add(typeName(field.name), (name) =>
    block(`enum ${name} : ${base} {`, values, INDENT, '};'),
  );
}

/** A bit-field shows a code. Where that is not the value, its name says so and a comment says what it stands for. */
function bitField(field: Field, name: string, bits: number, declarations: Declarations): string {
  const base = integerType(bits, isSigned(field));
  const labels = labelsOf(field);
  if (labels?.kind === 'flags')
    return withComment(`[[hex]] ${base} ${name} : ${field.width};`, printLabelText(labels));
  const line = `${enumType(field, base, declarations) ?? base} ${name} : ${field.width};`;
  return withComment(line, isPlainInteger(field) ? undefined : describeKind(field));
}

/** The members of a struct that stands for one word of `bits` bits. */
export function wordMembers({ fields, step }: Layout, bits: number, declarations: Declarations): string[] {
  const areWhole = !step && fields.every(wholeType) && !fields.every(isPlainInteger);
  const taken = new Set<string>();
  let end = 0;
  return fields
    .toSorted((a, b) => a.offset - b.offset)
    .flatMap((field) => {
      const gap = field.offset - end;
      if (gap < 0) return withComment('', `${field.name} shares another field's bits.`).trim();
      end = endOf(field);
      const name = takeUniqueName(
        identifier(field.name) + (areWhole || isPlainInteger(field) ? '' : '_code'),
        taken,
      );
      if (areWhole) return `${gap ? `[[offset(${field.offset / 8})]] ` : ''}${wholeType(field)} ${name};`;
      return [
        ...(gap ? [`${integerType(bits, false)} : ${gap};`] : []),
        bitField(field, name, bits, declarations),
      ];
    });
}
