import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { isAdjustedByCaller, misfitsOf, type Misfit } from '../infer/scales';
import { moveOf, wordWidth } from '../infer/windows';
import type { Term } from '../run/terms';
import { contains, textOf, type Site } from '../syntax/source';
import { readExample, reportFor, rescaling, valueAt } from './lanes';
import type { Check, Repair, Report, TextEdit } from './rule';
import { operandText, replacing, rounded, spelled } from './text';

/** The word as one expression names it, under the shifts and masks that are written in that expression. */
function wordIn(field: Term): Term {
  let term = field;
  for (let move = moveOf(term); move; move = moveOf(term)) {
    const inner = spelled(move.operand);
    if (wordWidth(inner.type) !== 32 || !isOwn(inner) || !contains(field.site, inner.site)) break;
    term = inner;
  }
  return term;
}

function signedText({ site, type }: Term, left: number, right: number): string {
  const { language } = site.file;
  const suffix = language === 'wgsl' ? 'u' : '';
  // C leaves the overflow of a signed shift undefined.
  const word = `${language === 'cpp' && type.signed && left ? '(unsigned)' : ''}${operandText(site)}`;
  const raised = left ? `${word} << ${left}${suffix}` : word;
  const cast =
    language === 'wgsl' ? 'bitcast<i32>' : language === 'cpp' ? '(int)' : language === 'script' ? '' : 'int';
  return `${cast || left ? `${cast}(${raised})` : raised} >> ${right}${suffix}`;
}

/** It is all of an argument, an initial value or a pair of brackets, so that any operator may stand there. */
function standsAlone({ file: { text }, start, end }: Site): boolean {
  return (
    /(?:[(,]|[^=!<>]=)\s*$/.test(text.slice(Math.max(start - 16, 0), start)) &&
    /^\s*[),;]/.test(text.slice(end, end + 16))
  );
}

/** The built-ins, casts and methods that give unsigned fields, with their signed twins. */
const SIGNED_TWINS: readonly (readonly [RegExp, string])[] = [
  [/(?<=^unpack4x)U(?=8)/, 'I'],
  [/(?<=^unpack_)u8u/, 's8s'],
  [/(?<=^as_type\s*<\s*)u(?=char|short)/, ''],
  [/(?<=\.(?:get|read))U[Ii](?=nt\d+\w*\([^()]*\)$)/, 'I'],
];

function signedTwin({ site }: Term): TextEdit | undefined {
  for (const [unsigned, signed] of SIGNED_TWINS) {
    const found = unsigned.exec(textOf(site));
    const start = site.start + (found?.index ?? 0);
    if (found) return replacing({ start, end: start + found[0].length }, signed);
  }
  return undefined;
}

function signedField({ windowOf }: Facts, { read, others }: Misfit, term: Term): TextEdit | undefined {
  const { offset, width } = read;
  const word = wordIn(term);
  if (word === term) return signedTwin(term);
  const left = 32 - width - (offset - windowOf(word).shift);
  // One expression may give each lane of a vector, or serve each pass of a loop.
  if (left < 0 || others.some((other) => other.term.site === term.site)) return undefined;
  const text = signedText(word, left, 32 - width);
  return replacing(term.site, standsAlone(term.site) ? text : `(${text})`);
}

/** The field may as well be unsigned with the wrong scale, but that is never the only repair on offer. */
function repairsOf(facts: Facts, misfit: Misfit, code: number): Repair[] {
  const { term: field, width, chain } = misfit.read;
  // A cast round the field would undo the repair, and so is replaced with it.
  const term =
    chain.findLast(
      ({ op, type, site }) =>
        op === 'convert' && type.kind === 'int' && !site.implicit && contains(site, field.site),
    ) ?? field;
  // An unsigned variable or lane would turn the signed value back, or refuse it.
  const isHeld = facts.graph
    .labelsOn(term)
    .some(({ label, site }) => label!.how !== 'result' && !contains(term.site, site));
  const takesSigned = term.type.signed || term.site.file.language === 'script' || !isHeld;
  const edit = isOwn(term) && takesSigned && signedField(facts, misfit, term);
  if (!edit) return [];
  const largest = 2 ** (width - 1) - 1;
  const examples = [
    readExample(misfit, code, (code - 2 ** width) / largest),
    readExample(misfit, largest, 1),
  ];
  return [{ title: 'Extend the sign', edits: [edit], examples }, ...rescaling(facts, misfit)];
}

function checkField(facts: Facts, misfit: Misfit): Report[] {
  const {
    read: { term, width },
    scaleWidth,
  } = misfit;
  const code = 3 * 2 ** (width - 2);
  const actual = valueAt(misfit, code);
  if (Number.isNaN(actual)) return [];
  const message = `This ${width}-bit field is unsigned, but ${2 ** scaleWidth - 1} is the scale of a signed one: the code ${code} gives ${rounded(actual)} where ${rounded((actual * (code - 2 ** width)) / code)} was meant.`;
  return [reportFor(term, message, () => repairsOf(facts, misfit, code))];
}

export const missingSignExtension: Check = (facts, { all }) =>
  misfitsOf(facts)
    .filter(
      (misfit) => misfit.kind === 'sign' && !all.some((caller) => isAdjustedByCaller(misfit, facts, caller)),
    )
    .flatMap((misfit) => checkField(facts, misfit));
