import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { formats } from '../../src/codec/catalogue';
import type { SweepProgress, SweepReport, Unavailable } from '../../src/gpu/results';
import { openEntry } from '../support/browser';
import { sampleLayoutTexts } from '../unit/codec/samples';
import type * as Entry from './gpuPage';

declare const entry: typeof Entry;

let page: Page;

function check(text: string, word: string, vector?: number[]) {
  return page.evaluate((args) => entry.check(args.text, args.word, args.vector), { text, word, vector });
}

function assertUnavailable(result: unknown, cause: Unavailable['cause'], reason: RegExp, advice: RegExp) {
  const why = result as Unavailable;
  assert.deepEqual([why.verdict, why.cause], ['unavailable', cause], JSON.stringify(result));
  assert.match(why.reason, reason);
  assert.match(why.advice, advice);
}

async function assertNoMismatch(texts: readonly string[]) {
  for (const text of texts) {
    const reports = await page.evaluate((layout) => entry.everyRoute(layout), text);
    assert.ok(Array.isArray(reports), `${text}: ${JSON.stringify(reports)}`);
    assert.ok(reports.length >= 2);
    for (const { route, counts, checks, example } of reports) {
      assert.equal(counts.mismatch, 0, `${text}, ${route.label}: ${example?.text}`);
      assert.ok(counts.unspecified < checks * 0.75, `${text}, ${route.label} is hardly checked`);
    }
  }
}

