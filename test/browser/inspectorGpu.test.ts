import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { temporaryFolder } from '../../scripts/lib/paths';
import { format, formats, type FormatId } from '../../src/codec/catalogue';
import { standalonePage } from '../../src/editor/inspector/page';
import { openHtml } from '../support/browser';
import {
  button,
  corruptReadBack,
  input,
  inspectorBundle,
  openInspector,
  post,
  sent,
  verdict,
} from './inspectorPage';

declare global {
  var devices: GPUDevice[];
  var held: (() => void)[] | undefined;
}

/** While `held` is a list, each read-back that comes in waits in it. */
function makeReadBacksHoldable() {
  // oxlint-disable-next-line typescript/unbound-method -- it is applied to the buffer below
  const map = GPUBuffer.prototype.mapAsync;
  GPUBuffer.prototype.mapAsync = async function (this: GPUBuffer, ...request) {
    await map.apply(this, request);
    const queue = globalThis.held;
    if (queue) await new Promise<void>((resolve) => queue.push(resolve));
    return undefined;
  };
}

/** A laptop's adapter, as desktop VS Code on Windows shows it to a webview. */
function poseAsWindowsLaptop() {
  const userAgent =
    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) ' +
    'Code/1.96.0 Chrome/128.0.6613.186 Electron/32.2.6 Safari/537.36';
  Object.defineProperty(Navigator.prototype, 'userAgent', { value: userAgent });
  const info = { vendor: 'intel', architecture: 'gen-12lp', description: '', isFallbackAdapter: false };
  Object.defineProperty(GPUAdapter.prototype, 'info', { value: info });
}

