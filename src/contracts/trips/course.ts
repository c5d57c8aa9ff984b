import { fullScaleWidth } from '../../codec/bits';
import { groupBy } from '../../infer/graph';
import type { Scalar } from '../../program/operations';
import { coneOf, Runner, varying, type Gate, type Run } from './circuit';
import { isCurve, isWhole, joins } from './gates';
import type { Role } from './inverses';
import type { Side } from './sides';
import type { Port } from './ports';
import type { Wiring } from './wiring';

/** One value for each of the writer's data inputs. */
export type Sample = readonly number[];

/** One sample's way through the writer and the reader. */
export interface Trip {
  /** The sample as the writer's types hold it. */
  readonly sent: Sample;
  readonly written: Run;
  readonly words: readonly (Scalar | undefined)[];
  /** NaN where the reader gives nothing for an input. */
  readonly back: Sample;
}

/** One of the writer's inputs, and the reader's output that should repeat it. */
export interface Lane {
  /** Its place in a sample. */
  readonly at: number;
  readonly input: Port;
  readonly output: Port;
  readonly whole: boolean;
  /** The writer takes a code, and the reader gives it divided by this. */
  readonly factor?: number;
}

/** Lanes that are encoded together, as a normal's are, or one that has a field to itself. */
export interface Group {
  readonly lanes: readonly Lane[];
  /** The writer's gates that depend on these lanes. */
  readonly gates: readonly Gate[];
  /** Either side uses a root, a power or an angle. */
  readonly curved: boolean;
  /** The relative error that the float types on the way may add. */
  readonly noise: number;
}

/** A gate of either side, and the value that it is to have instead of its own. */
export type Forced = readonly [Gate, Scalar];

const NOISE = { half: 4e-3, single: 8e-6 };
const FRACTIONS = [0.25, 0.75, -0.5, 1];

export function withLanes(base: Sample, lanes: readonly Lane[], values: readonly number[]): Sample {
  const sample = [...base];
  lanes.forEach(({ at }, index) => (sample[at] = values[index]));
  return sample;
}

export function valuesOf({ lanes }: Group, sample: Sample): number[] {
  return lanes.map(({ at }) => sample[at]);
}

function withForced(
  set: (Scalar | undefined)[],
  { circuit }: Side,
  forced: Forced | undefined,
): (Scalar | undefined)[] {
  if (forced && circuit[forced[0].index] === forced[0]) set[forced[0].index] = forced[1];
  return set;
}

/** A writer that is wired to a reader, so that samples can be sent through both. */
export class Course {
  readonly groups: readonly Group[];
  /** The reader's output for each input that has one. */
  private readonly outputs: (Port | undefined)[];
  /** What each output is multiplied by, where the writer takes a code and the reader gives its fraction. */
  private readonly factors: number[] = [];
  private readonly lanes: readonly (Lane | undefined)[];
  private readonly runners: Readonly<Record<Role, Runner>>;
  /** The values of the inputs that are neither data nor words, by their gates' indexes. */
  private readonly fixed: Readonly<Record<Role, (Scalar | undefined)[]>>;
  /** Each place in a sample, with the index of a gate that takes it. */
  private readonly entrances: (readonly [number, number])[] = [];
  /** The choices between a whole word and a constant, such as one that stands for none. */
  private readonly exits: readonly Gate[];
  private readonly sources: (readonly (number | Gate)[])[] = [];

  constructor(readonly wiring: Wiring) {
    const { writer, reader, data, lanes, settings } = wiring;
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
    const isWord = (gate: Gate): boolean =>
      this.sources[gate.index].length > 1 &&
      (joins(gate) || (gate.args.length === 1 && isWord(gate.args[0])));
    this.exits = writer.circuit.filter(
      ({ op, args: [, ...sides] }) =>
        op === 'select' && sides.some(({ value }) => value !== undefined) && sides.some(isWord),
    );
    this.outputs = data.map((port) => lanes.find(([input]) => input === port)?.[1]);
    const moved = this.influences();
    this.matchByInfluence(moved);
    this.lanes = data.map((_, at) => this.laneAt(at, moved));
    this.groups = this.grouped(moved);
  }

  write(sample: Sample, forced?: Forced): Run {
    const set = [...this.fixed.writer];
    for (const [at, index] of this.entrances) set[index] = sample[at];
    return this.runners.writer.run(withForced(set, this.wiring.writer, forced));
  }

