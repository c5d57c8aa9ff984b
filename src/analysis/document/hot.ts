import { builtins } from '../../codec/builtins';
import { Sign } from '../../syntax/outline';
import { Char, hashName, Kind, type Scanner } from '../../syntax/scanner';

const OTHER_NAMES =
  'bitcast as_type bit_cast reinterpret pack16 pack32 pack64 unpack8 unpack16 unpack32 bitfieldExtract bitfieldInsert extractBits insertBits extract_bits insert_bits quantizeToF16 setFloat16 f16round Float16Array';
const HOT_TEXT =
  /0[xX]|<<|>>\s*[\w(]|pack(?:[\dUSHFDI_])|[bB]its(?:To|\(|\b(?<=@bits))|bitcast|bitfield|as(?:float|uint|double|_type)|f16t|tof16|[\w)]\s*&\s*[\w(~]|(?<![.\d])\d{5}/;
/** A short count, or one that varies, is more often a step in an index than a field's place. */
const LESSER_COUNT = /=?\s*(?:[0-7]u?\b(?!\s*\+)|\(?\s*(?!k[A-Z]|[iu]?(?:vec|int)\d)[a-z])/y;
const STREAM_OR_TYPE = /\s*(?:["');,{=>]|std::)/y;
const FILTER_MASK = 0xfff;
let hashes: Set<number> | undefined;
const filter = new Uint8Array(FILTER_MASK + 1);

function loadNames(): Set<number> {
  const loaded = new Set([...builtins().map(({ name }) => name), ...OTHER_NAMES.split(' ')].map(hashName));
  for (const hash of loaded) filter[hash & FILTER_MASK] = 1;
  return loaded;
}

export function mayHoldPacking(text: string): boolean {
  return HOT_TEXT.test(text);
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function numberSign({ text, start, end }: Scanner): Sign {
  if (text.charCodeAt(start - 1) === 45 && matchesAt(/(?<=u32(?:\(|\s*=\s*)-)/y, text, start))
    return Sign.Word;
  if (end - start < 2) return Sign.None;
  if (end - start > 3 && matchesAt(/[\d.]+e\+?(?:3[89]|[4-9]\d)/iy, text, start)) return Sign.Word;
  let value = 0;
  let at = start;
  for (let code: Char; (code = text.charCodeAt(at)) >= Char.Zero && code <= Char.Nine; at++)
    value = value * 10 + code - Char.Zero;
  if (value === 0 && matchesAt(/(?<=\/ ?)0\.0*(?!\d)/y, text, start)) return Sign.Packing;
  if (value === 0)
    return matchesAt(/[xb]/iy, text, at) ? (end - start > 5 ? Sign.Word | Sign.Mask : Sign.Mask) : Sign.None;
  if (value > 65000 || (at < end && matchesAt(/[_']/y, text, at)))
    return value === 65535 ? Sign.Word | Sign.Scale : Sign.Word;
  // 256 packs by arithmetic, and 127 is the scale of a signed byte.
  if ((value === 256 || value === 127 || value === 32767) && /[*/%]/.test(text.slice(start - 3, start)))
    return value === 256 ? Sign.Shift | (text[at] === '.' ? Sign.Scale : Sign.None) : Sign.Packing;
  return value >= 15 && (value & (value + 1)) === 0 ? Sign.Scale : Sign.None;
}

function shiftSign({ text, start, end }: Scanner): Sign {
  if (end - start < 2 || text[start + 1] !== text[start]) return Sign.None;
  // `>>` also closes two template lists, and `<<` also writes to a stream.
  const closesTypes =
    text[start] === '>' &&
    text[start - 1] > ' ' &&
    !matchesAt(/\w|\s*\d|\(\d/y, text, end) &&
    end - start === 2 &&
    text[start - 1] !== ')';
  if (closesTypes || matchesAt(STREAM_OR_TYPE, text, end)) return Sign.None;
  return matchesAt(LESSER_COUNT, text, end) ? Sign.Shift : Sign.Packing;
}

/** What a token suggests about the code around it. A false alarm costs only time. */
export function signOf(scanner: Scanner): Sign {
  const { kind, code } = scanner;
  if (kind === Kind.Name) {
    hashes ??= loadNames();
    return filter[code & FILTER_MASK] === 1 && hashes.has(code) ? Sign.Packing : Sign.None;
  }
  if (kind === Kind.Number) return numberSign(scanner);
  const { text, start, end } = scanner;
  if (kind !== Kind.Punctuation)
    return scanner.script && end - start > 8 && mayHoldPacking(text.slice(start, end))
      ? Sign.Word
      : Sign.None;
  switch (code as Char) {
    case Char.Less:
    case Char.Greater:
      return shiftSign(scanner);
    case Char.Ampersand:
      // `T& x` and `&x` are references. A mask has the same spacing on both sides.
      return text[start + 1] !== '&' &&
        (text[start - 1] <= ' ' === text[end] <= ' ' || matchesAt(/\s*[\d~]/y, text, end)) &&
        text[start - 1] !== '('
        ? Sign.Mask
        : Sign.None;
    case Char.Bar:
      return text[start + 1] === '|' ? Sign.None : Sign.Or;
    case Char.Colon:
      return !scanner.script &&
        matchesAt(/\s*\d+\s*[;,]/y, text, end) &&
        !/\?[^\n;]*$/.test(text.slice(Math.max(0, start - 60), start))
        ? Sign.Packing
        : Sign.None;
    default:
      return Sign.None;
  }
}
