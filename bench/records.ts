import type { Page } from 'playwright-core';
import { eachChunk, type DecodedTable, numberColumns } from '../src/features/lists/decoded';
import { readBinary } from '../src/features/lists/read';
import { recordTable } from '../src/features/lists/records/columns';
import { readRecords } from '../src/features/lists/records/read';
import { summaryOf } from '../src/features/lists/summary';
import { openInspector, post } from '../test/browser/inspectorPage';
import { recordFrom } from '../test/unit/recordData/samples';
import { cost, median, report } from './support/measure';

declare global {
  var splatFile: Uint8Array;
}

const COUNT = 1_000_000;
const STRIDE = 32;
const SAMPLES = 7;
const SPLAT = recordFrom(`struct Splat {
  float position[3];
  float scale[3];
  uint32_t colour;   // @bits unorm4x8
  uint32_t rotation; // @bits snorm4x8
};`);

/** It also runs in the page, so it uses nothing from outside. */
function makeFile(count: number): Uint8Array {
  const words = new Uint32Array(count * 8).map((_, at) => Math.imul(at + 1, 0x9e3779b1));
  const floats = new Float32Array(words.buffer);
  for (let at = 0; at < words.length; at++) if (at % 8 < 6) floats[at] = words[at] / 2 ** 28 - 8;
  return new Uint8Array(words.buffer);
}

/** The rival: all 14 numbers of each record, into one array. It also runs in the page. */
function decodeByHand(bytes: Uint8Array): Float32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const values = new Float32Array((bytes.length / 32) * 14);
  for (let from = 0, to = 0; from < bytes.length; from += 32, to += 14) {
    for (let lane = 0; lane < 6; lane++) values[to + lane] = view.getFloat32(from + lane * 4, true);
    for (let lane = 0; lane < 4; lane++) {
      values[to + 6 + lane] = view.getUint8(from + 24 + lane) / 255;
      values[to + 10 + lane] = Math.max(view.getInt8(from + 28 + lane) / 127, -1);
    }
  }
  return values;
}

function open(bytes: Uint8Array): DecodedTable {
  const list = readBinary(bytes);
  const rows = 'error' in list ? list : readRecords(list, SPLAT, {});
  if ('error' in rows) throw new Error(rows.error);
  return recordTable(rows);
}

function checkAgreement(bytes: Uint8Array): void {
  const [table, expected] = [open(bytes), decodeByHand(bytes)];
  const columns = numberColumns(table);
  if (table.count !== COUNT || columns.length !== 14) throw new Error('The file was misread.');
  columns.forEach((column, index) =>
    eachChunk(table, column, (values, first) => {
      if (values.some((value, at) => value !== expected[(first + at) * 14 + index]))
        throw new Error(`${column.name} differs from the hand-written loop's.`);
    }),
  );
}

async function inNode(): Promise<void> {
  const bytes = makeFile(COUNT);
  checkAgreement(bytes);
  const rival = { name: 'a DataView loop', run: () => decodeByHand(bytes) };
  const onEachColumn =
    (work: typeof summaryOf | ((...args: Parameters<typeof summaryOf>) => void)) => (): void => {
      const table = open(bytes);
      for (const column of numberColumns(table)) work(table, column);
    };
  const decode = onEachColumn((table, column) => eachChunk(table, column, () => undefined));
  await cost({ name: 'A million records, with every column decoded', run: decode }, rival, 3);
  await cost(
    { name: 'A million records, with the statistics of every column', run: onEachColumn(summaryOf) },
    rival,
  );
}

/** Milliseconds from the file's arrival in the page to the painted table, and to all the ranges and the image. */
function openInPage(page: Page, name: string): Promise<number[]> {
  return page.evaluate(async (file) => {
    const start = performance.now();
    dispatchEvent(new MessageEvent('message', { data: { type: 'openFile', name: file, bytes: splatFile } }));
    const times = [];
    for (const selector of ['[aria-rowcount="1000001"] [role=gridcell]', '.summary > .card:nth-child(14)']) {
      do await new Promise(requestAnimationFrame);
      while (
        !document.querySelector('[role=status]')?.textContent?.includes(file) ||
        !document.querySelector(selector)
      );
      // A task that is queued in a frame's callback runs once the frame is painted.
      await new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener('message', resolve);
        port1.start();
        port2.postMessage(0);
      });
      times.push(performance.now() - start);
    }
    return times;
  }, name);
}

async function inPage(): Promise<void> {
  const page = await openInspector();
  await post(page, { type: 'open', request: { record: SPLAT } });
  const session = await page.context().newCDPSession(page);
  async function memory(): Promise<number> {
    const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    return usedSize + backingStorageSize;
  }
  await session.send('HeapProfiler.collectGarbage');
  const before = await memory();
  await page.evaluate(`void (globalThis.splatFile = (${String(makeFile)})(${COUNT}))`);
  await session.send('HeapProfiler.collectGarbage');
  let [peak, isOpening] = [0, true];
  const opening = openInPage(page, 'first.bin').finally(() => (isOpening = false));
  // oxlint-disable-next-line no-unmodified-loop-condition -- it changes when the opening ends
  while (isOpening) peak = Math.max(peak, await memory());
  const [first] = await opening;
  peak = Math.max(peak, await memory());
  const size = COUNT * STRIDE;
  const detail = `${((peak - before) / 1e6).toFixed(0)} MB, with the file's own ${size / 1e6}`;
  report(
    'Peak memory of the page for a million records',
    (peak - before) / size,
    '× the file',
    { atMost: 3 },
    detail,
  );

  await page.evaluate(`void (globalThis.decodeByHand = ${String(decodeByHand)})`);
  const [table, whole, byHand]: number[][] = [[], [], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const times = await openInPage(page, `${sample}.bin`);
    table.push(times[0]);
    whole.push(times[1]);
    byHand.push(
      await page.evaluate(
        '{ const start = performance.now(); decodeByHand(splatFile); performance.now() - start }',
      ),
    );
  }
  const [ours, all, rival] = [table, whole, byHand].map(median);
  report(
    'A million records, to the painted table',
    ours / rival,
    '× the time',
    { atMost: 3 },
    `${ours.toFixed(0)} ms, or ${first.toFixed(0)} the first time; a DataView loop ${rival.toFixed(0)} ms; ${all.toFixed(0)} ms with ranges, histograms and image`,
  );
  await page.close();
}

export default async function (): Promise<void> {
  await inNode();
  await inPage();
}
