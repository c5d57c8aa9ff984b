import { builtins } from '../../codec/builtins';
import { findFormats, formats } from '../../codec/catalogue';
import type { Layout } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import { Unreadable } from './reading';

export interface LayoutAndValue {
  readonly layouts: readonly Layout[];
  readonly value: string;
}

type Named = Record<string, string>;

/** One or more `name:kindWIDTH` fields. The kind may be mistyped, so that the layout reader can say so. */
const FIELDS = /(?<!\S)(?:(?:[^\s:=({[]+:[a-z]+\d*(?:[-+*][^\s,]*)?|_:\d+)(?:,?\s+|$))+/i;

function parsed(text: string, named: Named): Layout[] {
  const result = parseLayout(text, named);
  if ('error' in result) throw new Unreadable(result.error.message);
  return result.layouts;
}

function exactName(name: string, named: Named): Layout[] {
  if (Object.hasOwn(named, name) || findFormats(name)[0]) return parsed(name, named);
  const builtin = builtins().find((row) => row.name === name);
  return builtin ? parsed(builtin.layout, {}) : [];
}

function partOfName(part: string, named: Named): Layout[] {
  const has = (name: string): boolean => name.toLowerCase().includes(part.toLowerCase());
  return [
    ...Object.keys(named)
      .filter(has)
      .flatMap((name) => parsed(name, named)),
    ...formats().filter(({ id }) => has(id)),
  ];
}

function nameAtEitherEnd(text: string, find: (name: string) => Layout[]): LayoutAndValue | undefined {
  const first = /^([\p{L}_][\p{L}\w-]*)(?:\s*[:=,]\s*|\s+|(?=[([{])|$)(.*)$/su.exec(text);
  const last = /^(.*?)(?:\s+(?:as|to|in|->|=>)\s+|[\s,;:]+)\(?([\p{L}_][\p{L}\w-]*)\)?$/su.exec(text);
  for (const [name, value] of [
    [first?.[1], first?.[2]],
    [last?.[2], last?.[1]],
  ]) {
    const layouts = name ? find(name) : [];
    if (layouts[0]) return { layouts, value: value! };
  }
  return undefined;
}

function fieldsBeside(text: string, named: Named): LayoutAndValue | undefined {
  const fields = FIELDS.exec(text)?.[0];
  return fields ? { layouts: parsed(fields.trim(), named), value: text.replace(fields, '') } : undefined;
}

/** Takes a format's, built-in's or user's name, a list of fields, or a `// @bits` comment off the value. */
export function splitLayout(text: string, named: Named): LayoutAndValue | undefined {
  const comment = /^(.*?)(?:\/\/|\/\*)?\s*@bits\s(.*?)(?:\*\/|\n|$)(.*)$/s.exec(text);
  if (comment) return { layouts: parsed(comment[2].trim(), named), value: comment[1] + comment[3] };
  if (/\w:(?:[us]int|[us]norm|srgb|u?float)\d+\b(?!\()/.test(text)) return fieldsBeside(text, named);
  return nameAtEitherEnd(text, (name) => exactName(name, named));
}

/** For text that made no sense otherwise: a half-typed name, or fields that hold a mistake. */
export function splitUnfinishedLayout(text: string, named: Named): LayoutAndValue | undefined {
  return fieldsBeside(text, named) ?? nameAtEitherEnd(text, (part) => partOfName(part, named));
}
