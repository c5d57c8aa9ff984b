import { posix } from 'node:path';
import { analyse } from '../../../src/analysis/document';
import { obstacleText } from '../../../src/features/hover/obstacle';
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
  const analysis = analyse(snapshotOf(source, await loadSurroundings(source, host), host.settings));
  const finding = analysis.at(offset);
  const obstacle = analysis.obstacleAt(offset);
  const note = obstacle && obstacleText(obstacle).replace(/\*\*|\[|\]\(.*?\)|  (?=\n)/g, '');
  return { analysis, finding, says: summary(finding), note };
}
