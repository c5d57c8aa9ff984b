import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './paths';

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
};

/** Makes a clean editor profile and returns the flags that select it, on the desktop and in code-server. */
export function cleanProfile(settings: Record<string, unknown> = {}): string[] {
  const folder = temporaryFolder();
  const user = path.join(folder, 'data', 'User');
  mkdirSync(user, { recursive: true });
  writeFileSync(path.join(user, 'settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  return [`--user-data-dir=${path.dirname(user)}`, `--extensions-dir=${path.join(folder, 'extensions')}`];
}
