import { name, publisher } from '../../package.json';
import type { EditorOptions } from '../../scripts/lib/editor';

/** Each test file here gets a clean editor with the package installed. These need more. */
export const EDITORS: Record<string, EditorOptions> = {
  'untrusted.test.ts': { untrusted: true, settings: { 'security.workspace.trust.startupPrompt': 'never' } },
  'webHost.test.ts': {
    settings: { 'remote.extensionKind': { [`${publisher}.${name}`]: ['web'] }, 'extensions.webWorker': true },
  },
};
