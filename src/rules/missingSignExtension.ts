import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { misfitsOf, type Misfit } from '../infer/scales';
import { moveOf, wordWidth } from '../infer/windows';
import type { Term } from '../run/terms';
import { contains, type Site } from '../syntax/source';
import { readExample, reportFor, rescaling, valueAt } from './lanes';
import type { Check, Repair, Report } from './rule';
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

function extending({ graph, windowOf }: Facts, misfit: Misfit, code: number): Repair[] {
  const { read, others } = misfit;
  const { term, width } = read;
  const word = wordIn(term);
  // An unsigned variable or lane would turn the signed value back, or refuse it.
  const takesSigned =
    term.type.signed || term.site.file.language === 'script' || !graph.labelsOn(term).length;
  const isLane = others.some((other) => other.term.site === term.site);
  const left = 32 - width - (read.offset - windowOf(word).shift);
  if (!isOwn(term) || word === term || !takesSigned || isLane || left < 0) return [];
  const text = signedText(word, left, 32 - width);
  const largest = 2 ** (width - 1) - 1;
  return [
    {
      title: 'Extend the sign',
      edits: [replacing(term.site, standsAlone(term.site) ? text : `(${text})`)],
      examples: [readExample(misfit, code, (code - 2 ** width) / largest), readExample(misfit, largest, 1)],
    },
  ];
}

function checkField(facts: Facts, misfit: Misfit): Report[] {
  const {
    kind,
    read: { term, width },
    scaleWidth,
  } = misfit;
  if (kind !== 'sign') return [];
  const code = 3 * 2 ** (width - 2);
  const actual = valueAt(misfit, code);
  if (Number.isNaN(actual)) return [];
  const message = `This ${width}-bit field is unsigned, but ${2 ** scaleWidth - 1} is the scale of a signed one: the code ${code} gives ${rounded(actual)} where ${rounded((actual * (code - 2 ** width)) / code)} was meant.`;
  return [reportFor(term, message, () => [...extending(facts, misfit, code), ...rescaling(facts, misfit)])];
}

export const missingSignExtension: Check = (facts) =>
  misfitsOf(facts).flatMap((misfit) => checkField(facts, misfit));
