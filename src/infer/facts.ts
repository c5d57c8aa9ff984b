import type { Trace } from '../run/trace';
import type { DigitWord } from './digits';
import { findDigitSplits } from './digitSplits';
import { findDigitSums } from './digitSums';
import { findFloatPacked } from './floatPacked';
import { findFloatUnpacked } from './floatUnpacked';
import type { FloatWord } from './floatWords';
import { Graph } from './graph';

import { meaningOf, type Meaning } from './meaning';
import { findPacked, type PackedWord } from './packed';
import { shapeFinder } from './pieces';
import { findReads, type FieldRead } from './reads';
import { findUnpacked, type UnpackedWord } from './unpacked';
import { windowFinder } from './windows';

/** What one routine does with bits. Each kind of fact is worked out when it is first asked for. */
export class Facts {
  readonly graph: Graph;
  /** Which bits of which word a term holds. */
  readonly windowOf = windowFinder();
  /** Which values a term is put together from. */
  readonly shapeOf: ReturnType<typeof shapeFinder>;
  private readonly meanings = new Map<FieldRead, Meaning | undefined>();
  private readonly found: {
    reads?: FieldRead[][];
    unpacked?: UnpackedWord[];
    packed?: PackedWord[];
    inFloats?: FloatWord[];
    digits?: DigitWord[];
  } = {};

  constructor(readonly trace: Trace) {
    this.graph = new Graph(trace);
    this.shapeOf = shapeFinder(this.graph);
  }

  readonly meaningOf = (read: FieldRead): Meaning | undefined => {
    if (!this.meanings.has(read)) this.meanings.set(read, meaningOf(this.graph, read));
    return this.meanings.get(read);
  };

  /** The fields that are read, in a list for each word. They may overlap. */
  get reads(): readonly (readonly FieldRead[])[] {
    return (this.found.reads ??= findReads(this.graph, this.windowOf));
  }

  get unpacked(): readonly UnpackedWord[] {
    return (this.found.unpacked ??= findUnpacked(this, this.reads));
  }

  get inFloats(): readonly FloatWord[] {
    return (this.found.inFloats ??= [...findFloatPacked(this.graph), ...findFloatUnpacked(this.graph)]);
  }

  /** Only what none of the other finders has explained. */
  get digits(): readonly DigitWord[] {
    const isExplained = ({ sites }: DigitWord): boolean =>
      [...this.inFloats, ...this.unpacked, ...this.packed.filter(({ recovered }) => recovered)].some((word) =>
        word.sites.some((site) => sites.includes(site)),
      );
    return (this.found.digits ??= [...findDigitSums(this.graph), ...findDigitSplits(this.graph)].filter(
      (word) => !isExplained(word),
    ));
  }

  get packed(): readonly PackedWord[] {
    return (this.found.packed ??= findPacked(this.graph, this.shapeOf));
  }
}

/** Remembers the answer to a question about each routine's facts. */
export function remembered<Answer>(ask: (facts: Facts) => Answer): (facts: Facts) => Answer {
  const answers = new WeakMap<Facts, Answer>();
  return (facts) => {
    if (!answers.has(facts)) answers.set(facts, ask(facts));
    return answers.get(facts)!;
  };
}
