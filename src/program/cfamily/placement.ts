import { isScalar, type Type } from '../types';
import type { Scope } from './scope';

// Where the members of a struct go.

export interface Measure {
  readonly size: number;
  readonly alignment: number;
}

export interface Slot extends Measure {
  /** For a bit-field. */
  readonly width?: number;
  readonly named: boolean;
  /** An alignment that packing does not lower. */
  readonly required?: number;
  /** It may start on any multiple of this, unless it would then cross a row. */
  readonly lane?: number;
  /** Where an attribute puts it. */
  readonly offset?: number;
}

/** MSVC's rule is also HLSL's: bit-fields share a unit only with neighbours whose types are of one size. */
export type Abi = 'itanium' | 'msvc';

export interface Placement {
  /** Each slot's first bit. The list stops at the first slot that can't be placed. */
  readonly starts: readonly number[];
  /** Absent unless all are placed. */
  readonly whole?: Measure;
}

/** The bytes of one register of a constant buffer. */
export const ROW = 16;

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

export function measure(scope: Scope, type: Type): Measure | undefined {
  const { rules } = scope;
  if (isScalar(type)) {
    const size = type.kind === 'bool' && rules.likeC ? 1 : type.width / 8;
    return type.abstract ? undefined : { size, alignment: size };
  }
  if (type.kind === 'pointer') return { size: 8, alignment: 8 };
  if (type.kind === 'struct') {
    return scope.lowering.structs.get(type)?.contents().whole;
  }
  const each = type.kind === 'unknown' ? undefined : measure(scope, type.element);
  if (!each || type.kind === 'unknown' || type.length === undefined) return undefined;
  const size = roundUp(each.size, each.alignment) * type.length;
  if (type.kind !== 'vector' || rules.vectors === 'tight' || 'packed' in type)
    return { size, alignment: each.alignment };
  const alignment = each.size * (type.length === 3 ? 4 : type.length);
  return { size: rules.vectors === 'padded' ? alignment : size, alignment };
}

/** `packing` caps each member's alignment, as `#pragma pack` does. */
export function placeMembers(
  slots: readonly (Slot | undefined)[],
  abi: Abi,
  union: boolean,
  packing?: number,
): Placement {
  const starts: number[] = [];
  let next = 0;
  let end = 0;
  let largest = 1;
  /** MSVC's open unit: its size in bytes, and its end in bits. */
  let unit = { size: 0, end: 0 };
  for (const slot of slots) {
    if (!slot) return { starts };
    const { size, width } = slot;
    const alignment = Math.max(Math.min(slot.alignment, packing ?? Infinity), slot.required ?? 1);
    if (union || slot.offset !== undefined) {
      next = 8 * (slot.offset ?? 0);
    } else if (slot.lane) {
      next = roundUp(Math.max(next, unit.end), 8 * slot.lane);
      if (((next / 8) % ROW) + size > ROW) next = roundUp(next, 8 * ROW);
      unit = { size: 0, end: next };
    } else if (abi === 'msvc') {
      if (!width || size !== unit.size || next + width > unit.end) {
        next = Math.max(next, unit.end);
        if (width !== 0 || unit.size) next = roundUp(next, 8 * alignment);
        unit = width ? { size, end: next + 8 * size } : { size: 0, end: next };
      }
    } else if (width === 0) {
      next = roundUp(next, 8 * slot.alignment);
    } else if (width === undefined || (packing === undefined && (next % (8 * size)) + width > 8 * size)) {
      next = roundUp(next, 8 * alignment);
    }
    starts.push(next);
    next += width ?? 8 * size;
    end = Math.max(end, next, unit.end);
    if (width === undefined || (abi === 'msvc' ? width > 0 : slot.named))
      largest = Math.max(largest, alignment);
  }
  return { starts, whole: { size: roundUp(Math.max(1, Math.ceil(end / 8)), largest), alignment: largest } };
}
