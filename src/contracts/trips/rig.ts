import type { Scalar } from '../../program/operations';
import { Runner, type Gate, type Run } from './circuit';
import type { Role } from './inverses';
import type { Port } from './ports';
import type { Side } from './sides';
import type { Wiring } from './wiring';

/** One value for each of the writer's data inputs. */
export type Sample = readonly number[];

export type Words = readonly (Scalar | undefined)[];

/** A gate of either side, and the value that it is to have instead of its own. */
export type Forced = readonly [Gate, Scalar];

/** What a gate of the writer depends on: a place in a sample, or an input that cannot be followed. */
export type Source = number | Gate;

function withForced(
  set: (Scalar | undefined)[],
  { circuit }: Side,
  forced: Forced | undefined,
): (Scalar | undefined)[] {
  if (forced && circuit[forced[0].index] === forced[0]) set[forced[0].index] = forced[1];
  return set;
}

/** Runs the two sides of a wiring. */
export class Rig {
  /** For each of the writer's gates, by its index. */
  readonly sources: (readonly Source[])[] = [];
  private readonly runners: Readonly<Record<Role, Runner>>;
  /** The values of the inputs that are neither data nor words, by their gates' indexes. */
  private readonly fixed: Readonly<Record<Role, (Scalar | undefined)[]>>;
  /** Each place in a sample, with the index of a gate that takes it. */
  private readonly entrances: (readonly [number, number])[] = [];

  constructor(readonly wiring: Wiring) {
    const { writer, reader, data, settings } = wiring;
    const settingsOf = ({ circuit }: Side): (Scalar | undefined)[] =>
      circuit.map((gate) => settings.get(gate));
    this.fixed = { writer: settingsOf(writer), reader: settingsOf(reader) };
    this.runners = { writer: new Runner(writer.circuit), reader: new Runner(reader.circuit) };
    for (const gate of writer.circuit) {
      const isFree = gate.op === 'input' && !settings.has(gate);
      const at = isFree ? data.findIndex(({ gates }) => gates.includes(gate)) : -1;
      if (at >= 0) this.entrances.push([at, gate.index]);
      // What is not known may be a divisor, or the rest of a word that is being changed.
      else if (isFree)
        this.fixed.writer[gate.index] = Number(gate.type.kind === 'float' && writer.language !== 'script');
      this.sources.push(
        isFree ? [at < 0 ? gate : at] : [...new Set(gate.args.flatMap(({ index }) => this.sources[index]))],
      );
    }
  }

  write(sample: Sample, forced?: Forced): Run {
    const set = [...this.fixed.writer];
    for (const [at, index] of this.entrances) set[index] = sample[at];
    return this.runners.writer.run(withForced(set, this.wiring.writer, forced));
  }

  wordsIn(written: Run): Words {
    return this.wiring.words.map(([{ gates }]) => written[gates[0].index]);
  }

  /** Gives the value of any of the reader's outputs, or NaN where it has none. */
  outputsFor(words: Words, forced?: Forced): (port: Port) => number {
    const { reader, divisor, words: links } = this.wiring;
    const set = [...this.fixed.reader];
    words.forEach((word, at) => {
      for (const { index } of links[at][1].gates)
        set[index] = divisor > 1 && word !== undefined ? Number(word) / divisor : word;
    });
    const run = this.runners.reader.run(withForced(set, reader, forced));
    return ({ gates }) => Number(run[gates[0].index] ?? NaN);
  }
}
