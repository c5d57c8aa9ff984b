import { codeOf, snapshotOfCode } from '../../../src/features/function/code';
import { functionAt, moduleAt } from '../../../src/features/function/find';
import { printGiven } from '../../../src/features/function/inputText';
import { termsOf } from '../../../src/features/function/outputs';
import { openSide, withTexts, type Side } from '../../../src/features/function/side';
import type { FunctionCode } from '../../../src/protocol/functionCode';
import { languageOf } from '../../../src/syntax/language';
import { lineAt } from '../../../src/syntax/source';

/** One file's code as the editor would send it, with the offset of its `§`. */
export function marked(extension: string, source: string) {
  const id = `file:///work/case.${extension}`;
  const text = source.replace('§', '');
  const code = codeOf({ id, text, language: languageOf('', id)!, includes: new Map(), layouts: {} });
  return { code, at: source.indexOf('§') };
}

export function openedAt(code: FunctionCode, at: number): Side {
  const sent = JSON.parse(JSON.stringify(code));
  return openSide(sent, functionAt(moduleAt(snapshotOfCode(sent), at)!, at)!, {});
}

/** The function at `§`, with these texts typed into its inputs. */
export function opened(extension: string, source: string, texts: Record<string, string> = {}): Side {
  const { code, at } = marked(extension, source);
  return withTexts(openedAt(code, at), texts, {});
}

export function numbersOf({ run }: Side) {
  return run!.outputs.flatMap(({ value }) => termsOf(value).map((term) => term.value!));
}

export function resultsOf({ run }: Side) {
  const print = (value: Parameters<typeof termsOf>[0]) => termsOf(value).map((term) => term.value);
  return Object.fromEntries(run!.outputs.map(({ name, value }) => [name, print(value).join()]));
}

export function inputsOf({ run }: Side) {
  return Object.fromEntries(run!.inputs.map(({ input, given }) => [input.name, printGiven(given)]));
}

/** The reason, and the line that it names. */
export function stopOf({ run, newStop }: Side) {
  const { reason, site } = (newStop ?? run!.stop)!;
  const { start, end } = lineAt(site.file.text, site.start);
  return [reason, site.file.text.slice(start, end).trim()];
}
