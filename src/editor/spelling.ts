import type * as vscode from 'vscode';
import type { Language } from '../syntax/language';
import { respell } from '../syntax/literal';

/** For each literal that we spelled in a document, the one that the user had written there. */
const originals = new WeakMap<vscode.TextDocument, Map<string, string>>();

/**
 * `word` as the literal `text` is spelled. The user's own spelling stays the model over a run of changes,
 * because a value on the way, such as black, may have no letters or separators to show it by.
 */
export function respellIn(
  document: vscode.TextDocument,
  text: string,
  word: bigint,
  language: Language,
): string | undefined {
  const known = originals.get(document) ?? new Map<string, string>();
  originals.set(document, known);
  const model = known.get(text) ?? text;
  const spelled = respell(model, word, language, document.getText());
  // A sign changes what digits mean, so it must not pass to another literal that has the same ones.
  if (spelled && model[0] !== '-') known.set(spelled, model);
  return spelled;
}
