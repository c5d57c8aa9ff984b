import { useMemo, useState } from 'preact/hooks';
import type { SourceId } from '../../protocol/messages';
import { record, redo, startHistory, undo, type History } from '../history';
import type { Entry, Reader } from './entry';
import type { Edit, NamedLayouts, Value } from './value';

/** One step of undo. The value and the literal that it may be written to come and go together. */
export interface Step {
  readonly value: Value;
  readonly source?: SourceId;
}

/** Names the draft of text that came from the clipboard, a selection or a debugger. */
export const OPENED_TEXT = 'opened';

/** Text as it was typed into one input, which stays there until something else changes the value. */
export interface Draft extends Entry {
  readonly input: string;
  readonly text: string;
  /** Which of the choices is in force, or -1. */
  readonly chosen: number;
  readonly base: Value;
  readonly gesture: object;
  /** The input has lost the focus or been confirmed, so more typing starts a new undo step. */
  readonly ended?: boolean;
}

interface EditorState {
  readonly history: History<Step>;
  readonly draft?: Draft;
}

export interface Actions {
  readonly edit: Edit;
  /** Shows another value, which belongs to `source` or to no literal. */
  readonly open: (change: (old: Value) => Value, source?: SourceId) => void;
  readonly type: (input: string, text: string, reader: Reader, named: NamedLayouts) => void;
  readonly choose: (index: number) => void;
  readonly endTyping: () => void;
  readonly cancelTyping: () => void;
  readonly undo: () => void;
  readonly redo: () => void;
}

/** The same step if nothing differs, so that the history gains none. */
function stepTo(step: Step, value: Value, source: SourceId | undefined): Step {
  return value === step.value && source === step.source ? step : { value, source };
}

function withDraft({ history }: EditorState, draft: Draft): EditorState {
  const chosen = draft.choices[draft.chosen]?.value;
  const change = (step: Step): Step =>
    stepTo(step, chosen ?? step.value, draft.input === OPENED_TEXT ? undefined : step.source);
  return { history: record(history, change, draft.gesture), draft };
}

/** The value with its undo history, and the text being typed. */
export function useEditor(initial: () => Step): [EditorState, Actions] {
  const [state, update] = useState<EditorState>(() => ({ history: startHistory(initial()) }));
  const actions = useMemo(
    (): Actions => ({
      edit: (change, gesture) =>
        update(({ history }) => ({
          history: record(history, (step) => stepTo(step, change(step.value), step.source), gesture),
        })),
      open: (change, source) =>
        update(({ history }) => ({
          history: record(history, (step) => stepTo(step, change(step.value), source)),
        })),
      type: (input, text, reader, named) =>
        update((old) => {
          const continued = old.draft?.input === input && !old.draft.ended ? old.draft : undefined;
          const { base, gesture } = continued ?? { base: old.history.present.value, gesture: {} };
          const entry = reader(text, base, named);
          return withDraft(old, { ...entry, input, text, base, gesture, chosen: entry.error ? -1 : 0 });
        }),
      choose: (chosen) =>
        update((old) => (old.draft ? withDraft(old, { ...old.draft, chosen, error: undefined }) : old)),
      endTyping: () => update((old) => ({ ...old, draft: old.draft && { ...old.draft, ended: true } })),
      cancelTyping: () =>
        update((old) => ({
          history: old.draft ? withDraft(old, { ...old.draft, chosen: -1 }).history : old.history,
        })),
      // Blank or refused text has changed nothing, so undoing it only takes the text away.
      undo: () =>
        update(({ history, draft }) => ({
          history: draft && !draft.choices[draft.chosen] ? history : undo(history),
        })),
      redo: () => update(({ history }) => ({ history: redo(history) })),
    }),
    [],
  );
  return [state, actions];
}
