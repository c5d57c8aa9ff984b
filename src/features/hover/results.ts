import type { Result } from '../../analysis/findings';
import { hex, shortest } from '../../codec/print';

/** Of one result. The rest is shown as `…`. */
const MAX_SCALARS = 16;

type Scalar = Exclude<Result, { kind: 'list' }>;

export function scalarsOf(result: Result): Scalar[] {
  return result.kind === 'list' ? result.parts.flatMap(scalarsOf) : [result];
}

export function isCutShort(result: Result): boolean {
  return scalarsOf(result).length > MAX_SCALARS;
}

/** Whether a result is more likely to be packed words than numbers. */
export function isBestInHex(result: Result, direction?: 'encode' | 'decode'): boolean {
  const scalars = scalarsOf(result);
  if (direction === 'decode' || !scalars.every((scalar) => scalar.kind === 'integer')) return false;
  if (result.kind === 'integer')
    return direction === 'encode' || result.value > 255n || result.value < -0xffffn;
  const fillsTopByte = ({ value, width }: (typeof scalars)[number]): boolean =>
    (value < 0n ? -value : value) >> BigInt(Math.max(width - 8, 8)) > 0n;
  return direction === 'encode' || scalars.some(fillsTopByte);
}

/** `0x0000FFFF`, `(1, 0.5)` or `{ id: 3, at: (1, 2) }`. It holds members' names as they are, unescaped. */
export function printResult(
  result: Result,
  inHex: boolean,
  abbreviate: (float: string) => string = (float) => float,
): string {
  let room = MAX_SCALARS;
  const print = (part: Result): string => {
    if (part.kind !== 'list') room--;
    switch (part.kind) {
      case 'integer':
        return inHex ? hex(BigInt.asUintN(part.width, part.value), part.width) : `${part.value}`;
      case 'float':
        return abbreviate(shortest(part.value, part.double));
      case 'boolean':
        return `${part.value}`;
      case 'list': {
        const items: string[] = [];
        for (const [index, item] of part.parts.entries()) {
          if (room <= 0) {
            items.push('…');
            break;
          }
          items.push((part.names ? `${part.names[index]}: ` : '') + print(item));
        }
        return part.names ? `{ ${items.join(', ')} }` : `(${items.join(', ')})`;
      }
    }
  };
  return print(result);
}
