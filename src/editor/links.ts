import * as vscode from 'vscode';
import type { Link, Place } from '../contracts/contract';
import { GO_TO_COMMAND } from '../features/hover/context';
import { locationOf } from './places';

type Target = Pick<Place, 'file' | 'from' | 'to'>;

export function linkCommand({ title, targets }: Link): vscode.Command {
  return { title, tooltip: 'Go to the other end', command: GO_TO_COMMAND, arguments: [...targets] };
}

/** Jumps to one place, or lists several in a peek. */
async function goTo(...targets: Target[]): Promise<void> {
  const locations = targets.map(locationOf);
  const editor = vscode.window.activeTextEditor;
  if (locations.length > 1 && editor) {
    const { document, selection } = editor;
    await vscode.commands.executeCommand(
      'editor.action.peekLocations',
      document.uri,
      selection.active,
      locations,
      'peek',
    );
  } else if (locations.length) {
    await vscode.window.showTextDocument(locations[0].uri, { selection: locations[0].range });
  }
}

export function registerLinks(context: vscode.ExtensionContext): void {
  context.subscriptions.push(vscode.commands.registerCommand(GO_TO_COMMAND, goTo));
}
