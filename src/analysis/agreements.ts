import { checkEnds } from '../contracts/check';
import type { Breach, Ends, Link, Summary } from '../contracts/contract';
import { endsWith, type Summaries } from '../contracts/summaries';
import type { Fault } from './findings';

interface Outcome {
  readonly faults: ReadonlyMap<Fault, Breach>;
  readonly links: readonly Link[];
}

export function faultOf({ kind, message, related, place: { start, end } }: Breach): Fault {
  return { kind, start, end, message, related };
}

/** How a document's ends agree with the others. It is worked out again whenever another file's summary changes. */
export class Agreements {
  private known: Ends | undefined;
  private steps: ReturnType<typeof checkEnds> | undefined;
  private outcome: Outcome | undefined;
  private version: number | undefined;

  /** `checked` is part of `whole` when the document is a header that is read in several languages. */
  constructor(
    private readonly id: string,
    private readonly checked: () => Summary,
    private readonly whole: () => Summary,
    private readonly workspace: Summaries | undefined,
  ) {}

  get workspaceVersion(): number | undefined {
    return this.workspace?.versionBeside(this.id);
  }

  ends(): Ends {
    return (this.known ??= endsWith(this.id, this.whole(), this.workspace));
  }

  /** Does one step of the work. False once none is left. */
  advance(): boolean {
    if (!this.steps || this.version !== this.workspaceVersion) {
      this.version = this.workspaceVersion;
      this.steps = checkEnds(this.id, this.checked(), this.ends());
      this.outcome = undefined;
    }
    if (this.outcome) return false;
    const { done, value } = this.steps.next();
    if (done)
      this.outcome = {
        faults: new Map(value.breaches.map((breach) => [faultOf(breach), breach])),
        links: value.links,
      };
    return !done;
  }

  private finished(): Outcome {
    while (this.advance());
    return this.outcome!;
  }

  faults(): Outcome['faults'] {
    return this.finished().faults;
  }

  links(): readonly Link[] {
    return this.finished().links;
  }
}
