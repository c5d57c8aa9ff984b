import type { FaultKind } from '../analysis/findings';
import { RULES, type Rule } from '../rules/table';
import type { Span } from '../syntax/language';
import { indexAt } from '../syntax/outline';
import type { Analysed } from './batch';

/** Both count from 1. Columns are UTF-16 code units, as in the editor. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A fault in a file that need not be open. */
export interface Problem {
  readonly start: Position;
  readonly end: Position;
  readonly severity: Rule['severity'];
  readonly code: FaultKind;
  readonly message: string;
}

/** One word, at one place that packs or unpacks it. */
export interface NamedLayout {
  readonly line: number;
  readonly name: string;
  readonly fields: readonly { readonly name: string; readonly offset: number; readonly width: number }[];
}

function positionsIn(text: string): (offset: number) => Position {
  let lines: Span[] | undefined;
  return (offset) => {
    lines ??= Array.from(text.matchAll(/(?<=^|\n)[^\n]*/g), ({ index, 0: line }) => ({
      start: index,
      end: index + line.length + 1,
    }));
    const index = indexAt(lines, offset);
    return { line: index + 1, column: offset - lines[index].start + 1 };
  };
}

export function problemsIn({ text, analysis }: Analysed, disabled: readonly string[]): Problem[] {
  const positionAt = positionsIn(text);
  return analysis
    .faults()
    .filter(({ kind }) => !disabled.includes(kind))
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
