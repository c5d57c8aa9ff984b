import type { Member } from '../codec/record';
import { remembered, type Facts } from '../infer/facts';
import { findWordParts, type WordPart } from '../infer/wordParts';
import type { Source } from '../syntax/source';
import { locatedAt } from './places';
import type { RecordFinding } from './recordFinding';

const wordPartsOf = remembered(findWordParts);

function membersOf(parts: readonly WordPart[]): Member[] {
  let end = 0;
  return parts.map(({ name, bytes: size, isFloat, layout }): Member => {
    const offset = Math.ceil(end / size) * size;
    end = offset + size;
    const scalar = layout?.id === 'float32' || (isFloat && !layout) ? 'float' : 'uint';
    const shape = { kind: 'scalar', scalar, size, ...(scalar === 'uint' && layout && { layout }) } as const;
    return { name, offset, shape, typeName: `${scalar}${size * 8}` };
  });
}

/** The name of a function of several words, which stands for them all. */
export function wordPartsIn(facts: Facts, source: Source): RecordFinding | undefined {
  const { site, name } = facts.trace.routine!;
  const words = site.file === source && site.operator && !site.expansion ? wordPartsOf(facts) : undefined;
  if (!words) return undefined;
  const members = membersOf(words.parts);
  const alignment = Math.max(...members.map(({ shape }) => shape.size));
  const last = members.at(-1)!;
  const size = Math.ceil((last.offset + last.shape.size) / alignment) * alignment;
  return {
    role: 'record',
    ...locatedAt(source, site.operator!),
    origin: 'function',
    record: { kind: 'record', name, size, alignment, stride: size, members },
    words,
    notable: true,
  };
}
