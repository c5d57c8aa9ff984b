import { takeUniqueName } from '../../codec/layoutText';
import { elementColumn, SAMPLE_CELLS } from './cells';
import type { ElementType } from './choices';
import { promiseOf } from './likeliest';
import { MAX_COLUMNS, TOO_MANY_COLUMNS } from './limits';
import type { Cells, List } from './list';

/** A string, then what JSON lacks but people leave in it, then a number or a bare name. */
const TOKEN =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|(\/\/.*|\/\*[^]*?(?:\*\/|$)|```\w*|,(?=\s*[\]}]))|'([^'"\\\n]*)'|(?!null\b)([-+\w.$]+)/g;
const STARTS_WITH_KEY = /^(?:[\s[]|\/\/.*\n|```\w*\n)*\{(?:\s|\/\/.*\n)*["'a-z_]/i;
const MAX_DEPTH = 16;

type Json = string | boolean | null | undefined | Json[] | { [key: string]: Json };
type Leaves = [path: string, values: Json[]];

/** Numbers stay as they were written, since a double would round a 64-bit word and forget the point of `1.0`. */
function parse(text: string): Json {
  const quoted = text.replace(TOKEN, (token, extra?: string, single?: string, bare?: string) =>
    extra ? '' : token[0] === '"' ? token : `"${single ?? bare}"`,
  );
  try {
    // One value a line is JSON Lines.
    return JSON.parse(`[${quoted.trim().replace(/\} *\n\s*\{/g, '},{')}]`) as Json;
  } catch {
    return undefined;
  }
}

function isRecord(value: Json): value is Record<string, Json> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `JSON.stringify` writes a typed array as an object with the keys 0, 1, 2… */
function itemsOf(value: Json): Json[] | undefined {
  if (Array.isArray(value)) return value;
  const isIndexed =
    isRecord(value) && '0' in value && Object.keys(value).every((key, at) => key === String(at));
  return isIndexed ? Object.values(value) : undefined;
}

/** Gathers the values under each path of keys. A record that lacks a key keeps its place. */
function gather(path: string, values: Json[], found: Leaves[], depth: number): void {
  const goesDeeper = depth < MAX_DEPTH;
  if (goesDeeper && values.some(itemsOf))
    return gather(
      path,
      values.flatMap((value) => itemsOf(value) ?? [value]),
      found,
      depth + 1,
    );
  const keys = new Set<string>();
  for (const value of values) if (goesDeeper && isRecord(value)) for (const key in value) keys.add(key);
  if (keys.size === 0 && values.length > 0) found.push([path, values]);
  for (const key of keys) {
    if (found.length > MAX_COLUMNS) return;
    const members = values.map((value) => (isRecord(value) ? value[key] : value));
    gather(path ? `${path}.${key}` : key, members, found, depth + 1);
  }
}

function cellsOf(values: readonly Json[]): Cells {
  const textOf = (value: Json): string => (typeof value === 'object' && value ? '{…}' : String(value ?? ''));
  return {
    sample: values.slice(0, SAMPLE_CELLS).map(textOf),
    each: (add) => {
      values.forEach((value, at) => add(textOf(value), at + 1));
      return [];
    },
  };
}

/** JSON, or objects as a console prints them. Each key is a column. Other text gives nothing. */
export function readJson(text: string, chosen: ElementType | undefined): List | undefined {
  const roots = STARTS_WITH_KEY.test(text.slice(0, 4000)) ? parse(text) : undefined;
  if (!Array.isArray(roots)) return undefined;
  const found: Leaves[] = [];
  gather('', roots, found, 0);
  // Names with one value each, such as a palette, are one list.
  if (found.length > 1 && found.every(([, values]) => values.length === 1))
    found.unshift(['All values', found.map(([, [value]]) => value)]);
  if (found.length === 0) return undefined;

  const element = chosen ?? (isRecord(roots[0]) && roots[0].type === 'Buffer' ? 'int8' : 'word');
  const offered = found.slice(0, MAX_COLUMNS).map(([path, values]) => ({ path, cells: cellsOf(values) }));
  // A lone number beside an array describes the array.
  const promises = offered.map(
    ({ path, cells: { sample } }) => promiseOf(path, sample, false) / (sample.length > 1 ? 1 : 10),
  );
  const taken = new Set<string>();
  return {
    form: 'array',
    element,
    columns: offered.map(({ path, cells }) =>
      elementColumn(takeUniqueName(path || 'Values', taken), cells, element),
    ),
    likeliest: promises.indexOf(Math.max(...promises)),
    notes: found.length > MAX_COLUMNS ? [TOO_MANY_COLUMNS] : [],
  };
}
