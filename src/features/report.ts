import type { FaultKind, Finding, LayoutFinding } from '../analysis/findings';
import type { Breach, Related } from '../contracts/contract';
import { RULES, type Rule } from '../rules/table';
import { positionsIn, type Position } from '../syntax/positions';
import type { Analysed } from './batch';

/** A fault in a file that need not be open. */
export interface Problem {
  readonly start: Position;
  readonly end: Position;
  readonly severity: Rule['severity'];
  readonly code: FaultKind;
  readonly message: string;
  readonly related?: readonly Related[];
}

/** One word, at one place that packs or unpacks it. */
export interface NamedLayout {
  readonly line: number;
  readonly name: string;
  readonly fields: readonly { readonly name: string; readonly offset: number; readonly width: number }[];
}

export function problemOf({ kind, message, related, place }: Breach): Problem {
  return { start: place.from, end: place.to, severity: RULES[kind].severity, code: kind, message, related };
}

export function problemsIn({ text, analysis }: Analysed): Problem[] {
  const positionAt = positionsIn(text);
  return analysis
    .faults()

    .map(({ start, end, kind, message }) => ({
      start: positionAt(start),
      end: positionAt(end),
      severity: RULES[kind].severity,
      code: kind,
      message,
    }));
}

/** A built-in of one field converts a value, and packs nothing. */
function placedLayoutOf(
  finding: Finding,
): (Pick<LayoutFinding, 'layout' | 'owner' | 'subject'> & { readonly origin: string }) | undefined {
  if (finding.role === 'layout') return finding.slight ? undefined : finding;
  if (finding.role === 'digits') return finding.layout && { ...finding, layout: finding.layout };
  return finding.role === 'builtin' && finding.layout.fields.length > 1
    ? { ...finding, origin: finding.direction }
    : undefined;
}

export function namedLayoutsIn({ text, analysis }: Analysed): NamedLayout[] {
  const positionAt = positionsIn(text);
  // A loop or an `#if` may give one place the same layout several times.
  const distinct = new Map<string, NamedLayout>();
  for (const finding of analysis.findings()) {
    const placed = placedLayoutOf(finding);
    if (!placed) continue;
    const { start, end } = finding;
    const { origin, owner, subject, layout } = placed;
    const fields = layout.fields
      .map(({ name, offset, width }) => ({ name, offset, width }))
      .sort((a, b) => a.offset - b.offset);
    const name = owner || subject || /[\p{L}_$][\p{L}\w$]*/u.exec(text.slice(start, end))?.[0] || '';
    const key = JSON.stringify([start, origin, fields.map(({ offset, width }) => [offset, width])]);
    if (!distinct.has(key)) distinct.set(key, { line: positionAt(start).line, name, fields });
  }
  return [...distinct.values()];
}
