import path from 'node:path';
import { buildSync } from 'esbuild';
import type { Locator, Page } from 'playwright-core';
import { ROOT } from '../../scripts/lib/paths';
import { webviewPage } from '../../src/editor/inspector/page';
import type { FromWebview, ToWebview } from '../../src/protocol/messages';
import { openHtml } from '../support/browser';

declare global {
  var sentToHost: FromWebview[];
  var savedState: unknown;
}

let bundle: { script: string; style: string } | undefined;

export function inspectorBundle(): { script: string; style: string } {
  if (bundle) return bundle;
  const entryPoints = [path.join(ROOT, 'src/webview/main.tsx')];
  const [script, style] = buildSync({
    entryPoints,
    outdir: 'out',
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles;
  return (bundle = { script: script.text, style: style.text });
}

export interface InspectorOptions {
  readonly state?: unknown;
  readonly width?: number;
  /** Runs in the page before the inspector does. */
  readonly before?: () => void;
}

/** The real page and bundle, with a stand-in for the editor that records what it is sent. */
export function openInspector({ state, width = 700, before }: InspectorOptions = {}): Promise<Page> {
  return openHtml(webviewPage('/style', '/script'), {
    async prepare(page) {
      page.setDefaultTimeout(15_000);
      await page.setViewportSize({ width, height: 900 });
      await page.route('**/style', (route) =>
        route.fulfill({ contentType: 'text/css', body: inspectorBundle().style }),
      );
      await page.route('**/script', (route) =>
        route.fulfill({ contentType: 'text/javascript', body: inspectorBundle().script }),
      );
      await page.addInitScript((restored) => {
        globalThis.sentToHost = [];
        const api = {
          postMessage: (message: FromWebview) => sentToHost.push(message),
          getState: () => restored,
          setState: (next: unknown) => (globalThis.savedState = JSON.parse(JSON.stringify(next))),
        };
        Object.assign(globalThis, { acquireVsCodeApi: () => api });
      }, state);
      if (before) await page.addInitScript(before);
    },
  });
}

/** Resolves once the page has drawn the result. */
export function post(page: Page, message: ToWebview): Promise<void> {
  return page.evaluate(async (data) => {
    dispatchEvent(new MessageEvent('message', { data }));
    await new Promise(requestAnimationFrame);
  }, message);
}

export function sent(page: Page, type: FromWebview['type']): Promise<Record<string, unknown>[]> {
  return page.evaluate((wanted) => sentToHost.filter((message) => message.type === wanted), type);
}

type Scope = Pick<Locator, 'getByRole'>;

export function input(scope: Scope, name: string): Locator {
  return scope.getByRole(name === 'Layout' ? 'combobox' : 'textbox', { name, exact: true });
}

export function button(scope: Scope, name: string | RegExp): Locator {
  return scope.getByRole('button', { name, exact: true });
}

export function bit(scope: Scope, index: number): Locator {
  return button(scope, new RegExp(`^Bit ${index},`));
}

/** The text of the one status element, once the GPU has answered. */
export function verdict(scope: Scope): Promise<string> {
  return scope
    .getByRole('status')
    .filter({ hasNotText: /checking|no value/i })
    .innerText();
}

/** Inverts every byte that is read back from the GPU. For `before`, or an init script. */
export function corruptReadBack(): void {
  // oxlint-disable-next-line typescript/unbound-method -- it is applied to the buffer below
  const original = GPUBuffer.prototype.getMappedRange;
  GPUBuffer.prototype.getMappedRange = function (this: GPUBuffer, ...range) {
    const mapped = original.apply(this, range);
    if (!(this.usage & 1)) return mapped;
    return new Uint8Array(mapped).map((byte) => ~byte).buffer;
  };
}
