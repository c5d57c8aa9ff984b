import type { Contract, End } from '../contracts/contract';
import { gatherEnds } from '../contracts/gather';
import type { Facts } from '../infer/facts';
import type { Routine } from '../program/operations';
import { LIMITS } from '../syntax/limits';
import type { Unit } from '../syntax/outline';
import type { Position } from '../syntax/positions';
import { unitsThatMayPack } from '../workspace/filter';
import type { Module } from '../workspace/module';
import { reportsOn, shownReports, type Reported } from './faults';
import type { Finding } from './findings';
import { constantFindings, ownFindings, withDeclared } from './lenses';
import { namedLayoutsIn } from './namedLayouts';
import { movedFinding } from './places';
import { shaderIn } from './shaders';
import { mentioning, Survey } from './survey';

/** Work that pauses after each routine, so that the editor can answer a hover in between. */
export type Steps = Generator<void, void, void>;

/** The lenses and faults of a document, with the shaders in its strings. */
export class WholeDocument {
  readonly findings: Finding[] = [];
  readonly reports: Reported[] = [];
  readonly summary = new Map<Contract, End[]>();
  private work = 0;

  /** With `filtered` off, every unit is traced. That takes longer, and must find nothing more. */
  constructor(
    private readonly filtered: boolean,
    private readonly positionAt: (offset: number) => Position,
  ) {}

  private isAffordable({ options }: Module): boolean {
    if (this.work > LIMITS.work)
      options.onLimit(
        `Lenses and diagnostics stop after ${LIMITS.work.toLocaleString('en')} operations of packing code in one file.`,
      );
    return this.work <= LIMITS.work;
  }

  *analyse(module: Module): Steps {
    const { outline, files, source } = module;
    const everything = !this.filtered || (module.options.hole !== undefined && source.text.includes('$'));
    const units = everything ? outline.units : unitsThatMayPack(files);
    const survey = new Survey(module);
    const found: Finding[] = [];
    const reached: Unit[] = [];
    for (const unit of units) {
      if (!this.isAffordable(module)) break;
      reached.push(unit);
      const routines = new Set<Routine>(module.routinesIn(unit));
      for (const routine of routines) {
        if (!this.isAffordable(module)) break;
        const facts = survey.add(routine);
        for (const inner of module.nestedIn(routine)) routines.add(inner);
        this.work += LIMITS.workPerRoutine + (facts?.trace.terms.length ?? 0);
        module.rolesOf(routine);
        for (const finding of facts ? ownFindings(survey, facts) : []) found.push(finding);
        yield;
      }
    }
    // A constant that is decoded may be declared in a unit that has no sign of packing.
    const traced = new Set(reached);
    for (const start of survey.decodedTokens()) {
      const unit = module.unitAt(start);
      if (traced.has(unit) || !this.isAffordable(module)) continue;
      traced.add(unit);
      for (const routine of module.routinesIn(unit)) survey.add(routine);
      yield;
    }
    const all: Facts[] = [...survey.facts.values()];
    const surroundings = {
      all,
      factsOf: (routine: Routine) => module.factsOf(routine),
      mentioning: (name: string) => [...mentioning(module, name)],
    };
    const reports: Reported[] = [];
    const seen = new Set<number>();
    for (const facts of all) {
      for (const finding of constantFindings(survey, facts, seen)) found.push(finding);
      for (const report of reportsOn(module, facts, surroundings)) reports.push(report);
      yield;
    }
    const findings = withDeclared(survey, reached, found);
    for (const finding of findings) this.findings.push(movedFinding(finding, source));
    for (const report of shownReports(module, reports)) this.reports.push(report);
    yield* gatherEnds(
      this.summary,
      { module, traced: all, faults: reports, layouts: namedLayoutsIn(survey, findings) },
      this.positionAt,
    );
    const shaders = new Set(
      all.flatMap((facts) =>
        facts.trace.texts.flatMap((text) => shaderIn(module, text, facts)?.module ?? []),
      ),
    );
    for (const shader of shaders) yield* this.analyse(shader);
  }
}
