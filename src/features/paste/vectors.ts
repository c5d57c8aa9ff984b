import { quote } from '../../codec/fieldText';
import { colour } from './colours';
import { componentText, withRealDivision } from './expressions';
import { decimalText, numberText, withDecimalPoint } from './numbers';
import { type Reading, Unreadable, vector, type VectorReading } from './reading';
import { pairReadings } from './words';

/** A type's name, if any, then one pair of brackets around the rest. */
const WRAPPED = /^(?:new )?([a-z_][\w.:]*(?:<[^>]*>)?|)(?:\(\d+\)|\[\d*\])? ?[([{<](.*)[)\]}>]$/is;
const VECTOR_TYPE =
  /vec|array|colou?r|rgb|quat|tuple|tensor|(?:float|half|fixed|double|int|char|short|long|real|_t)[234]/i;
const MEMBER = /(?:\.?([a-z_]\w*)|\[\d+\]|\d+)"? ?[=:] ?/gi;

/** Splits at separators that are outside brackets. A trailing separator is allowed. */
function split(text: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
    if (depth === 0 && separator.test(character)) parts.push('');
    else parts[parts.length - 1] += character;
  }
  const trimmed = parts.map((part) => part.trim());
  return trimmed.at(-1) ? trimmed : trimmed.slice(0, -1);
}

/** Spaces part components, except around an operator. */
function splitAtSpaces(text: string): string[] {
  return /[-+*/%&|^<>?:]\s|\s[*/%&|^<>]/.test(text) ? [text] : split(text, /\s/).filter(Boolean);
}

/** The inside of a vector's brackets, with its type's name. */
function unwrap(text: string): { type: string; inside: string } | undefined {
  const [, type, inside] = WRAPPED.exec(text) ?? [];
  if (inside === undefined || (type && !VECTOR_TYPE.test(type) && !/[=:]/.test(inside))) return undefined;
  // In `(1 << 4) | (2)` the first bracket does not match the last.
  return split(`(${inside})`, /[)\]}]/).length === 1 ? { type, inside: inside.trim() } : undefined;
}

/** Repeats a lone argument as shading languages do, and checks the count against the type's name. */
function sized(type: string, parts: string[]): string[] {
  const count = Number(/(?<!\d)[234](?!\d)/.exec(type)?.[0] ?? parts.length);
  if (parts.length === 1) return Array<string>(count).fill(parts[0]);
  if (parts.length !== count) throw new Unreadable(`${type} takes ${count} components, not ${parts.length}.`);
  return parts;
}

function flatten(parts: string[]): string[] {
  return parts.flatMap((part) => {
    if (!part) throw new Unreadable('A component is missing between two separators.');
    const inner = unwrap(part);
    const nested = inner ? split(inner.inside, /,/) : [];
    return inner && (inner.type || nested.length > 1) ? sized(inner.type, flatten(nested)) : [part];
  });
}

