import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import type { FrameLocator } from 'playwright-core';
import * as vscode from 'vscode';
import { bit, button, corruptReadBack, input, verdict } from '../browser/inspectorPage';
import {
  activate,
  closeEditors,
  openExample,
  openFile,
  openText,
  screenshot,
  setSetting,
  until,
  webview,
  workbench,
  workspaceUri,
  writeFile,
} from '../support/editor';

const { executeCommand } = vscode.commands;
const SKY = 'const uint SKY = 0xff80$000ffu;\nvec4 sky() { return unpackUnorm4x8(SKY); }\n';

async function run(command: string, ...args: unknown[]): Promise<FrameLocator> {
  await executeCommand(`shaderBits.${command}`, ...args);
  return webview();
}

async function shows(view: FrameLocator, name: string, value: string): Promise<void> {
  await until(async () => (await input(view, name).inputValue()) === value, `${name} to be ${value}`);
}

async function inspect(hex: string): Promise<FrameLocator> {
  const view = await run('inspect');
  await shows(view, 'Hex', hex);
  return view;
}

async function writeBack(view: FrameLocator, hex: string): Promise<string> {
  await input(view, 'Hex').fill(hex);
  await button(view, 'Write back').click();
  const toast = view.locator('.toast span');
  const text = await toast.innerText();
  await button(view, 'Dismiss').dispatchEvent('click');
  return text;
}

async function moveTo({ document }: vscode.TextEditor, needle: string): Promise<void> {
  const at = document.positionAt(document.getText().indexOf(needle) + 1);
  await vscode.window.showTextDocument(document, {
    viewColumn: vscode.ViewColumn.One,
    selection: new vscode.Range(at, at),
  });
}

async function replace(document: vscode.TextDocument, old: string, text: string): Promise<void> {
  const start = document.getText().indexOf(old);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(start), document.positionAt(start + old.length)),
    text,
  );
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Accepts the name that the editor's own save dialog suggests, and reads the file. */
async function acceptSave(name: string): Promise<string> {
  const box = (await workbench()).locator('.quick-input-box input');
  await until(async () => (await box.inputValue()).endsWith(name), 'the save dialog');
  await box.press('Enter');
  const read = () =>
    vscode.workspace.fs.readFile(workspaceUri(name)).then(
      (bytes) => Buffer.from(bytes).toString(),
      () => '',
    );
  return until(read, name);
}

