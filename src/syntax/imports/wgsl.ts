import { Kind, Scanner } from '../scanner';
import { perText, type ImportedName } from './linked';

// WESL's `import` and naga_oil's `#import`. A module's path has `::` between its parts.

export interface WgslImports {
  /** The full paths that each imported name may stand for. It has several where `@if`s disagree. */
  readonly names: ReadonlyMap<string, readonly string[]>;
  /** The modules all of whose names are in scope. */
  readonly wholes: readonly string[];
  /** Every module that the file takes a name from. */
  readonly modules: readonly string[];
}

interface Leaf {
  readonly path: readonly string[];
  readonly alias: string;
}

const WORD = /^[\p{L}_"*]/u;

function leavesOf(words: readonly string[]): Leaf[] {
  const leaves: Leaf[] = [];
  const prefixes: (readonly string[])[] = [[]];
  let path: string[] = [];
  let alias: string | undefined;
  [...words, ','].forEach((word, index) => {
    const before = words[index - 1] ?? '';
    if (word === '{') prefixes.push(path);
    else if (word === ',' || word === '}') {
      if (path.length > prefixes.at(-1)!.length) leaves.push({ path, alias: alias ?? path.at(-1)! });
      if (word === '}' && prefixes.length > 1) prefixes.pop();
    } else {
      if (before === 'as') alias = word;
      else if (word !== 'as' && WORD.test(word)) {
        // naga_oil also takes a list after a space, as in `#import a::b c, d`.
        if (WORD.test(before)) prefixes.push([...path]);
        path.push(word);
      }
      return;
    }
    path = [...prefixes.at(-1)!];
    alias = undefined;
  });
  return leaves;
}

/** The item that a name, or a path such as `a::b`, stands for in another module. */
export function importedItem(
  { names }: Pick<WgslImports, 'names'>,
  written: readonly string[],
): ImportedName | undefined {
  const [first, ...rest] = written;
  const [start, other] = names.get(first) ?? [first];
  const full = [start, ...rest].join('::');
  const cut = full.lastIndexOf('::');
  return other || cut < 0 ? undefined : { path: full.slice(0, cut), name: full.slice(cut + 2) };
}

/** The path that a module of naga_oil gives itself. */
export function definedPathIn(text: string): string | undefined {
  return /^[ \t\uFEFF]*#[ \t]*define_import_path[ \t]+([\p{L}\w:]+)/mu.exec(text)?.[1];
}

export const wgslImportsOf = perText((text): WgslImports => {
  if (!text.includes('import') && !text.includes('::')) return { names: new Map(), wholes: [], modules: [] };
  const scanner = new Scanner(text, 'wgsl', 0, false);
  const word = (): string => text.slice(scanner.start, scanner.end);
  const statement = (): string[] => {
    const words: string[] = [];
    while (scanner.next() !== Kind.End && scanner.kind !== Kind.DirectiveEnd && !/^[;(=@]$/.test(word()))
      words.push(word());
    return words;
  };
  const leaves: Leaf[] = [];
  const used: string[][] = [];
  while (scanner.next() !== Kind.End) {
    if (scanner.kind === Kind.Directive) {
      if (scanner.directive === 'import') leaves.push(...leavesOf(statement()));
    } else if (scanner.kind !== Kind.Name) continue;
    else if (text.startsWith('import', scanner.start) && word() === 'import')
      leaves.push(...leavesOf(statement()));
    else if (text.startsWith('::', scanner.start - 2)) used.at(-1)?.push(word());
    else if (text.startsWith('::', scanner.end)) used.push([word()]);
  }
  const qualifiers = new Set(used.map(([first]) => first));
  const names = new Map<string, string[]>();
  const wholes: string[] = [];
  for (const { path, alias } of leaves) {
    if (alias === '*') wholes.push(path.slice(0, -1).join('::'));
    // A lone module that qualifies nothing is pasted in, as Vello's are.
    else if (path.length === 1 && !qualifiers.has(alias)) wholes.push(path[0]);
    else names.set(alias, [...new Set(names.get(alias)).add(path.join('::'))]);
  }
  const items = [...used, ...[...names.keys()].filter((name) => !qualifiers.has(name)).map((name) => [name])];
  const modules = items.flatMap((written) => importedItem({ names }, written)?.path ?? []);
  return { names, wholes, modules: [...new Set([...wholes, ...modules])] };
});
