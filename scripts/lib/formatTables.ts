import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { APIS, formats } from '../../src/codec/catalogue';
import { printBitRanges } from '../../src/codec/layoutText';
import { ROOT } from './paths';

export const FORMATS_PAGE = path.join(ROOT, 'docs', 'formats.md');

const MARKER = '<!-- The rest of this page is written by `npx tsx scripts/formats-doc.ts`. -->';

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function code(...names: readonly string[]): string {
  return names
    .map((name) => `\`${name.replace(/^(VK_FORMAT_|DXGI_FORMAT_|MTLPixelFormat)|GL_/g, '')}\``)
    .join(', ');
}

/** The page with everything after its marker remade from the catalogue. */
export async function withCurrentTables(page: string): Promise<string> {
  const layouts = formats().map((entry) => [
    code(entry.id),
    `${entry.width}`,
    printBitRanges(entry),
    entry.description,
  ]);
  const names = formats()
    .filter((entry) => APIS.some((api) => entry.names[api].length > 0))
    .map((entry) => [code(entry.id), printBitRanges(entry), ...APIS.map((api) => code(...entry.names[api]))]);
  const parts = [
    page.split(MARKER)[0] + MARKER,
    '## Catalogue',
    table(['Id', 'Width', 'Bits', 'Holds'], layouts),
    '## Names in each API',
    table(['Id', 'Bits', ...APIS], names),
  ];
  return format(parts.join('\n\n'), { ...(await resolveConfig(FORMATS_PAGE)), filepath: FORMATS_PAGE });
}