describe("the inspector's GPU check", () => {
  let page: Page;
  const open = (id: FormatId, word: string, vector?: string[]) =>
    post(page, { type: 'open', request: { layout: format(id), word, vector } });
  const text = () => page.locator('main').innerText();
  const sweepResult = () =>
    page
      .getByRole('status')
      .filter({ hasText: /checks/ })
      .innerText({ timeout: 100_000 });
  const holdReadBacks = () => page.evaluate(() => void (globalThis.held = []));
  const stopHolding = () =>
    page.evaluateHandle(() => {
      const queue = held!;
      globalThis.held = undefined;
      return queue;
    });
  afterEach(() => page.close());

  it('says beside the adapter that Windows chose it, in a check, a sweep and its Markdown', async () => {
    const note = /intel · gen-12lp\s+On Windows this is the GPU that VS Code/;
    page = await openInspector({ before: poseAsWindowsLaptop });
    await open('uint4x8', '0x04030201');
    await verdict(page);
    assert.match(await text(), note);
    await post(page, { type: 'sweep' });
    await sweepResult();
    assert.match(await text(), note);
    await button(page, 'Copy as Markdown').click();
    assert.match(String((await sent(page, 'copy'))[0].text), note);
  });

  it("gives a texture load's distance in codes", async () => {
    page = await openInspector();
    await open('rgba8unorm-srgb', '0xFF000008');
    assert.equal(await verdict(page), 'within tolerance');
    // SwiftShader reads 8 as 0.0024356619, which sRGB's linear part puts at 8.0245.
    assert.match(await text(), /Unpacking is up to 0\.0245 codes off/);
  });

  it('gives one verdict, and names the adapter and the route', async () => {
    page = await openInspector();
    await open('uint4x8', '0x04030201');
    assert.equal(await verdict(page), 'exact');
    await open('half2x16', '0x00007C00', ['70000', '0']);
    assert.equal(await verdict(page), 'unspecified');
    assert.match(await text(), /unpack2x16float[^]*pack2x16float\s+\(70000, 0\)/);
    const vendor = await page.evaluate(
      async () => (await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }))!.info.vendor,
    );
    assert.ok((await text()).includes(vendor));
    await open('float64', '0x3FF0000000000000');
    assert.equal(await verdict(page), 'exact');
    assert.match(await text(), /emulated/);
  });

  it('finds a corrupted read-back in every format, and in the sweep', async () => {
    page = await openInspector({ before: corruptReadBack });
    for (const { id } of formats()) {
      await open(id, '0x3C');
      assert.equal(await verdict(page), 'mismatch', id);
    }
    await post(page, { type: 'sweep' });
    assert.match(await sweepResult(), /checks, [1-9][\d,]* mismatches/);
  });

  const failures: Record<string, [RegExp, () => void]> = {
    'no WebGPU': [
      /not enabled[^]*--enable-unsafe-webgpu/,
      () => void Reflect.deleteProperty(Navigator.prototype, 'gpu'),
    ],
    'no adapter': [/no adapter/, () => void (GPU.prototype.requestAdapter = () => Promise.resolve(null))],
    'a validation error': [
      /failed/,
      () => {
        // oxlint-disable-next-line typescript/unbound-method -- it is applied to the encoder below
        const dispatch = GPUComputePassEncoder.prototype.dispatchWorkgroups;
        GPUComputePassEncoder.prototype.dispatchWorkgroups = function (this: GPUComputePassEncoder) {
          return dispatch.call(this, 2 ** 31);
        };
      },
    ],
  };
  for (const [name, [reason, before]] of Object.entries(failures)) {
    it(`says why after ${name}, offers the page, and keeps the rest working`, async () => {
      page = await openInspector({ before });
      await open('unorm4x8', '0xFF8000FF');
      assert.equal(await verdict(page), 'unavailable');
      assert.match(await text(), reason);
      await input(page, 'g').fill('1');
      await button(page, 'Export as a page…').click();
      assert.match(JSON.stringify(await sent(page, 'exportPage')), /"word":"0xFF80FFFF"/);
      await post(page, { type: 'sweep' });
      assert.equal(await verdict(page), 'unavailable');
    });
  }

  it('reports a lost device at once, and recovers', async () => {
    page = await openInspector({
      before: () => {
        globalThis.devices = [];
        // oxlint-disable-next-line typescript/unbound-method -- it is applied to the adapter below
        const request = GPUAdapter.prototype.requestDevice;
        GPUAdapter.prototype.requestDevice = async function (this: GPUAdapter, descriptor) {
          devices.push(await request.call(this, descriptor));
          return devices.at(-1)!;
        };
      },
    });
    await open('uint4x8', '0x04030201');
    assert.equal(await verdict(page), 'exact');
    await page.evaluate(() => devices[0].destroy());
    await page.getByText('The GPU device was lost').waitFor();
    assert.equal(await verdict(page), 'unavailable');
    await button(page, 'Check again').click();
    assert.equal(await verdict(page), 'exact');
  });

  it('drops an answer that arrives after a newer one', async () => {
    page = await openInspector({ before: makeReadBacksHoldable });
    await open('half2x16', '0x3C003C00');
    assert.equal(await verdict(page), 'exact');
    await holdReadBacks();
    await input(page, 'Hex').fill('0x7E007E00');
    await page.waitForFunction(() => held!.length === 2);
    assert.equal(await page.getByRole('status').innerText(), 'checking…');
    const late = await stopHolding();
    await input(page, 'Hex').fill('0x40004000');
    assert.equal(await verdict(page), 'exact');
    // A check that is released needs nothing more of the GPU, so it has been drawn, or dropped, by the next frame.
    await late.evaluate(async (queue) => {
      for (const release of queue) release();
      await new Promise(requestAnimationFrame);
    });
    assert.equal(await page.getByRole('status').innerText(), 'exact');
    assert.doesNotMatch(await page.getByRole('region', { name: 'GPU check' }).innerText(), /NaN/);
  });

  it('sweeps, can be cancelled, copies as Markdown and opens an example', async () => {
    page = await openInspector({ before: makeReadBacksHoldable });
    // Held, so that a fast machine can't finish before the click.
    await holdReadBacks();
    await post(page, { type: 'sweep' });
    await button(page, 'Cancel').click();
    assert.equal(await page.getByRole('status').innerText(), 'Cancelled');
    await button(page, 'Run again').click();
    await page.getByRole('progressbar').waitFor();
    await (await stopHolding()).evaluate((queue) => queue.forEach((release) => release()));
    assert.match(await sweepResult(), /^[\d,]+ checks, 0 mismatches$/);
    const report = await text();
    for (const { id } of formats()) assert.ok(report.includes(id), id);
    assert.match(report, /Tie rule[^]*Half rounding[^]*Half overflow[^]*Subnormal/);

    await page.setViewportSize({ width: 260, height: 900 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 260);
    await button(page, 'Copy as Markdown').click();
    assert.match(String((await sent(page, 'copy'))[0].text), /\| .*unorm4x8/);
    await button(page, /example of half2x16: \(70000/)
      .first()
      .click();
    assert.equal(await verdict(page), 'unspecified');
    assert.match(await text(), /typed 70000/);
  });

  it('runs from an exported file, with text kept as text', async () => {
    const markup = '</script><!--<script><img src=x>';
    const state = { version: 1, layout: 'low:uint4 high:uint4', layoutName: markup, word: '0x2A' } as const;
    const file = path.join(temporaryFolder(), 'page.html');
    writeFileSync(
      file,
      standalonePage(inspectorBundle().style, inspectorBundle().script, {
        state,
        layouts: { [markup]: 'a:uint8' },
        report: markup,
      }),
    );
    page = await openHtml('');
    const requests: string[] = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    assert.equal(await input(page, 'Vector').inputValue(), '(10, 2)');
    assert.equal(await verdict(page), 'exact');
    await page.getByRole('tab', { name: 'GPU sweep' }).click();
    assert.match(await sweepResult(), /checks, 0 mismatches/);
    assert.ok((await text()).includes(markup));
    assert.deepEqual(
      requests.filter((url) => url.startsWith('file:') || !url.endsWith('favicon.ico')),
      [pathToFileURL(file).href],
    );
  });
});
