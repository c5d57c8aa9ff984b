import type { Scalar } from '../../program/operations';
import type { Gate } from './circuit';
import { isSamePort, type Port } from './ports';
import type { Side } from './sides';

/** The inputs that are neither data nor words, such as a range that both sides are given. */
export interface Settings {
  readonly values: Map<Gate, Scalar>;
  /** Other values, all different, for those that were guessed. */
  readonly others: ReadonlyMap<Gate, Scalar>;
  /** The writer's inputs among them. */
  readonly shared: readonly Port[];
}

const LOWER = /min|^lo|near/;
const UPPER = /max|^hi|far/;
const ADDED = /offset|bias|origin|cent(?:er|re)|start/;

/** A factor is 1 and an offset 0, as one side may be given the inverse of what the other is. */
function guessFor({ name, type, lane }: Port, all: readonly Port[]): number {
  if (type.kind === 'bool') return 1;
  const isRange = [LOWER, UPPER].every((pattern) => all.some((port) => pattern.test(port.name)));
  if (isRange && LOWER.test(name) !== UPPER.test(name)) return LOWER.test(name) ? 2 : 6;
  if (ADDED.test(name) || (LOWER.test(name) && !UPPER.test(name))) return 0;
  if (type.kind === 'int' || /bits|width|count/.test(name)) return 8;
  // The lanes of one vector may be the two ends of a range.
  return /scale|size/.test(name) && !LOWER.test(name) ? 1 : 1 + (lane ?? 0);
}

/** `rest` are the reader's inputs that are no words. */
export function settingsFor(writer: Side, reader: Side, rest: readonly Port[]): Settings {
  const values = new Map<Gate, Scalar>();
  const others = new Map<Gate, Scalar>();
  const shared: Port[] = [];
  for (const port of rest) {
    const own = writer.inputs.find((each) => isSamePort(each, port));
    if (own) shared.push(own);
    const value = own ? (own.fallback ?? guessFor(own, rest)) : port.fallback;
    const isGuessed = own && own.fallback === undefined && own.type.kind !== 'bool';
    for (const gate of value === undefined ? [] : [...port.gates, ...(own?.gates ?? [])]) {
      values.set(gate, value!);
      if (isGuessed) others.set(gate, shared.length + Number(own.type.kind === 'int'));
    }
  }
  for (const [test, gate] of writer.conditions)
    if (reader.conditions.has(test)) values.set(gate, 1n).set(reader.conditions.get(test)!, 1n);
  return { values, others, shared };
}
