import * as vscode from 'vscode';
import { hasLabels } from '../codec/labels';
import type { Layout } from '../codec/layout';
import { hex } from '../codec/print';
import { convert, type Row } from '../features/converter/rows';
import { sourceOf } from '../features/converter/source';
import { MAX_PASTED_LENGTH } from '../features/paste/read';
import type { InspectRequest } from '../protocol/inspectRequest';
import { inspectRequestAt, languageAt } from './documents';
import type { OfferedLayout } from '../protocol/offeredLayout';
import { offeredIn } from './offeredLayouts';
import { namedLayouts } from './settings';

interface Item extends vscode.QuickPickItem {
  /** Absent on a message. */
  readonly row?: Row;
}

const TITLE = 'Convert a packed value';

/** `$(name)` in a quick pick is an icon. */
function asText(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

function swatch([r, g, b, a]: readonly number[]): vscode.Uri {
  const fill = `rgb(${r * 255} ${g * 255} ${b * 255})`;
  // One half is opaque, so that a colour with no alpha still shows.
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M1.5 1.5h13v13h-13z" fill="${fill}" fill-opacity="${a}" stroke="#858585"/><path d="M2 2h12L2 14" fill="${fill}"/></svg>`;
  return vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`);
}

/** A label is cut off at the picker's edge, so a long message goes on in the second line. */
function messageItem(message: string): Item {
  const [, label, detail] = /^(.{0,76})(?: |$)(.*)$/s.exec(message) ?? ['', message, ''];
  return {
    label: `$(warning) ${asText(label)}`,
    detail: detail && `$(blank) ${asText(detail)}`,
    alwaysShow: true,
  };
}

/** The picker holds one line, so a selection's line breaks become spaces and its comments keep an end. */
function selectedLine(editor?: vscode.TextEditor): string {
  const text = editor?.document.getText(editor.selection).slice(0, MAX_PASTED_LENGTH + 1) ?? '';
  if (text.length > MAX_PASTED_LENGTH) return text;
  return text
    .replace(/\/\/(.*)\r?\n/g, '/*$1 */ ')
    .replace(/\s*\n\s*/g, ' ')
    .trim();
}

async function insert(editor: vscode.TextEditor, { choice, text }: Row): Promise<void> {
  const language = languageAt(editor.document, editor.selection.start);
  const source = choice && language ? sourceOf(choice, language) : text;
  if (!source) {
    void vscode.window.showWarningMessage(
      'A WGSL constant cannot be NaN or infinite, so nothing was inserted.',
    );
    return;
  }
  const shown = await vscode.window.showTextDocument(editor.document, editor.viewColumn);
  await shown.insertSnippet(new vscode.SnippetString().appendText(source));
}

function inspect({ choice, layout: { id, width, fields, step } }: Row): Thenable<unknown> {
  const request: InspectRequest = {
    layout: { id, width, fields, step },
    word: choice && hex(choice.word, width),
    vector: choice?.vector?.slice(),
  };
  return vscode.commands.executeCommand('shaderBits.inspect', request);
}

function labelledLayoutAt({ document, selection }: vscode.TextEditor): Layout | undefined {
  const { layout } = inspectRequestAt(document, selection.start) ?? {};
  return layout && hasLabels(layout) ? layout : undefined;
}

function showConverter(): void {
  const editor = vscode.window.activeTextEditor;
  const named = namedLayouts(editor?.document);
  let offered: readonly OfferedLayout[] = [];
  let isOpen = true;
  const selection = selectedLine(editor);
  const selected = editor && selection ? labelledLayoutAt(editor) : undefined;
  const insertButton = { iconPath: new vscode.ThemeIcon('insert'), tooltip: 'Insert at the cursor' };
  const inspectButton = { iconPath: new vscode.ThemeIcon('inspect'), tooltip: 'Open in the inspector' };
  const buttons = editor ? [insertButton, inspectButton] : [inspectButton];

  const picker = vscode.window.createQuickPick<Item>();
  picker.placeholder =
    '0xFF8000FF, vec4(1, 0, 0.5, 1), #ff0080 or FF 00 80 FF. Add a format to narrow the list.';
  picker.ignoreFocusOut = true;
  // Otherwise a row whose label happens to hold the typed `16` or `0.5` jumps to the top.
  Object.assign(picker, { sortByLabel: false });

  function update(text: string): void {
    const { title, rows, error } = convert(text, named, {
      offered,
      selected: text === selection ? selected : undefined,
    });
    picker.title = title || TITLE;
    picker.items = error
      ? [messageItem(error)]
      : rows.map((row) => ({
          label: asText(row.label),
          description: asText(row.description),
          // The second line starts under the icon unless it has one of its own.
          detail: row.detail && `$(blank) ${row.detail}`,
          iconPath: row.colour ? swatch(row.colour) : new vscode.ThemeIcon('blank'),
          alwaysShow: true,
          buttons,
          row,
        }));
  }

  picker.onDidChangeValue(update);
  picker.onDidAccept(async () => {
    const row = picker.selectedItems[0]?.row;
    if (!row) return;
    await vscode.env.clipboard.writeText(row.text);
    picker.hide();
    vscode.window.setStatusBarMessage(`Copied ${row.text}`, 3000);
  });
  picker.onDidTriggerItemButton(async ({ button, item }) => {
    picker.hide();
    await (button === insertButton ? insert(editor!, item.row!) : inspect(item.row!));
  });
  picker.onDidHide(() => {
    isOpen = false;
    picker.dispose();
  });
  // The workspace's names take a while to gather in a large engine, and typing need not wait for them.
  void offeredIn(editor?.document).then((found) => {
    offered = found;
    if (isOpen && found.length) update(picker.value);
  });
  update((picker.value = selection));
  picker.show();
}

export function registerConverter(context: vscode.ExtensionContext): void {
  context.subscriptions.push(vscode.commands.registerCommand('shaderBits.convert', showConverter));
}
