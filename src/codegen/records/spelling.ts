import { printLayout, takeUniqueName } from '../../codec/layoutText';
import { openArrayOf, type RecordShape, type Shape } from '../../codec/record';

/** The name as the source has it, where that is an ASCII identifier. */
export function identifier(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/^\W+|\W+$/g, '')
    .replace(/\W+/g, '_')
    .replace(/^(?=\d|$)/, '_');
}

/** Text that cannot end the comment that it stands in, or carry it on to the next line. */
export function commentText(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\\{}]+/gu, ' ')
    .replaceAll('*/', '* /')
    .trim();
}

export function withComment(line: string, comment: string | undefined): string {
  return comment ? `${line} // ${commentText(comment)}` : line;
}

/** What is packed in a scalar, or in each lane or element, as a `@bits` comment has it. */
export function packingOf(shape: Shape): string | undefined {
  if (shape.kind === 'record') return undefined;
  if (shape.kind === 'scalar') return shape.layout && `@bits ${printLayout(shape.layout)}`;
  if (shape.kind !== 'vector') return packingOf(shape.element);
  const lanes = shape.lanes.map(packingOf);
  if (new Set(lanes).size === 1) return lanes[0];
  return lanes.flatMap((lane, at) => lane?.replace('@bits', `[${at}] is`) ?? []).join('; ');
}

/** `Light: 32 bytes, std430`. */
export function titleOf(record: RecordShape): string {
  const { name, stride, rule } = record;
  const size = openArrayOf(record) ? 0 : record.size;
  const facts = [size > 0 && `${size} bytes`, size > 0 && stride !== size && `stride ${stride}`, rule].filter(
    Boolean,
  );
  return `// ${commentText([name, facts.join(', ')].filter(Boolean).join(': '))}`;
}

/** Type declarations in the order in which they are needed. A type that is asked for twice is written once. */
export class Declarations {
  readonly texts: string[] = [];
  private readonly names = new Map<string, string>();

  constructor(private readonly taken: Set<string> = new Set()) {}

  /** Gives the name that the type has, which is `wanted` unless that is taken. */
  add(wanted: string, write: (name: string) => string): string {
    const key = write(wanted);
    if (!this.names.has(key)) {
      const name = takeUniqueName(wanted, this.taken);
      this.names.set(key, name);
      this.texts.push(write(name));
    }
    return this.names.get(key)!;
  }
}
