import type { FaultKind } from '../analysis/findings';
import { APIS, formats } from '../codec/catalogue';
import { KINDS } from '../codec/fieldText';
import { parseLayout, printBitRanges } from '../codec/layoutText';

export interface Suggestion {
  readonly label: string;
  /** Shown beside the label. */
  readonly beside?: string;
  readonly about?: string;
}

export interface Suggestions {
  /** How many characters before the cursor a suggestion replaces. */
  readonly typed: number;
  /** Those characters, if they are a whole name already. It is not among the items. */
  readonly whole?: string;
  readonly items: readonly Suggestion[];
}

/** Each at its usual widths. */
const FIELD_KINDS = [
  ...KINDS.filter((kind) => !kind.endsWith('float')).map((kind) => `${kind}8`),
  'float16',
  'float32',
  'ufloat11',
  'ufloat10',
];

function layoutNames(named: Readonly<Record<string, string>>): Suggestion[] {
  return [
    ...Object.entries(named).map(([label, beside]) => ({ label, beside, about: 'From shaderBits.layouts' })),
    ...formats().map((entry) => ({
      label: entry.id,
      beside: printBitRanges(entry),
      about: entry.description,
    })),
    ...APIS.flatMap((api) =>
      formats().flatMap((entry) =>
        entry.names[api]
          .filter((name) => name !== entry.id)
          .map((label) => ({ label, beside: printBitRanges(entry), about: `${api}'s name for ${entry.id}` })),
      ),
    ),
  ];
}

function suggestions(word: string, isWhole: boolean, items: readonly Suggestion[]): Suggestions {
  if (!isWhole) return { typed: word.length, items };
  return { typed: word.length, whole: word, items: items.filter(({ label }) => label !== word) };
}

/** What may follow `before`, the text of a line up to the cursor, in a `@bits` or `@bits-ignore` comment. */
export function suggest(
  before: string,
  named: Readonly<Record<string, string>>,
  faultKinds: readonly FaultKind[],
): Suggestions | undefined {
  const [, ignore, rest] = /\/[/*][/*\s]*@bits(-ignore)?\s+((?:(?!\*\/|@).)*)$/.exec(before) ?? [];
  if (rest === undefined) return undefined;
  const words = rest.split(/[\s,;]+/);
  const word = words.pop()!;
  if (ignore) {
    const items = faultKinds.filter((kind) => !words.includes(kind)).map((label) => ({ label }));
    return suggestions(
      word,
      faultKinds.some((kind) => kind === word),
      items,
    );
  }
  const isWhole = 'layouts' in parseLayout(word, named);
  // A gap, `_:4`, takes a number and no kind.
  const kind = /^(?!_:)[^:]+:(\w*)$/.exec(word)?.[1];
  if (kind !== undefined)
    return suggestions(
      kind,
      isWhole,
      FIELD_KINDS.map((label) => ({ label })),
    );
  return words.length || word.includes(':') ? undefined : suggestions(word, isWhole, layoutNames(named));
}
