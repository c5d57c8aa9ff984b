import type { Term } from '../run/terms';
import { isOwn, ownSite, type Graph } from './graph';
import { tokenOf, type Roles } from './roles';

/** What each operand of an operation is, where that shows it to be a plain number. The last serves the rest. */
const USES: Partial<Record<Term['op'], readonly string[]>> = {
  add: ['added'],
  subtract: ['subtracted from', 'subtracted'],
  multiply: ['a multiplier'],
  divide: ['divided', 'a divisor'],
  remainder: ['divided', 'a modulus'],
  pow: ['a base', 'an exponent'],
  negate: ['negated'],
  not: ['complemented'],
  min: ['a bound'],
  max: ['a bound'],
  shiftLeft: ['shifted', 'a shift count'],
  shiftRight: ['shifted', 'a shift count'],
  xor: ['mixed in by XOR'],
  or: ['part of a constant'],
  and: ['part of a constant'],
  equal: ['compared'],
  notEqual: ['compared'],
  less: ['compared'],
  lessOrEqual: ['compared'],
  greater: ['compared'],
  greaterOrEqual: ['compared'],
};

/** Uses that say little, so that a telling name still counts. */
export function isWeakUse(use: string): boolean {
  return ['compared', 'shifted', 'part of a constant', 'complemented'].includes(use);
}

function useOf({ op, type, site, label, value }: Term, operand: number): string | undefined {
  if (op === 'use') return label!.how === 'index' ? 'an index' : undefined;
  if (op === 'convert')
    return type.kind === 'float' && type.width < 64 && !site.implicit ? 'converted to a float' : undefined;
  if ((op === 'and' || op === 'or') && value === undefined) return undefined;
  return USES[op]?.at(operand) ?? USES[op]?.at(-1);
}

/** Marks the constants that arithmetic is done with. */
export function markUses(roles: Roles, { trace }: Graph): void {
  for (const term of trace.terms) {
    if (term.op === 'copy') continue;
    term.args.forEach((arg, index) => {
      const use =
        arg.value !== undefined || ['select', 'input', 'convert'].includes(arg.plain.op)
          ? useOf(term, index)
          : undefined;
      if (!use) return;
      roles.trace(arg, isOwn(term), 'use', (source, marks) => {
        const token = marks && source.value !== undefined && tokenOf(source);
        if (token) roles.mark(source.site, token, { kind: 'use', use, site: ownSite(term) });
      });
    });
  }
}
