import { groupBy, ownSite, type Graph } from '../infer/graph';
import type { Term } from '../run/terms';
import type { Report } from './rule';
import { isReachable } from './text';

/** The lanes of one vector operation are made one after another. */
function passesOf(terms: readonly Term[]): Term[][] {
  const passes: Term[][] = [];
  terms.forEach((term, index) => {
    if (index && terms[index - 1].id === term.id - 1) passes[passes.length - 1].push(term);
    else passes.push([term]);
  });
  return passes;
}

/**
 * Judges the reachable operations that `concerns` picks, and gives one report for each place that is at fault
 * whenever it is run. One lane of a vector is enough, but one pass of a loop is not: general code often does
 * nothing, harmlessly, at the end of its range.
 */
export function onEveryPass(
  graph: Graph,
  concerns: (term: Term) => boolean,
  judge: (term: Term, lanes: readonly Term[]) => Report | undefined,
): Report[] {
  const terms = graph.operations.filter((term) => concerns(term) && isReachable(term));
  const placeOf = (term: Term): string =>
    `${term.op} ${term.site.start} ${term.site.end} ${ownSite(term).start}`;
  const judgePass = (lanes: readonly Term[]): Report | undefined => {
    for (const lane of lanes) {
      const report = judge(lane, lanes);
      if (report) return report;
    }
    return undefined;
  };
  return groupBy(terms, placeOf).flatMap((group) => {
    const [first, ...later] = passesOf(group);
    const report = judgePass(first);
    return report && later.every(judgePass) ? [report] : [];
  });
}
