import type { Layout } from '../codec/layout';
import type { Facts } from '../infer/facts';
import { addTo } from '../infer/graph';
import { indexAt } from '../syntax/outline';
import { contains } from '../syntax/source';
import type { Analysed, Breach, Contract, End, Place } from './contract';
import { describedOn, type Described } from './trips/commentedCode';
import { messageFor, type Example } from './trips/examples';
import { fieldFault, statedBy, type Fields } from './trips/fieldTrips';

/** A `@bits` comment that gives a layout. */
export interface LayoutComment extends End {
  readonly layout: Layout;
  /** The line of code that it applies to, from 1. */
  readonly line: number;
  /** Where the code of that line contradicts it. */
  readonly breaches: readonly Breach[];
}

export function keyOfLine(file: string, line: number): string {
  return `line ${line} of ${file}`;
}

export function faultAgainst(
  layout: Layout,
  direction: Described['direction'],
  code: Fields,
): Example | undefined {
  return direction === 'write' ? fieldFault(code, statedBy(layout)) : fieldFault(statedBy(layout), code);
}

/** The warning on code that contradicts a comment. */
export function contradiction(
  place: Place,
  comment: Place,
  direction: Described['direction'],
  example: Example,
): Breach {
  return {
    kind: 'round-trip',
    place,
    message: messageFor(example, direction === 'write', 'by the layout in its @bits comment'),
    related: [{ place: comment, message: 'The layout is given here.' }],
  };
}

function breachesOf(
  { module, traced, faults, placeOf }: Analysed,
  layout: Layout,
  target: { start: number; end: number },
  comment: Place,
): Breach[] {
  const near = traced.filter(
    ({ trace: { routine } }) =>
      routine!.site.file === module.source &&
      routine!.site.start <= target.end &&
      target.start <= routine!.site.end,
  );
  const isExplained = near.some(({ trace: { routine } }) =>
    faults.some(
      (fault) =>
        fault.kind !== 'word-in-float' &&
        contains(routine!.kind === 'topLevel' ? target : routine!.site, fault),
    ),
  );
  const judged = near
    .flatMap((facts) => describedOn(facts, target))
    .map(({ direction, ways, site }) => {
      const example = ways.map((way) => faultAgainst(layout, direction, way)).find(Boolean);
      return example && site.file === module.source
        ? contradiction(placeOf(site), comment, direction, example)
        : undefined;
    });
  // A line may hold several words, as when it converts one format to another. The comment need fit only one.
  if (isExplained || !judged.length || judged.includes(undefined)) return [];
  const breach = judged[0]!;
  const ignores = breach.place.ignores ?? placeOf(target).ignores;
  return [{ ...breach, place: { ...breach.place, ...(ignores && { ignores }) } }];
}

/** Code must do what its own `@bits` comment says. */
export const layoutComments: Contract<LayoutComment> = {
  *gather(analysed) {
    const { module, placeOf, traced } = analysed;
    const { units } = module.outline;
    const byUnit = new Map<number, Facts[]>();
    for (const facts of module.annotationsOf().all.length ? traced : [])
      addTo(byUnit, indexAt(units, facts.trace.routine!.site.start), facts);
    for (const { layout, target, start, end } of module.annotationsOf().all) {
      if (!layout) continue;
      const place = placeOf({ start, end });
      const { line } = placeOf(target).from;
      const near: Facts[] = [];
      for (let unit = indexAt(units, target.start); unit <= indexAt(units, target.end); unit++)
        near.push(...(byUnit.get(unit) ?? []));
      const breaches = breachesOf({ ...analysed, traced: near }, layout, target, place);
      yield {
        place,
        language: module.source.language,
        keys: [keyOfLine(place.file, line)],
        layout,
        line,
        breaches,
      };
    }
  },
  check: ({ breaches }) => ({ breaches }),
};
