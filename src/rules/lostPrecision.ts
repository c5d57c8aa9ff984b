import type { Facts } from '../infer/facts';
import { copyChain, groupBy, isOwn, ownSite } from '../infer/graph';
import { lossesOf, type Loss } from '../infer/losses';
import { precisionOf, runAt } from '../infer/precision';
import type { Setting } from '../infer/trials';
import { quantisingOf } from '../infer/writes';
import type { Precision } from '../program/precision';
import type { Term } from '../run/terms';
import { contains, textOf, type Site } from '../syntax/source';
import { halfOverflow } from './halfOverflow';
import type { Check, Example, Repair, Report, Surroundings, TextEdit } from './rule';
import { scaleMismatch } from './scaleMismatch';
import { inserting, quoted, replacing, reportAt, rounded, spelled } from './text';
import { wordInFloat } from './wordInFloat';

/** Where one of these reports the same code, that report stands alone. */
const OLDER_RULES = [wordInFloat, halfOverflow, scaleMismatch];
const LONGEST_NAME = 24;
const HALF_LIMITS = 'has 11 significant bits and ends at 65504';

function causeOf(facts: Facts, { cause, run }: Loss): string {
  if (cause === 'half') return `A half ${HALF_LIMITS}`;
  if (cause === 'f32') return 'A 32-bit float has 24 significant bits';
  const [term] = run.lossy;
  const { name, float, integerBits } = precisionOf(facts, term)!;
  const isGlsl = name.endsWith('p');
  if (term.type.kind === 'int')
    return `A ${name}${isGlsl ? ' integer' : ''} may have only ${integerBits} bits`;
  const subject = `A ${name}${isGlsl ? (term.origin?.texture ? ' sample' : ' float') : ''}`;
  return float === 'fixed'
    ? `${subject} may end at 2, in steps of 1/256`
    : `${subject} may be a 16-bit float, which ${HALF_LIMITS}`;
}

/** The value as the routine's own code spells it where it is used. */
function nameOf({ graph }: Facts, { term }: Setting): string | undefined {
  const reads = [...copyChain(term), ...graph.labelsOn(term)].filter(
    (each) => isOwn(each) && each.label?.how === 'read',
  );
  const read = reads.find(({ label, site }) => !label!.owner || /\.\w$|\]$/.test(textOf(site)));
  return read && textOf(read.site).length <= LONGEST_NAME ? quoted(read.site) : undefined;
}

function describe(facts: Facts, sample: readonly Setting[]): string {
  const values = sample.map(({ code, scale }) =>
    scale ? `${code}/${scale}` : `${code < 1 ? rounded(code) : code}`,
  );
  const names = sample.map((setting) => nameOf(facts, setting));
  if (names.includes(undefined) || new Set(names).size < names.length)
    return sample.length > 1
      ? `the digits ${values.toReversed().join(', ')} give`
      : `the value ${values[0]} gives`;
  const settings = values.map((value, index) => `${names[index]} = ${value}`).reverse();
  return `${settings.join(', ')} ${sample.length > 1 ? 'give' : 'gives'}`;
}

function outcomeOf({ trial: { unit, kind }, given, meant }: Loss): string {
  const print = (code: number): string =>
    Number.isNaN(code) ? 'no defined result' : Number.isFinite(code) ? `${Math.round(code)}` : 'infinity';
  const what = unit === 1 || !Number.isFinite(given) ? '' : kind === 'fraction' ? 'the byte ' : 'the code ';
  return `${what}${print(given)} where ${print(meant)} was meant`;
}

function examplesOf(facts: Facts, { inputs, observed }: Loss): Example[] {
  const meant = runAt(facts, 'typed', inputs).valueOf(observed)!;
  return (['least', 'stored'] as const).map((arithmetic) => ({ inputs, observed, meant, arithmetic }));
}

function widening({ name, word, type }: Precision): TextEdit {
  if (!word) return replacing(type!, `highp ${textOf(type!)}`);
  return replacing(word, name.endsWith('p') ? 'highp' : (/u?int$/.exec(name)?.[0] ?? 'float'));
}

/** Raises every declaration that the run went through. */
function raising(facts: Facts, loss: Loss): Repair[] {
  const { file } = facts.trace.routine!.site;
  const precisions = [...loss.run.terms.keys()].flatMap((term) => precisionOf(facts, term) ?? []);
  const placeOf = ({ word, type }: Precision): Site | undefined => word ?? type;
  const editable = precisions.filter((each) => placeOf(each)?.file === file && !placeOf(each)!.expansion);
  const distinct = groupBy(editable, (each) => placeOf(each)!.start).map(([first]) => first);
  if (!distinct.length) return [];
  const edits = distinct.map(widening);
  const title = `Use ${[...new Set(edits.map(({ text }) => text.split(' ')[0]))].join(' and ')}`;
  return [{ title, edits, examples: examplesOf(facts, loss) }];
}

/** A channel that is scaled and then cut off gives its code back at any precision once it is rounded. */
function rounding(facts: Facts, loss: Loss): Repair[] {
  const { kind, term } = loss.trial;
  const product = spelled(term.args[0]);
  const inPlace =
    product.op === 'multiply' && isOwn(product) && (term.site.implicit || contains(term.site, product.site));
  if (kind !== 'code' || !inPlace || quantisingOf(term).rounding !== 'down') return [];
  const edits = [inserting(product.site.end, ' + 0.5')];
  return [{ title: 'Add 0.5, to round to the nearest code', edits, examples: examplesOf(facts, loss) }];
}

/** A function of this file that loses the value by itself has its own report. */
function isCalleesOwn({ trace }: Facts, surroundings: Surroundings, term: Term): boolean {
  const callee = term.frame?.callee;
  const inner =
    callee && callee.site.file === trace.routine?.site.file ? surroundings.factsOf(callee) : undefined;
  return inner !== undefined && lossesOf(inner).length > 0;
}

function report(facts: Facts, loss: Loss): Report {
  const { observed, trial, sample, cause } = loss;
  const message = `Here ${describe(facts, sample)} ${outcomeOf(loss)}. ${causeOf(facts, loss)}.`;
  const at = isOwn(observed) && observed.op !== 'use' ? observed : isOwn(trial.term) ? trial.term : observed;
  const repairs = (): Repair[] =>
    cause !== 'precision' ? [] : [...rounding(facts, loss), ...raising(facts, loss)];
  // The declarations that are at fault may lie outside the code that is reported.
  return { ...reportAt(at, message), repairs };
}

export const lostPrecision: Check = (facts, surroundings) => {
  const losses = lossesOf(facts).filter(
    ({ trial, observed }) => isOwn(observed) || !isCalleesOwn(facts, surroundings, trial.term),
  );
  const others = losses.length ? OLDER_RULES.flatMap((rule) => rule(facts, surroundings)) : [];
  const isTaken = ({ observed, trial }: Loss): boolean =>
    [observed, trial.term]
      .map(ownSite)
      .some((site) => others.some(({ start, end }) => start < site.end && site.start < end));
  return losses.filter((loss) => !isTaken(loss)).map((loss) => report(facts, loss));
};
