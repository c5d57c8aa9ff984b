import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { closeEditors, openExample, openText, screenshot, setSetting, until } from '../support/editor';
import { rangeOf, replace } from '../support/providers';

const EMPTY_MASK = 'uint f(uint p) { return (p >> 28) & 0xF0u; }\n';

function ours({ uri }: vscode.TextDocument): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri).filter((diagnostic) => diagnostic.source === 'Shader Bits');
}

async function showsKinds(document: vscode.TextDocument, ...kinds: string[]): Promise<void> {
  const shown = () => ours(document).map(({ code }) => code as string);
  await until(() => shown().join() === kinds.join(), `the diagnostics [${kinds.join()}]`);
}

function actionsAt(
  { uri }: vscode.TextDocument,
  range: vscode.Range,
  kind: string,
): Thenable<vscode.CodeAction[]> {
  return vscode.commands.executeCommand('vscode.executeCodeActionProvider', uri, range, kind);
}

describe('diagnostics', () => {
  afterEach(closeEditors);

  it('appear when a file opens', async () => {
    const { document } = await openExample('bugs.glsl');
    const kinds = [
      'overlapping-fields',
      'unmasked-signed-lane',
      'empty-mask',
      'scale-mismatch',
      'clamped-constant',
      'half-overflow',
      'swapped-double-words',
    ];
    await showsKinds(document, ...kinds);
    assert.ok(ours(document).every(({ severity }) => severity === vscode.DiagnosticSeverity.Warning));
  });

  it('are only information for a word that travels as a float', async () => {
    const { document } = await openText(
      'glsl',
      'out float o;\nvoid f(vec4 c) { o = uintBitsToFloat(packUnorm4x8(c)); }\n',
    );
    await showsKinds(document, 'word-in-float');
    assert.equal(ours(document)[0].severity, vscode.DiagnosticSeverity.Information);
  });

  it('follow typing and the setting, and go when the file closes', async () => {
    const { document } = await openText('glsl', EMPTY_MASK);
    await showsKinds(document, 'empty-mask');
    await replace(document, '28', '24');
    await showsKinds(document);
    await replace(document, '24', '28');
    await showsKinds(document, 'empty-mask');
    await setSetting('shaderBits.diagnostics.disabled', ['empty-mask']);
    await showsKinds(document);
    await setSetting('shaderBits.diagnostics.disabled', undefined);
    await showsKinds(document, 'empty-mask');
    await closeEditors();
    await showsKinds(document);
  });

  it('point at the bad field of a layout', async () => {
    const { document } = await openText('wgsl', 'const A = 0x1u; // @bits x:unorm8 y:norm8\n');
    await showsKinds(document, 'bad-layout');
    assert.equal(document.getText(ours(document)[0].range), 'y:norm8');
  });
});

describe('code actions', () => {
  afterEach(closeEditors);

  it('repair a fault', async () => {
    const { document } = await openText(
      'glsl',
      'double one() { return packDouble2x32(uvec2(0x3FF00000u, 0u)); }\n',
    );
    await showsKinds(document, 'swapped-double-words');
    const [fix] = await actionsAt(document, ours(document)[0].range, 'quickfix');
    assert.ok(fix.isPreferred);
    await vscode.workspace.applyEdit(fix.edit!);
    assert.match(document.getText(), /uvec2\(0u, 0x3FF00000u\)/);
    await showsKinds(document);
  });

  it('raise the precision of a shader in a string', async () => {
    const { document } = await openText(
      'javascript',
      'export const picking = /* glsl */ `\nprecision mediump float;\nvarying float id;\nvoid main() {\n  float high = floor(id / 256.0);\n  gl_FragColor = vec4(high, id - high * 256.0, 0.0, 255.0) / 255.0;\n}`;\n',
    );
    await showsKinds(document, 'lost-precision');
    await vscode.commands.executeCommand('editor.action.marker.next');
    await screenshot('lost-precision');
    const [fix] = await actionsAt(document, ours(document)[0].range, 'quickfix');
    await vscode.workspace.applyEdit(fix.edit!);
    assert.equal(document.lineAt(1).text, 'precision highp float;');
    await showsKinds(document);
  });

  it('ignore a fault on one line', async () => {
    const { document } = await openText('glsl', `\n${EMPTY_MASK}`);
    await showsKinds(document, 'empty-mask');
    const actions = await actionsAt(document, ours(document)[0].range, 'quickfix');
    await vscode.workspace.applyEdit(actions.at(-1)!.edit!);
    assert.equal(document.lineAt(1).text, `${EMPTY_MASK.trim()} // @bits-ignore empty-mask`);
    await showsKinds(document);
  });

  it('replace hand-written code with the built-in that it equals', async () => {
    const { document } = await openExample('gbuffer.wgsl');
    const actions = await actionsAt(document, rangeOf(document, '>> vec4u'), 'refactor');
    await vscode.workspace.applyEdit(actions.find(({ title }) => title.includes('unpack4x8unorm'))!.edit!);
    assert.match(document.getText(), /return unpack4x8unorm\(word\);/);
  });
});