describe('GPU check', () => {
  beforeEach(async () => {
    page = await openEntry('test/browser/gpuPage.ts');
  });
  afterEach(() => page.close());

  describe('of one value', () => {
    it('runs the built-in both ways, and names the software adapter', async () => {
      const { adapter, routes, verdict } = await check('unorm4x8', '0xFF8000FF', [1, 0, 0.5, 1]);
      assert.deepEqual(adapter, { name: 'google · swiftshader (software)', software: true });
      assert.deepEqual(
        routes.map(({ route, input, gpu }) => [route.label, input, gpu]),
        [
          ['built-in unpack4x8unorm', '0xFF8000FF', '(1, 0, 0.5019608, 1)'],
          ['built-in pack4x8unorm', '(1, 0, 0.5, 1)', '0xFF8000FF'],
        ],
      );
      assert.equal(verdict, 'exact');
    });

    it("shows the GPU's own answer where SwiftShader is known to differ", async () => {
      // The compiler would fold this one to 0xC1.
      assert.equal((await check('snorm4x8', '0xC0', [-0.5, 0, 0, 0])).routes[1].gpu, '0x000000C0');
      const overflow = await check('half2x16', '0x7C00', [70000, 0]);
      assert.deepEqual([overflow.verdict, overflow.routes[1].gpu], ['unspecified', '0x00007C46']);
      const third = await check('unorm4x8', '0x03');
      assert.equal(third.verdict, 'within tolerance');
      assert.deepEqual(third.routes[0].comparisons[0], {
        name: 'r',
        cpu: '0.011764706',
        gpu: '0.011764707',
        verdict: 'within tolerance',
        ulp: 1,
      });
    });

    it('narrows a double, and says that this is emulated', async () => {
      const { verdict, routes } = await check('float64', '0x400921FB54442D18');
      assert.deepEqual([verdict, routes[0].gpu, routes[1].gpu], ['exact', '3.1415927', '0x400921FB60000000']);
      assert.match(routes[0].route.note, /emulated/);
    });

    it('keeps a 64-bit integer exact', async () => {
      const { verdict, routes } = await check('x:uint64', '0xFFFFFFFFFFFFFFFD');
      assert.deepEqual(
        [verdict, routes[0].gpu, routes[1].gpu],
        ['exact', '18446744073709551613', '0xFFFFFFFFFFFFFFFD'],
      );
    });

    it('takes the next route where the adapter lacks a feature, and names a hardware adapter', async () => {
      await page.evaluate(() => {
        Object.defineProperty(navigator.gpu, 'wgslLanguageFeatures', { value: new Set() });
        Object.defineProperty(navigator, 'userAgent', { value: '(X11; Linux x86_64) Chrome/142.0' });
        const info = { vendor: 'acme', architecture: '', description: 'Model 9', isFallbackAdapter: false };
        Object.defineProperty(GPUAdapter.prototype, 'info', { value: info });
        entry.intercept(GPUAdapter.prototype, 'requestDevice', (original) => original());
        entry.intercept(GPUDevice.prototype, 'createRenderPipelineAsync', (original, descriptor) => {
          for (const buffer of descriptor.vertex.buffers!)
            Object.assign(buffer!.attributes[0], { format: 'not-yet-known' });
          return original(descriptor);
        });
      });
      const expected = {
        uint4x8: ['texture load rgba8uint', 'storage write rgba8uint'],
        bgra8unorm: ['texture load bgra8unorm', 'render bgra8unorm'],
        rg11b10ufloat: ['texture load rg11b10ufloat', 'generated WGSL'],
        rgb10a2snorm: ['generated WGSL', 'generated WGSL'],
        'a:uint8 b:uint8 c:uint8 d:uint8': ['generated WGSL', 'generated WGSL'],
      };
      for (const [text, labels] of Object.entries(expected)) {
        const { adapter, routes, verdict } = await check(text, '0x702003C0');
        assert.deepEqual(
          routes.map(({ route }) => route.label),
          labels,
        );
        assert.notEqual(verdict, 'mismatch');
        assert.deepEqual(adapter, { name: 'acme · Model 9', software: false });
      }
    });

    it('gives concurrent checks their own results, on one device', async () => {
      const { devices, results } = await page.evaluate(async () => {
        const opened = entry.collectDevices();
        // Every read-back is held until the last is in, and then they finish in reverse.
        const held: (() => void)[] = [];
        entry.intercept(GPUBuffer.prototype, 'mapAsync', async (original, mode) => {
          await original(mode);
          await new Promise<void>((resolve) => {
            if (held.unshift(resolve) === 80) for (const release of held) release();
          });
        });
        const checks = Array.from({ length: 40 }, (_, index) =>
          entry.check(index % 2 ? 'uint2x16' : 'x:uint9 y:uint9', String(index)),
        );
        return { results: await Promise.all(checks), devices: opened.length };
      });
      assert.equal(devices, 1);
      assert.equal(results.length, 40);
      results.forEach(({ routes }, index) => {
        assert.deepEqual([routes[0].gpu, Number(routes[1].gpu)], [`(${index}, 0)`, index]);
      });
    });
  });

  describe('on every route', () => {
    it('finds no mismatch in any format', () => assertNoMismatch(formats().map(({ id }) => id)));

    it('finds no mismatch in octahedral vectors of other widths', () =>
      assertNoMismatch([2, 5, 10, 17, 24, 32].map((bits) => `oct2x${bits}`)));

    it('finds no mismatch in seeded layouts', () => assertNoMismatch(sampleLayoutTexts(60)));

    it('finds a mismatch in a corrupted read-back, for every format and direction', async () => {
      const kinds = new Set<string>();
      // One bit in each byte, high enough to be beyond every tolerance.
      await page.evaluate(() => void entry.corruptReadBacks(0x10101010));
      for (const text of [...formats().map(({ id }) => id), 'x:unorm10*2-1 flags:uint3']) {
        const { verdict, routes } = await check(text, '0x3C2A38353C2A3835');
        assert.deepEqual([verdict, ...routes.map((route) => route.verdict)], Array(3).fill('mismatch'), text);
        for (const { route } of routes) kinds.add(route.kind);
      }
      assert.deepEqual([...kinds].sort(), [
        'built-in',
        'emulated',
        'generated WGSL',
        'render',
        'storage write',
        'texture load',
        'vertex fetch',
      ]);
    });
  });

  describe('that cannot run', () => {
    it('says how to turn WebGPU on', async () => {
      const results = await page.evaluate(() => {
        Object.defineProperty(navigator, 'gpu', { value: undefined });
        return Promise.all([entry.tryCheck('unorm4x8', '0'), entry.sweep(entry.session)]);
      });
      for (const result of results)
        assertUnavailable(result, 'no WebGPU', /not enabled/, /--enable-unsafe-webgpu/);
    });

    it('reports no adapter or no device, and asks again next time', async () => {
      const [none, refused, later] = await page.evaluate(async () => {
        const failing = async (restore: () => void) => entry.tryCheck('uint4x8', '1').finally(restore);
        return [
          await failing(entry.intercept(navigator.gpu, 'requestAdapter', () => Promise.resolve(null))),
          await failing(
            entry.intercept(GPUAdapter.prototype, 'requestDevice', () => Promise.reject(new Error('Busy'))),
          ),
          await entry.tryCheck('uint4x8', '1'),
        ];
      });
      assertUnavailable(none, 'no adapter', /no adapter/, /driver/);
      assertUnavailable(refused, 'no adapter', /could not open a device: Busy\.$/, /driver/);
      assert.equal(later.verdict, 'exact');
    });

    it('reports a device lost during a check or a sweep, and recovers', async () => {
      const { during, swept, later, devices } = await page.evaluate(async () => {
        const opened = entry.collectDevices();
        const restore = entry.intercept(GPUQueue.prototype, 'submit', (original, commands) => {
          original(commands);
          opened.at(-1)!.destroy();
        });
        const lost = await entry.tryCheck('uint4x8', '0');
        restore();
        const onProgress = ({ done }: SweepProgress) => done === 2 && opened.at(-1)!.destroy();
        return {
          during: lost,
          swept: await entry.sweep(entry.session, { onProgress }),
          later: await entry.tryCheck('uint4x8', '0'),
          devices: opened.length,
        };
      });
      for (const result of [during, swept])
        assertUnavailable(result, 'device lost', /was lost/, /Check again/);
      assert.deepEqual([later.verdict, devices], ['exact', 3]);
    });

    it('announces a device lost while idle', async () => {
      const why = await page.evaluate(async () => {
        const opened = entry.collectDevices();
        await entry.check('uint4x8', '0');
        opened[0].destroy();
        return new Promise((resolve) => (entry.session.onLost = resolve));
      });
      assertUnavailable(why, 'device lost', /was lost/, /Check again/);
      assert.equal((await check('uint4x8', '0')).verdict, 'exact');
    });

    it('does not take the zeros of a failed submission for a result, nor blame a check beside it', async () => {
      const [broken, beside, swept] = await page.evaluate(async () => {
        entry.intercept(GPUDevice.prototype, 'createTexture', (original, descriptor) =>
          original({ ...descriptor, usage: 0 }),
        );
        const checks = await Promise.all([entry.tryCheck('uint4x16', '0'), entry.tryCheck('uint4x8', '0')]);
        return [...checks, await entry.sweep(entry.session)] as const;
      });
      assertUnavailable(broken, 'error', /usage/i, /report it/);
      assert.equal(beside.verdict, 'exact');
      assertUnavailable(swept, 'error', /bgra8unorm, (texture load|storage write)/, /report it/);
    });

    it('reports a shader that does not compile, and does not remember the failure', async () => {
      const [broken, later] = await page.evaluate(async () => {
        const restore = entry.intercept(GPUDevice.prototype, 'createShaderModule', (original) =>
          original({ code: 'nonsense' }),
        );
        return [await entry.tryCheck('uint4x8', '0').finally(restore), await entry.tryCheck('uint4x8', '0')];
      });
      assertUnavailable(broken, 'error', /WGSL/, /report it/);
      assert.equal(later.verdict, 'exact');
    });
  });

  describe('sweep', () => {
    it('reports every format, with progress, findings and examples that repeat', async () => {
      const { report, progress } = await page.evaluate(async () => {
        const steps: SweepProgress[] = [];
        const result = await entry.sweep(entry.session, { onProgress: (step) => steps.push(step) });
        return { report: result as SweepReport, progress: steps };
      });
      const ids = formats().map(({ id }) => id);
      assert.match(report.summary, /^1,\d{3},\d{3} checks, 0 mismatches$/);
      assert.equal(
        Object.values(report.counts).reduce((sum, count) => sum + count),
        report.checks,
      );
      assert.deepEqual(
        report.formats.map(({ id }) => id),
        ids,
      );
      assert.deepEqual(
        progress,
        ids.map((format, done) => ({ done, total: ids.length, format })),
      );
      assert.deepEqual(JSON.parse(JSON.stringify(report)), report);

      const findings = report.behaviours.map(({ text }) => text).join('\n');
      for (const known of [/ties to even/, /70000 gives NaN \(0x7C46\)/, /126 of 256 codes/])
        assert.match(findings, known);
      const examples = [...report.behaviours, ...report.formats.flatMap(({ routes }) => routes)].flatMap(
        ({ example }) => example ?? [],
      );
      assert.ok(examples.length > 40);
      for (const { layout, word, vector, verdict, text } of examples) {
        const again = (await check(layout.id!, word, vector?.map(Number))).routes[vector ? 1 : 0];
        assert.equal(again.verdict, verdict, text);
        assert.ok(text.startsWith(`${again.input} gives ${again.gpu} `), text);
      }
    });

    it('counts mismatches on every route when read-backs are corrupted', async () => {
      const report = await page.evaluate(async () => {
        entry.corruptReadBacks(0x10101010);
        return (await entry.sweep(entry.session)) as SweepReport;
      });
      assert.match(report.summary, /checks, 1,\d{3},\d{3} mismatches$/);
      for (const { route, example } of report.formats.flatMap(({ routes }) => routes)) {
        assert.equal(example?.verdict, 'mismatch', route.label);
      }
      assert.doesNotMatch(report.behaviours[0].text, /ties to even/);
    });

    it('stops at a cancel that comes as an event, and leaves the session usable', async () => {
      const { result, cancelledAt, last } = await page.evaluate(async () => {
        const controller = new AbortController();
        const seen = { cancelledAt: -1, last: 0 };
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener('message', () => {
          seen.cancelledAt = seen.last;
          controller.abort();
        });
        port1.start();
        const onProgress = ({ done }: SweepProgress) => {
          seen.last = done;
          if (done === 2) port2.postMessage('cancel');
        };
        const swept = await entry.sweep(entry.session, { signal: controller.signal, onProgress });
        return { result: swept, ...seen };
      });
      assert.equal(result, undefined);
      assert.equal(last, cancelledAt);
      assert.equal((await check('uint4x8', '7')).verdict, 'exact');
    });
  });
});
