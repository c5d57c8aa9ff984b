import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import * as vscode from 'vscode';
import {
  closeEditors,
  openExample,
  setTheme,
  pointAtCursor,
  until,
  webview,
  workbench,
  workspaceUri,
} from '../../test/support/editor';
import { replace } from '../../test/support/providers';
import { ROOT } from './paths';

const { executeCommand } = vscode.commands;
/** Lenses, swatches and fades have no event to wait for. */
const SETTLE_MS = 1500;

type Box = Record<'x' | 'y' | 'width' | 'height', number>;

function boxesOf(elements: Locator): Promise<Box[]> {
  return elements.evaluateAll((all) => all.map((element) => element.getBoundingClientRect().toJSON()));
}

async function save(name: string, clip: Box): Promise<void> {
  await (await workbench()).screenshot({ path: path.join(ROOT, 'docs', 'images', `${name}.png`), clip });
}

/** The hover at `needle`, with the code beside it and `linesAbove` it, lenses included. */
async function hoverScene(name: string, file: string, needle: string, linesAbove: number): Promise<void> {
  const page = await workbench();
  await openExample(file, needle);
  await setTimeout(SETTLE_MS);
  const widget = await pointAtCursor();
  await setTimeout(SETTLE_MS);
  const [hover] = await boxesOf(widget);
  const rows = await boxesOf(page.locator('.view-line > span, .codelens-decoration'));
  const above = rows.filter((row) => row.y < hover.y - row.height / 2).sort((a, b) => b.y - a.y);
  const [top, bottom] = [above[linesAbove].y, hover.y + hover.height];
  const shown = [hover, ...above.slice(0, linesAbove + 1)];
  const left = Math.min(...shown.map((box) => box.x));
  const right = Math.max(...shown.map((box) => box.x + box.width));
  await save(name, { x: left - 12, y: top - 3, width: right - left + 18, height: bottom - top + 6 });
  await page.mouse.move(0, 0);
}

async function converterScene(): Promise<void> {
  const picker = (await workbench()).locator('.quick-input-widget');
  void executeCommand('shaderBits.convert');
  await picker.locator('.quick-input-box input').fill('vec4(1, 0, 0.5, 1)');
  await picker.getByText('0xFF8000FF').first().waitFor();
  await setTimeout(SETTLE_MS);
  await save('converter', (await boxesOf(picker))[0]);
}

/** Saves `part`, from its top down to where `next` begins. */
async function saveAbove(name: string, part: Locator, next: Locator): Promise<void> {
  await next.waitFor();
  await setTimeout(SETTLE_MS);
  const [box, end] = [(await part.boundingBox())!, (await next.boundingBox())!];
  await save(name, { ...box, height: end.y - box.y - 2 });
}

async function inspectorScene(): Promise<void> {
  await executeCommand('workbench.action.closeSidebar');
  await openExample('colours.glsl', '0x702003C0u');
  await executeCommand('shaderBits.inspect');
  const view = await webview();
  await view
    .getByRole('status')
    .filter({ hasText: /exact|within tolerance/ })
    .waitFor();
  await saveAbove('inspector', (await workbench()).locator('.part.editor'), view.locator('details').first());
}

async function roundTripScene(): Promise<void> {
  await openExample('normals.glsl', 'packNormal(vec3');
  await executeCommand('shaderBits.runFunction');
  const view = await webview();
  await view.getByRole('button', { name: 'Sweep', exact: true }).click();
  await view.getByText(/^Tried/).waitFor();
  const caption = view.locator('.plot figcaption');
  await caption.scrollIntoViewIfNeeded();
  await saveAbove('round-trip', view.getByRole('region', { name: 'Round trip' }), caption);
}

async function bufferScene(): Promise<void> {
  await executeCommand('shaderBits.inspectFile', workspaceUri('capture.csv'));
  const view = await webview();
  await view.getByLabel('Column').selectOption('albedo');
  await saveAbove('buffer', view.locator('main'), view.locator('.summary > *').last());
}

async function sweepScene(): Promise<void> {
  await executeCommand('shaderBits.checkGpu');
  const view = await webview();
  await saveAbove('sweep', view.locator('main'), view.getByText('Texture and vertex reads').first());
}

async function functionScene(): Promise<void> {
  await executeCommand('workbench.action.closeSidebar');
  const editor = await openExample('calls.glsl', 'decodeNormal(0x');
  await executeCommand('shaderBits.runFunction');
  editor.revealRange(new vscode.Range(2, 0, 2, 0), vscode.TextEditorRevealType.AtTop);
  const view = await webview();
  await view
    .getByRole('status')
    .filter({ hasText: /exact|within tolerance/ })
    .waitFor();
  await saveAbove('function', (await workbench()).locator('.part.editor'), view.locator('details').first());
}

/** The example is sound, so a slip is typed into it. */
async function contractScene(): Promise<void> {
  const { document } = await openExample('splats/splats.wgsl');
  await replace(document, '0xFFFFFu', '0x3FFFFu');
  const fault = await until(() => vscode.languages.getDiagnostics(document.uri).at(0), 'the warning');
  const rest = document.getText().slice(document.offsetAt(fault.range.start));
  await hoverScene('contract', 'splats/splats.wgsl', rest, 1);
}

const SCENES = [
  () => hoverScene('struct', 'records.hlsl', 'Lighting :', 0),
  contractScene,
  () => hoverScene('hover', 'colours.glsl', '0xFF8000FFu', 1),
  () => hoverScene('mask', 'masks.hlsl', '0x3FFu', 2),
  () => hoverScene('layout', 'gbuffer.wgsl', ' | ((bone', 2),
  () => hoverScene('call', 'calls.glsl', 'decodeNormal(0x', 1),
  () => hoverScene('diagnostics', 'bugs.glsl', '<< 10', 1),
  converterScene,
  inspectorScene,
  functionScene,
  roundTripScene,
  bufferScene,
  sweepScene,
];

/** Runs inside the extension host. */
export default async function scenes(): Promise<void> {
  await setTheme('dark');
  for (const scene of SCENES) {
    await scene();
    await closeEditors();
  }
}
