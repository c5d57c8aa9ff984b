import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import {
  type Choices,
  ELEMENT_TYPES,
  FORMS,
  type Notation,
  NOTATIONS,
  type Separator,
  SEPARATORS,
  type Structure,
} from '../../features/lists/choices';
import { chosenColumn, guessesOf } from '../../features/lists/guesses';
import type { List } from '../../features/lists/list';
import { matchColumns } from '../../features/lists/records/match';
import { chosenRowKind, rowKindsOf } from '../../features/lists/records/rows';
import type { OpenRecord } from '../record/openRecord';
import { Choice } from './Choice';
import { NumberInput } from './NumberInput';
import type { Lists, OpenedList } from './useLists';

interface Props extends Pick<Lists, 'choose' | 'guessAgain'> {
  readonly opened: OpenedList;
  /** The notation that the column was read in. */
  readonly notation?: Notation;
  readonly wordBytes?: number;
  readonly record?: OpenRecord;
  readonly isMatched?: boolean;
}

const MATCHED = 'one for each member';

type Change = (change: Choices) => void;

/** These stay when the reading fails, since one of them may be the cause or the cure. */
function StructureControls({
  opened,
  change,
}: {
  readonly opened: OpenedList;
  readonly change: Change;
}): VNode {
  const { source, choices, list } = opened;
  const failed: Structure = choices;
  const { form, separator, headerRow, element } = 'error' in list ? failed : list;
  const isTable = form === 'table' || separator !== undefined || headerRow !== undefined;
  return (
    <>
      <Choice
        label="Read as"
        options={FORMS.filter((each) => each !== 'binary file' || 'bytes' in source)}
        value={form}
        onChange={(chosen) => change({ form: chosen, notation: undefined })}
      />
      {isTable && (
        <>
          <Choice
            label="Separator"
            options={Object.keys(SEPARATORS) as Separator[]}
            value={separator}
            onChange={(chosen) => change({ separator: chosen })}
          />
          <NumberInput
            label="Header row"
            title="0 for none"
            placeholder={headerRow ? String(headerRow) : 'none'}
            initial={choices.headerRow}
            onChange={(chosen) => change({ headerRow: chosen })}
          />
        </>
      )}
      {element && (
        <Choice
          label="Element type"
          options={ELEMENT_TYPES}
          value={element}
          onChange={(chosen) => change({ element: chosen, notation: undefined })}
        />
      )}
    </>
  );
}

function ColumnControls({
  list,
  choices,
  notation,
  wordBytes,
  record,
  isMatched,
  change,
}: Pick<Props, 'notation' | 'wordBytes' | 'record' | 'isMatched'> & {
  readonly list: List;
  readonly choices: Choices;
  readonly change: Change;
}): VNode {
  const column = chosenColumn(list, choices);
  const shape = record?.shape;
  const { rows } = choices;
  const kind = useMemo(() => shape && chosenRowKind(shape, { rows }), [shape, rows]);
  const canMatch = useMemo(
    () => kind !== undefined && matchColumns(list, kind.shape).length > 0,
    [list, kind],
  );
  const kinds = shape ? rowKindsOf(shape).map(({ label }) => label) : [];
  return (
    <>
      {kinds.length > 1 && (
        <Choice
          label="Rows"
          options={kinds}
          value={kind?.label}
          onChange={(label) => change({ rows: label })}
        />
      )}
      {(list.columns.length > 1 || canMatch) && (
        <Choice
          label="Column"
          options={[...(canMatch ? [MATCHED] : []), ...list.columns.map(({ name }) => name)]}
          value={canMatch && column.name !== choices.column ? MATCHED : column.name}
          onChange={(name) => change({ column: name === MATCHED ? undefined : name, notation: undefined })}
        />
      )}
      {column.notation && (
        <Choice
          label="Numbers without 0x"
          options={NOTATIONS.filter((each) => !isMatched || each !== 'float')}
          value={choices.notation ?? notation ?? (isMatched ? undefined : column.notation)}
          onChange={(chosen) => change({ notation: chosen })}
        />
      )}
      {(kind ? !isMatched : column.memory) && (
        <>
          <NumberInput
            label="Offset in bytes"
            placeholder="0"
            initial={choices.offset}
            onChange={(offset) => change({ offset })}
          />
          <NumberInput
            label="Stride in bytes"
            placeholder={String(kind?.shape.stride ?? wordBytes)}
            initial={choices.stride}
            onChange={(stride) => change({ stride })}
          />
          {!kind && (
            <label class="check">
              <input
                type="checkbox"
                checked={choices.bigEndian}
                onChange={() => change({ bigEndian: !choices.bigEndian })}
              />
              Big-endian
            </label>
          )}
        </>
      )}
    </>
  );
}

/** A control for everything that the reader guesses, and a line that says what it guessed. */
export function ReadControls({ opened, choose, guessAgain, ...reading }: Props): VNode {
  const { list, choices } = opened;
  const change: Change = (chosen) => choose({ ...choices, ...chosen });
  const guesses = 'error' in list ? [] : guessesOf(list, choices, reading.notation, reading.isMatched);
  return (
    <section class="stack" aria-label="How it is read">
      <div class="toolbar">
        <StructureControls opened={opened} change={change} />
        {!('error' in list) && <ColumnControls {...{ ...reading, list, choices, change }} />}
      </div>
      <p class="muted guesses">
        {guesses.length > 0 && `Guessed: ${guesses.join(', ')}. `}
        {Object.values(choices).some((choice) => choice !== undefined) && (
          <button class="link" onClick={guessAgain}>
            Undo my choices
          </button>
        )}
      </p>
    </section>
  );
}
