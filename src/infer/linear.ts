import type { Term } from '../run/terms';

/** x × `multiplier` / `divisor` + `bias`. The two factors are kept apart, to be shown as the code has them. */
export interface Linear {
  readonly multiplier: number;
  readonly divisor: number;
  readonly bias: number;
}

export const IDENTITY: Linear = { multiplier: 1, divisor: 1, bias: 0 };

export function scaleOf({ multiplier, divisor }: Linear): number {
  return multiplier / divisor;
}

export function applied(form: Linear, value: number): number {
  return (value * form.multiplier) / form.divisor + form.bias;
}

/** The form that undoes this one. Adding 0 turns a bias of −0 into 0. */
export function inverseOf(form: Linear): Linear {
  return { multiplier: form.divisor, divisor: form.multiplier, bias: -form.bias / scaleOf(form) + 0 };
}

/** `first`, and then `second`. */
export function composed(first: Linear, second: Linear): Linear {
  return {
    multiplier: first.multiplier * second.multiplier,
    divisor: first.divisor * second.divisor,
    bias: applied(second, first.bias),
  };
}

/** The shortest decimal that is this constant in its own type, so that 0.1f counts as 0.1. */
export function writtenValue({ value, type }: Term): number {
  const exact = Number(value);
  const short = Number(exact.toPrecision(7));
  return type.width === 32 && !Number.isInteger(exact * 1024) && Math.fround(short) === exact ? short : exact;
}

/** A constant as a fraction: `1.0 / 255.0` and 0.003921569 are both one 255th. */
function ratioOf(constant: Term): Linear {
  let { plain } = constant;
  while (plain.op === 'convert' && plain.args[0].type.kind === 'float') plain = plain.args[0].plain;
  if (plain.op === 'divide' && plain.type.kind === 'float' && Number.isInteger(Number(plain.args[1].value)))
    return { multiplier: writtenValue(plain.args[0]), divisor: writtenValue(plain.args[1]), bias: 0 };
  const value = writtenValue(constant);
  const divisor = Math.round(1 / value);
  return Math.abs(divisor) > 1 && Math.abs(value * divisor - 1) < 2e-7
    ? { ...IDENTITY, divisor }
    : { ...IDENTITY, multiplier: value };
}

/** One operation with a constant, seen as something that it does to its other operand. */
export interface Step extends Linear {
  readonly operand: Term;
  /** The constant. */
  readonly factor?: Term;
  /** It keeps the operand within a bound, and is otherwise the identity. */
  readonly least?: number;
  readonly most?: number;
}

function isFinite({ value }: Term): boolean {
  return value !== undefined && Number.isFinite(Number(value));
}

/** `isData` tells which operand is being worked on. Overflow and the rounding of floats are left out. */
export function linearStep(
  term: Term,
  isData: (operand: Term) => boolean = ({ value }) => value === undefined,
): Step | undefined {
  const { op, type, args } = term.plain;
  const operand = args.find(isData);
  if (!operand || type.kind === 'bool') return undefined;
  if (op === 'negate') return { ...IDENTITY, multiplier: -1, operand };
  if (op === 'convert')
    return operand.type.kind === 'float' && type.kind !== 'float' ? undefined : { ...IDENTITY, operand };
  const others = args.filter((arg) => arg !== operand);
  const [factor] = others;
  if (!factor || others.some((arg) => isData(arg) || !isFinite(arg))) return undefined;
  const constant = writtenValue(factor);
  const first = operand === args[0];
  switch (op) {
    case 'add':
      return { ...IDENTITY, bias: constant, operand, factor };
    case 'subtract':
      return { multiplier: first ? 1 : -1, divisor: 1, bias: first ? -constant : constant, operand, factor };
    case 'multiply':
      return constant ? { ...ratioOf(factor), operand, factor } : undefined;
    case 'fma':
      return constant && operand !== args[2]
        ? { ...ratioOf(factor), bias: writtenValue(args[2]), operand, factor }
        : undefined;
    case 'divide':
      return constant && first && type.kind === 'float'
        ? { ...IDENTITY, divisor: constant, operand, factor }
        : undefined;
    case 'min':
      return { ...IDENTITY, most: constant, operand, factor };
    case 'max':
      return { ...IDENTITY, least: constant, operand, factor };
    default:
      return undefined;
  }
}
