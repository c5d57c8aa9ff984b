import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { temporaryFolder } from '../../scripts/lib/paths';
import {
  activate,
  closeEditors,
  openFile,
  until,
  workbench,
  workspaceUri,
  writeFile,
} from '../support/editor';
import { hoverOn, replace } from '../support/providers';

const helper = (builtin: string) => `vec4 widen(uint w) { return ${builtin}(w); }\n`;
const user = (...includes: string[]) =>
  `${includes.map((name) => `#include "${name}"\n`).join('')}vec4 f() { return widen(0x7F4000FFu); }\n`;

async function readsAs(document: vscode.TextDocument, format: string): Promise<void> {
  const firstLine = async () => (await hoverOn(document, '0x7F4')).split('\n')[0];
  await until(async () => (await firstLine()).includes(format), format);
}

describe('includes', () => {
  afterEach(closeEditors);

  it('are found beside the file, past a cycle and a missing file, and refresh the lenses', async () => {
    await writeFile('near/lib/a.glsl', '#include "b.glsl"\n#include "../main.glsl"\n');
    await writeFile('near/lib/b.glsl', `#include "a.glsl"\n${helper('unpackUnorm4x8')}`);
    const { document } = await openFile('near/main.glsl', user('missing.glsl', 'lib\\a.glsl'));
    await (await workbench()).locator('.codelens-decoration', { hasText: 'unorm4x8' }).waitFor();
    assert.match(await hoverOn(document, '0x7F4'), /unorm4x8/);
  });

  it('are followed as imports in a script, and seen when they change', async () => {
    const widen = (builtin: string) => `export const widen = (w: number) => ${builtin}(w);\n`;
    await writeFile('app/tsconfig.json', '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }');
    await writeFile('app/lib/index.ts', `export * from './widen.js';\n`);
    await writeFile('app/lib/widen.ts', widen('unpackUnorm4x8'));
    const { document } = await openFile(
      'app/main.ts',
      `import { widen } from '@/index';\nwiden(0x7F4000FF);\n`,
    );
    await readsAs(document, 'unorm4x8');
    await writeFile('app/lib/widen.ts', widen('unpackSnorm4x8'));
    await readsAs(document, 'snorm4x8');
  });

  it('are found elsewhere in the workspace', async () => {
    await writeFile('engine/include/common/far.glsl', helper('unpackSnorm4x8'));
    const { document } = await openFile('game/far.frag', user('common/far.glsl'));
    await readsAs(document, 'snorm4x8');
  });

  it('are read as their byte-order mark says', async () => {
    await writeFile('wide.glsl', Buffer.from(`\uFEFF${helper('unpackSnorm4x8')}`, 'utf16le'));
    const { document } = await openFile('wide.frag', user('wide.glsl'));
    await readsAs(document, 'snorm4x8');
  });

  it('are seen when their folder is moved in or out', async () => {
    await writeFile('staging/moved.glsl', helper('unpackUnorm4x8'));
    const { document } = await openFile('moved.frag', user('vendor/moved.glsl'));
    await readsAs(document, '2134900991');
    await vscode.workspace.fs.rename(workspaceUri('staging'), workspaceUri('vendor'));
    await readsAs(document, 'unorm4x8');
    await vscode.workspace.fs.rename(workspaceUri('vendor'), workspaceUri('staging'));
    await readsAs(document, '2134900991');
  });

  it('are seen with their unsaved edits, and without once those are dropped', async () => {
    const included = (await openFile('unsaved.glsl', helper('unpackUnorm4x8'))).document;
    const { document } = await openFile('unsaved.frag', user('unsaved.glsl'));
    await readsAs(document, 'unorm4x8');
    await replace(included, 'Unorm', 'Snorm');
    await readsAs(document, 'snorm4x8');
    await vscode.window.showTextDocument(included);
    await vscode.commands.executeCommand('workbench.action.files.revert');
    await readsAs(document, 'unorm4x8');
  });

  it('are seen when typed, created, changed and deleted', async () => {
    const { document } = await openFile('later.frag', user('typo'));
    await readsAs(document, '2134900991');
    await replace(document, 'typo', 'later.glsl');
    const uri = await writeFile('later.glsl', helper('unpackUnorm4x8'));
    await readsAs(document, 'unorm4x8');
    writeFileSync(uri.fsPath, helper('unpackSnorm4x8'));
    await readsAs(document, 'snorm4x8');
    await vscode.workspace.fs.delete(uri);
    await readsAs(document, '2134900991');
  });

  it('let a header be read as its includers see it, as they come, change and are ignored', async () => {
    const says = (pattern: RegExp) =>
      until(async () => pattern.test(await hoverOn(document, '0xFu')), `${pattern}`);
    const includer = (shift: number) => `#define SHIFT ${shift}\n#include "field.h"\n`;
    await writeFile('seen/a.frag', includer(8));
    const { document } = await openFile('seen/field.h', 'uint f(uint p) { return (p >> SHIFT) & 0xFu; }\n');
    await says(/bits 8–11 of p/);
    const second = await writeFile('seen/b.vert', includer(12));
    await says(/disagree on \W*SHIFT/);
    await writeFile('seen/.gitignore', 'a.frag\n');
    await says(/bits 12–15 of p/);
    writeFileSync(second.fsPath, '// Nothing is included.\n');
    await says(/No definition of \W*SHIFT/);
    const settings = vscode.workspace.getConfiguration('shaderBits');
    try {
      await settings.update('defines', { SHIFT: 20 }, true);
      await says(/bits 20–23 of p/);
    } finally {
      await settings.update('defines', undefined, true);
    }
  });

  it('are read for a file outside the workspace', async () => {
    const folder = temporaryFolder();
    writeFileSync(path.join(folder, 'lib.glsl'), helper('unpackUnorm4x8'));
    writeFileSync(path.join(folder, 'main.glsl'), user('lib.glsl'));
    await activate();
    const document = await vscode.workspace.openTextDocument(path.join(folder, 'main.glsl'));
    await readsAs(document, 'unorm4x8');
  });

  it('never keep a hover waiting, and are read from a virtual file system', async () => {
    const files: Record<string, string> = {
      '/main.glsl': user('lib.glsl'),
      '/lib.glsl': helper('unpackUnorm4x8'),
    };
    let answer!: () => void;
    const answered = new Promise<void>((resolve) => (answer = resolve));
    const slow: Partial<vscode.FileSystemProvider> = {
      onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
      watch: () => new vscode.Disposable(() => undefined),
      stat(uri) {
        if (!(uri.path in files)) throw vscode.FileSystemError.FileNotFound(uri);
        return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: files[uri.path].length };
      },
      async readFile(uri) {
        if (uri.path === '/lib.glsl') await answered;
        return Buffer.from(files[uri.path]);
      },
    };
    const refuse = () => assert.fail('the file system is read-only');
    const provider = {
      ...slow,
      readDirectory: () => [],
      createDirectory: refuse,
      writeFile: refuse,
      delete: refuse,
      rename: refuse,
    };
    const registration = vscode.workspace.registerFileSystemProvider(
      'slow',
      provider as vscode.FileSystemProvider,
      { isReadonly: true },
    );
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse('slow:/main.glsl'));
    await readsAs(document, '2134900991');
    answer();
    await readsAs(document, 'unorm4x8');
    registration.dispose();
  });
});
