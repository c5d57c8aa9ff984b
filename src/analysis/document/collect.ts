import { hexDigits } from '../../syntax/literal';
import { formatFaults } from '../faults/formats';
import type { Fault, Finding } from '../findings';
import type { Module } from './module';
import { presentLayout, presentOrigin } from './present';
import { moved, movedChange, movedFinding } from './spans';

export function allFindings(module: Module): Finding[] {
  const findings: (Finding | undefined)[] = module.layouts.map((note) =>
    presentLayout(module, note, note.spans[0]),
  );
  for (const origin of module.literals.origins) {
    const wordSized = hexDigits(module.textOf(origin.span)) >= 6;
    if (wordSized || origin.readings.length) findings.push(presentOrigin(origin));
  }
  for (const origin of module.places) {
    // A constant expression under a `@bits` comment has no one literal to carry its lens.
    const commented =
      origin.on === 'operator' && origin.readings.some(({ evidence }) => evidence.kind === 'comment');
    const finding = origin.on === 'call' || commented ? presentOrigin(origin) : undefined;
    findings.push(finding?.role === 'value' && commented ? { ...finding, on: 'call' } : finding);
  }
  return findings.flatMap((finding) => (finding ? movedFinding(finding, module.base) : []));
}

export function allFaults(module: Module): Fault[] {
  const { annotations, base } = module;
  const reports = module.reports.filter(({ withdrawn }) => !withdrawn);
  const own = new Set(reports.filter(({ atCall }) => !atCall).map(({ message }) => message));
  const badLayouts = annotations.all.flatMap(({ start, end, error }): Fault[] =>
    error ? [{ kind: 'bad-layout', start, end, message: error }] : [],
  );
  const found = [
    ...reports.filter(({ atCall, message }) => !atCall || !own.has(message)),
    ...formatFaults(module),
    ...badLayouts,
  ];
  const ignored = ({ kind, start }: Fault): boolean =>
    module.annotations
      .on({ start, end: start + 1 })
      .some(({ ignores }) => ignores && (!ignores.length || ignores.includes(kind)));
  const distinct = new Map(found.reverse().map((fault) => [`${fault.kind}${fault.start}`, fault]));
  return [...distinct.values()]
    .filter((fault) => !ignored(fault))
    .map(({ kind, start, end, message, fix }) =>
      moved({ kind, start, end, message, fix: fix && movedChange(fix, base) }, base),
    );
}
