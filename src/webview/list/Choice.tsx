import type { VNode } from 'preact';

interface Props<Option extends string> {
  readonly label: string;
  readonly options: readonly Option[];
  /** Absent when nothing could be guessed. */
  readonly value: Option | undefined;
  readonly onChange: (option: Option) => void;
}

export function Choice<Option extends string>({ label, options, value, onChange }: Props<Option>): VNode {
  return (
    <label class="labelled">
      <span>{label}</span>
      <select
        aria-label={label}
        value={value ?? ''}
        onChange={(event) => onChange(event.currentTarget.value as Option)}
      >
        {value === undefined && <option value="" disabled />}
        {options.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}
