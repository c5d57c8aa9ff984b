import type { Shape } from '../codec/record';
import type { Candidate } from './candidates';
import type { DeclaredStruct } from './declared';
import { place, type Placed } from './place';

/** Equal for two shapes that put every number in the same bytes. */
export function bytesKey(shape: Shape | undefined): string {
  return JSON.stringify(shape, (key, value: unknown) =>
    key === 'rule' || key === 'alignment' ? undefined : value,
  );
}

/** A struct under each candidate that differs from those before it. */
export function distinctPlacements(declared: DeclaredStruct, candidates: readonly Candidate[]): Placed[] {
  const byKey = new Map<string, Placed>();
  for (const { rule } of candidates) {
    const placed = place(declared, rule);
    const key = bytesKey(placed.shape);
    if (!byKey.has(key)) byKey.set(key, placed);
  }
  return [...byKey.values()];
}
