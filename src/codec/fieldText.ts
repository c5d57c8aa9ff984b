import { BF16, E4M3, E5M2, floatFormatOf, floatWidth } from './floats';
import { LABEL_LIST, withLabelText } from './labelText';
import type { Field, FloatFormat, IntegerKind, Layout } from './layout';
import { MAX_TEXT_LENGTH, NAME, quote, type LayoutError } from './textRules';

export { quote, type LayoutError };

const MAX_WIDTH = 64;
export const KINDS = ['uint', 'sint', 'unorm', 'snorm', 'srgb', 'float', 'ufloat'] as const;

const NAMED_FLOATS: Readonly<Record<string, FloatFormat>> = { bfloat16: BF16, fp8e4m3: E4M3, fp8e5m2: E5M2 };

/** One field. Spaces may stand around its operators, but never hide the `name:` of the next field. */
const FIELD = /[^\s,;](?:[^\s,;]|\s+(?=[:*/+−-])|(?<=[:*/+−-])\s+(?![\s,;]|$|[^\s,;:]+\s*:))*/g;
const NUMBER = String.raw`(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?`;
const RATIO = `-?${NUMBER}(?:/${NUMBER})?`;
const SCALING = new RegExp(`^(?:\\*(${RATIO}))?(?:([+-])(${RATIO}))?$`);
/** It may follow the fields. */
const ORDER = /(?<![^\s,;])order ?\(([^()]*)\)[\s,;]*$/i;

/** The smallest of 8, 16, 32 and 64 that holds so many bits. */
export function storageWidth(bits: number): number {
  return Math.max(8, 2 ** Math.ceil(Math.log2(bits)));
}

function ratio(text: string): number {
  const [numerator, denominator = 1] = text.split('/').map(Number);
  return numerator / denominator;
}

function readScaling(text: string): { scale?: number; bias?: number } | string {
  const match = SCALING.exec(text);
  if (!match) return `${quote(text)} is not a scale and bias, such as *2-1 or *1/256`;
  const [, scaleText = '1', sign, biasText = '0'] = match;
  const scale = ratio(scaleText);
  const bias = ratio(biasText) * (sign === '-' ? -1 : 1);
  if (scale === 0) return 'the scale must not be 0';
  // Shaders must be able to write them as 32-bit floats.
  if (![scale, bias === 0 ? 1 : bias].every((value) => Math.abs(value) >= 1e-37 && Math.abs(value) <= 1e38)) {
    return 'a scale or bias must be between 1e-37 and 1e38 in size';
  }
  return { ...(scale !== 1 && { scale }), ...(bias !== 0 && { bias }) };
}

/** A field, or what is wrong with it. */
function readField(name: string, spelling: string, offset: number): Field | string {
  const type = /^\w*/.exec(spelling)![0];
  const scaling = spelling.slice(type.length);
  const kind = /^[a-z]*/.exec(type)![0];
  const digits = type.slice(kind.length);
  const width = Number(digits);
  let float = Object.hasOwn(NAMED_FLOATS, type) ? NAMED_FLOATS[type] : undefined;
  if (!float) {
    if (!kind) return `it needs a kind and a width, such as uint${/^\d\d?$/.test(digits) ? digits : 8}`;
    if (!KINDS.some((known) => known === kind))
      return `${quote(kind)} is not a kind; use ${KINDS.join(', ')}`;
    if (!/^\d+$/.test(digits)) return `${kind} needs a width, such as ${kind}${kind === 'ufloat' ? 11 : 16}`;
    if (kind.endsWith('float')) {
      float = floatFormatOf(width, kind === 'float');
      if (!float)
        return 'the floats are float16, float32, float64, ufloat10, ufloat11, bfloat16, fp8e4m3, fp8e5m2';
    }
  }
  if (float) {
    if (scaling) return 'a float takes no scale or bias';
    return { name, offset, width: floatWidth(float), kind: 'float', float };
  }
  if (kind === 'snorm' && width < 2) return 'an snorm needs at least 2 bits';
  const scaled = readScaling(scaling);
  return typeof scaled === 'string' ? scaled : { name, offset, width, kind: kind as IntegerKind, ...scaled };
}

