/** Takes one run after another through every way that its roundings and tests can go. The first goes as the CPU does. */
export class Choices {
  private readonly made: { taken: number; readonly count: number; readonly tie: boolean }[] = [];
  private position = 0;

  /** A whole number that could be more than `widest` things is not chosen, but kept as a range. */
  constructor(readonly widest: number) {}

  /** `own` is what the CPU would have. */
  pick(values: readonly bigint[], own: bigint, tie: boolean): bigint {
    if (values.length === 1) return values[0];
    const { taken } = (this.made[this.position++] ??= { taken: 0, count: values.length, tie });
    return values.toSorted((a, b) => Number(b === own) - Number(a === own))[taken];
  }

  /** This run has left the CPU's way, but only at ties of a packing built-in. */
  get differsByTies(): boolean {
    const others = this.made.filter(({ taken }) => taken > 0);
    return others.length > 0 && others.every(({ tie }) => tie);
  }

  /** Prepares the next run, and says whether there is one. */
  advance(): boolean {
    const { made } = this;
    this.position = 0;
    while (made.length && ++made[made.length - 1].taken === made[made.length - 1].count) made.pop();
    return made.length > 0;
  }
}
