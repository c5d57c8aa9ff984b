import * as vscode from 'vscode';
import { analyse } from '../analysis/document';
import type { Analysis, Finding } from '../analysis/findings';
import { describeForInspector } from '../features/inspectFinding';
import type { Summarised } from '../features/summariser';
import type { InspectRequest } from '../protocol/inspectRequest';
import { type Language, type Span, languageOf } from '../syntax/language';
import { READING_SETTINGS, type Settings } from '../workspace/settings';
import { dependenciesIn, snapshotOf, type Snapshot } from '../workspace/snapshot';
import { analysisChanged, indexFor, onDidChangeIndex } from './folderIndex';
import { onDidChangeSummaries, summariesFor, summariseOpenedWith } from './folderSummaries';
import { IncludeLoader, fileChanged } from './includes';
import { nextSlice, sliceEnd } from './pacer';
import { onSettingChange, readingSettings } from './settings';

interface Entry {
  readonly loader: IncludeLoader;
  settings: Settings;
  analysis?: Analysis;
  /** The document version that `analysis` holds for; absent once its includes or settings change. */
  version?: number;
  /** The version of the other files' summaries that was last announced. */
  others?: number;
}

const entries = new Map<vscode.TextDocument, Entry>();
const contextChanged = new vscode.EventEmitter<vscode.TextDocument>();

/** Fires when a document's findings may have changed although its text has not. */
export const onDidChangeContext = contextChanged.event;

const endsChanged = new vscode.EventEmitter<vscode.TextDocument>();

/** Fires when another file has changed in a way that may concern a document's lenses and diagnostics. */
export const onDidChangeOthers = endsChanged.event;

const analysisUsed = new vscode.EventEmitter<void>();

/** Fires before any question is put to an analysis. */
export const onWillUseAnalysis = analysisUsed.event;

function invalidate(document: vscode.TextDocument, entry: Entry): void {
  entry.version = undefined;
  analysisChanged(document.uri);
  contextChanged.fire(document);
}

function track(document: vscode.TextDocument): Entry | undefined {
  const language = languageOf(document.languageId, document.uri.path);
  if (!language || document.isClosed) return undefined;
  const entry: Entry = {
    loader: new IncludeLoader(
      document,
      language,
      () => invalidate(document, entry),
      () => indexFor(document.uri),
    ),
    settings: readingSettings(document),
  };
  entries.set(document, entry);
  return entry;
}

function release(document: vscode.TextDocument): void {
  entries.get(document)?.loader.dispose();
  entries.delete(document);
}

/** The analysis of the text as it stands, with the includes loaded so far. */
export function analysisOf(document: vscode.TextDocument): Analysis | undefined {
  const entry = entries.get(document) ?? track(document);
  if (entry && entry.version !== document.version) {
    entry.analysis = analyse(snapshotOfDocument(document)!, entry.analysis, {
      workspace: summariesFor(document.uri),
    });
    entry.version = document.version;
  }
  analysisUsed.fire();
  return entry?.analysis;
}

/** What the analysis reads now. */
export function snapshotOfDocument(document: vscode.TextDocument): Snapshot | undefined {
  const entry = entries.get(document) ?? track(document);
  return entry && snapshotOf(entry.loader.source(), entry.loader.surroundings, entry.settings);
}

/**
 * The analysis, once its findings and faults are ready. The work is done in slices, so that a hover never
 * waits for it. If the document changes meanwhile, it starts again on the new text.
 */
export async function fullAnalysisOf(
  document: vscode.TextDocument,
  token?: vscode.CancellationToken,
): Promise<Analysis | undefined> {
  for (let deadline = sliceEnd(); !token?.isCancellationRequested; deadline = await nextSlice()) {
    const analysis = analysisOf(document);
    do if (!analysis?.advance()) return analysis;
    while (performance.now() < deadline);
  }
  return undefined;
}

async function summariseOpened(id: string): Promise<Summarised | undefined> {
  const [document, entry] = [...entries].find(([{ uri }]) => uri.toString() === id) ?? [];
  const analysis = document && (await fullAnalysisOf(document));
  return (
    analysis && { summary: analysis.summary(), dependencies: dependenciesIn(entry!.loader.surroundings) }
  );
}

/** Names the limit that has cut this document's analysis short, if one has. */
export function limitNoteOf(document: vscode.TextDocument): string | undefined {
  const entry = entries.get(document);
  return entry?.analysis?.limitNote() ?? entry?.loader.surroundings.limitNote;
}

export function languageAt(document: vscode.TextDocument, position: vscode.Position): Language | undefined {
  return analysisOf(document)?.languageAt(document.offsetAt(position));
}

export function findingAt(document: vscode.TextDocument, position: vscode.Position): Finding | undefined {
  return analysisOf(document)?.at(document.offsetAt(position));
}

export function rangeOf(document: vscode.TextDocument, span: Span): vscode.Range {
  return new vscode.Range(document.positionAt(span.start), document.positionAt(span.end));
}

export function inspectRequestFor(
  document: vscode.TextDocument,
  finding: Finding,
): InspectRequest | undefined {
  const request = describeForInspector(finding);
  if (!('on' in finding) || finding.on !== 'literal') return request;
  const { start, end } = finding;
  const text = document.getText(rangeOf(document, finding));
  const half = finding.role === 'value' ? finding.half : undefined;
  return {
    ...request,
    source: { uri: document.uri.toString(), version: document.version, start, end, text, half },
  };
}

export function inspectRequestAt(
  document: vscode.TextDocument,
  position: vscode.Position,
): InspectRequest | undefined {
  const finding = findingAt(document, position);
  return finding && inspectRequestFor(document, finding);
}

export function registerDocuments(context: vscode.ExtensionContext): void {
  summariseOpenedWith(summariseOpened);
  context.subscriptions.push(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) entries.get(document)?.loader.reload();
      fileChanged(document.uri);
    }),
    // A change of language id also arrives as a close, followed by an open.
    vscode.workspace.onDidCloseTextDocument((document) => {
      release(document);
      fileChanged(document.uri);
    }),
    onDidChangeSummaries(() => {
      for (const [document, entry] of entries) {
        const others = summariesFor(document.uri)?.versionBeside(document.uri.toString());
        if (others !== entry.others) endsChanged.fire(document);
        entry.others = others;
      }
    }),
    onDidChangeIndex(() => {
      for (const { loader } of entries.values()) loader.reload();
    }),
    ...READING_SETTINGS.map((key) =>
      onSettingChange(key, () => {
        for (const [document, entry] of entries) {
          entry.settings = readingSettings(document);
          entry.loader.reload();
          invalidate(document, entry);
        }
      }),
    ),
    new vscode.Disposable(() => [...entries.keys()].forEach(release)),
  );
}
