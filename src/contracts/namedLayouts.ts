import type { Layout } from '../codec/layout';
import type { LabelSources } from './constants/fields';
import type { Contract, End } from './contract';

/** The layout of a packer, an unpacker, a struct of bit-fields or a declaration with a `@bits` comment. */
export interface NamedLayout {
  readonly name: string;
  readonly layout: Layout;
  readonly sources?: LabelSources;
}

export const namedLayouts: Contract<End & NamedLayout> = {
  gather: ({ module, layouts, placeOf }) =>
    layouts.map(({ start, end, ...named }) => ({
      ...named,
      place: placeOf({ start, end }),
      language: module.source.language,
      keys: [],
    })),
};
