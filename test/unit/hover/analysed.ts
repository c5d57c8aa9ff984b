import assert from 'node:assert/strict';
import { analyse } from '../../../src/analysis/document';
import { hoverText } from '../../../src/features/hover/hover';
import { lensesFor } from '../../../src/features/lens';
import { languageOf } from '../../../src/syntax/language';
import { visible } from './findings';

/** Source text as a user meets it, through the real analysis. Lines count from 0. */
export function analysed(languageId: string, text: string) {
  const language = languageOf(languageId, `file.${languageId}`);
  assert.ok(language, languageId);
  const analysis = analyse({ text, language, includes: new Map(), layouts: {} });
  const lineAt = (offset: number) => text.slice(0, offset).split('\n').length - 1;
  return {
    analysis,
    lineAt,
    lenses: () => lensesFor(analysis.findings(), 'confident', text, lineAt),
    hover: (offset: number): string[] => {
      const finding = analysis.at(offset);
      if (!finding) return [];
      const source = text.slice(finding.start, finding.end);
      return visible(hoverText(finding, { source, inspectLink: 'Inspect', lineOf: (at) => lineAt(at) + 1 }));
    },
  };
}
