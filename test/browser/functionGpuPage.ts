import { withTexts } from '../../src/features/function/side';
import { checkFunction, prepare } from '../../src/gpu/function/check';
import { opened } from '../unit/function/opened';
import { intercept, session } from './gpuPage';

export { corruptReadBacks } from './gpuPage';

/** Sets these bits in every word that is uploaded, so that the GPU runs another call than the CPU did. */
export function corruptInputs(bits: number) {
  return intercept(GPUQueue.prototype, 'writeBuffer', (original, buffer, offset, data) =>
    original(
      buffer,
      offset,
      (data as Uint32Array).map((word) => word | bits),
    ),
  );
}

/** Runs the function at `§` on the GPU, once for each set of typed inputs. */
export async function check(extension: string, source: string, inputs: Record<string, string>[] = [{}]) {
  const side = opened(extension, source);
  const checks = [];
  for (const texts of inputs) {
    const prepared = prepare(withTexts(side, texts, {}).run!);
    const result = 'verdict' in prepared ? prepared : await checkFunction(session, prepared);
    const results = 'results' in result ? result.results : [];
    const site = 'site' in result ? result.site : undefined;
    checks.push({
      verdict: result.verdict,
      reason: 'reason' in result ? result.reason : undefined,
      at: site?.file.text.slice(site.start, site.end),
      wgsl: 'code' in prepared ? prepared.code : '',
      gpu: results.map(({ gpu }) => gpu),
      results: results.map(({ name, cpu, gpu, verdict, allowed }) => ({ name, cpu, gpu, verdict, allowed })),
    });
  }
  return checks;
}
