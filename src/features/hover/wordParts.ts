import { printParts, wordLabel } from '../../codec/partList';
import type { WordPart, WordParts } from '../../infer/wordParts';
import type { HoverContext } from './context';
import { dotted, lines, paragraphs, plain } from './markdown';

const MAX_ROWS = 16;

function contentOf({ layout, holds, isUsed }: WordPart): string {
  if (layout && layout.id !== 'float32') return wordLabel(layout);
  return [holds, layout?.id].filter(Boolean).join(' as ') || (isUsed ? 'no layout found' : 'not used');
}

export function wordPartsTitle({ parts }: WordParts): string {
  const used = parts.filter(({ isUsed }) => isUsed);
  return `${parts.length} words · ${printParts(used.map((part) => ({ name: part.name, content: contentOf(part) })))}`;
}

export function wordPartsHover({ origin, parts, mayBePadded }: WordParts, context: HoverContext): string {
  const rows = parts
    .slice(0, MAX_ROWS)
    .map((part) => `**${plain(part.name, 32)}**&emsp;${plain(contentOf(part), 140)}`);
  return paragraphs(
    dotted(
      `**${parts.length} words**`,
      origin === 'pack' ? 'packed by this function' : 'unpacked by this function',
    ),
    lines(...rows, parts.length > MAX_ROWS && `and ${parts.length - MAX_ROWS} more`),
    dotted(
      context.inspectLink,
      context.runLink,
      mayBePadded && 'the inspector takes them with no padding between',
    ),
  );
}
