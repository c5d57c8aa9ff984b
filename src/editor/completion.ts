import * as vscode from 'vscode';
import type { FaultKind } from '../analysis/findings';
import { suggest } from '../features/completion';
import { ALL_LANGUAGES } from './selectors';
import { namedLayouts } from './settings';

/**
 * The open list takes Enter even when there is nothing left to complete. It can't just close, since `rgba8` is
 * a name and also the start of others, and the editor does not open it again in a comment.
 */
function newLineAfter(name: string): vscode.CompletionItem {
  return {
    label: { label: name, description: 'and a new line' },
    kind: vscode.CompletionItemKind.EnumMember,
    preselect: true,
    command: { command: 'type', title: 'New line', arguments: [{ text: '\n' }] },
  };
}

export function registerCompletion(context: vscode.ExtensionContext): void {
  function provideCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): vscode.CompletionList | undefined {
    const before = document.lineAt(position).text.slice(0, position.character);
    if (!before.includes('@bits')) return undefined;
    const { properties } = context.extension.packageJSON.contributes.configuration;
    const faultKinds: FaultKind[] = properties['shaderBits.diagnostics.disabled'].items.enum;
    const suggestions = suggest(before, namedLayouts(document), faultKinds);
    if (!suggestions) return undefined;
    const { typed, whole } = suggestions;
    const items = suggestions.items.map(({ label, beside, about }): vscode.CompletionItem => ({
      label: { label, description: beside },
      kind: vscode.CompletionItemKind.EnumMember,
      detail: about,
    }));
    const range = new vscode.Range(position.translate(0, -typed), position);
    const endsWord = !/^[\w-]/.test(document.lineAt(position).text.slice(position.character));
    if (whole && endsWord) items.unshift(newLineAfter(whole));
    items.forEach((item, index) => Object.assign(item, { range, sortText: `${index}`.padStart(4, '0') }));
    // An incomplete list is asked for again at each key, which is how a name is seen to be whole.
    return new vscode.CompletionList(items, true);
  }

  // Suggestions don't open by themselves in a comment, so they need trigger characters.
  context.subscriptions.push(
    vscode.languages.registerCompletionItemProvider(ALL_LANGUAGES, { provideCompletionItems }, ' ', ':'),
  );
}
