import type { Analysis, Change, Fault } from '../analysis/findings';

const IGNORE = '@bits-ignore';

/** The quick fix that turns a fault off. `line` is the text of its line, which starts at `lineStart`. */
export function ignoreFix(analysis: Analysis, fault: Fault, line: string, lineStart: number): Change {
  const insert = (column: number, text: string): Change => ({
    title: `Ignore ${fault.kind} on this line`,
    edits: [{ start: lineStart + column, end: lineStart + column, text }],
  });
  const existing = line.indexOf(IGNORE);
  if (existing >= 0) return insert(existing + IGNORE.length, ` ${fault.kind}`);
  const comment = `${IGNORE} ${fault.kind}`;
  const code = line.trimEnd();
  // A line comment would swallow the rest of a continued macro, and must not join a `@bits` layout.
  const column = code.search(/\\$|\/[/*]\s*@bits/);
  if (column >= 0) return insert(column, `/* ${comment} */ `);
  // The end of the line may lie outside an embedded shader, or in a script's string or JSX text.
  const language = analysis.languageAt(fault.start);
  const endsInCode =
    language === 'script' ? code.endsWith(';') : analysis.languageAt(lineStart + code.length) === language;
  return endsInCode
    ? insert(code.length, ` // ${comment}`)
    : insert(fault.start - lineStart, `/* ${comment} */ `);
}
