import fc from 'fast-check';
import { analysed } from '../analysis/check';

export interface Grammar {
  readonly literals: fc.Arbitrary<string>;
  /** `A` and `B` stand for operands, and `N` for a shift count. */
  readonly forms: readonly string[];
  readonly counts: readonly string[];
}

export const WORD = fc.oneof(
  fc.constantFrom(0, 1, 2, 3, 8, 255, 0xffff, 0x7fffffff, 0x80000000, 0xff000000, 0xffffffff),
  fc.noBias(fc.nat(0xffffffff)),
  fc.nat(1000),
);

export function spelled(suffixes: string[], word = WORD) {
  return fc
    .tuple(word, fc.boolean(), fc.constantFrom(...suffixes))
    .map(([value, hex, suffix]) => (hex ? `0x${value.toString(16)}` : value) + suffix);
}

export function infix(operators: string) {
  return operators.split(' ').map((operator) => `(A ${operator} B)`);
}

export function expressions({ literals, forms, counts }: Grammar) {
  const form = (operand: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom(...forms), operand, operand, fc.constantFrom(...counts))
      .map(([text, A, B, N]) => text.replace(/\b[ABN]\b/g, (hole) => ({ A, B, N })[hole]!));
  const one = fc.oneof(literals, form(literals));
  return form(fc.oneof(one, form(one)));
}

/** What a hover on the name `K` says that it is, in a source that declares it last. */
export function folded(id: string, source: string) {
  const finding = analysed(id, source).at(source.lastIndexOf('K'));
  if (finding?.role === 'floats') return finding.values[0];
  if (finding?.role === 'number') return finding.value;
  return finding && 'word' in finding ? { word: finding.word, width: finding.width } : undefined;
}
