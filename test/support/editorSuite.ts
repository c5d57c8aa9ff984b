import { format } from 'node:util';
import Mocha from 'mocha';
import { resetEditor } from './editor';
import { runMocha, type MochaOptions, type Tally } from './mocha';

/** Runs inside the extension host. Each file finds the editor as it was at the start. */
export default function editorSuite(
  files: Record<string, () => unknown>,
  options: MochaOptions,
): Promise<Tally> {
  // The extension host passes console arguments on without applying the reporter's format strings.
  Mocha.reporters.Base.consoleLog = (...args: unknown[]) => console.log(format(...args));
  const isolated = Object.entries(files).map(([file, load]) => [
    file,
    () => {
      load();
      after(resetEditor);
    },
  ]);
  return runMocha(Object.fromEntries(isolated), options);
}
