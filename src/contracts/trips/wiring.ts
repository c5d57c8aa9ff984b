import { endOf } from '../../codec/bits';
import type { Scalar } from '../../program/operations';
import { coneOf, type Gate } from './circuit';
import { isWhole } from './gates';
import { vectorsOf, type Cut, type Port } from './ports';
import { isHostLanguage, type Side } from './sides';

/** A port of the writer, and the reader's port that belongs to it. */
export type Link = readonly [Port, Port];

/** How a writer and a reader fit together. */
export interface Wiring {
  readonly writer: Side;
  readonly reader: Side;
  /** The writer's outputs, and the reader's inputs that they go to. */
  readonly words: readonly Link[];
  /** 255 if the words are bytes that a texture or an attribute turns into fractions on the way, and otherwise 1. */
  readonly divisor: number;
  /** The value of each input that is neither data nor a word, such as a range that both are given. */
  readonly settings: ReadonlyMap<Gate, Scalar>;
  /** Other values for them, all different, if any were guessed. A pair need agree only with one set. */
  readonly otherSettings?: ReadonlyMap<Gate, Scalar>;
  /** The writer's inputs that are data, and the reader's outputs that can be computed. */
  readonly data: readonly Port[];
  readonly results: readonly Port[];
  /** Those of them that names or positions show to belong together. */
  readonly lanes: readonly Link[];
  /** How many of the lanes have the same name of their own on both sides. */
  readonly named: number;
}

const LOWER = /min|^lo|near/;
const UPPER = /max|^hi|far/;
const ADDED = /offset|bias|origin|cent(?:er|re)|start/;

function isSamePort(a: Port, b: Port): boolean {
  return a.name === b.name && a.lane === b.lane;
}

function byLane(written: readonly Port[], read: readonly Port[]): Link[] {
  return read.flatMap((port) =>
    written.filter(({ lane = 0 }) => lane === (port.lane ?? 0)).map((own): Link => [own, port]),
  );
}

/** A script's numbers have no type, so only how they are made shows whether they are integers. */
function carries(writer: Side, reader: Side, [given, taken]: Link): boolean {
  if (reader.language === 'script')
    return isWhole(given.gates[0]) || writer.language === 'script' || !taken.cuts.length;
  if (taken.type.kind === 'float') return writer.language === 'script' || given.type.kind === 'float';
  if (writer.language === 'script')
    return given.type.kind === 'int' || [...coneOf(given.gates)].some(isWhole);
  return given.type.kind !== 'float';
}

/** A host's several integers reach a shader's floats as a texel or an attribute, which may be normalised. */
function mayBeTexel(writer: Side, reader: Side, words: readonly Link[]): boolean {
  const crosses = isHostLanguage(writer.language) && !isHostLanguage(reader.language);
  return (
    crosses &&
    words.length > 1 &&
    words.every(([given, taken]) => isWhole(given.gates[0]) && taken.type.kind === 'float')
  );
}

/** Only a reader that multiplies by 255 shows which it is. */
function expectsFractions({ circuit }: Side): boolean {
  const isByteScale = ({ op, args }: Gate): boolean =>
    op === 'multiply' && args.some(({ value }) => Math.round(Number(value)) % 255 === 0 && Number(value) > 1);
  return circuit.some(isByteScale);
}

