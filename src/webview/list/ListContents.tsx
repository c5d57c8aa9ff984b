import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { counted, type List } from '../../features/lists/list';
import { useInspector } from '../context';
import { FormatPicker } from '../FormatPicker';
import { withLayout } from '../value/value';
import { decodeAll, type Decoded } from './decoded';
import { ListImage, type ImageSettings } from './ListImage';
import { ListTable } from './ListTable';
import { layoutForColumn } from './opened';
import { ReadControls, type Choices } from './ReadControls';
import { Summary } from './Summary';

/** The layout as it was when the view was last shown, so that a hidden list is not decoded again. */
function useShownLayout(active: boolean): Layout {
  const { layout } = useInspector().value;
  const shown = useRef(layout);
  if (active) shown.current = layout;
  return shown.current;
}

/** An open list: how it is read, its table, its ranges and its image. */
export function ListContents({
  name,
  list,
  active,
}: {
  readonly name: string;
  readonly list: List;
  readonly active: boolean;
}): VNode | null {
  const { edit } = useInspector();
  const layout = useShownLayout(active);
  const [choices, setChoices] = useState<Choices>({ column: list.likeliest });
  const [selection, setSelection] = useState({ row: 0 });
  const [image, setImage] = useState<ImageSettings>({});
  const [decoded, setDecoded] = useState<Decoded | 'too many'>();
  const { width } = layout;
  const words = useMemo(
    () => list.columns[choices.column].read({ ...choices, width }),
    [list, choices, width],
  );
  const table = useRef<HTMLDivElement>(null);
  const count = 'error' in words ? 0 : words.count;
  const shownSelection = useMemo(() => (selection.row < count ? selection : { row: 0 }), [selection, count]);

  // After the table has been painted, which needs only the rows on screen.
  useEffect(
    () => setDecoded('error' in words ? undefined : (decodeAll(words, layout) ?? 'too many')),
    [words, layout],
  );

  function choose(next: Choices): void {
    setChoices(next);
    const fitting =
      next.column === choices.column ? layout : layoutForColumn(list, list.columns[next.column], layout);
    if (fitting !== layout) edit((old) => withLayout(old, fitting));
  }

  function pick(row: number): void {
    setSelection({ row });
    table.current?.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  if (!active) return null;
  const notes = [...list.notes, ...('error' in words ? [] : words.notes)];
  const stale = typeof decoded === 'object' && (decoded.words !== words || decoded.layout !== layout);
  return (
    <>
      <p class="title" role="status">
        <b>{name}</b>{' '}
        <span class="muted">
          {list.form}, {counted(count, 'word')}
        </span>
      </p>
      <FormatPicker />
      <ReadControls
        list={list}
        choices={choices}
        notation={'error' in words ? undefined : words.notation}
        wordBytes={Math.ceil(width / 8)}
        onChange={choose}
      />
      {notes.map((note) => (
        <p key={note} class="remark">
          {note}
        </p>
      ))}
      {'error' in words ? (
        <p class="problem" role="alert">
          {words.error}
        </p>
      ) : (
        <div ref={table}>
          <ListTable
            words={words}
            layout={layout}
            selection={shownSelection}
            onSelect={(row) => setSelection({ row })}
          />
        </div>
      )}
      {decoded === 'too many' && (
        <p class="remark">With this many fields the list is too long for ranges and an image.</p>
      )}
      {typeof decoded === 'object' && (
        <div class="stack" aria-busy={stale}>
          <Summary layout={decoded.layout} summary={decoded.summary} />
          <ListImage decoded={decoded} settings={image} onChange={setImage} onPick={pick} />
        </div>
      )}
    </>
  );
}
