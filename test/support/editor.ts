import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type FrameLocator, type Locator, type Page } from 'playwright-core';
import * as vscode from 'vscode';
import { name, publisher } from '../../package.json';
import { ROOT } from '../../scripts/lib/paths';

export const EXTENSION_ID = `${publisher}.${name}`;
const PATIENCE_MS = 20_000;

/** Polls until `read` gives something truthy, and returns it. */
export async function until<T>(read: () => T | PromiseLike<T>, what: string): Promise<NonNullable<T>> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const value = await read();
    if (value) return value;
    await setTimeout(50);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export async function activate(): Promise<void> {
  const extension = vscode.extensions.getExtension(EXTENSION_ID);
  assert.ok(extension, `${EXTENSION_ID} is not loaded`);
  await extension.activate();
}

/** The workspace is a temporary copy of examples/. */
export function workspaceUri(file: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, file);
}

export async function writeFile(file: string, content: string | Uint8Array): Promise<vscode.Uri> {
  const uri = workspaceUri(file);
  await vscode.workspace.fs.writeFile(uri, typeof content === 'string' ? Buffer.from(content) : content);
  return uri;
}

async function show(document: vscode.TextDocument, cursor: number): Promise<vscode.TextEditor> {
  await activate();
  const position = document.positionAt(Math.max(cursor, 0));
  const selection = new vscode.Range(position, position);
  return vscode.window.showTextDocument(document, { selection, viewColumn: vscode.ViewColumn.One });
}

/** Opens an untitled document, with the cursor where the text has `$0`. */
export async function openText(language: string, text: string): Promise<vscode.TextEditor> {
  const content = text.replace('$0', '');
  const document = await vscode.workspace.openTextDocument({ language, content });
  // The editor may fill it from the backup of an earlier untitled document of the same name.
  if (document.getText() !== content) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), content);
    assert.ok(await vscode.workspace.applyEdit(edit));
  }
  return show(document, text.indexOf('$0'));
}

/** Writes a new file in the workspace and opens it, with the cursor where the text has `$0`. */
export async function openFile(file: string, text: string): Promise<vscode.TextEditor> {
  const uri = await writeFile(file, text.replace('$0', ''));
  return show(await vscode.workspace.openTextDocument(uri), text.indexOf('$0'));
}

/** Opens a file of examples/, with the cursor just inside the first `needle`. */
export async function openExample(file: string, needle = ''): Promise<vscode.TextEditor> {
  const document = await vscode.workspace.openTextDocument(workspaceUri(file));
  const offset = document.getText().indexOf(needle);
  assert.ok(offset >= 0, `${file} does not contain ${needle}`);
  return show(document, needle ? offset + 1 : 0);
}

const changedSettings = new Set<string>();

/** Changes a user setting until the end of the test file. */
export async function setSetting(key: string, value: unknown): Promise<void> {
  changedSettings.add(key);
  await vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global);
}

const THEMES = {
  light: { id: 'Default Light Modern', kind: vscode.ColorThemeKind.Light },
  dark: { id: 'Default Dark Modern', kind: vscode.ColorThemeKind.Dark },
  highContrast: { id: 'Default High Contrast', kind: vscode.ColorThemeKind.HighContrast },
  highContrastLight: { id: 'Default High Contrast Light', kind: vscode.ColorThemeKind.HighContrastLight },
};

export async function setTheme(theme: keyof typeof THEMES): Promise<void> {
  await setSetting('workbench.colorTheme', THEMES[theme].id);
  await until(() => vscode.window.activeColorTheme.kind === THEMES[theme].kind, `the ${theme} theme`);
}

let connection: Promise<Page> | undefined;

async function connect(): Promise<Page> {
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${process.env.SHADER_BITS_DEBUG_PORT}`);
  const pages = browser.contexts().flatMap((context) => context.pages());
  const page = pages.find((candidate) => /folder=|workbench/.test(candidate.url()));
  assert.ok(page, 'the workbench has no page');
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/** The editor's own window. */
export function workbench(): Promise<Page> {
  return (connection ??= connect());
}

/** The content of the webview that is showing. */
export async function webview(): Promise<FrameLocator> {
  const page = await workbench();
  return page.locator('iframe.webview:visible').contentFrame().frameLocator('#active-frame');
}

async function visibleHover(): Promise<Locator> {
  const hover = (await workbench()).locator('.monaco-editor .monaco-hover:visible');
  await hover.waitFor();
  return hover;
}

/** Shows the hover at the cursor, as the keyboard does. */
export async function showHover(): Promise<Locator> {
  await vscode.commands.executeCommand('editor.action.showHover');
  return visibleHover();
}

/** Shows the hover at the cursor by resting the mouse there. */
export async function pointAtCursor(): Promise<Locator> {
  const page = await workbench();
  const cursor = await page
    .locator('.monaco-editor.focused .cursor')
    .evaluate((caret) => caret.getBoundingClientRect().toJSON());
  await page.mouse.move(0, 0);
  await page.mouse.move(cursor.right + 1, cursor.top + cursor.height / 2, { steps: 2 });
  return visibleHover();
}

/** The Markdown of every hover at a position. */
export async function hoverText(uri: vscode.Uri, position: vscode.Position): Promise<string> {
  const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
    'vscode.executeHoverProvider',
    uri,
    position,
  );
  const parts = hovers.flatMap((hover) => hover.contents);
  return parts.map((part) => (typeof part === 'string' ? part : part.value)).join('\n');
}

/** Saves the window, or a part of it, as out/screenshots/`title`.png. */
export async function screenshot(title: string, part?: Locator): Promise<void> {
  await (part ?? (await workbench())).screenshot({
    path: path.join(ROOT, 'out', 'screenshots', `${title}.png`),
  });
}

/** Closes every editor without saving. */
export async function closeEditors(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.closeQuickOpen');
  // Webviews go first, or one could take the focus from the document that is to be reverted.
  const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs().filter(({ input }) => input instanceof vscode.TabInputWebview));
  const unsaved = () => vscode.workspace.textDocuments.filter((open) => open.isDirty || open.isUntitled);
  await until(async () => {
    for (const document of unsaved()) {
      if (document.isClosed) continue;
      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    }
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await setTimeout(100);
    return unsaved().length + tabs().length === 0;
  }, 'the editors to close');
}

export async function resetEditor(): Promise<void> {
  // A mouse left over the editor opens and closes hovers in the next file.
  await (await connection)?.mouse.move(0, 0);
  await closeEditors();
  await vscode.commands.executeCommand('notifications.clearAll');
  for (const key of changedSettings) await setSetting(key, undefined);
  changedSettings.clear();
}

/** Waits for a part of the window to show some text. The editor redraws its widgets at any moment. */
export async function showsText(part: Locator, pattern: RegExp): Promise<void> {
  await until(async () => pattern.test(await part.innerText()), `the text ${pattern}`);
}
