import { printBitRange } from '../../codec/print';
import type { Expression } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import { dataRuns, lowBits, possibleBits, stretchesOf } from '../values/bits';
import type { Scalar } from '../values/value';
import { quoted, replace, report, word32 } from './report';

function listBits(bits: bigint): string {
  return `${bits & (bits - 1n) ? 'bits' : 'bit'} ${stretchesOf(bits).map(printBitRange).join(', ')}`;
}

/** The zero bits of this value follow from shifts and masks that can be trusted. */
function isProven(run: Evaluation, operand: Scalar): boolean {
  const small =
    operand.traits.field?.width === 16 ||
    (operand.runs?.length === 1 && operand.runs[0].source.type.width < 32);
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
  const bits = possibleBits(operand);
  report(
    run,
    'empty-mask',
    node,
    `Shifting by ${Math.abs(count)} drops all that the mask kept (${listBits(bits)}), so ${word32(bits, operand.type.width)} gives 0, as does every other input.`,
  );
}

/** Only the low `width` bits are taken, by a cast or a built-in, and the mask kept none of them. */
export function checkEmptyLowBits(run: Evaluation, operand: Scalar, width: number, node: Expression): void {
  if (!isProven(run, operand) || !operand.traits.lastMask || possibleBits(operand) & lowBits(width)) return;
  const bits = possibleBits(operand);
  report(
    run,
    'empty-mask',
    node,
    `Only the low ${width} bits are used, and the mask kept ${listBits(bits)}, so ${word32(bits)} gives 0, as does every other input.`,
  );
}

/** Two fields that share no bit are ANDed, where they were surely to be ORed. */
export function checkDisjointAnd(run: Evaluation, a: Scalar, b: Scalar, node: Expression): void {
  if (!isProven(run, a) || !isProven(run, b) || possibleBits(a) & possibleBits(b)) return;
  const fix = node.kind === 'binary' ? replace('Join them with |', node.operatorAt, '|') : undefined;
  report(
    run,
    'empty-mask',
    node,
    `One side has ${listBits(possibleBits(a))} and the other ${listBits(possibleBits(b))}, so & gives 0 for every input.`,
    fix,
  );
}
