import path from 'node:path';
import { Batch } from '../features/batch';
import { counted } from '../features/lists/list';
import { namedLayoutsIn, type NamedLayout, type Problem } from '../features/report';
import { WorkspaceCheck } from '../features/workspaceCheck';
import { listFiles, reachablePaths, type EditorSetting, type ListedFile } from '../workspace/files';
import type { FoundFile } from '../workspace/host';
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

interface Workspace {
  readonly batch: Batch;
  readonly chosen: readonly ListedFile[];
  /** The rest of its files. */
  readonly others: readonly ListedFile[];
}

async function openWorkspace(
  targets: readonly Target[],
  setting: EditorSetting,
  messages: Messages,
): Promise<Workspace> {
  const folder = process.cwd();
  const reader = folderOnDisk(folder);
  messages.progress('Listing files…');
  const listing = await listFiles(reader, setting);
  const chosen = await chosenFiles(targets, listing, setting, messages);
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
  const paths = new Set(chosen.map((file) => file.path));
  return { batch, chosen, others: listing.files.filter((file) => !paths.has(file.path)) };
}

function* withProgress(
  files: readonly ListedFile[],
  messages: Messages,
): Iterable<ListedFile & Pick<FoundFile, 'id' | 'read'>> {
  for (const [index, file] of files.entries()) {
    messages.progress(`${index + 1}/${files.length} ${file.path}`);
    const id = path.resolve(file.path);
    yield { ...file, id, read: () => readText(id) };
  }
}

async function layoutsIn({ batch, chosen }: Workspace, messages: Messages): Promise<InFile<NamedLayout>[]> {
  const layouts: InFile<NamedLayout>[] = [];
  for (const file of withProgress(chosen, messages)) {
    const analysed = await batch.analyse(file, file.language);
    for (const layout of analysed ? namedLayoutsIn(analysed) : [])
      layouts.push({ file: file.path, ...layout });
  }
  return layouts;
}

/** The other end of a contract may lie anywhere, so files that were not chosen are read too. */
async function problemsIn(
  { batch, chosen, others }: Workspace,
  messages: Messages,
): Promise<InFile<Problem>[]> {
  const workspace = new WorkspaceCheck();
  for (const file of withProgress([...chosen, ...others], messages))
    await workspace.read(batch, file, file.language);
  const problems: InFile<Problem>[] = [];
  for (const file of withProgress(chosen, messages))
    for (const problem of (await workspace.check(batch, file.id)).problems)
      problems.push({ file: file.path, ...problem });
  return problems;
}

export async function run({ command, format, paths }: Request, messages: Messages): Promise<Outcome> {
  const targets = (paths.length ? paths : ['.']).map(targetOf);
  const setting = await readSettingsFile(messages);
  const workspace = await openWorkspace(targets, setting, messages);
  const inFiles = `in ${counted(workspace.chosen.length, 'file')}.`;
  if (command === 'layouts') {
    const layouts = await layoutsIn(workspace, messages);
    messages.summary = `${counted(layouts.length, 'layout')} ${inFiles}`;
    return { output: printLayouts(layouts, format), exitCode: 0 };
  }
  const disabled = setting('shaderBits.diagnostics.disabled');
  const problems = (await problemsIn(workspace, messages)).filter(
    ({ code }) => !Array.isArray(disabled) || !disabled.includes(code),
  );
  messages.summary = `${counted(problems.length, 'problem')} ${inFiles}`;
  return {
    output: printProblems(problems, messages.notes, format),
    exitCode: problems.some(({ severity }) => severity === 'warning') ? 1 : 0,
  };
}
