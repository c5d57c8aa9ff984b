import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { itWorks } from './features';

describe('the package, in an untrusted workspace', () => {
  before('is not trusted', () => assert.equal(vscode.workspace.isTrusted, false));

  itWorks();
});
