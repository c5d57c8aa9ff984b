import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_LIST_BYTES, TOO_LARGE } from '../../features/lists/limits';
import { useInspector } from '../context';
import { FormatPicker } from '../FormatPicker';
import { RecordBar } from '../record/RecordBar';
import { ListContents } from './ListContents';
import type { Lists } from './useLists';

/** A text area takes seconds to lay out a large paste, so that goes straight to the reader. */
const MAX_SHOWN_TEXT = 20_000;

interface Props {
  /** The view stays mounted while another is shown, to keep its choices and its place. */
  readonly active: boolean;
  readonly lists: Lists;
}

/** Takes a list by paste or from a file, and shows the one that is open. */
export function ListView({ active, lists }: Props): VNode {
  const [text, setText] = useState('');
  const { opened, open } = lists;
  const { record } = useInspector().value;
  const showsText = !opened || ('text' in opened.source && opened.source.isTyped);

  function openText(next: string): void {
    setText(next.length > MAX_SHOWN_TEXT ? '' : next);
    open({ name: 'Pasted text', text: next, isTyped: true });
  }

  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData('text') ?? '';
    if (pasted.length <= MAX_SHOWN_TEXT) return;
    event.preventDefault();
    openText(pasted);
  }

  async function openFile(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    // A browser reports only a change, so the same file could not be opened again.
    input.value = '';
    const content =
      file.size > MAX_LIST_BYTES
        ? { error: TOO_LARGE }
        : await file.arrayBuffer().then(
            (buffer) => ({ bytes: new Uint8Array(buffer) }),
            (error: Error) => ({ error: error.message }),
          );
    setText('');
    open({ name: file.name, ...content });
  }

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
            rows={opened ? (text && showsText ? 3 : 1) : 6}
            spellcheck={false}
            wrap="off"
            value={showsText ? text : ''}
            onPaste={onPaste}
            onInput={(event) => openText(event.currentTarget.value)}
          />
          <label class="button">
            Open a file…
            <input type="file" class="unseen" onChange={(event) => void openFile(event.currentTarget)} />
          </label>
        </div>
      )}
      {active && !opened && record && (
        <>
          <FormatPicker />
          <RecordBar record={record} />
        </>
      )}
      {opened && <ListContents key={opened.serial} {...lists} opened={opened} active={active} />}
    </div>
  );
}
