import type { Facts } from '../infer/facts';
import { addTo } from '../infer/graph';
import { markReading } from '../infer/readings';
import { Roles, sourcesOf, tokenOf, type Role } from '../infer/roles';
import type { Routine } from '../program/operations';
import type { Term } from '../run/terms';
import { termsIn } from '../run/values';
import type { Module } from '../workspace/module';
import { shaderIn } from './shaders';

/** How far a constant is followed from one routine to the next, and through how many routines for one hover. */
const FOLLOWED = { rounds: 6, routines: 40 };

/** Some routines of a module, and the roles that they together give to its constants. */
export class Survey {
  readonly facts = new Map<Routine, Facts>();
  private roles: Map<number, Role[]> | undefined;

  constructor(readonly module: Module) {}

  add(routine: Routine): Facts | undefined {
    const facts = this.module.factsOf(routine);
    if (facts && !this.facts.has(routine)) {
      this.facts.set(routine, facts);
      this.roles = undefined;
    }
    return facts;
  }

  /** The roles of the constant whose token starts at an offset. */
  rolesAt(start: number): readonly Role[] {
    return (this.roles ??= this.gather()).get(start) ?? [];
  }

  /** The starts of the constants that are decoded in some layout. */
  decodedTokens(): number[] {
    const all = [...(this.roles ??= this.gather())];
    return all.filter(([, roles]) => roles.some(({ kind }) => kind === 'reading')).map(([start]) => start);
  }

  private gather(): Map<number, Role[]> {
    const { module } = this;
    const own = [...this.facts.keys()].flatMap((routine) => module.rolesOf(routine) ?? []);
    const found = new Map<number, Role[]>();
    for (const roles of [...own, this.throughStorage(own), this.throughHoles()])
      for (const [start, each] of roles.entries(module.source))
        for (const role of each) addTo(found, start, role);
    return found;
  }

  /** A constant that one routine stores in a buffer or a global may be what another decodes from there. */
  private throughStorage(all: readonly Roles[]): Roles {
    const roles = new Roles();
    const stored = new Map(all.flatMap((each) => [...each.stored]));
    for (const { trace } of stored.size ? this.facts.values() : []) {
      for (const term of trace.terms) {
        const key = term.label?.how !== 'read' && !term.frame && term.label?.storage?.key;
        for (const reading of (key && stored.get(key)) || []) markReading(roles, term, true, reading, false);
      }
    }
    return roles;
  }

  /** A script's constant in a shader's `${}` has the role that the shader gives it. */
  private throughHoles(): Roles {
    const roles = new Roles();
    for (const facts of this.facts.values()) {
      for (const text of facts.trace.texts) {
        const shader = text.holes.some((hole) =>
          hole.kind === 'term'
            ? hole.value !== undefined
            : hole.kind === 'unknown' && hole.secret.candidates.length > 0,
        )
          ? shaderIn(this.module, text, facts)
          : undefined;
        for (const [start, constant] of shader?.holes ?? []) {
          const inner = surveyAround(shader!.module, start);
          for (const role of inner.rolesAt(start)) {
            roles.trace(constant, true, role, (term) => {
              const token = tokenOf(term);
              if (token) roles.mark(term.site, token, role);
            });
          }
        }
      }
    }
    return roles;
  }
}

const holders = new WeakMap<Facts, Map<number, Set<string>>>();

/** For each constant's token, the names by which other routines can come to hold it. */
function namesHolding(facts: Facts, module: Module): Map<number, Set<string>> {
  if (holders.has(facts)) return holders.get(facts)!;
  const { routine, terms, exports, lists } = facts.trace;
  const shares = routine!.kind === 'topLevel' || module.nestedIn(routine!).length > 0;
  const roots = new Map<string, Term[]>();
  for (const { name, value } of exports) for (const term of termsIn(value)) addTo(roots, name, term);
  for (const { name, terms: entries } of shares ? lists : [])
    for (const term of name ? entries : []) addTo(roots, name!, term);
  for (const term of terms) {
    const { how, name, owner, storage } = term.label ?? {};
    if ((how !== 'write' && how !== 'part') || term.frame || !(shares || storage)) continue;
    for (const each of [name, owner, storage?.key.split(/\W/)[0]])
      if (each && (term.value !== undefined || storage)) addTo(roots, each, term);
  }
  const found = new Map<number, Set<string>>();
  for (const [name, starts] of roots) {
    const reached = new Set(starts);
    for (const term of reached) {
      const token = term.value !== undefined && term.site.file === module.source && tokenOf(term);
      if (token) found.set(token.start, (found.get(token.start) ?? new Set()).add(name));
      for (const source of term.value === undefined ? sourcesOf(term) : term.args) reached.add(source);
    }
  }
  holders.set(facts, found);
  return found;
}

/** The file's own routines that name something, with the closures in them. */
export function* mentioning(module: Module, name: string): Iterable<Routine> {
  const { source, program } = module;
  const routines = new Set<Routine>();
  module.withinLimits(() => {
    for (const routine of program.routinesMentioning(name))
      if (routine.site.file === source && routines.add(routine).size > FOLLOWED.routines) break;
  });
  for (const routine of routines) {
    yield routine;
    for (const inner of module.nestedIn(routine))
      if (source.text.slice(inner.site.start, inner.site.end).includes(name)) routines.add(inner);
  }
}

/** The routines round an offset. */
export function surveyAt(module: Module, offset: number): Survey {
  const survey = new Survey(module);
  const around = module.routinesAround({ start: offset, end: offset + 1 });
  // An `#if` may give one function several readings. Outer routines matter only for what the inner one lacks.
  for (const routine of around) {
    const facts = survey.add(routine);
    const twin = around.some(
      (other) =>
        !survey.facts.has(other) && other.site.start === routine.site.start && other.kind === routine.kind,
    );
    if (
      !twin &&
      facts?.trace.terms.some(
        (term) =>
          term.site.file === module.source &&
          term.site.start <= offset &&
          offset < term.site.end &&
          term.label?.how !== 'argument',
      )
    )
      break;
  }
  return survey;
}

/** Adds the routines that the constants at these tokens may reach, starting from `names`. */
export function follow(survey: Survey, starts: readonly number[], names: Iterable<string> = []): Survey {
  const { module } = survey;
  const followed = new Set<string>();
  let next = new Set(names);
  let newest = [...survey.facts.values()];
  for (let round = 0; round < FOLLOWED.rounds; round++) {
    for (const facts of newest)
      for (const start of starts)
        for (const name of namesHolding(facts, module).get(start) ?? []) next.add(name);
    newest = [];
    for (const name of next) {
      if (followed.has(name)) continue;
      followed.add(name);
      for (const routine of mentioning(module, name)) {
        if (survey.facts.size >= FOLLOWED.routines) return survey;
        const facts = survey.facts.has(routine) ? undefined : survey.add(routine);
        if (facts) newest.push(facts);
      }
    }
    next = new Set();
  }
  return survey;
}

function surveyAround(module: Module, start: number): Survey {
  return follow(surveyAt(module, start), [start]);
}
