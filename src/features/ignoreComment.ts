import type { FaultKind } from '../analysis/findings';

const IGNORE = '@bits-ignore';

/** What to insert in a line, and where, to turn `kind` off there. */
export function ignoreEdit(line: string, kind: FaultKind): { column: number; text: string } {
  const existing = line.indexOf(IGNORE);
  if (existing >= 0) return { column: existing + IGNORE.length, text: ` ${kind}` };
  const code = line.trimEnd();
  // A line comment would swallow the rest of a continued macro, and must not join a `@bits` layout.
  const column = code.search(/\\$|\/[/*]\s*@bits/);
  if (column >= 0) return { column, text: `/* ${IGNORE} ${kind} */ ` };
  return { column: code.length, text: ` // ${IGNORE} ${kind}` };
}
