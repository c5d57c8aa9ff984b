import type { Ends } from '../contracts/contract';
import type { Module } from '../workspace/module';
import type { Finding, Glance } from './findings';
import { findingAt } from './hover';
import { setAt, withNames } from './names';
import { recordAt } from './records';
import { wordAt } from './words';

/** The ends of contracts, if the whole file may be analysed for them. Without them, `lacks` says what was left out. */
export interface Context {
  readonly ends?: () => Ends;
  lacks?: Glance['lacks'];
}

/** Made once, as a stack trace would cost more than the rest of a hover. */
const ENDS_WANTED = new Error('The ends are wanted.');

function refuse(): never {
  throw ENDS_WANTED;
}

function using<Result>(
  context: Context,
  lacks: Glance['lacks'],
  fallback: Result,
  work: (ends: () => Ends) => Result,
): Result {
  try {
    return work(context.ends ?? refuse);
  } catch (error) {
    if (error !== ENDS_WANTED) throw error;
    if (context.lacks !== 'finding') context.lacks = lacks;
    return fallback;
  }
}

/** The finding under a cursor, with what the rest of the workspace adds to it. */
export function findingInContext(module: Module, offset: number, context: Context): Finding | undefined {
  const own = findingAt(module, offset);
  const named = using(context, 'names', own, (ends) => withNames(module, offset, own, ends));
  return using(context, 'finding', named, (ends) => {
    const found = named ?? wordAt(module, offset, ends) ?? setAt(module, offset, ends);
    if (found && found.role !== 'layout' && found.role !== 'word') return found;
    const record = recordAt(module, offset, ends);
    return found && record?.member ? { ...found, inRecord: record } : (record ?? found);
  });
}
