import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_LIST_BYTES, TOO_LARGE } from '../../features/lists/limits';
import { readFile, readList } from '../../features/lists/read';
import { ListContents } from './ListContents';
import type { OpenedList } from './opened';

/** A text area takes seconds to lay out a large paste, so that goes straight to the reader. */
const MAX_SHOWN_TEXT = 20_000;

interface Props {
  /** The view stays mounted while another is shown, to keep its choices and its place. */
  readonly active: boolean;
  readonly opened: OpenedList | undefined;
  /** Changes when another list is opened. */
  readonly serial: number;
  readonly onOpen: (opened: OpenedList | undefined) => void;
}

/** Takes a list by paste or from a file, and shows the one that is open. */
export function ListView({ active, opened, serial, onOpen }: Props): VNode {
  const [text, setText] = useState('');

  function openText(next: string): void {
    setText(next.length > MAX_SHOWN_TEXT ? '' : next);
    onOpen(next.trim() === '' ? undefined : { name: 'Pasted text', list: readList(next) });
  }

  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData('text') ?? '';
    if (pasted.length <= MAX_SHOWN_TEXT) return;
    event.preventDefault();
    openText(pasted);
  }

  async function openFile(file: File | undefined): Promise<void> {
    if (!file) return;
    const { name, size } = file;
    const list =
      size > MAX_LIST_BYTES
        ? { error: TOO_LARGE }
        : await file.arrayBuffer().then(
            (buffer) => readFile(name, new Uint8Array(buffer)),
            (error: Error) => ({ error: error.message }),
          );
    onOpen({ name, list });
  }

  const list = opened?.list;
  return (
    <div class="view" hidden={!active}>
      {active && (
        <div class="toolbar">
          <textarea
            class="grow"
            aria-label="List"
            placeholder={
              opened ? 'Paste another list' : 'Paste a CSV table, a console’s array, a C array or a hex dump'
            }
            rows={opened ? (text && opened.name === 'Pasted text' ? 3 : 1) : 6}
            spellcheck={false}
            wrap="off"
            value={!opened || opened.name === 'Pasted text' ? text : ''}
            onPaste={onPaste}
            onInput={(event) => openText(event.currentTarget.value)}
          />
          <label class="button">
            Open a file…
            <input
              type="file"
              class="unseen"
              onChange={(event) => void openFile(event.currentTarget.files?.[0])}
            />
          </label>
        </div>
      )}
      {active && list && 'error' in list && (
        <p class="problem" role="alert">
          {opened.name}: {list.error}
        </p>
      )}
      {list && !('error' in list) && (
        <ListContents key={serial} name={opened.name} list={list} active={active} />
      )}
    </div>
  );
}
