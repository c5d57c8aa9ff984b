import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { activate, closeEditors, until, writeFile } from '../support/editor';

const FAULTY = 'uint f(uint p) { return (p >> 28) & 0xF0u; }\n';

const problems = (uri: vscode.Uri) =>
  vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'Shader Bits').length;

const showsProblems = (uri: vscode.Uri, count: number) =>
  until(() => problems(uri) === count, `${count} problems in ${uri.toString()}`);

let laterFiles = 0;

/** Documents are analysed in the order they open, so a later one's problem shows that the rest had their turn. */
async function settle() {
  // It is not shown, since the gutter's original goes when its editor is hidden.
  const later = await writeFile(`later${laterFiles++}.glsl`, FAULTY);
  await vscode.workspace.openTextDocument(later);
  await showsProblems(later, 1);
}

const diff = (original: vscode.Uri, modified: vscode.Uri) =>
  vscode.commands.executeCommand('vscode.diff', original, modified, 'diff', { preview: false });

function readOnlyFiles(scheme: string) {
  const refuse = () => {
    throw vscode.FileSystemError.NoPermissions();
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => new vscode.Disposable(() => undefined),
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: FAULTY.length }),
    readFile: () => Buffer.from(FAULTY),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(scheme, provider, { isReadonly: true });
}

function providedText(scheme: string) {
  return vscode.workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: () => FAULTY,
  });
}

/** Each scheme, served in the way that its extension serves it. */
const SOURCE_CONTROLS = { perforce: providedText, svn: readOnlyFiles, pr: readOnlyFiles };

describe('diagnostics in diffs', () => {
  let providers: vscode.Disposable[];
  before(async () => {
    await activate();
    providers = Object.entries(SOURCE_CONTROLS).map(([scheme, serve]) => serve(scheme));
  });
  after(() => vscode.Disposable.from(...providers).dispose());
  afterEach(closeEditors);

  const revisionOf = (file: vscode.Uri, scheme: string) =>
    vscode.Uri.from({ scheme, path: file.path, query: 'rev=1' });

  for (const scheme of Object.keys(SOURCE_CONTROLS)) {
    it(`are listed once in a diff against ${scheme}:`, async () => {
      const file = await writeFile(`${scheme}.glsl`, FAULTY);
      const original = revisionOf(file, scheme);
      await diff(original, file);
      await settle();
      assert.deepEqual([problems(original), problems(file)], [0, 1]);
    });
  }

  it('spare the original that the gutter is compared with', async () => {
    const file = await writeFile('gutter.glsl', FAULTY);
    const original = revisionOf(file, 'perforce');
    const control = vscode.scm.createSourceControl('perforce', 'Perforce');
    control.quickDiffProvider = {
      provideOriginalResource: (uri) => (uri.path === file.path ? original : undefined),
    };
    try {
      await vscode.window.showTextDocument(file, { preview: false });
      await until(
        () => vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === original.toString()),
        'the original',
      );
      await settle();
      assert.deepEqual([problems(original), problems(file)], [0, 1]);
    } finally {
      control.dispose();
    }
  });

  it('spare an original that is a file, until it has a tab of its own', async () => {
    const [original, file] = [await writeFile('base.glsl', FAULTY), await writeFile('mine.glsl', FAULTY)];
    await diff(original, file);
    await settle();
    assert.deepEqual([problems(original), problems(file)], [0, 1]);
    await vscode.window.showTextDocument(original, { preview: false });
    await showsProblems(original, 1);
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    await showsProblems(original, 0);
  });

  it('are listed for a read-only document in a tab of its own', async () => {
    const revision = vscode.Uri.parse('svn:/trunk/alone.glsl');
    await vscode.window.showTextDocument(revision);
    await showsProblems(revision, 1);
  });
});
