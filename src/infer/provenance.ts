import { rulesOf } from '../program/cfamily/rules';
import type { Term } from '../run/terms';
import { ancestorsOf, isOwn, type Graph } from './graph';

// Where a value and its type come from, and where the value goes next.

/** Stops a search through operands. */
const MOST_SEARCHED = 200;

/** Undefined if the search gives up. */
function someBehind(
  term: Term,
  test: (term: Term) => boolean,
  next: (term: Term) => readonly Term[],
): boolean | undefined {
  const found = new Set([term]);
  for (const each of found) {
    if (test(each)) return true;
    if (found.size > MOST_SEARCHED) return undefined;
    for (const operand of next(each)) found.add(operand);
  }
  return false;
}

/** The operands that have a say in a term's type. A cast settles it, as does a script's bit operator. */
function typedBy({ op, args, site, type }: Term): readonly Term[] {
  if (op === 'convert') return site.implicit && args[0].type.kind === type.kind ? args : [];
  if (op === 'shiftLeft' || op === 'shiftRight' || op === 'extract') return args.slice(0, 1);
  return op === 'encode' || op === 'decode' ? [] : op === 'select' ? args.slice(1) : args;
}

/** The source does not show its type, which may be wider than was guessed. */
export function restsOnGuess(term: Term): boolean {
  return someBehind(term, ({ guessed }) => guessed === true, typedBy) ?? true;
}

/** Its type is a guess, in a language where 64-bit integers are as usual as 32-bit ones. */
export function mayBeWider(term: Term): boolean {
  return (
    someBehind(term, ({ guessed, site }) => guessed === true && rulesOf(site.file).likeC, typedBy) ?? true
  );
}

/** The traced routine's own code has a part in it. */
export function comesFromCaller(term: Term): boolean {
  return someBehind(term, isOwn, ({ args }) => args) ?? false;
}

/** Only a script cuts a double or an unbounded integer down to its low bits. */
export function isCutFromNumber(term: Term): boolean {
  return ancestorsOf(term).some(
    ({ op, edge, type, args }) =>
      op === 'convert' &&
      edge === 'wrap' &&
      type.kind === 'int' &&
      type.width === 32 &&
      (args[0].type.kind === 'float' || args[0].type.abstract),
  );
}

/** A value without the conversions and copies that it has been through. */
export function unconverted(term: Term): Term {
  let { plain } = term;
  while (plain.op === 'convert') plain = plain.args[0].plain;
  return plain;
}

/** The operations that take a value, directly or after conversions that the language adds. */
export function consumersOf(graph: Graph, term: Term): Term[] {
  const consumers: Term[] = [];
  const forms = new Set([term]);
  for (const form of forms)
    for (const user of graph.usersOf(form))
      if (user.op === 'convert' && user.site.implicit) forms.add(user);
      else consumers.push(user);
  return consumers;
}