/** The word goes to the reader's inputs of the same name, or else to its first that the writer does not take too. */
function wordsOf(writer: Side, reader: Side): Link[] | undefined {
  const stored = writer.outputs.filter(({ name }) => name);
  const named = reader.inputs.flatMap((port) =>
    stored.filter((own) => isSamePort(own, port)).map((own): Link => [own, port]),
  );
  if (named.length) return named;
  const parameters = vectorsOf(reader.inputs.filter(({ root }) => root === 'parameter'));
  const fresh = parameters.filter(([{ name }]) => !writer.inputs.some((own) => own.name === name));
  const [first, ...others] = fresh.length ? fresh : parameters;
  const given = vectorsOf(writer.outputs);
  if (!parameters.length || !given.length) return undefined;
  const fitsLanes =
    reader.language === 'script'
      ? first.at(-1)!.lane! < given[0].length
      : first.length >= given[0].length &&
        first.slice(given[0].length).every(({ gates }) => !gates.length) &&
        (first.length === 1) === (given[0].length === 1);
  if (given.length === 1 && fitsLanes) return byLane(given[0], first);
  const [sent, received] = [given.flat(), [first, ...others].flat()];
  const isScalars = first[0].lane === undefined || given.length > 1;
  const fits =
    isScalars && sent.length <= received.length && new Set(given.map(([{ root }]) => root)).size === 1;
  return fits && (sent.length > 1 || sent[0].lane === undefined)
    ? sent.map((port, index) => [port, received[index]])
    : undefined;
}

/** A factor is 1 and an offset 0, as one side may be given the inverse of what the other is. */
function settingFor({ name, type, fallback }: Port, all: readonly Port[]): Scalar {
  if (fallback !== undefined) return fallback;
  if (type.kind === 'bool') return 1n;
  const isRange = [LOWER, UPPER].every((pattern) => all.some((port) => pattern.test(port.name)));
  if (isRange && LOWER.test(name) !== UPPER.test(name)) return LOWER.test(name) ? 2 : 6;
  if (ADDED.test(name) || LOWER.test(name)) return 0;
  return type.kind === 'int' || /bits|width|count/.test(name) ? 8 : 1;
}

function isAkin(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return short.length > 2 && (long.startsWith(short) || long.endsWith(short));
}

/** Pairs values by their names, and what is left by position if both sides have as many. */
function lanesOf(
  data: readonly Port[],
  outputs: readonly Port[],
  isComplete: boolean,
): Pick<Wiring, 'lanes' | 'named'> {
  const [written, read] = [new Set(vectorsOf(data)), new Set(vectorsOf(outputs))];
  const lanes: Link[] = [];
  const link = (own: Port[], other: Port[]): void => {
    lanes.push(...byLane(own, other));
    written.delete(own);
    read.delete(other);
  };
  for (const isMatch of [(a: string, b: string) => a === b, isAkin]) {
    for (const other of read) {
      const alike = [...written].filter(
        ([port]) =>
          port.name &&
          isMatch(port.name, other[0].name) &&
          (port.lane === undefined) === (other[0].lane === undefined),
      );
      if (alike.length === 1) link(alike[0], other);
    }
  }
  const rest = (vectors: Set<Port[]>): Port[] =>
    [...vectors].flat().filter((port) => !lanes.some((pair) => pair.includes(port)));
  for (const port of rest(read)) {
    const name = port.lane === undefined && port.name ? port.name : port.alias;
    const own = rest(written).find(
      (each) => each.lane === undefined && name && (each.name === name || each.name === port.alias),
    );
    if (own) lanes.push([own, port]);
  }
  const named = lanes.length;
  const [sent, received] = [rest(written), rest(read)];
  const [first, second] = [vectorsOf(sent), vectorsOf(received)];
  const areVectors =
    first.length === 1 && second.length === 1 && sent[0].lane !== undefined && received[0].lane !== undefined;
  // A member's place among its fellows says little, and neither does a result's beside an out parameter.
  const isOrdered = (vectors: Port[][]): boolean =>
    vectors.length === 1 || new Set(vectors.map(([{ holder }]) => holder)).size === vectors.length;
  if (areVectors && (received.length >= Math.min(sent.length, 3) || !isComplete))
    lanes.push(...byLane(sent, received));
  else if (sent.length === received.length && isComplete && [first, second].every(isOrdered))
    if (second.length === 1 || received.every(({ root }) => root === 'parameter'))
      lanes.push(...sent.map((port, index): Link => [port, received[index]]));
  return { lanes, named };
}

