import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { chosenColumn } from '../../features/lists/guesses';
import { counted, wordAt } from '../../features/lists/list';
import { useInspector } from '../context';
import { FormatPicker } from '../FormatPicker';
import { decodeAll, type Decoded } from './decoded';
import { ListImage, type ImageSettings } from './ListImage';
import { ListTable } from './ListTable';
import { ReadControls } from './ReadControls';
import { Summary } from './Summary';
import type { Lists, OpenedList } from './useLists';

interface Props extends Pick<Lists, 'choose' | 'guessAgain'> {
  readonly opened: OpenedList;
  readonly active: boolean;
}

/** The layout as it was when the view was last shown, so that a hidden list is not decoded again. */
function useShownLayout(active: boolean): Layout {
  const { layout } = useInspector().value;
  const shown = useRef(layout);
  if (active) shown.current = layout;
  return shown.current;
}

/** An open list: how it is read, its table, its ranges and its image. */
export function ListContents({ opened, active, choose, guessAgain }: Props): VNode | null {
  const { source, list, choices } = opened;
  const { show } = useInspector();
  const layout = useShownLayout(active);
  const [selection, setSelection] = useState({ row: 0 });
  const [image, setImage] = useState<ImageSettings>({});
  const [decoded, setDecoded] = useState<Decoded | 'too many'>();
  const { width } = layout;
  const words = useMemo(
    () => ('error' in list ? list : chosenColumn(list, choices).read({ ...choices, width })),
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

  function pick(row: number): void {
    setSelection({ row });
    // Scrolling to the table would move the image from under the pointer.
    table.current?.querySelector<HTMLElement>('[role=grid]')?.focus({ preventScroll: true });
  }

  function open(row: number): void {
    setSelection({ row });
    if (!('error' in words) && !words.bad.has(row)) show({ layout, word: wordAt(words, row) });
  }

  if (!active) return null;
  const notes = [list, words].flatMap((part) => ('error' in part ? [] : part.notes));
  const stale = typeof decoded === 'object' && (decoded.words !== words || decoded.layout !== layout);
  return (
    <>
      <p class="title" role="status">
        <b>{source.name}</b>{' '}
        {!('error' in list) && (
          <span class="muted">
            {list.form}, {counted(count, 'word')}
          </span>
        )}
      </p>
      <FormatPicker />
      {!('error' in source) && (
        <ReadControls
          opened={opened}
          notation={'error' in words ? undefined : words.notation}
          wordBytes={Math.ceil(width / 8)}
          choose={choose}
          guessAgain={guessAgain}
        />
      )}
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
            onOpen={open}
          />
        </div>
      )}
      {decoded === 'too many' && (
        <p class="remark">With this many fields the list is too long for ranges and an image.</p>
      )}
      {typeof decoded === 'object' && (
        <div class="stack" aria-busy={stale}>
          <Summary layout={decoded.layout} summary={decoded.summary} />
          <ListImage
            decoded={decoded}
            settings={image}
            onChange={setImage}
            selected={shownSelection.row}
            onPick={pick}
            onOpen={open}
          />
        </div>
      )}
    </>
  );
}
