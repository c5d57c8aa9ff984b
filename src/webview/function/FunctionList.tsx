import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import { printCount } from '../../codec/print';
import { Decoding, MOST_RESULTS, rowsFor } from '../../features/function/column';
import { isWhole, type Filled } from '../../features/function/inputs';
import { printGiven } from '../../features/function/inputText';
import type { Run } from '../../features/function/run';
import { isStale, textOfGiven, typedBesides } from '../../features/function/side';
import { chosenColumn } from '../../features/lists/guesses';
import { counted } from '../../features/lists/list';
import { useInspector } from '../context';
import { DecodedView, type Place } from '../list/DecodedView';
import { ListFrame, type ListProps } from '../list/ListFrame';
import { StopNote } from './CodeLink';
import { useSlices } from './useSlices';

function Shortfall({
  decoding,
  run,
  onOpen,
}: {
  readonly decoding: Decoding;
  readonly run: Run;
  readonly onOpen: (row: number) => void;
}): VNode | null {
  const { abandoned, failures, firstFailure } = decoding;
  if (abandoned === 'too large')
    return (
      <p class="problem">
        A function decodes at most {printCount(MOST_RESULTS)} numbers. Open a part of the list.
      </p>
    );
  if (!firstFailure) return null;
  return (
    <>
      <p class="remark">
        {abandoned
          ? 'Decoding ends at '
          : `${counted(failures, 'row')} gave no result, which shows as NaN. The first is `}
        <button class="link" onClick={() => onOpen(firstFailure.row)}>
          index {firstFailure.row}
        </button>
        .
      </p>
      <StopNote fn={run.fn} stop={firstFailure.stop} />
    </>
  );
}

interface Props extends ListProps {
  readonly target: Filled;
  readonly layout: Layout;
  readonly place: Place;
}

/** A list that is decoded by the user's own function. */
export function FunctionList({ target, layout, place, ...frame }: Props): VNode | null {
  const { functions, showFunction } = useInspector();
  const { list, choices } = frame.opened;
  const side = functions.main!;
  const run = side.run!;
  const takesWords = isWhole(target);
  // Opening a row changes the target's own value, which the results don't depend on.
  const settings = JSON.stringify([
    target.input.id,
    target.given.lanes.length,
    target.given.type,
    typedBesides(side, target.input),
  ]);
  const decoding = useMemo(() => {
    const rows = 'error' in list ? list : rowsFor(target, chosenColumn(list, choices), choices, layout);
    return 'error' in rows ? rows : new Decoding(run, target, rows);
  }, [list, choices, takesWords || layout, run.fn, settings]);
  const running = 'error' in decoding ? undefined : decoding;
  useSlices(frame.active ? running : undefined);
  const isOver = running?.isOver;
  const table = useMemo(
    () => (isOver && !running.abandoned ? running.table() : undefined),
    [running, isOver],
  );
  if (!frame.active) return null;

  function open(row: number): void {
    const given = { ...target.given, lanes: running!.rows.values(row) };
    functions.type('main', { [target.input.id]: takesWords ? printGiven(given, true) : textOfGiven(given) });
    showFunction();
  }

  const rows = running?.rows;
  return (
    <ListFrame
      {...frame}
      size={counted(rows?.count ?? 0, 'row')}
      wordBytes={rows && Math.ceil(rows.width / 8) * (takesWords ? target.given.lanes.length : 1)}
      notation={rows?.notation}
      notes={rows?.notes ?? []}
      warnings={
        isStale(side)
          ? [`These results are stale: they come from the last code of ${side.name} that ran.`]
          : []
      }
      error={'error' in decoding ? decoding.error : undefined}
      hasNoFormat={takesWords}
    >
      {running && !isOver && (
        <div class="toolbar">
          <button onClick={() => functions.setColumn('')}>Cancel</button>
          <progress
            class="grow"
            aria-label="Progress of the decoding"
            value={running.done}
            max={running.rows.count}
          />
        </div>
      )}
      {isOver && <Shortfall decoding={running} run={run} onOpen={open} />}
      {table && <DecodedView table={table} place={place} onOpen={open} />}
    </ListFrame>
  );
}
