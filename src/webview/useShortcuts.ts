import { useLayoutEffect } from 'preact/hooks';
import type { Actions } from './value/useEditor';

/** Undo and redo act on the value, except in text that is no part of it. */
export function useShortcuts({ undo, redo }: Actions): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
      if (
        event.target instanceof Element &&
        event.target.matches('textarea:not(.undoes-value), .number input, .function *')
      )
        return;
      event.preventDefault();
      // The editor listens on the window, and would undo the input's text as well.
      event.stopPropagation();
      if (key === 'y' || event.shiftKey) redo();
      else undo();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [undo, redo]);
}
