import { endOf, fullScaleWidth, lowBits, overlaps } from '../codec/bits';
import { printBitRange } from '../codec/print';
import { clashesOf, codeAtOne, reachesOne } from '../infer/clashes';
import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { scaleOf } from '../infer/linear';
import { isCompared } from '../infer/mixing';
import { namesColourChannel } from '../infer/names';
import { rangeOfType } from '../infer/ranges';
import { fittingWidth, misfitsOf, type Misfit } from '../infer/scales';
import { wordAndMask } from '../infer/windows';
import { nameBehind, quantisingOf, type Quantising } from '../infer/writes';
import type { Term } from '../run/terms';
import { textOf } from '../syntax/source';
import { aField, maskText, nameOf, readExample, reportFor, rescaling, servesOnly, valueAt } from './lanes';
import type { Check, Repair, Report } from './rule';
import {
  bracketed,
  hexWord,
  isReachable,
  literalBehind,
  operandText,
  replacing,
  respelled,
  rewriteNumber,
  rounded,
  spelled,
} from './text';
import { checkNarrowing, checkRescales } from './wrongRescale';

/** Gives a field the mask that its scale implies. */
function remasking(facts: Facts, misfit: Misfit): Repair[] {
  const {
    read: { term, operations },
    stage,
    scaleWidth,
  } = misfit;
  const mask = operations.findLast(({ op }) => op === 'and');
  const literal = mask && literalBehind(wordAndMask(mask)![1]);
  if (!literal || stage.signed || !isOwn(literal) || !servesOnly(facts, literal, [mask])) return [];
  const bits = lowBits(scaleWidth) << BigInt(misfit.read.offset - facts.windowOf(mask).shift);
  const edit = literal.site.file === term.site.file ? respelled(literal.site, bits) : undefined;
  const examples = [readExample(misfit, 2 ** scaleWidth - 1, 1), readExample(misfit, 2 ** scaleWidth, 0)];
  return edit ? [{ title: `Change ${textOf(literal.site)} to ${edit.text}`, edits: [edit], examples }] : [];
}

/** The neighbours tell which of the mask and the scale is wrong, if they fit only one of them. */
function refitting(facts: Facts, misfit: Misfit): Repair[] {
  const { read, others, scaleWidth } = misfit;
  // A bit-field has no mask to change.
  if (read.term.site.implicit) return rescaling(facts, misfit);
  const implied = { offset: read.offset, width: scaleWidth };
  const above = others.filter(({ offset }) => offset > read.offset);
  if (above.some(({ offset }) => offset === endOf(implied))) return remasking(facts, misfit);
  const settled = above.some((other) => overlaps(other, implied) || other.offset === endOf(read));
  return [...rescaling(facts, misfit), ...(settled ? [] : remasking(facts, misfit))];
}

function checkRead(facts: Facts, misfit: Misfit): Report[] {
  const {
    kind,
    read: { term, offset, width },
    above,
    scaleWidth,
  } = misfit;
  if (kind === 'sign') return [];
  const code = above ? 2 ** (above.offset - offset) : 2 ** fittingWidth(misfit) - 1;
  const actual = rounded(valueAt(misfit, code) - valueAt(misfit, 0));
  if (Number.isNaN(actual)) return [];
  if (!above) {
    const message = `${aField(width)} is divided by ${2 ** scaleWidth - 1}, so its largest code gives ${Math.abs(actual)} where 1 was meant.`;
    return [reportFor(term, message, () => refitting(facts, misfit))];
  }
  const message = `This lane has no mask, so it also holds the field at bits ${printBitRange(above)}: ${hexWord(1n << BigInt(above.offset), above.offset < 32 ? 32 : 64)} gives ${actual} where 0 was meant.`;
  const masking = (): Repair[] => [
    {
      title: 'Mask the lane',
      edits: [
        replacing(
          bracketed(term.site),
          `(${operandText(term.site)} & ${maskText(lowBits(scaleWidth), term)})`,
        ),
      ],
      examples: [readExample(misfit, code + 1, 1 / (2 ** scaleWidth - 1))],
    },
  ];
  return [reportFor(term, message, isOwn(term) ? masking : undefined)];
}

/** A float that is scaled to an integer, for which there are `room` bits. */
interface Lane {
  readonly integer: Term;
  readonly quantising: Quantising;
  readonly room: number;
  readonly signed?: boolean;
}

