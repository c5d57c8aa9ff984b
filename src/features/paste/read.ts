import { colourReadings } from './colours';
import { expressionReadings } from './expressions';
import { type LayoutAndValue, splitLayout, splitUnfinishedLayout } from './layoutName';
import { decimalText, plain } from './numbers';
import { type Expected, type Pasted, type Reading, Unreadable, vector } from './reading';
import { vectorReadings } from './vectors';
import { literalReadings, memoryReadings } from './words';

export { type Packed, wordIn } from './pack';
export type { Expected, Pasted, Reading, VectorReading, WordReading } from './reading';

export const MAX_PASTED_LENGTH = 2000;

/** Drops what is copied along with a value: comments, quotes, closing punctuation and the name it is given. */
function bareValue(text: string): string {
  const value = text
    .replace(/\/\/.*|\/\*.*?\*\//g, ' ')
    .replace(/[\s;,]+$/, '')
    .trim()
    .replace(/^#define \w+\s+|^return\s+/, '');
  const isOneAssignment = value.replace(/::|[([{].*[)\]}]/gs, '').split(/[=:]\s*[-+.\d]/).length <= 2;
  const declaration = /^(?:\([\w\s:<>,]+\) )?[\p{L}\w\s$.:<>@*&"[\]]+?(?:\s*=(?!=)\s*|:\s+(?!.*=))/u;
  return (isOneAssignment ? value.replace(declaration, '') : value)
    .replace(/^(["'`“])(.*)["'`”]$/s, '$2')
    .trim();
}

/** Runs a reader whose failure only matters when nothing else could read the text. */
function attempt<T>(read: () => T): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

function scalarReadings(text: string, expected?: Expected): Reading[] {
  const decimal =
    decimalText(text) ?? decimalText(text.replace(/(?<=^-?[1-9][\d,]*),(?=\d{3}(?:,\d{3})*\.)/g, ''));
  const words = literalReadings(text, expected);
  if (!decimal) return words;
  const number = vector('number', [decimal]);
  const isWholeWord = words[0] && /^[\da-f]{8}$|^0[\da-f]|^\d+[un]/i.test(text) && !/^[1-9]\d*$/.test(text);
  if (isWholeWord && expected !== 'number') return words;
  const isFloatLiteral = /[.]|^-0$|^-?\d(?:e\d\d?|f)$/.test(text);
  return isFloatLiteral ? [number, ...words] : [...words, number];
}

function valueReadings(text: string, expected?: Expected): Reading[] {
  const colours = colourReadings(text);
  if (colours) return colours;
  const scalars = scalarReadings(text, expected);
  const memory = memoryReadings(text);
  const words = [...scalars, ...memory];
  // `FF 00`, `00 80` and `1,000` are no lists of decimals.
  if (words[0] && /(?<![\w.])(?:0\d|\d*[a-f])/i.test(text)) {
    const commas = /^-?\d+,\d+$/.test(text) ? vectorReadings(text) : [];
    return [...words, ...commas];
  }
  const vectors = attempt(() => vectorReadings(text));
  if (vectors instanceof Unreadable) {
    if (words[0]) return words;
    throw vectors;
  }
  // `255,128,100,255` would be a word of 38 bits, and `1000 2000` is seldom hex.
  const isUnlikelyWord =
    words[0]?.kind === 'word' &&
    !/x/i.test(text) &&
    (words[0].word >> 32n > 0n || /^\d{4}\s/.test(text)) &&
    !/^[01 ]+$/.test(text);
  const readings = isUnlikelyWord ? [...vectors, ...words] : [...words, ...vectors];
  if (readings[0]) return readings;
  const inside = /^\(([^()]*)\)$/.exec(text)?.[1].trim();
  return inside ? valueReadings(inside, expected) : expressionReadings(text);
}

function distinct(readings: readonly Reading[]): Reading[] {
  const keys = readings.map((reading) => (reading.kind === 'word' ? reading.word : reading.values.join()));
  return readings.filter((_, index) => keys.indexOf(keys[index]) === index);
}

function read({ layouts, value }: LayoutAndValue, expected?: Expected): Pasted {
  const bare = bareValue(value);
  // A built-in's own brackets go with its name.
  const argument = layouts[0] ? /^\(([\w:<>]+\(.*\))\)$/s.exec(bare)?.[1] : undefined;
  const readings = bare ? valueReadings(argument ?? bare, expected) : [];
  const meant = readings.filter(({ kind, label }) =>
    expected === 'number' ? kind === 'vector' && label !== 'vector' : label === expected,
  );
  return { layouts, readings: meant[0] ? meant.slice(0, 1) : distinct(readings) };
}

/**
 * Reads a word, a vector or a colour as people paste it, with the layouts named beside it.
 * `named` holds the user's own layouts.
 */
export function readPasted(text: string, named: Record<string, string> = {}, expected?: Expected): Pasted {
  const result = attempt(() => {
    if (text.length > MAX_PASTED_LENGTH) {
      throw new Unreadable(
        `That is over ${MAX_PASTED_LENGTH} characters. Open it as a list in the inspector.`,
      );
    }
    const clean = plain(text).replace(/[\s;,]+$/, '');
    const split = splitLayout(clean, named);
    const whole = attempt(() => read(split ?? { layouts: [], value: clean }, expected));
    const unfinished = whole instanceof Unreadable && !split && splitUnfinishedLayout(clean, named);
    const narrowed = unfinished && attempt(() => read(unfinished, expected));
    return narrowed && !(narrowed instanceof Unreadable) ? narrowed : whole;
  });
  return result instanceof Unreadable ? { readings: [], layouts: [], error: result.message } : result;
}
