import { posix } from 'node:path';
import { nameOf, type Host } from '../../../src/workspace/host';
import { readSettings } from '../../../src/workspace/settings';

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
      named: (name) => Object.keys(texts).flatMap((path) => (nameOf(path) === name ? `/${path}` : [])),
    },
  };
}
