import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { FrameLocator, Locator } from 'playwright-core';
import * as vscode from 'vscode';
import {
  closeEditors,
  openExample,
  setTheme,
  pointAtCursor,
  webview,
  workbench,
  workspaceUri,
} from '../../test/support/editor';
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

async function savePart(name: string, part: Locator): Promise<void> {
  await setTimeout(SETTLE_MS);
  await save(name, (await boxesOf(part))[0]);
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
  const shown = [hover, ...rows.filter((row) => row.y >= top && row.y < bottom)];
  const left = Math.min(...shown.map((box) => box.x));
  const right = Math.max(...shown.map((box) => box.x + box.width));
  await save(name, { x: left - 12, y: top - 3, width: right - left + 24, height: bottom - top + 6 });
}

async function converterScene(): Promise<void> {
  const picker = (await workbench()).locator('.quick-input-widget');
  void executeCommand('shaderBits.convert');
  await picker.locator('.quick-input-box input').fill('vec4(1, 0, 0.5, 1)');
  await picker.getByText('0xFF8000FF').first().waitFor();
  await savePart('converter', picker);
}

async function panelScene(
  name: string,
  status: RegExp,
  prepare?: (view: FrameLocator) => Promise<unknown>,
): Promise<void> {
  const view = await webview();
  await prepare?.(view);
  await view.getByRole('status').filter({ hasText: status }).waitFor();
  await savePart(name, (await workbench()).locator('.part.editor'));
}

const SCENES = [
  () => hoverScene('hover', 'colours.glsl', '0xFF8000FFu', 1),
  () => hoverScene('mask', 'masks.hlsl', '0x3FFu', 2),
  () => hoverScene('layout', 'gbuffer.wgsl', 'pack_instance', 0),
  () => hoverScene('diagnostics', 'bugs.glsl', '<< 10', 1),
  converterScene,
  async () => {
    await openExample('colours.glsl', '0x702003C0u');
    await executeCommand('shaderBits.inspect');
    await panelScene('inspector', /exact|within tolerance/);
  },
  async () => {
    await executeCommand('shaderBits.inspectFile', workspaceUri('capture.csv'));
    await panelScene('buffer', /words/, (view) => view.getByLabel('Column').selectOption({ index: 3 }));
  },
  async () => {
    await executeCommand('shaderBits.checkGpu');
    await panelScene('sweep', /mismatches/);
  },
];

/** Runs inside the extension host. */
export default async function scenes(): Promise<void> {
  await setTheme('dark');
  await executeCommand('workbench.action.closeSidebar');
  for (const scene of SCENES) {
    await scene();
    await closeEditors();
  }
}
