import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { activate, hoverText, until, writeFile } from '../../test/support/editor';
import { type Task, cost, median, report } from '../support/measure';

const { executeCommand } = vscode.commands;

/** About one literal to 140 bytes, which is denser than the largest real shaders. */
function shader(bytes: number): string {
  let text = '#version 450\n';
  for (let i = 0; text.length < bytes; i++) {
    const word = (Math.imul(i + 1, 0x9e3779b9) >>> 0).toString(16).padStart(8, '0');
    text += `
const uint TINT_${i} = 0x${word}u;

// Lights one sample of layer ${i}.
vec4 shade${i}(uint material, vec3 normal, vec3 toLight) {
    float roughness = float((material >> 10) & 0x3FFu) / 1023.0;
    float diffuse = max(dot(normalize(normal), normalize(toLight)), 0.0);
    if ((material & 0x80000000u) != 0u) diffuse = mix(diffuse, 1.0, roughness * roughness);
    return unpackUnorm4x8(TINT_${i}) * diffuse;
}
`;
  }
  return text;
}

async function open(name: string, text: string): Promise<vscode.TextDocument> {
  return vscode.workspace.openTextDocument(await writeFile(name, text));
}

/** Types a space into a function in the middle of the file, or takes it out again. */
function typist(document: vscode.TextDocument): () => Promise<void> {
  const text = document.getText();
  const at = document.positionAt(text.indexOf('0.0);', text.length / 3));
  let typed = false;
  return async () => {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(at, at.translate(0, Number(typed))), typed ? '' : ' ');
    typed = !typed;
    await vscode.workspace.applyEdit(edit);
  };
}

async function measureProviders(size: string, text: string): Promise<void> {
  const ours = await open(`${size}.glsl`, text);
  const plain = await open(`${size}.txt`, text);
  const edits = new Map([ours, plain].map((document) => [document, typist(document)]));
  // Each hover is on another literal, values and masks alike, so none comes from the cache.
  const literals = [...text.matchAll(/0x/g)].map((match) => ours.positionAt(match.index + 1));
  assert.match(await hoverText(ours.uri, literals[0]), /unorm4x8/);

  async function compare(name: string, command: string, afterEdit: boolean, atMost?: number): Promise<void> {
    const task = (title: string, document: vscode.TextDocument): Task => {
      let turn = 0;
      const position = (): vscode.Position[] =>
        command === 'Hover' ? [literals[(turn += 7) % literals.length]] : [];
      return {
        name: title,
        run: async () => executeCommand(`vscode.execute${command}Provider`, document.uri, ...position()),
        beforeEach: afterEdit ? edits.get(document) : undefined,
      };
    };
    const title = `${name}, ${size} shader${afterEdit ? ', straight after an edit' : ''}`;
    await cost(task(title, ours), task('empty provider', plain), atMost);
  }

  await compare('Hover', 'Hover', false, 1.25);
  await compare('Hover', 'Hover', true, 1.5);
  await compare('Lenses', 'CodeLens', true);
  await compare('Colours', 'DocumentColor', true);
}

async function measureDiagnostics(size: string, text: string): Promise<void> {
  const document = await open(`faulty-${size}.glsl`, text);
  const delays: number[] = [];
  for (let count = 1; count <= 5; count++) {
    let publishedAt = 0;
    const listener = vscode.languages.onDidChangeDiagnostics(() => {
      if (vscode.languages.getDiagnostics(document.uri).length === count) publishedAt ||= performance.now();
    });
    const edit = new vscode.WorkspaceEdit();
    edit.insert(
      document.uri,
      new vscode.Position(1, 0),
      `uint top${count}(uint p) { return (p >> 28) & 0xF0u; }\n`,
    );
    await vscode.workspace.applyEdit(edit);
    const editedAt = performance.now();
    delays.push((await until(() => publishedAt, 'a diagnostic')) - editedAt);
    listener.dispose();
  }
  report(`Diagnostics after the last keystroke, ${size} shader`, median(delays), ' ms', { atMost: 500 });
}

export default async function (): Promise<void> {
  await activate();
  vscode.languages.registerHoverProvider('plaintext', { provideHover: () => undefined });
  vscode.languages.registerCodeLensProvider('plaintext', { provideCodeLenses: () => [] });
  vscode.languages.registerColorProvider('plaintext', {
    provideDocumentColors: () => [],
    provideColorPresentations: () => [],
  });
  for (const kilobytes of [2, 200]) {
    const text = shader(kilobytes * 1000);
    await measureProviders(`${kilobytes} KB`, text);
    await measureDiagnostics(`${kilobytes} KB`, text);
  }
}
