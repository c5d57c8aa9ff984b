import { cssColour, displayColour } from '../../codec/colour';
import type { BitRange, Layout } from '../../codec/layout';
import { type NamedRange, partsOf } from './bitRanges';

// An image can't see the theme, so every colour is a mid tone that stands out from light and dark.
export const PALETTE = ['#d9534f', '#2f9449', '#3b82e0', '#9a68d1', '#b87a14', '#1a929c'];
export const GREY = '#888888';
export const CHARACTER_WIDTH = 6.7;

export function image(width: number, height: number, body: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`;
  return `![](data:image/svg+xml;base64,${btoa(svg)})`;
}

/** Also leaves only ASCII, which `btoa` needs. Characters that XML forbids are dropped. */
export function escapeXml(text: string): string {
  return text.replace(/\p{C}/gu, '').replace(/[^\w .]/gu, (character) => `&#${character.codePointAt(0)};`);
}

/** The word's colour over a chequerboard and a space, or nothing if the layout is not a colour. */
export function swatch(layout: Layout, word: bigint): string {
  const colour = displayColour(layout, word);
  if (!colour) return '';
  const chequers =
    colour[3] < 1
      ? '<path d="M0 0h24v12H0" fill="#fff"/><path d="M0 0h6v12h6V0h6v12h6V6H0" fill="#aaa"/>'
      : '';
  return `${image(24, 12, `${chequers}<path d="M0 0h24v12H0z" fill="${cssColour(colour)}" stroke="${GREY}"/>`)} `;
}

interface Diagram {
  readonly width: number;
  /** Drawn in colour, with their bit numbers above. */
  readonly runs: readonly BitRange[];
  /** Named below. */
  readonly parts: readonly NamedRange[];
  readonly colourOf: (run: number) => string;
  /** Digits to write in the cells. */
  readonly word?: bigint;
}

function diagram({ width, runs, parts, colourOf, word }: Diagram): string {
  const cell = width > 32 ? 9 : 14;
  const left = (range: BitRange): number => (width - range.offset - range.width) * cell + 4;
  const centre = (range: BitRange): number => left(range) + (range.width * cell) / 2;
  const stroke = (range: BitRange, y: number): string => `M${left(range)} ${y}h${range.width * cell - 1}`;

  const paths = new Map([[`${GREY}40`, stroke({ offset: 0, width }, 21)]]);
  runs.forEach((run, i) => paths.set(colourOf(i), (paths.get(colourOf(i)) ?? '') + stroke(run, 21)));
  const cells = [...paths].map(([colour, path]) => `<path stroke="${colour}" d="${path}"/>`);

  // Low ends come first, so where two numbers would touch, the field's offset is the one kept.
  const numbered: number[] = [];
  for (const bit of [
    ...runs.map((run) => run.offset),
    ...runs.map((run) => run.offset + run.width - 1),
    0,
    width - 1,
  ]) {
    if (numbered.every((other) => Math.abs(other - bit) * cell > 14)) numbered.push(bit);
  }
  const numbers = numbered.map(
    (offset) => `<text x="${centre({ offset, width: 1 })}" y="9">${offset}</text>`,
  );

  const names = parts.map((part) => {
    const room = Math.floor((part.width * cell) / CHARACTER_WIDTH);
    const name = Array.from(part.name)
      .slice(0, part.name.length > room && room < 3 ? 1 : room)
      .join('');
    return `<text x="${centre(part)}" y="44">${escapeXml(name)}</text>`;
  });
  const underlines = parts.map((part) => `M${left(part) + 1} 32.5h${part.width * cell - 3}`).join('');
  const digits = word?.toString(2).padStart(width, '0');

  return image(
    width * cell + 8,
    parts.length ? 47 : 30,
    `<g stroke-width="16" stroke-dasharray="${cell - 1} 1">${cells.join('')}</g>` +
      `<g font-family="monospace" font-size="10" text-anchor="middle" fill="${GREY}">${numbers.join('')}` +
      `<g font-size="11">${names.join('')}<path stroke="${GREY}" d="${underlines}"/>` +
      (digits
        ? `<text x="${centre({ offset: 0, width }) - 0.5}" y="25" fill="#fff" textLength="${(width - 1) * cell + CHARACTER_WIDTH}">${digits}</text>`
        : '') +
      '</g></g>',
  );
}

export function layoutDiagram(layout: Layout, word?: bigint): string {
  const parts = partsOf(layout);
  return diagram({
    width: layout.width,
    runs: parts,
    parts,
    colourOf: (i) => PALETTE[i % PALETTE.length],
    word,
  });
}

export function maskDiagram(width: number, runs: readonly BitRange[], subject?: Layout): string {
  return diagram({ width, runs, parts: subject ? partsOf(subject) : [], colourOf: () => PALETTE[2] });
}
