import { coneOf, type Gate } from './circuit';
import { isWhole } from './gates';
import { byLane, isSamePort, vectorsOf, type PortPair } from './ports';
import { isHostLanguage, type Side } from './sides';

/** The way from a writer's outputs to a reader's inputs. */
export interface Carrier {
  readonly words: readonly PortPair[];
  /** 255 if the words are bytes that a texture or an attribute turns into fractions on the way, and otherwise 1. */
  readonly divisor: number;
}

/** A script's numbers have no type, so only how they are made shows whether they are integers. */
function carries(writer: Side, reader: Side, [given, taken]: PortPair): boolean {
  if (reader.language === 'script')
    return isWhole(given.gates[0]) || writer.language === 'script' || !taken.cuts.length;
  if (taken.type.kind === 'float') return writer.language === 'script' || given.type.kind === 'float';
  if (writer.language === 'script')
    return given.type.kind === 'int' || [...coneOf(given.gates)].some(isWhole);
  return given.type.kind !== 'float';
}

/** A host's several integers reach a shader's floats as a texel or an attribute, which may be normalised. */
function mayBeTexel(writer: Side, reader: Side, words: readonly PortPair[]): boolean {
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
function linksOf(writer: Side, reader: Side): PortPair[] | undefined {
  const stored = writer.outputs.filter(({ name }) => name);
  const named = reader.inputs.flatMap((port) =>
    stored.filter((own) => isSamePort(own, port)).map((own): PortPair => [own, port]),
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

/** Undefined if their types do not fit. */
export function carrierBetween(writer: Side, reader: Side): Carrier | undefined {
  const words = linksOf(writer, reader);
  if (!words?.some(([{ gates }]) => gates[0].value === undefined)) return undefined;
  if (mayBeTexel(writer, reader, words))
    return expectsFractions(reader) ? { words, divisor: 255 } : undefined;
  return words.every((word) => carries(writer, reader, word)) ? { words, divisor: 1 } : undefined;
}
