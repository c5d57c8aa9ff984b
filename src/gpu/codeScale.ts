// Values measured in the codes of a format, with the fraction kept.
import { floorLog2 } from '../codec/floats';
import { clamp, codeRange, codingOf, linearToSrgb } from '../codec/integers';
import type { FloatFormat, IntegerField, Layout } from '../codec/layout';

type Spacing = Pick<FloatFormat, 'signed' | 'fractionBits' | 'bias'>;

/** The conformance suite measures each channel of rgb9e5 as a float of its own. */
const SHARED_EXPONENT_CHANNEL: Spacing = { signed: false, fractionBits: 9, bias: 15 };

/** How one component of a texel or a vertex is measured. */
export interface CodeScale {
  /** Neighbouring codes are 1 apart. It goes on beyond the ends of the range. */
  readonly position: (value: number) => number;
  readonly lowest: number;
  readonly highest: number;
  /** 0 where there are no subnormals. */
  readonly smallestNormal: number;
}

/** Where a value lies among the field's codes, before any rounding: for a unorm, the exact product. */
export function positionAmongCodes(field: IntegerField): (value: number) => number {
  const { srgb, divisor, scale, bias } = codingOf(field);
  const { min, max } = codeRange(field);
  const [lowest, highest] = [Number(min) / divisor, Number(max) / divisor];
  return (value) => {
    const unit = clamp((value - bias) / scale, lowest, highest);
    return (srgb && unit < 1 ? linearToSrgb(unit) : unit) * divisor;
  };
}

export function isTie(product: number): boolean {
  return Math.abs(Math.fround(product) % 1) === 0.5;
}

function floatScale({ signed, fractionBits, bias }: Spacing): CodeScale {
  const position = (value: number): number => {
    const magnitude = Math.abs(value);
    const exponent = Math.max(floorLog2(magnitude), 1 - bias);
    return Math.sign(value) * (exponent + bias - 1 + magnitude / 2 ** exponent) * 2 ** fractionBits;
  };
  return { position, lowest: signed ? -Infinity : 0, highest: Infinity, smallestNormal: 2 ** (1 - bias) };
}

/** For the formats that hardware reads, which have no scale or bias of their own. */
export function codeScaleOf(layout: Layout, lane: number): CodeScale {
  if (layout.step) return floatScale(SHARED_EXPONENT_CHANNEL);
  const field = layout.fields[lane];
  if (field.kind === 'float') return floatScale(field.float);
  const { signed, srgb, divisor } = codingOf(field);
  const position = (value: number): number => (srgb ? linearToSrgb(value) : value) * divisor;
  return { position, lowest: signed ? -1 : 0, highest: 1, smallestNormal: 0 };
}
