import type * as vscode from 'vscode';
import { registerCheckWorkspace } from './editor/checkWorkspace';
import { registerCodeActions } from './editor/codeActions';
import { registerColours } from './editor/colours';
import { registerCompletion } from './editor/completion';
import { registerConverter } from './editor/converter';
import { registerDiagnostics } from './editor/diagnostics';
import { registerDocuments } from './editor/documents';
import { registerIndex } from './editor/folderIndex';
import { registerHover } from './editor/hover';
import { registerInsertCode } from './editor/insertCode';
import { registerInspector } from './editor/inspector/register';
import { registerLens } from './editor/lens';
import { registerLimitNote } from './editor/limitNote';
import { registerLinks } from './editor/links';

export function activate(context: vscode.ExtensionContext): void {
  registerDocuments(context);
  registerIndex(context);
  registerHover(context);
  registerLens(context);
  registerLinks(context);
  registerCompletion(context);
  registerDiagnostics(context);
  registerCheckWorkspace(context);
  registerCodeActions(context);
  registerColours(context);
  registerLimitNote(context);
  registerConverter(context);
  registerInspector(context);
  registerInsertCode(context);
}
