import {
  colorsNamed,
  modeHsl,
  modeHwb,
  modeLab,
  modeLch,
  modeOklab,
  modeOklch,
  modeRgb,
  parse,
  useMode,
} from 'culori/fn';
import { quote } from '../../codec/fieldText';
import { clamp } from '../../codec/integers';
import { decimalText } from './numbers';
import { Unreadable, vector, type Reading, type VectorReading } from './reading';
import { literalReadings } from './words';

const toRgb = useMode(modeRgb);
for (const mode of [modeHsl, modeHwb, modeLab, modeLch, modeOklab, modeOklch]) useMode(mode);

export function colour(label: string, shares: readonly number[]): VectorReading {
  return { ...vector(label, shares.map(String)), colour: true };
}

/** Red, green and blue are rounded to bytes, as a browser shows them. */
function cssColour(text: string, problem: string): VectorReading {
  const parsed = toRgb(parse(text.toLowerCase()));
  if (!parsed) throw new Unreadable(problem);
  const { r, g, b, alpha } = parsed;
  const shares = [r, g, b].map((share) => Math.round(Math.fround(clamp(share, 0, 1) * 255)) / 255);
  return colour('colour', alpha === undefined ? shares : [...shares, alpha]);
}

function rgbColours(inside: string): VectorReading[] {
  const parts = inside.trim().split(/\s*[,/]\s*|\s+/);
  if (parts.length < 3 || parts.length > 4) throw new Unreadable('rgb() and rgba() take 3 or 4 numbers.');
  const numbers = parts.map((part) => {
    const value = Number(decimalText(part.replace(/%$/, '')));
    if (Number.isNaN(value)) throw new Unreadable(`${quote(part)} is not a number.`);
    return value;
  });
  const css = numbers.map((value, lane) => value / (parts[lane].endsWith('%') ? 100 : lane < 3 ? 255 : 1));
  const clamped = colour(
    'CSS colour',
    css.map((share) => clamp(share, 0, 1)),
  );
  if (inside.includes('%')) return [clamped];
  // Engines print `RGBA(1.000, 0.000, 0.502, 1.000)` and `RGBA(255, 0, 128, 255)`, which CSS reads otherwise.
  if (numbers[3] > 1) {
    const shares = numbers.map((value) => value / 255);
    return [colour('colour, 0–255', shares), clamped];
  }
  if (numbers.some((value) => value > 1)) return [clamped];
  const unit = colour('colour, 0–1', numbers);
  return parts.slice(0, 3).join().includes('.') ? [unit, clamped] : [clamped, unit];
}

/** The one argument of `new THREE.Color(…)` and its like: a CSS colour in quotes, or 0xRRGGBB. */
function constructedColours(type: string, argument: string): Reading[] | undefined {
  const quoted = /^(["'`])(.*)\1$/.exec(argument)?.[2];
  if (quoted !== undefined)
    return colourReadings(quoted.trim()) ?? [cssColour(quoted, `${quote(quoted)} is not a CSS colour.`)];
  // Outside three.js, `Color(1)` fills every channel.
  const bases = type.startsWith('THREE.') ? /^(?:0x\w+|[1-9]\d*|0)$/i : /^0x\w+$/i;
  const label = /^0x/i.test(argument) ? 'hex' : 'decimal';
  const reading = bases.test(argument) && literalReadings(argument).find((each) => each.label === label);
  if (!reading) return undefined;
  // Libraries disagree about where a fourth byte goes.
  if (reading.word > 0xffffffn || (reading.spelledBits ?? 0) > 24) return [reading];
  return colourReadings(`#${reading.word.toString(16).padStart(6, '0')}`);
}

export function colourReadings(text: string): Reading[] | undefined {
  if (text[0] === '#') return [cssColour(text, 'A # colour has 3, 4, 6 or 8 hex digits.')];
  if (/^transparent$/i.test(text) || Object.hasOwn(colorsNamed, text.toLowerCase()))
    return [cssColour(text, '')];
  const [, name, inside] = /^(?:new )?([\w.:]+)(?:\(\)\.set\w*)? ?\(([^=:]*)\)$/.exec(text) ?? [];
  if (!name) return undefined;
  if (/^rgba?$/i.test(name)) return rgbColours(inside);
  if (/^(?:hsla?|hwb|(?:ok)?l(?:ab|ch))$/i.test(name)) {
    return [
      cssColour(
        `${name}(${inside.trim()})`,
        `${quote(text)} is not a CSS colour, such as hsl(330, 100%, 50%).`,
      ),
    ];
  }
  return /colou?r/i.test(name) ? constructedColours(name, inside.trim()) : undefined;
}
