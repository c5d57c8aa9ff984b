import { layoutOfWord, returnedLayout } from '../../analysis/calls';
import type { Layout } from '../../codec/layout';
import { printLayout } from '../../codec/layoutText';
import type { Facts } from '../../infer/facts';
import type { FieldNote } from '../../infer/fields';
import { placeOf, type Origin, type Term } from '../../run/terms';
import type { UserFunction } from './find';
import type { Input } from './inputs';
import type { Output } from './outputs';

// The layouts of the words that a function takes and gives, from what the analysis recovers of it.

export interface Laid {
  readonly layout: Layout;
  readonly notes?: readonly FieldNote[];
}

function only(all: readonly Laid[]): Laid | undefined {
  return new Set(all.map(({ layout }) => printLayout(layout))).size === 1 ? all[0] : undefined;
}

function wordsRead({ unpacked, graph }: Facts): (Laid & { readonly word: Term })[] {
  const decoded = graph.operations.filter(({ op, coding }) => op === 'decode' && coding!.name);
  return [...unpacked, ...decoded.map(({ args, coding }) => ({ word: args[0], layout: coding!.layout }))];
}

function originOf({ plain }: Term): Origin | undefined {
  return plain.op === 'convert' ? originOf(plain.args[0]) : plain.origin;
}

/** An unknown value is known by its own name and its owner's, with any constant index run into the name. */
function isLane(origin: Origin, { name, parameter }: Input, lane: number | undefined): boolean {
  const [, last, index] = /([^.[\]]*)(?:\[(\d+)\])?$/.exec(name)!;
  const names = [last, last + (index ?? '')];
  if (origin.parameter !== parameter) return false;
  if (lane === undefined) return names.includes(origin.name ?? '');
  return origin.slot?.index === lane && (names.includes(origin.owner ?? '') || origin.name === last + lane);
}

/** `lane` is for an input that has several. */
export function inputLayout(
  { module, routine }: UserFunction,
  input: Input,
  lane?: number,
): Laid | undefined {
  const facts = input.role === 'condition' ? undefined : module.factsOf(routine);
  const isWhole = lane === undefined && input.parameter !== undefined && !/[.[]/.test(input.name);
  const readings = isWhole ? module.parameterRoles(routine)?.parameters.get(input.parameter) : undefined;
  const read = (facts ? wordsRead(facts) : []).filter(({ word }) => {
    const origin = originOf(word);
    return origin && isLane(origin, input, lane);
  });
  return only(readings ?? read);
}

/** The operation that made the word is found again in the analysis, so the layout is that of the branch taken. */
export function outputLayout(
  { module, routine }: UserFunction,
  output: Output,
  word: Term,
): Laid | undefined {
  const facts = module.factsOf(routine);
  if (!facts) return undefined;
  const twins = facts.graph.operations.filter(
    (term) => term.op === word.plain.op && placeOf(term) === placeOf(word),
  );
  const layouts = twins.flatMap((twin) => layoutOfWord(facts, twin) ?? []);
  return only(layouts) ?? (output.value === word && !output.name ? returnedLayout(facts) : undefined);
}
