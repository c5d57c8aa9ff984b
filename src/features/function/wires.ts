import { namingOf } from '../../contracts/trips/inverses';
import { cutSide, type Side } from '../../contracts/trips/sides';
import type { PortPair } from '../../contracts/trips/ports';
import { wire } from '../../contracts/trips/wiring';
import type { Routine } from '../../program/operations';
import { lanesOfInput, lanesOfOutputs, type Lane } from './outputs';
import type { Run } from './run';

/** How a writer and its reader fit together, by the labels of their lanes. */
export interface Wires {
  /** For each of the reader's inputs that takes the word: the writer's output. */
  readonly words: ReadonlyMap<string, string>;
  /** For each of the writer's inputs that comes back: the reader's output. */
  readonly results: ReadonlyMap<string, string>;
}

/** The lanes of the parameters that the other function does not take too. */
function ownLanes({ inputs }: Run, other: Run): Lane[] {
  const parameters = inputs.filter(({ input }) => input.role === 'parameter');
  const own = parameters.filter(({ input }) => !other.inputs.some((each) => each.input.id === input.id));
  return (own.length ? own : parameters.slice(0, 1)).flatMap(lanesOfInput);
}

function zipped(inputs: readonly Lane[], outputs: readonly Lane[]): Map<string, string> {
  return new Map(inputs.slice(0, outputs.length).map(({ label }, index) => [label, outputs[index].label]));
}

/** Joins lanes in the order of their declarations. */
function wiresByPosition(writer: Run, reader: Run): Wires {
  const given = ({ outputs }: Run): Lane[] =>
    lanesOfOutputs(outputs.filter(({ left }) => !left?.variable)).lanes;
  return {
    words: zipped(ownLanes(reader, writer), given(writer)),
    results: zipped(ownLanes(writer, reader), given(reader)),
  };
}

const sides = new WeakMap<Routine, Side | undefined>();

function sideOf({ fn: { module, routine } }: Run): Side | undefined {
  if (!sides.has(routine)) sides.set(routine, module.withinLimits(() => cutSide(module, routine))?.side);
  return sides.get(routine);
}

/** As the `round-trip` check joins them. That can't see through every loop, and the user may pair any two. */
export function wiresOf(writer: Run, reader: Run): Wires | undefined {
  const [written, read] = [writer, reader].map(sideOf);
  const wiring = written && read && wire(written, read);
  const byPosition = wiresByPosition(writer, reader);
  const joined = (links: readonly PortPair[], { inputs }: Run): Map<string, string> | undefined => {
    const labels = inputs.flatMap(lanesOfInput).map(({ label }) => label);
    const known = links.filter(([{ label }]) => labels.includes(label));
    return known.length ? new Map(known.map(([input, output]) => [input.label, output.label])) : undefined;
  };
  const wires = {
    words: joined(wiring?.words.map(([given, taken]) => [taken, given]) ?? [], reader) ?? byPosition.words,
    results: joined(wiring?.lanes ?? [], writer) ?? byPosition.results,
  };
  return wires.words.size && wires.results.size ? wires : undefined;
}

/** Whether the first of two functions is more likely the writer: by their names, or else as it gives fewer numbers. */
export function writesFor(first: Run, second: Run): boolean {
  const named = [first, second].map(({ fn }) => namingOf(fn.routine.name)?.role);
  if (named[0] !== named[1]) return named[0] === 'writer' || named[1] === 'reader';
  const size = ({ outputs }: Run): number =>
    lanesOfOutputs(outputs).lanes.reduce((sum, { type }) => sum + (type.kind === 'float' ? 1.5 : 1), 0);
  return size(first) < size(second);
}
