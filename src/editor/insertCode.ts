import * as vscode from 'vscode';
import { formats } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { parseLayout, printBitRanges } from '../codec/layoutText';
import { hasBuiltinForm, TARGET_NAMES, type Generated, type Target } from '../codegen/generate';
import { generateInto, insertionOffset, spacedOut } from '../features/insertion';
import { analysisOf, inspectRequestAt, languageAt } from './documents';
import { namedLayouts } from './settings';

const TITLE = 'Insert Pack and Unpack Functions';

/** A row without a layout says what is wrong with one. */
interface LayoutRow extends vscode.QuickPickItem {
  readonly layout?: Layout;
}

function layoutRow(label: string, layout: Layout): LayoutRow {
  const id = layout.id === undefined || layout.id === label ? '' : `${layout.id}: `;
  return { label, description: id + printBitRanges(layout), layout };
}

function parsedRows(text: string, named: Record<string, string>): LayoutRow[] {
  const parsed = parseLayout(text, named);
  if ('error' in parsed)
    return [{ label: text, description: '$(error) Not a layout', detail: parsed.error.message }];
  return parsed.layouts.map((layout) => layoutRow(text, layout));
}

function pickLayout({ document, selection }: vscode.TextEditor): Promise<Layout | undefined> {
  const named = namedLayouts(document);
  const atCursor = inspectRequestAt(document, selection.active)?.layout;
  const offered = [
    ...(atCursor ? [layoutRow('Layout at the cursor', atCursor)] : []),
    ...Object.keys(named).flatMap((name) => parsedRows(name, named)),
    ...formats().map((format) => layoutRow(format.id, format)),
  ];
  const picker = vscode.window.createQuickPick<LayoutRow>();
  picker.title = TITLE;
  picker.placeholder = 'A format, an API name, or fields such as x:snorm10 y:snorm10 flags:uint12';
  picker.ignoreFocusOut = true;
  picker.items = offered;
  let typed: LayoutRow[] = [];
  picker.onDidChangeValue((value) => {
    const text = value.trim();
    const labels = offered.map(({ label }) => label.toLowerCase());
    const listed = labels.includes(text.toLowerCase());
    // Part of a name is not yet an error.
    const partial = labels.some((label) => label.includes(text.toLowerCase()));
    typed = listed ? [] : parsedRows(text, named).filter(({ layout }) => layout ?? !partial);
    // VS Code reports a choice by its index, maybe in the list before this one, so no offered row may move.
    // A typed row still shows first, since its label is the best match.
    picker.items = [...offered, ...typed.map((row) => ({ ...row, alwaysShow: true }))];
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const layout = (picker.selectedItems.at(0) ?? typed.at(0))?.layout;
      if (!layout) return;
      resolve(layout);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

function insertionPoint({ document, selection }: vscode.TextEditor): vscode.Position {
  const cursor = document.offsetAt(selection.active);
  return document.positionAt(insertionOffset(document.getText(), cursor, analysisOf(document)));
}

/** The language to write functions in for the cursor, if code can be generated for it. */
export function targetAtCursor(editor: vscode.TextEditor): Target | undefined {
  const { document } = editor;
  const at = insertionPoint(editor);
  // A template's shader ends before its backtick, which is where the functions may go.
  const language = languageAt(document, at.character > 0 ? at.translate(0, -1) : at);
  if (language === 'script') {
    const isPlain = document.languageId.startsWith('javascript') || /\.[cm]?jsx?$/i.test(document.uri.path);
    return isPlain ? 'javascript' : 'typescript';
  }
  if (language === 'slang') return 'hlsl';
  return language === 'cpp' ? undefined : language;
}

export async function insertFunctions(
  editor: vscode.TextEditor,
  layout: Layout,
  target: Target,
  spelledOut: boolean,
): Promise<Generated> {
  const { document } = editor;
  const text = document.getText();
  const generated = generateInto(text, layout, target, spelledOut);
  const at = insertionPoint(editor);
  const done = await editor.edit((edit) =>
    edit.insert(at, spacedOut(generated.code, text, document.offsetAt(at))),
  );
  if (!done) throw new Error('The functions were not inserted: this file cannot be edited.');
  // The end of the function at the cursor may be far below.
  editor.revealRange(
    new vscode.Range(at, at.translate(2)),
    vscode.TextEditorRevealType.InCenterIfOutsideViewport,
  );
  return generated;
}

async function pickTarget(): Promise<Target | undefined> {
  const rows = Object.entries(TARGET_NAMES).map(([target, label]) => ({ label, target: target as Target }));
  return (await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder: 'Language' }))?.target;
}

/** Whether to spell the functions out. It asks only where there is a choice. */
async function pickForm(layout: Layout, target: Target): Promise<boolean | undefined> {
  if (!hasBuiltinForm(layout, target)) return false;
  const rows = [
    {
      label: 'Built-in',
      description: `Calls ${TARGET_NAMES[target]}'s packing functions`,
      spelledOut: false,
    },
    { label: 'Spelled out', description: 'Shifts and masks, for targets that lack them', spelledOut: true },
  ];
  return (await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder: 'Form' }))?.spelledOut;
}

async function insertCode(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    void vscode.window.showInformationMessage(
      'Open a file and put the cursor where the functions should go.',
    );
    return;
  }
  const layout = await pickLayout(editor);
  const target = layout && (targetAtCursor(editor) ?? (await pickTarget()));
  if (!layout || !target) return;
  const spelledOut = await pickForm(layout, target);
  if (spelledOut !== undefined) await insertFunctions(editor, layout, target, spelledOut);
}

export function registerInsertCode(context: vscode.ExtensionContext): void {
  context.subscriptions.push(vscode.commands.registerCommand('shaderBits.insertCode', insertCode));
}
