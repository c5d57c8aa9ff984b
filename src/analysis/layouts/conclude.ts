import type { Layout } from '../../codec/layout';
import type { Span } from '../../syntax/language';
import { noteCellRead } from '../evaluator/cells';
import type { Evaluation } from '../evaluator/evaluation';
import { evidenceAt, markRead, subjectOf } from '../evaluator/roles';
import { noteFormatRead } from '../faults/formats';
import { checkSlices } from '../faults/reads';
import { checkWord } from '../faults/words';
import type { Slice, Word } from '../values/events';
import { isScaled } from './fields';
import { describeRounding, fieldRuns, recoverPacked } from './packed';
import { packWithBuiltin, unpackWithBuiltin } from './refactor';
import { groupBy, readingsOfWord, recoverUnpacked } from './unpacked';

/** Outside shaders, two plain fields are as often an index or a hash. */
function isNotable(run: Evaluation, { fields }: Layout): boolean {
  return (run.language !== 'script' && run.language !== 'cpp') || fields.length > 2 || fields.some(isScaled);
}

function concludeWord(run: Evaluation, word: Word): void {
  const recovered = recoverPacked(word.value);
  const runs = fieldRuns(word.value);
  // Most sums are arithmetic. One is packing if its fields are proven, scaled, or three plain values.
  const proven = runs.every(({ open, width }) => !open && width > 3);
  const plain =
    runs.length > 2 &&
    runs.every(({ open, source }) => !open || (!source.linear && source.node.kind !== 'binary'));
  const evident = word.firm || proven || plain || recovered?.layout.fields.some(isScaled);
  if (!evident) return;
  const faulty = checkWord(run, word);
  if (!recovered || faulty) return;
  const { layout } = recovered;
  const rounds = layout.id && describeRounding(word.value, run.language === 'wgsl');
  const buildsFloat = runs.some(
    ({ offset, source }) => (offset === 23 || offset === 31) && source.traits.packed?.id === 'float32',
  );
  const notable = isNotable(run, layout) && !word.indexes && !buildsFloat;
  const rewrite = (): ReturnType<typeof packWithBuiltin> => packWithBuiltin(run, word, layout, rounds);
  run.home.noteLayout(
    { layout, origin: 'pack', subject: word.name, rounds, notable },
    word.operators,
    run.subject,
    rewrite,
  );
}

function concludeReading(run: Evaluation, slices: readonly Slice[]): void {
  const recovered = recoverUnpacked(slices);
  if (!recovered) return;
  const { layout } = recovered;
  const [{ of, site, subject, node }] = slices;
  const called = site !== undefined && slices.every((slice) => slice.site === site);
  const name = called && site.kind === 'call' ? run.text(site.callee) : 'shifts and masks';
  const reading = { layout, evidence: evidenceAt(run, 'function', name, node) };
  // A size that is halved here and tested for oddness there is not a packed word.
  const substantial = slices.filter(({ width }) => width > 2).length > 1;
  if (substantial && (of.origin?.bitwise || layout.fields.some(isScaled))) markRead(undefined, of, reading);
  if (substantial) noteCellRead(run, of, reading);
  noteFormatRead(run, of, layout, node, recovered.ordered);
  if (called || (of.known !== undefined && !substantial)) return;
  const addressing =
    slices.length === 2 &&
    !layout.fields.some(isScaled) &&
    (slices.some(({ indexes }) => indexes)
      ? slices.some(({ name: own }) => !own) && slices.every(({ from }) => from < 8)
      : !substantial && slices.every(({ name: own }) => !own));
  const spans: Span[] = slices.flatMap(({ operators }) => operators);
  const finding = {
    layout,
    origin: 'unpack',
    subject: subjectOf(subject),
    notable: isNotable(run, layout) && !addressing,
  } as const;
  run.home.noteLayout(finding, spans, run.subject, () => unpackWithBuiltin(run, slices, layout));
}

/** Once a function has been run: the layouts that it packs and unpacks by hand, and their faults. */
export function concludeLayouts(run: Evaluation): void {
  if (!run.home.visible) return;
  for (const word of run.words) if (!word.spent && word.local) concludeWord(run, word);
  const live = run.slices.filter(({ spent }) => !spent);
  for (const slices of groupBy(live, ({ of }) => of)) {
    if (checkSlices(run, slices)) continue;
    // A call that reads several fields has a layout of its own. Those that read one each share the caller's.
    const byCall = groupBy(slices, ({ site }) => site);
    const whole = byCall.filter((group) => group[0].site && group.length > 1);
    const rest = slices.filter((slice) => !whole.some((group) => group[0].site === slice.site));
    for (const group of [...whole, rest])
      for (const reading of readingsOfWord(group)) concludeReading(run, reading);
  }
}
