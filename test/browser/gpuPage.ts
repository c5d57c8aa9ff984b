import type { Layout } from '../../src/codec/layout';
import { parseLayout } from '../../src/codec/layoutText';
import { checkValue } from '../../src/gpu/check';
import type { RouteReport, ValueCheck } from '../../src/gpu/results';
import { routesFor } from '../../src/gpu/routes';
import { GpuSession } from '../../src/gpu/session';
import { tally } from '../../src/gpu/sweep';
import { vectorsToEncode, wordsToDecode } from '../../src/gpu/sweepInputs';
import { runTrial } from '../../src/gpu/trial';

export { sweep } from '../../src/gpu/sweep';

export const session = new GpuSession();

function layoutOf(text: string): Layout {
  const parsed = parseLayout(text);
  if ('error' in parsed) throw new Error(parsed.error.message);
  return parsed.layouts[0];
}

export function tryCheck(text: string, word: string, vector?: number[]) {
  return checkValue(session, layoutOf(text), BigInt(word), vector);
}

export async function check(text: string, word: string, vector?: number[]): Promise<ValueCheck> {
  const result = await tryCheck(text, word, vector);
  if ('cause' in result) throw new Error(`${text}: ${result.reason}`);
  return result;
}

/** Sends a sweep's inputs down every route that the adapter has for a layout, not only the best. */
export function everyRoute(text: string) {
  const layout = layoutOf(text);
  return session.use(async (gpu) => {
    const reports: RouteReport[] = [];
    for (const direction of ['decode', 'encode'] as const) {
      const inputs = direction === 'decode' ? wordsToDecode(layout) : vectorsToEncode(layout, false);
      for (const route of routesFor(layout, direction)) {
        if (await route.supported(gpu)) reports.push(tally(await runTrial(gpu, layout, route, inputs)));
      }
    }
    return reports;
  });
}

/** Replaces a method of WebGPU for the rest of the page's life, or until the result is called. */
export function intercept<K extends string, T extends Record<K, (...args: never[]) => unknown>>(
  target: T,
  name: K,
  replacement: (original: T[K], ...args: Parameters<T[K]>) => unknown,
) {
  const original = target[name];
  target[name] = function (this: T, ...args: Parameters<T[K]>) {
    return replacement(original.bind(this) as T[K], ...args);
  } as unknown as T[K];
  return () => void (target[name] = original);
}

/** Flips these bits in every u32 that is read back. */
export function corruptReadBacks(bits: number) {
  return intercept(
    GPUBuffer.prototype,
    'getMappedRange',
    (original) => new Uint32Array(original()).map((word) => word ^ bits).buffer,
  );
}

/** Every device that is opened from now on. */
export function collectDevices() {
  const devices: GPUDevice[] = [];
  intercept(GPUAdapter.prototype, 'requestDevice', async (original, descriptor) => {
    devices.push(await original(descriptor));
    return devices.at(-1);
  });
  return devices;
}
