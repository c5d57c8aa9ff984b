import { printLayout } from '../codec/layoutText';
import type { Facts } from '../infer/facts';
import { inserting } from '../rules/text';
import { covers, lineAt, type Site } from '../syntax/source';
import type { Change } from './findings';
import { layoutsIn, type PlacedLayout } from './layouts';
import type { RefactoringContext } from './refactor/context';
import { packWithBuiltin } from './refactor/pack';
import { unpackWithBuiltin } from './refactor/unpack';

/** A comment needs a line of its own, which a quoted string, or a macro's later lines, can't give. */
function canCommentAbove(text: string, lineStart: number, inString: string | undefined): boolean {
  if (lineStart === 0) return !inString;
  return (
    (!inString || inString === '`') && !/\\\r?\n$/.test(text.slice(Math.max(0, lineStart - 3), lineStart))
  );
}

/** Writes each layout that stands on the line of `offset` above its first line. */
export function commentsAt(
  layouts: readonly PlacedLayout[],
  text: string,
  offset: number,
  { hasComment, inString }: Omit<RefactoringContext, 'retrace'>,
): Change[] {
  const line = lineAt(text, offset);
  return layouts.flatMap(({ details: { layout, notable, unresolved }, spans }) => {
    // A comment would pass the bits of an unresolved field off as padding.
    if (!notable || unresolved || !spans.some(({ start }) => covers(line, start))) return [];
    const [{ start }] = spans;
    const lineStart = lineAt(text, start).start;
    if (hasComment(start) || !canCommentAbove(text, lineStart, inString)) return [];
    const indent = /^[ \t]*/.exec(text.slice(lineStart, start))![0];
    const lineBreak = text[lineStart - 2] === '\r' ? '\r\n' : '\n';
    return {
      title: 'Describe this layout in a @bits comment',
      edits: [inserting(lineStart, `${indent}// @bits ${printLayout(layout)}${lineBreak}`)],
    };
  });
}

/** The refactorings of the layouts on the line of `offset`. Offsets are in the traced routine's file. */
export function refactoringsAt(facts: Facts, offset: number, context: RefactoringContext): Change[] {
  const home = facts.trace.routine?.site.file;
  if (!home) return [];
  const line = lineAt(home.text, offset);
  const isHere = ({ sites, delegated }: { sites: readonly Site[]; delegated: boolean }): boolean =>
    !delegated && sites.every(({ file }) => file === home) && sites.some(({ start }) => covers(line, start));
  const changes = [
    ...facts.packed.filter(isHere).map((word) => word.recovered && packWithBuiltin(facts, word, context)),
    ...facts.unpacked.filter(isHere).map((word) => unpackWithBuiltin(facts, word, context)),
    ...commentsAt(layoutsIn(facts, home), home.text, offset, context),
  ].filter((change) => change !== undefined);
  // Each pass of a loop finds the same word again.
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
}
