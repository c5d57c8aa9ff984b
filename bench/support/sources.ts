import { readFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'glob';
import { ROOT } from '../../scripts/lib/paths';
import { languageOf, languageOfHeader, type Language } from '../../src/syntax/language';

export interface Source {
  readonly language: Language;
  readonly text: string;
}

function filesIn(folder: string): Source[] {
  return globSync('**/*', { cwd: folder, nodir: true, absolute: true, ignore: '**/*.d.ts' })
    .sort()
    .flatMap((file) => {
      const language = languageOf('', file);
      return language ? { language, text: readFileSync(file, 'utf8') } : [];
    });
}

/** The shader that is the whole export of one of three's or PlayCanvas's chunk modules. */
function chunkOf({ text }: Source): Source[] {
  const shader = /^(?:export default|var \w+ =)\s*(?:\(?\s*\/\* ?\w+ ?\*\/\s*)?`([^`]*)`\s*\)?;/.exec(
    text.trim(),
  )?.[1];
  return shader?.includes(';')
    ? [{ language: /\bfn |\b(?:var|let)[ <]/.test(shader) ? 'wgsl' : 'glsl', text: shader }]
    : [];
}

/** The shaders and scripts in a folder, or with none given those of the installed three and PlayCanvas. */
export function realSources(folder?: string): { shaders: Source[]; scripts: Source[] } {
  const packages = ['three/src', 'playcanvas/build/playcanvas/src'].map((name) =>
    path.join(ROOT, 'node_modules', name),
  );
  const files = (folder ? [folder] : packages).flatMap(filesIn);
  const scripts = files.filter(({ language }) => language === 'script');
  const shaders = files.filter(({ language, text }) =>
    language === 'cpp' ? (languageOfHeader(text) ?? 'cpp') !== 'cpp' : language !== 'script',
  );
  return { shaders: [...shaders, ...scripts.flatMap(chunkOf)], scripts };
}
