import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../../package.json';
import { buildExtension } from './build';

const PACKAGED_README = 'out/README.md';

/** The Marketplace and the editor's extension page can resolve a relative address only against a repository. */
export function withoutRelativeLinks(markdown: string): string {
  return markdown
    .replace(/!\[[^\]]*\]\((?!https:)[^)]*\)|<img\s[^>]*src="(?!https:)[^>]*>/g, '')
    .replace(/\[([^\]]*)\]\((?!https?:|#)[^)]*\)/g, '$1')
    .replace(/\n{3,}/g, '\n\n');
}

/** Builds the extension and packs it into `folder`. Returns the package's path. */
export async function buildVsix(folder: string): Promise<string> {
  buildExtension('production');
  const hosted = 'repository' in manifest;
  const readme = readFileSync('README.md', 'utf8');
  mkdirSync(path.dirname(PACKAGED_README), { recursive: true });
  writeFileSync(PACKAGED_README, hosted ? readme : withoutRelativeLinks(readme));

  const packagePath = path.join(folder, `${manifest.name}-${manifest.version}.vsix`);
  await createVSIX({
    packagePath,
    readmePath: PACKAGED_README,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: hosted,
  });
  return packagePath;
}
