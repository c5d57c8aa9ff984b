import type { LinkedFile } from '../imports/linked';
import { slangImportsOf, type SlangImport } from '../imports/slang';
import { importedItem, wgslImportsOf } from '../imports/wgsl';
import type { Outline } from '../outline';
import { hashName } from '../scanner';
import { textOf } from '../source';
import { isBuiltInType } from './cursor';
import type { Inclusion } from './inclusion';
import { indexOf } from './lookup';
import { translate } from './translate';
import type { Defines, SourceTree, Translation } from './translation';
import type { TopLevel } from './tree';

/** The declarations that an import leads to, and their own name for it. */
export interface Declarations {
  readonly name: string;
  readonly tops: readonly TopLevel[];
}

interface Kept {
  /** All that the translation depends on beyond its own files. */
  readonly inputs: readonly unknown[];
  readonly translation: Translation;
}

/** An imported module is not parsed again while its importer is being edited. */
const kept = new WeakMap<SourceTree, Kept>();

/** `imported` are the outlines whose types the file may name. */
function translationWith(
  tree: SourceTree,
  defines: Defines,
  imported: readonly Outline[],
  inclusion?: Inclusion,
): Translation {
  const inputs = [JSON.stringify(defines), inclusion, ...imported];
  const old = kept.get(tree);
  if (old?.inputs.length === inputs.length && old.inputs.every((each, index) => each === inputs[index]))
    return old.translation;
  const translation = translate(
    tree,
    defines,
    (name) => imported.some((outline) => indexOf(outline).types.has(hashName(name))),
    inclusion,
  );
  kept.set(tree, { inputs, translation });
  return translation;
}

function slangImports(file: LinkedFile): SlangImport[] {
  return file.source.language === 'slang'
    ? file.trees().flatMap(({ outline }) => slangImportsOf(outline).imports)
    : [];
}

/** Two declarations of one name with the same signature can't both be meant. An extension has none. */
function signatureOf({ node, namespaces }: TopLevel): string | undefined {
  if (node.kind === 'struct' && node.specifiers.includes('extension')) return undefined;
  const types = node.kind === 'function' ? node.parameters.map(({ type }) => type && textOf(type.site)) : [];
  // An enum stands for its enumerators too, which another enum's may share names with.
  return [...namespaces, node.kind === 'enum' && node.scoped ? node.name?.name : '', ...types].join(' ');
}

function isPublic({ node }: TopLevel): boolean {
  return !('specifiers' in node) || node.specifiers.some((each) => each === 'public' || each === 'extension');
}

/** WESL's, naga_oil's and Slang's modules. Each is translated by itself, so they share no macros. */
export class ShaderModules {
  private readonly translations = new Map<LinkedFile, Translation>();
  private readonly owners = new WeakMap<TopLevel, LinkedFile>();
  private readonly seen = new Map<LinkedFile, Map<LinkedFile, boolean>>();

  constructor(
    readonly files: readonly LinkedFile[],
    private readonly defines: Defines,
    /** For the first file, if it is a header. */
    private readonly inclusion?: Inclusion,
  ) {}

  translationOf(file: LinkedFile): Translation {
    if (!this.translations.has(file)) {
      const imported = [...this.seenFrom(file).keys()].flatMap((other) => other.trees());
      this.translations.set(
        file,
        translationWith(
          file.trees()[0],
          this.defines,
          imported.map(({ outline }) => outline),
          file === this.files[0] ? this.inclusion : undefined,
        ),
      );
    }
    return this.translations.get(file)!;
  }

  /** The file whose translation gave a declaration to another. */
  ownerOf(top: TopLevel): LinkedFile | undefined {
    return this.owners.get(top);
  }

  /** The files whose names are in scope in a Slang file, and whether each is part of the same module. */
  private seenFrom(file: LinkedFile): Map<LinkedFile, boolean> {
    if (!this.seen.has(file)) {
      const seen = new Map([[file, true]]);
      for (const [each, isOwn] of seen) {
        for (const { path, forwarded, sameModule } of slangImports(each)) {
          const next = (isOwn || forwarded) && each.imported(path);
          if (next && !seen.has(next)) seen.set(next, isOwn && sameModule);
        }
      }
      seen.delete(file);
      this.seen.set(file, seen);
    }
    return this.seen.get(file)!;
  }

  private declaredIn(file: LinkedFile, name: string): readonly TopLevel[] {
    if (!file.trees().some(({ outline }) => indexOf(outline).declarers.has(hashName(name)))) return [];
    const tops = this.translationOf(file).declaring(name);
    const declarations = tops.filter(({ node }) => node.kind !== 'function' || node.form !== 'macro');
    for (const top of declarations) this.owners.set(top, file);
    return declarations;
  }

  /** A file's declarations of a name, and those of its Slang imports that neither it nor another import repeats. */
  declaring(file: LinkedFile, name: string): readonly TopLevel[] {
    const own = this.translationOf(file).declaring(name);
    if (isBuiltInType(name)) return own;
    const imported = [...this.seenFrom(file)].flatMap(([other, isOwn]) => {
      const tops = this.declaredIn(other, name);
      return tops.length && !isOwn && slangImportsOf(other.trees()[0].outline).isModule
        ? tops.filter(isPublic)
        : tops;
    });
    const unrivalled = imported.filter((top) => {
      const signature = signatureOf(top);
      const isSame = (other: TopLevel): boolean =>
        signature !== undefined && signatureOf(other) === signature;
      const rivals = imported.filter(isSame);
      // Several modules may include one header, and then the first stands for all.
      return (
        !own.some(isSame) &&
        rivals.every(({ node }) => node.site.file.id === top.node.site.file.id) &&
        this.ownerOf(rivals.at(0) ?? top) === this.ownerOf(top)
      );
    });
    return unrivalled.length ? [...own, ...unrivalled] : own;
  }

  /** What a WGSL name or path stands for in another module. */
  imported(start: LinkedFile, written: readonly string[]): Declarations | undefined {
    if (start.source.language !== 'wgsl' || this.files.length === 1) return undefined;
    const passed = new Set<LinkedFile>();
    for (let file: LinkedFile | undefined = start; file && !passed.has(file);) {
      passed.add(file);
      const imports = wgslImportsOf(file.trees()[0].outline);
      const item = importedItem(imports, written);
      if (!item)
        return imports.names.has(written[0]) ? undefined : this.inWholes(file, imports.wholes, written[0]);
      file = file.imported(item.path);
      const tops = file ? this.declaredIn(file, item.name) : [];
      if (tops.length) return { name: item.name, tops };
      written = [item.name];
    }
    return undefined;
  }

  private inWholes(file: LinkedFile, paths: readonly string[], name: string): Declarations | undefined {
    const found = [...new Set(paths.map((path) => file.imported(path)))]
      .map((other) => (other ? this.declaredIn(other, name) : []))
      .filter((tops) => tops.length);
    return found.length === 1 ? { name, tops: found[0] } : undefined;
  }
}
