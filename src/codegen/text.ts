import type { IntegerField } from '../codec/layout';

export function mask(width: number): bigint {
  return (1n << BigInt(width)) - 1n;
}

/** Brackets an expression that has an operator outside all brackets. */
export function operand(expression: string): string {
  let depth = 0;
  for (const character of expression) {
    if (character === '(') depth++;
    else if (character === ')') depth--;
    else if (character === ' ' && depth === 0) return `(${expression})`;
  }
  return expression;
}

export function shift(expression: string, operator: string, count: number, suffix: string = ''): string {
  return count === 0 ? expression : `${operand(expression)} ${operator} ${count}${suffix}`;
}

type Literal = (value: number) => string;

function plus(expression: string, amount: number, literal: Literal): string {
  return amount === 0 ? expression : `${expression} ${amount < 0 ? '-' : '+'} ${literal(Math.abs(amount))}`;
}

/** `unit` may be a product or a quotient. */
export function applyScale(unit: string, { scale = 1, bias = 0 }: IntegerField, literal: Literal): string {
  return plus(scale === 1 ? unit : `${unit} * ${literal(scale)}`, bias, literal);
}

export function undoScale(value: string, { scale = 1, bias = 0 }: IntegerField, literal: Literal): string {
  const shifted = plus(value, -bias, literal);
  const unbiased = bias === 0 ? shifted : `(${shifted})`;
  return scale === 1 ? unbiased : `${unbiased} / ${literal(scale)}`;
}

export function indent(lines: readonly string[], unit: string): string[] {
  return lines.flatMap((line) => line.split('\n')).map((line) => line && unit + line);
}

export function block(
  opening: string,
  lines: readonly string[],
  unit: string,
  closing: string = '}',
): string {
  return [opening, ...indent(lines, unit), closing].join('\n');
}

/** On one line if it is short, and otherwise with one item a line. */
export function list(opening: string, items: readonly string[], closing: string, unit: string): string {
  const line = items.join(', ');
  return line.length <= 60 ? opening + line + closing : block(opening, [items.join(',\n')], unit, closing);
}
