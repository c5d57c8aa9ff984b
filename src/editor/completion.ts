import * as vscode from 'vscode';
import type { FaultKind } from '../analysis/findings';
import { suggest } from '../features/completion';
import { ALL_LANGUAGES } from './selectors';
import { namedLayouts } from './settings';

export function registerCompletion(context: vscode.ExtensionContext): void {
  function provideCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): vscode.CompletionItem[] | undefined {
    const before = document.lineAt(position).text.slice(0, position.character);
    if (!before.includes('@bits')) return undefined;
    const { properties } = context.extension.packageJSON.contributes.configuration;
    const faultKinds: FaultKind[] = properties['shaderBits.diagnostics.disabled'].items.enum;
    const suggestions = suggest(before, namedLayouts(document), faultKinds);
    return suggestions?.items.map(({ label, beside, about }, index) => ({
      label: { label, description: beside },
      kind: vscode.CompletionItemKind.EnumMember,
      detail: about,
      range: new vscode.Range(position.translate(0, -suggestions.typed), position),
      sortText: `${index}`.padStart(4, '0'),
    }));
  }

  // Suggestions don't open by themselves in a comment, so they need trigger characters.
  context.subscriptions.push(
    vscode.languages.registerCompletionItemProvider(ALL_LANGUAGES, { provideCompletionItems }, ' ', ':'),
  );
}
