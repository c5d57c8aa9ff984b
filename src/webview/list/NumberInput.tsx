import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { evaluateConstant } from '../../analysis/constant';
import { plain, THOUSANDS } from '../../features/paste/numbers';

interface Props {
  readonly label: string;
  readonly title?: string;
  readonly placeholder: string;
  readonly initial?: number;
  /** Undefined for an empty input. Text that can't be read changes nothing. */
  readonly onChange: (value: number | undefined) => void;
}

/** Hex needs its prefix here, so that a slip such as `abc` is no number. */
function countOf(text: string): number | undefined {
  if (/^\d+$/.test(text) || THOUSANDS.test(text)) return Number(text.replace(/\D/g, ''));
  const result = evaluateConstant(text);
  // The evaluator is unsigned, so a negative result has its top bit set.
  return 'word' in result && result.word < 2n ** 31n ? Number(result.word) : undefined;
}

/** A count of bytes, rows or pixels. It takes `0x40` and `16 * 4` as well as `64`. */
export function NumberInput({ label, title, placeholder, initial, onChange }: Props): VNode {
  const [text, setText] = useState(initial === undefined ? '' : String(initial));
  const [problem, setProblem] = useState(false);

  function read(typed: string): void {
    const blank = typed.trim() === '';
    const usable = countOf(plain(typed));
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
        title={title}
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
