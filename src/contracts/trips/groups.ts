import { groupBy } from '../../infer/graph';
import type { Rig, Sample, Source } from './rig';
import { coneOf, varying, type Gate } from './circuit';
import { isCurve, joins } from './gates';
import type { Lane } from './lanes';

/** Lanes that are encoded together, as a normal's are, or one that has a field to itself. */
export interface Group {
  readonly lanes: readonly Lane[];
  /** The writer's gates that depend on these lanes. */
  readonly gates: readonly Gate[];
  /** Either side uses a root, a power or an angle. */
  readonly curved: boolean;
  /** The relative error that the float types on the way may add. */
  readonly noise: number;
  /** The same for a scale and a bias alone. */
  readonly roundoff: number;
}

const ERRORS = { half: { noise: 4e-3, roundoff: 4e-3 }, single: { noise: 8e-6, roundoff: 5e-7 } };

export function withLanes(base: Sample, lanes: readonly Lane[], values: readonly number[]): Sample {
  const sample = [...base];
  lanes.forEach(({ at }, index) => (sample[at] = values[index]));
  return sample;
}

export function valuesOf({ lanes }: Group, sample: Sample): number[] {
  return lanes.map(({ at }) => sample[at]);
}

/** The writer's choices between a whole word and a constant, such as one that stands for none. */
export function exitsOn({ wiring, sources }: Rig): Gate[] {
  const isWord = (gate: Gate): boolean =>
    sources[gate.index].length > 1 && (joins(gate) || (gate.args.length === 1 && isWord(gate.args[0])));
  return wiring.writer.circuit.filter(
    ({ op, args: [, ...sides] }) =>
      op === 'select' && sides.some(({ value }) => value !== undefined) && sides.some(isWord),
  );
}

/** The reader computes it from several parts of the word. */
function isRebuilt({ wiring: { settings } }: Rig, { output }: Lane): boolean {
  const readsWord = (gate: Gate): boolean =>
    [...coneOf([gate])].some((each) => each.op === 'input' && !settings.has(each));
  return [...coneOf(output.gates)].some((gate) =>
    gate.op === 'decode'
      ? gate.coding!.layout.step !== undefined
      : gate.op !== 'or' && [...new Set(varying(gate))].filter(readsWord).length > 1,
  );
}

function groupOf({ wiring, sources }: Rig, lanes: readonly Lane[]): Group {
  const isOwn = (source: Source): boolean => lanes.some(({ at }) => at === source);
  const gates = wiring.writer.circuit.filter(({ index }) => sources[index].some(isOwn));
  const onTheWay = [
    ...gates.filter(({ index }) => sources[index].every(isOwn)),
    ...coneOf(lanes.flatMap(({ output }) => output.gates)),
  ];
  const hasHalves = onTheWay.some(({ type }) => type.kind === 'float' && type.width === 16);
  return { lanes, gates, curved: onTheWay.some(isCurve), ...(hasHalves ? ERRORS.half : ERRORS.single) };
}

/** Leaves out lanes that are encoded together with anything which does not come back, as they cannot be judged. */
export function groupsOn(rig: Rig, lanes: readonly (Lane | undefined)[], exits: readonly Gate[]): Group[] {
  const { wiring, sources } = rig;
  const families = new Map<Source, Set<Source>>(lanes.map((_, at) => [at, new Set([at])]));
  const couple = (members: readonly Source[]): void => {
    const family = new Set(members.flatMap((member) => [...(families.get(member) ?? [member])]));
    for (const member of family) families.set(member, family);
  };
  for (const gate of wiring.writer.circuit)
    if (
      !joins(gate) &&
      !exits.includes(gate) &&
      gate.args.filter(({ index }) => sources[index].length).length > 1
    )
      couple(sources[gate.index]);
  // A reader may rebuild one lane from others, as it does a normal's z. Integers are only ever cut apart.
  for (const lane of lanes) {
    const others =
      lane?.whole === false ? [...lane.movers].filter((at) => at !== lane.at && !lanes[at]?.whole) : [];
    if (others.length && isRebuilt(rig, lane!)) couple([lane!.at, ...others]);
  }
  const judged = lanes.filter((lane) => lane !== undefined);
  return groupBy(judged, ({ at }) => families.get(at))
    .filter((own) => own.length === families.get(own[0].at)!.size)
    .map((own) => groupOf(rig, own));
}
