import type { Field, Layout } from '../../codec/layout';
import type { Facts } from '../../infer/facts';
import { usedWordsIn } from '../../infer/namedConstants';
import type { Term } from '../../run/terms';
import type { Source } from '../../syntax/source';
import type { KnownConstants } from './known';
import { labelled } from './labels';
import type { Meaning } from './meanings';
import { setOf } from './sets';
import { describeWord, keyOfHome, type WordConstants } from './uses';

/** Where the labels of a recovered layout come from: its word, and the value that each field is packed from or unpacked to. */
export interface LabelSources {
  readonly whole?: WordConstants;
  readonly fields: readonly (WordConstants | undefined)[];
}

export function sourcesOfRecovered(facts: Facts, layout: Layout, source: Source): LabelSources | undefined {
  const packed = facts.packed.find(({ recovered }) => recovered?.layout === layout);
  const unpacked = facts.unpacked.find((each) => each.layout === layout);
  const described = (term: Term | undefined): WordConstants | undefined => {
    const word = term && describeWord(facts, usedWordsIn(facts).wordOf(term), source);
    return word?.homes.length || word?.uses.length ? word : undefined;
  };
  const valueOf = ({ offset }: Field): Term | undefined =>
    packed?.writes.find((write) => write.offset === offset && !write.from && !write.flag)?.word ??
    unpacked?.reads.find((read) => read.offset === offset && !read.position)?.term;
  const word = packed?.term ?? unpacked?.word;
  return word && { whole: described(word), fields: layout.fields.map((field) => described(valueOf(field))) };
}

export function sourcesOfBitFields(
  { fields }: Layout,
  struct: string | undefined,
  file: string,
): LabelSources {
  return {
    fields: fields.map(({ name }) => ({ file, subject: name, homes: [keyOfHome(struct, name)], uses: [] })),
  };
}

/** The set of a value, once that value lies in a field. */
function movedTo({ offset }: Field, meanings: readonly Meaning[]): Meaning[] {
  return meanings.map(({ constant, mask, group }) => ({
    constant: { ...constant, shift: constant.shift + offset },
    mask: mask && mask << BigInt(offset),
    group,
  }));
}

/** `known` is asked for only if some source may have names. */
export function labelledFrom(
  layout: Layout,
  { whole, fields }: LabelSources,
  known: () => KnownConstants,
): Layout {
  const onWord = whole ? setOf(known(), whole) : [];
  return labelled(layout, (field) => {
    const value = fields[layout.fields.indexOf(field)];
    const own = onWord.filter(({ constant }) => constant.shift === 0 || constant.shift === field.offset);
    const names = new Set(own.map(({ constant }) => constant.name));
    const others = value ? movedTo(field, setOf(known(), value)) : [];
    return [...own, ...others.filter(({ constant }) => !names.has(constant.name))];
  });
}
