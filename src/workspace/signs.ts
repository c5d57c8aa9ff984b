import { builtins } from '../codec/builtins';
import { Sign } from '../syntax/outline';
import { Char, hashName, Kind, type Scanner } from '../syntax/scanner';

// The speed filter. Every finding needs one of these tokens, in its own unit or in one that this unit uses.

const OTHER_NAMES = [
  'bitcast as_type bit_cast reinterpret reinterpret_cast memcpy union pack16 pack32 pack64 unpack8 unpack16 unpack32',
  'bitfieldExtract bitfieldInsert extractBits insertBits extract_bits insert_bits quantizeToF16',
  'setFloat16 f16round Float16Array bitAnd bitOr bitXor shiftLeft shiftRight FLT_MAX DBL_MAX numeric_limits',
];
const SIGN_IN_TEXT =
  /0[xX]|<<|>>|[^&]&[^&]|[^|]\|[^|]|pack(?:[\dUSHFDI_])|[bB]it(?:s|cast|field)|as(?:float|uint|double|_type)|f16|F16|\d{3}|\/ ?0/;
/** The least number that can be a scale or a place value where no bit operator is near. */
const LEAST_SCALE = 127;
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

/** A word, a scale or its reciprocal, a value past a half's range, or what WGSL may refuse as a constant. */
function isTelling({ text, start, end }: Scanner): boolean {
  if (text[start - 1] === '-' && matchesAt(/(?<=u32(?:\(|\s*=\s*)-)/y, text, start)) return true;
  if (end - start < 3) return text[start] === '0' && matchesAt(/(?<=\/ ?)0/y, text, start);
  const value = Number.parseFloat(text.slice(start, end));
  if (value === 0) return matchesAt(/0[xbo]|(?<=\/ ?)0/iy, text, start);
  if (value > 6000 || matchesAt(/\d+['_]/y, text, start)) return true;
  const scale = value < 1 ? 1 / value : value;
  return scale > LEAST_SCALE - 0.1 && Math.abs(scale - 2 ** Math.round(Math.log2(scale))) < 1.1;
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
      return !doubled && !matchesAt(/(?<=[(,] ?)&|&\s*[,)>]/y, text, start);
    case Char.Bar:
      return !doubled && !(script && matchesAt(/\s*(?:null|undefined|['"])/y, text, end));
    case Char.Caret:
      return true;
    case Char.Colon:
      return (
        !script &&
        matchesAt(/\s*\w+\s*[;,]/y, text, end) &&
        !/[?)][^\n;]*$/.test(text.slice(Math.max(0, start - 60), start)) &&
        !matchesAt(/\s*(?:SV_|[A-Z]+\d?\s*[;,]|[a-z])/y, text, end)
      );
    default:
      return false;
  }
}

/** Whether a token may belong to code that packs. A false alarm costs only time. */
export function signOf(scanner: Scanner): Sign {
  const { kind, code, text, start, end } = scanner;
  let tells: boolean;
  if (kind === Kind.Name)
    tells = (hashes ??= loadNames()) && filter[code & FILTER_MASK] === 1 && hashes.has(code);
  else if (kind === Kind.Number) tells = isTelling(scanner);
  else if (kind === Kind.Punctuation) tells = isBitOperator(scanner);
  else tells = scanner.script && end - start > 8 && SIGN_IN_TEXT.test(text.slice(start, end));
  return tells ? Sign.Packing : Sign.None;
}
