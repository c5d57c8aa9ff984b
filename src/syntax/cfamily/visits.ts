import type { Span } from '../language';
import { Edge, indexAt, type Directive, type Outline, type Unit } from '../outline';
import type { Source } from '../source';
import type { Macro, Region } from './macros';
import type { SourceTree } from './translation';

/** The preprocessor's state from an offset on. */
export interface Mark extends Span {
  readonly time: number;
  readonly region: Region;
  readonly packing?: number;
  /** What the directive that ends here defines. */
  readonly macro?: Macro;
  /** The file that it includes in the middle of a declaration. */
  readonly spliced?: Visit;
}

/** One reading of a file of the translation. */
export interface Visit {
  readonly tree: SourceTree;
  readonly region: Region;
  readonly marks: Mark[];
  /** It is the main file, or one that this includes. Any other comes from an includer of the main file. */
  readonly own: boolean;
  /** The line that includes it. */
  readonly from?: { readonly visit: Visit; readonly offset: number };
  /** Its units that have another file's text in them. */
  readonly splicing: Set<Unit>;
}

export function markAt({ marks }: Visit, offset: number): Mark {
  return marks[indexAt(marks, offset)];
}

/** What ShaderLab's word at the end of a unit does: it opens a program, opens code that all share, or ends one. */
export function programEdge(
  { text }: Source,
  { edge, start, end }: Unit,
): 'program' | 'shared' | 'end' | undefined {
  if (edge !== Edge.Program) return undefined;
  const word = text.slice(Math.max(start, end - 7), end);
  return word === 'PROGRAM' ? 'program' : word === 'INCLUDE' ? 'shared' : 'end';
}

const guarded = new WeakMap<Outline, boolean>();

/** Whether a header has `#pragma once`, or an `#ifndef` and a `#define` round all of it. */
export function isGuarded(outline: Outline): boolean {
  return guarded.get(outline) ?? guarded.set(outline, hasGuard(outline)).get(outline)!;
}

function hasGuard({ units }: Outline): boolean {
  const lines = units.flatMap(({ directives }) => directives);
  if (lines.some(({ word, name }) => word === 'pragma' && name === 'once')) return true;
  if (!lines.at(0)?.word.startsWith('if') || lines.at(1)?.word !== 'define') return false;
  let depth = 0;
  const closer = lines.findIndex(
    ({ word }) => (depth += Number(word.startsWith('if')) - Number(word === 'endif')) === 0,
  );
  return units
    .findLast(({ names, directives }) => names.length || directives.length)!
    .directives.includes(lines[closer]);
}

export interface Line extends Span {
  readonly directive: Directive;
  readonly unit: Unit;
}

export const PROGRAM = ' program';
export const PROGRAM_END = ' end';

/** A file's directives. Where ShaderLab has several programs, their starts and ends are among them. */
export function linesOf({ source, outline: { units } }: SourceTree): Line[] {
  const programs = units.filter((unit) => programEdge(source, unit) === 'program').length;
  const lines: Line[] = [];
  for (const unit of units) {
    const { start, end } = unit;
    for (const directive of unit.directives)
      lines.push({ start: start + directive.start, end: start + directive.end, directive, unit });
    const edge = programs > 1 ? programEdge(source, unit) : undefined;
    if (!edge || edge === 'shared') continue;
    const span = { start: end - start, end: end - start };
    const word = edge === 'program' ? PROGRAM : PROGRAM_END;
    lines.push({
      start: end,
      end,
      unit,
      directive: { ...span, word, name: '', nested: false, names: { start: 0, end: 0 } },
    });
  }
  return lines;
}
