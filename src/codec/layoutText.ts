import { findFormats, formatById, matchFormat } from './catalogue';
import { inComponentOrder, parseFields, quote, storageWidth, type LayoutError } from './fieldText';
import { hasLabels, labelsOf } from './labels';
import { printLabelText } from './labelText';
import type { Field, Layout } from './layout';
import { oneChannelLayout } from './oneChannel';
import { printBitRange, printKind } from './print';

export type ParsedLayout = { layouts: Layout[] } | { error: LayoutError };

/** Settings are JSON that anyone may have edited, so a value may be of any type. */
type NamedLayouts = Readonly<Record<string, unknown>>;

function findName(name: string, named: NamedLayouts): string | undefined {
  if (Object.hasOwn(named, name)) return name;
  const lower = name.toLowerCase();
  return Object.keys(named).find((key) => key.toLowerCase() === lower);
}

/** Follows names until it reaches formats or fields. Gives the layouts, or what is wrong. */
function resolveName(name: string, named: NamedLayouts): Layout[] | string {
  const visited = new Set<string>();
  let last: string | undefined;
  const fail = (problem: string): string =>
    last === undefined ? problem : `In ${quote(last)} of shaderBits.layouts: ${problem}`;
  for (let text = name; ;) {
    if (text.includes(':')) {
      const parsed = parseFields(text);
      return 'message' in parsed ? fail(parsed.message) : [{ id: last, ...parsed }];
    }
    // An id always means its format. A user's name outranks an API's, which a later release might add.
    const key = formatById(text) ? undefined : findName(text, named);
    if (key === undefined || visited.has(key)) {
      const found = findFormats(text);
      if (found.length > 0) return found;
      const oneChannel = oneChannelLayout(text);
      if (oneChannel) return [oneChannel];
      if (key !== undefined) return fail(`${quote(key)} is defined in terms of itself.`);
      const problem = text
        ? `${quote(text)} is not a format or a named layout.`
        : 'Give a format or a layout.';
      return fail(`${problem} Try unorm4x8, or fields such as x:unorm10 flags:uint6.`);
    }
    visited.add((last = key));
    const value = named[key];
    if (typeof value !== 'string') return fail('The value must be a string of layout text.');
    text = value.trim();
  }
}

/** Reads a format id, an API's name, a name from `named`, or fields. Some API names fit two layouts. */
export function parseLayout(text: string, named: NamedLayouts = {}): ParsedLayout {
  if (text.includes(':')) {
    const parsed = parseFields(text);
    return 'message' in parsed ? { error: parsed } : { layouts: [parsed] };
  }
  const name = text.trim();
  const resolved = resolveName(name, named);
  if (typeof resolved !== 'string') return { layouts: resolved };
  const start = text.indexOf(name);
  return { error: { message: resolved, start, end: start + name.length } };
}

/** The user's layouts, each under its name. A broken entry is reported when it is asked for by name. */
export function ownLayouts(named: NamedLayouts): Layout[] {
  return Object.keys(named).flatMap((id) => {
    const parsed = parseLayout(id, named);
    const isUsable = 'layouts' in parsed && parsed.layouts.length === 1 && !formatById(id);
    return isUsable ? [{ ...parsed.layouts[0], id }] : [];
  });
}

/** Adds a number to `name` until it is not in `taken`, and takes it. */
export function takeUniqueName(name: string, taken: Set<string>): string {
  let unique = name;
  for (let count = 2; taken.has(unique); count++) unique = `${name}${count}`;
  taken.add(unique);
  return unique;
}

function inBitOrder(layout: Layout): Field[] {
  return layout.fields.toSorted((a, b) => a.offset - b.offset);
}

/** Fields from bit 0 upward, and their order if that needs saying. Text cannot express a step, or a field that overlaps the one below it. */
export function printFields(layout: Layout): string {
  const parts: string[] = [];
  const taken = new Set<string>();
  const written: Field[] = [];
  let end = 0;
  for (const field of inBitOrder(layout)) {
    if (field.offset < end) continue;
    if (field.offset > end) parts.push(`_:${field.offset - end}`);
    // A name recovered from code may be any expression.
    const words = field.name.match(/[\p{L}\p{M}\p{N}_$]+/gu) ?? [];
    const name = words.join('_').replace(/^(?=[\p{M}\p{N}])|^_?$/u, 'field');
    const unique = takeUniqueName(name, taken);
    written.push({ ...field, name: unique });
    parts.push(`${unique}:${printKind(field)}`);
    if (labelsOf(field)) parts.push(printLabelText(labelsOf(field)!));
    end = field.offset + field.width;
  }
  if (storageWidth(end) < layout.width) parts.push(`_:${layout.width - end}`);
  const rank = ({ offset }: Field): number => layout.fields.findIndex((field) => field.offset === offset);
  const ordered = written.toSorted((a, b) => rank(a) - rank(b));
  if (inComponentOrder(written).some((field, index) => field !== ordered[index]))
    parts.push(`order(${ordered.map(({ name }) => name).join(', ')})`);
  return parts.join(' ');
}

/** Text that `parseLayout` reads back with no named layouts: a catalogue id, or fields if the word is wider. */
export function printLayout(layout: Layout): string {
  const match = hasLabels(layout) ? undefined : matchFormat(layout);
  return match?.width === layout.width && (match.id === layout.id || layout.step)
    ? match.id
    : printFields(layout);
}

/** `r 0–7 · g 8–15`, from bit 0 upward. */
export function printBitRanges(layout: Layout): string {
  return inBitOrder(layout)
    .map((field) => `${field.name} ${printBitRange(field)}`)
    .join(' · ');
}

export function layoutLabel(layout: Layout): string {
  return layout.id ?? printBitRanges(layout);
}