  wordsIn(written: Run): Trip['words'] {
    return this.wiring.words.map(([{ gates }]) => written[gates[0].index]);
  }

  private readAll(words: Trip['words'], forced?: Forced): (port: Port | undefined) => number {
    const { reader, divisor, words: links } = this.wiring;
    const set = [...this.fixed.reader];
    words.forEach((word, at) => {
      for (const { index } of links[at][1].gates)
        set[index] = divisor > 1 && word !== undefined ? Number(word) / divisor : word;
    });
    const run = this.runners.reader.run(withForced(set, reader, forced));
    return (port) => Number((port && run[port.gates[0].index]) ?? NaN);
  }

  read(words: Trip['words'], forced?: Forced): Sample {
    const values = this.outputs.map(this.readAll(words, forced));
    return values.map((value, at) => (this.factors[at] ? Math.round(value * this.factors[at]) : value));
  }

  send(sample: Sample, forced?: Forced): Trip {
    const written = this.write(sample, forced);
    const words = this.wordsIn(written);
    const sent = this.wiring.data.map(({ gates, type }, at) => {
      const gate = gates.find((each) => each.type === type);
      return gate ? Number(written[gate.index]) : sample[at];
    });
    // A word that has been replaced by a constant holds only the lanes that decided so.
    const taken = this.exits.filter(
      ({ args: [test, ...sides] }) => sides[written[test.index] ? 0 : 1].value !== undefined,
    );
    const isHeld = (at: number): boolean =>
      taken.every(({ args: [test] }) => this.sources[test.index].includes(at));
    return {
      sent,
      written,
      words,
      back: this.read(words, forced).map((value, at) => (isHeld(at) ? value : NaN)),
    };
  }

  /** For each of the reader's results, the inputs that small changes show to move it. */
  private influences(): Map<Port, Set<number>> {
    const { data, results } = this.wiring;
    const moved = new Map(results.map((port) => [port, new Set<number>()]));
    const readOf = (sample: Sample): number[] => results.map(this.readAll(this.wordsIn(this.write(sample))));
    const takesWhole = ({ type }: Port, at: number): boolean => {
      const output = this.outputs[at];
      return type.kind !== 'float' || (output !== undefined && isWhole(output.gates[0]));
    };
    const base: number[] = data.map((port, at) => (takesWhole(port, at) || port.type.width === 64 ? 0 : 0.5));
    for (const start of [base, base.map((value, at) => (takesWhole(data[at], at) ? value : 0.375))]) {
      const before = readOf(start);
      data.forEach((port, at) => {
        const probes = takesWhole(port, at) ? [1] : FRACTIONS;
        for (const after of probes.map((value) => readOf(start.with(at, value))))
          results.forEach(
            (result, index) => Math.abs(after[index] - before[index]) > 0 && moved.get(result)!.add(at),
          );
      });
    }
    return moved;
  }

  /** Where names and positions say nothing, a result belongs to the one input that moves it. */
  private matchByInfluence(moved: ReadonlyMap<Port, ReadonlySet<number>>): void {
    const free = [...moved].filter(([port]) => !this.outputs.includes(port));
    for (const [port, inputs] of free) {
      const [at] = inputs;
      const isSole = inputs.size === 1 && free.every(([other, its]) => other === port || !its.has(at));
      if (isSole && !this.outputs[at]) this.outputs[at] = port;
    }
  }

