import fc from 'fast-check';

/** Seeded and quick. Set FUZZ_RUNS for a longer run. */
export const RUNS = { seed: 2027, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

/** One of `samples` with pieces cut out, repeated or put in. */
export function mutated(samples: readonly string[], pieces: readonly string[]): fc.Arbitrary<string> {
  const piece = fc.oneof(fc.constantFrom('', ...pieces), fc.string({ unit: 'binary', maxLength: 2 }));
  const edit = fc.tuple(fc.nat(999), fc.nat(4), piece, fc.constantFrom(1, 1, 1, 2, 40));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 5 })).map(([sample, edits]) =>
    edits.reduce((text, [place, cut, inserted, times]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + inserted.repeat(times) + text.slice(at + cut);
    }, sample),
  );
}
