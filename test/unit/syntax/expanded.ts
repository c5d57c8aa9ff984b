import { Directives } from '../../../src/syntax/cfamily/directives';
import { Expander } from '../../../src/syntax/cfamily/expand';
import { originOf, tokenize } from '../../../src/syntax/cfamily/tokens';
import { markAt } from '../../../src/syntax/cfamily/visits';
import { treeOf } from './trees';

/** The tokens of a text with no `#if`, after its macros are expanded. */
export function expanded(text: string) {
  const tree = treeOf(text, 'cpp');
  const { macros, visits } = new Directives(tree, {});
  const expander = new Expander({
    has: (name) => macros.has(name),
    isType: () => false,
    cases: (name, { start }) => macros.cases(name, markAt(visits[0], start).time, []),
  });
  const span = { start: 0, end: text.length };
  return expander
    .expand(tokenize({ ...originOf(tree.source, span), visit: visits[0] }, span, false))
    .map((token) => token.text);
}
