import { variablesOf } from '../program/effects';
import type { Variable } from '../program/operations';
import type { Type } from '../program/types';
import { U32, U64, type ScalarType } from '../syntax/scalarType';
import { callWith, type Argument } from './calls';
import { braced, bracketed, called, type Code } from './code';
import { cast } from './conversions';
import { FunctionPrinter } from './functionPrinter';
import { load, partAt, store, typeAt, type Location, type Root } from './locations';
import { declareVar } from './places';
import type { Printer } from './printer';
import { isWide, scalarName } from './shader';
import { Translation, type Request, type Slot, type Stop } from './translation';

/** A compute shader that calls a function once. */
export interface Translated {
  /**
   * It reads the scalars of the inputs from binding 0, and writes a status and then those of the outputs to
   * binding 1. Each takes a word, but a 64-bit integer takes two. A half is held as an f32.
   */
  readonly code: string;
  /** The status is 0, or `STOPPED` plus an index into these. */
  readonly stops: readonly Stop[];
}

const BUFFERS = [
  '@group(0) @binding(0) var<storage> inputs: array<u32>;',
  '@group(0) @binding(1) var<storage, read_write> outputs: array<u32>;',
];

export function wordsIn(type: ScalarType): number {
  return isWide(type) ? 2 : 1;
}

function fromWords(printer: Printer, at: number, type: ScalarType): Code {
  const word = (index: number): Code => ({ text: `inputs[${index}]`, type: U32 });
  if (isWide(type)) return called('vec2u', [word(at), word(at + 1)], U64);
  return type.kind === 'float'
    ? called(`bitcast<${scalarName(type)}>`, [word(at)], type)
    : cast(printer, word(at), type);
}

function toWords(printer: Printer, value: Code): string[] {
  if (isWide(value.type)) return ['x', 'y'].map((lane) => `${bracketed(value)}.${lane}`);
  return [value.type.kind === 'float' ? `bitcast<u32>(${value.text})` : cast(printer, value, U32).text];
}

/** Declares a variable for each parameter, or for what it points to. */
function declareArguments(printer: Printer, roots: Map<Variable | undefined, Root>): Argument[] {
  const { routine, inputs, outputs, pointees } = printer.translation.request;
  const held = new Map<Variable, Type>();
  for (const [index, { variable }] of routine.body().parameters.entries()) {
    const type = pointees.get(index) ?? variable.type;
    held.set(variable, type);
    // A buffer that is never touched still needs an element.
    if (type.kind === 'array') printer.shader.makeRoom(type, [0], false);
  }
  for (const { holder, keys } of [...inputs, ...outputs])
    if (holder) printer.shader.makeRoom(held.get(holder) ?? holder.type, keys, !held.has(holder));
  // A sampler or the like is no obstacle unless it is used.
  const needed = [...held].filter(
    ([variable, type]) => variablesOf(routine).used.has(variable) || printer.shader.canHold(type),
  );
  return needed.map(([variable, type]) => {
    const { root } = declareVar(printer, variable.name, type);
    const whole = { root, steps: [] };
    roots.set(variable, root);
    if (variable.type.kind !== 'pointer') return { variable, code: root.code };
    return { variable, target: type === variable.type.target ? whole : partAt(whole, 0) };
  });
}

function printMain(printer: Printer): void {
  const { translation } = printer;
  const { request } = translation;
  const { routine } = request;
  const { site } = routine;
  const roots = new Map<Variable | undefined, Root>();
  const args = declareArguments(printer, roots);
  const locationOf = ({ holder, keys }: Slot): Location => {
    const root = roots.get(holder) ?? translation.globalRoot(holder!);
    return keys.reduce((whole: Location, key) => partAt(whole, key), { root, steps: [] });
  };
  // A pipeline has only the bindings that its shader uses.
  if (!request.inputs.length) printer.lines.push('_ = inputs[0];');
  let next = 0;
  for (const slot of request.inputs) {
    const location = locationOf(slot);
    const type = typeAt(location) as ScalarType;
    store(printer, location, fromWords(printer, next, type), site);
    next += wordsIn(type);
  }
  const returns = request.outputs.some(({ holder }) => !holder);
  const result = callWith(printer, routine, args, returns);
  const returned = result && ('root' in result ? load(printer, result, site) : result);
  if (returned)
    roots.set(undefined, { code: returned.settled ? returned : printer.named(returned, 'result') });
  next = 1;
  for (const slot of request.outputs)
    for (const word of toWords(printer, load(printer, locationOf(slot), site)))
      printer.lines.push(`outputs[${next++}] = ${word};`);
  const mayStop = printer.shader.uses('stoppedAt');
  printer.lines.push(`outputs[0] = ${mayStop ? 'stoppedAt' : '0u'};`);
}

/** Prints a function of a C-like language, and all that it calls, as WGSL. Throws an `Untranslatable`. */
export function translate(request: Request): Translated {
  const translation = new Translation(request);
  const { shader, stops } = translation;
  const printer = new FunctionPrinter(translation);
  printMain(printer);
  shader.functions.push(
    [...BUFFERS, '', '@compute @workgroup_size(1)', ...braced('fn main()', printer.lines)].join('\n'),
  );
  return { code: shader.text(), stops };
}
