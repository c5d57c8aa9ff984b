import { fieldCode } from '../../codec/decode';
import type { Field } from '../../codec/layout';
import type { Facts } from '../../infer/facts';
import { isOwn } from '../../infer/graph';
import type { PackedWord } from '../../infer/packed';
import { describeRounding } from '../../infer/rounding';
import { replay } from '../../run/compute';
import type { Term } from '../../run/terms';
import { replacing, spelled } from '../../rules/text';
import type { Span } from '../../syntax/language';
import { FLOAT, U32 } from '../../syntax/scalarType';
import type { Change } from '../findings';
import { builtinAt, titleFor } from './available';
import type { RefactoringContext } from './context';
import { areSameValues, countLanes, isReplaceable, namesOf, readsAt, rewritten, scalarText } from './rewrite';

/** None is near a rounding tie of a 2-, 8-, 10- or 16-bit field. */
const SAMPLES = [0, 1, 0.0131, 0.2718, 0.6173, 0.9871, -0.0131, -0.4141, -0.9871, -1, 1.37, -1.37, 300.1];

/** The analysis cuts a longer vector to size, but a compiler would refuse it. */
function isWholeVector(facts: Facts, span: Span, length: number): boolean {
  return countLanes(readsAt(facts, span).filter(({ site }) => !site.implicit)) === length;
}

/** Ways to write the built-in's argument: one vector that holds all the values, or one built from them. */
function argumentsFor(facts: Facts, inputs: readonly Term[]): { text: string; whole: boolean }[] {
  const reads = inputs.map((input) => namesOf(input).at(0));
  if (!reads.every((read) => read !== undefined)) return [];
  const paths = reads.map((read) => scalarText(facts, read));
  const owners = new Set(paths.map((path) => /^(.*)\.[xyzwrgba]$/.exec(path)?.[1]));
  const [owner] = owners;
  const count = paths.length;
  const { language } = reads[0].site.file;
  const vector = language === 'glsl' ? `vec${count}` : language === 'wgsl' ? `vec${count}f` : `float${count}`;
  return [
    ...(owner && owners.size === 1 ? [{ text: owner, whole: true }] : []),
    { text: `${vector}(${paths.join(', ')})`, whole: false },
  ];
}

function isInRange({ kind }: Field, value: number): boolean {
  return kind === 'float' || (value <= 1 && value >= (kind === 'snorm' ? -1 : 0));
}

/** Whether the two words agree, to within `slack` codes, when each lane in turn is given each of some values. */
function agreeOn(
  { term, recovered }: PackedWord,
  inputs: readonly Term[],
  call: Term,
  isTried: (field: Field, value: number) => boolean,
  slack: number,
): boolean {
  const { fields } = recovered!.layout;
  const agreeAt = (lane: number, value: number): boolean => {
    const values = fields.map((_, each) => (each === lane ? value : SAMPLES[2 + each]));
    const was = replay(term, new Map(inputs.map(({ plain }, each) => [plain, values[each]])));
    const is = replay(call, new Map(call.args.map((arg, each) => [arg, values[each]])));
    return (
      typeof was === 'bigint' &&
      typeof is === 'bigint' &&
      fields.every((field) => Math.abs(Number(fieldCode(field, was) - fieldCode(field, is))) <= slack)
    );
  };
  return fields.every((field, lane) =>
    SAMPLES.every((value) => !isTried(field, value) || agreeAt(lane, value)),
  );
}

export function packWithBuiltin(
  facts: Facts,
  word: PackedWord,
  context: RefactoringContext,
): Change | undefined {
  const { term, writes } = word;
  const { layout } = word.recovered!;
  const builtin = builtinAt(term.site, layout, 'encode', context.inString !== undefined);
  if (!builtin || term.type !== U32 || !isOwn(term) || !isReplaceable(facts, term.site)) return undefined;
  // An expression on vectors makes several words at once.
  const { start: first, end: last } = term.site;
  const isFellow = (other: Term): boolean =>
    other !== term && other.op === term.op && other.site.start === first && other.site.end === last;
  if (facts.graph.operations.some(isFellow)) return undefined;
  const { name } = builtin;
  const inputs = layout.fields.map(({ offset }) =>
    writes.find((write) => write.offset === offset)!.quantising.path.at(-1)!,
  );
  if (inputs.some(({ plain }) => plain.guessed)) return undefined;
  for (const { text, whole } of argumentsFor(facts, inputs)) {
    const edit = replacing(term.site, `${name}(${text})`);
    const { after, calls } = rewritten(edit, context) ?? {};
    if (!after || calls?.length !== 1) continue;
    const [call] = calls;
    const given = call.args.map(spelled);
    const start = edit.start + name.length + 1;
    if (
      given.some(({ type }) => type !== FLOAT) ||
      (whole && !isWholeVector(after, { start, end: start + text.length }, inputs.length)) ||
      !areSameValues(edit, inputs, given)
    )
      continue;
    const rounds = describeRounding(word, call.coding!.rounding.ties === 'up');
    const slack = rounds && !rounds.includes('ties') ? 1 : 0;
    if (!agreeOn(word, inputs, call, isInRange, slack)) return undefined;
    const clamps = agreeOn(word, inputs, call, (field, value) => !isInRange(field, value), slack);
    const title = titleFor(
      builtin,
      rounds && `changes the rounding: this code ${rounds}`,
      !clamps && 'adds a clamp',
    );
    return { title, edits: [edit] };
  }
  return undefined;
}
