import type { ValueFinding } from '../../analysis/findings';
import { decode, fieldBits } from '../../codec/decode';
import { floatParts } from '../../codec/floats';
import type { Field, Layout } from '../../codec/layout';
import { otherResultNote, spareCodeNote } from '../../codec/notes';
import { arithmetic, bracketed, hex, hexHalves } from '../../codec/print';
import { partsOfField } from './bitRanges';
import { type HoverContext, copyLink, whereInFile } from './context';
import { type Row, fieldTable } from './fieldTable';
import { layoutTitle } from './layout';
import { code, dotted, lines, paragraphs, plain } from './markdown';
import { quotedNames } from './names';
import { clampedValue, describeNotes, notedComponents, type Notes } from './notes';
import { layoutDiagram, swatch } from './pictures';
import { readingLine } from './readings';

const MAX_ALTERNATIVES = 3;

/** Sign, exponent and fraction as raw numbers, each after its name if `named`, and then the class. */
function printFloatParts(field: Field, word: bigint, named: boolean): string {
  if (field.kind !== 'float') return '';
  const parts = partsOfField(field).map((part) => {
    const bits = fieldBits(part, word);
    return `${named ? `${part.name} ` : ''}${part.name === 'fraction' ? hex(bits, part.width) : bits}`;
  });
  return dotted(...parts, floatParts(fieldBits(field, word), field.float).class.replace('nan', 'NaN'));
}

export function describeFields(layout: Layout, word: bigint, notes?: Notes): string {
  const floats = layout.fields.filter((field) => field.kind === 'float');
  const float = floats.find((field) => field.float.signed) ?? floats.at(0);
  if (float && layout.fields.length === 1) {
    return lines(layoutDiagram(layout, word), printFloatParts(float, word, true), arithmetic(float, word));
  }
  const rows: Row[] = [
    ['raw', (field) => hex(fieldBits(field, word), field.width)],
    [
      'value',
      (field, note) =>
        arithmetic(field, word, layout, note.divisor) +
        (clampedValue(field, word, note) === undefined ? '' : ', clamped'),
    ],
  ];
  if (float) {
    const label = dotted(...partsOfField(float).map((part) => part.name));
    rows.push([label, (field) => printFloatParts(field, word, false)]);
  }
  return fieldTable(layout, rows, notes);
}

function roundingError({ layout, word, input }: ValueFinding): string | undefined {
  if (!input) return undefined;
  const errors = decode(layout, word).map((stored, i) =>
    Object.is(stored, input.values[i]) ? 0 : stored - input.values[i],
  );
  if (errors.every((error) => error === 0)) return 'no rounding error';
  return `rounding error ${bracketed(errors.map((error) => Number(error.toPrecision(3))))}`;
}

function halves({ word, half }: ValueFinding): string {
  return dotted(`low and high words ${code(bracketed(hexHalves(word)))}`, half && `this is the ${half} one`);
}

function describeEvidence(
  { evidence: { kind, name, at }, on }: ValueFinding,
  context: HoverContext,
): string | undefined {
  // The evidence for a call is the call itself.
  if (on === 'call' && kind === 'builtin') return undefined;
  const quoted = plain(name, 40);
  const what = {
    builtin: `read by ${quoted}`,
    function: `read by ${quoted}`,
    view: `read through ${quoted}`,
    comment: `set by ${plain('@bits')}`,
    name: `guessed from the name ${quoted}`,
  }[kind];
  return `${what} ${whereInFile(at, context.lineOf)}`;
}

export function valueHover(finding: ValueFinding, context: HoverContext): string {
  const { word, layout, input, evidence, notes, alternatives = [] } = finding;
  const spare = word >> BigInt(layout.width) > 0n;
  const width = spare ? finding.width : layout.width;
  const digits = hex(word, width);
  const vector = bracketed(notedComponents(layout, word, notes));
  const signed = BigInt.asIntN(Math.max(width, finding.width), word);
  const guess = evidence.kind === 'name';
  const others = alternatives
    .slice(0, MAX_ALTERNATIVES)
    .map((other) => `${guess ? 'or' : 'also'} ${readingLine(other, word)}`);
  return paragraphs(
    lines(
      dotted(`${code(digits)} ${layoutTitle(layout)}`, guess && 'a guess'),
      dotted(`${quotedNames(layout, vector)} ${swatch(layout, word)}`.trim(), roundingError(finding)),
      input && otherResultNote(layout, word, input.values, input.rounding),
      spareCodeNote(layout.fields, word),
      spare && `Only the low ${layout.width} bits are read.`,
      (finding.half || layout.id === 'float64') && halves(finding),
      describeNotes(layout, notes),
    ),
    describeFields(layout, word, notes),
    lines(
      ...others,
      signed === word ? `unsigned and signed ${word}` : `unsigned ${word} · signed ${signed}`,
      dotted(
        context.inspectLink,
        copyLink('Copy hex', digits),
        copyLink('Copy value', vector),
        describeEvidence(finding, context),
      ),
    ),
  );
}
