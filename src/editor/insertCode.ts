import * as vscode from 'vscode';
import { formats } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { parseLayout, printBitRanges } from '../codec/layoutText';
import { generate, TARGET_NAMES, type Generated, type Target } from '../codegen/generate';
import { inspectRequestAt, languageAt } from './documents';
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

/** Whole functions go between lines: at the cursor, or after its line if code comes before it. */
function insertionPoint({ document, selection: { active } }: vscode.TextEditor): vscode.Position {
  const line = document.lineAt(active);
  return active.character > line.firstNonWhitespaceCharacterIndex ? line.range.end : line.range.start;
}

export async function insertFunctions(editor: vscode.TextEditor, code: string): Promise<void> {
  const at = insertionPoint(editor);
  const done = await editor.edit((edit) => edit.insert(at, at.character > 0 ? `\n\n${code}` : code));
  if (!done) throw new Error('The functions were not inserted: this file cannot be edited.');
}

/** The language to write functions in at the cursor, if code can be generated for it. */
export function targetAtCursor(editor: vscode.TextEditor): Target | undefined {
  const language = languageAt(editor.document, insertionPoint(editor));
  if (language === 'script') return 'typescript';
  if (language === 'slang') return 'hlsl';
  return language === 'cpp' ? undefined : language;
}

async function pickTarget(): Promise<Target | undefined> {
  const rows = Object.entries(TARGET_NAMES).map(([target, label]) => ({ label, target: target as Target }));
  return (await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder: 'Language' }))?.target;
}

/** Numbers the name if the document already defines it. */
function generateFor(
  document: vscode.TextDocument,
  layout: Layout,
  target: Target,
  spelledOut: boolean,
): string {
  const text = document.getText();
  const options = { spelledOut, untyped: document.languageId.startsWith('javascript') };
  const defined = ({ packName, unpackName }: Generated): boolean =>
    new RegExp(String.raw`\b(?!return\b)\w+[ \t]+(${packName}|${unpackName})\s*\(`).test(text);
  let generated = generate(layout, target, options);
  const { stem } = generated;
  for (let count = 2; defined(generated); count++) {
    generated = generate(layout, target, { ...options, name: `${stem}V${count}` });
  }
  return generated.code;
}

async function pickCode(
  document: vscode.TextDocument,
  layout: Layout,
  target: Target,
): Promise<string | undefined> {
  const [builtIn, spelledOut] = [false, true].map((form) => generateFor(document, layout, target, form));
  if (builtIn === spelledOut) return builtIn;
  const rows = [
    { label: 'Built-in', description: `Calls ${TARGET_NAMES[target]}'s packing functions`, code: builtIn },
    { label: 'Spelled out', description: 'Shifts and masks, for targets that lack them', code: spelledOut },
  ];
  return (await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder: 'Form' }))?.code;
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
  const code = layout && target && (await pickCode(editor.document, layout, target));
  if (code) await insertFunctions(editor, code);
}

export function registerInsertCode(context: vscode.ExtensionContext): void {
  context.subscriptions.push(vscode.commands.registerCommand('shaderBits.insertCode', insertCode));
}
