import { readLiteral } from '../literal';
import { textOf } from '../source';
import type { Condition, Expression } from './tree';

/** What is known of an expression in an `#if`. */
type Value = Known | Open;

interface Known {
  readonly value: bigint;
  readonly unsigned: boolean;
}

interface Open {
  /** The expression, written in one way whatever its spacing and brackets. */
  readonly text: string;
  readonly compound: boolean;
  /** The question that its truth answers. */
  readonly condition: Condition;
}

export interface Answers {
  /** The question that a bare name asks. */
  keyOf(name: string): string;
  answer(key: string): boolean | undefined;
}

const OPPOSITES: Readonly<Partial<Record<string, string>>> = { '!=': '==', '>=': '<', '<=': '>' };

const OPERATIONS: Readonly<Partial<Record<string, (a: bigint, b: bigint) => bigint | boolean | undefined>>> =
  {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => (b ? a / b : undefined),
    '%': (a, b) => (b ? a % b : undefined),
    '<<': (a, b) => (b >= 0 && b < 64 ? a << b : undefined),
    '>>': (a, b) => (b >= 0 && b < 64 ? a >> b : undefined),
    '&': (a, b) => a & b,
    '|': (a, b) => a | b,
    '^': (a, b) => a ^ b,
    '==': (a, b) => a === b,
    '!=': (a, b) => a !== b,
    '<': (a, b) => a < b,
    '>': (a, b) => a > b,
    '<=': (a, b) => a <= b,
    '>=': (a, b) => a >= b,
  };

function known(value: bigint | boolean, unsigned: boolean = false): Known {
  if (typeof value === 'boolean') return { value: BigInt(value), unsigned: false };
  return { value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value), unsigned };
}

function open(text: string, compound: boolean = false): Open {
  return { text, compound, condition: { key: text, holds: true } };
}

function operand(value: Value): string {
  return 'value' in value ? `${value.value}` : value.compound ? `(${value.text})` : value.text;
}

function truthOf(value: Value, answers: Answers): boolean | Condition {
  if ('value' in value) return value.value !== 0n;
  const answer = answers.answer(value.condition.key);
  return answer === undefined ? value.condition : answer === value.condition.holds;
}

function not(value: Value, answers: Answers): Value {
  const truth = truthOf(value, answers);
  if (typeof truth === 'boolean') return known(!truth);
  return { text: `!${operand(value)}`, compound: false, condition: { key: truth.key, holds: !truth.holds } };
}

function logical(operator: string, sides: readonly Value[], answers: Answers): Value {
  const decisive = operator === '||';
  if (sides.some((side) => truthOf(side, answers) === decisive)) return known(decisive);
  const left = sides.filter((side): side is Open => truthOf(side, answers) !== !decisive);
  if (left.length === 1) return { ...left[0], text: `!!${operand(left[0])}`, compound: false };
  return left.length ? open(left.map(operand).join(` ${operator} `), true) : known(!decisive);
}

function binary(operator: string, left: Value, right: Value, answers: Answers): Value {
  if (operator === '&&' || operator === '||') return logical(operator, [left, right], answers);
  if ('value' in left && 'value' in right) {
    const shifts = operator === '<<' || operator === '>>';
    const unsigned = left.unsigned || (right.unsigned && !shifts);
    const result = OPERATIONS[operator]?.(
      known(left.value, unsigned).value,
      known(right.value, unsigned).value,
    );
    if (result !== undefined) return known(result, unsigned);
  }
  const opposite = OPPOSITES[operator];
  if (opposite) return not(binary(opposite, left, right, answers), answers);
  if (operator === '==' && 'value' in right && right.value === 0n) return not(left, answers);
  return open(`${operand(left)} ${operator} ${operand(right)}`, true);
}

function evaluate(node: Expression, answers: Answers): Value {
  switch (node.kind) {
    case 'macro':
      return evaluate(node.value, answers);
    case 'number': {
      const literal = readLiteral(node.text, 'cpp');
      if ('error' in literal || typeof literal.value !== 'bigint') return open(node.text);
      return known(literal.value, /u/i.test(node.text) || literal.value >= 1n << 63n);
    }
    case 'name':
      return node.name === 'true' || node.name === 'false'
        ? known(node.name === 'true')
        : open(answers.keyOf(node.name));
    case 'prefix': {
      const value = evaluate(node.operand, answers);
      if (node.operator === '!') return not(value, answers);
      if (node.operator === '+') return value;
      if (!('value' in value)) return open(node.operator + operand(value));
      return known(node.operator === '-' ? -value.value : ~value.value, value.unsigned);
    }
    case 'binary':
      return binary(node.operator, evaluate(node.left, answers), evaluate(node.right, answers), answers);
    case 'conditional': {
      const [test, whenTrue, whenFalse] = [node.test, node.whenTrue, node.whenFalse].map((each) =>
        evaluate(each, answers),
      );
      const truth = truthOf(test, answers);
      if (typeof truth === 'boolean') return truth ? whenTrue : whenFalse;
      return open(`${operand(test)} ? ${operand(whenTrue)} : ${operand(whenFalse)}`, true);
    }
    case 'call':
      return open(
        `${operand(evaluate(node.callee, answers))}(${node.args.map((each) => operand(evaluate(each, answers))).join(', ')})`,
      );
    default:
      return open(textOf(node.site), true);
  }
}

/** A test of more tokens than this is left unsettled. */
export const LONGEST_TEST = 2000;

/** The answer of an `#if` or an `@if`, or else the question that it asks. */
export function settle(test: Expression, answers: Answers): boolean | Condition {
  return truthOf(evaluate(test, answers), answers);
}
