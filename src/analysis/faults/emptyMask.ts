import { printBitRange } from '../../codec/print';
import type { Expression } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import { dataRuns, possibleBits, stretchesOf } from '../values/bits';
import type { Scalar } from '../values/value';
import { quoted, report, word32 } from './report';

function listBits(bits: bigint): string {
  return `${bits & (bits - 1n) ? 'bits' : 'bit'} ${stretchesOf(bits).map(printBitRange).join(', ')}`;
}

/** The zero bits of this value follow from shifts and masks that can be trusted. */
function isProven(run: Evaluation, operand: Scalar): boolean {
  const small = operand.runs?.length === 1 && operand.runs[0].source.type.width < 32;
  if (operand.known !== undefined || !(operand.window ?? small) || operand.traits.assumed) return false;
  // In C++ a type that isn't known may have 64 bits.
  const untyped = operand.type.kind === 'any' && (run.language === 'cpp' || run.language === 'metal');
  return operand.type.abstract
    ? !operand.runs?.some(({ open }) => open)
    : !untyped || !operand.runs?.some(({ open }) => open);
}

export function checkEmptyMask(
  run: Evaluation,
  operand: Scalar,
  mask: bigint,
  result: Scalar,
  node: Expression,
): void {
  if (!('operator' in node) || node.operator !== '&' || !mask || !isProven(run, operand)) return;
  const data = dataRuns(operand.runs ?? []);
  // `(x >> 31) & k` picks k by the sign, on purpose.
  const onlySign =
    result.runs?.every(({ sign }) => sign) &&
    !result.ones &&
    data.length === 1 &&
    data[0].open &&
    data[0].width > 1 &&
    stretchesOf(mask).some(({ width }) => width > 1);
  if (result.known !== 0n && !onlySign) return;
  // A named flag may be tested against a word that happens not to hold it.
  if (
    !(mask & (mask - 1n)) &&
    /[A-Z]{2}|\bk[A-Z]/.test(run.text(node)) &&
    !operand.window?.some(({ from, offset }) => from !== offset)
  )
    return;
  const outcome = onlySign ? 'only copies of the sign bit' : `0 for every input, even ${word32(-1n)}`;
  const held = onlySign ? (1n << BigInt(data[0].width)) - 1n : possibleBits(operand);
  report(
    run,
    'empty-mask',
    node,
    `The mask keeps ${listBits(mask)}, but the value has only ${listBits(held)}, so ${quoted(run, node)} gives ${outcome}.`,
  );
}

export function checkEmptyShift(
  run: Evaluation,
  operand: Scalar,
  count: number,
  result: Scalar,
  node: Expression,
): void {
  if (node.kind !== 'binary' || result.known !== 0n || !isProven(run, operand) || !/[<>]/.test(node.operator))
    return;
  // A byte of a value that is known to be small is zero too, and code that writes out every byte means it.
  if (count < 0 && operand.name && node.left.kind === 'name' && !(operand.runs?.[0].offset ?? 0)) return;
  const bits = possibleBits(operand);
  report(
    run,
    'empty-mask',
    node,
    `Shifting by ${Math.abs(count)} drops all that the mask kept (${listBits(bits)}), so ${word32(bits, operand.type.width)} gives 0, as does every other input.`,
  );
}
