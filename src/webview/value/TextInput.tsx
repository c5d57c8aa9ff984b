import type { VNode } from 'preact';
import { useInspector } from '../context';
import type { Reader } from './entry';

interface Props {
  /** Also names the input's draft. */
  readonly id: string;
  readonly label: string;
  /** What it shows while nothing is being typed in it. */
  readonly text: string;
  readonly reader: Reader;
  readonly placeholder?: string;
  readonly list?: string;
  /** For the up and down arrows. */
  readonly onStep?: (direction: 1 | -1) => void;
}

/** An input that changes the value as it is typed in. Text that can't be read leaves the value as it was. */
export function TextInput({ id, label, text, reader, placeholder, list, onStep }: Props): VNode {
  const { draft, named, type, endTyping, cancelTyping, openIfList } = useInspector();
  const own = draft?.input === id ? draft : undefined;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') endTyping();
    else if (event.key === 'Escape' && own && (!own.ended || own.error)) cancelTyping();
    else if (onStep && /^Arrow(Up|Down)$/.test(event.key)) onStep(event.key === 'ArrowUp' ? 1 : -1);
    else return;
    event.preventDefault();
  }

  return (
    <input
      id={id}
      type="text"
      aria-label={label}
      aria-invalid={own?.error !== undefined}
      aria-describedby={own && `${id}-feedback`}
      autocomplete="off"
      spellcheck={false}
      placeholder={placeholder}
      list={list}
      value={own && (!own.ended || own.error) ? own.text : text}
      onInput={(event) => type(id, event.currentTarget.value, reader, named)}
      onPaste={(event) => openIfList(event.clipboardData?.getData('text') ?? '') && event.preventDefault()}
      onBlur={() => own && endTyping()}
      onKeyDown={onKeyDown}
    />
  );
}

/** The error, or the several readings, of the text last typed in one of `inputs`. */
export function Feedback({ inputs }: { readonly inputs: readonly string[] }): VNode {
  const { draft, choose } = useInspector();
  const own = draft && inputs.includes(draft.input) ? draft : undefined;
  const hasChoice = own && own.choices.length > (own.error ? 0 : 1);
  return (
    <div class="feedback" id={own && `${own.input}-feedback`} aria-live="polite">
      {own?.error && <p class="problem">{own.error}</p>}
      {hasChoice && (
        <div class="choices" role="group" aria-label="Readings">
          <span class="muted">
            Read <q>{own.text.length > 30 ? `${own.text.slice(0, 30)}…` : own.text}</q> as
          </span>
          {own.choices.map(({ label }, index) => (
            <button
              key={index}
              class="chip"
              aria-pressed={index === own.chosen}
              onClick={() => choose(index)}
            >
              {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
