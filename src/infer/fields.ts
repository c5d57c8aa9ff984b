import { endOf, fullScaleWidth, lowBits } from '../codec/bits';
import { matchFormat } from '../codec/catalogue';
import type { BitRange, Field, Layout } from '../codec/layout';
import { takeUniqueName } from '../codec/layoutText';
import { scaleOf, type Linear } from './linear';

/** What is known of a recovered field beyond what a layout can say. */
export interface FieldNote {
  /** Nothing in the code keeps the value within this width. It is taken to end where the next field begins. */
  readonly assumedWidth?: boolean;
  /** The code goes on to work on the value in ways that the field's kind does not show. */
  readonly continues?: boolean;
  /** The code clamps the value to this range. */
  readonly limits?: readonly [number, number];
  /** The number that the code divides by, where the scale alone would not show it. */
  readonly divisor?: number;
}

export interface NotedField {
  readonly field: Field;
  readonly note: FieldNote;
}

/** A layout that has been worked out from code, and confirmed by running that code. */
export interface Recovered {
  readonly layout: Layout;
  /** One for each of its fields. */
  readonly notes: readonly FieldNote[];
  /** The code settles the order of the components. */
  readonly ordered: boolean;
}

/** Drops the noise that f32 constants leave in a product. */
function tidy(value: number): number {
  const short = Number(value.toPrecision(7));
  return Number.isInteger(value * 2 ** 24) &&
    Math.abs(short - value) > Math.abs(value) * 1e-9 &&
    Number.isInteger(Math.log2(Math.abs(value)))
    ? value
    : short;
}

/** k if a factor is 2ᵏ − 1, or that times a power of two, as in `x / 255 / 2`. Otherwise 0. */
export function scaleWidthOf(factor: number): number {
  let odd = Math.abs(factor);
  while (odd > 1 && odd % 2 === 0) odd /= 2;
  return fullScaleWidth(odd);
}

/** The field whose value is `form` of its code. It is a norm if the code divides by its largest code. */
export function scaledField(
  name: string,
  { offset, width }: BitRange,
  signed: boolean,
  form: Linear,
): NotedField {
  const largest = 2 ** (width - Number(signed)) - 1;
  const scale = scaleOf(form);
  const fullScale = scale * largest;
  const dividesByLargest =
    largest > 1 &&
    (scaleWidthOf(form.divisor) === width - Number(signed) ||
      [1, 2].some((whole) => Math.abs(Math.abs(fullScale) / whole - 1) < 1e-6));
  const norm = dividesByLargest && !Number.isInteger(scale);
  const fraction = Number.isInteger(form.multiplier) && Number.isInteger(form.divisor);
  const factor = norm ? tidy(fullScale) : fraction ? scale : tidy(scale);
  const bias = Number.isInteger(form.bias) ? form.bias : tidy(form.bias);
  const kind = norm ? (signed ? 'snorm' : 'unorm') : signed ? 'sint' : 'uint';
  return {
    field: { name, offset, width, kind, ...(factor !== 1 && { scale: factor }), ...(bias !== 0 && { bias }) },
    note:
      !norm && fraction && Math.abs(form.divisor) > 1 && factor !== 1
        ? { divisor: Math.abs(form.divisor) }
        : {},
  };
}

/** A letter, or a number in order, tells a field from its fellows and says nothing of what it is. */
export function isNameless(name: string): boolean {
  return /^(?:field|\w)\d*$/.test(name);
}

/** Its value is more than its code. */
export function hasMeaning(field: Field): boolean {
  return field.kind === 'float' || !field.kind.endsWith('int') || !Number.isInteger(field.scale ?? 1);
}

/** The codes that a claim about a field is tried on: the ends of each half of its range, and some seeded ones. */
export function sampleCodes(width: number): bigint[] {
  const all = lowBits(width);
  const seeded = [0x9e3779b97f4a7c15n, 0x2545f4914f6cdd1dn, 0xd6e8feb86659fd93n].map(
    (seed) => seed >> BigInt(64 - Math.min(width, 64)),
  );
  return [...new Set([0n, 1n, all >> 1n, (all >> 1n) + 1n, all - 1n, all, ...seeded])].filter(
    (code) => code >= 0n && code <= all,
  );
}

/** Puts fields in component order, and takes the catalogue's layout if they equal one. */
export function assemble(
  noted: readonly NotedField[],
  order: readonly number[] | undefined,
  width: number,
): Recovered {
  const rank = (each: NotedField): number => order?.[noted.indexOf(each)] ?? each.field.offset;
  const taken = new Set<string>();
  const sorted = noted.toSorted((a, b) => rank(a) - rank(b));
  const fields = sorted.map(({ field }) => ({ ...field, name: takeUniqueName(field.name, taken) }));
  // One bit is 0 or 1 whether or not it is scaled.
  const normalised = fields.some(({ kind }) => kind === 'unorm');
  const compared = fields.map((field): Field =>
    normalised && field.width === 1 && field.kind === 'uint' ? { ...field, kind: 'unorm' } : field,
  );
  const match =
    matchFormat({ width, fields: compared }) ??
    matchFormat({ width: Math.max(...fields.map(endOf)), fields: compared });
  // With no order, only a format that says nothing of channels can be claimed, and never plain integers.
  const claimed =
    match &&
    !sorted.some(({ note }) => note.limits) &&
    (order ?? (/\dx\d/.test(match.id) ? fields.every(hasMeaning) : match.id.includes('stencil')));
  const layout = !claimed
    ? { width, fields }
    : match.width >= width
      ? match
      : { id: match.id, width, fields: match.fields };
  return { layout, notes: sorted.map(({ note }) => note), ordered: order !== undefined };
}
