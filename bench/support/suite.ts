import { outcomes, type Benchmark, type Outcome } from './measure';

export interface BenchResult {
  readonly outcomes: Outcome[];
  /** The files that threw. */
  readonly broken: string[];
}

/** Runs each file's benchmark, in Node or in the extension host. */
export default async function benchSuite(
  files: Record<string, () => { default: Benchmark }>,
  options: Parameters<Benchmark>[0],
): Promise<BenchResult> {
  const broken: string[] = [];
  for (const [file, load] of Object.entries(files)) {
    console.log(file);
    try {
      await load().default(options);
    } catch (error) {
      console.error(error);
      broken.push(file);
    }
  }
  return { outcomes: outcomes.splice(0), broken };
}
