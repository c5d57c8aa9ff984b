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

export function wiresOf(writer: Run, reader: Run): Wires | undefined {
  const wires = wiresByPosition(writer, reader);
  return wires.words.size && wires.results.size ? wires : undefined;
}

/** Whether the first of two functions is more likely the writer: by their names, or else as it gives fewer numbers. */
export function writesFor(first: Run, second: Run): boolean {
  const size = ({ outputs }: Run): number =>
    lanesOfOutputs(outputs).lanes.reduce((sum, { type }) => sum + (type.kind === 'float' ? 1.5 : 1), 0);
  return size(first) < size(second);
}