/** `fellows` are the other lanes of its word that a smaller scale would not suit. */
function reportScale(
  facts: Facts,
  { integer, quantising, room, signed }: Lane,
  at: Term,
  name: string | undefined,
  fellows: readonly Quantising[],
): Report {
  const { min } = facts.graph.boundsOf(integer);
  const { form, factor, input } = quantising;
  const top = codeAtOne(integer, quantising);
  const largest = 2 ** ((signed ?? (min < 0 && min >= -top)) ? room - 1 : room) - 1;
  const roundsUp = scaleOf(form) + form.bias === largest;
  const cause = roundsUp
    ? `The scale is right, but the float has too few digits to hold ${largest} and the half that is added.`
    : `The largest code is ${largest}.`;
  const message = `At 1.0, ${nameOf(name, integer)} becomes ${top}, which does not fit its ${room} bits. ${cause}`;
  return reportFor(at, message, () => {
    const literal = factor && literalBehind(factor);
    if (!literal || roundsUp || form.bias || Number(literal.value) !== scaleOf(form)) return [];
    if (fellows.some((other) => other.factor && literalBehind(other.factor)?.site === literal.site))
      return [];
    const change = rewriteNumber(literal, largest, facts.trace.routine?.site);
    const product = quantising.path.find(({ plain }) => plain.args.includes(factor))?.plain ?? integer.plain;
    const examples = [{ inputs: new Map([[input.plain, 1]]), observed: product, meant: largest }];
    return change ? [{ ...change, examples }] : [];
  });
}

function checkWrites(facts: Facts): Report[] {
  const overscaled = clashesOf(facts).filter(({ kind }) => kind === 'scale');
  return overscaled.map(({ word, lower, room }) => {
    const { quantising, name, operand } = lower;
    // The top lane has bits to spare, but is taken to be as wide as those with which it shares a scale.
    const fellows = word.writes.filter(
      (write, index) =>
        index < word.writes.length - 1 &&
        !overscaled.some((other) => other.lower === write && other.room === room),
    );
    const lane = { integer: lower.word, quantising, room };
    return reportScale(
      facts,
      lane,
      spelled(operand ?? lower.word),
      name,
      fellows.map((write) => write.quantising),
    );
  });
}

/** A float that is scaled and then cast to a small integer. */
function checkCast(facts: Facts, cast: Term): Report[] {
  const {
    op,
    type,
    args: [integer],
    edge,
  } = cast;
  if (op !== 'convert' || type.kind !== 'int' || type.width >= 32 || cast.value !== undefined) return [];
  if (!isOwn(cast) || !isReachable(cast) || (edge.startsWith('clamp') && integer.type.kind === 'float'))
    return [];
  const { graph } = facts;
  const { min, max } = graph.boundsOf(integer);
  const room = type.width;
  if (Math.trunc(max) !== 2 ** (type.signed && min < 0 ? room - 1 : room)) return [];
  const quantising = quantisingOf(integer);
  if (scaleOf(quantising.form) < 2 || !reachesOne(graph, integer, quantising)) return [];
  return [reportScale(facts, { integer, quantising, room }, cast, nameBehind(quantising.path), [])];
}

/** A scaled value that is stored in a bit-field, which keeps its low bits. */
function checkBitField(facts: Facts, cut: Term): Report[] {
  const { graph } = facts;
  if (
    cut.op !== 'extract' ||
    !cut.site.implicit ||
    cut.value !== undefined ||
    !isOwn(cut) ||
    !isReachable(cut)
  )
    return [];
  const label = graph
    .labelsOn(cut)
    .find((each) => each.label!.how !== 'read' && each.label!.holder?.bits)?.label;
  if (!label) return [];
  const [integer] = cut.args;
  const room = label.holder!.bits!.width;
  const quantising = quantisingOf(integer);
  const { form, rounding, path } = quantising;
  const { min, max } = graph.boundsOf(integer);
  const fitting = room - Number(cut.type.signed);
  if (max < 2 ** fitting || path.some((term) => isCompared(graph, term))) return [];
  if (!rounding || scaleOf(form) < 2) return checkNarrowing(integer, fitting, integer);
  const top = codeAtOne(integer, quantising);
  const name = nameBehind(path);
  // The scale of a wider field shows its own range. A power of two is also how a fraction is scaled.
  const reached =
    max >= rangeOfType(integer.type).max
      ? fullScaleWidth(top) > fitting ||
        (top === 2 ** fitting && [name, label.name].some((each) => namesColourChannel(each ?? '')))
      : reachesOne(graph, integer, quantising) && (top === 2 ** fitting || fullScaleWidth(top) > fitting);
  if (!reached || (cut.type.signed && min >= 0 && top < 2 ** room)) return [];
  return [
    reportScale(facts, { integer, quantising, room, signed: cut.type.signed }, spelled(integer), name, []),
  ];
}

export const scaleMismatch: Check = (facts) => [
  ...misfitsOf(facts).flatMap((misfit) => checkRead(facts, misfit)),
  ...checkWrites(facts),
  ...checkRescales(facts),
  ...facts.graph.operations.flatMap((term) => [...checkCast(facts, term), ...checkBitField(facts, term)]),
];
