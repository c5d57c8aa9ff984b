import type { VNode } from 'preact';
import type { Column, List, Notation, ReadOptions } from '../../features/lists/list';
import { NumberInput } from './NumberInput';

export type Choices = Omit<ReadOptions, 'width'> & { readonly column: number };

interface Props {
  readonly list: List;
  readonly choices: Choices;
  /** The notation that the column was read in. */
  readonly notation: Notation | undefined;
  readonly wordBytes: number;
  readonly onChange: (choices: Choices) => void;
}

const NOTATIONS: readonly Notation[] = ['decimal', 'hex', 'float'];

/** Which column to read, and how. */
export function ReadControls({ list, choices, notation, wordBytes, onChange }: Props): VNode {
  const column: Column = list.columns[choices.column];
  return (
    <div class="toolbar">
      {list.columns.length > 1 && (
        <label class="labelled">
          <span>Column</span>
          <select
            aria-label="Column"
            value={choices.column}
            onChange={(event) =>
              onChange({ ...choices, notation: undefined, column: Number(event.currentTarget.value) })
            }
          >
            {list.columns.map(({ name }, index) => (
              <option key={index} value={index}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {column.notation && (
        <label class="labelled">
          <span>Numbers without 0x</span>
          <select
            aria-label="Numbers without 0x"
            value={choices.notation ?? notation ?? column.notation}
            onChange={(event) => onChange({ ...choices, notation: event.currentTarget.value as Notation })}
          >
            {NOTATIONS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      {column.memory && (
        <>
          <NumberInput
            label="Offset in bytes"
            placeholder="0"
            initial={choices.offset}
            onChange={(offset) => onChange({ ...choices, offset })}
          />
          <NumberInput
            label="Stride in bytes"
            placeholder={String(wordBytes)}
            initial={choices.stride}
            onChange={(stride) => onChange({ ...choices, stride })}
          />
          <label class="check">
            <input
              type="checkbox"
              checked={choices.bigEndian}
              onChange={() => onChange({ ...choices, bigEndian: !choices.bigEndian })}
            />
            Big-endian
          </label>
        </>
      )}
    </div>
  );
}
