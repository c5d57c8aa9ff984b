import type { ShaderSource } from '../../records/vertex/descriptor';
import type { Source } from '../../syntax/source';
import type { Contract, End, Ends } from '../contract';
import { fileNameOf } from '../fileNames';
import { byCloseness } from './folders';

// How host code finds the ends of the shaders that it loads.

export interface ShaderEnd extends End {
  /** For a shader in a string: where that starts. */
  readonly shader?: number;
}

/** `waves.vert` for `shaders/waves.vert.spv`, and for `waves.vert.hlsl` too. */
function stemOf(path: string): string {
  return fileNameOf(path)
    .replace(/(?:\.(?:spv|glsl|hlsl|slang))+$/, '')
    .toLowerCase();
}

export function sourceKey(source: ShaderSource): string {
  return 'file' in source ? `in file ${source.file}` : `in a file called ${stemOf(source.path)}`;
}

export function shaderKeys({ id }: Source): string[] {
  return [sourceKey({ file: id }), sourceKey({ path: id })];
}

/** A path in a string is relative to some folder that only running would tell, so the nearest of its name are meant. */
export function endsFrom<Kind extends ShaderEnd>(
  contract: Contract<Kind>,
  host: End,
  source: ShaderSource,
  ends: Ends,
): readonly Kind[] {
  const named = ends.find(contract, sourceKey(source));
  if ('file' in source)
    return named.filter(({ shader }) => source.offset === undefined || shader === source.offset);
  const folders = source.path
    .split(/[\\/]+/)
    .slice(0, -1)
    .filter((folder) => !folder.startsWith('.'));
  const within = named.filter(({ place }) =>
    folders.every((folder) => place.file.split(/[\\/]/).includes(folder)),
  );
  return byCloseness(host, within.length ? within : named, () => []).at(0) ?? [];
}
