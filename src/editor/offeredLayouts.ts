import type * as vscode from 'vscode';
import { offeredLayouts } from '../features/converter/workspace';
import type { OfferedLayout } from '../protocol/offeredLayout';
import { fullAnalysisOf } from './documents';
import { workspaceEnds } from './folderSummaries';
import { pacer } from './pacer';
import { namedLayouts } from './settings';

/** The layouts and sets of constants in a document and its workspace folder, as far as that has been read. */
export async function offeredIn(document?: vscode.TextDocument): Promise<OfferedLayout[]> {
  const own = document && !document.isClosed ? await fullAnalysisOf(document) : undefined;
  const ends = own?.ends() ?? workspaceEnds(document?.uri);
  return ends
    ? offeredLayouts(
        ends,
        document?.uri.toString() ?? '',
        namedLayouts(document),
        pacer(() => false),
      )
    : [];
}
