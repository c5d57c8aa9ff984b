import * as vscode from 'vscode';
import type { Analysis } from '../analysis/findings';
import { type LensMode, lensesFor } from '../features/lens';
import { fullAnalysisOf, inspectRequestFor, onDidChangeContext } from './documents';
import { ALL_LANGUAGES } from './selectors';
import { lensMode, onSettingChange } from './settings';

const cache = new WeakMap<Analysis, { mode: LensMode; lenses: vscode.CodeLens[] }>();

async function provideCodeLenses(
  document: vscode.TextDocument,
  token: vscode.CancellationToken,
): Promise<vscode.CodeLens[] | undefined> {
  const mode = lensMode(document);
  if (mode === 'off') return undefined;
  const analysis = await fullAnalysisOf(document, token);
  if (!analysis) return undefined;
  const kept = cache.get(analysis);
  if (kept?.mode === mode) return kept.lenses;
  const lineAt = (offset: number): number => document.positionAt(offset).line;
  const lenses = lensesFor(analysis.findings(), mode, document.getText(), lineAt).map(
    ({ line, title, finding }) =>
      new vscode.CodeLens(document.lineAt(line).range, {
        // In a title, `$(name)` would be drawn as an icon.
        title: title.replaceAll('$(', '$\u200B('),
        tooltip: 'Open in the bit inspector',
        command: 'shaderBits.inspect',
        arguments: [inspectRequestFor(document, finding)],
      }),
  );
  cache.set(analysis, { mode, lenses });
  return lenses;
}

export function registerLens(context: vscode.ExtensionContext): void {
  const changed = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    changed,
    onDidChangeContext(() => changed.fire()),
    onSettingChange('codeLens', () => changed.fire()),
    vscode.languages.registerCodeLensProvider(ALL_LANGUAGES, {
      provideCodeLenses,
      onDidChangeCodeLenses: changed.event,
    }),
  );
}
