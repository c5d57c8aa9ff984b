import Mocha from 'mocha';

export interface Tally {
  passed: number;
  failed: number;
}

export interface MochaOptions {
  readonly grep?: string;
  readonly timeout: number;
}

/** Runs one suite per file. A file that does not load, and a skipped test, count as failures. */
export function runMocha(files: Record<string, () => unknown>, options: MochaOptions): Promise<Tally> {
  const mocha = new Mocha({ ...options, color: false, forbidOnly: true, forbidPending: true, slow: 2000 });
  mocha.suite.emit('pre-require', globalThis, '', mocha);
  let unloaded = 0;
  for (const [file, load] of Object.entries(files)) {
    describe(file, () => {
      try {
        load();
      } catch (error) {
        console.error(`${file} did not load:`, error);
        unloaded++;
      }
    });
  }
  return new Promise((resolve) => {
    const runner = mocha.run((failed) =>
      resolve({ passed: runner.stats?.passes ?? 0, failed: failed + unloaded }),
    );
  });
}
