import type { FaultKind } from '../analysis/findings';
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

export function namedLayoutsIn({ text, analysis }: Analysed): NamedLayout[] {
  const positionAt = positionsIn(text);
  // A loop or an `#if` may give one place the same layout several times.
  const distinct = new Map<string, NamedLayout>();
  for (const finding of analysis.findings()) {
    if (finding.role !== 'layout' || finding.slight) continue;
    const { start, end, origin, owner, subject, layout } = finding;
    const fields = layout.fields
      .map(({ name, offset, width }) => ({ name, offset, width }))
      .sort((a, b) => a.offset - b.offset);
    const name = owner || subject || /[\p{L}_$][\p{L}\w$]*/u.exec(text.slice(start, end))?.[0] || '';
    const key = JSON.stringify([start, origin, fields.map(({ offset, width }) => [offset, width])]);
    if (!distinct.has(key)) distinct.set(key, { line: positionAt(start).line, name, fields });
  }
  return [...distinct.values()];
}
