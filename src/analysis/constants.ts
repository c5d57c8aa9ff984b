import { lowBits } from '../codec/bits';
import { layoutLabel, printLayout } from '../codec/layoutText';
import type { Facts } from '../infer/facts';
import { copyChain } from '../infer/graph';
import { guessLayouts, namesMask, namesNumber } from '../infer/names';
import { tokenOf, type Masking, type Reading, type Role } from '../infer/roles';
import { isWeakUse } from '../infer/uses';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { hexDigits } from '../syntax/literal';
import type { ScalarType } from '../syntax/scalarType';
import { textOf, type Source } from '../syntax/source';
import { commentReading } from '../workspace/commented';
import type { Evidence, Finding, MaskFinding, ValueFinding } from './findings';
import { locatedAt, offsetIn } from './places';
import type { Survey } from './survey';

/** An integer that a hover can be on. */
export interface Constant {
  readonly span: Span;
  readonly on: ValueFinding['on'];
  readonly value: bigint;
  readonly type: ScalarType;
  /** Absent for a literal in code that is not lowered, such as an attribute. */
  readonly term?: Term;
  readonly facts?: Facts;
  /** The table that it is an entry of. */
  readonly table?: { readonly span: Span; readonly name?: string };
}

const BIT_OPERATIONS = new Set([
  'and',
  'or',
  'xor',
  'not',
  'shiftLeft',
  'shiftRight',
  'insert',
  'extract',
  'encode',
]);
const DEEPEST_PART = 6;

function isWrittenInBits(text: string): boolean {
  return /^0[xb]./i.test(text);
}

/** It is written in hex or binary, is too large for a count, or is made with bit operators. */
export function isBitwise(term: Term, depth: number = DEEPEST_PART): boolean {
  const { op, args, site, value } = term.plain;
  if (op === 'constant')
    return Math.abs(Number(value)) > 2 ** 24 || (!site.implicit && isWrittenInBits(textOf(site)));
  return BIT_OPERATIONS.has(op) || (depth > 0 && args.some((arg) => isBitwise(arg, depth - 1)));
}

/** A constant as its declarations have it, the nearest first. */
export function declarationsOf(term: Term): Term[] {
  const chain = copyChain(term);
  const { op, args, site } = term.plain;
  return op === 'convert' && (site.implicit || args[0].type.kind === 'int')
    ? [...chain, ...declarationsOf(args[0])]
    : chain;
}

/** What a script hands a literal to, as `Color` in `new Color(0xff8000)`, whether or not that can be followed. */
function calleeOf({ file: { language, text }, start, end }: Term['site']): string | undefined {
  if (language !== 'script' || !/^\s*\)/.test(text.slice(end, end + 8))) return undefined;
  return /([\w$]+)\(\s*$/.exec(text.slice(Math.max(0, start - 60), start))?.[1];
}

/** How far a constant is followed through choices, such as the cases of a `switch`, for its name. */
const MOST_FORMS = 64;

/** What a constant is called: by its declarations, and by where the code puts it. */
function namesOf({ term, facts, table, on }: Constant): string[] {
  if (!term || !facts) return [];
  const { graph, trace } = facts;
  const forms = new Set([term.plain]);
  for (const form of forms)
    for (const user of forms.size < MOST_FORMS ? graph.usersOf(form) : [])
      if (user.op === 'convert' || (user.op === 'select' && user.args[0].plain !== form)) forms.add(user);
  const given =
    on === 'name'
      ? []
      : [...forms].flatMap((form) =>
          graph
            .labelsOn(form)
            .filter(({ label }) => label!.how !== 'read')
            .slice(0, 2),
        );
  const macro =
    trace.routine?.kind === 'macro' && given.some(({ label }) => label!.how === 'returned')
      ? trace.routine.name
      : undefined;
  const labels = [...(on === 'name' ? declarationsOf(term) : []), ...given].map(({ label }) => label);
  const named = labels.map((label) =>
    label?.slot?.index === undefined ? label?.name : (label.owner ?? label.name),
  );
  return [
    ...new Set(
      [...named, macro, table?.name, on === 'literal' ? calleeOf(term.site) : undefined].filter(
        (name) => name !== undefined,
      ),
    ),
  ].slice(0, 6);
}

function widthOf({ type, value }: Constant): number {
  if (type.kind === 'int' && !type.abstract) return type.width;
  return value < 1n << 32n && value >= -(1n << 31n) ? 32 : 64;
}

/** A name tells of its own use if it has one, and otherwise of what its declaration is for. */
function rolesOf(survey: Survey, { span, on, term }: Constant): readonly Role[] {
  const own = survey.rolesAt(span.start);
  const tells = (roles: readonly Role[]): boolean => roles.some(({ kind }) => kind !== 'use');
  if (on !== 'name' || !term || tells(own)) return own;
  const declared = declarationsOf(term)
    .filter(({ site }) => site.file === survey.module.source)
    .map((each) => survey.rolesAt(tokenOf(each)?.start ?? -1));
  const found = declared.find(tells) ?? [];
  return [
    ...found,
    ...own,
    ...(term.label?.how === 'write' ? declared.flat().filter(({ kind }) => kind === 'use') : []),
  ];
}

/** The first in the file comes first, and those in other files last. */
function inFileOrder<Item extends Role>(source: Source, roles: readonly Item[]): Item[] {
  const rank = ({ site }: Role): number => offsetIn(source, site) ?? Number.MAX_SAFE_INTEGER;
  return roles.toSorted((a, b) => rank(a) - rank(b));
}

