import { format, type FormatId } from '../../codec/catalogue';
import { decode, fieldBits, withFieldBits } from '../../codec/decode';
import type { Field, Layout } from '../../codec/layout';
import { layoutLabel, parseLayout, printBitRanges } from '../../codec/layoutText';
import { quote } from '../../codec/fieldText';
import { hex, printComponents } from '../../codec/print';
import { choicesIn } from '../../features/converter/choices';
import { withCodes } from '../../features/paste/labels';
import {
  readPasted,
  wordIn,
  type Expected,
  type Pasted,
  type Reading,
  type WordReading,
} from '../../features/paste/read';
import { integerOf, vector } from '../../features/paste/reading';
import type { InspectRequest } from '../../protocol/inspectRequest';
import { shownWord, withBits, withLayout, type NamedLayouts, type Value } from './value';

export interface Choice {
  readonly label: string;
  readonly value: Value;
}

/** What some text means, likelier first. With an error, the choices are only offers, and none is taken. */
export interface Entry {
  readonly choices: readonly Choice[];
  readonly error?: string;
}

/** Reads the text of one input, given the value from before the typing began. */
export type Reader = (text: string, base: Value, named: NamedLayouts) => Entry;

type Outcome = Choice | { readonly error: string };

/** The format that a value is shown in when nothing names one and the current one can't hold it. */
function usualLayout(reading: Reading): Layout {
  if (reading.kind === 'word') return format(reading.width === 64 ? 'float64' : 'unorm4x8');
  const byLength: FormatId[] = ['float32', 'half2x16', 'rg11b10ufloat', 'unorm4x8'];
  return format((!reading.colour && byLength[reading.values.length - 1]) || 'unorm4x8');
}

function whole(reading: Reading, layout: Layout, base: Value): Outcome {
  const packed = wordIn(reading, layout);
  if ('error' in packed) return packed;
  const format = layout === base.layout ? '' : ` in ${layoutLabel(layout)}`;
  return {
    label: `${reading.label}${format}: ${hex(packed.word, layout.width)}`,
    value: { layout, ...packed },
  };
}

/** As `whole`, but an input that shows only the low bits of a word changes only those. */
function shown(reading: Reading, layout: Layout, base: Value): Outcome {
  const outcome = whole(reading, layout, base);
  if ('error' in outcome || layout !== base.layout) return outcome;
  const { word } = withBits(base, () => shownWord(outcome.value));
  return { ...outcome, value: { ...outcome.value, word } };
}

function collect(outcomes: readonly Outcome[], error?: string): Entry {
  const all = outcomes.filter((outcome) => 'value' in outcome);
  const same = (a: Value, b: Value): boolean => a.word === b.word && a.layout === b.layout;
  const choices = all.filter(
    ({ value }, index) => all.findIndex((other) => same(other.value, value)) === index,
  );
  if (choices.length > 0) return { choices };
  return { choices, error: error ?? outcomes.find((outcome) => 'error' in outcome)?.error };
}

/** Every reading of the text, led by the one that the field is meant for. */
function read(text: string, named: NamedLayouts, current: Layout, expected?: Expected): Pasted {
  const meant = readPasted(text, named, expected, current);
  return expected ? { ...meant, readings: [...meant.readings, ...readPasted(text, named).readings] } : meant;
}

/** For the inputs that hold the whole value. A format named beside the value is switched to. */
export function wholeReader(expected?: Expected): Reader {
  return (text, base, named) => {
    const { readings, layouts, error } = read(text, named, base.layout, expected);
    if (readings.length === 0 && layouts.length > 0) return layoutChoices(layouts, base);
    const targets = layouts.length > 0 ? layouts : [base.layout];
    const entry = collect(
      readings.flatMap((reading) =>
        targets.map((layout) => (layouts[0] ? whole : shown)(reading, layout, base)),
      ),
      error,
    );
    if (!entry.error) return entry;
    const offers = readings.map((reading) => whole(reading, usualLayout(reading), base));
    return { ...collect(offers), error: entry.error };
  };
}

/** For an input whose label says how it is written: readings of that kind come first. */
export function preferring(kind: RegExp): Reader {
  return (text, base, named) => {
    const entry = wholeReader()(text, base, named);
    const rank = ({ label }: Choice): number => (kind.test(label) ? 0 : 1);
    return { ...entry, choices: entry.choices.toSorted((a, b) => rank(a) - rank(b)) };
  };
}

/** Keeps the layout that the user has chosen, unless the value is of another size or shape. */
function layoutFor(reading: Reading, current: Layout): Layout {
  const otherSize =
    reading.kind === 'word' && current.id !== undefined && reading.width <= 32 && current.width > 32;
  return otherSize || 'error' in wordIn(reading, current) ? usualLayout(reading) : current;
}

/** For text from the clipboard, a selection or a debugger. */
export const openedReader: Reader = (text, base, named) => {
  const { readings, layouts, error } = readPasted(text, named, undefined, base.layout);
  if (layouts.length > 0) return wholeReader()(text, base, named);
  const outcomes = readings.map((reading) => whole(reading, layoutFor(reading, base.layout), base));
  return collect(outcomes, error ?? (readings.length > 0 ? undefined : 'There is no text to inspect.'));
};

/**
 * Whether text that might be a list is one value of the layout, or of one named in it. It needs as many
 * components, and either round brackets or no number too large for its field.
 */
