import { Kind, Scanner } from '../scanner';
import { perText } from './linked';

export interface SlangImport {
  /** With slashes between its parts. */
  readonly path: string;
  /** Whoever imports this file sees it too. */
  readonly forwarded: boolean;
  /** It is another file of the same module, by `__include` or `implementing`. */
  readonly sameModule: boolean;
}

export interface SlangImports {
  readonly imports: readonly SlangImport[];
  /** It names its module, and so importers see only what it marks `public`. */
  readonly isModule: boolean;
}

const STATEMENT = /(import|__include|implementing|module)\s+(?:"([^"\n]+)"|(\w+(?:\.\w+)*))\s*;/g;

export const slangImportsOf = perText((text): SlangImports => {
  const imports: SlangImport[] = [];
  let isModule = false;
  const scanner = new Scanner(text, 'slang', 0, false);
  let before = 0;
  for (const { index, 1: word, 2: quoted, 3: dotted } of text.matchAll(STATEMENT)) {
    // Only a match that starts at a token is outside comments and strings.
    while (scanner.kind === Kind.End ? scanner.end < text.length : scanner.start < index) {
      before = scanner.start;
      scanner.next();
    }
    if (scanner.start !== index) continue;
    isModule ||= word === 'module' || word === 'implementing';
    if (word !== 'module')
      imports.push({
        path: quoted ?? dotted.replaceAll('.', '/'),
        forwarded: word === '__include' || text.startsWith('__exported', before),
        sameModule: word !== 'import',
      });
  }
  return { imports, isModule };
});
