import type { Span } from '../language';
import { LimitError, LIMITS, tooDeep } from '../limits';
import { Edge, indexAt, type Unit } from '../outline';
import { conditionsOf, type Region } from './macros';
import { changeGuards, originOf, tokenize, type Origin, type Token } from './tokens';
import type { Condition } from './tree';
import type { Visit } from './visits';

/** An included file's text stands for its line as a macro's body stands for its use. */
function includedIn(parent: Origin, visit: Visit): Origin {
  const { source: file } = visit.tree;
  const { text } = parent.file;
  const { offset } = visit.from!;
  const place: Span = { start: text.lastIndexOf('#', offset), end: offset };
  return {
    file,
    extent: { start: 0, end: file.text.length },
    depth: parent.depth + 1,
    expansion: parent.expansion ?? { file: parent.file, ...place },
    parent,
    place,
    visit,
  };
}

/**
 * A unit's tokens with those of the files that are included inside it, without those that an `#if` rules out,
 * and with guards round those that one leaves open.
 */
export function liveTokens(visit: Visit, unit: Unit): Token[] {
  const tokens: Token[] = [];
  let open: readonly Condition[] = [];
  let current: Region | undefined;
  let included = 0;
  const add = (origin: Origin): void => {
    const { tree, marks } = origin.visit!;
    const written = tokenize(origin, origin.extent, false, tree.outline.language);
    if (origin.parent && (included += written.length) > LIMITS.macroTokens) {
      const limit = LIMITS.macroTokens.toLocaleString('en-US');
      throw new LimitError(`A declaration that includes more than ${limit} tokens is not analysed.`);
    }
    if (!origin.parent && unit.edge === Edge.Program) written.pop();
    let index = indexAt(marks, origin.extent.start);
    const advanceTo = (offset: number): void => {
      while (index + 1 < marks.length && marks[index + 1].start <= offset) {
        const { spliced } = marks[++index];
        if (spliced) add(includedIn(origin, spliced));
      }
    };
    for (const token of written) {
      advanceTo(token.start);
      const { region } = marks[index];
      if (region.dead) continue;
      if (region !== current) {
        if (region.depth > LIMITS.nesting) throw tooDeep();
        const conditions = conditionsOf(region);
        changeGuards(tokens, token, open, conditions);
        open = conditions;
        current = region;
      }
      tokens.push(token);
    }
    advanceTo(origin.extent.end);
  };
  add({ ...originOf(visit.tree.source, unit), visit });
  if (open.length) changeGuards(tokens, tokens[tokens.length - 1], open, []);
  return tokens;
}
