import type { Site, Source } from '../syntax/source';
import type { Outline } from '../syntax/outline';
import { Kind, Scanner } from '../syntax/scanner';
import type { Module } from '../workspace/module';
import type { Libraries } from './hostTypes';

// What a file and its includes say about all of their structs: pragmas, default qualifiers and libraries' macros.

/** A statement or a pragma that changes the declarations after it. */
interface Default {
  readonly at: number;
  readonly subject: 'uniform' | 'buffer' | 'matrix';
  readonly words: readonly string[];
}

const DEFAULT = /\blayout\s*\(([^()]*)\)\s*(uniform|buffer)\s*;|#\s*pragma\s+pack_matrix\s*\((\s*\w+)/g;

function isCode({ text, language, units }: Outline, at: number): boolean {
  const scanner = new Scanner(text, language, units.find(({ end }) => end > at)!.start, false);
  while (scanner.next() !== Kind.End && scanner.end <= at);
  return scanner.start === at;
}

const defaults = new WeakMap<Outline, readonly Default[]>();

function defaultsIn(outline: Outline): readonly Default[] {
  if (!defaults.has(outline)) {
    const matches = [...outline.text.matchAll(DEFAULT)].filter(({ index }) => isCode(outline, index));
    defaults.set(
      outline,
      matches.map(({ index, 1: list, 2: subject, 3: order }) => ({
        at: index,
        subject: (subject ?? 'matrix') as Default['subject'],
        words: (list ?? order).match(/\w+/g) ?? [],
      })),
    );
  }
  return defaults.get(outline)!;
}

/** The words of the defaults that are in force at a site, the latest last. Other files' count as earlier. */
export function defaultsAt({ files }: Module, { file, start }: Site, subject: Default['subject']): string[] {
  const trees = files[0].trees();
  const isOwn = ({ source }: { source: Source }): boolean => source === file;
  return [
    ...trees.filter((tree) => !isOwn(tree)).flatMap(({ outline }) => defaultsIn(outline)),
    ...trees.filter(isOwn).flatMap(({ outline }) => defaultsIn(outline).filter(({ at }) => at < start)),
  ].flatMap((each) => (each.subject === subject ? each.words : []));
}

const libraries = new WeakMap<Outline, ReadonlySet<string>>();

function librarySignsIn(outline: Outline): ReadonlySet<string> {
  if (!libraries.has(outline)) {
    const signs =
      /(?<=^[ \t]*#[ \t]*define[ \t]+)GLM_FORCE_\w+|(?<=^using namespace )simd\b|(?<=^#include [<"])cuda/gm;
    libraries.set(outline, new Set(outline.text.match(signs)));
  }
  return libraries.get(outline)!;
}

export function librariesOf({ files, options: { defines = {} }, source }: Module): Libraries {
  // GLM's own headers define these macros under conditions.
  const trees = files[0].trees().filter((tree) => !/\/glm\/detail\//.test(tree.source.id));
  const signs = [
    ...trees.flatMap(({ outline }) => [...librarySignsIn(outline)]),
    ...Object.keys(defines).filter((name) => defines[name] !== false),
  ];
  const hasSimd = signs.some((sign) => /^GLM_FORCE_(?:INTRINSICS|SSE|AVX|NEON)/.test(sign));
  const aligned = signs.includes('GLM_FORCE_DEFAULT_ALIGNED_GENTYPES');
  const isCuda = signs.includes('cuda') || /\.cuh?$/.test(source.id);
  return {
    glm: !aligned ? 'tight' : hasSimd ? 'padded' : 'paddedInMsvc',
    bare: signs.includes('simd') ? 'simd' : isCuda ? 'cuda' : undefined,
  };
}
