import assert from 'node:assert/strict';
import type { FaultKind } from '../../../src/analysis/findings';
import { analysed, edited, repairs } from '../analysis/check';

export interface Repair {
  readonly kind: FaultKind;
  /** Defines `f`, from two words to one. */
  readonly source: string;
  /** What its author meant, in BigInt arithmetic that no 32-bit rule can affect. */
  readonly meant: (a: bigint, b: bigint) => bigint | number | string | boolean;
}

export const PAIRS = [
  0, 1, 0x7f, 0x80, 0xff, 0x1234, 0xc0de, 0x00ff8001, 0x7fffffff, 0x80000000, 0xc81e3cff, 0xff000000,
  0xffffffff,
].flatMap((a, _, words) => words.map((b) => [a, b]));

export function field(word: bigint, offset: number, width: number) {
  return BigInt.asUintN(width, word >> BigInt(offset));
}

export function signedField(word: bigint, offset: number, width: number) {
  return Number(BigInt.asIntN(width, word >> BigInt(offset)));
}

/** The source after its quick fixes, one at a time as a user would apply them. It must then be quiet. */
export function repaired(id: string, source: string, kind: FaultKind) {
  let faults = analysed(id, source).faults();
  assert.deepEqual([...new Set(faults.map((fault) => fault.kind))], [kind]);
  for (let left = faults.length; left > 0 && faults.length > 0; left--) {
    const [fix] = repairs(id, source);
    assert.ok(fix, `No fix for "${faults[0].message}" in ${source}`);
    source = edited(source, fix.edits);
    faults = analysed(id, source).faults();
  }
  assert.deepEqual(faults, [], source);
  return source;
}

/** The source after its one refactoring to a built-in, and that refactoring's title. */
export function refactored(id: string, source: string) {
  const analysis = analysed(id, source);
  const layout = analysis.findings().find(({ role }) => role === 'layout');
  const change =
    layout && analysis.refactorings(layout.start).find(({ title }) => title.startsWith('Replace'));
  return change && { title: change.title, source: edited(source, change.edits) };
}
