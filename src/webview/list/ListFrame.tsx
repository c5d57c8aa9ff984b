import type { ComponentChildren, VNode } from 'preact';
import type { Notation } from '../../features/lists/choices';
import { FormatPicker } from '../FormatPicker';
import { DecoderChoice } from '../function/DecoderChoice';
import type { OpenRecord } from '../record/openRecord';
import { RecordBar } from '../record/RecordBar';
import { ReadControls } from './ReadControls';
import type { Lists, OpenedList } from './useLists';

export interface ListProps extends Pick<Lists, 'choose' | 'guessAgain'> {
  readonly opened: OpenedList;
  /** A list that is not shown stays mounted, so that it is not read again. */
  readonly active: boolean;
}

interface Props extends ListProps {
  /** `12 words`. */
  readonly size: string;
  readonly record?: OpenRecord;
  /** The record's members were found among the columns of a table. */
  readonly isMatched?: boolean;
  /** A function takes the words as they are. */
  readonly hasNoFormat?: boolean;
  readonly wordBytes?: number;
  /** The notation that the column was read in. */
  readonly notation?: Notation;
  readonly notes: readonly string[];
  readonly warnings?: readonly string[];
  readonly error?: string;
  readonly children: ComponentChildren;
}

/** What stands above a list's table: its name, its format, how it is read, and what the reader has to say. */
export function ListFrame({ size, notes, warnings = [], error, children, ...reading }: Props): VNode {
  const { source, list } = reading.opened;
  return (
    <>
      <p class="title" role="status">
        <b>{source.name}</b>{' '}
        {!('error' in list) && (
          <span class="muted">
            {list.form}, {size}
          </span>
        )}
      </p>
      <DecoderChoice />
      {!reading.hasNoFormat && <FormatPicker />}
      {reading.record && <RecordBar record={reading.record} />}
      {!('error' in source) && <ReadControls {...reading} />}
      {[...('error' in list ? [] : list.notes), ...notes].map((note) => (
        <p key={note} class="remark">
          {note}
        </p>
      ))}
      {warnings.map((warning) => (
        <p key={warning} class="remark doubt">
          {warning}
        </p>
      ))}
      {error && (
        <p class="problem" role="alert">
          {error}
        </p>
      )}
      {children}
    </>
  );
}