/** A debugger's `{x=0.2 y=0.4}`. Unions repeat a lane under several names, and some types list blue first. */
function namedVector(text: string): VectorReading | undefined {
  const [before, ...pieces] = text
    .replace(/[{}"]/g, ' ')
    .replace(/\bis\w+: true/, '')
    .split(MEMBER);
  if (before.trim() || !pieces.length) return undefined;
  const names: string[] = [];
  const values: string[] = [];
  const lanes: string[] = [];
  let isLanes = true;
  for (let index = 0; index < pieces.length; index += 2) {
    const cell = pieces[index + 1].trim().replace(/\s*[,;]$/, '');
    if (!cell) continue;
    const name = pieces[index] ?? '';
    const value = componentText(withDecimalPoint(cell));
    const lane = /^_?\w$/.test(name) ? 'xyzwrgbastpq'.indexOf(name.at(-1)!.toLowerCase()) : -1;
    isLanes &&= lane >= 0 && (lanes[lane % 4] ??= value) === value;
    names.push(name);
    values.push(value);
  }
  if (!values[0]) return undefined;
  const isWhole = isLanes && lanes.filter(Boolean).length === lanes.length;
  return isWhole ? vector('vector', lanes) : { ...vector('vector', values), names };
}

/** The ways in which a list splits into components, likelier first. */
function splits(text: string, isCode: boolean): [label: string, parts: string[]][] {
  const atCommas = (): string[] => split(text, /[,;]/).flatMap((part) => (part ? splitAtSpaces(part) : ''));
  const separator = /;/.test(text) ? /;/ : /\s/;
  const cells = split(text.replace(/,\s+/g, ' '), separator).filter(Boolean).flatMap(splitAtSpaces);
  const pointed = cells.map(withDecimalPoint);
  const hasDecimalCommas = pointed.join() !== cells.join() && pointed.every(decimalText);
  if (isCode || !hasDecimalCommas) return [['vector', atCommas()]];
  const decimals: [string, string[]] = ['decimal comma', pointed];
  if (/[;\t.]|,0\d/.test(text)) return [decimals];
  const list: [string, string[]] = ['vector', atCommas()];
  return cells.length > 1 || /^-?0,\d*[1-9]/.test(text) ? [decimals, list] : [list, decimals];
}

/** Whole numbers may also be a colour's bytes, or the two halves of a double. */
function withIntegerReadings(reading: VectorReading, type: string): Reading[] {
  const { values, components } = reading;
  if (!components.every((text) => /^-?\d+$/.test(text))) return [reading];
  const largest = Math.max(...values);
  const smallest = Math.min(...values);
  if (values.length === 2 && largest < 2 ** 32 && smallest >= -(2 ** 31)) {
    const [first, second] = components.map((text) => BigInt.asUintN(32, BigInt(text)));
    const isUnsigned = /^u(?:vec|int)2|vec2(?:u|<u32)/.test(type);
    const pair = pairReadings(first, second, isUnsigned);
    if (Math.max(largest, -smallest) > 0xffff && (isUnsigned || !type)) return [...pair, reading];
    return isUnsigned ? [reading, ...pair] : [reading];
  }
  const isFloatType = /^(?!.*colou?r)(?:d?vec(?!\d[iu])|.*(?:float|half|vector))/i.test(type);
  if (isFloatType || values.length < 3 || values.length > 4 || smallest < 0 || largest < 2 || largest > 255) {
    return [reading];
  }
  const shares = values.map((value) => value / 255);
  return [reading, colour('colour, 0–255', shares)];
}

/** Text with several components, or with a vector's type or brackets. Other text has no reading here. */
export function vectorReadings(text: string): Reading[] {
  // `vec3(255, 128, 0) / 255.0` scales each component.
  const [, operand, operator, factor] = /^(.+\)) ?([*/]) ?(\d+\.?\d*|\.\d+)f?$/.exec(text) ?? [];
  if (operand && /^(?:vec|float|half)\df?$/.test(unwrap(operand)?.type ?? '')) {
    const by = parseFloat(factor);
    const { values } = vectorReadings(operand)[0] as VectorReading;
    return [
      vector(
        'vector',
        values.map((value) => numberText(operator === '*' ? value * by : value / by)),
      ),
    ];
  }
  const { type, inside } = unwrap(text) ?? { type: '', inside: text };
  if (/\.{3}|…/.test(inside))
    throw new Unreadable('The value is cut short at "...". Expand it and copy it again.');
  const named = namedVector(inside);
  if (named) return withIntegerReadings(named, type);
  if (!inside) throw new Unreadable(`${quote(text)} has no components.`);
  return splits(inside, /^[a-z]/.test(type)).flatMap(([label, cells], _, all) => {
    const parts = sized(type, flatten(cells.filter((cell) => !/^(?:dtype|device)=/.test(cell))));
    if (parts.length === 1 && label === 'vector' && !type && !/^[[{]/.test(text)) return [];
    const real = parts.map(withRealDivision);
    const reading = vector(label, real.map(componentText));
    if (real.join() === parts.join()) return all.length > 1 ? [reading] : withIntegerReadings(reading, type);
    return [{ ...reading, label: 'fractions' }, vector('integer division', parts.map(componentText))];
  });
}
