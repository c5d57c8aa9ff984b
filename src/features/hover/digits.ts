import type { DigitsFinding } from '../../analysis/findings';
import { printBitRanges } from '../../codec/layoutText';
import type { HoverContext } from './context';
import { dotted, lines, paragraphs, plain, table } from './markdown';

const SUPERSCRIPTS = ['', '', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸'];

/** A place value as powers of 255 and 256 where it is one, as in `255/256²`. */
export function printPlace(place: number): string {
  const power = (base: number, exponent: number): string[] =>
    exponent > 0 ? [`${base}${SUPERSCRIPTS[exponent]}`] : [];
  const exponents = [0, 1, -1, 2, -2, 3, -3, 4, -4];
  for (const odd of exponents)
    for (const even of exponents) {
      if (Math.abs((255 ** odd * 256 ** even) / place - 1) > 1e-6) continue;
      const [over, under] = [1, -1].map((sign) => [...power(255, sign * odd), ...power(256, sign * even)]);
      const divisor = under.length > 1 ? `(${under.join('·')})` : under.join('');
      return (over.join('·') || '1') + (divisor && `/${divisor}`);
    }
  const inverse = Math.round(1 / place);
  return inverse > 1 && Math.abs(inverse * place - 1) < 1e-6
    ? `1/${inverse}`
    : `${Number(place.toPrecision(7))}`;
}

function baseOf({ radices }: DigitsFinding): string {
  const distinct = [...new Set(radices)];
  return `base${distinct.length > 1 ? 's' : ''} ${distinct.join(' and ')}`;
}

export function digitsTitle(finding: DigitsFinding): string {
  return dotted(
    `digits in ${baseOf(finding)}`,
    ...finding.digits.map(({ name, place }) => `${name} × ${printPlace(place)}`),
  );
}

export function digitsHover(finding: DigitsFinding, context: HoverContext): string {
  const { digits, origin, subject, layout, overlapping } = finding;
  const number = subject ? plain(subject) : 'a number';
  const about = [
    origin === 'split'
      ? `The code cuts ${number} into these digits.`
      : 'The code adds a number up from these digits.',
    layout
      ? `Side by side, their bits are ${plain(printBitRanges(layout), 160)}.`
      : 'They are not ranges of bits.',
    overlapping && 'Each keeps the digits after it as a fraction.',
  ];
  return paragraphs(
    lines(`**Digits in ${baseOf(finding)}**`, about.filter(Boolean).join(' ')),
    table([
      ['digit', ...digits.map(({ name }) => plain(name, 16))],
      ['place value', ...digits.map(({ place }) => printPlace(place))],
    ]),
    context.runLink,
  );
}
