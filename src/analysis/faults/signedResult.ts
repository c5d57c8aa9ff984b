import { I32 } from '../../syntax/scalarType';
import { ungroup, type Expression } from '../../syntax/tree';
import type { Operand } from '../evaluator/combine';
import type { Evaluation } from '../evaluator/evaluation';
import { fullScaleWidth } from '../layouts/fields';
import { endOf, onesOf } from '../values/bits';
import type { Doubt, Scalar, Value } from '../values/value';
import { operandText, quoted, replace, report, word32 } from './report';

/** The code itself puts something in bit 31, as opposed to passing on a value that may well be small. */
function setsTopBit(value: Scalar): boolean {
  if (value.type !== I32) return false;
  if (onesOf(value) >> 31n) return true;
  const top = value.runs?.at(-1);
  if (!top || endOf(top) < 32) return false;
  return top.sign ? top.offset === 8 && top.from === 31 : top.offset >= 24 || !top.open;
}

function reportSigned(run: Evaluation, { value, node }: Operand, consequence: string): Doubt | undefined {
  const inner = ungroup(node);
  const shiftsDown = inner.kind === 'binary' && inner.operator === '>>';
  const fixable = shiftsDown || !value.runs?.at(-1)?.sign;
  const fix = shiftsDown
    ? replace('Shift with >>>', inner.operatorAt, '>>>')
    : replace('Make it unsigned with >>> 0', node, `(${operandText(run, node)} >>> 0)`);
  return report(
    run,
    'signed-js-result',
    node,
    `Bit operators give a signed result, so ${quoted(run, node)} is negative when bit 31 is set: ${consequence}.`,
    fixable ? fix : undefined,
  );
}

export function checkSignedComparison(
  run: Evaluation,
  operator: string,
  operand: Operand,
  other: Scalar,
  node: Expression,
): void {
  const { value } = operand;
  if (value.type !== I32 || node.kind === 'assign') return;
  const equality = /^[=!]/.test(operator);
  if (
    typeof other.known === 'bigint' &&
    other.known >= 1n << 31n &&
    other.known < 1n << 32n &&
    (value.min < 0 || equality) &&
    !(value.min >= 0)
  ) {
    reportSigned(
      run,
      operand,
      `${word32(other.known)} comes out as ${BigInt.asIntN(32, other.known)}, ${equality ? 'which does not equal' : 'which is below'} ${other.known}`,
    );
  } else if (
    setsTopBit(value) &&
    value.runs?.at(-1)?.sign &&
    Number(other.known) >= 128 &&
    Number(other.known) <= 255
  ) {
    reportSigned(run, operand, `a top byte of ${other.known} comes out as ${Number(other.known) - 256}`);
  } else if (
    equality &&
    setsTopBit(value) &&
    other.type.width === 32 &&
    other.type.kind === 'int' &&
    !other.type.signed &&
    other.max >= 2 ** 31
  ) {
    reportSigned(run, operand, '0xFF000000 comes out as -16777216, and the unsigned side holds 4278190080');
  } else if (
    node.kind === 'binary' &&
    node.operator === '>' &&
    node.left === operand.node &&
    other.known === 0n &&
    setsTopBit(value) &&
    value.slice?.offset
  ) {
    reportSigned(run, operand, '0x80000000 comes out as -2147483648, which is not above 0');
  }
}

/** Adding to the quotient next shows that its sign was expected. */
export function doubtSignedQuotient(run: Evaluation, dividend: Operand, divisor: Scalar): Doubt | undefined {
  const { value } = dividend;
  if (value.type !== I32 || divisor.known === undefined) return undefined;
  const by = Number(divisor.known);
  const { slice } = value;
  const consequence = 'dividing 0xC0000000 this way gives a negative value, where a positive one was meant';
  const wholeWord =
    (by === 2 ** 32 || by === 2 ** 32 - 1) &&
    (setsTopBit(value) || (value.traits.hashed && !(value.min >= 0)));
  if (wholeWord) return reportSigned(run, dividend, consequence);
  const topField = slice?.signed && slice.open && !slice.offset && fullScaleWidth(by) === slice.width;
  const inPlace =
    setsTopBit(value) && slice && !slice.signed && by >= 2 ** slice.offset && slice.offset >= 16;
  if (topField || inPlace) reportSigned(run, dividend, consequence);
  return undefined;
}

export function checkSignedPrint(run: Evaluation, operand: Operand, radix: Value | undefined): void {
  if (radix?.kind !== 'scalar' || (radix.known !== 16n && radix.known !== 2n) || !setsTopBit(operand.value))
    return;
  const sample = operand.value.runs?.at(-1)?.sign ? 0xc8 : 0xc81e3cff;
  const base = Number(radix.known);
  reportSigned(
    run,
    operand,
    `it prints ${(sample > 255 ? sample | 0 : sample - 256).toString(base)} where ${sample.toString(base)} was meant`,
  );
}

export function checkSignedWidening(run: Evaluation, operand: Operand): void {
  if (operand.value.word && setsTopBit(operand.value))
    reportSigned(run, operand, '0xFF000000 becomes -16777216n where 4278190080n was meant');
}

export function checkSignedWrite(run: Evaluation, operand: Operand): void {
  if (setsTopBit(operand.value))
    reportSigned(
      run,
      operand,
      '0xFF000000 comes out as -16777216, which a Buffer refuses to write as unsigned',
    );
}
