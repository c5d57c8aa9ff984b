import { fieldBits } from '../../codec/decode';
import type { Facts } from '../../infer/facts';
import { sampleCodes } from '../../infer/fields';
import { isOwn } from '../../infer/graph';
import { runOnWord } from '../../infer/meaning';
import type { UnpackedWord } from '../../infer/unpacked';
import { replay } from '../../run/compute';
import type { Term } from '../../run/terms';
import { replacing, spelled } from '../../rules/text';
import { FLOAT, U32 } from '../../syntax/scalarType';
import { textOf, type Site } from '../../syntax/source';
import type { Change } from '../findings';
import { builtinAt, titleFor } from './available';
import type { RefactoringContext } from './context';
import { areSameValues, isReplaceable, namesOf, rewritten, scalarText } from './rewrite';

/** The first expression whose value is the vector of these lanes and no others. */
function vectorOf({ trace, graph }: Facts, lanes: readonly Term[]): Site | undefined {
  const [first] = lanes;
  const parts = graph.labelsOn(first).filter(({ label }) => label!.how === 'part');
  const isWhole = ({ site, op, label }: Term): boolean => {
    const terms = trace.terms.filter(
      (term) => term.site === site && term.op === op && term.label?.how === label?.how,
    );
    return terms.length === lanes.length && terms.every(({ plain }, lane) => plain === lanes[lane].plain);
  };
  // A struct and an array have parts too.
  const isVector = ({ site }: Term): boolean => /^(?:vec|float)\d\w*(?:<\w+>)?\s*\(/.test(textOf(site));
  return [first, ...parts.filter(isVector)].find((term) => isOwn(term) && isWhole(term))?.site;
}

/** How the built-in's lanes differ from the code's, on words that put each sample code in each field. */
function differenceOf(
  word: UnpackedWord,
  lanes: readonly Term[],
  calls: readonly Term[],
): 'none' | 'lowest' | 'more' {
  const { fields } = word.layout;
  const codes = fields.map(({ width }) => sampleCodes(width));
  let difference: 'none' | 'lowest' = 'none';
  for (let round = 0; round < codes[0].length; round++) {
    const bits = fields.reduce(
      (sum, { offset }, lane) => sum | (codes[lane][(round + lane) % codes[lane].length] << BigInt(offset)),
      0n,
    );
    const valueOf = runOnWord(word, bits);
    for (const [lane, field] of fields.entries()) {
      const was = valueOf(lanes[lane]);
      const is = Number(replay(calls[lane], new Map([[calls[lane].args[0], bits]])));
      if (Object.is(was, is) || Math.abs(was - is) <= Math.abs(is) * 3e-7) continue;
      if (field.kind !== 'snorm' || fieldBits(field, bits) !== 1n << BigInt(field.width - 1) || !(was < -1))
        return 'more';
      difference = 'lowest';
    }
  }
  return difference;
}

export function unpackWithBuiltin(
  facts: Facts,
  word: UnpackedWord,
  context: RefactoringContext,
): Change | undefined {
  const lanes = word.reads.map((read) => facts.meaningOf(read)!.term);
  const site = lanes.every(({ type }) => type === FLOAT) ? vectorOf(facts, lanes) : undefined;
  const builtin = site && builtinAt(site, word.layout, 'decode', context.inString !== undefined);
  if (!site || !builtin || !isReplaceable(facts, site)) return undefined;
  for (const operand of new Set(namesOf(word.word).map((read) => scalarText(facts, read)))) {
    const edit = replacing(site, `${builtin.name}(${operand})`);
    const calls = rewritten(edit, context)?.calls;
    if (calls?.length !== lanes.length) continue;
    const given = spelled(calls[0].args[0]);
    if (given.type !== U32 || word.word.plain.guessed || !areSameValues(edit, [word.word], [given])) continue;
    const difference = differenceOf(word, lanes, calls);
    if (difference === 'more') return undefined;
    return {
      title: titleFor(builtin, difference === 'lowest' && 'the lowest code becomes −1'),
      edits: [edit],
    };
  }
  return undefined;
}
