import { matchFormat } from '../../codec/catalogue';
import type { BitRange, Field, Layout } from '../../codec/layout';
import { takeUniqueName } from '../../codec/layoutText';
import { endOf } from '../values/bits';
import { laneIndex } from '../values/parts';

/** A layout worked out from code. */
export interface Recovered {
  readonly layout: Layout;
  /** The code settles the order of the components. */
  readonly ordered: boolean;
}

/** Constants have been through f32, and people write 0.003922 for 1/255. */
export function near(a: number, b: number): boolean {
  return Math.abs(a - b) <= Math.abs(b) * 2e-4;
}

/** k if `value` is 2ᵏ − 1, or else 0. */
export function fullScaleWidth(value: number): number {
  const width = Math.round(Math.log2(value + 1));
  return width > 0 && Math.abs(value - (2 ** width - 1)) < Math.max(0.06, value * 2e-7) ? width : 0;
}

function tidy(value: number): number {
  return Number.isInteger(Math.log2(Math.abs(value))) ? value : Number(value.toPrecision(7));
}

/** The field whose value is its code × `scale` + `bias`. */
export function scaledField(
  name: string,
  { offset, width }: BitRange,
  signed: boolean,
  scale: number,
  bias: number,
): Field {
  const largest = 2 ** (signed ? width - 1 : width) - 1;
  const fullScale = scale * largest;
  const simple = Number(fullScale.toPrecision(3));
  const isNorm =
    largest > 1 && scale !== 1 && !Number.isInteger(scale) && !Number.isInteger(Math.log2(Math.abs(scale)));
  const exactly = fullScaleWidth(simple / scale) === (signed ? width - 1 : width);
  const norm =
    isNorm &&
    (exactly ||
      (width < 20 && near(Math.abs(fullScale) / Math.PI, Math.round(Math.abs(fullScale) / Math.PI)))) &&
    !near(scale, Number(scale.toPrecision(1)));
  const rest = norm || (isNorm && simple === 1 && exactly) ? (exactly ? simple : tidy(fullScale)) : undefined;
  const kind = rest === undefined ? (signed ? 'sint' : 'uint') : signed ? 'snorm' : 'unorm';
  const factor = rest ?? tidy(scale);
  return {
    name,
    offset,
    width,
    kind,
    ...(factor !== 1 && { scale: factor }),
    ...(bias !== 0 && { bias: tidy(bias) }),
  };
}

export function isScaled(field: Field): boolean {
  return field.kind === 'float' || !field.kind.endsWith('int') || field.scale !== undefined;
}

const CHANNEL_WORD = /(?:^|[._])(?:([rgbaxyzw])\d*|(r)ed|(g)reen|(b)lue|(a)lpha)$/i;

/** The component that each name stands for, if together they are the first few of r, g, b, a or x, y, z, w. */
export function channelOrder(names: readonly string[]): number[] | undefined {
  const letters = names.map((name) => CHANNEL_WORD.exec(name)?.slice(1).join('').toLowerCase() ?? '');
  const sorted = [...letters].sort((a, b) => laneIndex(a) - laneIndex(b)).join('');
  return sorted.length === names.length && ('rgba'.startsWith(sorted) || 'xyzw'.startsWith(sorted))
    ? letters.map(laneIndex)
    : undefined;
}

/** Puts fields in component order, and takes the catalogue's layout if they equal one. */
export function assemble(
  fields: readonly Field[],
  order: readonly number[] | undefined,
  width: number,
): Recovered {
  const rank = (field: Field): number => order?.[fields.indexOf(field)] ?? field.offset;
  const taken = new Set<string>();
  const sorted = [...fields]
    .sort((a, b) => rank(a) - rank(b))
    .map((field) => ({ ...field, name: takeUniqueName(field.name, taken) }));
  const used = Math.max(...fields.map(endOf));
  // One bit is 0 or 1 whether or not it is scaled.
  const scaled = sorted.some(({ kind }) => kind === 'unorm');
  const compared = sorted.map((field): Field =>
    scaled && field.width === 1 && field.kind === 'uint' ? { ...field, kind: 'unorm' } : field,
  );
  const match = matchFormat({ width, fields: compared }) ?? matchFormat({ width: used, fields: compared });
  // With no order, only a format that says nothing of channels can be claimed, and never plain integers.
  const claimed =
    match && (order ?? (/\dx\d/.test(match.id) ? fields.every(isScaled) : match.id.includes('stencil')));
  return { layout: claimed ? match : { width, fields: sorted }, ordered: order !== undefined };
}
