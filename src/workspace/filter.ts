import { addTo } from '../infer/graph';
import { indexOf } from '../syntax/cfamily/lookup';
import type { Outline, Unit } from '../syntax/outline';

/**
 * The units of a file that may have a lens or a fault: those with a sign of packing, and those that use such a
 * unit, however indirectly. `included` are the outlines of the files that it includes.
 */
export function unitsThatMayPack(own: Outline, included: readonly Outline[]): Unit[] {
  const indexes = [own, ...included].map((outline) => indexOf(outline).declarers);
  const reached = new Set(own.units);
  const users = new Map<number, Unit[]>();
  for (const unit of reached) {
    if (unit.mayPack) continue;
    for (const hash of unit.names) {
      const known = users.get(hash);
      if (known) {
        if (known.at(-1) !== unit) known.push(unit);
      } else if (indexes.some((declarers) => declarers.has(hash))) {
        addTo(users, hash, unit);
        for (const declarers of indexes)
          for (const declarer of declarers.get(hash) ?? []) reached.add(declarer);
      }
    }
  }
  const packing = new Set([...reached].filter(({ mayPack, annotations }) => mayPack || annotations.length));
  // A comment at the end of a declaration's line belongs to the next unit.
  own.units.forEach((unit, index) => own.units.at(index + 1)?.annotations.length && packing.add(unit));
  for (const { declares } of packing) {
    for (const hash of declares) {
      for (const user of users.get(hash) ?? []) packing.add(user);
      users.delete(hash);
    }
  }
  return own.units.filter((unit) => packing.has(unit));
}
