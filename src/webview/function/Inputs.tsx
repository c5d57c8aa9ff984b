import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { UserFunction } from '../../features/function/find';
import type { Filled, Given } from '../../features/function/inputs';
import { printGiven } from '../../features/function/inputText';
import { vectorKind } from '../../features/function/pictures';
import { entryOf, textOfGiven, textOfInput } from '../../features/function/side';
import { inputLayout } from '../../features/function/words';
import type { SavedSide } from '../../protocol/functionCode';
import { asType } from '../../run/compute';
import { useInspector } from '../context';
import { typeLabel, VectorPicture, WordBits, wordWidth } from './Parts';

interface Shared {
  readonly fn: UserFunction;
  readonly texts: SavedSide['texts'];
  readonly onType: (texts: SavedSide['texts']) => void;
}

/** Lanes past these show no bits, as a long array would fill the view. */
const MOST_WORDS = 4;

function InputRow({ fn, texts, onType, input, given }: Shared & Filled): VNode {
  const { named } = useInspector();
  const id = useId();
  /** Text that was typed, and the stored text that it led to. It is dropped when something else changes that. */
  const [draft, setDraft] = useState<{ readonly text: string; readonly stored: string | undefined }>();
  const { name } = input;
  const { type, lanes } = given;
  const stored = textOfInput(texts, input);
  const typed = draft && draft.stored === stored ? draft.text : undefined;
  const layouts = lanes
    .slice(0, MOST_WORDS)
    .map((_, lane) => inputLayout(fn, input, lanes.length > 1 ? lane : undefined));
  const text = typed ?? stored ?? (layouts.some(Boolean) ? printGiven(given, true) : textOfGiven(given));
  const { choices, error } = entryOf(fn, input, text, named);
  const isUnsigned = type.kind === 'int' && !type.signed;

  function store(next: string, shown: string = next): void {
    const isRead = !entryOf(fn, input, next, named).error;
    setDraft({ text: shown, stored: isRead ? next : stored });
    if (isRead) onType({ [input.id]: next });
  }

  function flip(lane: number, word: bigint): void {
    store(printGiven({ ...given, lanes: lanes.with(lane, asType(word, type)!) }, true));
  }

  if (input.type.kind === 'bool')
    return (
      <label class="check">
        <input
          type="checkbox"
          checked={Boolean(lanes[0])}
          onChange={(event) => store(`${event.currentTarget.checked}`)}
        />
        <b>{name}</b>
      </label>
    );

  const isChosen = (choice: Given): boolean => printGiven(choice) === printGiven(given);
  const names = [name, given.names?.join('') ?? '', fn.routine.name];
  return (
    <div class="port">
      <label for={id} class="port-name" title={name}>
        <b>{name}</b> <span class="muted small">{typeLabel(input.type)}</span>
      </label>
      <div class="port-value">
        <input
          id={id}
          type="text"
          aria-label={name}
          aria-invalid={error !== undefined}
          aria-describedby={`${id}-feedback`}
          autocomplete="off"
          spellcheck={false}
          placeholder={input.type.kind === 'unknown' ? 'undefined' : undefined}
          value={text}
          onInput={(event) => store(event.currentTarget.value)}
          onKeyDown={({ key }) => key === 'Escape' && setDraft(undefined)}
        />
        <div class="feedback" id={`${id}-feedback`} aria-live="polite">
          {error && <p class="problem">{error}</p>}
          {typed !== undefined && choices.length > 1 && (
            <div class="choices" role="group" aria-label="Readings">
              {choices.map((choice, index) => (
                <button
                  key={index}
                  class="chip"
                  aria-pressed={isChosen(choice.given)}
                  onClick={() => store(textOfGiven(choice.given), typed)}
                >
                  {choice.label}: {printGiven(choice.given)}
                </button>
              ))}
            </div>
          )}
        </div>
      </div>
      {vectorKind(names) && <VectorPicture lanes={lanes} names={names} />}
      {layouts.map((laid, lane) => {
        const width = wordWidth(lanes[lane], type);
        const isWord = laid ?? ((isUnsigned && lanes.length === 1) || /0[xb]/i.test(stored ?? ''));
        const label = lanes.length > 1 ? `${name}[${lane}]` : name;
        return (
          width &&
          isWord && (
            <WordBits
              key={lane}
              {...{ label, width, laid }}
              value={lanes[lane]}
              onChange={(word) => flip(lane, word)}
            />
          )
        );
      })}
    </div>
  );
}

/** A loop over a buffer may read thousands of elements. */
const MOST_ROWS = 64;

export function Inputs({ inputs, ...shared }: Shared & { readonly inputs: readonly Filled[] }): VNode {
  return (
    <>
      {inputs.slice(0, MOST_ROWS).map((filled) => (
        <InputRow key={filled.input.id} {...shared} {...filled} />
      ))}
      {inputs.length > MOST_ROWS && (
        <p class="muted">{inputs.length - MOST_ROWS} more are read, and keep their usual values.</p>
      )}
    </>
  );
}
