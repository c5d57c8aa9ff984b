import type { Facts } from '../../infer/facts';
import { copyChain, isOwn, ownSite } from '../../infer/graph';
import type { Scalar } from '../../program/operations';
import { replayer } from '../../run/compute';
import type { Term } from '../../run/terms';
import type { TextEdit } from '../../rules/rule';
import type { Span } from '../../syntax/language';
import { contains, textOf, type Site } from '../../syntax/source';
import type { RefactoringContext } from './context';

// What packing and unpacking share when an expression is replaced by a call to a built-in.

const OPERAND_SAMPLES = 8;

/** The reads by which the routine's own text names a value, the latest first. Each can be written again. */
export function namesOf(term: Term): Term[] {
  return copyChain(term).filter(
    (each) =>
      each.label?.how === 'read' && isOwn(each) && /^[a-z_](?:[\w.[\]]|->)*$/i.test(textOf(each.site)),
  );
}

export function readsAt({ trace }: Facts, { start, end }: Span): Term[] {
  return trace.terms.filter(
    (term) => term.label?.how === 'read' && isOwn(term) && term.site.start === start && term.site.end === end,
  );
}

export function countLanes(reads: readonly Term[]): number {
  return new Set(reads.map(({ label }) => label!.slot?.index)).size;
}

/** Code for the one value of a read, which may be a lane of the vector that is written there. */
export function scalarText(facts: Facts, { site, label }: Term): string {
  return countLanes(readsAt(facts, site)) > 1 ? `${textOf(site)}.${label!.name}` : textOf(site);
}

/** It is an expression that the routine spells, and that changes nothing. */
export function isReplaceable({ trace }: Facts, site: Site): boolean {
  const hasEffect = (term: Term): boolean => {
    const own = ownSite(term);
    const isInside = own.file === site.file && contains(site, own) && !contains(own, site);
    return isInside && (term.label?.how === 'write' || term.label?.how === 'passed');
  };
  return !site.expansion && !/#|\$\{/.test(textOf(site)) && !trace.terms.some(hasEffect);
}

/** The edited routine, and the terms of the built-in that the edit calls. */
export interface Rewritten {
  readonly after: Facts;
  readonly calls: readonly Term[];
}

export function rewritten(edit: TextEdit, { retrace }: RefactoringContext): Rewritten | undefined {
  const after = retrace([edit]);
  const calls = after?.trace.terms.filter(
    (term) =>
      term.coding?.by === 'builtin' &&
      isOwn(term) &&
      term.site.start === edit.start &&
      term.site.end === edit.start + edit.text.length,
  );
  return after && calls?.length ? { after, calls } : undefined;
}

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x9e3779b1) ^ (hash >>> 15);
  return hash >>> 0;
}

/** Runs a trace with a seeded value for each input. An edit does not change an input's value. */
function seededRun(seed: number, edited: Span): (term: Term) => Scalar | undefined {
  return replayer(({ origin, type }) => {
    if (!origin) return undefined;
    const { site, name, owner, slot, parameter, reason } = origin;
    const place = site.end <= edited.start ? site.start : '';
    const hash = hashOf([place, name, owner, slot?.index, parameter, reason, seed].join());
    return type.kind === 'float' ? hash / 2 ** 32 : BigInt(type.kind === 'bool' ? hash >>> 31 : hash);
  });
}

/** Whether the names in an edit still stand for the values that the replaced code worked on. */
export function areSameValues(edit: TextEdit, before: readonly Term[], after: readonly Term[]): boolean {
  let compared = 0;
  for (let seed = 0; seed < OPERAND_SAMPLES; seed++) {
    const run = seededRun(seed, edit);
    const values = before.map(run);
    if (!after.every((term, index) => Object.is(run(term), values[index]))) return false;
    if (!values.includes(undefined)) compared++;
  }
  return before.length === after.length && compared > 0;
}
