import type { Layout } from '../../codec/layout';
import { colourReadings } from './colours';
import { expressionReadings } from './expressions';
import { layoutsLabelling, withCodes } from './labels';
import { type LayoutAndValue, splitLayout, splitUnfinishedLayout } from './layoutName';
import { decimalText, plain } from './numbers';
import { attempt, type Expected, type Pasted, type Reading, Unreadable, vector } from './reading';
import { vectorReadings } from './vectors';
import { literalReadings, memoryReadings } from './words';

export { type Packed, wordIn } from './pack';
export type { Expected, Pasted, Reading, VectorReading, WordReading } from './reading';

export const MAX_PASTED_LENGTH = 2000;

/** The name in `const uint SKY = …`, `color: …` and lldb's `(float2) $0 = …`. */
const DECLARATION = /^(?:\([\w\s:<>,]+\) )?[\p{L}\w\s$.:<>@*&"[\]]+?(?:(?<![<>])=(?!=)|:\s(?!.*=))\s*/u;

/** Drops what is copied along with a value: comments, quotes, closing punctuation, and its name and type. */
function bareValue(text: string): string {
  const value = text
    .replace(/\/\/.*|\/\*.*?\*\//g, ' ')
    .replace(/[\s;,]+$/, '')
    .trim()
    .replace(/^#define \w+\s+|^return\s+|^[a-z_]\S*\t(.+)\t(?!nan|inf)[a-z_][^\t]{2,}$/i, '$1')
    .replace(/^-?\d+ \((0x\w+)\)$/, '$1');
  // `x=1 y=2` is a vector.
  const isOneAssignment =
    value.replace(/::|[([{].*[)\]}]/gs, '').split(/[=:]\s*(?:[-+.\d]|nan|inf)/i).length <= 2;
  return (isOneAssignment ? value.replace(DECLARATION, '') : value)
    .replace(/^["'`“](.*)["'`”]$/s, '$1')
    .trim();
}

function scalarReadings(text: string, expected?: Expected): Reading[] {
  const grouped = /^-?[1-9]\d{0,2}(?:,\d{3})+(\.|$)/.exec(text);
  const decimal = decimalText(
    grouped && (grouped[1] || expected === 'number') ? text.replaceAll(',', '') : text,
  );
  const words = literalReadings(text, expected);
  if (!decimal) return words;
  const number = vector('number', [decimal]);
  // Nobody means a float by `4286578943`, `007` or `5u`.
  if (words[0] && expected !== 'number' && /^[-+]?(?:[\w']{8,}$|0\w|\d+[un])/i.test(text)) return words;
  return /\.|^-0$|^-?\d(?:e\d\d?|f)$/.test(text) ? [number, ...words] : [...words, number];
}

/** `255,128,100`, `1000 2000` and `1f, 0f` can be words, but seldom are. */
const LIKELY_VECTOR = /^(?:[12]\d\d[, ]){2}[12]\d\d$|^(?:\d{3}[, ]){3}|^\d{4}\s|^\df,/;

function valueReadings(text: string, expected?: Expected): Reading[] {
  const colours = colourReadings(text);
  if (colours) return colours;
  const words = [...scalarReadings(text, expected), ...memoryReadings(text)];
  // `00 80` and `4,000,000` are no lists of decimals.
  const isPadded = words[0] && /(?<![\w.])0\d/.test(text) && !/^-?\d+,\d+$/.test(text);
  const vectors = isPadded ? [] : attempt(() => vectorReadings(text));
  if (vectors instanceof Unreadable) {
    const readings = words[0] ? words : attempt(() => expressionReadings(text));
    if (readings instanceof Unreadable) throw vectors;
    return readings;
  }
  const vectorsLead = LIKELY_VECTOR.test(text) && words[0]?.label !== 'binary';
  const readings = vectorsLead ? [...vectors, ...words] : [...words, ...vectors];
  if (readings[0]) return readings;
  const inside = /^\(([^()]*)\)$/.exec(text)?.[1].trim();
  return inside ? valueReadings(inside, expected) : expressionReadings(text);
}

function distinct(readings: readonly Reading[]): Reading[] {
  const keys = readings.map((reading) => (reading.kind === 'word' ? reading.word : reading.values.join()));
  return readings.filter((_, index) => keys.indexOf(keys[index]) === index);
}

/** `coded` has numbers where the text had labels. */
function namedReadings(coded: string): Reading[] {
  const readings = /[,;]/.test(coded) ? vectorReadings(coded) : expressionReadings(coded);
  return readings
    .slice(0, 1)
    .map((reading) => (reading.kind === 'word' ? { ...reading, label: 'names' } : reading));
}

/** Names alone are read in the layout that has them all. Layouts that give them other values are left out. */
function readNames(text: string, named: Record<string, string>): Pasted | undefined {
  const bare = bareValue(text);
  const [first, ...others] = layoutsLabelling(bare, named);
  if (!first) return undefined;
  const alike = others.filter((layout) => withCodes(bare, layout) === withCodes(bare, first));
  return read({ layouts: [first, ...alike], value: text });
}

function read({ layouts, value }: LayoutAndValue, expected?: Expected): Pasted {
  const bare = bareValue(value);
  const coded = layouts[0] && withCodes(bare, layouts[0]);
  if (coded) return { layouts, readings: namedReadings(coded) };
  // A built-in's own brackets go with its name.
  const argument = layouts[0] ? /^\(([\w:<>]+\(.*\))\)$/s.exec(bare)?.[1] : undefined;
  const readings = bare ? valueReadings(argument ?? bare, expected) : [];
  const meant = readings.filter(({ kind, label }) =>
    expected === 'number' ? kind === 'vector' && label !== 'vector' : label === expected,
  );
  return { layouts, readings: distinct(meant[0] ? meant : readings) };
}

/**
 * Reads a word, a vector or a colour as people paste it, with the layouts named beside it.
 * `named` holds the user's own layouts. The labels of `current` need no layout beside them.
 */
export function readPasted(
  text: string,
  named: Record<string, string> = {},
  expected?: Expected,
  current?: Layout,
): Pasted {
  const result = attempt(() => {
    if (text.length > MAX_PASTED_LENGTH) {
      throw new Unreadable(
        `That is over ${MAX_PASTED_LENGTH} characters. Open it as a list in the inspector.`,
      );
    }
    const clean = plain(text)
      .replace(/ +/g, ' ')
      .replace(/[\s;,]+$/, '');
    const coded = current && withCodes(bareValue(clean), current);
    const own = coded && attempt(() => namedReadings(coded));
    if (own && !(own instanceof Unreadable)) return { layouts: [], readings: own };
    const split = splitLayout(clean, named);
    const whole = attempt(() => read(split ?? { layouts: [], value: clean }, expected));
    const names = whole instanceof Unreadable && readNames(clean, named);
    if (names) return names;
    const unfinished = whole instanceof Unreadable && !split && splitUnfinishedLayout(clean, named);
    const narrowed = unfinished && attempt(() => read(unfinished, expected));
    return narrowed && !(narrowed instanceof Unreadable) ? narrowed : whole;
  });
  return result instanceof Unreadable ? { readings: [], layouts: [], error: result.message } : result;
}
