import type * as vscode from 'vscode';
import { offeredLayouts } from '../features/converter/workspace';
import type { OfferedLayout } from '../protocol/offeredLayout';
import { analysisOf } from './documents';
import { workspaceEnds } from './folderSummaries';
import { namedLayouts } from './settings';

/** The layouts and sets of constants in a document and its workspace folder, as far as that has been read. */
export function offeredIn(document?: vscode.TextDocument): OfferedLayout[] {
  const own = document && !document.isClosed ? analysisOf(document) : undefined;
  const ends = own?.ends() ?? workspaceEnds(document?.uri);
  return ends ? offeredLayouts(ends, document?.uri.toString() ?? '', namedLayouts(document)) : [];
}
