import * as vscode from 'vscode';

const SCHEME = 'memory';

export function memoryUri(path: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path });
}

/** A read-only virtual file system, such as a remote repository's. */
export function serveFromMemory(files: Record<string, string>): vscode.Disposable {
  const readFile = (uri: vscode.Uri): Uint8Array => {
    if (!(uri.path in files)) throw vscode.FileSystemError.FileNotFound(uri);
    return Buffer.from(files[uri.path]);
  };
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions();
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    stat: (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: readFile(uri).length }),
    readFile,
    readDirectory: refuse,
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, { isReadonly: true });
}
