import assert from 'node:assert/strict';
import type { Analysis, Finding } from '../../../src/analysis/findings';
import { hoverText } from '../../../src/features/hover/hover';
import { analysed } from '../analysis/check';

export function textOf(finding: Finding | undefined) {
  return finding ? hoverText(finding, { source: '', inspectLink: 'Inspect', lineOf: () => 1 }) : 'nothing';
}

export function recordIn(finding: Finding | undefined) {
  return finding?.role === 'record' ? finding : finding?.inRecord;
}

/** The finding at the declaration of a name. */
export function declarationOf(analysis: Analysis, source: string, name: string) {
  const places = [...source.matchAll(new RegExp(`\\b${name}\\b`, 'g'))];
  const found = places.map(({ index }) => analysis.at(index)).find(recordIn);
  assert.ok(found, `${name} has no record hover in\n${source}`);
  return found;
}

/** The hover at the `§` in a source. */
export function hoverAt(extension: string, marked: string) {
  return textOf(analysed(extension, marked.replace('§', '')).at(marked.indexOf('§')));
}
