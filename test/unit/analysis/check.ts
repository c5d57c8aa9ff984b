import { analyse, edited } from '../../../src/analysis/document';
import type { Analysis, Finding, IncludedFile } from '../../../src/analysis/findings';
import { formatById } from '../../../src/codec/catalogue';
import type { Layout } from '../../../src/codec/layout';
import { printLayout } from '../../../src/codec/layoutText';
import { hex, printKind } from '../../../src/codec/print';
import { printBits } from '../../../src/features/hover/bitRanges';
import { languageOf } from '../../../src/syntax/language';

export function analysed(
  id: string,
  text: string,
  includes = new Map<string, IncludedFile>(),
  previous?: Analysis,
) {
  return analyse(
    { language: languageOf(id, `file.${id}`)!, text, includes, layouts: { mine: 'lo:uint4 hi:uint4' } },
    previous,
  );
}

/** A format keeps its id in a word that is wider than itself. */
function nameOf(layout: Layout) {
  return formatById(layout.id ?? '')?.id ?? printLayout(layout);
}

/** A finding in a few words, to compare with what a test expects. */
export function summary(finding: Finding | undefined): string {
  switch (finding?.role) {
    case undefined:
      return 'nothing';
    case 'value':
      return `${finding.evidence.kind === 'name' ? 'guess ' : ''}${nameOf(finding.layout)} ${hex(finding.word, finding.layout.width)}`;
    case 'mask': {
      const { action, bits, subject, meaning, subjectLayout } = finding;
      return [
        action,
        printBits(bits),
        subject && `of ${subject}`,
        meaning && `as ${printKind(meaning.fields[0])}`,
        subjectLayout && `in ${subjectLayout.id}`,
      ]
        .filter(Boolean)
        .join(' ');
    }
    case 'number':
      return `${finding.value}${finding.use ? `, ${finding.use}` : ''}`;
    case 'floats':
      return `(${finding.values.join(', ')})`;
    case 'builtin':
      return `${finding.direction} ${printLayout(finding.layout)}`;
    case 'layout':
      return `${finding.origin} ${nameOf(finding.layout)}`;
    case 'call':
      return `call ${finding.name}`;
    case 'record':
      return finding.member ? `offset ${finding.member.offset}` : `record ${finding.record.name}`;
    case 'digits':
      return `digits in base ${finding.radices.join()}`;
    case 'word':
      return `word ${finding.words.map(({ layout }) => nameOf(layout)).join(' ; ')}`;
    case 'invalid':
      return 'invalid';
  }
}

/** What is found at the `§` in a source. */
export function at(id: string, marked: string, includes?: Map<string, IncludedFile>) {
  return summary(analysed(id, marked.replace('§', ''), includes).at(marked.indexOf('§')));
}

/** The layouts that would get a lens. */
export function layouts(id: string, text: string) {
  return analysed(id, text)
    .findings()
    .filter((finding) => finding.role === 'layout' && finding.notable)
    .map(summary);
}

export function faultKinds(id: string, text: string) {
  return [
    ...new Set(
      analysed(id, text)
        .faults()
        .map(({ kind }) => kind),
    ),
  ];
}

/** The repairs of a source's faults, in order. */
export function repairs(id: string, text: string) {
  const analysis = analysed(id, text);
  return analysis.faults().flatMap((fault) => analysis.repairs(fault));
}

export { edited };
