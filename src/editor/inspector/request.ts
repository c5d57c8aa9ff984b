import type * as vscode from 'vscode';
import { hex } from '../../codec/print';
import { numberAround } from '../../features/numberAtCursor';
import type { InspectRequest } from '../../protocol/inspectRequest';
import { literalWord } from '../../syntax/literal';
import { inspectRequestAt, languageAt } from '../documents';
import { recordNear } from './recordNear';

/**
 * What Inspect Bits opens: a value, or text for the page to read. Any number opens, even one so ordinary
 * that the analysis has nothing to say of it.
 */
export function requestAtCursor(editor: vscode.TextEditor): InspectRequest | string {
  const { document, selection } = editor;
  const found = inspectRequestAt(document, selection.start);
  const span = numberAround(document.getText(), document.offsetAt(selection.start));
  const text = span ? document.getText().slice(span.start, span.end) : '';
  const selected = document.getText(selection).trim();
  if (!text.includes(selected) && !(found && /^\w+$/.test(selected))) return recordNear(editor) ?? selected;
  // A finding on the digits alone lacks their sign.
  if (!span || (found && (found.layout ?? text[0] !== '-'))) return found ?? recordNear(editor) ?? {};

  const language = languageAt(document, selection.start);
  const integer = language && literalWord(text, language);
  if (!integer) return text;
  const source = { uri: document.uri.toString(), version: document.version, ...span, text };
  return { word: hex(integer.word, integer.width), source };
}
