import { groupBy } from '../infer/graph';
import { Directives } from '../syntax/cfamily/directives';
import { Disputes } from '../syntax/cfamily/disputes';
import { isGuarded, type Visit } from '../syntax/cfamily/visits';
import type { Language } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { outline } from '../syntax/outline';
import { lineAt, type Source } from '../syntax/source';
import { dependenciesOf, type Dependency } from './dependencies';
import { unitsThatMayPack } from './filter';
import { extensionOf, type FoundFile, type Host, type IndexedFile } from './host';
import { loadIncludeTree, NO_INCLUDES, type IncludeTree } from './includeTree';
import { signOf } from './signs';
import { sourceTrees, treeOf, type IncludedFile } from './sources';

export const MAX_INCLUDERS = 512;
/** How many C++ includers that define none of a header's names as macros are compared. */
const PLAIN_INCLUDERS = 4;
/** How often one includer's `#include`s of a header with no guard are looked at. */
const MAX_INCLUSIONS = 8;

/** A header as all its includers of one language see it. */
export interface View {
  readonly language: Language;
  /** The includer that stands for them all. */
  readonly root: IncludedFile;
  /** Hashes of the names that they define in different ways. */
  readonly disputed: ReadonlySet<number>;
}

export interface Includers {
  /** Shader languages come first. Empty if nothing includes the file. */
  readonly views: readonly View[];
  /** Every file that the includers read, by id. */
  readonly files: IncludeTree['files'];
  /** All that the views depend on, beyond those files. */
  readonly basis?: string;
  readonly limitNote?: string;
}

export const NO_INCLUDERS: Includers = { views: [], files: new Map() };

const DIRECTIVE = /^[ \t\uFEFF]*#(?:\\\r?\n|.)*/gm;

/** Includers share most of their files, so each is listed, sought and read once. */
function sharedDependencies(header: Source, host: Host): (source: Source) => Dependency[] {
  const known = new Map<string, Dependency[]>([[header.id, []]]);
  const texts = new Map([[header.id, Promise.resolve('')]]);
  const readOnce = (file: FoundFile | undefined): FoundFile | undefined =>
    file && {
      ...file,
      read: async () => texts.get(file.id) ?? texts.set(file.id, file.read()).get(file.id)!,
    };
  const foundOnce = (dependency: Dependency): Dependency => {
    let found: Promise<FoundFile | undefined> | undefined;
    return { ...dependency, find: async () => (found ??= dependency.find().then(readOnce)) };
  };
  return (source) =>
    known.get(source.id) ?? known.set(source.id, dependenciesOf(source, host).map(foundOnce)).get(source.id)!;
}

/** An includer's text as far as the line that leads to the header. Others that open alike supply the same. */
interface Opening {
  readonly text: string;
  readonly includes: readonly (readonly [string, IncludedFile])[];
  readonly extension: string | undefined;
}

function openingOf(root: IncludedFile, header: Visit): Opening {
  let line = header.from!;
  while (line.visit.from) line = line.visit.from;
  const text = root.text.slice(0, lineAt(root.text, line.offset).end + 1);
  return {
    text,
    includes: [...root.includes].filter(([path]) => text.includes(path)),
    extension: extensionOf(root.id!),
  };
}

function opensWith(root: IncludedFile, { text, includes, extension }: Opening): boolean {
  return (
    root.text.startsWith(text) &&
    extensionOf(root.id!) === extension &&
    includes.every(([path, { id }]) => root.includes.get(path)?.id === id)
  );
}

async function viewOf(
  header: Source,
  own: IncludeTree,
  roots: readonly IncludedFile[],
  host: Host,
): Promise<View[]> {
  const { text, language } = header;
  const scanned = outline(text, language, signOf);
  const disputes = new Disputes();
  let least: { root: IncludedFile; time: number } | undefined;
  const openings: Opening[] = [];
  for (const root of roots) {
    if (openings.some((opening) => opensWith(root, opening))) continue;
    if (host.proceed && !(await host.proceed())) return [];
    const trees = sourceTrees(header, scanned, own.includes, root);
    for (let skipped = 0; skipped < MAX_INCLUSIONS; skipped++) {
      const directives = new Directives(trees[0], host.settings.defines ?? {}, {
        root: treeOf(root, trees),
        skipped,
      });
      if (!directives.main) break;
      disputes.add(directives);
      if (!skipped && (!least || directives.time < least.time)) least = { root, time: directives.time };
      if (!isGuarded(scanned) || directives.isConditional) continue;
      if (!skipped && directives.main.from) openings.push(openingOf(root, directives.main));
      break;
    }
  }
  return least ? [{ language, root: least.root, disputed: disputes.names() }] : [];
}

