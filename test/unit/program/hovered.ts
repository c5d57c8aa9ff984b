import { analyse } from '../../../src/analysis/document';
import { scalarsOf } from '../../../src/features/hover/results';
import { languageOf } from '../../../src/syntax/language';

/** The numbers that a hover on the call at `§` shows, or `stops: ` and the reason. */
export function hovered(extension: string, marked: string, headers: Record<string, string> = {}) {
  const id = `file.${extension}`;
  const language = languageOf(extension, id)!;
  // C and C++ are analysed only where they show a sign of graphics.
  const text = `${marked}\n// A shader's data.`;
  const includes = new Map(
    Object.entries(headers).map(([path, header]) => [path, { id: path, text: header, includes: new Map() }]),
  );
  const finding = analyse({ id, language, text: text.replace('§', ''), includes, layouts: {} }).at(
    text.indexOf('§'),
  );
  if (finding?.role !== 'call') return 'no call';
  if (finding.stop) return `stops: ${finding.stop.reason}`;
  return finding.outputs
    .flatMap(({ value }) => scalarsOf(value))
    .map(({ value }) => (typeof value === 'boolean' ? Number(value) : value))
    .join(' ');
}
