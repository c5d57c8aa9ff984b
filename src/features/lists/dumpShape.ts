/** An address, perhaps with a debugger's `<symbol+16>` and a colon. */
const ADDRESS = /^\s*(?:0x)?([\da-f`]{4,17})(?: <[^>]*>)?(:|(?=\s|$))/i;
const GROUP = /^(?:0x)?(?:[\da-f]{2}|[\da-f]{4}|[\da-f]{8}|[\da-f]{16})$/i;

export interface Line {
  readonly address: string;
  readonly colon: boolean;
  readonly rest: string;
}

/** The hex groups on a line. */
interface Groups {
  readonly groupBytes: number;
  readonly groups: number;
  /** Where the groups end after the address. A text column may follow. */
  readonly end: number;
}

/** What every full line of one dump has in common. */
export interface DumpShape extends Groups {
  /** Of the addresses. */
  readonly radix: number;
  /** The index of the first line of data. */
  readonly first: number;
  readonly sample: readonly Line[];
}

export function splitLine(line: string): Line | undefined {
  const match = ADDRESS.exec(line);
  if (!match) return undefined;
  return { address: match[1].replace('`', ''), colon: match[2] === ':', rest: line.slice(match[0].length) };
}

/** WinDbg puts a dash between bytes 7 and 8, and a backtick inside 64-bit values. */
export function groupsOf(rest: string): string[] {
  return rest.replaceAll('`', '').match(/[^\s-]+/g) ?? [];
}

/** The groups on a line, found without knowing the dump's shape. */
function measure({ rest }: Line): Groups | undefined {
  let size = 0;
  let groups = 0;
  let end = 0;
  let gap = 0;
  for (const { 0: token, index } of rest.matchAll(/[^\s-]+/g)) {
    const digits = token.replace('`', '').replace(/^0x/i, '').length;
    size ||= digits;
    const isSetApart = index - end > (groups > 1 ? gap : 1);
    const isText = groups > 0 && isSetApart && rest.slice(index).trimEnd().length === (groups * size) / 2;
    if (isText || digits !== size || !GROUP.test(token.replace('`', '').replaceAll('?', '0'))) break;
    groups++;
    gap = index - end;
    end = index + token.length;
  }
  // What is left must be short enough to be the text column.
  return groups && rest.slice(end).trim().length <= groups * size + 4
    ? { groupBytes: size / 2, groups, end }
    : undefined;
}

/** With one line of data there is no step to go by, so the line itself must look like a dump. */
function looksLikeDump({ address, colon, rest }: Line, { groups, groupBytes, end }: Groups): boolean {
  const isAddress = colon || address.length > groupBytes * 2 || rest.endsWith('|');
  return isAddress && (groups > 1 || rest.slice(end).trim() !== '');
}

/** Offsets beside one column of values, or plain decimals beside two, step as a dump's addresses do. */
function looksLikeTable(lines: readonly Line[], { groups, end }: Groups): boolean {
  if (lines.some(({ colon, rest }) => colon || rest.slice(end).trim().includes('.'))) return false;
  return (
    groups === 1 ||
    lines.every(({ address, rest }) => /^[1-9]\d*(?:\s+(?:0|[1-9]\d*))+\s*$/.test(address + rest))
  );
}

/** A dump is told from a table by its addresses, which go up by the bytes on each line. */
export function findDumpShape(texts: readonly string[]): DumpShape | undefined {
  const found = texts.flatMap((text, at) => {
    const line = splitLine(text);
    return line ? { ...line, at, measured: measure(line), repeats: texts[at + 1]?.trim() === '*' } : [];
  });
  const digits = found.find(({ measured }) => measured)?.address.length;
  const lines = found.slice(
    Math.max(
      found.findIndex(({ address }) => address.length === digits),
      0,
    ),
  );
  const filled = lines.filter(({ rest }) => rest.trim());
  const agreements = (lineBytes: number, radix: number): number =>
    lines.filter(({ address, repeats }, at) => {
      const step = parseInt(lines[at + 1]?.address, radix) - parseInt(address, radix);
      return repeats ? step > lineBytes && step % lineBytes === 0 : step === lineBytes;
    }).length;
  // Any one line may be damaged, or have text that looks like more groups, so each line's shape is tried.
  const candidates = filled.flatMap(({ measured, address }) => {
    const lineBytes = measured ? measured.groups * measured.groupBytes : 0;
    if (!measured || lineBytes < 2) return [];
    // Seven digits are octal from od, or hex from hexdump, which prints 16-bit groups.
    const radixes = address.length === 7 && measured.groupBytes !== 2 ? [8, 16, 10] : [16, 8, 10];
    return radixes.map((radix) => ({ ...measured, radix, score: agreements(lineBytes, radix) }));
  });
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best || looksLikeTable(filled, best)) return undefined;
  const isDump =
    best.score > 0
      ? best.score * 2 >= filled.length - 1
      : filled.length === 1 && looksLikeDump(lines[0], best);
  return isDump ? { ...best, first: lines[0].at, sample: filled } : undefined;
}
