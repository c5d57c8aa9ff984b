import { clamp } from '../../codec/integers';
import { vectorNamed } from '../../infer/names';

export type VectorPicture =
  | { readonly kind: 'colour'; readonly channels: readonly number[]; readonly clipped: boolean }
  | { readonly kind: 'direction'; readonly vector: readonly number[] };

/** Quantising a unit vector's components to 8 bits leaves its length within this of 1. */
const UNIT_TOLERANCE = 0.01;

export function isUnit(vector: readonly number[]): boolean {
  return Math.abs(Math.hypot(...vector) - 1) < UNIT_TOLERANCE;
}

/** What the first telling name says that a vector is. */
export function vectorKind(names: readonly string[]): ReturnType<typeof vectorNamed> {
  return names.map(vectorNamed).find(Boolean);
}

/** `names` are those that may tell what the vector is, the most telling first. Without one, its values decide. */
export function pictureOf(vector: readonly number[], names: readonly string[]): VectorPicture | undefined {
  if (vector.length < 3 || vector.length > 4 || !vector.every(Number.isFinite)) return undefined;
  const kind = vectorKind(names);
  const axes = vector.slice(0, 3);
  if (kind === 'direction' || (!kind && vector.length === 3 && isUnit(axes)))
    return { kind: 'direction', vector: axes };
  const clipped = vector.some((channel) => channel > 1);
  const isQuaternion = vector.length === 4 && isUnit(vector);
  if (!kind && (clipped || isQuaternion || vector.some((channel) => channel < 0))) return undefined;
  const channels = [...axes, vector[3] ?? 1].map((channel) => clamp(channel, 0, 1));
  return { kind: 'colour', channels, clipped };
}
