import * as vscode from 'vscode';
import type { Fault } from '../analysis/findings';
import { RULES } from '../rules/table';
import { fullAnalysisOf, onDidChangeContext, onDidChangeOthers, rangeOf } from './documents';
import { locationOf } from './places';
import { isForComparison } from './revisions';
import { ALL_LANGUAGES } from './selectors';
import { disabledFaults, onSettingChange } from './settings';

const TYPING_PAUSE_MS = 250;
/** Lets the hover and lenses of a file that has just opened go first. */
const OPENING_DELAY_MS = 50;
/** VS Code shows no more than this for one file. */
const MAX_DIAGNOSTICS = 1000;

/** The document's faults, without the kinds that are turned off. */
export async function faultsOf(
  document: vscode.TextDocument,
  token?: vscode.CancellationToken,
): Promise<Fault[]> {
  const faults = (await fullAnalysisOf(document, token))?.faults() ?? [];
  const disabled = disabledFaults(document);
  return faults.filter((fault) => !disabled.includes(fault.kind));
}

export function diagnosticAt(
  range: vscode.Range,
  fault: Pick<Fault, 'kind' | 'message' | 'related'>,
): vscode.Diagnostic {
  const { Information, Warning } = vscode.DiagnosticSeverity;
  const severity = RULES[fault.kind].severity === 'information' ? Information : Warning;
  const diagnostic = new vscode.Diagnostic(range, fault.message, severity);
  diagnostic.source = 'Shader Bits';
  diagnostic.code = fault.kind;
  diagnostic.relatedInformation = fault.related?.map(
    ({ place, message }) => new vscode.DiagnosticRelatedInformation(locationOf(place), message),
  );
  return diagnostic;
}

export function toDiagnostic(document: vscode.TextDocument, fault: Fault): vscode.Diagnostic {
  return diagnosticAt(rangeOf(document, fault), fault);
}

/** Another revision of a file would list each of its problems a second time. */
export function wantsDiagnostics(document: vscode.TextDocument): boolean {
  return (
    !document.isClosed &&
    vscode.languages.match(ALL_LANGUAGES, document) > 0 &&
    !isForComparison(document.uri)
  );
}

export function registerDiagnostics(context: vscode.ExtensionContext): void {
  const collection = vscode.languages.createDiagnosticCollection('shaderBits');
  const timers = new Map<vscode.TextDocument, ReturnType<typeof setTimeout>>();
  /** The documents whose faults are listed, or soon will be. */
  const listed = new Set<vscode.TextDocument>();

  async function publish(document: vscode.TextDocument): Promise<void> {
    timers.delete(document);
    const faults = (await faultsOf(document)).slice(0, MAX_DIAGNOSTICS);
    if (!listed.has(document)) return;
    collection.set(
      document.uri,
      faults.map((fault) => toDiagnostic(document, fault)),
    );
  }

  function forget(document: vscode.TextDocument): void {
    clearTimeout(timers.get(document));
    timers.delete(document);
    if (listed.delete(document)) collection.delete(document.uri);
  }

  function schedule(document: vscode.TextDocument, delay: number = OPENING_DELAY_MS): void {
    if (!wantsDiagnostics(document)) return forget(document);
    listed.add(document);
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => void publish(document), delay),
    );
  }

  function scheduleAll(): void {
    for (const document of vscode.workspace.textDocuments) schedule(document);
  }

  context.subscriptions.push(
    collection,
    vscode.workspace.onDidOpenTextDocument((document) => schedule(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) schedule(document, TYPING_PAUSE_MS);
    }),
    vscode.workspace.onDidCloseTextDocument(forget),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      for (const document of vscode.workspace.textDocuments) {
        if (wantsDiagnostics(document) !== listed.has(document)) schedule(document);
      }
    }),
    onDidChangeContext((document) => schedule(document)),
    onDidChangeOthers((document) => schedule(document)),
    onSettingChange('diagnostics', scheduleAll),
    new vscode.Disposable(() => timers.forEach((timer) => clearTimeout(timer))),
  );
  scheduleAll();
}
