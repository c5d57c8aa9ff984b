import type { Layout } from '../../codec/layout';
import { printLayout } from '../../codec/layoutText';
import type { Span } from '../../syntax/language';
import { ungroup, type Expression } from '../../syntax/tree';
import type { Evidence, MaskFinding } from '../findings';
import { dataRuns, lowBits, onesOf, runOf, stretchesOf } from '../values/bits';
import { Origin, walkOrigins, type MaskUse, type Reading } from '../values/origin';
import { eachScalar, isInteger, type Run, type Scalar, type Value } from '../values/value';
import type { Evaluation } from './evaluation';

/** A callee's own literals get their roles when it is run by itself, so that no caller's view colours them. */
function mayMark(run: Evaluation | undefined, { module, span, on }: Origin): boolean {
  if (!module.visible) return false;
  return (
    on === 'join' ||
    !run?.inlined.some(
      (frame) => frame.module === module && frame.node.start <= span.start && span.end <= frame.node.end,
    )
  );
}

/** Gives a constant a place of its own, which a hover can find. */
export function place(run: Evaluation, value: Scalar, span: Span, on: Origin['on']): Origin {
  const origin = new Origin(run.module, span, on, value);
  if (run.general && value.known !== undefined && !run.rehearsing) run.module.places.push(origin);
  return (value.origin = origin);
}

export function evidenceAt(run: Evaluation, kind: Evidence['kind'], name: string, span: Span): Evidence {
  return { kind, name, at: run.module.visible ? run.module.base + span.start : undefined };
}

/** Among other values that may arrive, a plain 0 is a default, and all ones is a sentinel unless it is a colour. */
function isPlaceholder({ value, bitwise, table }: Origin, { fields }: Layout): boolean {
  return (
    value !== undefined &&
    !table &&
    (bitwise
      ? (fields.length === 1 || fields[0].kind === 'uint') && (value.max === 0xffffffff || value.max === -1)
      : Math.abs(value.max) < 2)
  );
}

export function markRead(
  run: Evaluation | undefined,
  word: Scalar,
  reading: Reading,
  certain: boolean = word.known !== undefined,
): void {
  const start = word.origin;
  if (!start) return;
  const text = printLayout(reading.layout);
  const at = reading.evidence.at ?? Infinity;
  walkOrigins(start, (origin) => {
    const same = origin.readings.find(
      (other) => other.layout === reading.layout || printLayout(other.layout) === text,
    );
    if (same && (same.evidence.at ?? Infinity) <= at && reading.evidence.kind !== 'comment') return false;
    if (mayMark(run, origin) && (certain || !isPlaceholder(origin, reading.layout)))
      origin.readings = [...origin.readings.filter((other) => other !== same), reading];
    return true;
  });
}

/** Says what a constant is for, when that shows it to be a plain number. */
export function markUse(run: Evaluation, value: Value, use: string): void {
  if (value.kind === 'scalar' && !value.origin) return;
  eachScalar(value, (scalar) =>
    walkOrigins(scalar.origin, (origin) => {
      if (origin.use) return false;
      if (mayMark(run, origin)) origin.use = use;
      return true;
    }),
  );
}

export function shiftBits(bits: bigint, shift: number, width: number): bigint {
  return (bits << BigInt(shift)) & lowBits(width);
}

export function markMask(run: Evaluation, start: Origin | undefined, use: MaskUse, depth: number = 0): void {
  walkOrigins(start, (origin) => {
    const { mask } = origin;
    // One constant may mask every lane of a vector, each shifted differently.
    if (
      mask?.at === use.at &&
      mask.subject === use.subject &&
      mask.shift !== use.shift &&
      !use.bits &&
      mayMark(run, origin)
    ) {
      origin.mask = { ...mask, otherShifts: [...(mask.otherShifts ?? []).slice(0, 8), use.shift] };
      return true;
    }
    // The first use in the file is the one that a declaration describes.
    if (origin.mask && origin.mask.at <= use.at) return false;
    const clears = origin.inverted && use.action === 'select';
    const own: MaskUse = clears ? { ...use, action: 'clear' } : use;
    if (mayMark(run, origin)) origin.mask = own;
    for (const { origin: part, shift, shiftText, whole } of depth < 32 ? origin.parts : []) {
      const bits = whole
        ? origin.value &&
          isInteger(origin.value) &&
          shiftBits(onesOf(origin.value), use.shift, use.subjectWidth)
        : undefined;
      const subject = shiftText && use.subject ? `${use.subject} ${shiftText}` : use.subject;
      if (!whole || bits)
        markMask(
          run,
          part,
          { ...own, subject, shift: use.shift + shift, bits: use.bits ?? (bits || undefined) },
          depth + 1,
        );
    }
    return true;
  });
}

/** How a hover names a word: `x` for `floatBitsToUint(x)`, and otherwise as it is written. */
function subjectText(run: Evaluation, word: Scalar, node: Expression): string {
  node = ungroup(node);
  if (node.kind === 'unary' && node.operator === '&') node = node.operand;
  const cast =
    node.kind === 'call' && node.args.length === 1 && word.traits.packed?.fields.length === 1
      ? node.args[0]
      : node;
  return run.text({ start: cast.start, end: Math.min(cast.end, cast.start + 60) });
}

/** A value's window. One that has none yet is the whole of itself, under the name that it has here. */
export function windowOf(run: Evaluation, value: Scalar, node: Expression): readonly Run[] {
  if (value.window) return value.window;
  const { start, end } = ungroup(node);
  const name = (!run.general && value.name) || subjectText(run, value, node);
  const { type } = value.identity;
  const width =
    type.signed || type.kind !== 'int' ? value.type.width : Math.min(type.width, value.type.width);
  return [runOf(value.identity, width, true, { kind: 'name', start, end, name })];
}

export function subjectOf(windowNode: Expression): string | undefined {
  return windowNode.kind === 'name' ? windowNode.name : undefined;
}

/** Describes the bits of `operand` that a mask concerns, in the word that `operand` was shifted out of. */
export function maskUse(
  run: Evaluation,
  operand: Scalar,
  node: Expression,
  mask: bigint,
  action: MaskFinding['action'],
): MaskUse {
  const at = run.home.base + (run.site ?? node).start;
  const source =
    action === 'set' || action === 'flip' || !operand.window ? undefined : dataRuns(operand.window).at(0);
  if (source) {
    const { width, abstract } = source.source.type;
    const shift = source.from - source.offset;
    const subjectWidth = abstract && operand.type.width === 32 ? 32 : width;
    if (shiftBits(mask, shift, subjectWidth)) {
      return {
        at,
        action,
        subject: subjectOf(source.node),
        subjectWidth,
        shift,
        outcome: { layout: source.source.traits.packed },
      };
    }
  }
  const subject = (!run.general && operand.name) || subjectText(run, operand, node);
  return {
    at,
    action,
    subject,
    subjectWidth: operand.type.width,
    shift: 0,
    outcome: { layout: operand.traits.packed },
  };
}

/** Stretches of bits, or a repeating pattern, as opposed to the noise of a hash constant. */
export function looksLikeMask(bits: bigint): boolean {
  const stretches = stretchesOf(bits);
  const [first, second] = stretches;
  return (
    stretches.length < 2 ||
    stretches.every(
      ({ offset, width }, index) =>
        width === first.width && offset === first.offset + index * (second.offset - first.offset),
    )
  );
}
