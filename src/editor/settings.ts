import * as vscode from 'vscode';
import type { LensMode } from '../features/lens';
import { readSettings, type Settings } from '../workspace/settings';

export type PickerMode = 'shaders' | 'all' | 'off';

function settings(scope?: vscode.ConfigurationScope): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('shaderBits', scope);
}

export function readingSettings(scope?: vscode.ConfigurationScope): Settings {
  const section = settings(scope);
  return readSettings((key) => section.get(key));
}

export function namedLayouts(scope?: vscode.ConfigurationScope): Settings['layouts'] {
  return readingSettings(scope).layouts;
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
