import type { ComponentChildren, VNode } from 'preact';
import { quote } from '../../codec/fieldText';
import { printCount } from '../../codec/print';
import { toCsv } from '../../features/lists/csv';
import { cellText, type DecodedColumn, type DecodedTable } from '../../features/lists/decoded';
import { counted } from '../../features/lists/list';
import { useInspector } from '../context';
import { Swatch } from '../Swatch';
import { NumberInput } from './NumberInput';
import { columnHue } from './Summary';
import { VirtualTable } from './VirtualTable';

const LISTED_BAD_CELLS = 100;
/** More would pass the longest string that the editor can take in one message. */
const MAX_CSV_CELLS = 2 ** 24;

interface Props {
  readonly table: DecodedTable;
  readonly selection: { readonly row: number };
  readonly onSelect: (row: number) => void;
  readonly onOpen: (row: number, column?: DecodedColumn) => void;
}

const LONGEST_HEADING = 28;
const SWATCH_PIXELS = 20;

function widthOf(column: DecodedColumn): string {
  const characters = `${Math.max(column.characters, Math.min(column.name.length + 0.5, LONGEST_HEADING))}ch`;
  if ('read' in column) return `minmax(${characters}, 1fr)`;
  return column.colour ? `calc(${characters} + ${SWATCH_PIXELS}px)` : characters;
}

function cellOf(column: DecodedColumn, row: number): ComponentChildren {
  const text = cellText(column, row);
  const colour = 'text' in column && column.colour?.(row);
  if (colour) return [<Swatch key="swatch" colour={colour} />, text];
  return text.length > column.characters ? <span title={text}>{text}</span> : text;
}

function BadCells({ table, onSelect }: Pick<Props, 'table' | 'onSelect'>): VNode {
  const listed = [];
  for (const [index, { row, text, problem }] of table.bad) {
    if (listed.length === LISTED_BAD_CELLS) break;
    listed.push(
      <li key={index}>
        <button class="link" onClick={() => onSelect(index)}>
          Row {row}
        </button>
        : {quote(text)} {problem}
      </li>,
    );
  }
  const more = table.bad.size - listed.length;
  return (
    <div class="problem" role="alert">
      {counted(table.bad.size, 'cell')} could not be read. Each keeps its place in the table.
      <ul>
        {listed}
        {more > 0 && <li>and {printCount(more)} more, marked in the table and the CSV</li>}
      </ul>
    </div>
  );
}

export function ListTable({ table, selection, onSelect, onOpen }: Props): VNode {
  const { host } = useInspector();
  const { columns } = table;
  const widths = [`${Math.max(String(table.count).length, 5)}ch`, ...columns.map(widthOf)];
  const headers = columns.map((column, index) => (
    <span key={index} class={columnHue(column) && `tag ${columnHue(column)}`} title={column.name}>
      {column.name}
    </span>
  ));

  function cells(row: number): ComponentChildren[] {
    const bad = table.bad.get(row);
    if (bad)
      return [row, <span key="bad" class="bad">{`Row ${bad.row}: ${quote(bad.text)} ${bad.problem}`}</span>];
    return [row, ...columns.map((column) => cellOf(column, row))];
  }

  const tooLarge = table.count * (columns.length + 1) > MAX_CSV_CELLS;
  const csvButton = (type: 'copy' | 'saveCsv', label: string): VNode => (
    <button disabled={tooLarge} onClick={() => host.send({ type, text: toCsv(table) })}>
      {label}
    </button>
  );
  return (
    <section class="stack" aria-label="Table">
      {table.bad.size > 0 && <BadCells table={table} onSelect={onSelect} />}
      <VirtualTable
        rows={table.count}
        headers={['index', ...headers]}
        columns={widths.join(' ')}
        cells={cells}
        selection={selection}
        onSelect={onSelect}
        onOpen={(row, column) => onOpen(row, column ? columns[column - 1] : undefined)}
      />
      <div class="toolbar">
        <NumberInput
          label="Go to index"
          placeholder={`0–${table.count - 1}`}
          onChange={(row) => row !== undefined && onSelect(Math.min(row, table.count - 1))}
        />
        <div class="toolbar end">
          {tooLarge && <span class="muted">CSV is limited to {printCount(MAX_CSV_CELLS)} cells.</span>}
          {csvButton('copy', 'Copy CSV')}
          {csvButton('saveCsv', 'Save CSV…')}
        </div>
      </div>
    </section>
  );
}
