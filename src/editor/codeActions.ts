import * as vscode from 'vscode';
import type { Change, Fault } from '../analysis/findings';
import { ignoreFix } from '../features/ignoreComment';
import { faultsOf, toDiagnostic } from './diagnostics';
import { analysisOf, rangeOf } from './documents';
import { ALL_LANGUAGES } from './selectors';

function toAction(
  document: vscode.TextDocument,
  { title, edits }: Change,
  kind: vscode.CodeActionKind,
): vscode.CodeAction {
  const action = new vscode.CodeAction(title, kind);
  action.edit = new vscode.WorkspaceEdit();
  for (const edit of edits) action.edit.replace(document.uri, rangeOf(document, edit), edit.text);
  return action;
}

function quickFixes(document: vscode.TextDocument, fault: Fault): vscode.CodeAction[] {
  const line = document.lineAt(document.positionAt(fault.start));
  const analysis = analysisOf(document)!;
  const repairs = analysis.repairs(fault);
  const ignore = ignoreFix(analysis, fault, line.text, document.offsetAt(line.range.start));
  return [...repairs, ignore].map((change) => {
    const action = toAction(document, change, vscode.CodeActionKind.QuickFix);
    action.diagnostics = [toDiagnostic(document, fault)];
    // Of two plausible repairs, neither may be applied unseen.
    action.isPreferred = change !== ignore && repairs.length === 1;
    return action;
  });
}

async function provideCodeActions(
  document: vscode.TextDocument,
  range: vscode.Range,
  { only }: vscode.CodeActionContext,
  token: vscode.CancellationToken,
): Promise<vscode.CodeAction[]> {
  const { QuickFix, RefactorRewrite } = vscode.CodeActionKind;
  const wanted = (kind: vscode.CodeActionKind): boolean => !only || only.intersects(kind);
  const [start, end] = [range.start, range.end].map((position) => document.offsetAt(position));
  const faults = wanted(QuickFix)
    ? (await faultsOf(document, token)).filter((fault) => fault.start <= end && start <= fault.end)
    : [];
  const refactorings = (wanted(RefactorRewrite) && analysisOf(document)?.refactorings(start)) || [];
  return [
    ...faults.flatMap((fault) => quickFixes(document, fault)),
    ...refactorings.map((change) => toAction(document, change, RefactorRewrite)),
  ];
}

export function registerCodeActions(context: vscode.ExtensionContext): void {
  const providedCodeActionKinds = [vscode.CodeActionKind.QuickFix, vscode.CodeActionKind.RefactorRewrite];
  context.subscriptions.push(
    vscode.languages.registerCodeActionsProvider(
      ALL_LANGUAGES,
      { provideCodeActions },
      { providedCodeActionKinds },
    ),
  );
}
