import type { Facts } from '../infer/facts';
import { groupBy } from '../infer/graph';
import { runAt } from '../infer/precision';
import type { Scalar } from '../program/operations';
import { replay } from '../run/compute';
import { sameNumber } from '../run/primitives';
import type { Frame, Term } from '../run/terms';
import type { Span } from '../syntax/language';
import { contains, textOf, type Site } from '../syntax/source';
import type { Repair, TextEdit } from './rule';

/** Every term of a trace in order, with the inputs and initial values that are reached only through their users. */
function allTerms({ trace }: Facts): Term[] {
  const found = new Set(trace.terms);
  for (const { args } of found) for (const arg of args) found.add(arg);
  return [...found].sort((a, b) => a.id - b.id);
}

function growth(edits: readonly TextEdit[]): number {
  return edits.reduce((sum, { start, end, text }) => sum + text.length - (end - start), 0);
}

function touches(edit: TextEdit, { start, end }: Span): boolean {
  return edit.start === edit.end
    ? start <= edit.start && edit.end <= end
    : edit.start < end && start < edit.end;
}

/** What tells a term from the others that are made at its site, short of their order. */
function kindOf({ op, lane, label, origin, site }: Term): string {
  return origin
    ? [op, origin.name, origin.owner, origin.slot?.index, origin.parameter].join()
    : [op, lane, label?.how, site.implicit].join();
}

function lengthOf({ site }: Term): number {
  return site.end - site.start;
}

/** Finds the terms of one trace in the trace of the edited text. */
class Counterparts {
  private readonly earlier: readonly Term[];
  private readonly later: readonly Term[];

  constructor(
    private readonly edits: readonly TextEdit[],
    private readonly before: Facts,
    private readonly after: Facts,
  ) {
    this.earlier = allTerms(before);
    this.later = allTerms(after);
  }

  private editsAt(site: Site): TextEdit[] {
    return site.file === this.before.trace.routine?.site.file
      ? this.edits.filter((edit) => touches(edit, site))
      : [];
  }

  /** Whether `moved` is where a site has gone. One that an edit touches may be anywhere in what it has become. */
  private isAt(site: Site, moved: Site): boolean {
    const inHome = site.file === this.before.trace.routine?.site.file;
    if (inHome ? moved.file !== this.after.trace.routine?.site.file : moved.file.id !== site.file.id)
      return false;
    const own = this.editsAt(site);
    const shift = inHome
      ? growth(this.edits.filter((edit) => !own.includes(edit) && edit.end <= site.start))
      : 0;
    const start = Math.min(site.start, ...own.map((edit) => edit.start)) + shift;
    const end = Math.max(site.end, ...own.map((edit) => edit.end)) + shift + growth(own);
    return own.length ? contains({ start, end }, moved) : moved.start === start && moved.end === end;
  }

  private isInCall(frame: Frame | undefined, moved: Frame | undefined): boolean {
    for (; frame && moved; [frame, moved] = [frame.caller, moved.caller])
      if (!this.isAt(frame.site, moved.site)) return false;
    return !frame && !moved;
  }

  /** The later terms that are written where a term was, and are reached through the same calls and macros. */
  private around({ site, frame, origin }: Term): Term[] {
    return this.later.filter(
      (other) =>
        this.isAt(site, other.site) &&
        (site.expansion && other.site.expansion
          ? this.isAt(site.expansion, other.site.expansion)
          : !site.expansion && !other.site.expansion) &&
        (origin !== undefined || this.isInCall(frame, other.frame)),
    );
  }

  /** Lanes and the passes of a loop are told apart by their order. An input may be taken as several types. */
  private byOrdinal(term: Term, candidates: readonly Term[]): Term[] {
    const sameSpan = (a: Site | undefined, b: Site | undefined): boolean =>
      a?.file === b?.file && a?.start === b?.start && a?.end === b?.end;
    const sameCalls = (a: Frame | undefined, b: Frame | undefined): boolean =>
      a && b ? sameSpan(a.site, b.site) && sameCalls(a.caller, b.caller) : a === b;
    const kind = kindOf(term);
    const fellows = this.earlier.filter(
      (other) =>
        sameSpan(other.site, term.site) &&
        sameSpan(other.site.expansion, term.site.expansion) &&
        kindOf(other) === kind &&
        (term.origin !== undefined || sameCalls(other.frame, term.frame)),
    );
    const [was, is] = [fellows, candidates].map((terms) => groupBy(terms, (each) => each.origin ?? each));
    const ordinal = was.findIndex((same) => same.includes(term));
    return was.length === is.length ? (is[ordinal] ?? []) : was.length === 1 && term.origin ? is.flat() : [];
  }

  /** A term that an example sets. An edit may have moved it, or written it out again. */
  given(term: Term): Term[] {
    const kind = kindOf(term);
    const alike = this.around(term).filter((other) => kindOf(other) === kind);
    const verbatim = alike.filter(({ site }) => textOf(site) === textOf(term.site));
    if (term.origin) return this.byOrdinal(term, verbatim.length ? verbatim : alike);
    const places = groupBy(verbatim, ({ site }) => site.start);
    return (places.length ? places : [outermost(alike)]).flatMap((place) => this.byOrdinal(term, place));
  }

  /** A term that an example observes. If it has been edited, it is the outermost term of what it has become. */
  observed(term: Term): Term | undefined {
    if (term.origin || !this.editsAt(term.site).length) return this.given(term).at(0);
    const widest = outermost(this.around(term).filter(({ op }) => op !== 'use'));
    const last = widest.findLast(({ site }) => !site.implicit) ?? widest.at(-1);
    const kindAt = (each: Term): string =>
      kindOf({ ...each, lane: each.op === term.op ? each.lane : undefined });
    const kind = widest.some((each) => kindOf(each) === kindOf(term)) ? kindOf(term) : last && kindAt(last);
    return this.byOrdinal(
      term,
      widest.filter((each) => kindAt(each) === kind),
    ).at(0);
  }
}

function outermost(terms: readonly Term[]): Term[] {
  const longest = terms.reduce((most, term) => Math.max(most, lengthOf(term)), 0);
  return terms.filter((term) => lengthOf(term) === longest);
}

/** A fraction may be off by the rounding of its type. */
function isMeant(value: Scalar | undefined, meant: Scalar, { type }: Term): boolean {
  if (value === undefined) return false;
  if (typeof value === 'bigint' || typeof meant === 'bigint') return sameNumber(value, meant);
  const error = type.width === 16 ? 2e-3 : type.width === 32 || !Number.isInteger(meant) ? 1e-6 : 1e-15;
  return Object.is(value, meant) || Math.abs(value - meant) <= Math.abs(meant) * error;
}

/** Whether a repair gives the meant value on each of its examples. `after` is the same routine in the edited text. */
export function isConfirmed({ edits, examples }: Repair, before: Facts, after: Facts): boolean {
  if (!examples.length) return false;
  const counterparts = new Counterparts(edits, before, after);
  return examples.every(({ inputs, observed, meant, arithmetic }) => {
    const moved = [...inputs].flatMap(([term, value]) =>
      counterparts.given(term).map((each) => [each, value] as const),
    );
    const result = counterparts.observed(observed);
    if (!result) return false;
    const value = arithmetic
      ? runAt(after, arithmetic, new Map(moved)).valueOf(result)
      : replay(result, new Map(moved));
    return isMeant(value, meant, result);
  });
}
