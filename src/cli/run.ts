import path from 'node:path';
import { Batch, type Analysed } from '../features/batch';
import { counted } from '../features/lists/list';
import { namedLayoutsIn, problemsIn } from '../features/report';
import { listFiles, reachablePaths, type EditorSetting } from '../workspace/files';
import { readSettings } from '../workspace/settings';
import { indexIfShaders } from '../workspace/workspaceIndex';
import type { Request } from './arguments';
import { filesOnDisk, folderOnDisk, inWorkspace, readText } from './disk';
import { printLayouts, printProblems, type InFile } from './formats';
import type { Messages } from './messages';
import { chosenFiles, targetOf, type Target } from './selection';
import { readSettingsFile } from './settings';

export interface Outcome {
  readonly output: string;
  readonly exitCode: number;
}

/** Analyses the chosen files, and gathers what `itemsOf` finds in each. `noun` is what one item is called. */
async function gather<Item>(
  targets: readonly Target[],
  setting: EditorSetting,
  messages: Messages,
  noun: string,
  itemsOf: (analysed: Analysed) => readonly Item[],
): Promise<InFile<Item>[]> {
  const folder = process.cwd();
  const reader = folderOnDisk(folder);
  messages.progress('Listing files…');
  const listing = await listFiles(reader, setting);
  const files = await chosenFiles(targets, listing, setting, messages);
  const host = {
    folder,
    files: filesOnDisk(await reachablePaths(reader, setting)),
    settings: readSettings((key) => setting(`shaderBits.${key}`)),
  };
  messages.progress('Following includes…');
  const indexed = listing.files.map((file) => ({ id: path.resolve(file.path), language: file.language }));
  const batch = new Batch(
    { ...host, index: await indexIfShaders(indexed, host) },
    { note: (id, message) => messages.note(inWorkspace(id), message) },
  );
  const items: InFile<Item>[] = [];
  for (const [index, { path: file, language }] of files.entries()) {
    messages.progress(`${index + 1}/${files.length} ${file}`);
    const id = path.resolve(file);
    const analysed = await batch.analyse({ id, read: () => readText(id) }, language);
    for (const item of analysed ? itemsOf(analysed) : []) items.push({ file, ...item });
  }
  messages.summary = `${counted(items.length, noun)} in ${counted(files.length, 'file')}.`;
  return items;
}

export async function run({ command, format, paths }: Request, messages: Messages): Promise<Outcome> {
  const targets = (paths.length ? paths : ['.']).map(targetOf);
  const setting = await readSettingsFile(messages);
  if (command === 'layouts') {
    const layouts = await gather(targets, setting, messages, 'layout', namedLayoutsIn);
    return { output: printLayouts(layouts, format), exitCode: 0 };
  }
  const disabled = setting('shaderBits.diagnostics.disabled');
  const problems = await gather(targets, setting, messages, 'problem', (analysed) =>
    problemsIn(analysed, Array.isArray(disabled) ? disabled : []),
  );
  return {
    output: printProblems(problems, messages.notes, format),
    exitCode: problems.some(({ severity }) => severity === 'warning') ? 1 : 0,
  };
}