/** The includers that are worth comparing. A C++ header may have hundreds, which mostly supply the same. */
function rootsToCompare(header: Source, own: IncludeTree, { index, noHovers }: Host): IndexedFile[] {
  // Only a C or C++ file takes its language from its includers.
  const roots = (index?.rootsOf(header.id) ?? []).filter(
    ({ language }) => header.language === 'cpp' || language === header.language,
  );
  const inCpp = roots.filter(({ language }) => language === 'cpp');
  if (!inCpp.length) return roots;
  const trees = sourceTrees(header, outline(header.text, 'cpp', signOf), own.includes);
  const file = { source: header, trees: () => trees, imported: () => undefined };
  if (noHovers && inCpp.length === roots.length && !unitsThatMayPack([file]).length) return [];
  const names = new Set(trees.flatMap((tree) => tree.outline.units.flatMap((unit) => unit.names)));
  const suppliers = index!.suppliersOf(names, new Set(trees.map(({ source }) => source.id)));
  // The rest bring only declarations, which C++ requires to be alike wherever a header uses them.
  const kinds = groupBy(
    inCpp.filter(({ id }) => !suppliers.has(id)),
    ({ id }) => extensionOf(id),
  );
  const passedOver = new Set(kinds.flatMap((kind) => kind.slice(PLAIN_INCLUDERS)));
  return roots.filter((root) => !passedOver.has(root));
}

/** Finds how a file's includers see it. `own` is what it includes itself. */
export async function loadIncluders(
  header: Source,
  own: IncludeTree,
  host: Host,
  previous: { readonly files: IncludeTree['files']; readonly includers: Includers },
): Promise<Includers> {
  const all = rootsToCompare(header, own, host);
  if (!all.length) return NO_INCLUDERS;
  const dependencies = sharedDependencies(header, host);
  const kept = new Map([...previous.files, ...own.files]);
  const files = new Map(own.files);
  const roots = new Map<Language, IncludedFile[]>();
  let limitNote =
    all.length > MAX_INCLUDERS
      ? `Only the nearest ${MAX_INCLUDERS} of this header's includers are compared.`
      : undefined;
  for (const { id, language } of all.slice(0, MAX_INCLUDERS)) {
    if (host.proceed && !(await host.proceed())) return previous.includers;
    // Loaded as the one include of an empty file, an unchanged includer keeps its identity too.
    const start = [{ path: id, find: async () => host.files.open(id) }];
    const tree = await loadIncludeTree(
      { id: '', text: '', language },
      (source) => (source.id ? dependencies(source) : start),
      { ...NO_INCLUDES, files: kept },
    );
    for (const [key, file] of tree.files) for (const map of [kept, files]) map.set(key, file);
    const root = id === header.id ? { ...header, includes: own.includes } : tree.includes.get(id);
    if (root?.text && root.text.length <= LIMITS.fileCharacters)
      roots.set(language, [...(roots.get(language) ?? []), root]);
    limitNote ??= tree.limitNote;
  }
  const basis = JSON.stringify([header.text.match(DIRECTIVE), host.settings.defines, all]);
  const old = previous.includers.files;
  const unchanged =
    files.size === old.size && [...files].every(([id, { text }]) => old.get(id)?.text === text);
  if (unchanged && basis === previous.includers.basis) return previous.includers;
  const views: View[] = [];
  for (const [language, each] of roots)
    views.push(...(await viewOf({ ...header, language }, own, each, host)));
  views.sort((a, b) => Number(a.language === 'cpp') - Number(b.language === 'cpp'));
  return { views, files, basis, limitNote };
}
