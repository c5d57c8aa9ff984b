import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { main } from '../../package.json';
import { ROOT } from '../../scripts/lib/paths';
import { EXTENSION_ID } from '../../test/support/editor';
import { report } from '../support/measure';

const SETTLE_MS = 3000;

/** An extension is activated once per editor, so this is a single sample. */
async function activationMs(id: string): Promise<number> {
  await setTimeout(SETTLE_MS);
  const extension = vscode.extensions.getExtension(id)!;
  assert.equal(extension.isActive, false, `${id} is already active`);
  const start = performance.now();
  await extension.activate();
  return performance.now() - start;
}

export default async function (): Promise<void> {
  // One of VS Code's own, which also only registers.
  const baseline = await activationMs('vscode.references-view');
  const own = await activationMs(EXTENSION_ID);
  const detail = `${own.toFixed(1)} ms; the built-in References view ${baseline.toFixed(1)} ms; one sample each`;
  report('Activation', own / baseline, '× the time', undefined, detail);
  report('Extension-host bundle', statSync(path.join(ROOT, main)).size / 1000, ' KB');
}
