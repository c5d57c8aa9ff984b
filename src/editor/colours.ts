import * as vscode from 'vscode';
import { displayColour } from '../codec/colour';
import { isColourLiteral, recolour } from '../features/colours';
import { findingAt, fullAnalysisOf, onDidChangeContext, rangeOf } from './documents';
import { ALL_LANGUAGES, SHADERS } from './selectors';
import { onSettingChange, pickerMode } from './settings';
import { respellIn } from './spelling';

/** Well above the 500 that VS Code draws by default. */
const MAX_SWATCHES = 5000;

const provider: vscode.DocumentColorProvider = {
  async provideDocumentColors(document, token) {
    return (await fullAnalysisOf(document, token))
      ?.findings()
      .filter(isColourLiteral)
      .slice(0, MAX_SWATCHES)
      .map((finding) => {
        const colour = new vscode.Color(...displayColour(finding.layout, finding.word)!);
        return new vscode.ColorInformation(rangeOf(document, finding), colour);
      });
  },

  provideColorPresentations({ red, green, blue, alpha }, { document, range }) {
    const finding = findingAt(document, range.start);
    if (!isColourLiteral(finding)) return [];
    const literal = rangeOf(document, finding);
    const word = recolour(finding.layout, finding.word, [red, green, blue, alpha]);
    const text = respellIn(document, document.getText(literal), word, finding.language);
    return text === undefined ? [] : [{ label: text, textEdit: vscode.TextEdit.replace(literal, text) }];
  },
};

export function registerColours(context: vscode.ExtensionContext): void {
  let registration: vscode.Disposable | undefined;

  // Any provider displaces VS Code's default one, even if it finds nothing, so only opted-in languages get it.
  function register(): void {
    registration?.dispose();
    const mode = pickerMode();
    if (mode !== 'off')
      registration = vscode.languages.registerColorProvider(
        mode === 'all' ? ALL_LANGUAGES : SHADERS,
        provider,
      );
  }

  register();
  context.subscriptions.push(
    onSettingChange('colorPicker', register),
    // Colour providers have no change event, but the editor asks again when one is registered.
    onDidChangeContext((document) => {
      if (vscode.window.visibleTextEditors.some((editor) => editor.document === document)) register();
    }),
    new vscode.Disposable(() => registration?.dispose()),
  );
}
