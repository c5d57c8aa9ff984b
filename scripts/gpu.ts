// Sweeps this machine's GPU through Dawn, with no editor or browser, and prints the report as Markdown.
import { parseArgs } from 'node:util';
import { reportToMarkdown } from '../src/gpu/markdown';
import { GpuSession } from '../src/gpu/session';
import { sweep } from '../src/gpu/sweep';
import { main } from './lib/command';

const MISMATCH_EXIT_CODE = 2;

main(async () => {
  const { values } = parseArgs({ options: { adapter: { type: 'string' }, backend: { type: 'string' } } });
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const gpu = create(Object.entries(values).map(([option, value]) => `${option}=${value}`));
  const report = (await sweep(new GpuSession({ gpu, userAgent: 'Dawn' })))!;
  if ('cause' in report) {
    const needs =
      report.cause === 'no adapter' ? '\nOn Linux, Dawn needs a Vulkan driver and libvulkan.' : '';
    throw new Error(report.reason + needs);
  }
  // Exiting would cut short a write to a pipe.
  await new Promise((resolve) => process.stdout.write(reportToMarkdown(report), resolve));
  process.exitCode = report.counts.mismatch > 0 ? MISMATCH_EXIT_CODE : 0;
});
