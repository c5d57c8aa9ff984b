import * as vscode from 'vscode';
import type { RecordShape } from '../../codec/record';
import { type NamedRecord, recordsIn } from '../../contracts/records';
import type { RecordName } from '../../protocol/messages';
import { indexFor } from '../folderIndex';
import { onDidChangeSummaries, summariesFor } from '../folderSummaries';

/** A list that is longer than this is no use as a picker. */
const MAX_OFFERED = 2000;

function workspaceRecords(): (NamedRecord & RecordName)[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => {
    // A buffer may be opened before any shader has been, and then nothing has started the index.
    indexFor(uri);
    const counts = new Map<string, number>();
    return recordsIn(summariesFor(uri)!).map((found) => {
      const file = vscode.workspace.asRelativePath(vscode.Uri.parse(found.place.file));
      const key = `${found.name} ${file}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return { ...found, file, nth: counts.get(key)! };
    });
  });
}

/** The record as its source now stands. */
export function workspaceRecord({ name, file, nth }: RecordName): RecordShape {
  const found = workspaceRecords().find(
    (each) => each.name === name && each.file === file && each.nth === nth,
  );
  if (!found) throw new Error(`${name} is no longer in ${file}.`);
  const record = found.record();
  if (!record) throw new Error(`${name} can't be laid out in full. Its hover in ${file} says why.`);
  return record;
}

/** Tells a panel the names of the workspace's records, now and whenever they change while it is visible. */
export function offerRecords(
  panel: vscode.WebviewPanel,
  post: (records: RecordName[]) => void,
): vscode.Disposable {
  let posted = '[]';
  function update(): void {
    if (!panel.visible) return;
    const names = workspaceRecords()
      .slice(0, MAX_OFFERED)
      .map(({ name, file, nth }) => ({ name, file, nth }));
    if (JSON.stringify(names) !== posted) post(names);
    posted = JSON.stringify(names);
  }
  update();
  return vscode.Disposable.from(onDidChangeSummaries(update), panel.onDidChangeViewState(update));
}
