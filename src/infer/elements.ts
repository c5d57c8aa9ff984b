import { identityOf, type Term } from '../run/terms';
import { groupBy } from './graph';
import { unconverted } from './provenance';
import type { Trace } from '../run/trace';

/** Neighbouring elements of one array, such as `w[i]` and `w[i + 1]`. Those that are passed over are absent. */
export interface Neighbours {
  readonly name: string;
  /** The index of the first, leaving out what is not known. */
  readonly first: number;
  readonly terms: readonly (Term | undefined)[];
}

/** An index as something unknown plus a constant. */
function splitIndex(index: Term): { base: string; offset: number } {
  const term = unconverted(index);
  const constant = term.op === 'add' ? term.args.find(({ value }) => value !== undefined) : undefined;
  if (!constant) return { base: identityOf(term), offset: 0 };
  const { base, offset } = splitIndex(term.args.find((arg) => arg !== constant)!);
  return { base, offset: offset + Number(constant.value) };
}

/** The elements that a routine's own text reads or writes through a pointer, a buffer or a script's array. */
export function neighboursIn(
  { terms, routine }: Trace,
  direction: 'read' | 'write',
  most: number,
): Neighbours[] {
  const elements = terms.flatMap((term) => {
    const { how, slot, owner = '' } = term.label ?? {};
    const isPart = how === 'part' && direction === 'write' && routine?.site.file.language === 'script';
    if (term.frame || !slot || !(isPart || (how === direction && slot.at !== undefined))) return [];
    const place =
      slot.index === undefined
        ? typeof slot.at === 'object' && splitIndex(slot.at)
        : { base: '', offset: slot.index };
    return place ? { ...place, term, group: slot.group, owner } : [];
  });
  return groupBy(elements, ({ group }) => group)
    .flatMap((same) => groupBy(same, ({ base }) => base))
    .flatMap((run) => {
      const first = run.reduce((least, { offset }) => Math.min(least, offset), Infinity);
      const length = run.reduce((last, { offset }) => Math.max(last, offset), first) - first + 1;
      if (!Number.isInteger(length) || length > most) return [];
      const at = (index: number): Term | undefined =>
        run.findLast(({ offset }) => offset === first + index)?.term;
      return { name: run[0].owner, first, terms: Array.from({ length }, (_, index) => at(index)) };
    });
}
