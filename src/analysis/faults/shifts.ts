import type { ScalarType } from '../../syntax/scalarType';
import { ungroup, type BinaryNode, type Expression } from '../../syntax/tree';
import type { Operand } from '../evaluator/combine';
import type { Evaluation } from '../evaluator/evaluation';
import { findVariable } from '../evaluator/variables';
import type { Change } from '../findings';
import { stretchesOf } from '../values/bits';
import { operandText, quoted, replace, report, word32 } from './report';

/** The value of a literal or a named constant, without evaluating anything anew. */
function constantOf(run: Evaluation, node: Expression): bigint | undefined {
  const value =
    node.kind === 'number'
      ? run.module.literals.at(node)
      : node.kind === 'name'
        ? findVariable(run, node)?.value
        : undefined;
  return value?.kind === 'scalar' && typeof value.known === 'bigint' ? value.known : undefined;
}

function bracket(start: number, end: number): Change {
  const edits = [
    { start, end: start, text: '(' },
    { start: end, end, text: ')' },
  ];
  return { title: 'Add brackets', edits };
}

/** `w & 0xF00 >> 8`: the count is exactly the one that would have brought the masked field down. */
function checkMaskThenShift(run: Evaluation, node: BinaryNode, shift: BinaryNode): void {
  const mask = constantOf(run, shift.left);
  const count = constantOf(run, shift.right);
  if (!mask || mask < 0n || !count || constantOf(run, node.left) !== undefined) return;
  // `w & 0xFFFFFFFF >> 8` builds a mask of the low bits.
  if (BigInt(stretchesOf(mask)[0].offset) !== count) return;
  const message = `The shift applies to the mask before the & does, so ${word32(mask)} gives ${mask & (mask >> count)} where ${mask >> count} was meant.`;
  report(run, 'shift-precedence', node, message, bracket(node.start, shift.left.end));
}

const COUNT_NAME = /shift|bit|offset|lod|level|mip|log|exp|index|idx|lane|count|size|^[i-kn]$/i;

/** `hi << 16 + lo`: what is added looks like another field, and not like more of a count. */
function checkShiftThenAdd(run: Evaluation, node: BinaryNode, sum: BinaryNode): void {
  let first = sum;
  while (first.left.kind === 'binary' && first.left.operator === '+') first = first.left;
  const count = constantOf(run, first.left);
  const added = first.right;
  if (
    !count ||
    count > 62n ||
    constantOf(run, added) !== undefined ||
    constantOf(run, node.left) !== undefined
  )
    return;
  const text = run.text(added);
  const mask = BigInt(/&\s*(0x[\da-f]+|[1-9]\d*)u?\s*\)$/i.exec(text)?.[1] ?? 0);
  const fillsGap = mask + 1n === 1n << count && count + mask >= 32n;
  const anotherField =
    count >= 8n && !mask && added.kind !== 'binary' && !COUNT_NAME.test(text) && !/[*<]/.test(text);
  if (!fillsGap && !anotherField) return;
  const message = `The + binds first and adds ${quoted(run, added)} to the shift count: 1 << ${count} + 2 gives ${1n << (count + 2n)} where ${(1n << count) + 2n} was meant.`;
  // In `r << 16 + g << 8 + b` one pair of brackets would not be the whole repair.
  const chained =
    node.left.kind === 'binary' || /^\s*<</.test(run.text({ start: node.end, end: node.end + 8 }));
  report(run, 'shift-precedence', node, message, chained ? undefined : bracket(node.start, first.left.end));
}

/** `(lo & 0xFF) + (hi & 0xFF) << 8`: two fields as wide as the count are added before the shift. */
function checkAddThenShift(run: Evaluation, node: BinaryNode, sum: BinaryNode): void {
  const count = constantOf(run, node.right);
  const masks = [sum.left, sum.right]
    .map((side) => ungroup(side))
    .map((side) =>
      side.kind === 'binary' && side.operator === '&' ? constantOf(run, side.right) : undefined,
    );
  if (!count || count > 32n || !masks.every((mask) => mask === (1n << count) - 1n)) return;
  const message = `The + binds first, so both fields are shifted: 1 and 2 give ${3n << count} where ${1n + (2n << count)} was meant.`;
  report(run, 'shift-precedence', node, message, bracket(sum.right.start, node.end));
}

export function checkShiftPrecedence(run: Evaluation, node: BinaryNode): void {
  const { operator, left, right } = node;
  if (operator === '<<' && left.kind === 'binary' && left.operator === '+')
    checkAddThenShift(run, node, left);
  if (right.kind !== 'binary' || !run.general) return;
  if (operator === '&' && right.operator.startsWith('>>')) checkMaskThenShift(run, node, right);
  else if (operator === '<<' && right.operator === '+') checkShiftThenAdd(run, node, right);
}

function widened(
  run: Evaluation,
  operator: string,
  left: Expression,
  count: bigint,
  node: Expression,
): Change | undefined {
  if (node.kind !== 'binary' || operator !== '<<' || count < 32n || count > 63n) return undefined;
  if (run.language === 'script') {
    const joinedByOr =
      /^[\s)]*\|/.test(run.text({ start: node.end, end: node.end + 8 })) ||
      /\|[\s(]*$/.test(run.text({ start: Math.max(0, node.start - 8), end: node.start }));
    return joinedByOr
      ? undefined
      : replace(`Multiply by 2 ** ${count}`, node, `${operandText(run, left)} * 2 ** ${count}`);
  }
  if (run.language === 'wgsl' || run.language === 'glsl') return undefined;
  const type = run.language === 'metal' ? 'ulong' : 'uint64_t';
  return replace(
    `Convert to ${type} first`,
    left,
    run.language === 'cpp' ? `(${type})${operandText(run, left)}` : `${type}(${run.text(left)})`,
  );
}

export function checkShiftCount(
  run: Evaluation,
  operator: string,
  left: Operand,
  type: ScalarType,
  count: bigint,
  node: Expression,
): void {
  if (
    type.abstract ||
    type.kind === 'any' ||
    left.value.traits.retyped ||
    (count >= 0n && count < type.width) ||
    (type.width < 32 && count < 32n)
  )
    return;
  const undefinedResult = run.language === 'glsl' || run.language === 'cpp';
  const used = count & BigInt(type.width - 1);
  const outcome =
    run.language === 'wgsl'
      ? 'the shader does not compile'
      : undefinedResult
        ? 'the result is undefined'
        : `it shifts by ${used}`;
  const meant =
    count < 0n || count > 64n
      ? ''
      : operator === '<<'
        ? `. In a wider type, 1 would give ${1n << count}`
        : `. In a wider type, ${1n << count} would give 1`;
  const message = `A count of ${count} is out of range for a ${type.width}-bit value, so ${outcome}${meant}.`;
  if (run.general)
    report(run, 'shift-out-of-range', node, message, widened(run, operator, left.node, count, node));
}
