import type * as vscode from 'vscode';
import { LANGUAGES } from '../syntax/language';

/** By file extension as well, for when another extension has given these files a language id of its own. */
function filters(rows: typeof LANGUAGES): vscode.DocumentFilter[] {
  const byId = rows.flatMap(({ ids }) => ids.map((language) => ({ language })));
  return [...byId, { pattern: `**/*.{${rows.flatMap(({ extensions }) => extensions).join()}}` }];
}

export const SHADERS = filters(
  LANGUAGES.filter(({ language }) => language !== 'script' && language !== 'cpp'),
);
export const ALL_LANGUAGES = filters(LANGUAGES);
