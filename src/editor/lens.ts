import * as vscode from 'vscode';
import type { Analysis } from '../analysis/findings';
import type { Link } from '../contracts/contract';
import { runLenses } from '../features/function/lenses';
import { RUN_COMMAND } from '../features/hover/context';
import { type LensMode, lensesFor, MAX_LENSES } from '../features/lens';
import { fullAnalysisOf, inspectRequestFor, onDidChangeContext, onDidChangeOthers } from './documents';
import { linkCommand } from './links';
import { ALL_LANGUAGES } from './selectors';
import { lensMode, onSettingChange } from './settings';

const cache = new WeakMap<Analysis, { mode: LensMode; links: readonly Link[]; lenses: vscode.CodeLens[] }>();

async function provideCodeLenses(
  document: vscode.TextDocument,
  token: vscode.CancellationToken,
): Promise<vscode.CodeLens[] | undefined> {
  const mode = lensMode(document);
  if (mode === 'off') return undefined;
  const analysis = await fullAnalysisOf(document, token);
  if (!analysis) return undefined;
  const kept = cache.get(analysis);
  const links = analysis.links();
  if (kept?.mode === mode && kept.links === links) return kept.lenses;
  const lineAt = (offset: number): number => document.positionAt(offset).line;
  const lensOn = (line: number, command: vscode.Command): vscode.CodeLens =>
    // In a title, `$(name)` would be drawn as an icon.
    new vscode.CodeLens(document.lineAt(line).range, {
      ...command,
      title: command.title.replaceAll('$(', '$\u200B('),
    });
  const runAt = (offset: number): Omit<vscode.Command, 'title'> => ({
    tooltip: 'Run this function in the inspector',
    command: RUN_COMMAND,
    arguments: [document.uri.toString(), offset],
  });
  const found = lensesFor(analysis.findings(), mode, document.getText(), lineAt);
  const lenses = found.map(({ line, title, finding }) =>
    lensOn(line, {
      title,
      // Digits are no bits to inspect, and only their function can decode them.
      ...(finding.role === 'digits' && finding.runs
        ? runAt(finding.start)
        : {
            tooltip: 'Open in the bit inspector',
            command: 'shaderBits.inspect',
            arguments: [inspectRequestFor(document, finding)],
          }),
    }),
  );
  for (const { line, finding } of runLenses(found))
    lenses.push(
      lensOn(line, {
        title: 'Run',
        ...runAt(finding.start),
      }),
    );
  for (const link of links.slice(0, MAX_LENSES))
    lenses.push(lensOn(link.place.from.line - 1, linkCommand(link)));
  cache.set(analysis, { mode, links, lenses });
  return lenses;
}

export function registerLens(context: vscode.ExtensionContext): void {
  const changed = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    changed,
    onDidChangeContext(() => changed.fire()),
    onDidChangeOthers(() => changed.fire()),
    onSettingChange('codeLens', () => changed.fire()),
    vscode.languages.registerCodeLensProvider(ALL_LANGUAGES, {
      provideCodeLenses,
      onDidChangeCodeLenses: changed.event,
    }),
  );
}