/** Channels trade places among themselves, and other fields stay where they are. */
export function inComponentOrder(fields: readonly Field[]): readonly Field[] {
  // Without an r or a g, `a` and `b` are only the first letters of the alphabet.
  const colour = fields.some((field) => /^[rg]$/i.test(field.name));
  return (colour ? ['rgba', 'xyzw'] : ['xyzw']).reduce((ordered, channels) => {
    const rank = ({ name }: Field): number => (name.length === 1 ? channels.indexOf(name.toLowerCase()) : -1);
    const sorted = ordered.filter((field) => rank(field) >= 0).sort((a, b) => rank(a) - rank(b));
    return ordered.map((field) => (rank(field) >= 0 ? sorted.shift()! : field));
  }, fields);
}

/** Adds one `name:kind` to `fields`, unless it is a gap. Gives its width, or what is wrong with it. */
function addField(text: string, offset: number, fields: Field[]): number | string {
  const colon = text.indexOf(':');
  if (colon < 0 && /^order\b/i.test(text)) return 'the order goes after the fields, as in order(y, x)';
  if (colon < 1) return 'write it as name:kindWIDTH, such as x:unorm8';
  const name = text.slice(0, colon);
  const spelling = text.slice(colon + 1).toLowerCase();
  if (!NAME.test(name)) return 'a name is letters, digits and _, and does not start with a digit';
  if (fields.some((field) => field.name === name)) return 'an earlier field has the same name';
  if (name === '_' && /^\d+$/.test(spelling)) return Number(spelling);
  const field = readField(name, spelling, offset);
  if (typeof field === 'string') return field;
  if (name !== '_') fields.push(field);
  return field.width;
}

/** The fields in the order of a list of their names, or what is wrong with the list. */
function inListedOrder(fields: readonly Field[], list: string): Field[] | string {
  const names = list.match(/[^\s,;]+/g) ?? ([] as string[]);
  const stranger = names.find((name) => !fields.some((field) => field.name === name));
  if (stranger) return `${quote(stranger)} is not a field`;
  const missing = fields.find(({ name }) => !names.includes(name));
  if (missing) return `${quote(missing.name)} is missing`;
  if (names.length > fields.length) return 'a field is named twice';
  return fields.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
}

/** Reads `name:kindWIDTH …`, from bit 0 upward, each with any labels, and then any `order(name, …)`. */
export function parseFields(text: string): Layout | LayoutError {
  const whole = { start: 0, end: text.length };
  if (text.length > MAX_TEXT_LENGTH) {
    return { message: `Layout text is limited to ${MAX_TEXT_LENGTH} characters.`, ...whole };
  }
  const order = ORDER.exec(text);
  const fields: Field[] = [];
  let offset = 0;
  const listed = text.slice(0, order?.index);
  const lists = [...listed.matchAll(LABEL_LIST)];
  const bare = listed.replace(LABEL_LIST, (list) => ';'.repeat(list.length));
  let previous: Field | undefined;
  for (const part of [...bare.matchAll(FIELD), ...lists].sort((a, b) => a.index - b.index)) {
    const { 0: written, index: start } = part;
    if (lists.includes(part)) {
      const labelled = withLabelText(previous, written, start);
      if ('message' in labelled) return labelled;
      previous = fields[fields.length - 1] = labelled;
      continue;
    }
    const fail = (problem: string): LayoutError => ({
      message: `Field ${quote(written)}: ${problem}.`,
      start,
      end: start + written.length,
    });
    const width = addField(written.replace(/\s/g, '').replaceAll('−', '-'), offset, fields);
    if (typeof width === 'string') return fail(width);
    if (width === 0) return fail('its width must be at least 1');
    previous = fields.find((field) => field.offset === offset);
    offset += width;
    if (offset > MAX_WIDTH)
      return fail(`it brings the layout to ${offset} bits, and the limit is ${MAX_WIDTH}`);
  }
  if (fields.length === 0) return { message: 'A layout needs at least one named field.', ...whole };
  const ordered = order ? inListedOrder(fields, order[1]) : inComponentOrder(fields);
  return typeof ordered === 'string'
    ? {
        message: `The order must name each field once: ${ordered}.`,
        start: order!.index,
        end: text.trimEnd().length,
      }
    : { width: storageWidth(offset), fields: ordered };
}
