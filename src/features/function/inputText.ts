import { decode } from '../../codec/decode';
import { parseComponent } from '../../codec/encode';
import { storageWidth } from '../../codec/fieldText';
import { format } from '../../codec/catalogue';
import type { Layout } from '../../codec/layout';
import { layoutLabel } from '../../codec/layoutText';
import { bracketed, hex, printComponents, shortest } from '../../codec/print';
import type { Scalar } from '../../program/operations';
import { asType } from '../../run/compute';
import { BIGINT, BOOL, DOUBLE, type ScalarType } from '../../syntax/scalarType';
import { counted } from '../lists/list';
import { readPasted, wordIn, type Reading, type WordReading } from '../paste/read';
import { attempt, integerOf, Unreadable } from '../paste/reading';
import { lanesOf, type Given, type Input } from './inputs';
import { MISSING } from './scriptShapes';

export interface Choice {
  readonly label: string;
  readonly given: Given;
}

/** What some text means as an input, likelier first, or else why it means nothing. */
export type Entry = { readonly choices: readonly Choice[]; readonly error?: string };

export interface ReadingContext {
  readonly named: Readonly<Record<string, string>>;
  /** The input is a word in this layout, so a vector can be packed into it. */
  readonly layout?: Layout;
}

export function printLane(value: Scalar, type: ScalarType, inHex: boolean = false): string {
  if (type.kind === 'bool') return value ? 'true' : 'false';
  const suffix = type === BIGINT ? 'n' : '';
  const isWord = inHex && (typeof value === 'bigint' || (Number.isInteger(value) && value >= 0));
  if (!isWord) return typeof value === 'bigint' ? `${value}${suffix}` : shortest(value, type.width === 64);
  const width = type === DOUBLE ? 32 : type.width;
  return (
    hex(type.abstract || type === DOUBLE ? BigInt(value) : BigInt.asUintN(width, BigInt(value)), width) +
    suffix
  );
}

/** Text that is read back as the same value. */
export function printGiven({ type, lanes, holder, names }: Given, inHex: boolean = false): string {
  const texts = lanes.map((lane) => printLane(lane, type, inHex && !(type.abstract && lane < 0)));
  if (names) return `{ ${texts.map((text, lane) => `${names[lane]}: ${text}`).join(', ')} }`;
  if (holder) return `${holder === 'Array' ? '' : `${holder} `}[${texts.join(', ')}]`;
  return texts.length ? bracketed(texts) : '';
}

/** A decimal as a value of a type. An integer's bits may be given as signed or as unsigned. */
function laneOf(text: string, type: ScalarType): Scalar {
  const value = parseComponent(text);
  if (type.kind === 'float') return asType(Number(value), type)!;
  if (!Number.isInteger(Number(value))) throw new Unreadable(`${text} is not a whole number.`);
  const integer = BigInt(value);
  const width = type.kind === 'bool' ? 1 : type.width;
  if (type !== BIGINT && (integer >= 1n << BigInt(width) || integer < -(1n << BigInt(width - 1))))
    throw new Unreadable(
      type.kind === 'bool' ? 'Type true or false.' : `${text} does not fit in ${width} bits.`,
    );
  return asType(integer, type)!;
}

const FLOAT_FORMATS = { 16: 'float16', 32: 'float32', 64: 'float64' } as const;

type Components = readonly [label: string, components: readonly string[]];

/** The ways in which a word can give the components that are wanted. */
function componentsOfWord(
  reading: WordReading,
  type: ScalarType,
  count: number,
  named?: Layout,
): Components[] {
  const { label, word, spelledBits } = reading;
  const number: Components = [label, [`${integerOf(reading)}`]];
  if (named && type.kind === 'float')
    return [
      [
        `${label}, as ${layoutLabel(named)}`,
        type.width === 64 ? decode(named, word).map(String) : printComponents(named, word),
      ],
    ];
  if (count > 1 && type.kind === 'int' && storageWidth(spelledBits ?? reading.width) === count * type.width) {
    const lanes = Array.from({ length: count }, (_, lane) =>
      BigInt.asUintN(type.width, word >> BigInt(lane * type.width)),
    );
    return [[`${label}, low lane first`, lanes.map(String)]];
  }
  if (type.kind !== 'float' || spelledBits !== type.width) return [number];
  const bits = format(FLOAT_FORMATS[type.width as keyof typeof FLOAT_FORMATS]);
  return [[`${label}, as the bits of a float`, printComponents(bits, word)], number];
}

function componentsOf(
  reading: Reading,
  type: ScalarType,
  count: number,
  named?: Layout,
  own?: Layout,
): Components[] {
  if (reading.kind === 'word') return componentsOfWord(reading, type, count, named);
  const { label, components, colour } = reading;
  const layout = named ?? (components.length > 1 ? own : undefined);
  if (layout && count === 1 && (type.kind === 'int' || own)) {
    const packed = wordIn(reading, layout);
    if ('error' in packed) throw new Unreadable(packed.error);
    return [[`${label}, packed as ${layoutLabel(layout)}`, [`${packed.word}`]]];
  }
  if (!colour) return [[label, components]];
  const channels = [...components, '1'].slice(0, count === 3 || count === 4 ? count : components.length);
  return [
    [label, type.kind === 'float' ? channels : channels.map((each) => `${Math.round(Number(each) * 255)}`)],
  ];
}

