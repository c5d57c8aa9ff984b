import { lowerTranslation } from '../../../src/program/cfamily/program';
import { Globals } from '../../../src/run/globals';
import { foldConstant, runRoutine } from '../../../src/run/run';
import { gapIn } from '../../../src/run/snapshot';
import type { Snapshot } from '../../../src/run/trace';
import { translate } from '../../../src/syntax/cfamily/translate';
import type { Language } from '../../../src/syntax/language';
import { treeOf } from '../syntax/trees';

export function lowered(text: string, language: Language) {
  const tree = treeOf(text, language);
  const program = lowerTranslation(translate(tree), { fold: foldConstant });
  const { units } = tree.outline;
  return { program, units, routines: units.flatMap((unit) => program.routinesIn(unit)) };
}

function numbersIn(snapshot: Snapshot): (bigint | number)[] {
  if (snapshot.kind === 'term') return [snapshot.value!];
  return snapshot.kind === 'list' ? snapshot.parts.flatMap(numbersIn) : [];
}

/** The numbers that the call marked `§` gives, or why it gives none. */
export function resultOf(marked: string, language: Language): (bigint | number)[] | string {
  const offset = marked.indexOf('§');
  const { program, routines } = lowered(marked.replace('§', ''), language);
  const routine = routines.find(({ site }) => site.start <= offset && offset < site.end)!;
  const call = runRoutine(routine, new Globals(program)).calls.find(({ site }) => site.start === offset);
  if (!call?.outputs) return call ? 'its arguments are not constant' : 'the call is not resolved';
  const gap = call.halted ?? call.outputs.map(({ value }) => gapIn(value)).find(Boolean);
  return gap ? gap.reason : call.outputs.flatMap(({ value }) => numbersIn(value));
}
