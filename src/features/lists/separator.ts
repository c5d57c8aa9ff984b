import { quote } from '../../codec/fieldText';
import { THOUSANDS } from '../paste/numbers';
import type { Separator } from './choices';
import { isCounter } from './likeliest';
import { bareCell, isNumber, realText } from './notation';
import { fillerKind, sampleRows } from './rows';

export interface SeparatorGuess {
  readonly separator: Separator;
  readonly doubt?: string;
}

function partsCells(head: string, separator: Separator): boolean {
  const rows = sampleRows(head, separator).filter(({ cells }) => !fillerKind(cells));
  const numeric = rows.filter(({ cells }) => cells.some(isNumber));
  const parted = numeric.filter(({ cells }) => cells.length > 1).length;
  return (
    parted > 0 &&
    parted * 2 >= numeric.length &&
    parted * 3 >= Math.min(rows.length - 3, head.split(/^\W?\d/m).length)
  );
}

/** Lines such as `4,286,578,943` and `0,5` may be one number or several cells. */
function guessForNumberLines(head: string, separator: Separator): SeparatorGuess {
  const lines = head.split('\n').map(bareCell).filter(Boolean);
  const numbers = lines.filter((line) => /^[-+]?\d/.test(line));
  const mark = separator === 'comma' ? ',' : ' ';
  const whole = numbers.filter((line) => THOUSANDS.test(line) || realText(line));
  const example = whole.find((line) => line.includes(mark));
  if (!example || whole.length < numbers.length * 0.7) return { separator };

  const lengths = new Set(whole.map((line) => line.split(mark).length));
  const header = lines[lines.indexOf(numbers[0]) - 1];
  if (header) return { separator: header.split(mark).length === Math.max(...lengths) ? separator : 'none' };
  const firsts = whole.map((line) => line.split(mark)[0]);
  if (lengths.size === 1 && isCounter(firsts, true)) return { separator };
  const isOneNumber =
    lengths.size > 1 ||
    whole.some(
      (line) => /[, ]0\d|^-0,/.test(line) || (THOUSANDS.test(line) && /^\d(?:\D\d{3}){3}$/.test(line)),
    ) ||
    firsts.filter((first) => first === '0').length > 1;
  return isOneNumber
    ? { separator: 'none', doubt: `${quote(example)} was read as one number, but may be several cells.` }
    : { separator, doubt: `${quote(example)} was read as several cells, but may be one number.` };
}

export function guessSeparator(head: string): SeparatorGuess {
  const inOrder = ['tab', 'semicolon', 'bar', 'comma', 'space'] as const;
  const separator = inOrder.find((candidate) => partsCells(head, candidate)) ?? 'none';
  return separator === 'comma' || separator === 'space'
    ? guessForNumberLines(head, separator)
    : { separator };
}
