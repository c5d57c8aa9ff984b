import { Kind, Scanner } from '../scanner';
import { perText, type ImportedName } from './linked';

// A script's imports and exports are read from its tokens, so that finding its files parses nothing.

/** The name under which a module is imported as a whole. */
export const NAMESPACE = '*';
/** What `import './a'` imports. Its quoted path stands in for a name of the importer's own. */
export const EFFECTS = '';

export interface ScriptExports {
  /** The module's own name for each export. Of `export const a = 1, b = 2` only the first is here. */
  readonly locals: ReadonlyMap<string, string>;
  readonly forwarded: ReadonlyMap<string, ImportedName>;
  /** The paths of its `export *`s. */
  readonly stars: readonly string[];
}

const DECLARING = /^(?:abstract|async|class|const|enum|function|let|module|namespace|var|\*)$/;

class Words {
  private readonly scanner: Scanner;

  constructor(private readonly text: string) {
    this.scanner = new Scanner(text, 'script', 0, false);
    this.scanner.next();
  }

  get word(): string {
    return this.text.slice(this.scanner.start, this.scanner.end);
  }

  get atName(): boolean {
    return this.scanner.kind === Kind.Name;
  }

  get atString(): boolean {
    return this.scanner.kind === Kind.String;
  }

  get atStatementEnd(): boolean {
    const { kind, newline } = this.scanner;
    return kind === Kind.End || this.word === ';' || (newline && this.atName);
  }

  /** Gives a string without its quotes. */
  take(): string {
    const { word, atString } = this;
    this.scanner.next();
    return atString ? word.slice(1, -1) : word;
  }

  accept(word: string): boolean {
    return this.word === word && this.take() === word;
  }

  /** Stops after each use of a keyword outside braces. The text past its last likely use is not scanned. */
  *after(keyword: string): Iterable<void> {
    const { scanner, text } = this;
    const startsStatement = new RegExp(`(?<=(?:^|[;}/\\uFEFF])[ \\t]*)${keyword}[\\s{*]`, 'my');
    let last = text.length;
    do startsStatement.lastIndex = last = text.lastIndexOf(keyword, last - 1);
    while (last > 0 && !startsStatement.test(text));
    for (let depth = 0; scanner.start <= last && scanner.kind !== Kind.End;) {
      if (depth === 0 && this.atName && text[scanner.start - 1] !== '.' && this.accept(keyword)) {
        yield;
        continue;
      }
      if (scanner.kind === Kind.Punctuation && text[scanner.start] === '{') depth++;
      if (scanner.kind === Kind.Punctuation && text[scanner.start] === '}' && depth > 0) depth--;
      scanner.next();
    }
  }

  /** The pairs of `a, b as c}`, without those that are only types. */
  list(): [name: string, alias: string][] {
    const pairs: [string, string][] = [];
    do {
      const words: string[] = [];
      while ((this.atName || this.atString) && words.length < 4) words.push(this.take());
      if (words.length % 2) pairs.push([words[0], words.at(-1)!]);
    } while (this.accept(','));
    this.accept('}');
    return pairs;
  }

  path(): string | undefined {
    return this.accept('from') && this.atString ? this.take() : undefined;
  }
}

/** What each imported name stands for. */
export const importsOf = perText((text): ReadonlyMap<string, ImportedName> => {
  const imports = new Map<string, ImportedName>();
  const words = new Words(text);
  for (const _ of words.after('import')) {
    const pairs: [string, string][] = [];
    if (words.atString) {
      const path = words.take();
      imports.set(`'${path}'`, { path, name: EFFECTS });
      continue;
    }
    if (words.atName) pairs.push(['default', words.take()]);
    // In `import type { A }`, no comma follows the first name.
    if (!pairs.length || words.accept(',')) {
      if (words.accept('{')) pairs.push(...words.list());
      else if (words.accept('*') && words.accept('as')) pairs.push([NAMESPACE, words.take()]);
    }
    const path = words.path();
    for (const [name, local] of pairs) if (path) imports.set(local, { path, name });
  }
  return imports;
});

export const exportsOf = perText((text): ScriptExports => {
  const locals = new Map<string, string>();
  const forwarded = new Map<string, ImportedName>();
  const stars: string[] = [];
  const words = new Words(text);
  for (const _ of words.after('export')) {
    if (words.accept('{')) {
      const pairs = words.list();
      const path = words.path();
      for (const [name, exported] of pairs)
        if (path) forwarded.set(exported, { path, name });
        else locals.set(exported, name);
    } else if (words.accept('*')) {
      const exported = words.accept('as') ? words.take() : undefined;
      const path = words.path();
      if (path && exported) forwarded.set(exported, { path, name: NAMESPACE });
      else if (path) stars.push(path);
    } else {
      const isDefault = words.accept('default');
      let keyword = '';
      while (DECLARING.test(words.word)) keyword = words.take();
      const name = words.atName && words.word !== 'extends' && words.take();
      const declares = keyword !== '' && keyword !== 'async';
      if (name && (declares || (isDefault && words.atStatementEnd)))
        locals.set(isDefault ? 'default' : name, name);
    }
  }
  return { locals, forwarded, stars };
});
