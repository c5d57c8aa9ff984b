import { rangeBits } from '../codec/bits';
import { hasLabels, labelsIn } from '../codec/labels';
import type { Layout } from '../codec/layout';
import type { ScalarShape } from '../codec/record';
import { layoutOf } from '../codec/recordParts';
import { withLabels } from './constants/contracts';
import type { Ends } from './contract';
import { wordLayout, type WordName } from './words';

/** Whether all that was recovered of a word are single bits, and a set of flags names each. */
function areAllNamed({ fields }: Layout, set: Layout): boolean {
  return fields.every((field) => field.width === 1 && labelsIn(set.fields[0], rangeBits(field)).rest === 0n);
}

/**
 * What the workspace packs in a member or in one of its lanes, with the names of the constants that it uses on it.
 * A set of flags is preferred to the few of them that are read, as a buffer may hold the others too.
 */
export function memberLayout(
  ends: Ends,
  word: WordName,
  lane?: number,
  scalar?: ScalarShape,
): Layout | undefined {
  const recovered = wordLayout(ends, word, lane);
  const part = recovered?.part ?? (lane === undefined ? '' : `.${lane}`);
  const isInteger = scalar?.scalar === 'uint' || scalar?.scalar === 'sint';
  const set = isInteger ? withLabels(layoutOf(scalar, word.name), ends, word, part) : undefined;
  if (set && hasLabels(set) && (!recovered || areAllNamed(recovered.layout, set))) return set;
  return recovered && withLabels(recovered.layout, ends, word, part);
}
