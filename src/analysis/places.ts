import type { Span } from '../syntax/language';
import { covers, type Site, type Source } from '../syntax/source';
import type { Change, Finding } from './findings';

/** From an embedded shader's offsets to the document's. */
export function moved<T extends Span>(item: T, { offset }: Pick<Source, 'offset'>): T {
  return offset ? { ...item, start: item.start + offset, end: item.end + offset } : item;
}

export function movedFinding(finding: Finding, source: Source): Finding {
  return moved(
    finding.role === 'value' && finding.table ? { ...finding, table: moved(finding.table, source) } : finding,
    source,
  );
}

export function movedChange({ title, edits }: Change, source: Source): Change {
  return { title, edits: edits.map((edit) => moved(edit, source)) };
}

/** A site's offset in the document that `source` belongs to, or undefined if it lies in another file. */
export function offsetIn(source: Source, { file, start, operator }: Site): number | undefined {
  return file === source || (file.id === source.id && (file.offset ?? source.offset) !== undefined)
    ? (operator?.start ?? start) + (file.offset ?? 0)
    : undefined;
}

export function locatedAt(
  { language }: Source,
  { start, end }: Span,
): Pick<Finding, 'start' | 'end' | 'language'> {
  return { start, end, language };
}

/** Whether the operator or name of a site in this text is under the cursor. */
export function operatorCovers(source: Source, { file, operator }: Site, offset: number): boolean {
  return file === source && operator !== undefined && covers(operator, offset);
}

export function inOrder<T extends Span>(items: T[]): T[] {
  return items.sort((a, b) => a.start - b.start);
}