/** Undefined if their types do not fit. */
export function wire(writer: Side, reader: Side): Wiring | undefined {
  const words = wordsOf(writer, reader);
  if (!words?.some(([{ gates }]) => gates[0].value === undefined)) return undefined;
  const isTexel = mayBeTexel(writer, reader, words);
  if (isTexel ? !expectsFractions(reader) : !words.every((word) => carries(writer, reader, word)))
    return undefined;
  const others = reader.inputs.filter((port) => !words.some(([, taken]) => taken === port));
  const settings = new Map<Gate, Scalar>();
  const set = ({ gates }: Port, value: Scalar): void => gates.forEach((gate) => settings.set(gate, value));
  const shared = new Set<Port>();
  const guessed: Gate[][] = [];
  for (const port of others) {
    const own = writer.inputs.find((each) => isSamePort(each, port));
    if (own) shared.add(own);
    if (own && own.fallback === undefined && own.type.kind !== 'bool')
      guessed.push([...own.gates, ...port.gates]);
    const value = own ? settingFor(own, others) : port.fallback;
    for (const each of value === undefined ? [] : own ? [own, port] : [port]) set(each, value!);
  }
  for (const [test, gate] of writer.conditions)
    for (const each of reader.conditions.has(test) ? [gate, reader.conditions.get(test)!] : [])
      settings.set(each, 1n);
  const known = new Set([...settings.keys(), ...words.flatMap(([, { gates }]) => gates)]);
  const inputsOf = ({ gates }: Port): Gate[] => [...coneOf(gates)].filter(({ op }) => op === 'input');
  const outputs = reader.outputs.filter(
    (port) => !words.some(([, taken]) => port.root !== 'result' && taken.label === port.label),
  );
  const results = outputs.filter(
    (port) =>
      inputsOf(port).every((gate) => known.has(gate)) && inputsOf(port).some((gate) => !settings.has(gate)),
  );
  const data = writer.inputs.filter(
    (port) =>
      !shared.has(port) &&
      port.root === 'parameter' &&
      !words.some(([given]) => given.root !== 'result' && given.label === port.label),
  );
  const isComplete = writer.circuit.every(
    (gate) =>
      gate.op !== 'input' || settings.has(gate) || writer.inputs.some(({ gates }) => gates.includes(gate)),
  );
  const { lanes, named } = lanesOf(data, outputs, isComplete);
  for (const port of data)
    if (port.fallback !== undefined && !lanes.some(([own]) => own === port)) set(port, port.fallback);
  return {
    writer,
    reader,
    words,
    divisor: isTexel ? 255 : 1,
    settings,
    ...(guessed.length > 0 && {
      otherSettings: new Map([
        ...settings,
        ...guessed.flatMap((gates, index) =>
          gates.map((gate) => [gate, index + 1 + Number(gate.type.kind === 'int')] as const),
        ),
      ]),
    }),
    data,
    results,
    lanes: lanes.filter(([, port]) => results.includes(port)),
    named,
  };
}

/** It lies where the other does, give or take a slip. */
export function isAt(read: Cut, written: Cut): boolean {
  const [low, high] = [read.offset - written.offset, endOf(read) - endOf(written)].map(Math.abs);
  return (
    (Math.min(low, high) === 0 && Math.max(low, high) <= Math.max(read.width, written.width) / 2) ||
    Math.max(low, high) <= 1 ||
    (!low && (read.top === 'none' || written.top === 'none'))
  );
}

/** The share of the reader's fields that lie where the writer has one, give or take a slip. Undefined if none are seen. */
export function sharePlaced({ words }: Wiring): number | undefined {
  const placed = words.flatMap(([given, taken]) =>
    given.cuts.length ? taken.cuts.map((read) => given.cuts.some((written) => isAt(read, written))) : [],
  );
  return placed.length ? placed.filter(Boolean).length / placed.length : undefined;
}