function evidenceOf(source: Source, { by, name, site }: Reading): Evidence {
  return { kind: by, name, at: offsetIn(source, site) };
}

/** One constant may mask every lane of a vector, or be used in each pass of a loop. */
export function maskDetails(
  maskings: readonly Masking[],
): Pick<
  MaskFinding,
  'bits' | 'lanes' | 'subject' | 'subjectWidth' | 'subjectLayout' | 'action' | 'meaning' | 'values'
> {
  const [{ site, subject, subjectWidth, subjectLayout, action, meaning, values }] = maskings;
  const together = maskings.filter(
    (each) => each.site.start === site.start && each.site.end === site.end && each.subject === subject,
  );
  const lanes = [...new Set(together.map(({ bits }) => bits))].sort((a, b) => Number(a - b));
  const bits = lanes.reduce((all, lane) => all | lane);
  return {
    bits,
    lanes: lanes.length > 1 ? lanes.slice(0, 32) : undefined,
    subject,
    subjectWidth,
    subjectLayout,
    action,
    meaning,
    values,
  };
}

type Base = Pick<ValueFinding, 'start' | 'end' | 'language' | 'word' | 'width' | 'on'>;

function valueFinding(
  source: Source,
  base: Base,
  { value, table }: Constant,
  readings: readonly Reading[],
): Finding {
  const reading = readings.find(({ by }) => by === 'comment') ?? readings[0];
  const { layout, notes, half, by } = reading;
  if (by === 'comment' && value > lowBits(layout.width)) {
    const message = `This needs ${value.toString(2).length} bits, and ${layoutLabel(layout)} has ${layout.width}.`;
    return { role: 'invalid', ...locatedAt(source, base), message };
  }
  const others = new Map(readings.map((each) => [printLayout(each.layout), each.layout]));
  others.delete(printLayout(layout));
  return {
    role: 'value',
    ...base,
    layout,
    notes,
    evidence: evidenceOf(source, reading),
    ...(half && { half: half.which, word: half.word, width: 64 }),
    alternatives: by === 'comment' ? [] : [...others.values()],
    table: table?.span,
  };
}

/** What a hover says of a constant; nothing for a plain number outside packing code. */
export function presentConstant(survey: Survey, constant: Constant): Finding | undefined {
  const { module } = survey;
  const { source } = module;
  const { span, on, value, term, table } = constant;
  if (BigInt.asUintN(64, value) !== value && BigInt.asIntN(64, value) !== value) return undefined;
  const width = widthOf(constant);
  const word = BigInt.asUintN(width, value);
  const base = { ...locatedAt(source, span), word, width, on };
  const roles = inFileOrder(source, rolesOf(survey, constant));
  const maskings = roles.filter((role) => role.kind === 'masking');
  const readings = roles.filter((role) => role.kind === 'reading');
  const use = roles.find((role) => role.kind === 'use')?.use;
  const text = source.text.slice(span.start, span.end);
  const bitwise = term ? isBitwise(term) : isWrittenInBits(text) || word > 1n << 24n;
  // An array's length is part of a type, and so is never traced.
  const isLength = !term && source.text[span.start - 1] === '[' && source.text[span.end] === ']';
  const comment =
    on === 'literal' && bitwise && !isLength && !maskings.length && (!use || use === 'compared')
      ? module.annotationsOf().layoutFor(span.start)
      : undefined;
  if (comment && !readings.some(({ half }) => half))
    readings.unshift(commentReading(comment, { file: source }));
  if (readings.length) return valueFinding(source, base, constant, readings);
  if (maskings.length && (word || on !== 'literal' || maskings[0].bits))
    return { role: 'mask', ...base, ...maskDetails(maskings) };
  const names = namesOf(constant);
  if (!use || isWeakUse(use)) {
    const single = word > 0n && !(word & (word - 1n));
    if (word && (bitwise || (single && on === 'name')) && namesMask(names) && (use !== 'compared' || single))
      return { role: 'mask', ...base, bits: word, subjectWidth: width, action: 'select' };
    const literal = term && declarationsOf(term).at(-1)!;
    const digits =
      on === 'literal' ? hexDigits(text) : literal?.op === 'constant' ? hexDigits(textOf(literal.site)) : 0;
    const guess = guessLayouts(names, word, digits, source.language === 'script');
    if (guess) {
      const [layout, ...alternatives] = guess.layouts;
      const evidence = { kind: 'name', name: guess.name, at: span.start + (source.offset ?? 0) } as const;
      return { role: 'value', ...base, layout, alternatives, evidence, table: table?.span };
    }
  }
  // A shader's constant that is worked out from others has a value that is written nowhere.
  const computed =
    term !== undefined &&
    source.language !== 'script' &&
    source.language !== 'cpp' &&
    declarationsOf(term).at(-1)!.op !== 'constant' &&
    (on === 'operator' || term.label?.fixed === true);
  const shown = on === 'literal' ? isWrittenInBits(text) : bitwise || use === 'a shift count' || computed;
  if (!shown) return undefined;
  const mayBeWord = bitwise && word > 0xffn && (on === 'literal' || value > 0n);
  return {
    role: 'number',
    ...base,
    value,
    use: use ?? namesNumber(names) ?? (mayBeWord ? undefined : 'a constant'),
  };
}
