import type { VNode } from 'preact';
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
import { Choice } from './Choice';
import { NumberInput } from './NumberInput';
import type { Lists, OpenedList } from './useLists';

interface Props extends Pick<Lists, 'choose' | 'guessAgain'> {
  readonly opened: OpenedList;
  /** The notation that the column was read in. */
  readonly notation: Notation | undefined;
  readonly wordBytes: number;
}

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
  change,
}: Pick<Props, 'notation' | 'wordBytes'> & {
  readonly list: List;
  readonly choices: Choices;
  readonly change: Change;
}): VNode {
  const column = chosenColumn(list, choices);
  return (
    <>
      {list.columns.length > 1 && (
        <Choice
          label="Column"
          options={list.columns.map(({ name }) => name)}
          value={column.name}
          onChange={(name) => change({ column: name, notation: undefined })}
        />
      )}
      {column.notation && (
        <Choice
          label="Numbers without 0x"
          options={NOTATIONS}
          value={choices.notation ?? notation ?? column.notation}
          onChange={(chosen) => change({ notation: chosen })}
        />
      )}
      {column.memory && (
        <>
          <NumberInput
            label="Offset in bytes"
            placeholder="0"
            initial={choices.offset}
            onChange={(offset) => change({ offset })}
          />
          <NumberInput
            label="Stride in bytes"
            placeholder={String(wordBytes)}
            initial={choices.stride}
            onChange={(stride) => change({ stride })}
          />
          <label class="check">
            <input
              type="checkbox"
              checked={choices.bigEndian}
              onChange={() => change({ bigEndian: !choices.bigEndian })}
            />
            Big-endian
          </label>
        </>
      )}
    </>
  );
}

/** A control for everything that the reader guesses, and a line that says what it guessed. */
export function ReadControls({ opened, notation, wordBytes, choose, guessAgain }: Props): VNode {
  const { list, choices } = opened;
  const change: Change = (chosen) => choose({ ...choices, ...chosen });
  const guesses = 'error' in list ? [] : guessesOf(list, choices, notation);
  return (
    <section class="stack" aria-label="How it is read">
      <div class="toolbar">
        <StructureControls opened={opened} change={change} />
        {!('error' in list) && <ColumnControls {...{ list, choices, notation, wordBytes, change }} />}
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
