import { builtins } from '../../codec/builtins';
import { findFormats, formats } from '../../codec/catalogue';
import type { Layout } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import { oneChannelLayout } from '../../codec/oneChannel';
import { Unreadable } from './reading';

export interface LayoutAndValue {
  readonly layouts: readonly Layout[];
  readonly value: string;
}

type Named = Record<string, string>;

/** One or more `name:kindWIDTH` fields. The kind may be mistyped, so that the layout reader can say so. */
const FIELDS =
  /(?<![^\s,;])(?:(?:[^\s:=,;({[]+ ?: ?[a-z]\w*(?: ?\* ?[-\d./e]+(?: [-+] [\d./]+)?)?(?:[-+][\d./e]+)*(?:[ ,;]+(?:flags|enum) ?\((?:[^()]|\([^()]*\))*\)?)?|_:\d+)(?:[\s,;]+|$))+(?:order ?\((?! *[-\d.])[^()]*\))?/i;
const KNOWN_KIND = /\w ?: ?(?:[us]int|[us]norm|srgb|[ub]?float|fp)\d\w*\b(?! ?[(=])/i;
/** GL names a format by a pair, as in `GL_RGBA8 + GL_BGRA`. */
const NAME = String.raw`([\p{L}_][\p{L}\w.-]*(?: ?\+ ?[gG][lL][_.]\w+)?)`;

/** Scalar types whose names are not part of their format's id. */
const TYPE_NAMES = new Map([
  ['half', 'float16'],
  ['f16', 'float16'],
  ['f32', 'float32'],
  ['double', 'float64'],
  ['f64', 'float64'],
]);

function parsed(text: string, named: Named): Layout[] {
  const result = parseLayout(text, named);
  if ('error' in result) throw new Unreadable(result.error.message);
  return result.layouts;
}

function exactName(name: string, value: string, named: Named): Layout[] {
  if (Object.hasOwn(named, name) || findFormats(name)[0] || oneChannelLayout(name))
    return parsed(name, named);
  // A call that is part of an expression, or has rules of its own, is left to the evaluator.
  const builtin = /^\((?:[^()]|\([^()]*\))*\)$|^$/.test(value) && builtins().find((row) => row.name === name);
  const isOwnRule =
    builtin && builtin.direction === 'encode' && (builtin.form === 'wraps' || name === 'f32tof16');
  return builtin && !isOwnRule ? parsed(builtin.layout, {}) : [];
}

function partOfName(part: string, named: Named): Layout[] {
  const has = (name: string): boolean => name.toLowerCase().includes(part.toLowerCase());
  return [
    ...Object.keys(named)
      .filter(has)
      .flatMap((name) => parsed(name, named)),
    ...formats().filter(({ id }) => has(id) || id === TYPE_NAMES.get(part.toLowerCase())),
  ];
}

function nameAtEitherEnd(
  text: string,
  find: (name: string, value: string) => Layout[],
): LayoutAndValue | undefined {
  const first = new RegExp(String.raw`^${NAME}(?:\s*[:=,]\s*|\s+|(?=[([{])|$)(.*)$`, 'su').exec(text);
  const last = new RegExp(String.raw`^(.*?)(?:\s(?:as|to|in|->|=>)\s|[\s,;:])\(?${NAME}\)?$`, 'su').exec(
    text,
  );
  for (const [name, value = ''] of [
    [first?.[1], first?.[2]],
    [last?.[2], last?.[1]],
  ]) {
    const layouts = name ? find(name, value) : [];
    if (layouts[0]) return { layouts, value };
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
  if (KNOWN_KIND.test(text)) return fieldsBeside(text, named);
  return nameAtEitherEnd(text, (name, value) => exactName(name, value, named));
}

/** For text that made no sense otherwise: a half-typed name, or fields that hold a mistake. */
export function splitUnfinishedLayout(text: string, named: Named): LayoutAndValue | undefined {
  const find = (part: string, value: string): Layout[] =>
    text === part + value && value ? [] : partOfName(part, named);
  // `color: nonsense` is a labelled value, not a field.
  return (/\w:\w/.test(text) && fieldsBeside(text, named)) || nameAtEitherEnd(text, find);
}
