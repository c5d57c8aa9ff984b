import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { chosenColumn } from '../../features/lists/guesses';
import { counted, wordAt } from '../../features/lists/list';
import { wordTable } from '../../features/lists/wordColumns';
import { useInspector } from '../context';
import { DecodedView, type Place } from './DecodedView';
import { ListFrame, type ListProps } from './ListFrame';

interface Props extends ListProps {
  readonly layout: Layout;
  readonly place: Place;
}

/** A list that is decoded by a layout. */
export function LayoutList({ layout, place, ...frame }: Props): VNode | null {
  const { list, choices } = frame.opened;
  const { show } = useInspector();
  const { width } = layout;
  const read = useMemo(
    () => ('error' in list ? list : chosenColumn(list, choices).read({ ...choices, width })),
    [list, choices, width],
  );
  const words = 'error' in read ? undefined : read;
  const table = useMemo(() => words && wordTable(words, layout), [words, layout]);

  if (!frame.active) return null;
  return (
    <ListFrame
      {...frame}
      size={counted(words?.count ?? 0, 'word')}
      wordBytes={Math.ceil(width / 8)}
      notation={words?.notation}
      notes={words?.notes ?? []}
      error={'error' in read ? read.error : undefined}
    >
      {words && table && (
        <DecodedView
          table={table}
          place={place}
          onOpen={(row) => show({ layout, word: wordAt(words, row) })}
        />
      )}
    </ListFrame>
  );
}
