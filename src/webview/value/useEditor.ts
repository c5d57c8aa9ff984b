import { useMemo, useState } from 'preact/hooks';
import { record, redo, startHistory, undo, type History } from '../history';
import type { Entry, Reader } from './entry';
import type { Edit, NamedLayouts, Value } from './value';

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
  readonly history: History<Value>;
  readonly draft?: Draft;
}

export interface Actions {
  readonly edit: Edit;
  readonly type: (input: string, text: string, reader: Reader, named: NamedLayouts) => void;
  readonly choose: (index: number) => void;
  readonly endTyping: () => void;
  readonly cancelTyping: () => void;
  readonly undo: () => void;
  readonly redo: () => void;
}

function withDraft({ history }: EditorState, draft: Draft): EditorState {
  return {
    history: record(history, (base) => draft.choices[draft.chosen]?.value ?? base, draft.gesture),
    draft,
  };
}

/** The value with its undo history, and the text being typed. */
export function useEditor(initial: () => Value): [EditorState, Actions] {
  const [state, update] = useState<EditorState>(() => ({ history: startHistory(initial()) }));
  const actions = useMemo(
    (): Actions => ({
      edit: (change, gesture) => update(({ history }) => ({ history: record(history, change, gesture) })),
      type: (input, text, reader, named) =>
        update((old) => {
          const continued = old.draft?.input === input && !old.draft.ended ? old.draft : undefined;
          const { base, gesture } = continued ?? { base: old.history.present, gesture: {} };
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
