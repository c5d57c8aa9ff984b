import type { CodeFile, FunctionCode, SavedSide } from '../../protocol/functionCode';
import { hashName } from '../../syntax/characters';
import { languageOf, type Language } from '../../syntax/language';
import { indexAt, outline, type Unit } from '../../syntax/outline';
import { Edge } from '../../syntax/unit';
import { extensionOf } from '../../workspace/host';
import { signOf } from '../../workspace/signs';
import { printGiven } from './inputText';
import { lanesOfOutputs } from './outputs';
import { withCode, type Side } from './side';

// An exported page travels to other machines. It carries the code that its function needs, and no file's name.

const LINKING_WORDS = new Set(['import', 'using', 'enable', 'module'].map((word) => hashName(word)));

/** It brings in names, and may give them others. */
function links({ names }: Unit): boolean {
  return LINKING_WORDS.has(names[0]);
}

/** The declarations that the code at an offset of the first file leads to by their names, and all directives. */
function neededUnits(files: readonly (readonly Unit[])[], at: number, name: string): Set<Unit> {
  const all = files.flat();
  const declaring = new Map<number, Unit[]>();
  for (const unit of all)
    for (const hash of links(unit) ? unit.names.slice(1) : [...unit.declares, ...unit.types])
      declaring.set(hash, [...(declaring.get(hash) ?? []), unit]);
  const isFrame = ({ directives, edge, declares }: Unit): boolean =>
    directives.some(({ nested }) => !nested) || edge !== Edge.None || !declares.length;
  const needed = new Set([files[0][indexAt(files[0], at)], ...(declaring.get(hashName(name)) ?? [])]);
  for (const { names } of needed)
    for (const hash of names) for (const unit of declaring.get(hash) ?? []) needed.add(unit);
  return new Set([...needed, ...all.filter((unit) => isFrame(unit) || links(unit))]);
}

/** Line numbers stay, and so do the offsets of the first file. */
function trimmed(code: FunctionCode, at: number, name: string): FunctionCode {
  const own = (code.view?.language ?? code.language) as Language;
  const units = code.files.map(
    ({ id, text }) => outline(text, own === 'script' ? (languageOf('', id) ?? own) : own, signOf).units,
  );
  const needed = neededUnits(units, at, name);
  const files = code.files.map((file, index): CodeFile => {
    const parts = units[index].map((unit) => {
      const text = file.text.slice(unit.start, unit.end);
      return needed.has(unit) ? text : text.replace(/[^\r\n]/g, index ? '' : ' ');
    });
    return { ...file, text: parts.join('') };
  });
  return { ...code, files };
}

function anonymous(code: FunctionCode, prefix: string): FunctionCode {
  const files = code.files.map((file, index) => ({
    ...file,
    id: `${prefix}${index}.${extensionOf(file.id) ?? ''}`,
  }));
  return { ...code, files };
}

function behaviourOf({ run }: Side): string {
  const inputs = run?.inputs.map(({ input, given }) => `${input.id} ${printGiven(given)}`);
  const values = run && lanesOfOutputs(run.outputs).terms.map(({ value }) => `${value}`);
  return JSON.stringify([inputs, values, run?.stop?.reason]);
}

/** The function on show, as a page carries it. If it runs otherwise without the rest of its code, all is kept. */
export function exportedSide(
  side: Side,
  prefix: string,
  named: FunctionCode['layouts'],
): { saved: SavedSide; code: FunctionCode } {
  const { code, fn } = side.shown!;
  const whole = anonymous(code, prefix);
  const saved = { uri: whole.files[0].id, at: fn.at, name: fn.routine.name, texts: side.texts };
  const short = trimmed(whole, saved.at, saved.name);
  return { saved, code: behaviourOf(withCode(saved, short, named)) === behaviourOf(side) ? short : whole };
}