/** The type and the form that a script's input takes from how it is written. */
function scriptForm(text: string, usual: Given): Omit<Given, 'lanes'> {
  const big = /\dn\b|^Big/.test(text) || /^0x[\da-f]+n$/i.test(text) || usual.type === BIGINT;
  const type = /^\W*(?:true|false)/.test(text) ? BOOL : big ? BIGINT : DOUBLE;
  const names = text.startsWith('{') ? [...text.matchAll(/([\p{L}_$][\p{L}\w$]*)["']?\s*[:=]/gu)] : [];
  if (names.length) return { type, names: names.map(([, name]) => name) };
  const holder = /^(?:new )?(\w*Array(?:Buffer)?|DataView)\b/.exec(text)?.[1];
  if (holder) return { type, holder };
  return { type, names: usual.names, holder: usual.holder ?? (text.startsWith('[') ? 'Array' : undefined) };
}

function scriptGiven(form: Omit<Given, 'lanes'>, lanes: readonly Scalar[]): Given {
  const { type, holder, names } = form;
  if (names?.length === lanes.length) return { type, lanes, names };
  return { type, lanes, holder: holder ?? (lanes.length > 1 ? 'Array' : undefined) };
}

/** A script's value without the names of its members or of its holder, which `scriptForm` has read. */
function scriptLanes(text: string): string {
  return text
    .replace(/^(?:new )?(?:\w*Array(?:Buffer)?|DataView)\b\s*(?:\((.*)\)$)?/s, '$1')
    .replace(/["']?[\p{L}_$][\p{L}\w$]*["']?\s*[:=](?=.*\}$)/gsu, '');
}

/** The converter takes `0x10, 0x20` for bytes in memory. Where several lanes are wanted, they are a word each. */
function wordsAsLanes(text: string, type: ScalarType): Components[] {
  const cells = text.replace(/^[\w<>:]*\s*[([{](.*)[)\]}]$/s, '$1').match(/[^\s,]+/g) ?? [];
  if (cells.length < 2 || !cells.some((cell) => /^0x/i.test(cell))) return [];
  const lanes = cells.map((cell) => {
    const [reading] = readPasted(cell).readings;
    return reading && componentsOf(reading, type, 1)[0][1];
  });
  return lanes.every((lane) => lane?.length === 1) ? [['a word for each lane', lanes.flat()]] : [];
}

/** Every way in which the text gives components, likelier first. */
function waysOf(
  text: string,
  type: ScalarType,
  count: number,
  { named, layout }: ReadingContext,
): (Components | Unreadable)[] {
  const { readings, layouts, error } = readPasted(text, named);
  // Digits with no prefix are a float's value, and not hex.
  const isDecimal = !layout && type.kind !== 'int' && /^[-+]?\d[\d.e]*f?$/.test(text);
  const ways = readings
    .filter(({ kind, label }) => !isDecimal || kind === 'vector' || label === 'decimal')
    .flatMap<Components | Unreadable>((reading) =>
      attempt(() => componentsOf(reading, type, count, layouts.at(0), layout)),
    );
  const lanes = wordsAsLanes(text, type);
  const all = count === 1 && !/^[[{]/.test(text) ? [...ways, ...lanes] : [...lanes, ...ways];
  return all.length ? all : [new Unreadable(error ?? 'Type a value.')];
}

/** Reads whatever the converter reads, as a value for one input. */
export function readInput(
  { type: declared, usual, name }: Input,
  typed: string,
  context: ReadingContext,
): Entry {
  const text = typed.trim();
  const flat = lanesOf(declared);
  const form = flat ?? scriptForm(text, usual);
  const { type } = form;
  if (!flat && /^(?:undefined)?$/.test(text)) return { choices: [{ label: 'undefined', given: MISSING }] };
  if (!flat && /\[\s*\]\)?$/.test(text))
    return { choices: [{ label: 'empty', given: scriptGiven(form, []) }] };
  const count = flat?.count ?? usual.lanes.length;
  const givenOf = (components: readonly string[]): Given => {
    const lanes = components.map((component) => laneOf(component, type));
    if (!flat) return scriptGiven(form, lanes);
    if (lanes.length !== 1 && lanes.length !== count)
      throw new Unreadable(`${name} takes ${counted(count, 'value')}, not ${lanes.length}.`);
    return { type, lanes: Array.from({ length: count }, (_, lane) => lanes[lane] ?? lanes[0]) };
  };
  const numbers = (flat ? text : scriptLanes(text)).replace(/\btrue\b/g, '1').replace(/\bfalse\b/g, '0');
  const outcomes = waysOf(numbers, type, count, context).map((way) =>
    way instanceof Unreadable ? way : attempt(() => ({ label: way[0], given: givenOf(way[1]) })),
  );
  const all = outcomes.filter((outcome): outcome is Choice => !(outcome instanceof Unreadable));
  const printed = all.map(({ given }) => printGiven(given));
  const choices = all.filter((_, index) => printed.indexOf(printed[index]) === index);
  return choices.length ? { choices } : { choices, error: (outcomes[0] as Unreadable).message };
}
