import * as vscode from 'vscode';
import type { MenuArgument } from '../../features/lists/debugged';
import { MAX_LIST_BYTES, TOO_LARGE } from '../../features/lists/limits';
import type { InspectRequest } from '../../protocol/inspectRequest';
import { InspectorPanel } from './panel';
import { requestAtCursor } from './request';
import { variableMessage } from './variable';

const VIEW_TYPE = 'shaderBits.inspector';

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection) ?? '';
}

/** The editor may show nothing for an error that a context menu's command throws. */
function refuse(message: string): void {
  void vscode.window.showErrorMessage(message);
}

export function registerInspector(context: vscode.ExtensionContext): void {
  // A hidden panel is revived only when it is shown, by which time a command may have opened another.
  const open = new Set<InspectorPanel>();

  function adopt(panel: vscode.WebviewPanel): InspectorPanel {
    const inspector = new InspectorPanel(panel, context.extensionUri);
    open.add(inspector);
    panel.onDidDispose(() => open.delete(inspector));
    return inspector;
  }

  function show(): InspectorPanel {
    const [current] = open;
    current?.panel.reveal();
    // The page is kept while hidden, because it holds the open list and the GPU device.
    return (
      current ??
      adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Bit Inspector', vscode.ViewColumn.Beside, {
          retainContextWhenHidden: true,
        }),
      )
    );
  }

  const commands = {
    // The editor's context menu passes the document's address.
    inspect(argument?: InspectRequest | vscode.Uri): void {
      if (argument && !(argument instanceof vscode.Uri)) return show().open(argument);
      const editor = vscode.window.activeTextEditor;
      // With the keyboard in the panel itself there is no cursor, and so nothing to open.
      if (!editor && [...open].some(({ panel }) => panel.active)) return;
      const request = editor ? requestAtCursor(editor) : {};
      if (typeof request === 'string') show().post({ type: 'openText', text: request });
      else show().open(request);
    },

    async inspectClipboard(): Promise<void> {
      const text = await vscode.env.clipboard.readText();
      show().post({ type: 'openText', text });
    },

    async inspectVariable(argument?: MenuArgument): Promise<void> {
      if (!argument) throw new Error("Run this from a variable's context menu in the Variables view.");
      await variableMessage(argument).then(
        (message) => show().post(message),
        (error: Error) => refuse(error.message),
      );
    },

    async inspectList(): Promise<void> {
      const selection = selectedText();
      const text = selection || (await vscode.env.clipboard.readText());
      show().post({ type: 'openList', name: selection ? 'Selection' : 'Clipboard', text });
    },

    async inspectFile(given?: vscode.Uri): Promise<void> {
      const uri = given ?? (await vscode.window.showOpenDialog({ openLabel: 'Inspect' }))?.[0];
      if (!uri) return;
      const name = uri.path.split('/').pop() ?? '';
      if ((await vscode.workspace.fs.stat(uri)).size > MAX_LIST_BYTES) return refuse(TOO_LARGE);
      // Copied because Node's Buffer would cross to the webview as JSON, and a plain array goes as bytes.
      const inspector = show();
      inspector.post({
        type: 'openFile',
        name,
        bytes: new Uint8Array(await vscode.workspace.fs.readFile(uri)),
      });
    },

    // A lens or a hover passes a document and an offset.
    async runFunction(uri?: string | vscode.Uri, at?: number): Promise<void> {
      const editor = vscode.window.activeTextEditor;
      const { functions } = show();
      await (typeof uri === 'string' ? functions.open(uri, at ?? 0) : functions.openAtCursor(editor)).catch(
        (error: Error) => refuse(error.message),
      );
    },

    checkGpu: (): void => show().post({ type: 'sweep' }),
    exportPage: (): void => show().post({ type: 'export' }),
  };

  context.subscriptions.push(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`shaderBits.${name}`, run),
    ),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => Promise.resolve(void adopt(panel)),
    }),
  );
}
