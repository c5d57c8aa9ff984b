import { formatById, isColour } from '../../codec/catalogue';
import { displayColour } from '../../codec/colour';
import { labelsOf } from '../../codec/labels';
import type { Layout } from '../../codec/layout';
import { ownLayouts, printBitRanges, printLayout } from '../../codec/layoutText';
import { otherResultNote, spareCodeNote } from '../../codec/notes';
import { bracketed, hex, hexHalves, printVector } from '../../codec/print';
import { withOffered, type OfferedLayout } from '../../protocol/offeredLayout';
import { clip, dotted } from '../hover/markdown';
import { type Reading, readPasted, wordIn } from '../paste/read';
import { type Choice, choicesIn, rankedChoices } from './choices';
import { layoutOffered } from './offered';

export interface Row {
  readonly label: string;
  readonly description: string;
  /** A second line, for the few rows that need one. */
  readonly detail?: string;
  /** What accepting the row copies. */
  readonly text: string;
  readonly layout: Layout;
  /** Absent when only a layout was typed. */
  readonly choice?: Choice;
  readonly colour?: readonly number[];
}

export interface Conversion {
  /** How the text was read. */
  readonly title: string;
  readonly rows: readonly Row[];
  readonly error?: string;
}

/** The top of the list is shared out among the readings, so that none hides below the fold. */
const TOP_ROWS = 6;

function describeReading(reading: Reading): string {
  if (reading.kind === 'word') return `${reading.label} (${hex(reading.word, reading.width)})`;
  return reading.colour ? reading.label : `${reading.label} ${bracketed(reading.components)}`;
}

function noteOn({ layout, word, vector }: Choice): string | undefined {
  return vector ? otherResultNote(layout, word, vector.map(Number)) : spareCodeNote(layout.fields, word);
}

function apiNames(layout: Layout): string {
  const known = formatById(layout.id ?? '');
  return known === layout ? dotted(...Object.values(known.names).map((names) => names[0])) : '';
}

function rowOf(choice: Choice, isAmbiguous: boolean, isNamed: boolean): Row {
  const { layout, word, reading, loss } = choice;
  const value = printVector(layout, word);
  const unpacks = reading.kind === 'word' && reading.label !== 'names';
  const text = unpacks ? value : hex(word, layout.width);
  const halves = layout.id === 'float64' && `low, high ${bracketed(hexHalves(word))}`;
  return {
    label: `${layout.id ?? 'layout'}\u2003${text}`,
    description: dotted(
      isAmbiguous && `as ${reading.label}`,
      loss,
      halves,
      !unpacks && `stores ${value}`,
      layout.fields.length > 1 && printBitRanges(layout),
    ),
    detail: dotted(noteOn(choice), isNamed && apiNames(layout)) || undefined,
    text,
    layout,
    choice,
    colour: displayColour(layout, word),
  };
}

function layoutRow(layout: Layout): Row {
  const label = layout.id ?? 'layout';
  const detail = apiNames(layout) || undefined;
  const names = layout.fields.length === 1 && labelsOf(layout.fields[0])?.names.map(({ name }) => name);
  return {
    label,
    description: names ? clip(names.join(', '), 60) : printBitRanges(layout),
    detail,
    text: printLayout(layout),
    layout,
  };
}

function whyNoRows(reading: Reading, layout?: Layout): string {
  const packed = layout && wordIn(reading, layout);
  if (packed && 'error' in packed) return packed.error;
  return 'No format has that many components. Type a layout beside them, or open them as a list.';
}

export interface Surroundings {
  readonly offered?: readonly OfferedLayout[];
  /** The layout that the code gives to the text, if that is still the selection. */
  readonly selected?: Layout;
}

/** The converter's rows for what has been typed. `named` holds the user's own layouts. */
export function convert(
  text: string,
  named: Record<string, string> = {},
  surroundings: Surroundings = {},
): Conversion {
  const { rows, ...rest } = rowsFor(text, named, surroundings);
  const places = new Map(surroundings.offered?.map(({ name, from }) => [name, from]));
  const placed = (row: Row): Row => ({
    ...row,
    description: dotted(row.description, places.get(row.layout.id ?? '')),
  });
  return { ...rest, rows: places.size ? rows.map(placed) : rows };
}

function rowsFor(
  text: string,
  named: Record<string, string>,
  { offered = [], selected }: Surroundings,
): Conversion {
  if (offered[0] && !text.trim()) return { title: '', rows: offered.map(layoutOffered).map(layoutRow) };
  const { readings, layouts, error } = readPasted(text, withOffered(named, offered), undefined, selected);
  if (!readings[0]) return { title: '', rows: layouts.map(layoutRow), error };
  const own = ownLayouts(named);
  const seen = new Set<string>();
  const isNew = ({ layout, word, reading }: Choice): boolean =>
    seen.size < seen.add([layout.id, word, reading.kind].join()).size;
  const groups = readings
    .map((reading, index) => {
      // A colour is only a second thought on whole numbers, and is no use to other layouts.
      const fitting = index && 'colour' in reading ? layouts.filter(isColour) : layouts;
      if (layouts[0]) return choicesIn(reading, fitting).filter(isNew);
      const meant = selected && !index ? choicesIn(reading, [selected]) : [];
      return [...meant, ...rankedChoices(reading, own, offered)].filter(isNew);
    })
    .filter((choices) => choices[0]);
  if (!groups[0]) return { title: '', rows: [], error: whyNoRows(readings[0], layouts[0]) };
  const share = Math.ceil(TOP_ROWS / groups.length);
  const choices = [
    ...groups.flatMap((group) => group.slice(0, share)),
    ...groups.flatMap((group) => group.slice(share)),
  ];
  return {
    title: `Read as ${groups.map(([{ reading }]) => describeReading(reading)).join(' · or ')}`,
    rows: choices.map((choice) => rowOf(choice, groups.length > 1, layouts.length > 0 && layouts.length < 3)),
  };
}
