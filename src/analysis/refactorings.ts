import type { Layout } from '../codec/layout';
import { printLayout } from '../codec/layoutText';
import type { Facts } from '../infer/facts';
import { inserting } from '../rules/text';
import { covers, lineAt, type Site } from '../syntax/source';
import type { Change } from './findings';
import type { RefactoringContext } from './refactor/context';
import { packWithBuiltin } from './refactor/pack';
import { unpackWithBuiltin } from './refactor/unpack';

export type { RefactoringContext };

/** A comment needs a line of its own, which a quoted string, or a macro's later lines, can't give. */
function canCommentAbove(text: string, lineStart: number, inString: string | undefined): boolean {
  if (lineStart === 0) return !inString;
  return (
    (!inString || inString === '`') && !/\\\r?\n$/.test(text.slice(Math.max(0, lineStart - 3), lineStart))
  );
}

/** Writes a layout above the first of its sites. */
export function describeInComment(
  layout: Layout,
  sites: readonly Site[],
  { hasComment, inString }: Omit<RefactoringContext, 'retrace'>,
): Change | undefined {
  const { start, file } = sites.reduce((first, site) => (site.start < first.start ? site : first));
  const lineStart = lineAt(file.text, start).start;
  if (hasComment(start) || !canCommentAbove(file.text, lineStart, inString)) return undefined;
  const indent = /^[ \t]*/.exec(file.text.slice(lineStart, start))![0];
  const lineBreak = file.text[lineStart - 2] === '\r' ? '\r\n' : '\n';
  return {
    title: 'Describe this layout in a @bits comment',
    edits: [inserting(lineStart, `${indent}// @bits ${printLayout(layout)}${lineBreak}`)],
  };
}

/** The refactorings of the layouts on the line of `offset`. Offsets are in the traced routine's file. */
export function refactoringsAt(facts: Facts, offset: number, context: RefactoringContext): Change[] {
  const home = facts.trace.routine?.site.file;
  if (!home) return [];
  const line = lineAt(home.text, offset);
  const isHere = ({ sites, delegated }: { sites: readonly Site[]; delegated: boolean }): boolean =>
    !delegated && sites.every(({ file }) => file === home) && sites.some(({ start }) => covers(line, start));
  const changes = [
    ...facts.packed
      .filter(isHere)
      .flatMap((word) =>
        word.recovered
          ? [
              packWithBuiltin(facts, word, context),
              describeInComment(word.recovered.layout, word.sites, context),
            ]
          : [],
      ),
    // A comment would pass the bits of an unresolved field off as padding.
    ...facts.unpacked
      .filter((word) => isHere(word) && !word.slight && !word.unresolved.length)
      .flatMap((word) => [
        unpackWithBuiltin(facts, word, context),
        describeInComment(word.layout, word.sites, context),
      ]),
  ].filter((change) => change !== undefined);
  // Each pass of a loop finds the same word again.
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
}
