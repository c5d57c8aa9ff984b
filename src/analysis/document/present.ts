import type { Layout } from '../../codec/layout';
import { layoutLabel } from '../../codec/layoutText';
import type { Span } from '../../syntax/language';
import { hexDigits } from '../../syntax/literal';
import type { NumberNode } from '../../syntax/tree';
import { shiftBits } from '../evaluator/roles';
import type { Finding, LayoutFinding, MaskFinding } from '../findings';
import { isScaled } from '../layouts/fields';
import { sliceField } from '../layouts/unpacked';
import { lowBits } from '../values/bits';
import { walkOrigins, type MaskUse, type Origin, type Reading } from '../values/origin';
import type { Scalar } from '../values/value';
import { commentEvidence } from './annotations';
import { guessLayouts, namesMask, namesNumber } from './guess';
import type { LayoutNote, Module } from './module';

/** Uses that say little, so that a telling name still counts. */
const WEAK_USE = /^(?:compared|an enum value|shifted|part of a constant|complemented)$/;

function widthOf({ type, known }: Scalar): number {
  if (!type.abstract) return type.width;
  const value = known as bigint;
  return value < 1n << 32n && value >= -(1n << 31n) ? 32 : 64;
}

/** A name tells of its own use if it has one, and otherwise of what its declaration is for. */
function roleHolder(origin: Origin): Origin {
  let holder = origin;
  if (origin.on === 'name') {
    walkOrigins(origin, (each) => {
      if (!holder.readings.length && !holder.mask && each.on !== 'join') holder = each;
      return each.on === 'name';
    });
  }
  return holder.readings.length || holder.mask ? holder : origin;
}

function namesOf(origin: Origin): string[] {
  const names: string[] = [];
  walkOrigins(origin, (each) => names.push(...each.names) < 6 && each.on === 'name');
  return names;
}

function byStrength(a: Reading, b: Reading): number {
  const rank = ({ evidence }: Reading): number =>
    evidence.kind === 'comment' ? -1 : (evidence.at ?? Number.MAX_SAFE_INTEGER);
  return rank(a) - rank(b);
}

function maskDetails(
  origin: Origin,
  use: MaskUse,
  word: bigint,
  width: number,
): Pick<MaskFinding, 'bits' | 'lanes' | 'subjectWidth' | 'subject' | 'action' | 'subjectLayout' | 'meaning'> {
  const { subject, subjectWidth, action, shift, outcome } = use;
  const known = origin.value!.known as bigint;
  const own = origin.inverted && action === 'clear' ? ~known : known;
  const unshifted = BigInt.asUintN(Math.max(width, subjectWidth), own);
  const lanes = [...new Set([shift, ...(use.otherShifts ?? [])])]
    .sort((a, b) => a - b)
    .map((each) => shiftBits(unshifted, each, subjectWidth));
  const bits = use.bits ?? lanes.reduce((all, lane) => all | lane);
  const field = outcome.slice && sliceField(outcome.slice, outcome.slice.name ?? 'field');
  const meaning: Layout | undefined =
    field && (isScaled(field) || field.kind === 'sint' || 'bias' in field)
      ? { width: subjectWidth, fields: [field] }
      : undefined;
  return bits
    ? {
        bits,
        lanes: lanes.length > 1 ? lanes : undefined,
        subjectWidth,
        subject,
        action,
        subjectLayout: outcome.layout,
        meaning,
      }
    : { bits: word, subjectWidth: width, action };
}

