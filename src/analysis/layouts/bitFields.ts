import type { Field } from '../../codec/layout';
import type { Declarator, StructNode } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import { evaluate } from '../evaluator/expressions';
import { unknownOf } from '../evaluator/types';
import { asScalar } from '../values/parts';

/** A struct's bit-fields as layouts, one for each word that they fill, taking the lowest bit first. */
export function noteBitFields(run: Evaluation, struct: StructNode): void {
  let fields: Field[] = [];
  let members: Declarator[] = [];
  let used = 0;
  let width = 0;
  const finishWord = (): void => {
    const notable = fields.length >= (run.language === 'cpp' ? 3 : 2);
    if (fields.length > 1)
      run.home.noteLayout(
        { layout: { width, fields }, origin: 'bitFields', notable },
        members.map(({ name }) => name),
      );
    fields = [];
    members = [];
    used = 0;
  };
  for (const statement of struct.body) {
    if (statement.kind === 'if') finishWord();
    for (const member of statement.kind === 'declare' ? statement.declarators : []) {
      const count = member.bits && asScalar(evaluate(run, member.bits), member.bits).known;
      const { type } = unknownOf(member.type, member.name, run);
      const bits = Number(count ?? 0);
      const unit = type.kind === 'bool' ? 8 : type.width;
      // A field never straddles two words. Compilers disagree on whether a change of type starts a new one.
      if (bits < 1 || used + bits > width || unit !== width) finishWord();
      if (member.bits && count === undefined) return;
      if (bits < 1 || bits > unit) continue;
      width = unit;
      const padding = member.name.name === '';
      if (!padding)
        fields.push({
          name: member.name.name,
          offset: used,
          width: bits,
          kind: type.signed ? 'sint' : 'uint',
        });
      if (!padding) members.push(member);
      used += bits;
    }
  }
  finishWord();
}
