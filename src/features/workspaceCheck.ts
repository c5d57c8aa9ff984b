import { checkEnds } from '../contracts/check';
import type { Link } from '../contracts/contract';
import { Summaries } from '../contracts/summaries';
import type { Language } from '../syntax/language';
import type { FoundFile } from '../workspace/host';
import type { Batch } from './batch';
import { problemOf, problemsIn, type Problem } from './report';

export interface Checked {
  readonly problems: readonly Problem[];
  readonly links: readonly Link[];
}

/** Checks a workspace in two passes: each file by itself, and then its ends against those of the others. */
export class WorkspaceCheck {
  readonly summaries = new Summaries();
  private readonly own = new Map<string, readonly Problem[]>();

  /** The first pass, for one file. Reading it again replaces what was known of it. */
  async read(batch: Batch, file: Pick<FoundFile, 'id' | 'read'>, language: Language): Promise<void> {
    const analysed = await batch.analyse(file, language);
    this.summaries.set(file.id, analysed?.analysis.summary());
    this.own.set(file.id, analysed ? problemsIn(analysed) : []);
  }

  /** What the first pass found in a file. */
  problemsAlone(id: string): readonly Problem[] {
    return this.own.get(id) ?? [];
  }

  /** The second pass, once every file has been read. */
  async check(batch: Batch, id: string): Promise<Checked> {
    const steps = checkEnds(id, this.summaries.of(id) ?? new Map(), this.summaries);
    const { breaches = [], links = [] } = (await batch.finish(id, steps)) ?? {};
    const problems = [...this.problemsAlone(id), ...breaches.map(problemOf)];
    return {
      problems: problems.sort(({ start: a }, { start: b }) => a.line - b.line || a.column - b.column),
      links,
    };
  }
}
