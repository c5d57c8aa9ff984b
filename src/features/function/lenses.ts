import type { Finding } from '../../analysis/findings';
import type { Lens } from '../lens';

/** The name of the function that a finding is a call of, or stands in. */
export function functionToRun(finding: Finding): string | undefined {
  if (finding.role === 'call') return finding.name;
  if (finding.role === 'record') return finding.words && finding.record.name;
  return (
    ((finding.role === 'layout' || finding.role === 'digits') && finding.runs && finding.owner) || undefined
  );
}

/** The lenses that get a Run beside them: each call's, and the first of each function. */
export function runLenses(lenses: readonly Lens[]): Lens[] {
  const runnable = lenses.filter(({ finding }) => functionToRun(finding));
  const isSameFunction = (a: Finding, b: Finding | undefined): boolean =>
    a.role !== 'call' && b !== undefined && b.role !== 'call' && functionToRun(a) === functionToRun(b);
  return runnable.filter(({ finding }, index) => !isSameFunction(finding, runnable[index - 1]?.finding));
}