export function isVectorOf(current: Layout, text: string, named: NamedLayouts): boolean {
  const { readings, layouts } = readPasted(text, named, undefined, current);
  const isColumn = /\S\s*\n\s*\S/.test(text) && !/[([{]/.test(text);
  return (
    !isColumn &&
    readings
      .filter(({ kind }) => kind === 'vector')
      .flatMap((reading) => choicesIn(reading, layouts[0] ? layouts : [current]))
      .some(
        ({ layout, word, loss }) =>
          /^\s*\(/.test(text) || (loss !== 'clamped' && decode(layout, word).every(Number.isFinite)),
      )
  );
}

export function requestedValue({ word, layout, vector: typed }: InspectRequest, base: Value): Value {
  if (word !== undefined) {
    const bits = BigInt(word);
    const reading = { kind: 'word', label: '', word: bits, width: word.length > 10 ? 64 : 32 } as const;
    return { layout: layout ?? layoutFor(reading, base.layout), word: bits, vector: typed };
  }
  if (!typed) return layout ? withLayout(base, layout) : base;
  const reading = vector('', typed);
  const outcome = whole(reading, layout ?? layoutFor(reading, base.layout), base);
  return 'value' in outcome ? outcome.value : base;
}

function component(index: number, label: string, text: string, base: Value): Outcome {
  const { layout } = base;
  const components = (base.vector ?? printComponents(layout, shownWord(base))).with(index, text);
  const packed = wordIn(vector(label, components), layout);
  if ('error' in packed) return packed;
  // Packing afresh would clear the gaps, and rewrite a neighbour's NaN payload or snorm 0x80.
  const field = layout.fields[index];
  const value = withBits(base, (word) =>
    layout.step ? packed.word : withFieldBits(field, word, fieldBits(field, packed.word)),
  );
  return { label: `${label}: ${text}`, value: { ...value, vector: components } };
}

/** A field as a word of its own, in which a label is the field's code. */
function alone(field: Field): Layout {
  return { width: field.width, fields: [{ ...field, offset: 0 }] };
}

/**
 * A number sets one component, and hex or binary digits set its code. Only text that spells out the whole
 * value sets the others too: a vector, a colour, or a word with all its digits.
 */
export function componentReader(index: number): Reader {
  return (text, base, named) => {
    const field = base.layout.fields.at(index);
    if (field && withCodes(text, alone(field))) return codeReader(field)(text, base, named);
    const { readings, layouts, error } = readPasted(text, named, undefined, base.layout);
    if (layouts[0]) {
      return readings[0]
        ? wholeReader()(text, base, named)
        : { choices: [], error: `${quote(text)} is not a number.` };
    }
    const { layout } = base;
    const numbers = readings.flatMap((reading) => {
      const number = numberText(reading);
      return number ? [component(index, reading.label, number, base)] : [];
    });
    // Nobody who types `12` or `1e3` here means hex.
    const isShortNumber = numbers.length > 0 && /^\s*\w{1,7}\s*$/.test(text);
    const others = isShortNumber ? [] : readings.filter((reading) => !numberText(reading));
    const asCode = (reading: WordReading): Outcome =>
      layout.step === 'octahedral'
        ? { error: 'This component has no code of its own. Type a number, such as 0.5.' }
        : code(layout.fields[index], `code, ${reading.label}`, integerOf(reading), base);
    const codes = others.filter((reading) => reading.kind === 'word').map(asCode);
    const wholes = others
      .filter((reading) => reading.kind === 'vector' || (reading.spelledBits ?? 0) >= layout.width)
      .map((reading) => shown(reading, layout, base));
    return collect([...numbers, ...codes, ...wholes], error);
  };
}

/** The reading as one number, unless it is several, or is spelled as bits. */
function numberText(reading: Reading): string | undefined {
  if (reading.kind === 'vector') return reading.values.length === 1 ? reading.components[0] : undefined;
  return /decimal|expression|division/.test(reading.label) ? String(integerOf(reading)) : undefined;
}

function code(field: Field, label: string, integer: bigint, base: Value): Outcome {
  const codes = 1n << BigInt(field.width);
  if (integer >= codes || integer < -codes / 2n) {
    return { error: `${integer} does not fit in the ${field.width} bits of ${field.name}.` };
  }
  return {
    label: `${label}: ${integer}`,
    value: withBits(base, (word) => withFieldBits(field, word, integer)),
  };
}

/** Sets one field's raw bits. */
export function codeReader(field: Field): Reader {
  return (text, base, named) => {
    const { readings, error } = read(text, named, alone(field), field.kind === 'float' ? 'hex' : 'decimal');
    const outcomes = readings.flatMap((reading) =>
      reading.kind === 'word' ? [code(field, reading.label, integerOf(reading), base)] : [],
    );
    return collect([...outcomes, { error: 'A code is a whole number, such as 128 or 0x80.' }], error);
  };
}

function layoutChoices(layouts: readonly Layout[], base: Value): Entry {
  return {
    choices: layouts.map((layout) => ({
      label: `${layout.id ?? 'fields'}: ${printBitRanges(layout)}`,
      value: withLayout(base, layout),
    })),
  };
}

export const layoutReader: Reader = (text, base, named) => {
  // The whole comment is what people copy from their source.
  const bare = text.replace(/^.*@bits\s|\*\/\s*$/g, '');
  if (bare.trim() === '') return { choices: [] };
  const parsed = parseLayout(bare, named);
  return 'error' in parsed
    ? { choices: [], error: parsed.error.message }
    : layoutChoices(parsed.layouts, base);
};
