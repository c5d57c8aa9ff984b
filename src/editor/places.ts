import * as vscode from 'vscode';
import type { Place } from '../contracts/contract';
import type { Position } from '../syntax/positions';

export function rangeBetween(start: Position, end: Position): vscode.Range {
  return new vscode.Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
}

export function locationOf({ file, from, to }: Pick<Place, 'file' | 'from' | 'to'>): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(file), rangeBetween(from, to));
}
