import { builtins } from '../../codec/builtins';
import { Char, hashName, Kind, type Scanner } from '../../syntax/scanner';

const OTHER_NAMES =
  'bitcast as_type bit_cast reinterpret pack16 pack32 pack64 unpack8 unpack16 unpack32 bitfieldExtract bitfieldInsert extractBits insertBits extract_bits insert_bits quantizeToF16';
const FILTER_MASK = 0xffff;
const HOT_TEXT = /0[xX]|<<|>>\s?[\w(]|pack|[bB]its|bitcast|[\w)] ?& ?[\w(~]|\d{5}/;
let filter: Uint8Array | undefined;

function buildFilter(): Uint8Array {
  const table = new Uint8Array(FILTER_MASK + 1);
  for (const name of [...builtins().map((builtin) => builtin.name), ...OTHER_NAMES.split(' ')])
    table[hashName(name) & FILTER_MASK] = 1;
  return table;
}

export function mayHoldPacking(text: string): boolean {
  return HOT_TEXT.test(text);
}

function isDigit(code: Char): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

function isHotNumber({ text, start, end }: Scanner): boolean {
  const length = end - start;
  if (length < 3) return false;
  if (text.charCodeAt(start) === 48) return /[xb]/i.test(text[start + 1]);
  let digits = 0;
  while (digits < length && isDigit(text.charCodeAt(start + digits))) digits++;
  // 256 packs by arithmetic, and 127 is the scale of a signed byte.
  const operator =
    digits === 3 && (text.startsWith('256', start) || text.startsWith('127', start))
      ? text.slice(start - 2, start)
      : '';
  return (
    digits >= 5 ||
    /[*/%]/.test(operator) ||
    (length >= 7 && /[_']/.test(text[start + digits] ?? '')) ||
    (length > 2 && /^e\+?[5-9]/.test(text.slice(start + digits, end)))
  );
}

/** Whether a token is a sign of packing code. A false alarm costs only time. */
export function isHot(scanner: Scanner): boolean {
  const { kind, text, start, end } = scanner;
  if (kind === Kind.Name) return (filter ??= buildFilter())[scanner.code & FILTER_MASK] === 1;
  if (kind === Kind.Number) return isHotNumber(scanner);
  if (kind === Kind.String || kind === Kind.StringOpen)
    return scanner.script && end - start > 8 && mayHoldPacking(text.slice(start, end));
  const code: Char = scanner.code;
  if (code === Char.Less || code === Char.Greater) {
    if (end - start < 2 || text[start + 1] !== text[start]) return false;
    // `>>` also closes two template lists, and `<<` also writes to a stream.
    return code === Char.Less
      ? !/^\s*(?:"|std::)/.test(text.slice(end, end + 8))
      : /\s/.test(text[start - 1]) ||
          /^(?:=|\s*\d|[\w(])/.test(text.slice(end - 1, end + 3).replace('>', ''));
  }
  // `T& x` and `&x` are references. A mask has the same spacing on both sides.
  if (code === Char.Ampersand)
    return (
      text[start + 1] !== '&' &&
      (text[start - 1] === ' ') === (text[end] === ' ') &&
      text[start - 1] !== '(' &&
      text[end] !== '>'
    );
  return code === Char.Colon && !scanner.script && /^\s*\d+\s*[;,]/.test(text.slice(end, end + 8));
}
