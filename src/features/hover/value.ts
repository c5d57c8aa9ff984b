import type { ValueFinding } from '../../analysis/findings';
import { decode, fieldBits } from '../../codec/decode';
import { otherEncoding } from '../../codec/encode';
import { floatParts } from '../../codec/floats';
import type { Field, Layout } from '../../codec/layout';
import { arithmetic, hex, printVector } from '../../codec/print';
import { partsOfField } from './bitRanges';
import { type HoverContext, copyLink } from './context';
import { type Row, fieldTable } from './fieldTable';
import { layoutTitle } from './layout';
import { bracketed, code, dotted, lines, paragraphs, plain } from './markdown';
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

function describeFields(layout: Layout, word: bigint): string {
  const floats = layout.fields.filter((field) => field.kind === 'float');
  const float = floats.find((field) => field.float.signed) ?? floats.at(0);
  if (float && layout.fields.length === 1) {
    return lines(layoutDiagram(layout, word), printFloatParts(float, word, true), arithmetic(float, word));
  }
  const rows: Row[] = [
    ['raw', (field) => hex(fieldBits(field, word), field.width)],
    ['value', (field) => arithmetic(field, word, layout)],
  ];
  if (float) {
    const label = dotted(...partsOfField(float).map((part) => part.name));
    rows.push([label, (field) => printFloatParts(field, word, false)]);
  }
  return fieldTable(layout, rows);
}

/** An snorm has two codes for its lowest value. */
function snormNote({ fields }: Layout, word: bigint): string | undefined {
  const lowest = (field: Field): bigint => 1n << BigInt(field.width - 1);
  const field = fields.find((each) => each.kind === 'snorm' && fieldBits(each, word) === lowest(each));
  if (!field) return undefined;
  const [spare, usual] = [0n, 1n].map((step) => hex(lowest(field) + step, field.width));
  return `${spare} and ${usual} both give -1; packing never gives ${spare}.`;
}

function roundingError({ layout, word, input }: ValueFinding): string | undefined {
  if (!input) return undefined;
  const errors = decode(layout, word).map((stored, i) =>
    Object.is(stored, input.values[i]) ? 0 : stored - input.values[i],
  );
  if (errors.every((error) => error === 0)) return 'no rounding error';
  return `rounding error ${bracketed(errors.map((error) => Number(error.toPrecision(3))))}`;
}

function otherResult({ layout, word, input }: ValueFinding): string | undefined {
  const other = input && otherEncoding(layout, input.values, input.rounding);
  if (!other || other.word === word) return undefined;
  return `${other.cause === 'tie' ? 'A rounding tie' : 'An overflow'}: some GPUs give ${code(hex(other.word, layout.width))}.`;
}

/** A double's two words, low first, as `unpackDouble2x32` gives them. */
function halves({ word, half }: ValueFinding): string {
  const words = [0, 32].map((offset) => hex(fieldBits({ offset, width: 32 }, word), 32));
  return dotted(`low and high words ${code(bracketed(words))}`, half && `this is the ${half} one`);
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
  return `${what} ${at === undefined ? 'in an included file' : `on line ${context.lineOf(at)}`}`;
}

export function valueHover(finding: ValueFinding, context: HoverContext): string {
  const { word, layout, evidence, alternatives = [] } = finding;
  const spare = word >> BigInt(layout.width) > 0n;
  const width = spare ? finding.width : layout.width;
  const digits = hex(word, width);
  const vector = printVector(layout, word);
  const signed = BigInt.asIntN(Math.max(width, finding.width), word);
  const guess = evidence.kind === 'name';
  const others = alternatives
    .slice(0, MAX_ALTERNATIVES)
    .map((other) => `${guess ? 'or' : 'also'} ${readingLine(other, word)}`);
  return paragraphs(
    lines(
      dotted(`${code(digits)} ${layoutTitle(layout)}`, guess && 'a guess'),
      dotted(`${vector} ${swatch(layout, word)}`.trim(), roundingError(finding)),
      otherResult(finding),
      snormNote(layout, word),
      spare && `Only the low ${layout.width} bits are read.`,
      (finding.half || layout.id === 'float64') && halves(finding),
    ),
    describeFields(layout, word),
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
