import type { FunctionCode } from '../../protocol/functionCode';
import type { Language } from '../../syntax/language';
import type { Settings } from '../../workspace/settings';
import type { Snapshot } from '../../workspace/snapshot';
import type { IncludedFile } from '../../workspace/sources';

/** A snapshot as it is sent to the inspector. */
export function codeOf(snapshot: Snapshot): FunctionCode {
  const { language, layouts, defines, cppAbi, imports, views } = snapshot;
  const files: IncludedFile[] = [snapshot];
  const indexes = new Map([[snapshot.id, 0]]);
  const indexOf = (file: IncludedFile): number => {
    if (!indexes.has(file.id)) indexes.set(file.id, files.push(file) - 1);
    return indexes.get(file.id)!;
  };
  const first = views?.at(0);
  const view = first && { ...first, root: indexOf(first.root), disputed: [...first.disputed] };
  const listed = [];
  for (const { id = '', text, includes } of files) {
    const imported = [...(imports?.get(id) ?? [])];
    listed.push({
      id,
      text,
      includes: [...includes].map(([path, file]) => [path, indexOf(file)] as const),
      imports: imported.flatMap(([path, file]) => ('text' in file ? [[path, indexOf(file)] as const] : [])),
    });
  }
  return { files: listed, language, view, layouts, defines, cppAbi };
}

export function snapshotOfCode({ files, view, language, cppAbi, ...settings }: FunctionCode): Snapshot {
  const linked = files.map(({ id, text }) => ({ id, text, includes: new Map<string, IncludedFile>() }));
  files.forEach(({ includes }, index) => {
    for (const [path, target] of includes) linked[index].includes.set(path, linked[target]);
  });
  const imports = files.map(
    ({ id, imports: paths }) => [id, new Map(paths.map(([path, target]) => [path, linked[target]]))] as const,
  );
  return {
    ...settings,
    ...linked[0],
    language: language as Language,
    cppAbi: cppAbi as Settings['cppAbi'],
    imports: new Map(imports),
    views: view && [
      { language: view.language as Language, root: linked[view.root], disputed: new Set(view.disputed) },
    ],
    // The user asked for this file to be run, so it need not look like graphics code.
    hasShaders: true,
  };
}
