import { createRequire } from 'node:module';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT, temporaryFolder } from '../scripts/lib/paths';
import type * as Analyse from '../src/analysis/document';
import type { Analysis } from '../src/analysis/findings';
import { cost, report, speedUp, type Task } from './support/measure';
import { realSources, type Source } from './support/sources';

const load = createRequire(__filename);

/** Bundled and minified as it ships. Loaded file by file, every import would cost a getter. */
function bundled(entry: string): unknown {
  const outfile = path.join(temporaryFolder(), 'bundle.js');
  buildSync({
    entryPoints: [entry],
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    format: 'cjs',
    platform: 'neutral',
    mainFields: ['module', 'main'],
    target: 'es2023',
    outfile,
  });
  return load(outfile);
}

const { analyse } = bundled('src/analysis/document.ts') as typeof Analyse;
const { WgslScanner } = bundled('node_modules/wgsl_reflect/wgsl_reflect.module.js') as {
  WgslScanner: new (text: string) => { scanTokens(): unknown };
};
const tokenizeGlsl = load('glsl-tokenizer/string') as (text: string) => unknown;
const jsTokens = load('js-tokens') as (text: string) => Iterator<unknown>;

function analyseFully({ language, text }: Source, previous?: Analysis): Analysis {
  const analysis = analyse({ language, text, includes: new Map(), layouts: {} }, previous);
  analysis.findings();
  analysis.faults();
  return analysis;
}

function over(name: string, sources: readonly Source[], each: (source: Source) => unknown): Task {
  return { name, run: () => sources.forEach((source) => each(source)) };
}

function titled(what: string, sources: readonly Source[]): string {
  const kilobytes = Math.round(sources.reduce((sum, { text }) => sum + text.length, 0) / 1000);
  return `Full analysis of ${what} (${sources.length} files, ${kilobytes} KB)`;
}

function scanWgsl({ text }: Source): void {
  new WgslScanner(text).scanTokens();
}

/** wgsl_reflect gives up at a `#`, so it is timed without the lines that it can't read. */
function readableAsWgsl({ language, text }: Source): Source[] {
  const source = { language, text: text.replace(/^[ \t]*#.*/gm, '') };
  try {
    scanWgsl(source);
    return [source];
  } catch {
    return [];
  }
}

async function compareShaders(what: string, shaders: readonly Source[]): Promise<void> {
  const glsl = (sources: readonly Source[]): Task =>
    over('glsl-tokenizer', sources, ({ text }) => tokenizeGlsl(text));
  await speedUp(over(titled(what, shaders), shaders, analyseFully), [glsl(shaders)]);
  const wgsl = shaders.filter(({ language }) => language === 'wgsl').flatMap(readableAsWgsl);
  if (wgsl.length)
    await speedUp(over(titled('the WGSL among them', wgsl), wgsl, analyseFully), [
      glsl(wgsl),
      over('wgsl_reflect', wgsl, scanWgsl),
    ]);
}

function heapAfter(work: () => unknown): number {
  const used = (): number => (gc!(), process.memoryUsage().heapUsed);
  const before = used();
  const kept = work();
  const growth = used() - before;
  return kept === undefined ? NaN : growth;
}

/** Real shaders end to end, with each copy's names made its own. */
function longShader(shaders: readonly Source[], copies: number, length: number = 200_000): Source {
  const { language } = shaders[0];
  const text = shaders
    .filter((shader) => shader.language === language)
    .map((shader) => shader.text)
    .join('\n');
  const part = text.slice(0, text.lastIndexOf('\n}', length) + 2);
  const declared = new Set(part.match(/(?<=^(?:\w+ |#define )+)\w{4,}(?= ?[(=;{])/gm));
  const copy = (index: number): string =>
    part.replace(/\w{4,}/g, (name) => (declared.has(name) ? `${name}${index}` : name));
  return { language, text: Array.from({ length: copies }, (_, index) => copy(index)).join('\n') };
}

async function measureGrowth(shaders: readonly Source[]): Promise<void> {
  const [small, large] = [1, 10].map((copies) => longShader(shaders, copies));
  await cost(
    over('A shader 10 times as large', [large], analyseFully),
    over(`${small.text.length} characters`, [small], analyseFully),
    12,
  );
  const tenSmall = heapAfter(() => Array.from({ length: 10 }, () => analyseFully(small)));
  report('Its memory', (10 * heapAfter(() => analyseFully(large))) / tenSmall, '× as much', { atMost: 12 });

  const typed = longShader(shaders, 1, 10_000);
  let analysis = analyseFully(typed);
  const edit = (count: number): Analysis => {
    for (let index = 0; index < count; index++) {
      const at = typed.text.indexOf(';', (index * 7919) % (typed.text.length / 2));
      analysis = analyseFully(
        { ...typed, text: `${typed.text.slice(0, at)} + ${index}${typed.text.slice(at)}` },
        analysis,
      );
    }
    return analysis;
  };
  edit(100);
  report('Heap growth over 1,000 edits of 10 KB', heapAfter(() => edit(1000)) / 1e6, ' MB', { atMost: 1 });
}

export default async function ({ folder }: { folder?: string }): Promise<void> {
  const { shaders, scripts } = realSources(folder);
  if (!shaders.length && !scripts.length) throw new Error(`${folder} holds no shaders or scripts.`);
  if (shaders.length) await compareShaders('shaders', shaders);
  if (scripts.length) {
    const tokenize = ({ text }: Source): void => {
      for (const tokens = jsTokens(text); !tokens.next().done;);
    };
    await speedUp(over(titled('scripts', scripts), scripts, analyseFully), [
      over('js-tokens', scripts, tokenize),
    ]);
  }
  if (!folder) await measureGrowth(shaders);
}
