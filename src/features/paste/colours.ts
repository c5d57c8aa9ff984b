import { quote } from '../../codec/fieldText';
import { decimalText } from './numbers';
import { Unreadable, vector, type VectorReading } from './reading';

export function colour(label: string, shares: readonly number[]): VectorReading {
  return { ...vector(label, shares.map(String)), colour: true };
}

function hashColour(digits: string): VectorReading {
  if (!/^(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(digits)) {
    throw new Unreadable('A # colour has 3, 4, 6 or 8 hex digits.');
  }
  const bytes = (digits.length < 6 ? digits.replace(/./g, '$&$&') : digits).match(/../g)!;
  return colour(
    'colour',
    bytes.map((byte) => parseInt(byte, 16) / 255),
  );
}

function functionColours(inside: string): VectorReading[] {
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
    css.map((share) => Math.min(Math.max(share, 0), 1)),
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

export function colourReadings(text: string): VectorReading[] | undefined {
  if (text[0] === '#') return [hashColour(text.slice(1))];
  const call = /^rgba? ?\(([^=:]*)\)$/i.exec(text);
  return call ? functionColours(call[1]) : undefined;
}
