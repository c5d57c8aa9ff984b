import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { analyse } from '../../../src/analysis/document';
import { Batch } from '../../../src/features/batch';
import { obstacleText } from '../../../src/features/hover/obstacle';
import { WorkspaceCheck } from '../../../src/features/workspaceCheck';
import { languageOf } from '../../../src/syntax/language';
import { nameOf, type Host } from '../../../src/workspace/host';
import { readSettings } from '../../../src/workspace/settings';
import { loadSurroundings, snapshotOf } from '../../../src/workspace/snapshot';
import { indexIfShaders } from '../../../src/workspace/workspaceIndex';
import { summary } from '../analysis/check';

/** A workspace at `/` that holds these files. */
export function hostOf(texts: Record<string, string>, settings: Record<string, unknown> = {}): Host {
  return {
    folder: '/',
    settings: readSettings((key) => settings[key]),
    files: {
      open: async (id) =>
        id.slice(1) in texts
          ? { id, size: texts[id.slice(1)].length, read: async () => texts[id.slice(1)] }
          : undefined,
      resolve: (base, path) => posix.resolve(base, path),
      pathOf: (id) => id,
      withExtension: (extension) =>
        Object.keys(texts).flatMap((path) => (path.endsWith(`.${extension}`) ? `/${path}` : [])),
      named: (name) => Object.keys(texts).flatMap((path) => (nameOf(path) === name ? `/${path}` : [])),
    },
  };
}

export async function indexed(texts: Record<string, string>, settings: Record<string, unknown> = {}) {
  const host = hostOf(texts, settings);
  const files = Object.keys(texts).flatMap((path) => {
    const language = languageOf('', path);
    return language ? [{ id: `/${path}`, language }] : [];
  });
  return { ...host, index: await indexIfShaders(files, host) };
}

/** What a user meets at the `§` in one of a workspace's files. */
export async function hoverIn(marked: Record<string, string>, settings: Record<string, unknown> = {}) {
  const path = Object.keys(marked).find((each) => marked[each].includes('§'))!;
  const offset = marked[path].indexOf('§');
  const text = marked[path].replace('§', '');
  const host = await indexed({ ...marked, [path]: text }, settings);
  const source = { id: `/${path}`, text, language: languageOf('', path)! };
  const { summaries: workspace } = await checkedWorkspace({ ...marked, [path]: text }, settings);
  const snapshot = snapshotOf(source, await loadSurroundings(source, host), host.settings);
  const analysis = analyse(snapshot, undefined, { workspace });
  const finding = analysis.at(offset);
  const obstacle = analysis.obstacleAt(offset);
  const note = obstacle && obstacleText(obstacle).replace(/\*\*|\[|\]\(.*?\)|  (?=\n)/g, '');
  return { analysis, finding, says: summary(finding), note };
}

/** Checks a workspace as `shader-bits check` does. Files are named without the leading slash. */
export async function checkedWorkspace(
  texts: Record<string, string>,
  settings: Record<string, unknown> = {},
) {
  const note = (id: string, message: string) => assert.doesNotMatch(`${id}: ${message}`, /analysis failed/);
  const batch = new Batch(await indexed(texts, settings), { note });
  const workspace = new WorkspaceCheck();
  const paths = Object.keys(texts).filter((path) => languageOf('', path));
  for (const path of paths)
    await workspace.read(batch, { id: `/${path}`, read: async () => texts[path] }, languageOf('', path)!);
  const checked = await Promise.all(
    paths.map(async (file) => ({ file, ...(await workspace.check(batch, `/${file}`)) })),
  );
  return {
    summaries: workspace.summaries,
    problems: checked.flatMap(({ file, problems }) => problems.map((problem) => ({ file, ...problem }))),
    links: checked.flatMap(({ file, links }) => links.map((link) => ({ file, ...link }))),
  };
}
