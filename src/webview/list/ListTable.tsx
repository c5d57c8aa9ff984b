import type { ComponentChildren, VNode } from 'preact';
import { isColour } from '../../codec/catalogue';
import { displayColour } from '../../codec/colour';
import { componentNames } from '../../codec/decode';
import { quote } from '../../codec/fieldText';
import { isPlainInteger, needsDouble } from '../../codec/integers';
import type { Layout } from '../../codec/layout';
import { hex, printComponents, printCount } from '../../codec/print';
import { toCsv } from '../../features/lists/csv';
import { counted, wordAt, type WordList } from '../../features/lists/list';
import { useInspector } from '../context';
import { Swatch } from '../Swatch';
import { NumberInput } from './NumberInput';
import { componentHue } from './Summary';
import { VirtualTable } from './VirtualTable';

const LISTED_BAD_CELLS = 100;
/** More would pass the longest string that the editor can take in one message. */
const MAX_CSV_CELLS = 2 ** 24;

interface Props {
  readonly words: WordList;
  readonly layout: Layout;
  readonly selection: { readonly row: number };
  readonly onSelect: (row: number) => void;
  readonly onOpen: (row: number) => void;
}

/** Enough characters for the longest value, so that columns keep still while scrolling. */
function columnCharacters(layout: Layout, index: number, name: string): number {
  const field = layout.step ? undefined : layout.fields[index];
  if (field && isPlainInteger(field))
    return Math.max(String(2n ** BigInt(field.width)).length + 1, Math.min(name.length, 16));
  if (field && needsDouble(field)) return 24;
  return field?.kind === 'unorm' && field.width <= 8 ? 11.2 : 15;
}

function BadCells({ words, onSelect }: Pick<Props, 'words' | 'onSelect'>): VNode {
  const listed = [];
  for (const [index, { row, text, problem }] of words.bad) {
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
  const more = words.bad.size - listed.length;
  return (
    <div class="problem" role="alert">
      {counted(words.bad.size, 'cell')} could not be read. Each keeps its place in the table.
      <ul>
        {listed}
        {more > 0 && <li>and {printCount(more)} more, marked in the table and the CSV</li>}
      </ul>
    </div>
  );
}

export function ListTable({ words, layout, selection, onSelect, onOpen }: Props): VNode {
  const { host } = useInspector();
  const names = componentNames(layout);
  const swatches = isColour(layout);
  const widths = [
    `${Math.max(String(words.count).length, 5)}ch`,
    `calc(${hex(0n, layout.width).length}ch + ${swatches ? 30 : 10}px)`,
    ...names.map((name, index) => `minmax(${columnCharacters(layout, index, name)}ch, 1fr)`),
  ];
  const headers = names.map((name, index) => (
    <span key={index} class={`tag ${componentHue(layout, index)}`} title={name}>
      {name}
    </span>
  ));

  function cells(row: number): ComponentChildren[] {
    const bad = words.bad.get(row);
    if (bad)
      return [row, <span key="bad" class="bad">{`Row ${bad.row}: ${quote(bad.text)} ${bad.problem}`}</span>];
    const word = wordAt(words, row);
    const colour = displayColour(layout, word);
    return [
      row,
      [colour && <Swatch key="swatch" colour={colour} />, hex(word, layout.width)],
      ...printComponents(layout, word),
    ];
  }

  const tooLarge = words.count * (names.length + 2) > MAX_CSV_CELLS;
  const csvButton = (type: 'copy' | 'saveCsv', label: string): VNode => (
    <button disabled={tooLarge} onClick={() => host.send({ type, text: toCsv(words, layout) })}>
      {label}
    </button>
  );
  return (
    <section class="stack" aria-label="Table">
      {words.bad.size > 0 && <BadCells words={words} onSelect={onSelect} />}
      <VirtualTable
        rows={words.count}
        headers={['index', 'word', ...headers]}
        columns={widths.join(' ')}
        cells={cells}
        selection={selection}
        onSelect={onSelect}
        onOpen={onOpen}
      />
      <div class="toolbar">
        <NumberInput
          label="Go to index"
          placeholder={`0–${words.count - 1}`}
          onChange={(row) => row !== undefined && onSelect(Math.min(row, words.count - 1))}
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
