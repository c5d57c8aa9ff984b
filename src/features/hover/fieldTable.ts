import type { FieldNote } from '../../analysis/findings';
import { codeRange } from '../../codec/integers';
import type { Field, Layout } from '../../codec/layout';
import { printBitRange, printComponents, shortest } from '../../codec/print';
import { plain, table } from './markdown';
import type { Notes } from './notes';

const MAX_COLUMNS = 6;

export type Row = readonly [label: string, cell: (field: Field, note: FieldNote) => string];

/** A column for each field, since a hover has far more room across than down. */
export function fieldTable({ fields }: Layout, rows: readonly Row[], notes: Notes = []): string {
  const shown = fields.slice(0, MAX_COLUMNS);
  const more = fields.length > shown.length ? [`+${fields.length - shown.length} more`] : [];
  return table([
    ['bits', ...shown.map((field) => `${plain(field.name, 16)} ${printBitRange(field)}`), ...more],
    ...rows.map(([label, cell]) => [
      label,
      ...shown.map((field, index) => cell(field, notes.at(index) ?? {})),
    ]),
  ]);
}

/** `0 to 1023`. Floats have no range worth stating. */
export function printValueRange(field: Field, { limits }: FieldNote = {}): string {
  if (limits) return limits.map((limit) => shortest(limit, Number.isInteger(limit))).join(' to ');
  if (field.kind === 'float') return '';
  const { min, max } = codeRange(field);
  const layout = { width: field.width, fields: [{ ...field, offset: 0 }] };
  const ends = (field.scale ?? 1) < 0 ? [max, min] : [min, max];
  return ends.map((end) => printComponents(layout, BigInt.asUintN(field.width, end))[0]).join(' to ');
}
