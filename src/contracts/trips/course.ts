import { Rig, type Forced, type Sample, type Words } from './rig';
import type { Gate, Run } from './circuit';
import { exitsOn, groupsOn, type Group } from './groups';
import { lanesOn, type Lane } from './lanes';
import type { Wiring } from './wiring';

/** One sample's way through the writer and the reader. */
export interface Trip {
  /** The sample as the writer's types hold it. */
  readonly sent: Sample;
  readonly written: Run;
  readonly words: Words;
  /** NaN where the reader gives nothing for an input. */
  readonly back: Sample;
}

/** A writer and a reader whose lanes are known, so that a sample can be sent through both. */
export class Course extends Rig {
  readonly groups: readonly Group[];
  private readonly lanes: readonly (Lane | undefined)[];
  private readonly exits: readonly Gate[];

  constructor(wiring: Wiring) {
    super(wiring);
    this.lanes = lanesOn(this);
    this.exits = exitsOn(this);
    this.groups = groupsOn(this, this.lanes, this.exits);
  }

  read(words: Words, forced?: Forced): Sample {
    const valueOf = this.outputsFor(words, forced);
    return this.lanes.map((lane) =>
      !lane ? NaN : lane.factor ? Math.round(valueOf(lane.output) * lane.factor) : valueOf(lane.output),
    );
  }

  send(sample: Sample, forced?: Forced): Trip {
    const written = this.write(sample, forced);
    const words = this.wordsIn(written);
    const sent = this.wiring.data.map(({ gates, type }, at) => {
      const gate = gates.find((each) => each.type === type);
      return gate ? Number(written[gate.index]) : sample[at];
    });
    // A word that has been replaced by a constant holds only the lanes that decided so.
    const taken = this.exits.filter(
      ({ args: [test, ...sides] }) => sides[written[test.index] ? 0 : 1].value !== undefined,
    );
    const isHeld = (at: number): boolean =>
      taken.every(({ args: [test] }) => this.sources[test.index].includes(at));
    return {
      sent,
      written,
      words,
      back: this.read(words, forced).map((value, at) => (isHeld(at) ? value : NaN)),
    };
  }
}
