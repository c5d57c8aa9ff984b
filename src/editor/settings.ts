import * as vscode from 'vscode';
import type { LensMode } from '../features/lens';

export type PickerMode = 'shaders' | 'all' | 'off';

function settings(scope?: vscode.ConfigurationScope): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('shaderBits', scope);
}

/** The user's layouts by name. Entries that are not text are left out. */
export function namedLayouts(scope?: vscode.ConfigurationScope): Record<string, string> {
  const entries = Object.entries(settings(scope).get<object | null>('layouts') ?? {});
  return Object.fromEntries(entries.filter(([, text]) => typeof text === 'string'));
}

export function lensMode(scope: vscode.ConfigurationScope): LensMode {
  return settings(scope).get<LensMode>('codeLens', 'confident');
}

export function pickerMode(): PickerMode {
  return settings().get<PickerMode>('colorPicker', 'shaders');
}

export function disabledFaults(scope: vscode.ConfigurationScope): readonly string[] {
  const kinds = settings(scope).get<unknown>('diagnostics.disabled');
  return Array.isArray(kinds) ? kinds : [];
}

/** Calls `listener` when a setting under `shaderBits.<section>` changes. */
export function onSettingChange(section: string, listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`shaderBits.${section}`)) listener();
  });
}
