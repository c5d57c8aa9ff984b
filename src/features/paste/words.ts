import { quote, storageWidth } from '../../codec/fieldText';
import { decodeFloat, F64 } from '../../codec/floats';
import { INTEGER_SUFFIX, THOUSANDS, withoutSeparators } from './numbers';
import { type Expected, Unreadable, type WordReading } from './reading';

function unsignedReading(label: string, word: bigint, spelledBits?: number): WordReading[] {
  const bits = word.toString(2).length;
  const width = storageWidth(Math.max(bits, spelledBits ?? 32));
  return bits > 64 ? [] : [{ kind: 'word', label, word, width, spelledBits }];
}

function negativeReading(label: string, value: bigint): WordReading[] {
  if (value < -(2n ** 63n)) return [];
  const width = value < -(2n ** 31n) ? 64 : 32;
  return [{ kind: 'word', label, word: BigInt.asUintN(width, value), width, negative: true }];
}

function hexReading(digits: string, label: string = 'hex'): WordReading[] {
  return unsignedReading(label, BigInt(`0x${digits}`), digits.length * 4);
}

function binaryReading(digits: string): WordReading[] {
  return unsignedReading('binary', BigInt(`0b${digits}`), digits.length);
}

function decimalReading(digits: string): WordReading[] {
  return unsignedReading('decimal', BigInt(digits));
}

/** Digits with no prefix, which may be decimal, hex or binary. */
function bareDigits(digits: string, expected?: Expected): WordReading[] {
  const { length } = digits;
  const binary = /^[01]{8,}$/.test(digits) ? binaryReading(digits) : [];
  const hex = length <= 8 || length === 16 || expected === 'hex' ? hexReading(digits) : [];
  const decimal = decimalReading(digits);
  if (digits[0] === '0' && length > 1)
    return length > 8 ? [...binary, ...hex, ...decimal] : [...hex, ...binary, ...decimal];
  if (length > 10 && binary[0]) return [...binary, ...hex, ...decimal];
  // Round float bits and high flags, such as 42280000 and 80000000.
  return /^[2-9]\d{3}0{4}(?:0{8})?$/.test(digits) ? [...hex, ...decimal] : [...decimal, ...hex, ...binary];
}

function unsignedLiteral(text: string, expected?: Expected): WordReading[] | undefined {
  const joined = withoutSeparators(text);
  const body = joined.replace(INTEGER_SUFFIX, '');
  const hex =
    /^(?:0x|\$|&h) ?([\da-f]+|[\da-f]{1,4}(?: [\da-f]{4})+|[\da-f]{8} [\da-f]{8})$|^(?:0(?=[a-f]))?([\da-f]+)h$/i.exec(
      body,
    );
  if (hex) return hexReading((hex[1] ?? hex[2]).replaceAll(' ', ''));
  if (/^0b[01]+(?: [01]+)*$/i.test(body) || /^[01]{4}(?:[01]{4})?(?: (?:[01]{4})+)+$/.test(body)) {
    const alsoHex = /^0b(?:\d\d|\d{6})$/i.test(text) ? hexReading(text) : [];
    return [...binaryReading(body.replace(/^0b| /gi, '')), ...alsoHex];
  }
  if (/^0o[0-7]+$/i.test(body)) return unsignedReading('octal', BigInt(body));
  if (THOUSANDS.test(body)) return decimalReading(body.replace(/\D/g, ''));
  if (/^\d+$/.test(body)) {
    const isCode = body !== joined || /^\d{1,3}(?:[_']\d{3})+$/.test(text);
    if (!isCode) return bareDigits(body, expected);
    const octal = /^0[0-7]+$/.test(body) ? unsignedReading('octal', BigInt(`0o${body}`)) : [];
    return [...octal, ...decimalReading(body)];
  }
  return /^[\da-f]+$/i.test(body) ? hexReading(body) : undefined;
}

/** One integer in any base. Text that is an integer but fits no word throws. */
export function literalReadings(text: string, expected?: Expected): WordReading[] {
  const body = text.replace(/^[-+] ?/, '');
  let readings = unsignedLiteral(body, expected);
  if (!readings) return [];
  if (body !== text && readings.some(({ label }) => label === 'decimal')) {
    readings = readings.filter(({ label }) => label === 'decimal');
  }
  if (text[0] === '-') {
    readings = readings.flatMap((reading) =>
      reading.word ? negativeReading(reading.label, -reading.word) : [reading],
    );
  }
  if (!readings[0] && /^[^ ,.]+$/.test(body) && !/^\d+e\d{1,3}$/i.test(body)) {
    throw new Unreadable(`${quote(text)} needs more than 64 bits.`);
  }
  return readings;
}

function isEverydayDouble({ word }: WordReading): boolean {
  const size = Math.abs(decodeFloat(word, F64));
  return size > 1e-30 && size < 1e30;
}

/** The two 32-bit halves of a 64-bit word, in both orders. Low first leads unless only the other looks real. */
export function pairReadings(first: bigint, second: bigint, lowFirstOnly: boolean = false): WordReading[] {
  const [low] = unsignedReading('two words, low first', (second << 32n) | first, 64);
  const [high] = unsignedReading('two words, high first', (first << 32n) | second, 64);
  if (lowFirstOnly) return [low];
  return isEverydayDouble(high) && !isEverydayDouble(low) ? [high, low] : [low, high];
}

/** Groups of hex digits as a memory view shows them: bytes, 16-bit words or two 32-bit words. */
export function memoryReadings(text: string): WordReading[] {
  const groups = text
    .replace(/^<Buffer |^b?['"](?=\\)|^[[{(<]|[\]})>'"]$/g, '')
    .replace(/(?<=^[\da-f]{2}(?:[-:][\da-f]{2})*)[-:]|\\(?=x)/gi, ' ')
    .trim()
    .split(/[\s,]+/);
  const prefixed = /^0?x/i.test(groups[0]);
  const digits = groups.map((group) => group.replace(/^0?x|(?<=x\w+)u$/gi, ''));
  const size = digits[0].length;
  const all = digits.join('');
  const isMemory =
    digits.length > 1 && /^[\da-f]+$/i.test(all) && digits.every((group) => group.length === size);
  // Commas and brackets around plain decimals make a vector.
  if (!isMemory || (!prefixed && /^[^a-z]*[,([{][^a-z]*$/i.test(text) && !/\b0\d/.test(text))) return [];
  if (all.length > 16) {
    if (!prefixed && !/[a-f]/i.test(all)) return [];
    throw new Unreadable('That is more than 64 bits. Open it as a list in the inspector.');
  }
  const reversed = digits.toReversed().join('');
  if (size === 2) return hexReading(reversed, 'bytes, little-endian');
  if (size === 8) return pairReadings(BigInt(`0x${digits[0]}`), BigInt(`0x${digits[1]}`));
  if (size !== 4) return [];
  const lanes = hexReading(reversed, '16-bit words, low first');
  if (prefixed) return lanes;
  return [
    ...hexReading(all),
    ...lanes,
    ...hexReading(all.match(/../g)!.reverse().join(''), 'bytes, little-endian'),
  ];
}
