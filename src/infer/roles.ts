import type { Layout } from '../codec/layout';
import { repeated, type Term } from '../run/terms';
import type { Span } from '../syntax/language';
import type { Site } from '../syntax/source';
import type { FieldNote } from './fields';
import { addTo, isOwn } from './graph';
import { holdsIntegers } from './windows';

/** A constant is decoded in a layout. */
export interface Reading {
  readonly kind: 'reading';
  readonly layout: Layout;
  readonly notes?: readonly FieldNote[];
  readonly by: 'builtin' | 'function' | 'view' | 'comment';
  readonly name: string;
  readonly site: Site;
  /** The constant is one half of this word. */
  readonly half?: { readonly which: 'low' | 'high'; readonly word: bigint };
}

/** A constant selects, clears, sets or flips bits. */
export interface Masking {
  readonly kind: 'masking';
  readonly action: 'select' | 'clear' | 'set' | 'flip';
  /** The bits concerned, numbered in the subject. */
  readonly bits: bigint;
  readonly subject?: string;
  readonly subjectWidth: number;
  readonly subjectLayout?: Layout;
  readonly meaning?: Layout;
  readonly values?: readonly (readonly [bigint, bigint])[];
  /** The operation, in the text of the routine that was traced. */
  readonly site: Site;
}

/** A constant is a plain number, used as "a multiplier" or the like. */
export interface PlainUse {
  readonly kind: 'use';
  readonly use: string;
  readonly site: Site;
}

export type Role = Reading | Masking | PlainUse;

const PATH = /^(?:\w+(?:::|\.))*([\w$]+)$/;

/** The literal, name or operator at which a hover finds a term. */
export function tokenOf({ op, site, label }: Term): Span | undefined {
  if (site.implicit || op === 'input' || op === 'use') return undefined;
  if (op === 'constant') return site;
  if (op !== 'copy') return site.operator;
  const { how, name, owner } = label!;
  if (how === 'part' || how === 'argument' || !name) return undefined;
  const span = site.operator ?? site;
  // A vector's lanes and an array's elements are not what its name stands for.
  if (span.end - span.start === name.length) return site.operator || owner === undefined ? span : undefined;
  // A variable may also be read by a path, or by the name that an import gives it.
  const last = how === 'read' && owner === undefined && PATH.exec(site.file.text.slice(span.start, span.end));
  return last ? { start: span.end - last[1].length, end: span.end } : undefined;
}

/** The values that a term passes on unchanged. */
export function sourcesOf(term: Term, anyConversion: boolean = false): readonly Term[] {
  const { op, args, type, site, candidates } = term;
  const only = repeated(term);
  if (only && op !== 'select') return [only];
  if (op === 'select') return only ? [only] : args.slice(1);
  if (op !== 'convert') return candidates ?? [];
  const [from] = args;
  const keeps =
    holdsIntegers(type) &&
    holdsIntegers(from.type) &&
    type.kind !== 'bool' &&
    (site.implicit || (type.kind === 'int' && from.type.kind === 'int'));
  return keeps || (anyConversion && site.implicit) ? args : [];
}

/** What each constant of one routine is for, and how the words that come from outside it are read. */
export class Roles {
  /** By the file, and the start of the constant's token. */
  private readonly byToken = new Map<Site['file'], Map<number, Role[]>>();
  readonly parameters = new Map<number, Reading[]>();
  /** By the key of a buffer, global or struct member. */
  readonly stored = new Map<string, Reading[]>();
  private readonly followed = new Map<unknown, Set<Term>>();

  at(file: Site['file'], start: number): readonly Role[] {
    return this.byToken.get(file)?.get(start) ?? [];
  }

  /** The starts of the tokens of a file that have a role. */
  entries(file: Site['file']): Iterable<readonly [number, readonly Role[]]> {
    return this.byToken.get(file) ?? [];
  }

  mark({ file }: Site, { start }: Span, role: Role): void {
    if (!this.byToken.has(file)) this.byToken.set(file, new Map());
    addTo(this.byToken.get(file)!, start, role);
  }

  /**
   * Visits every value that may arrive at `start`. A use inside a callee or a macro speaks only of what the
   * routine's own text gives it, as the callee's constants get their roles when it is traced by itself.
   * A value is visited once for each `purpose`.
   */
  trace(start: Term, own: boolean, purpose: unknown, visit: (term: Term, marks: boolean) => void): void {
    if (!this.followed.has(purpose)) this.followed.set(purpose, new Set());
    const seen = this.followed.get(purpose)!;
    for (const pending: [Term, boolean][] = [[start, own]]; pending.length;) {
      const [term, crossed] = pending.pop()!;
      const marks = crossed || (term.op !== 'input' && isOwn(term));
      if (seen.has(term)) continue;
      if (marks || term.op === 'select' || term.op === 'input') seen.add(term);
      visit(term, marks);
      for (const source of sourcesOf(term, purpose === 'use')) pending.push([source, marks]);
    }
  }
}
