import { existsSync } from 'node:fs';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { whyUnreadable, type EditorSetting } from '../workspace/files';
import { entriesOf } from '../workspace/settings';
import { readText } from './disk';
import type { Messages } from './messages';

const SETTINGS_FILE = '.vscode/settings.json';

/** The editor takes `"a.b": 1` and `"a": { "b": 1 }` alike. */
function valueIn(settings: unknown, name: string): unknown {
  return entriesOf(settings)
    .map(([key, value]) =>
      key === name
        ? value
        : name.startsWith(`${key}.`)
          ? valueIn(value, name.slice(key.length + 1))
          : undefined,
    )
    .findLast((value) => value !== undefined);
}

/** The workspace's settings. As in the editor, those that can be read from a damaged file still hold. */
export async function readSettingsFile(messages: Messages): Promise<EditorSetting> {
  if (!existsSync(SETTINGS_FILE)) return () => undefined;
  const text = await readText(SETTINGS_FILE).catch((error) => {
    messages.note(SETTINGS_FILE, whyUnreadable(error));
    return '';
  });
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const { error, offset } of errors.slice(0, 1)) {
    const line = text.slice(0, offset).split('\n').length;
    const what = printParseErrorCode(error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    messages.note(SETTINGS_FILE, `Line ${line} is not JSON (${what}), so some settings may be missed.`);
  }
  return (name) => valueIn(settings, name);
}
