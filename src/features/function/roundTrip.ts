import { componentNames, decode } from '../../codec/decode';
import { encode } from '../../codec/encode';
import type { Layout } from '../../codec/layout';
import type { Scalar } from '../../program/operations';
import { asType } from '../../run/compute';
import { Caller, type Called } from './caller';
import { isWhole, type Filled, type GivenOf } from './inputs';
import { printGiven } from './inputText';
import { lanesOfInput, printLabels, type Lane } from './outputs';
import type { Swept } from './ranges';
import type { Run, Stop } from './run';
import type { Subject } from './sweep';
import { wiresOf, type Wires } from './wires';

type Picker = (called: Called) => (Scalar | undefined)[];

/** Finds some lanes among a call's by their labels. Calls of one path share their lanes, so each is searched once. */
function picker(labels: readonly (string | undefined)[]): Picker {
  const indexes = new WeakMap<readonly Lane[], number[]>();
  return ({ lanes, values }) => {
    if (!indexes.has(lanes))
      indexes.set(
        lanes,
        labels.map((wanted) => lanes.findIndex(({ label }) => label === wanted)),
      );
    return indexes.get(lanes)!.map((index) => values[index]);
  };
}

function wired({ inputs }: Run, wires: ReadonlyMap<string, string>): Filled[] {
  return inputs.filter((filled) => lanesOfInput(filled).some(({ label }) => wires.has(label)));
}

export function lanesIn(inputs: readonly Filled[]): Scalar[] {
  return inputs.flatMap(({ given }) => given.lanes);
}

/** Some inputs with other values, which are given in a row. */
export function refilled(inputs: readonly Filled[], values: readonly Scalar[]): Filled[] {
  const rest = [...values];
  return inputs.map(({ input, given }) => ({
    input,
    given: { ...given, lanes: rest.splice(0, given.lanes.length) },
  }));
}

/** Values that a writer packs and its reader unpacks. */
export class RoundTrip implements Subject {
  /** The writer's inputs that come back, and the reader's that take the word. */
  readonly data: readonly Filled[];
  readonly words: readonly Filled[];
  /** The ids of the other inputs that both have, such as a scale. Both are given the leading function's value. */
  readonly shared: ReadonlySet<string>;
  /** A format that the writer's floats are kept in on the way, as they are in a texture. */
  readonly storage: Layout | undefined;
  readonly inputs: readonly Swept[];
  readonly returned: readonly boolean[];
  private readonly writing: Caller;
  private readonly reading: Caller;
  private readonly pickWords: Picker;
  private readonly pickResults: Picker;
  private readonly wordLanes: readonly Lane[];
  /** The values of the word's lanes that the writer does not give. */
  private readonly unwired: readonly (Scalar | undefined)[];

  constructor(
    readonly writer: Run,
    readonly reader: Run,
    { words, results }: Wires,
    leading: Run,
    storage?: Layout,
  ) {
    this.data = wired(writer, results);
    this.words = wired(reader, words);
    const [ofWriter, ofReader] = [writer, reader].map((run) =>
      this.settingsOf(run).map(({ input }) => input.id),
    );
    this.shared = new Set(ofWriter.filter((id) => ofReader.includes(id)));
    const sharing =
      ({ givenOf }: Run): GivenOf =>
      (input) => {
        const own = givenOf(input);
        const led =
          this.shared.has(input.id) && leading.inputs.find((each) => each.input.id === input.id)!.given;
        const fits = led && (led.lanes.length === own.lanes.length || !own.lanes.length);
        return fits ? { ...own, lanes: led.lanes.map((lane) => asType(lane, own.type)!) } : own;
      };
    this.writing = new Caller(writer.fn, sharing(writer), this.data);
    this.reading = new Caller(reader.fn, sharing(reader), this.words);
    this.wordLanes = this.words.flatMap(lanesOfInput);
    const holds = storage && this.passesFloats && componentNames(storage).length >= this.wordLanes.length;
    this.storage = holds ? storage : undefined;
    this.unwired = lanesIn(this.words).map((value, at) =>
      words.has(this.wordLanes[at].label) ? undefined : value,
    );
    this.pickWords = picker(this.wordLanes.map(({ label }) => words.get(label)));
    const comesBackAs = this.data.flatMap(lanesOfInput).map(({ label }) => results.get(label));
    this.pickResults = picker(comesBackAs);
    this.returned = comesBackAs.map((label) => label !== undefined);
    this.inputs = this.data.map((filled) => {
      const { input, given } = filled;
      const labels = printLabels(lanesOfInput(filled));
      return {
        id: input.id,
        name: input.name,
        type: given.type,
        labels,
        lanes: given.lanes,
        whole: isWhole(filled),
      };
    });
  }

  private settingsOf({ inputs }: Run): Filled[] {
    return inputs.filter((filled) => !this.data.includes(filled) && !this.words.includes(filled));
  }

  /** Two trips of the same functions give the same results if they have the same text here. */
  get settings(): string {
    const fixed = [this.writer, this.reader].flatMap((run) => this.settingsOf(run));
    const typed = fixed
      .filter(({ input, given }) => given !== input.usual)
      .map(({ input, given }) => [input.id, printGiven(given)]);
    return JSON.stringify([typed, [...this.data, ...this.words].map(lanesOfInput), this.returned]);
  }

  get passesFloats(): boolean {
    return !this.words.some(isWhole);
  }

  /** The lanes of the reader's word inputs. */
  write(values: readonly Scalar[]): Scalar[] | Stop {
    const { storage, wordLanes, unwired } = this;
    const called = this.writing.call(values);
    if ('reason' in called) return called;
    const written = this.pickWords(called).map((value, at) => value ?? unwired[at]);
    if (written.includes(undefined))
      return { reason: 'it does not give the word for these inputs', site: this.writer.fn.routine.site };
    const stored = storage ? decode(storage, encode(storage, written.map(Number))) : (written as Scalar[]);
    return wordLanes.map(({ type }, at) => asType(stored[at], type)!);
  }

  trial(values: readonly Scalar[]): readonly (Scalar | undefined)[] | Stop {
    const word = this.write(values);
    const called = 'reason' in word ? word : this.reading.call(word);
    return 'reason' in called ? called : this.pickResults(called);
  }
}

/** Undefined if what one gives does not fit what the other takes. */
export function tripOf(writer: Run, reader: Run, leading: Run, storage?: Layout): RoundTrip | undefined {
  const wires = wiresOf(writer, reader);
  const trip = wires && new RoundTrip(writer, reader, wires, leading, storage);
  return trip?.data.length && trip.words.length ? trip : undefined;
}
