import type { FrameLocator } from 'playwright-core';
import * as vscode from 'vscode';
import { closeEditors, openExample, webview, workbench, writeFile } from '../../test/support/editor';
import { cost, median, report } from '../support/measure';

const { executeCommand } = vscode.commands;
const WORDS = 1_000_000;
const SAMPLES = 5;

/** Resolves in the frame after the one that first drew `selector` holding `text`. */
async function painted(view: FrameLocator, selector: string, text: string): Promise<void> {
  await view.locator('body').evaluate(
    async (body, wanted) => {
      const deadline = performance.now() + 30_000;
      while (!body.querySelector(wanted.selector)?.textContent?.includes(wanted.text)) {
        if (performance.now() > deadline)
          throw new Error(`Gave up waiting for "${wanted.text}" in: ${body.textContent?.slice(0, 200)}`);
        await new Promise(requestAnimationFrame);
      }
      await new Promise(requestAnimationFrame);
    },
    { selector, text },
  );
}

/** Playwright backs off while it waits for a frame, so this polls. */
async function loadedView(): Promise<FrameLocator> {
  const view = await webview();
  while (
    (await view
      .locator('main')
      .count()
      .catch(() => 0)) === 0
  );
  return view;
}

function emptyPanel(): vscode.WebviewPanel {
  const panel = vscode.window.createWebviewPanel('empty', 'Empty', vscode.ViewColumn.Beside, {
    enableScripts: true,
  });
  panel.webview.html = `<main>empty</main><script>
    const api = acquireVsCodeApi();
    addEventListener('message', () => api.postMessage('received'));
    api.postMessage('ready');
  </script>`;
  return panel;
}

async function opening(): Promise<void> {
  const beforeEach = async (): Promise<void> => {
    await closeEditors();
    await openExample('colours.glsl', '0xFF8000FFu');
  };
  const inspect = async (): Promise<void> => {
    await executeCommand('shaderBits.inspect');
    await painted(await loadedView(), '.others', '0.5019608');
  };
  const empty = async (): Promise<void> => {
    emptyPanel();
    await painted(await loadedView(), 'main', 'empty');
  };
  await cost(
    { name: 'Opening the inspector on a literal', run: inspect, beforeEach },
    { name: 'an empty webview', run: empty, beforeEach },
  );
}

/** What the editor takes to carry the same bytes to a page that only acknowledges them. */
async function transferMs(bytes: Uint8Array): Promise<number> {
  const panel = emptyPanel();
  const reply = (): Promise<unknown> => new Promise((resolve) => panel.webview.onDidReceiveMessage(resolve));
  await reply();
  const samples = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = performance.now();
    await Promise.all([reply(), panel.webview.postMessage(bytes)]);
    samples.push(performance.now() - start);
  }
  panel.dispose();
  return median(samples);
}

async function millionWords(name: string, extension: string, content: Uint8Array): Promise<void> {
  await closeEditors();
  const transfer = await transferMs(content);
  const [table, whole]: number[][] = [[], []];
  const small = await writeFile('small.bin', new Uint8Array(4));
  const large = await writeFile(`million.${extension}`, content);
  for (let sample = 0; sample < SAMPLES; sample++) {
    await executeCommand('shaderBits.inspectFile', small);
    const view = await loadedView();
    await painted(view, '[role=status]', '1 word');
    const start = performance.now();
    await executeCommand('shaderBits.inspectFile', large);
    await painted(view, '[role=status]', '1,000,000 words');
    table.push(performance.now() - start);
    await painted(view, '[aria-label=Image]', '1000 × 1000');
    whole.push(performance.now() - start);
  }
  report(
    `A million words from ${name}, to the painted table`,
    median(table),
    ' ms',
    undefined,
    `${median(whole).toFixed(0)} ms with ranges, histograms and image; the editor alone takes ${transfer.toFixed(0)} ms to carry the bytes`,
  );
}

/** Text pasted into the page never crosses from the extension host. */
async function pasting(text: string): Promise<void> {
  // Under test, the extension API's clipboard is not the system's.
  await (await workbench()).evaluate((copied) => navigator.clipboard.writeText(copied), text);
  const view = await loadedView();
  const box = view.getByRole('textbox', { name: 'List', exact: true });
  const samples = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    await box.fill('0x1');
    await painted(view, '[role=status]', '1 word');
    const start = performance.now();
    await box.press('ControlOrMeta+v');
    await painted(view, '[role=status]', '1,000,000 words');
    samples.push(performance.now() - start);
  }
  report('A million words of CSV pasted into the list, to the painted table', median(samples), ' ms');
}

async function scrolling(): Promise<void> {
  const gaps = await (await webview()).getByRole('grid').evaluate(async (grid) => {
    const times: number[] = [];
    for (let frame = 0; frame <= 120; frame++) {
      grid.scrollTop += 5000;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  });
  report(
    'A frame while scrolling a million words',
    median(gaps),
    ' ms',
    undefined,
    `slowest ${Math.max(...gaps).toFixed(0)} ms`,
  );
}

export default async function (): Promise<void> {
  await workbench();
  await opening();
  const words = new Uint32Array(WORDS).map((_, index) => Math.imul(index, 0x9e3779b1));
  await millionWords('a binary file', 'bin', new Uint8Array(words.buffer));
  const rows = Array.from(words, (word, index) => `${index},0x${word.toString(16).padStart(8, '0')}`);
  const csv = `index,colour\n${rows.join('\n')}\n`;
  await millionWords('a CSV file', 'csv', new TextEncoder().encode(csv));
  await pasting(csv);
  await scrolling();
}
