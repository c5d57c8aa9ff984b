import type { Scalar } from '../../program/operations';
import { carrierBetween, type Carrier } from './carriers';
import { coneOf, type Gate } from './circuit';
import { matchedByName, matchedByPosition } from './matching';
import { isAt, type Cut, type Port, type PortPair } from './ports';
import { settingsFor } from './settings';
import type { Side } from './sides';

/** How a writer and a reader fit together. */
export interface Wiring extends Carrier {
  readonly writer: Side;
  readonly reader: Side;
  /** The value of each input that is neither data nor a word. */
  readonly settings: ReadonlyMap<Gate, Scalar>;
  /** Other values for them, if any were guessed. A pair need agree with only one set. */
  readonly otherSettings?: ReadonlyMap<Gate, Scalar>;
  /** The writer's inputs that are data, and the reader's outputs that can be computed. */
  readonly data: readonly Port[];
  readonly results: readonly Port[];
  /** Those of them that names or positions show to belong together. */
  readonly lanes: readonly PortPair[];
  /** How many of the lanes have a name of their own in common. */
  readonly named: number;
}

/** Undefined if their types do not fit. */
export function wire(writer: Side, reader: Side): Wiring | undefined {
  const carrier = carrierBetween(writer, reader);
  if (!carrier) return undefined;
  const [given, taken] = [0, 1].map((side) => carrier.words.map((word) => word[side]));
  const {
    values: settings,
    others,
    shared,
  } = settingsFor(
    writer,
    reader,
    reader.inputs.filter((port) => !taken.includes(port)),
  );
  // A word that is changed in place is both an input and an output.
  const isAmong = (words: readonly Port[], { root, label }: Port): boolean =>
    words.some((word) => root !== 'result' && word.root === root && word.label === label);
  const data = writer.inputs.filter(
    (port) => port.root === 'parameter' && !shared.includes(port) && !isAmong(given, port),
  );
  const outputs = reader.outputs.filter((port) => !isAmong(taken, port));
  const results = outputs.filter(({ gates }) => {
    const unset = [...coneOf(gates)].filter((gate) => gate.op === 'input' && !settings.has(gate));
    return unset.length > 0 && unset.every((gate) => taken.some((word) => word.gates.includes(gate)));
  });
  const isComplete = writer.circuit.every(
    (gate) =>
      gate.op !== 'input' || settings.has(gate) || writer.inputs.some(({ gates }) => gates.includes(gate)),
  );
  const named = matchedByName(data, outputs);
  const lanes = [...named, ...matchedByPosition(data, outputs, named, isComplete)];
  for (const { fallback, gates } of data.filter((port) => !lanes.some(([own]) => own === port)))
    for (const gate of fallback === undefined ? [] : gates) settings.set(gate, fallback!);
  return {
    ...carrier,
    writer,
    reader,
    settings,
    ...(others.size > 0 && { otherSettings: new Map([...settings, ...others]) }),
    data,
    results,
    lanes: lanes.filter(([, port]) => results.includes(port)),
    named: named.length,
  };
}

/** The share of the reader's fields that lie where the writer has one. Undefined if none are seen. */
export function sharePlaced({ words }: Wiring): number | undefined {
  const matches = (read: Cut, written: Cut): boolean =>
    isAt(read, written) ||
    (read.offset === written.offset && (read.top === 'none' || written.top === 'none'));
  const placed = words.flatMap(([given, taken]) =>
    given.cuts.length ? taken.cuts.map((read) => given.cuts.some((written) => matches(read, written))) : [],
  );
  return placed.length ? placed.filter(Boolean).length / placed.length : undefined;
}
