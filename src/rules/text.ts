import { stretchesOf } from '../codec/bits';
import { hex, printBitRange } from '../codec/print';
import { isOwn, ownSite } from '../infer/graph';
import { unconverted } from '../infer/provenance';
import type { Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { contains, textOf, type Site } from '../syntax/source';
import type { Repair, Report, TextEdit } from './rule';

// What the rules share for wording messages, placing them, and spelling repairs.

const LONGEST_QUOTE = 40;

export function hexWord(bits: bigint, width: number = 32): string {
  return hex(BigInt.asUintN(width, bits), width);
}

export function rounded(value: number): number {
  return Number(value.toPrecision(4));
}

export function listBits(bits: bigint): string {
  return `${bits & (bits - 1n) ? 'bits' : 'bit'} ${stretchesOf(bits).map(printBitRange).join(', ')}`;
}

/** Code, on one line and short enough for a message. */
export function quoted(site: Site): string {
  const text = textOf(site).replace(/\s+/g, ' ');
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text;
}

export function isReachable({ guard }: Term): boolean {
  return !guard?.unreachable;
}

/** The operand as the source spells it, without the conversions that the language adds. */
export function spelled(term: Term): Term {
  while (term.site.implicit && term.args.length === 1) term = term.args[0];
  return term;
}

/** A site's span with its round brackets, if it has any. */
export function bracketed(site: Site): Span {
  const { start, end } = site.brackets ?? site;
  return { start, end };
}

export function operatorText({ file, operator }: Site): string | undefined {
  return operator && file.text.slice(operator.start, operator.end);
}

/** Code that can stand as any operator's operand: bracketed, unless it is a name, a literal, a call or an element. */
export function operandText(site: Site): string {
  const text = textOf(site);
  let depth = 0;
  for (const character of text) {
    if ('(['.includes(character)) depth++;
    else if (')]'.includes(character)) depth--;
    else if (!depth && !/[\w.$:]/.test(character)) return `(${text})`;
  }
  return text;
}

export function replacing({ start, end }: Span, text: string): TextEdit {
  return { start, end, text };
}

export function inserting(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

export function wrapping({ start, end }: Span, before: string, after: string): TextEdit[] {
  return [inserting(start, before), inserting(end, after)];
}

/** A report at a term, or at the call or macro use that leads to it. Only the routine's own text is repaired. */
export function reportAt(term: Term, message: string, repairs?: () => readonly Repair[]): Report {
  const { start, end } = ownSite(term);
  return isOwn(term) ? { start, end, message, repairs } : { start, end, message, atCall: true };
}

/** The literal that a constant is a copy or a conversion of. It may lie in another declaration, or another file. */
export function literalBehind(term: Term): Term | undefined {
  const plain = unconverted(term);
  return plain.op === 'constant' && !plain.site.implicit ? plain : undefined;
}

/** Gives a literal another value, in the same radix and with the same suffix. */
export function respelled(literal: Site, to: number | bigint): TextEdit | undefined {
  const text = textOf(literal);
  const [, prefix, digits, suffix] = /^(0x)([\da-f_']+)([ulin]*)$/i.exec(text) ?? [];
  if (prefix) {
    const written = to.toString(16);
    return replacing(literal, prefix + (/[a-f]/.test(digits) ? written : written.toUpperCase()) + suffix);
  }
  if (!Number.isInteger(Number(to))) return replacing(literal, `${to}${/[a-z]*$/i.exec(text)![0]}`);
  const decimal = /^[1-9][\d_']*((?:\.0*)?)(e\+?\d+)?([a-z]*)$/i.exec(text);
  // With its exponent gone, a float needs a point to stay one.
  return decimal
    ? replacing(literal, `${to}${decimal[1] || (decimal[2] ? '.0' : '')}${decimal[3]}`)
    : undefined;
}

/** Changes a constant that is written as a literal inside `within`. */
export function rewriteNumber(
  constant: Term,
  to: number,
  within: Site | undefined,
): Pick<Repair, 'title' | 'edits'> | undefined {
  const literal = literalBehind(constant);
  if (!literal || !within || literal.site.expansion) return undefined;
  const { site } = literal;
  const edit = site.file === within.file && contains(within, site) ? respelled(site, to) : undefined;
  return edit && { title: `Change ${textOf(site)} to ${to}`, edits: [edit] };
}
