import assert from 'node:assert/strict';
import { edited } from '../../../src/analysis/document';
import type { Analysis, Finding } from '../../../src/analysis/findings';
import { hoverText } from '../../../src/features/hover/hover';
import { analysed } from '../analysis/check';
import { checkedWorkspace, hoverIn } from '../workspace/memory';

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

type Files = Record<string, string>;

export async function warningsIn(files: Files, settings = {}) {
  const { problems } = await checkedWorkspace(files, settings);
  return problems
    .filter(({ code }) => code === 'record-mismatch')
    .map(({ file, message }) => `${file}: ${message}`);
}

export async function linksIn(files: Files) {
  return (await checkedWorkspace(files)).links.map(({ file, title }) => `${file}: ${title}`);
}

/** The files after the first fix that is offered in one of them. */
export async function fixed(files: Files, file: string): Promise<Files> {
  const { analysis } = await hoverIn({ ...files, [file]: `§${files[file]}` });
  const [fix] = analysis.faults().flatMap((fault) => analysis.repairs(fault));
  return { ...files, [file]: edited(files[file], fix?.edits ?? []) };
}
