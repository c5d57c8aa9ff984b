import type { Facts } from '../infer/facts';
import { groupBy, isOwn } from '../infer/graph';
import { decodings, layoutAfterSwizzle } from '../infer/readings';
import type { Term } from '../run/terms';
import type { Source } from '../syntax/source';
import type { BuiltinFinding, ValueFinding } from './findings';
import { ownerOf } from './layouts';
import { locatedAt, offsetIn } from './places';

/** `words` has the lanes of each word that one call in the text decodes, or the word that it encodes. */
function present(
  facts: Facts,
  source: Source,
  words: readonly (readonly Term[])[],
): BuiltinFinding | ValueFinding {
  const [lanes] = words;
  const [{ op, coding, site, args }] = lanes;
  const { name = '', rounding } = coding!;
  const located = locatedAt(source, site.operator!);
  const owner = ownerOf(facts);
  const encodes = op === 'encode';
  const layout = encodes ? coding!.layout : layoutAfterSwizzle(facts.graph, lanes);
  const [word, ...others] = words.map(([term]) => (encodes ? term : term.args[0]).value);
  if (typeof word !== 'bigint' || others.some((other) => other !== word) || words.length > 1)
    return { role: 'builtin', ...located, name, direction: encodes ? 'encode' : 'decode', layout, owner };
  const width = Math.max(layout.width, encodes ? 0 : Math.min(args[0].type.width, 32));
  return {
    role: 'value',
    ...located,
    on: 'call',
    word: BigInt.asUintN(width, word),
    width,
    layout,
    evidence: { kind: 'builtin', name, at: offsetIn(source, site) },
    ...(encodes && { input: { values: args.map(({ value }) => Number(value)), rounding } }),
  };
}

/** The calls of pack, unpack and bit-cast built-ins in a routine's own text. */
export function builtinsIn(facts: Facts, source: Source): (BuiltinFinding | ValueFinding)[] {
  const encodings = facts.graph.operations
    .filter(({ op, coding }) => op === 'encode' && coding!.name !== undefined)
    .map((term) => [term]);
  const own = [...encodings, ...decodings(facts.graph)].filter(
    ([term]) => isOwn(term) && term.coding!.by === 'builtin' && term.site.operator && !term.site.implicit,
  );
  // A cast between two formats encodes and then decodes, and the first of those is shown.
  return groupBy(own, ([{ site }]) => site.operator!.start).map((words) =>
    present(
      facts,
      source,
      words.filter(([{ op }]) => op === words[0][0].op),
    ),
  );
}
