import { scaleOf } from './linear';
import type { PackedWord } from './packed';

/** How hand-written code rounds, where that is not how the format's built-in does. */
export function describeRounding({ writes }: PackedWord, tiesGoUp: boolean): string | undefined {
  const modes = writes.map(({ encoded, quantising: { form, rounding } }) =>
    encoded || scaleOf(form) === 1 ? undefined : rounding,
  );
  if (modes.includes('down')) return 'truncates';
  if (modes.includes('up')) return 'rounds up';
  if (modes.includes('halfUp')) return tiesGoUp ? undefined : 'rounds ties up';
  return modes.includes('nearest') && tiesGoUp ? 'rounds ties to even' : undefined;
}
