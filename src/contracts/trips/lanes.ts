import { fullScaleWidth } from '../../codec/bits';
import type { Rig, Sample } from './rig';
import { coneOf, type Gate } from './circuit';
import { isCurve, isWhole } from './gates';
import type { Port } from './ports';

/** One of the writer's inputs, and the reader's output that should repeat it. */
export interface Lane {
  /** Its place in a sample. */
  readonly at: number;
  readonly input: Port;
  readonly output: Port;
  /** The places of the inputs that small changes show to move the output. */
  readonly movers: ReadonlySet<number>;
  readonly whole: boolean;
  /** The writer takes a code, and the reader gives it divided by this. */
  readonly factor?: number;
}

const FRACTIONS = [0.25, 0.75, -0.5, 1];
const SOME_WORDS = [1n, 12345n, 7654321n];

function moversOf(rig: Rig, outputs: readonly (Port | undefined)[]): Map<Port, Set<number>> {
  const { data, results } = rig.wiring;
  const movers = new Map(results.map((port) => [port, new Set<number>()]));
  const readOf = (sample: Sample): number[] => results.map(rig.outputsFor(rig.wordsIn(rig.write(sample))));
  const wholes = data.map(
    ({ type }, at) => type.kind !== 'float' || outputs[at]?.gates.every(isWhole) === true,
  );
  const starts: Sample[] = [
    data.map(({ type }, at) => (wholes[at] || type.width === 64 ? 0 : 0.5)),
    wholes.map((whole) => (whole ? 0 : 0.375)),
  ];
  for (const start of starts) {
    const before = readOf(start);
    for (const [at, whole] of wholes.entries())
      for (const after of (whole ? [1] : FRACTIONS).map((value) => readOf(start.with(at, value))))
        for (const [index, result] of results.entries())
          if (Math.abs(after[index] - before[index]) > 0) movers.get(result)!.add(at);
  }
  return movers;
}

/** A script's input is an integer if the writer makes nothing of a quarter. */
function takesIntegers(rig: Rig, at: number): boolean {
  const { data, writer } = rig.wiring;
  if (data[at].type.kind !== 'float' || writer.language !== 'script') return data[at].type.kind !== 'float';
  const [zero, quarter, one, more] = [0, 0.25, 1, 1.25].map((value) =>
    rig.wordsIn(rig.write(data.map((_, each) => (each === at ? value : 0)))).join(),
  );
  return zero === quarter && one === more && zero !== one;
}

/** 255 for an output that reads a byte as a fraction from 0 to 1. */
function largestCode(rig: Rig, output: Port): number | undefined {
  const zeros = rig.wiring.words.map(() => 0n);
  const steps = zeros.flatMap((_, index) =>
    Array.from({ length: 32 }, (_each, bit) => rig.outputsFor(zeros.with(index, 1n << BigInt(bit)))(output)),
  );
  const width = fullScaleWidth(1 / Math.min(...steps.filter((step) => step > 0)));
  return width > 1 && rig.outputsFor(zeros)(output) === 0 ? 2 ** width - 1 : undefined;
}

/** The reader gives a field's raw integer or a float's raw bits, and leaves the rest to its caller. */
function isLeftRaw(rig: Rig, at: number, output: Port): boolean {
  const { data, writer, reader } = rig.wiring;
  const takesBits = ({ op, coding, args }: Gate): boolean =>
    op === 'encode' &&
    coding!.layout.fields[0].kind === 'float' &&
    args.some((arg) => data[at].gates.includes(arg));
  if (
    writer.circuit.some(takesBits) &&
    ![...coneOf(output.gates)].some((gate) => gate.op === 'decode' || isCurve(gate))
  )
    return true;
  return (
    output.type.kind !== 'float' &&
    reader.language !== 'script' &&
    data[at].gates.length > 0 &&
    !takesIntegers(rig, at)
  );
}

/** Undefined if the two sides do not deal in the same kind of value. */
function kindOf(rig: Rig, at: number, output: Port): Pick<Lane, 'whole' | 'factor'> | undefined {
  const { data, writer, words } = rig.wiring;
  const isTyped = writer.language !== 'script';
  if (isLeftRaw(rig, at, output)) return undefined;
  if (isWhole(output.gates[0])) return { whole: data[at].type.kind !== 'float' || !isTyped };
  if (!takesIntegers(rig, at)) return { whole: false };
  // A writer may take raw integers too, as one does that is given the bytes of a colour.
  const factor = largestCode(rig, output);
  const keepsIntegers = SOME_WORDS.every((word) =>
    Number.isInteger(rig.outputsFor(words.map(() => word))(output)),
  );
  return factor !== undefined || keepsIntegers
    ? { whole: true, factor }
    : isTyped
      ? undefined
      : { whole: false };
}

/** The lane at each place of a sample, where that input comes back at all. */
export function lanesOn(rig: Rig): (Lane | undefined)[] {
  const { data, lanes } = rig.wiring;
  const outputs = data.map((port) => lanes.find(([input]) => input === port)?.[1]);
  const movers = moversOf(rig, outputs);
  // Where names and positions say nothing, a result belongs to the one input that moves it.
  const free = [...movers].filter(([port]) => !outputs.includes(port));
  for (const [port, [at, ...more]] of free)
    if (
      movers.get(port)!.size &&
      !more.length &&
      free.every(([other, its]) => other === port || !its.has(at))
    )
      outputs[at] ??= port;
  return outputs.map((output, at) => {
    // An input that is never stored has nothing to come back from.
    const kind =
      output && (data[at].gates.length > 0 || movers.get(output)!.size > 0) && kindOf(rig, at, output);
    return kind ? { ...kind, at, input: data[at], output, movers: movers.get(output)! } : undefined;
  });
}
