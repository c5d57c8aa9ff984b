import { halfNamed } from '../../infer/names';
import { byLane, vectorsOf, type Port, type PortPair } from './ports';

// Which of a reader's outputs stands for which of its writer's inputs.

function isAkin(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return short.length > 2 && (long.startsWith(short) || long.endsWith(short));
}

function without(ports: readonly Port[], pairs: readonly PortPair[]): Port[] {
  return ports.filter((port) => !pairs.some((pair) => pair.includes(port)));
}

/** By the same name, then by a longer or shorter form of it, and then by the variable that an output comes from. */
export function matchedByName(data: readonly Port[], outputs: readonly Port[]): PortPair[] {
  const pairs: PortPair[] = [];
  for (const isMatch of [(a: string, b: string) => a === b, isAkin]) {
    for (const read of vectorsOf(without(outputs, pairs))) {
      const alike = vectorsOf(without(data, pairs)).filter(
        ([{ name, lane }]) =>
          name && isMatch(name, read[0].name) && (lane === undefined) === (read[0].lane === undefined),
      );
      if (alike.length === 1) pairs.push(...byLane(alike[0], read));
    }
  }
  for (const output of without(outputs, pairs)) {
    const input = without(data, pairs).find(({ name, lane }) => lane === undefined && name === output.alias);
    if (input) pairs.push([input, output]);
  }
  return pairs;
}

/** A member's place among its fellows says little, and neither does a result's beside an out parameter. */
function isInOrder(vectors: readonly Port[][]): boolean {
  const holders = new Set(vectors.map(([{ holder }]) => holder));
  return (
    vectors.length === 1 ||
    (holders.size === vectors.length && vectors.every(([{ root }]) => root === 'parameter'))
  );
}

/** Those that names have left. `isComplete` says that the writer has no input which cannot be followed. */
export function matchedByPosition(
  data: readonly Port[],
  outputs: readonly Port[],
  named: readonly PortPair[],
  isComplete: boolean,
): PortPair[] {
  const [written, read] = [data, outputs].map((ports) => vectorsOf(without(ports, named)));
  const [sent, received] = [written.flat(), read.flat()];
  const areVectors = [written, read].every(
    (vectors) => vectors.length === 1 && vectors[0][0].lane !== undefined,
  );
  // A reader of two lanes out of four may mean any two.
  if (areVectors)
    return received.length >= Math.min(sent.length, 3) || !isComplete ? byLane(sent, received) : [];
  // A scalar that comes before a vector among the parameters usually comes after it in a longer vector.
  const isWidestFirst = written.every(({ length }, index) => !index || length <= written[index - 1].length);
  const haveOneShape = written.every(({ length }, index) => read.at(index)?.length === length);
  // The halves of a wider value are named high first, and stored low first.
  const areHalves = sent.every(({ name }) => halfNamed(name));
  const fits =
    !areHalves &&
    sent.length === received.length &&
    isComplete &&
    (isWidestFirst || haveOneShape) &&
    [written, read].every(isInOrder);
  return fits ? sent.map((port, index) => [port, received[index]]) : [];
}
