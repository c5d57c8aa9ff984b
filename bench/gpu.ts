import type { Page } from 'playwright-core';
import type * as Entry from '../test/browser/gpuPage';
import { closeBrowser, openEntry } from '../test/support/browser';
import { duration, median, report } from './support/measure';

declare const entry: typeof Entry;

const PAGE = 'test/browser/gpuPage.ts';
const COLD_RUNS = 5;

/** One layout for each kind of route. */
const CHECKS = [
  'unorm4x8',
  'rgb10a2unorm',
  'snorm4x16',
  'half4x16',
  'float64',
  'x:snorm10 y:snorm10 flags:uint12',
];

async function sweep(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const start = performance.now();
    const result = await entry.sweep(entry.session);
    if (!result || 'cause' in result) throw new Error(`The sweep did not run: ${result?.reason}`);
    return performance.now() - start;
  });
}

export default async function (): Promise<void> {
  // A new browser each time, so that no shader is cached: this is the sweep that a user first sees.
  const cold: number[] = [];
  for (let run = 0; run < COLD_RUNS; run++) {
    cold.push(await sweep(await openEntry(PAGE)));
    await closeBrowser();
  }
  report('First sweep, with opening the device and compiling', median(cold), ' ms', { atMost: 2000 });

  const page = await openEntry(PAGE);
  await duration({ name: 'Repeated sweep', run: () => sweep(page) }, 2000);
  for (const layout of CHECKS) {
    const run = (): Promise<unknown> =>
      page.evaluate(async (text) => {
        const start = performance.now();
        await entry.check(text, '0x3C2A38353C2A3835');
        return { overriddenDuration: performance.now() - start };
      }, layout);
    await duration({ name: `Warm check of ${layout}`, run }, 50);
  }
  await page.close();
}
