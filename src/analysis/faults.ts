import type { Facts } from '../infer/facts';
import type { Report, Surroundings } from '../rules/rule';
import { RULES, type FaultKind } from '../rules/table';
import { isIgnored } from '../workspace/annotations';
import type { Module } from '../workspace/module';

export interface Reported extends Report {
  readonly kind: FaultKind;
  readonly module: Module;
  readonly facts?: Facts;
}

/** Runs every rule on one routine. */
export function reportsOn(module: Module, facts: Facts, surroundings: Surroundings): Reported[] {
  return Object.entries(RULES).flatMap(([kind, { check }]) =>
    (check?.(facts, surroundings) ?? []).map((report) => ({
      ...report,
      kind: kind as FaultKind,
      module,
      facts,
    })),
  );
}

/** A module's reports, each once, without those that a `@bits-ignore` comment turns off. */
export function shownReports(module: Module, reports: readonly Reported[]): Reported[] {
  const annotations = module.annotationsOf();
  const own = new Set(reports.filter(({ atCall }) => !atCall).map(({ message }) => message));
  const badLayouts = annotations.all.flatMap(({ start, end, error }): Reported[] =>
    error ? [{ kind: 'bad-layout', start, end, message: error, module }] : [],
  );
  const all = [...reports.filter(({ atCall, message }) => !atCall || !own.has(message)), ...badLayouts];
  const ignored = ({ kind, start }: Reported): boolean =>
    isIgnored(kind, { ignores: annotations.ignoresAt(start) });
  const distinct = new Map(all.reverse().map((report) => [`${report.kind} ${report.start}`, report]));
  return [...distinct.values()].filter((report) => !ignored(report));
}
