import type * as vscode from 'vscode';
import { describeForInspector } from '../../features/inspectFinding';
import type { InspectRequest } from '../../protocol/inspectRequest';
import { looksLikeRecord } from '../../records/pasted';
import { findingAt } from '../documents';

const MAX_NAMES = 32;

/**
 * The struct whose source is selected, or else the record that the cursor's line declares a part of. Selected
 * source is looked up in its file, where its types, its rule and its packing are known.
 */
export function recordNear({ document, selection }: vscode.TextEditor): InspectRequest | undefined {
  const range = selection.isEmpty ? document.lineAt(selection.start).range : selection;
  const text = document.getText(range);
  if (!selection.isEmpty && !looksLikeRecord(text)) return undefined;
  const start = document.offsetAt(range.start);
  for (const { index } of [...text.matchAll(/\b[a-z_]\w*/gi)].slice(0, MAX_NAMES)) {
    const found = findingAt(document, document.positionAt(start + index));
    const record = found?.role === 'record' ? found : found?.inRecord;
    if (record) return describeForInspector(record);
  }
  return undefined;
}
