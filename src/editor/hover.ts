import * as vscode from 'vscode';
import type { Analysis, Finding, Obstacle } from '../analysis/findings';
import { functionToRun } from '../features/function/lenses';
import { COPY_COMMAND, GO_TO_COMMAND, INSPECT_AT_COMMAND, RUN_COMMAND } from '../features/hover/context';
import { hoverText } from '../features/hover/hover';
import { commandLink, paragraphs } from '../features/hover/markdown';
import { obstacleText, OPEN_SETTINGS_COMMAND } from '../features/hover/obstacle';
import { analysisOf, fullAnalysisOf, inspectRequestAt, rangeOf } from './documents';
import { giveWayToHover } from './pacer';
import { ALL_LANGUAGES } from './selectors';

/** The mouse tends to come back to the same place, so each analysis keeps its latest hover. */
const latest = new WeakMap<Analysis, { finding?: Finding; hover?: vscode.Hover }>();

function buildHover(
  document: vscode.TextDocument,
  offset: number,
  finding?: Finding,
  obstacle?: Obstacle,
): vscode.Hover | undefined {
  const span = finding ?? obstacle;
  if (!span) return undefined;
  const range = rangeOf(document, span);
  const text =
    finding &&
    hoverText(finding, {
      source: document.getText(range),
      inspectLink: commandLink('Inspect', INSPECT_AT_COMMAND, document.uri.toString(), offset),
      runLink: functionToRun(finding) && commandLink('Run', RUN_COMMAND, document.uri.toString(), offset),
      lineOf: (at) => document.positionAt(at).line + 1,
    });
  const markdown = new vscode.MarkdownString(paragraphs(text, obstacle && obstacleText(obstacle)));
  markdown.isTrusted = {
    enabledCommands: [INSPECT_AT_COMMAND, RUN_COMMAND, GO_TO_COMMAND, COPY_COMMAND, OPEN_SETTINGS_COMMAND],
  };
  return new vscode.Hover(markdown, range);
}

/** The editor puts a diagnostic's message in the hover itself. */
function isDiagnosed({ uri }: vscode.TextDocument, position: vscode.Position): boolean {
  return vscode.languages
    .getDiagnostics(uri)
    .some(({ source, range }) => source === 'Shader Bits' && range.contains(position));
}

/** In a larger file, a hover goes without the names of flags until the file's analysis has caught up with an edit. */
const LARGEST_AWAITED = 20_000;

function provideHover(
  document: vscode.TextDocument,
  position: vscode.Position,
  token: vscode.CancellationToken,
): vscode.ProviderResult<vscode.Hover> {
  const analysis = analysisOf(document);
  if (!analysis) return undefined;
  const offset = document.offsetAt(position);
  const { finding, lacks } = analysis.glance(offset);
  if (lacks === 'finding' || (lacks && document.getText().length <= LARGEST_AWAITED))
    return fullAnalysisOf(document, token).then((full) => full && provideHover(document, position, token));
  giveWayToHover();
  if (finding?.role === 'invalid' && isDiagnosed(document, position)) return undefined;
  const kept = latest.get(analysis);
  if (finding && kept?.finding === finding) return kept.hover;
  const hover = buildHover(document, offset, finding, analysis.obstacleAt(offset));
  latest.set(analysis, { finding, hover });
  return hover;
}

async function inspectAt(uri: string, offset: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  await vscode.commands.executeCommand(
    'shaderBits.inspect',
    inspectRequestAt(document, document.positionAt(offset)),
  );
}

async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage('Shader Bits: copied', 2000);
}

export function registerHover(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.languages.registerHoverProvider(ALL_LANGUAGES, { provideHover }),
    vscode.commands.registerCommand(INSPECT_AT_COMMAND, inspectAt),
    vscode.commands.registerCommand(COPY_COMMAND, copy),
  );
}
