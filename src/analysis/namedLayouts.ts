import type { NamedLayout } from '../contracts/namedLayouts';
import type { Span } from '../syntax/language';
import type { Finding } from './findings';
import { declaredName } from './hover';
import { labelSourcesOf } from './names';
import type { Survey } from './survey';

/** The layouts of a module that have a name to be offered by. */
export function namedLayoutsIn(
  { module, facts }: Survey,
  findings: readonly Finding[],
): (NamedLayout & Span)[] {
  const traced = [...facts.values()];
  const sites = traced.map(({ trace }) => trace.routine!.site);
  const recovered = findings.flatMap((finding) => {
    if (finding.role !== 'layout' || !finding.notable || !finding.owner || finding.unresolved?.length)
      return [];
    const { owner: name, layout, start, end } = finding;
    const around = traced.filter((_, index) => sites[index].start <= start && start < sites[index].end);
    return { name, layout, start, end, sources: labelSourcesOf(module, around, finding) };
  });
  const commented = module.annotationsOf().all.flatMap((annotation) => {
    const { layout, target } = annotation;
    const isTaken = recovered.some(({ start }) => start >= target.start && start <= target.end);
    const span = layout && !layout.id && !isTaken && declaredName(module, annotation);
    return span ? { ...span, name: module.source.text.slice(span.start, span.end), layout } : [];
  });
  return [...recovered, ...commented];
}
