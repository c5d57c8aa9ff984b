import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { markReading } from '../infer/readings';
import type { Reading, Roles } from '../infer/roles';
import type { Term } from '../run/terms';
import type { Site } from '../syntax/source';
import type { Annotation } from './annotations';

export function commentReading({ start, end, layout }: Annotation, { file }: Pick<Site, 'file'>): Reading {
  return { kind: 'reading', layout: layout!, by: 'comment', name: '@bits', site: { file, start, end } };
}

function isWord({ type, value }: Term): boolean {
  return type.kind === 'int' || (type.width === 64 && (value === undefined || Number.isInteger(value)));
}

/** Gives the layout of a `@bits` comment to the constants that reach the declaration on its line. */
export function markCommented(
  roles: Roles,
  { trace }: Facts,
  commentAt: (site: Site) => Annotation | undefined,
): void {
  const mark = (word: Term, site: Site, own: boolean = true): void => {
    const comment = isWord(word) && commentAt(site);
    if (comment) markReading(roles, word, own, commentReading(comment, site), true);
  };
  const routine = trace.routine!;
  const words = trace.terms.filter((term) => term.label?.how === 'argument' && isOwn(term) && isWord(term));
  // A comment on a function is of the one word that it is given, or else of the word that it returns.
  const returned = trace.terms.filter((term) => term.label?.how === 'returned' && isWord(term));
  const name = { ...routine.site, ...routine.site.operator };
  if (routine.kind !== 'topLevel')
    for (const word of returned.length &&
    (returned.length > 1 || words.length !== 1 || returned[0].value !== undefined)
      ? returned
      : words.length === 1
        ? words
        : [])
      mark(word, name);
  for (const word of words) if (commentAt(word.site) !== commentAt(name)) mark(word, word.site);
  for (const term of trace.terms)
    if (term.label?.how === 'write' && (isOwn(term) || !term.frame?.callee)) mark(term, term.site);
  for (const { kind, site, terms } of trace.lists)
    if (kind === 'table' && commentAt(site)) for (const term of terms) mark(term, site);
}
