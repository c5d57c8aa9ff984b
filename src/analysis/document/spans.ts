import type { Span } from '../../syntax/language';
import type { Change, Finding } from '../findings';

export function covers({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

/** From an embedded shader's offsets to the document's. */
export function moved<T extends Span>(item: T, base: number): T {
  return base ? { ...item, start: item.start + base, end: item.end + base } : item;
}

export function movedFinding(finding: Finding, base: number): Finding {
  return moved(
    finding.role === 'value' && finding.table ? { ...finding, table: moved(finding.table, base) } : finding,
    base,
  );
}

export function movedChange({ title, edits }: Change, base: number): Change {
  return { title, edits: edits.map((edit) => moved(edit, base)) };
}

export function inOrder<T extends Span>(items: T[]): T[] {
  return items.sort((a, b) => a.start - b.start);
}

export function lineAt(text: string, offset: number): Span {
  const end = text.indexOf('\n', offset);
  return { start: text.lastIndexOf('\n', offset - 1) + 1, end: end < 0 ? text.length : end };
}
