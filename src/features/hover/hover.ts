import type { Finding } from '../../analysis/findings';
import { callHover } from './call';
import type { HoverContext } from './context';
import { digitsHover } from './digits';
import { builtinHover, layoutHover } from './layout';
import { paragraphs, plain } from './markdown';
import { maskHover } from './mask';
import { withNamesText } from './names';
import { floatsHover, numberHover } from './number';
import { memberLines, recordHover } from './record';
import { valueHover } from './value';
import { wordHover } from './word';
import { wordPartsHover } from './wordParts';

/** Markdown that fits VS Code's smallest hover, which is 250 pixels high. */
export function hoverText(finding: Finding, context: HoverContext): string {
  return withNamesText(finding, context, () => plainText(finding, context));
}

function plainText(finding: Finding, context: HoverContext): string {
  if (finding.role === 'record')
    return finding.words ? wordPartsHover(finding.words, context) : recordHover(finding, context);
  const { inRecord } = finding;
  if (inRecord)
    return paragraphs(
      memberLines(inRecord, inRecord.member!),
      hoverText({ ...finding, inRecord: undefined }, context),
    );
  switch (finding.role) {
    case 'value':
      return valueHover(finding, context);
    case 'mask':
      return maskHover(finding, context);
    case 'number':
      return numberHover(finding, context);
    case 'floats':
      return floatsHover(finding, context);
    case 'builtin':
      return builtinHover(finding, context);
    case 'layout':
      return layoutHover(finding, context);
    case 'word':
      return wordHover(finding, context);
    case 'digits':
      return digitsHover(finding, context);
    case 'call':
      return callHover(finding, context);
    case 'invalid':
      return `Shader Bits: ${plain(finding.message, 300)}`;
  }
}
