import { usedRanges, type RecordShape } from '../../codec/record';
import { CHARACTER_WIDTH, escapeXml, GREY, image, PALETTE } from './pictures';

const ROW = 16;
const CELL = 22;
const HEIGHT = 15;
const MARGIN = 40;
/** As many as fit the smallest hover. */
const MOST_ROWS = 8;

interface Row {
  readonly start: number;
  /** Rows before it are left out. */
  readonly skips: boolean;
}

/** The rows in which members start or end. Of a long member, only those are shown. */
function rowsOf({ members, size }: RecordShape): { rows: Row[]; more: boolean } {
  const all = Math.ceil(Math.max(size, (members.at(-1)?.offset ?? 0) + 1) / ROW);
  const rowOf = (byte: number): number => Math.floor(byte / ROW);
  const starting = members.map(({ offset }) => rowOf(offset));
  const indices =
    all <= MOST_ROWS
      ? Array.from({ length: all }, (_, index) => index)
      : [...new Set([...starting, all - 1])].sort((a, b) => a - b);
  const rows = indices.map((index, at) => ({
    start: index * ROW,
    skips: index > (indices[at - 1] ?? -1) + 1,
  }));
  return { rows: rows.slice(0, MOST_ROWS), more: rows.length > MOST_ROWS };
}

/** A record in 16-byte rows. Each member has a colour, and padding is hatched. */
export function recordPicture(record: RecordShape): string {
  const { rows, more } = rowsOf(record);
  const shapes: string[] = [];
  const texts: string[] = [];
  for (const [index, { start, skips }] of rows.entries()) {
    const y = index * (HEIGHT + 1);
    const box = (from: number, to: number, fill: string): void =>
      void shapes.push(
        `<path fill="${fill}" d="M${MARGIN + (from - start) * CELL} ${y}h${(to - from) * CELL - 1}v${HEIGHT}H${MARGIN + (from - start) * CELL}"/>`,
      );
    texts.push(
      `<text x="${MARGIN - 4}" y="${y + 11}" text-anchor="end" fill="${GREY}">${skips ? '&#8943;' : ''}${start}</text>`,
    );
    if (record.size > start) box(start, Math.min(record.size, start + ROW), 'url(#p)');
    record.members.forEach(({ name, offset, shape }, at) => {
      const ranges = usedRanges(shape, offset, start, start + ROW);
      for (const [from, to] of ranges) box(from, to, PALETTE[at % PALETTE.length]);
      if (!ranges.length || (offset < start && !skips)) return;
      const [from, to] = ranges[0];
      const label = Array.from(name)
        .slice(0, Math.floor(((to - from) * CELL - 4) / CHARACTER_WIDTH))
        .join('');
      texts.push(`<text x="${MARGIN + (from - start) * CELL + 3}" y="${y + 11}">${escapeXml(label)}</text>`);
    });
  }
  const height = rows.length * (HEIGHT + 1);
  if (more) texts.push(`<text x="${MARGIN}" y="${height + 7}" fill="${GREY}">&#8943;</text>`);
  const hatching = `<pattern id="p" width="5" height="5" patternUnits="userSpaceOnUse"><path d="M0 5l5-5" stroke="${GREY}"/></pattern>`;
  return image(
    MARGIN + ROW * CELL,
    height + (more ? 9 : 0),
    `${hatching}${shapes.join('')}<g font-family="monospace" font-size="11" fill="#fff">${texts.join('')}</g>`,
  );
}
