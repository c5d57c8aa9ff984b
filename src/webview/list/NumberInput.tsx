import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { readPasted } from '../../features/paste/read';

interface Props {
  readonly label: string;
  readonly placeholder: string;
  readonly initial?: number;
  /** Undefined for an empty input. Text that can't be read changes nothing. */
  readonly onChange: (value: number | undefined) => void;
}

/** A count of bytes, rows or pixels. It takes `0x40` and `16 * 4` as well as `64`. */
export function NumberInput({ label, placeholder, initial, onChange }: Props): VNode {
  const [text, setText] = useState(initial === undefined ? '' : String(initial));
  const [problem, setProblem] = useState(false);

  function read(typed: string): void {
    const blank = typed.trim() === '';
    const word = readPasted(typed, {}, 'decimal').readings.find((reading) => reading.kind === 'word');
    const usable = word && !word.negative ? Number(word.word) : undefined;
    setText(typed);
    setProblem(!blank && usable === undefined);
    if (blank || usable !== undefined) onChange(usable);
  }

  return (
    <label class="labelled number">
      <span>{label}</span>
      <input
        type="text"
        aria-label={label}
        aria-invalid={problem}
        placeholder={placeholder}
        value={text}
        onInput={(event) => read(event.currentTarget.value)}
      />
      {problem && (
        <span class="problem" role="alert">
          A whole number, from 0
        </span>
      )}
    </label>
  );
}
