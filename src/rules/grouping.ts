import { isOwn } from '../infer/graph';
import type { Term } from '../run/terms';
import { operatorText, spelled } from './text';

// What the checks of operators' precedence share.

/** The operand, if it is an operation that is written in place with this operator and no brackets. */
export function bare(operand: Term, operator: RegExp): Term | undefined {
  const term = spelled(operand);
  const inPlace = term.plain === term && term.args.length === 2 && isOwn(term) && !term.site.brackets;
  return inPlace && operator.test(operatorText(term.site) ?? '') ? term : undefined;
}

export function integerOf(operand: Term): bigint | undefined {
  const { value } = spelled(operand);
  return value !== undefined && Number.isInteger(Number(value)) ? BigInt(value) : undefined;
}

/** How the code was meant to be grouped, and one run that shows the difference. */
export interface Reading {
  readonly inputs: readonly (readonly [Term, bigint])[];
  readonly meant: bigint;
  readonly message: (given: string) => string;
  /** The first and last operands that belong in brackets. Absent if one pair would not be the whole repair. */
  readonly group?: readonly [Term, Term];
}
