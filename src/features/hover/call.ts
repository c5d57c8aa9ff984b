import type { CallFinding } from '../../analysis/findings';
import { bracketed, hex } from '../../codec/print';
import { describeForInspector } from '../inspectFinding';
import { type HoverContext, copyLink, whereInFile } from './context';
import { layoutTitle } from './layout';
import { code, dotted, lines, paragraphs, plain } from './markdown';
import { quotedNames } from './names';
import { describeNotes, notedComponents } from './notes';
import { swatch } from './pictures';
import { isBestInHex, isCutShort, printResult, scalarsOf } from './results';
import { describeFields } from './value';

const MAX_OUTPUTS = 4;
const MAX_RESULT_LENGTH = 240;

type Output = CallFinding['outputs'][number];

/** Integers are given both ways, in case they are the other of words and numbers. */
function describeValue({ value }: Output, { packed }: CallFinding): string {
  if (value.kind === 'integer') return `${code(printResult(value, true))} = **${value.value}**`;
  const inHex = isBestInHex(value, packed?.direction);
  const scalars = scalarsOf(value);
  const bothWays =
    packed?.direction !== 'decode' &&
    scalars.length > 0 &&
    scalars.length <= 4 &&
    scalars.every((scalar) => scalar.kind === 'integer' && (inHex || scalar.value >= 0n));
  const text = (asHex: boolean): string => plain(printResult(value, asHex), MAX_RESULT_LENGTH);
  return `**${text(inHex)}**${bothWays ? ` = ${text(!inHex)}` : ''}`;
}

function describeOutputs(finding: CallFinding): string {
  const { outputs } = finding;
  const name = plain(finding.name, 40);
  const described = outputs
    .slice(0, MAX_OUTPUTS)
    .map(
      (output) =>
        `${output.name ? `${plain(output.name, 40)} =` : `${name} →`} ${describeValue(output, finding)}`,
    );
  return lines(
    outputs.length === 0 ? `${name} returns nothing.` : outputs[0].name && `${name} sets:`,
    ...described,
    outputs.length > MAX_OUTPUTS && `and ${outputs.length - MAX_OUTPUTS} more`,
  );
}

/** The word's fields. Those of a word that is unpacked are only a step on the way, so they get no vector. */
function describePacked({ direction, word, layout, notes }: NonNullable<CallFinding['packed']>): string {
  const heading =
    direction === 'encode'
      ? `${layoutTitle(layout)} ${quotedNames(layout, bracketed(notedComponents(layout, word, notes)))}`
      : `from ${code(hex(word, layout.width))} ${layoutTitle(layout)}`;
  return paragraphs(
    lines(`${heading} ${swatch(layout, word)}`.trim(), describeNotes(layout, notes)),
    describeFields(layout, word, notes),
  );
}

export function callHover(finding: CallFinding, context: HoverContext): string {
  const { outputs, stop, packed } = finding;
  if (stop)
    return paragraphs(
      `Running stops ${whereInFile(stop.at, context.lineOf)}: ${plain(stop.reason, 200)}.`,
      context.runLink,
    );
  const first = outputs.at(0)?.value;
  const { word, vector } = describeForInspector(finding) ?? {};
  return paragraphs(
    describeOutputs(finding),
    packed && describePacked(packed),
    dotted(
      context.runLink,
      (word ?? vector) && context.inspectLink,
      first &&
        !isCutShort(first) &&
        copyLink('Copy', printResult(first, isBestInHex(first, packed?.direction))),
    ),
  );
}
