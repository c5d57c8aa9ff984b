import type { Finding, NamedWord } from '../../analysis/findings';
import { hasLabels, labelsOf } from '../../codec/labels';
import type { Field, Layout } from '../../codec/layout';
import { hex, printVector } from '../../codec/print';
import { type HoverContext, copyLink } from './context';
import { clip, code, dotted, lines, paragraphs, plain } from './markdown';

const MAX_READING_LENGTH = 400;
const MAX_LISTED_LENGTH = 200;
const MAX_LISTED_FIELDS = 2;

/** A label is a name and no more, so it is safe as code, where `|` and `_` are no markup. */
export function quotedNames(layout: Layout, reading: string): string {
  return hasLabels(layout) ? code(clip(reading, MAX_READING_LENGTH)) : reading;
}

/** A line for each field that has labels, unless it is a flag with the field's own name. */
export function describeLabels({ fields }: Layout): string {
  const describe = (field: Field): string[] => {
    const { kind, names = [] } = labelsOf(field) ?? {};
    if (names.every(({ name }) => name === field.name)) return [];
    const list = names
      .map(({ name, code: value }) => (kind === 'enum' ? `${value} ${name}` : name))
      .join(', ');
    return [`${plain(field.name, 16)}: ${code(clip(list, MAX_LISTED_LENGTH))}`];
  };
  const all = fields.flatMap(describe);
  const over = all.length - MAX_LISTED_FIELDS;
  return lines(
    ...all.slice(0, MAX_LISTED_FIELDS),
    over > 0 && `The inspector has the names of ${over} more.`,
  );
}

/** Its layout has a field that is more than a flag, and so says more than its names do. */
export function hasOwnLayout(finding: Finding): boolean {
  const layout =
    finding.role === 'value' ? finding.layout : finding.role === 'call' ? finding.packed?.layout : undefined;
  return layout?.fields.some(({ width }) => width > 1) ?? false;
}

function describeNamed({ layout, word, subject }: NamedWord): string {
  return quotedNames(layout, printVector(layout, word)) + (subject ? ` in ${plain(subject, 40)}` : '');
}

/** Puts a word's names under the heading of its hover, or in place of the hover where that would say no more. */
export function withNamesText(finding: Finding, context: HoverContext, rest: () => string): string {
  const names = 'names' in finding ? finding.names : undefined;
  if (!names || hasOwnLayout(finding)) return rest();
  const { layout, word } = names;
  const reading = printVector(layout, word);
  if (finding.role === 'mask' || finding.role === 'call') {
    const [heading, ...others] = rest().split('\n\n');
    return paragraphs(lines(heading, reading !== context.source && describeNamed(names)), ...others);
  }
  const digits = hex(word, layout.width);
  return paragraphs(
    lines(describeNamed(names), `${code(digits)} = **${finding.role === 'number' ? finding.value : word}**`),
    dotted(context.inspectLink, copyLink('Copy names', reading), copyLink('Copy hex', digits)),
  );
}