/** What a hover says of a constant; nothing for a plain number outside packing code. */
export function presentOrigin(origin: Origin): Finding | undefined {
  const { module, span, value, on } = origin;
  if (!value || value.known === undefined || on === 'join') return undefined;
  const located = { start: span.start, end: span.end, language: module.language };
  if (typeof value.known === 'number')
    return origin.bitwise
      ? { role: 'floats', ...located, values: [value.known], double: value.type.width === 64 }
      : undefined;
  const width = widthOf(value);
  if (BigInt.asUintN(64, value.known) !== value.known && BigInt.asIntN(64, value.known) !== value.known)
    return undefined;
  const word = BigInt.asUintN(width, value.known);
  const base = { ...located, word, width, on };
  const holder = roleHolder(origin);
  const { mask } = holder;
  const readings = [...holder.readings].sort(byStrength);
  const annotation =
    on === 'literal' && origin.bitwise && !mask && (!origin.use || origin.use === 'compared')
      ? module.annotations.layoutFor(span.start)
      : undefined;
  if (annotation?.layout && !readings.some(({ half }) => half))
    readings.unshift({ layout: annotation.layout, evidence: commentEvidence(module, annotation) });
  const table = origin.table && { start: origin.table.start, end: origin.table.end };

  if (readings.length) {
    const [reading, ...others] = readings;
    const commented = reading.evidence.kind === 'comment';
    if (commented && value.known > lowBits(reading.layout.width)) {
      return {
        role: 'invalid',
        ...located,
        message: `This needs ${word.toString(2).length} bits, and ${layoutLabel(reading.layout)} has ${reading.layout.width}.`,
      };
    }
    const alternatives = commented ? [] : others.map(({ layout }) => layout);
    return {
      role: 'value',
      ...base,
      ...reading,
      ...(reading.word !== undefined && { width: 64 }),
      word: reading.word ?? word,
      alternatives,
      table,
    };
  }
  if (mask && word) return { role: 'mask', ...base, ...maskDetails(holder, mask, word, width) };
  const names = namesOf(origin);
  const use = origin.use;
  if (!use || WEAK_USE.test(use)) {
    const flag = origin.bitwise || (word > 0n && !(word & (word - 1n)) && on === 'name');
    if (word && flag && namesMask(names) && (use !== 'compared' || !(word & (word - 1n))))
      return { role: 'mask', ...base, bits: word, subjectWidth: width, action: 'select' };
    let digits = 0;
    walkOrigins(
      origin,
      (each) => !(digits = each.on === 'literal' ? hexDigits(each.module.textOf(each.span)) : 0),
    );
    const guess = guessLayouts(names, word, digits, module.language);
    if (guess) {
      const [layout, ...alternatives] = guess.layouts;
      return {
        role: 'value',
        ...base,
        layout,
        alternatives,
        evidence: { kind: 'name', name: guess.name, at: module.base + span.start },
        table,
      };
    }
  }
  const written = on !== 'literal' || /^0[xb]/i.test(module.textOf(span));
  const shown =
    (origin.bitwise && written) ||
    (on !== 'literal' &&
      (use === 'a shift count' ||
        (module.language !== 'script' && module.language !== 'cpp' && isComputed(origin))));
  return shown
    ? {
        role: 'number',
        ...base,
        value: value.known,
        use:
          use ??
          namesNumber(names) ??
          (origin.bitwise && word > 0xffn && (on === 'literal' || value.known > 0n)
            ? undefined
            : 'a constant'),
      }
    : undefined;
}

/** Its value is not written anywhere, so a hover has something to add. */
function isComputed(origin: Origin): boolean {
  let computed = false;
  walkOrigins(origin, (each) => !(computed = each.on === 'operator'));
  return computed && !origin.value!.traits.runtime;
}

export function presentLiteral(module: Module, node: NumberNode): Finding | undefined {
  const located = { start: node.start, end: node.end, language: module.language };
  const literal = module.literals.read(node.text);
  const hex = /^0[xb]/i.test(node.text);
  if ('error' in literal)
    return hex && node.text.length > 2
      ? {
          role: 'invalid',
          ...located,
          message: `${node.text.slice(0, 40)} is not a valid literal. ${literal.error}`,
        }
      : undefined;
  if (typeof literal.value === 'number')
    return hex && module.language !== 'script'
      ? { role: 'floats', ...located, values: [literal.value], double: literal.type.width === 64 }
      : undefined;
  if (
    hex &&
    module.language === 'script' &&
    !node.text.endsWith('n') &&
    literal.value !== BigInt(node.text.replaceAll('_', ''))
  ) {
    return {
      role: 'invalid',
      ...located,
      message: `A number holds 53 bits, so this is rounded to ${literal.value}. With the suffix n it would be exact.`,
    };
  }
  return presentOrigin(module.literals.at(node)!.origin!);
}

/** A recovered layout at one of its spans. A `@bits` comment on its line outranks what was recovered. */
export function presentLayout(
  module: Module,
  { finding, spans }: LayoutNote,
  { start, end }: Span,
): LayoutFinding {
  const layout = module.annotations.layoutFor(spans[0].start)?.layout;
  return {
    role: 'layout',
    start,
    end,
    language: module.language,
    ...(layout ? { layout, origin: 'comment', notable: true } : finding),
  };
}
