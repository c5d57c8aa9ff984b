import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { chosenColumn } from '../../features/lists/guesses';
import { counted, wordAt } from '../../features/lists/list';
import { wordTable } from '../../features/lists/wordColumns';
import { useInspector } from '../context';
import { FormatPicker } from '../FormatPicker';
import { DecodedView, usePlace } from './DecodedView';
import { ReadControls } from './ReadControls';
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
  const place = usePlace();
  const { width } = layout;
  const words = useMemo(
    () => ('error' in list ? list : chosenColumn(list, choices).read({ ...choices, width })),
    [list, choices, width],
  );
  const table = useMemo(() => ('error' in words ? words : wordTable(words, layout)), [words, layout]);
  const count = 'error' in words ? 0 : words.count;

  function open(row: number): void {
    if (!('error' in words)) show({ layout, word: wordAt(words, row) });
  }

  if (!active) return null;
  const notes = [list, words].flatMap((part) => ('error' in part ? [] : part.notes));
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
      {'error' in table ? (
        <p class="problem" role="alert">
          {table.error}
        </p>
      ) : (
        <DecodedView table={table} place={place} onOpen={open} />
      )}
    </>
  );
}
