import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { build } from 'esbuild';
import { chromium, type Browser, type Page } from 'playwright-core';
import { chromiumOptions } from '../../scripts/lib/chromium';
import { ROOT } from '../../scripts/lib/paths';

export interface PageOptions {
  /** Runs before the page loads, to add init scripts or set the viewport. */
  readonly prepare?: (page: Page) => unknown;
}

/** Tests state what SwiftShader gives, so they ask for it on a machine with a GPU too. */
const SOFTWARE_ADAPTER = '--use-webgpu-adapter=swiftshader';

let browser: Promise<Browser> | undefined;

/** Opens a page in Chromium on loopback, which is a secure context and so has WebGPU. */
export async function openHtml(html: string, { prepare }: PageOptions = {}): Promise<Page> {
  const page = await (await (browser ??= chromium.launch(chromiumOptions(SOFTWARE_ADAPTER)))).newPage();
  const server = createServer((_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  page.on('close', () => server.close());
  page.on('pageerror', (error) => console.error('Uncaught in the page:', error));
  // tsx wraps named functions in a helper, which callbacks sent to `page.evaluate` take with them.
  await page.addInitScript('globalThis.__name = (value) => value;');
  await prepare?.(page);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  return page;
}

/** Bundles a TypeScript file and runs it in a new page, where its exports become the global `entry`. */
export async function openEntry(file: string, options: PageOptions & { body?: string } = {}): Promise<Page> {
  const { outputFiles } = await build({
    entryPoints: [path.resolve(ROOT, file)],
    outdir: 'out',
    write: false,
    bundle: true,
    format: 'iife',
    globalName: 'entry',
    logLevel: 'silent',
  });
  const page = await openHtml(`<!doctype html><body>${options.body ?? ''}</body>`, options);
  for (const { path: output, text } of outputFiles.toReversed()) {
    await (output.endsWith('.css')
      ? page.addStyleTag({ content: text })
      : page.addScriptTag({ content: text }));
  }
  return page;
}

export async function assertWebGpu(): Promise<void> {
  const page = await openHtml('');
  const found = await page.evaluate(async () => Boolean(await navigator.gpu?.requestAdapter()));
  await page.close();
  assert.ok(found, 'Chromium has no WebGPU adapter. Set CHROMIUM to a recent Chrome or Chromium.');
}

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
  browser = undefined;
}
