import type { End } from './contract';

/** How many folders, from the top, two files have in common. A file is nearest of all to itself. */
function nearness(a: string, b: string): number {
  if (a === b) return Infinity;
  const [own, other] = [a, b].map((id) => id.split(/[\\/]/));
  return own.findIndex((part, index) => part !== other[index]);
}

/** The candidates whose folders are nearest to an end's. Several remain if they are equally near. */
export function nearestTo<Kind extends End>({ place }: End, candidates: readonly Kind[]): Kind[] {
  const scores = candidates.map((candidate) => nearness(place.file, candidate.place.file));
  const best = scores.reduce((a, b) => Math.max(a, b), -1);
  return candidates.filter((_, index) => scores[index] === best);
}
