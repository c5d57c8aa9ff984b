import { bracketed, printNamedComponents } from './print';
import { isLeaf, type Leaf, layoutOf, type Part, partCount, partAt } from './recordParts';

/** Undefined if the bytes end before the scalar does. `start` is where its record begins. */
export function wordOf({ offset, shape }: Leaf, bytes: Uint8Array, start: number = 0): bigint | undefined {
  const own = bytes.subarray(start + offset, start + offset + shape.size);
  return own.length < shape.size
    ? undefined
    : own.reduceRight((word, byte) => (word << 8n) | BigInt(byte), 0n);
}

export function writeWord({ offset, shape }: Leaf, bytes: Uint8Array, word: bigint): void {
  for (let at = 0; at < shape.size; at++)
    bytes[offset + at] = Number(BigInt.asUintN(8, word >> BigInt(at * 8)));
}

/** Two digits a byte, in memory order. */
export function toHexBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function fromHexBytes(digits: string): Uint8Array {
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

const LONGEST_PRINT = 120;

/** A part's values on one line, cut short if there are many. Values past the end of the bytes show as `?`. */
export function printPart(part: Part, bytes: Uint8Array): string {
  if (isLeaf(part)) {
    const word = wordOf(part, bytes);
    return word === undefined ? '?' : bracketed(printNamedComponents(layoutOf(part.shape), word));
  }
  const texts: string[] = [];
  const count = partCount(part.shape);
  while (texts.length < count && texts.join().length < LONGEST_PRINT)
    texts.push(printPart(partAt(part, texts.length), bytes));
  const listed = [...texts, ...(texts.length < count ? ['…'] : [])].join(', ');
  return part.shape.kind === 'vector' ? `(${listed})` : `{${listed}}`;
}