describe('the inspector', () => {
  before(async () => {
    await activate();
    // Playwright never sees the end of a frame's navigation that began before it connected.
    await workbench();
    await setSetting('files.simpleDialog.enable', true);
  });
  afterEach(closeEditors);

  it('opens on the literal, checks it on the GPU, and writes back as one undoable edit', async () => {
    const { document } = await openFile('sky.glsl', SKY);
    const original = document.getText();
    const view = await inspect('0xFF8000FF');
    assert.match(await verdict(view), /^(exact|within tolerance)$/);
    await bit(view, 9).click();
    await button(view, 'Write back').click();
    await view.getByText('Wrote 0xff8002ffu.').waitFor();
    await button(view, 'Dismiss').dispatchEvent('click');
    assert.equal(document.getText(), original.replace('00ff', '02ff'));

    await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
    await executeCommand('undo');
    await until(() => document.getText() === original, 'the undo');
    assert.equal(await writeBack(view, '0x12345678'), 'Wrote 0x12345678u.');
    assert.equal(await writeBack(view, '0x00ABCDEF'), 'Wrote 0x00abcdefu.');
    assert.equal(document.getText(), original.replace('ff8000ff', '00abcdef'));
  });

  it('opens an ordinary or negative number, and leaves the literal before it alone', async () => {
    const editor = await openText('glsl', `${SKY}const int N = -8388353;\nconst int M = N -12;\n`);
    await inspect('0xFF8000FF');
    await moveTo(editor, '388353');
    const view = await run('inspect');
    await view.locator('.source code', { hasText: '-8388353' }).waitFor();
    await shows(view, 'Signed', '-8388353');
    await bit(view, 0).click();
    await screenshot('inspect-negative');
    assert.equal(await writeBack(view, '0xFF8000FE'), 'Wrote -8388354.');
    assert.equal(await writeBack(view, '0x00000005'), 'Wrote 5.');
    assert.equal(await writeBack(view, '0xFFFFFFFF'), 'Wrote -1.');
    await moveTo(editor, '12;');
    await inspect('0x0000000C');
    await writeBack(view, '0x0000000D');
    assert.equal(
      editor.document.getText(),
      `${SKY.replace('$0', '')}const int N = -1;\nconst int M = N -13;\n`,
    );
  });

  it('offers no write back for whatever else is opened after a literal', async () => {
    const editor = await openText('glsl', `${SKY}const vec3 V = vec3(1.0, 0.5, 0.0);\nfloat f = -1.5;\n`);
    for (const other of ['vec3(', '1.5;', 'return', 'unpackUnorm4x8']) {
      await moveTo(editor, 'ff8000');
      const view = await run('inspect');
      await button(view, 'Write back').waitFor();
      await moveTo(editor, other);
      await run('inspect');
      await button(view, 'Write back').waitFor({ state: 'detached' });
    }
  });

  it("brings back a value's own literal on undo and redo", async () => {
    const text = 'float h = unpackHalf2x16(0x3C00u).x;\nvec4 c = unpackUnorm4x8(0xFF8000FFu);\n';
    const editor = await openText('glsl', text);
    await moveTo(editor, '3C00');
    await inspect('0x00003C00');
    await moveTo(editor, 'FF8000');
    const view = await inspect('0xFF8000FF');
    await replace(editor.document, '', '// moved\n');
    await bit(view, 9).click();
    for (const key of ['z', 'z']) await bit(view, 9).press(`ControlOrMeta+${key}`);
    await shows(view, 'Hex', '0x00003C00');
    await view.locator('.source code', { hasText: '0x3C00u' }).waitFor();
    await screenshot('inspect-undo');
    await button(view, 'Redo').click();
    await button(view, 'Redo').click();
    await view.locator('.source code', { hasText: '0xFF8000FFu' }).waitFor();
    await button(view, 'Write back').click();
    await view.getByText('Wrote 0xFF8002FFu.').waitFor();
    await button(view, 'Dismiss').dispatchEvent('click');
    await button(view, 'Undo').click({ clickCount: 2 });
    await shows(view, 'Hex', '0x00003C00');
    assert.equal(await writeBack(view, '0x00004000'), 'Wrote 0x4000u.');
    assert.equal(
      editor.document.getText(),
      `// moved\n${text.replace('3C00', '4000').replace('8000FF', '8002FF')}`,
    );
  });

  it('writes once for two clicks', async () => {
    const { document } = await openText('glsl', SKY);
    const { version } = document;
    const view = await inspect('0xFF8000FF');
    await bit(view, 9).click();
    // Both before the editor can answer the first. A problem's notice would never fade.
    await button(view, 'Write back').evaluate((element: HTMLElement) => [element.click(), element.click()]);
    await view.locator('.source code', { hasText: '0xff8002ffu' }).waitFor();
    await view.getByText('Wrote 0xff8002ffu.').waitFor();
    await view.locator('.toast span').waitFor({ state: 'detached' });
    assert.equal(document.version, version + 1);
  });

  it("inserts functions in the cursor's language, after its function, under new names", async () => {
    const editor = await openFile(
      'inserted.js',
      'const code = /* wgsl */ `\nfn sky() -> vec4f {\n  return unpack4x8unorm(0xFF80$000FFu);\n}\n`;\nfunction draw() {\n  run(code);\n}\n',
    );
    const view = await inspect('0xFF8000FF');
    await button(view, 'Insert at cursor').dblclick();
    await view.getByText('Inserted packUnorm4x8 and unpackUnorm4x8, in WGSL.').waitFor();
    await moveTo(editor, 'run(');
    await until(async () => (await view.getByLabel('Language').inputValue()) === 'javascript', 'JavaScript');
    await view.getByLabel('Language').selectOption('hlsl');
    for (const name of ['packUnorm4x8V2', 'packUnorm4x8V3']) {
      await button(view, 'Insert at cursor').click();
      await view.getByText(`Inserted ${name} and un${name}, in JavaScript.`).waitFor();
    }
    await screenshot('inspect-insert');
    const shader = runInNewContext(`${editor.document.getText()}; packUnorm4x8V2([1, 0, 0, 1]) + code`);
    assert.match(shader, /^4278190335\nfn sky[^}]*\}\n\n\/\/ r [^]*^fn unpackUnorm4x8\([^}]*\}\n$/m);
    assert.match(editor.document.getText(), /^function draw\(\) \{\n {2}run\(code\);\n\}$/m);
  });

  it("takes a field's code in its value, and a pasted vector of large integers as one word", async () => {
    await openText('glsl', SKY);
    const view = await inspect('0xFF8000FF');
    await input(view, 'g').selectText();
    await input(view, 'g').pressSequentially('0x80');
    await shows(view, 'Hex', '0xFF8080FF');
    await input(view, 'g').pressSequentially('0');
    await view.getByText('2048 does not fit in the 8 bits of g.').waitFor();
    await screenshot('inspect-code');
    await input(view, 'Layout').fill('mesh:uint17 bone:uint8 flags:uint7');
    await (await workbench()).evaluate(() => navigator.clipboard.writeText('(70000, 3, 1)'));
    await input(view, 'Vector').selectText();
    await input(view, 'Vector').press('ControlOrMeta+v');
    await shows(view, 'Decimal', String(70000 + 3 * 2 ** 17 + 2 ** 25));
  });

  it('takes a real paste, and undoes it without undoing the document', async () => {
    const { document } = await openText('glsl', SKY);
    await replace(document, 'sky()', 'fog()');
    const view = await inspect('0xFF8000FF');
    await (await workbench()).evaluate(() => navigator.clipboard.writeText('#00ff00'));
    await input(view, 'Hex').selectText();
    await input(view, 'Hex').press('ControlOrMeta+v');
    await shows(view, 'Vector', '(0, 1, 0, 1)');
    await input(view, 'Hex').press('ControlOrMeta+z');
    await shows(view, 'Hex', '0xFF8000FF');
    assert.match(document.getText(), /fog\(\)/);
  });

  it('follows the literal through edits, past its twins', async () => {
    const { document } = await openText('typescript', 'const a = 0x00FF_00FF;\nconst b = 0x00FF_$000FF;\n');
    const view = await inspect('0x00FF00FF');
    await replace(document, '', 'const c = 0x00FF_00FF;\n');
    await writeBack(view, '0x0A0B0C0D');
    assert.equal(
      document.getText(),
      'const c = 0x00FF_00FF;\nconst a = 0x00FF_00FF;\nconst b = 0x0A0B_0C0D;\n',
    );
  });

  it('declines, with a reason, where it would overwrite other text', async () => {
    for (const [old, text] of [
      ['0xff8000ffu', '0x11111111u'],
      ['SKY = 0xff8000ffu;', 'FOG = 0xff8000ffu, X;'],
    ]) {
      const { document } = await openText('glsl', SKY);
      const view = await inspect('0xFF8000FF');
      const editor = await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
      const start = document.positionAt(document.getText().indexOf(old));
      await editor.edit((edit) =>
        edit.replace(new vscode.Range(start, start.translate(0, old.length)), text),
      );
      const changed = document.getText();
      assert.match(await writeBack(view, '0x22222222'), /^Not written: the source has changed/);
      assert.equal(document.getText(), changed);
    }
  });

  it('declines a value that the literal cannot hold', async () => {
    const { document } = await openText('wgsl', 'const A = 0x7F00$00001i;');
    const view = await inspect('0x7F000001');
    assert.match(await writeBack(view, '0xFF000001'), /does not fit/);
    assert.equal(document.getText(), 'const A = 0x7F000001i;');
  });

  it('writes back one half of a double', async () => {
    const { document } = await openText('glsl', 'double d = packDouble2x32(uvec2(0u, 0x3FF0$00000u));');
    const view = await inspect('0x3FF0000000000000');
    assert.match(await writeBack(view, '0x4000000000000001'), /only the high 32 bits/);
    await writeBack(view, '0x4000000000000000');
    assert.equal(document.getText(), 'double d = packDouble2x32(uvec2(0u, 0x40000000u));');
  });

  it('follows the cursor, and comes back after a reload', async () => {
    const { document } = await openExample('colours.glsl', '0xFF8000FFu');
    let view = await inspect('0xFF8000FF');
    await view.getByLabel('Follow the cursor').check();
    await openExample('colours.glsl', '0x702003C0u');
    await shows(view, 'Vector', '(1, 2, 0.5)');
    assert.equal(vscode.window.activeTextEditor?.document, document);

    await input(view, 'r').fill('4');
    await view.locator('body').evaluate((body) => body.classList.add('old'));
    await executeCommand('workbench.action.webview.reloadWebviewAction');
    view = await webview();
    await view.locator('body:not(.old) main').waitFor();
    await shows(view, 'Vector', '(4, 2, 0.5)');
    assert.ok(await view.getByLabel('Follow the cursor').isChecked());
    assert.equal(await writeBack(view, '0x70200440'), 'Wrote 0x70200440u.');
  });

  it('opens on a recovered layout, decodes a pasted word by it, and inserts its code', async () => {
    const { document } = await openExample('gbuffer.wgsl');
    const lenses = await executeCommand<vscode.CodeLens[]>(
      'vscode.executeCodeLensProvider',
      document.uri,
      100,
    );
    const command = lenses.find((lens) => lens.command?.title.includes('mesh 0–16'))!.command!;
    await executeCommand(command.command, ...command.arguments!);
    await vscode.env.clipboard.writeText('0x0A0404B0');
    const view = await run('inspectClipboard');
    await shows(view, 'Vector', '(1200, 2, 5)');
    assert.equal(await verdict(view), 'exact');
    assert.equal(await view.getByLabel('Language').inputValue(), 'wgsl');
    await button(view, 'Insert at cursor').click();
    await until(
      () => /^\/\/ mesh [^]*^fn unpack[^]*^\/\/ Packing written by hand/m.test(document.getText()),
      'the code',
    );
  });

  it("reads the clipboard with the user's own layouts", async () => {
    await setSetting('shaderBits.layouts', { halves: 'low:uint16 high:uint16' });
    await vscode.env.clipboard.writeText('0x00020001 halves');
    await shows(await run('inspectClipboard'), 'Vector', '(1, 2)');
  });

  it("opens from the editor's context menu and the Variables view", async () => {
    const { document } = await openText('glsl', SKY);
    const view = await run('inspect', document.uri);
    await shows(view, 'Hex', '0xFF8000FF');
    const variables = [
      [{ value: '16711935', type: 'unsigned int' }, '0x00FF00FF'],
      [{ value: '{x=0 y=1 z=0 w=1}', type: 'glm::vec4' }, '0xFF00FF00'],
      [{ value: "65 'A'", type: 'uint8_t' }, '0x00000041'],
      [{ value: '1', type: 'float' }, '0x3F800000'],
      [{ value: '-2.5', type: 'const double' }, '0xC004000000000000'],
    ] as const;
    for (const [variable, hex] of variables) {
      await run('inspectVariable', { variable: { name: 'v', variablesReference: 0, ...variable } });
      await shows(view, 'Hex', hex);
    }
  });

  it('opens a selected list and a binary file, and saves CSV', async () => {
    const editor = await openText('c', 'uint32_t c[] = {\n  0xFF8000FF, 0xFF00FF00,\n  0x00000000 };');
    editor.selection = new vscode.Selection(0, 0, 3, 0);
    const view = await run('inspectList');
    await view.getByRole('status').filter({ hasText: '3 words' }).waitFor();
    await run('inspectFile', await writeFile('pixels.bin', new Uint8Array([255, 0, 128, 255, 0, 255, 0, 0])));
    await view
      .getByRole('status')
      .filter({ hasText: /pixels\.bin.*2 words/ })
      .waitFor();
    await button(view, 'Save CSV…').click();
    assert.equal(
      await acceptSave('values.csv'),
      'index,word,r,g,b,a\r\n0,0xFF8000FF,1,0,0.5019608,1\r\n1,0x0000FF00,0,1,0,0\r\n',
    );
  });

  it('sweeps the GPU, and exports a page with the value and the report', async () => {
    await openFile('private.glsl', SKY);
    await inspect('0xFF8000FF');
    const view = await run('checkGpu');
    const totals = await view
      .getByRole('status')
      .filter({ hasText: 'checks' })
      .innerText({ timeout: 80_000 });
    assert.match(totals, /^[\d,]+ checks, 0 mismatches$/);
    await run('exportPage');
    const html = await acceptSave('shader-bits.html');
    assert.ok(html.includes('"word":"0xFF8000FF"') && html.includes(totals));
    assert.ok(!html.includes('private.glsl'));
  });

  const faults = {
    mismatch: corruptReadBack,
    unavailable: () => void (GPU.prototype.requestAdapter = () => Promise.resolve(null)),
  };
  for (const [expected, fault] of Object.entries(faults)) {
    it(`says ${expected} when the GPU is at fault`, async () => {
      const script = await (await workbench()).addInitScript(fault);
      try {
        await openText('glsl', SKY);
        assert.equal(await verdict(await inspect('0xFF8000FF')), expected);
      } finally {
        await script.dispose();
      }
    });
  }
});
