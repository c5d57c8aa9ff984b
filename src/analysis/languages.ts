import { printBitRanges } from '../codec/layoutText';
import type { Language, Span } from '../syntax/language';
import type { Ends, Link, Summary } from '../contracts/contract';
import { joined } from '../contracts/summaries';
import { groupBy } from '../infer/graph';
import type { Analysis, Change, Fault, Finding, Glance, Obstacle, Result } from './findings';
import { inOrder } from './places';

/** Languages differ in a float's precision, which is no disagreement. */
function printed(result: Result): string {
  if (result.kind === 'list') return `(${result.parts.map(printed).join()})`;
  return result.kind === 'float'
    ? result.value.toPrecision(4)
    : `${Number(result.value) || 0} ${result.kind === 'integer' && result.value}`;
}

/** What a finding asserts, by subject. Two findings conflict if they differ on a subject that both have. */
function claimsOf(finding: Finding): Map<string, string> {
  const claims = new Map<string, string>();
  if ('word' in finding) claims.set('word', `${finding.word}`);
  if (finding.role === 'mask' && finding.subject) claims.set('bits', `${finding.bits}`);
  if ('layout' in finding && finding.layout) claims.set('layout', printBitRanges(finding.layout));
  if (finding.role === 'call' && !finding.stop)
    claims.set('outputs', finding.outputs.map(({ value }) => printed(value)).join());
  return claims;
}

function conflict(findings: readonly Finding[]): boolean {
  const all = findings.map(claimsOf);
  return all.some((a) =>
    all.some((b) => [...a].some(([subject, claim]) => (b.get(subject) ?? claim) !== claim)),
  );
}

function saysMuch(finding: Finding): boolean {
  return (
    finding.role !== 'number' && finding.role !== 'invalid' && !(finding.role === 'call' && finding.stop)
  );
}

/** The fullest of the findings at one place, unless they conflict. */
function agreed(findings: readonly Finding[]): Finding | undefined {
  return conflict(findings) ? undefined : (findings.find(saysMuch) ?? findings.at(0));
}

/** A header that is included in several languages. It is read in each, and nothing is shown on which they differ. */
export class SharedHeaderAnalysis implements Analysis {
  private everyFinding: Finding[] | undefined;
  private foundIn: (readonly Finding[])[] = [];
  private joinedSummary: Summary | undefined;

  constructor(readonly readings: readonly Analysis[]) {}

  private allAt(offset: number): Finding[] {
    return this.readings.flatMap((reading) => reading.at(offset) ?? []);
  }

  at(offset: number): Finding | undefined {
    return agreed(this.allAt(offset));
  }

  glance(offset: number): Glance {
    const isWhole = this.readings.every((reading) => !reading.glance(offset).lacks);
    return isWhole ? { finding: this.at(offset) } : { finding: undefined, lacks: 'finding' };
  }

  obstacleAt(offset: number): Obstacle | undefined {
    const all = this.allAt(offset);
    if (conflict(all)) {
      const [{ start, end }] = all;
      const languages = all.map(({ language }) => language);
      return { start, end, undeclared: [], conditions: [], disputed: [], missingFiles: [], languages };
    }
    const shown = agreed(all);
    const sources = this.readings.filter((reading) => reading.at(offset) === shown);
    return sources.map((reading) => reading.obstacleAt(offset)).find(Boolean);
  }

  advanceAlone(): boolean {
    return this.readings.some((reading) => reading.advanceAlone());
  }

  advance(): boolean {
    return this.advanceAlone() || this.readings.some((reading) => reading.advance());
  }

  findings(): readonly Finding[] {
    const found = this.readings.map((reading) => reading.findings());
    if (!this.everyFinding || found.some((each, index) => each !== this.foundIn[index])) {
      this.foundIn = found;
      const places = groupBy(found.flat(), ({ start }) => start);
      // One language may have several findings at a place, as when it both unpacks and packs there.
      const shown = places.flatMap((all) => {
        const byLanguage = groupBy(all, ({ language }) => language);
        const first = agreed(byLanguage.map(([finding]) => finding));
        return byLanguage.find(([finding]) => finding === first) ?? [];
      });
      this.everyFinding = inOrder(shown);
    }
    return this.everyFinding;
  }

  /** A fault in one of the languages is a fault. */
  faults(): readonly Fault[] {
    const all = this.readings.flatMap((reading) => reading.faults());
    return inOrder(groupBy(all, ({ kind, start }) => `${kind} ${start}`).map(([fault]) => fault));
  }

  links(): readonly Link[] {
    const all = this.readings.flatMap((reading) => reading.links());
    return groupBy(all, ({ place, title }) => `${place.start} ${title}`).map(([link]) => link);
  }

  summary(): Summary {
    return (this.joinedSummary ??= joined(this.readings.map((reading) => reading.summary())));
  }

  ends(): Ends {
    return this.readings[0].ends();
  }

  repairs(fault: Fault): readonly Change[] {
    return this.readings.flatMap((reading) => reading.repairs(fault));
  }

  /** One language's built-ins don't compile in another, so an edit is offered only if all that read the code offer it. */
  refactorings(offset: number): readonly Change[] {
    const offers = this.readings
      .map((reading) => reading.refactorings(offset))
      .filter(({ length }) => length);
    const readers = Math.max(offers.length, this.allAt(offset).length);
    return groupBy(offers.flat(), (change) => JSON.stringify(change)).flatMap((same) =>
      same.length >= readers ? same[0] : [],
    );
  }

  languageAt(offset: number): Language {
    return this.readings[0].languageAt(offset);
  }

  declarationAt(offset: number): Span | undefined {
    return this.readings[0].declarationAt(offset);
  }

  limitNote(): string | undefined {
    return this.readings.map((reading) => reading.limitNote()).find(Boolean);
  }
}
