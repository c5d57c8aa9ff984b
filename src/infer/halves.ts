import { F16, largestValue } from '../codec/floats';
import type { Term } from '../run/terms';
import { HALF } from '../syntax/scalarType';

export const LARGEST_HALF = largestValue(F16);

/** The operands that an operation rounds to a half. */
export function halfLanesOf({ op, type, args, coding }: Term): number[] {
  if (op === 'convert') return type === HALF && args[0].type !== HALF ? [0] : [];
  if (op !== 'encode' || coding!.layout.step) return [];
  return coding!.layout.fields.flatMap((field, lane) =>
    field.kind === 'float' &&
    field.width === 16 &&
    args[lane].type.width > 16 &&
    largestValue(field.float) === LARGEST_HALF
      ? [lane]
      : [],
  );
}
