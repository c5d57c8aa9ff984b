import { labelsOf } from '../../codec/labels';
import type { Field, Layout } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import { hex } from '../../codec/print';

/** A name, with the enum or class that code may write before it. */
const QUALIFIED = /(?<![\p{L}\w$.#])(?:[\p{L}_$][\p{L}\w$]*(?:\.|::))*([\p{L}_$][\p{L}\w$]*)/gu;

function labelCalled(fields: readonly Field[], name: string): { field: Field; code: bigint } | undefined {
  const found = fields.flatMap((field) => (labelsOf(field)?.names ?? []).map((label) => ({ field, label })));
  const { field, label } = found.find((each) => each.label.name === name) ?? {};
  return field && { field, code: BigInt(label!.code) };
}

/**
 * The text with numbers in place of a layout's labels, if it has any. In a list of components a label is its
 * field's code, and otherwise it is that code where it lies in the word.
 */
export function withCodes(
  text: string,
  { fields, width }: Pick<Layout, 'fields' | 'width'>,
): string | undefined {
  const isList = /[,;]/.test(text);
  const replaced = text.replace(QUALIFIED, (written, name: string) => {
    const { field, code } = labelCalled(fields, name) ?? {};
    if (!field) return written;
    if (isList) return code! < 0n ? `${code}` : hex(code!, 0);
    return hex(BigInt.asUintN(field.width, code!) << BigInt(field.offset), width);
  });
  return replaced === text ? undefined : replaced;
}

/** The named layouts that have a label for each name in the text. */
export function layoutsLabelling(text: string, named: Readonly<Record<string, string>>): Layout[] {
  const names = Array.from(text.matchAll(QUALIFIED), (match) => match[1]);
  const mayHave = (id: string): boolean =>
    names.length > 0 && names.every((name) => String(named[id]).includes(name));
  return Object.keys(named)
    .filter(mayHave)
    .flatMap((id) => {
      const parsed = parseLayout(id, named);
      const layouts = 'layouts' in parsed ? parsed.layouts : [];
      return layouts.filter(({ fields }) => names.every((name) => labelCalled(fields, name)));
    });
}
