import { useRef, useState } from 'preact/hooks';
import type { Layout } from '../../codec/layout';
import type { Choices } from '../../features/lists/choices';
import { elementTypeOf } from '../../features/lists/elementType';
import { chosenColumn } from '../../features/lists/guesses';
import type { Column, Failure, List } from '../../features/lists/list';
import { readFile, readList } from '../../features/lists/read';
import { type Edit, withLayout } from '../value/value';
import { fitLayout, layoutsToKeep } from './columnLayout';

/** It is kept while its list is open, since another choice reads it again. */
export type ListSource = { readonly name: string } & (
  | { readonly bytes: Uint8Array }
  | Failure
  | {
      readonly text: string;
      /** It is the text of the list's own box. */
      readonly isTyped?: boolean;
      /** The elements' type, as a debugger names it. */
      readonly declared?: string;
      readonly notes?: readonly string[];
    }
);

export interface OpenedList {
  readonly source: ListSource;
  readonly choices: Choices;
  readonly list: List | Failure;
  /** Changes when the view must start afresh. */
  readonly serial: number;
}

export interface Lists {
  readonly opened: OpenedList | undefined;
  readonly open: (source: ListSource) => void;
  readonly choose: (choices: Choices) => void;
  readonly guessAgain: () => void;
}

function read(source: ListSource, choices: Choices): List | Failure {
  if ('error' in source) return source;
  if ('bytes' in source) return readFile(source.name, source.bytes, choices);
  const element = choices.element ?? elementTypeOf(source.declared ?? '');
  const list = readList(source.text, { ...choices, element });
  return 'error' in list ? list : { ...list, notes: [...(source.notes ?? []), ...list.notes] };
}

/** An edit of the box, or a new capture under the same name, is still the list that the choices were made for. */
function isSameList(old: ListSource, next: ListSource): boolean {
  const canChange = (source: ListSource): boolean => ('text' in source ? source.isTyped === true : true);
  return old.name === next.name && canChange(old) && canChange(next);
}

function sameStructure(a: Choices, b: Choices): boolean {
  return (
    a.form === b.form && a.separator === b.separator && a.headerRow === b.headerRow && a.element === b.element
  );
}

/** The open list and the user's choices. `edit` changes the shared layout when a column needs another. */
export function useLists(edit: Edit): Lists {
  const [opened, setOpened] = useState<OpenedList>();
  const serials = useRef(0);
  const shown = useRef<{ column?: Column; kept: readonly Layout[] }>({ kept: [] });

  function show(next: OpenedList, isAnotherColumn: boolean): void {
    setOpened(next);
    const { list, choices } = next;
    if ('error' in list) return;
    const before = shown.current;
    const column = chosenColumn(list, choices);
    shown.current = { ...before, column };
    if (!isAnotherColumn && column.width === before.column?.width && column.floats === before.column.floats)
      return;
    edit((old) => {
      // A record says what all of its bytes are, whatever the column looks like.
      if (old.record) return old;
      const kept = layoutsToKeep(before.kept, old.layout, before.column);
      shown.current = { column, kept };
      const layout = fitLayout(list, column, old.layout, kept);
      return layout === old.layout ? old : withLayout(old, layout);
    });
  }

  function start(source: ListSource): void {
    show({ source, choices: {}, list: read(source, {}), serial: ++serials.current }, true);
  }

  return {
    opened,
    open(source): void {
      if ('text' in source && source.text.trim() === '') setOpened(undefined);
      else if (!opened || !isSameList(opened.source, source)) start(source);
      else show({ ...opened, source, list: read(source, opened.choices) }, false);
    },
    choose(choices): void {
      if (!opened) return;
      const list = sameStructure(choices, opened.choices) ? opened.list : read(opened.source, choices);
      show({ ...opened, choices, list }, choices.column !== opened.choices.column);
    },
    guessAgain: () => opened && start(opened.source),
  };
}
