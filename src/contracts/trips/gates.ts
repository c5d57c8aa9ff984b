import { varying, type Gate, type Run } from './circuit';

// What part a gate plays in packing.

const ROUNDINGS = new Set(['floor', 'ceil', 'truncate', 'roundEven', 'roundAway', 'roundUp']);
const KEEPS_WHOLE = new Set([
  'add',
  'subtract',
  'multiply',
  'remainder',
  'negate',
  'abs',
  'min',
  'max',
  'convert',
]);
const BIT_OPERATIONS = new Set(['and', 'or', 'xor', 'shiftLeft', 'shiftRight', 'extract', 'insert']);
const CURVES = /^(?:sqrt|inverseSqrt|cbrt|pow|exp2?|log(?:2|10)?|a?(?:sin|cos|tan)[h2]?)$/;
const wholeness = new WeakMap<Gate, boolean>();

/** It is a whole number on every input. */
export function isWhole(gate: Gate): boolean {
  const { op, type, value, args } = gate;
  if (type.kind !== 'float' || ROUNDINGS.has(op)) return true;
  if (value !== undefined) return Number.isInteger(value);
  if (!wholeness.has(gate))
    wholeness.set(
      gate,
      op === 'select' ? args.slice(1).every(isWhole) : KEEPS_WHOLE.has(op) && args.every(isWhole),
    );
  return wholeness.get(gate)!;
}

export function worksOnBits({ op, type, value }: Gate): boolean {
  return (
    value === undefined &&
    (op === 'encode' || op === 'decode' || (BIT_OPERATIONS.has(op) && type.kind === 'int'))
  );
}

export function isCurve({ op, coding }: Gate): boolean {
  return CURVES.test(op) || coding?.layout.fields.some(({ kind }) => kind === 'srgb') === true;
}

/** It may drop the fraction or the low bits of its operand. */
export function rounds({ op, type, args }: Gate): boolean {
  if (op === 'convert') return type.kind === 'int' && !isWhole(args[0]);
  if (op === 'divide') return type.kind === 'int';
  return op === 'shiftRight' || op === 'and' ? type.kind === 'int' : ROUNDINGS.has(op) && !isWhole(args[0]);
}

/** One of the terms of a sum is shifted, or multiplied by a place value. */
function isPlaced(sum: Gate): boolean {
  const isPlaceValue = ({ value }: Gate): boolean => Number.isInteger(Number(value)) && Number(value) >= 2;
  const terms = new Set([sum]);
  for (const { op, args } of terms) {
    if (op === 'shiftLeft' || (op === 'multiply' && args.some(isPlaceValue))) return true;
    if (op === 'add' || op === 'convert') for (const arg of args) terms.add(arg);
  }
  return false;
}

/** It puts values side by side, so that each can come back whatever the others are. */
export function joins(gate: Gate): boolean {
  const { op, type, args, coding } = gate;
  if (op === 'encode') return !coding!.layout.step;
  if (op === 'add') return isPlaced(gate);
  if (op !== 'select') return type.kind === 'int' && (op === 'or' || op === 'xor' || op === 'insert');
  const setsFlag = (set: Gate, clear: Gate): boolean =>
    (set.op === 'or' || set.op === 'add') && varying(set).length === 1 && set.args.includes(clear);
  return setsFlag(args[1], args[2]) || setsFlag(args[2], args[1]);
}

/** It holds a value to a limit in this run. */
export function isClamping(gate: Gate, run: Run): boolean {
  const { op, index, args, coding } = gate;
  if (op === 'encode')
    return coding!.layout.fields.some(({ kind }, lane) => {
      const value = Number(run[args.at(lane)?.index ?? -1]);
      return kind.endsWith('norm') && (value > 1 || value < (kind === 'snorm' ? -1 : 0));
    });
  const [operand, other] = varying(gate);
  return (op === 'min' || op === 'max') && operand && !other && run[operand.index] !== run[index];
}

/** The gates at which a difference between two runs is lost. */
export function absorbers(gates: Iterable<Gate>, a: Run, b: Run): Gate[] {
  const differs = ({ index }: Gate): boolean => !Object.is(a[index], b[index]);
  return [...gates].filter((gate) => !differs(gate) && gate.args.some(differs));
}