  private grouped(moved: ReadonlyMap<Port, ReadonlySet<number>>): Group[] {
    const { writer, data, settings } = this.wiring;
    const families = new Map<number | Gate, Set<number | Gate>>(data.map((_, at) => [at, new Set([at])]));
    const couple = (members: readonly (number | Gate)[]): void => {
      const family = new Set(members.flatMap((member) => [...(families.get(member) ?? [member])]));
      for (const member of family) families.set(member, family);
    };
    for (const gate of writer.circuit)
      if (
        !joins(gate) &&
        !this.exits.includes(gate) &&
        gate.args.filter(({ index }) => this.sources[index].length).length > 1
      )
        couple(this.sources[gate.index]);
    const readsWord = (gate: Gate): boolean =>
      [...coneOf([gate])].some((each) => each.op === 'input' && !settings.has(each));
    const mixes = (gate: Gate): boolean =>
      gate.op === 'decode'
        ? gate.coding!.layout.step !== undefined
        : gate.op !== 'or' && new Set(varying(gate)).size > 1 && varying(gate).filter(readsWord).length > 1;
    // A reader may rebuild one lane from others, as it does a normal's z. Integers are only ever cut apart.
    const isFraction = (at: number): boolean => this.lanes[at]?.whole !== true;
    this.outputs.forEach((port, at) => {
      const others =
        port && isFraction(at)
          ? [...moved.get(port)!].filter((other) => other !== at && isFraction(other))
          : [];
      if (others.length && [...coneOf(port!.gates)].some(mixes)) couple([at, ...others]);
    });
    return groupBy(data.keys(), (at) => families.get(at)).flatMap((places) => {
      const lanes = places.flatMap((at) => this.lanes[at] ?? []);
      if (lanes.length < families.get(places[0])!.size) return [];
      const gates = writer.circuit.filter(({ index }) =>
        places.some((at) => this.sources[index].includes(at)),
      );
      const own = gates.filter(({ index }) =>
        this.sources[index].every((source) => places.includes(source as number)),
      );
      const onTheWay = [...own, ...coneOf(lanes.flatMap(({ output }) => output.gates))];
      const hasHalves = onTheWay.some(({ type }) => type.kind === 'float' && type.width === 16);
      return { lanes, gates, curved: onTheWay.some(isCurve), noise: hasHalves ? NOISE.half : NOISE.single };
    });
  }

  /** A script's input is an integer if the writer makes nothing of a quarter. */
  private takesIntegers(at: number): boolean {
    const { data, writer } = this.wiring;
    if (writer.language !== 'script') return data[at].type.kind !== 'float';
    const zeros = data.map(() => 0);
    const [zero, quarter, one, more] = [0, 0.25, 1, 1.25].map((value) =>
      this.wordsIn(this.write(zeros.with(at, value))).join(),
    );
    return data[at].type.kind !== 'float' || (zero === quarter && one === more && zero !== one);
  }

  /** 255 for an output that reads a byte as a fraction from 0 to 1. */
  private largestCode(output: Port): number | undefined {
    const zeros = this.wiring.words.map(() => 0n);
    const steps = zeros.flatMap((_, index) =>
      Array.from({ length: 32 }, (_each, bit) => this.readAll(zeros.with(index, 1n << BigInt(bit)))(output)),
    );
    const width = fullScaleWidth(1 / Math.min(...steps.filter((step) => step > 0)));
    return width > 1 && this.readAll(zeros)(output) === 0 ? 2 ** width - 1 : undefined;
  }

  private laneAt(at: number, moved: ReadonlyMap<Port, ReadonlySet<number>>): Lane | undefined {
    const { data, writer, reader } = this.wiring;
    const [input, output] = [data[at], this.outputs[at]];
    // A lane that is never stored has nothing to come back from.
    if (!output || (!input.gates.length && !moved.get(output)!.size)) return undefined;
    const lane = { at, input, output };
    const isTyped = writer.language !== 'script';
    // A reader may give the bits of a float that the writer has taken as they are.
    const takesBits = writer.circuit.some(
      ({ op, coding, args }) =>
        op === 'encode' &&
        coding!.layout.fields[0].kind === 'float' &&
        args.some((arg) => input.gates.includes(arg)),
    );
    if (takesBits && ![...coneOf(output.gates)].some((gate) => gate.op === 'decode' || isCurve(gate)))
      return undefined;
    if (isWhole(output.gates[0])) {
      // A reader may give a field's raw integer, and leave the scale to its caller.
      const isRaw =
        input.type.kind === 'float' &&
        output.type.kind !== 'float' &&
        reader.language !== 'script' &&
        (isTyped || !this.takesIntegers(at));
      return isRaw && input.gates.length
        ? undefined
        : { ...lane, whole: input.type.kind !== 'float' || !isTyped };
    }
    if (!this.takesIntegers(at)) return { ...lane, whole: false };
    // So may a writer take raw integers, as one does that is given the bytes of a colour.
    const factor = this.largestCode(output);
    if (factor) this.factors[at] = factor;
    if (factor !== undefined || this.keepsIntegers(output)) return { ...lane, whole: true, factor };
    return isTyped ? undefined : { ...lane, whole: false };
  }

  /** An output that is cut from a float word by arithmetic is a whole number for any word that is. */
  private keepsIntegers(output: Port): boolean {
    return [1n, 12345n, 7654321n].every((word) =>
      Number.isInteger(this.readAll(this.wiring.words.map(() => word))(output)),
    );
  }
}
