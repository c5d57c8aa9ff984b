import { builtins } from '../codec/builtins';
import { Char, hashName, Kind, type Scanner } from '../syntax/scanner';

// The speed filter. Every finding needs one of these tokens, in its own unit or in one that this unit uses.

const OTHER_NAMES = [
  'bitcast as_type bit_cast reinterpret reinterpret_cast memcpy union pack16 pack32 pack64 unpack8 unpack16 unpack32',
  'bitfieldExtract bitfieldInsert extractBits insertBits extract_bits insert_bits quantizeToF16',
  'ArrayBuffer SharedArrayBuffer DataView buffer setFloat16 f16round Float16Array bitAnd bitOr bitXor shiftLeft shiftRight FLT_MAX DBL_MAX numeric_limits',
];
const SIGN_IN_TEXT =
  /0[xX]|<<|>>|[^&]&[^&]|[^|]\|[^|]|pack(?:[\dUSHFDI_])|[bB]it(?:s|cast|field)|as(?:float|uint|double|_type)|f16|F16|\d{5}|127|25[56]|511|1023|2047|4095|8191|0\.00|\/ ?0|\b(?:struct|uniform|buffer)\s+\w+\s*\{|\bvar<[us]|@vertex\b|(?:\bconst|#define)\s+(?:u?int\s+)?[A-Z][A-Z\d]*_\w+[\s:=]+(?:[iu]32\s*=\s*)?\d+u?\s*[;\n]/;
/** The least number that can be a scale or a place value where no bit operator is near. */
const LEAST_SCALE = 127;
/** Above this, a number may be a place value, or too large for a half. */
const LEAST_WORD = 60_000;
const BUFFER = hashName('buffer');
const FILTER_MASK = 0xfff;
let hashes: Set<number> | undefined;
const filter = new Uint8Array(FILTER_MASK + 1);

function loadNames(): Set<number> {
  const loaded = new Set(
    [...builtins().map(({ name }) => name), ...OTHER_NAMES.join(' ').split(' ')].map(hashName),
  );
  for (const hash of loaded) filter[hash & FILTER_MASK] = 1;
  return loaded;
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** The 2 of `2 ** n` or of `pow(2, n)`. */
const POWER_OF_TWO = /(?<=pow\(\s*)(?:0x0*)?2\b|(?:0x0*)?2[.0n]*\s*\*\*/iy;

/** A word, a scale or its reciprocal, a place value, or what WGSL may refuse as a constant. */
function isTelling({ text, start, end, script }: Scanner): boolean {
  if (text[start - 1] === '-' && matchesAt(/(?<=u32(?:\(|\s*=\s*)-)/y, text, start)) return true;
  if ((text[start] === '2' || text[start] === '0') && matchesAt(POWER_OF_TWO, text, start)) return true;
  if (end - start < 3) return text[start] === '0' && matchesAt(/(?<=\/ ?)0/y, text, start);
  const written = text.slice(start, end);
  const inHex = written[1] === 'x' || written[1] === 'X';
  if ((inHex && written.length > 7) || /^0[bo]|['_]/i.test(written)) return true;
  const value = inHex ? Number.parseInt(written, 16) : Number.parseFloat(written);
  if (value === 0) return matchesAt(/(?<=\/ ?)0/y, text, start);
  const isPlaceValue = value >= LEAST_SCALE && Number.isInteger(Math.log2(value));
  if (
    isPlaceValue &&
    (written.includes('.') || matchesAt(/(?<=[*/%]=?\s*)/y, text, start) || matchesAt(/\s*\*/y, text, end))
  )
    return true;
  if (!script && written.includes('.') && (value === 15 || value === 31 || value === 63)) return true;
  const scale = value < 1 ? 1 / value : value;
  const nearWhole = Math.round(scale);
  const isScale = nearWhole >= LEAST_SCALE && (nearWhole === 256 || !(nearWhole & (nearWhole + 1)));
  return value > LEAST_WORD || (scale < 2 ** 31 && isScale && Math.abs(scale / nearWhole - 1) < 1e-3);
}

function isBitOperator({ text, start, end, code, script }: Scanner): boolean {
  const doubled = text[start + 1] === text[start];
  switch (code as Char) {
    case Char.Less:
      return doubled && !matchesAt(/\s*(?:"|std::)/y, text, end);
    case Char.Greater:
      // `>>` also closes two template lists.
      return doubled && !matchesAt(/\s*[);,{=>]/y, text, end);
    case Char.Ampersand:
      return !doubled && !matchesAt(/(?<=(?:[(,=[{?]|\breturn) ?)&|&\s*[,)>]/y, text, start);
    case Char.Bar:
      return !doubled && !(script && matchesAt(/\s*(?:null|undefined|['"])/y, text, end));
    case Char.Caret:
      return true;
    case Char.Colon:
      return (
        !script &&
        !doubled &&
        matchesAt(/\s*\w+\s*[;,]/y, text, end) &&
        !/[?)][^\n;]*$/.test(text.slice(Math.max(0, start - 60), start)) &&
        !matchesAt(/\s*(?:SV_|[A-Z]+\d?\s*[;,]|[a-z])/y, text, end)
      );
    default:
      return false;
  }
}

/** Whether a token may belong to code that packs. A false alarm costs only time. */
export function signOf(scanner: Scanner): boolean {
  const { kind, code, text, start, end } = scanner;
  if (kind === Kind.Number) return isTelling(scanner);
  if (kind === Kind.Punctuation) return isBitOperator(scanner);
  if (kind !== Kind.Name)
    return scanner.script && end - start > 8 && SIGN_IN_TEXT.test(text.slice(start, end));
  hashes ??= loadNames();
  if (filter[code & FILTER_MASK] !== 1 || !hashes.has(code)) return false;
  // Two views of one buffer cast bits. Any other `buffer` is no sign.
  return code !== BUFFER || matchesAt(/(?<=Array\(\s*[\w$.]+\.)/y, text, start);
}
