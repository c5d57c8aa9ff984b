import type { FunctionCode, SavedSide } from '../../protocol/functionCode';
import type { Snapshot } from '../../run/trace';
import { termsOf } from './outputs';
import { snapshotOfCode } from './code';
import { functionAgain, type UserFunction } from './find';
import { partName, type Given, type GivenOf, type Input } from './inputs';
import { printGiven, readInput, type Entry, type ReadingContext } from './inputText';
import { runFunction, type Run, type Stop } from './run';
import type { Shape } from './scriptShapes';
import { inputLayout } from './words';

type Texts = SavedSide['texts'];
type Named = ReadingContext['named'];

/** A function as one version of its file has it. */
export interface Version {
  readonly code: FunctionCode;
  readonly fn: UserFunction;
}

/** A function that is open: what was typed for it, and the run that is shown. */
export interface Side extends SavedSide {
  /** The last version of its file in which it was found, which `at` refers to. */
  readonly latest?: Version;
  /** Its file has been read, and no longer has it. */
  readonly isGone?: boolean;
  /** The version that `run` is of. While the latest can't be run, it is the last that could. */
  readonly shown?: Version;
  readonly run?: Run;
  /** Why the latest version gives no result, if an earlier one stands in for it. */
  readonly newStop?: Stop;
}

export function isStale({ isGone, latest, shown }: Side): boolean {
  return isGone === true || latest !== shown;
}

export function entryOf(fn: UserFunction, input: Input, text: string, named: Named): Entry {
  return readInput(input, text, { named, layout: inputLayout(fn, input)?.layout });
}

export function textOfInput(texts: Texts, { id }: Input): string | undefined {
  return Object.hasOwn(texts, id) ? texts[id] : undefined;
}

/** What was typed for all inputs but one. */
export function typedBesides({ texts }: Side, { id }: Input): [string, string][] {
  return Object.entries(texts).filter(([key]) => key !== id);
}

function givenBy(fn: UserFunction, texts: Texts, named: Named): GivenOf {
  const known = new Map<string, Given>();
  return (input) => {
    const text = textOfInput(texts, input);
    if (!known.has(input.id))
      known.set(
        input.id,
        (text !== undefined && entryOf(fn, input, text, named).choices.at(0)?.given) || input.usual,
      );
    return known.get(input.id)!;
  };
}

/** Large whole numbers are written in hex, which can be read in only one way. */
export function textOfGiven(given: Given): string {
  const isWord = (lane: Given['lanes'][number]): boolean => lane > (given.type.kind === 'int' ? 255 : 0xffff);
  return printGiven(
    given,
    given.lanes.some(isWord) &&
      given.lanes.every((lane) => lane >= 0) &&
      (given.type.kind === 'int' || given.type.width === 64),
  );
}

function passedTexts(id: string, value: Snapshot): [string, string][] {
  const terms = termsOf(value);
  const lanes = terms.flatMap((term) => term.value ?? []);
  const isKnown = terms.length > 0 && lanes.length === terms.length;
  const whole: [string, string][] = isKnown ? [[id, textOfGiven({ type: terms[0].type, lanes })]] : [];
  // A pointer to one value is taken for a buffer that begins with it.
  const first: [string, string][] = whole.map(([, text]) => [partName(id, 0), text]);
  if (value.kind !== 'list') return [...whole, ...first];
  const { parts, names } = value;
  const inner = (name: string): [string, string][] =>
    parts.flatMap((part, index) => passedTexts(partName(name, names?.[index] ?? index), part));
  return names ? [...inner(id), ...inner(partName(id, 0))] : [...first, ...inner(id), ...whole];
}

function shapeTexts(id: string, shape: Shape): [string, string][] {
  if (!(shape instanceof Map)) return [[id, textOfGiven(shape)]];
  return [...shape].flatMap(([key, part]) => shapeTexts(partName(id, key), part));
}

/** What a call's constant arguments fill the inputs with. */
function textsOfCall({ routine, passed, shapes }: UserFunction): Texts {
  const entries = (passed ?? []).flatMap((value, index) => {
    const id = routine.body().parameters.at(index)?.variable.name || `argument ${index + 1}`;
    const shape = shapes?.at(index);
    return shapes ? (shape ? shapeTexts(id, shape) : []) : passedTexts(id, value);
  });
  return Object.fromEntries(entries);
}

/** Runs the latest version. If that gives nothing, and the one on show still does, that one is kept. */
export function rerun(side: Side, named: Named): Side {
  const { latest, shown, texts } = side;
  if (!latest) return side;
  const runOf = ({ fn }: Version): Run => runFunction(fn, givenBy(fn, texts, named));
  const run = runOf(latest);
  const failed = run.stop !== undefined || !run.outputs.length;
  const earlier = failed && shown && shown !== latest ? runOf(shown) : undefined;
  return earlier?.outputs.length && !earlier.stop
    ? { ...side, run: earlier, newStop: run.stop }
    : { ...side, run, shown: latest, newStop: undefined };
}

export function withTexts(side: Side, texts: Texts, named: Named): Side {
  return rerun({ ...side, texts: { ...side.texts, ...texts } }, named);
}

/** Allows the function as many steps as the analysis does, until its code changes. */
export function waitedFor(side: Side, named: Named): Side {
  const { latest } = side;
  return rerun({ ...side, latest: latest && { ...latest, fn: { ...latest.fn, isWaitedFor: true } } }, named);
}

export function openSide(code: FunctionCode, fn: UserFunction, named: Named): Side {
  const place = { uri: code.files[0].id, at: fn.at, name: fn.routine.name };
  return rerun({ ...place, texts: textsOfCall(fn), latest: { code, fn } }, named);
}

/** The side after its file has changed. Arguments that were edited in the call fill their inputs again. */
export function withCode(side: Side, code: FunctionCode, named: Named): Side {
  const { latest } = side;
  if (code.files[0].id !== side.uri) return side;
  if (JSON.stringify(code) === JSON.stringify(latest?.code))
    return side.isGone ? { ...side, isGone: false } : side;
  const fn = functionAgain(side, (latest?.code ?? code).files[0].text, snapshotOfCode(code));
  if (!fn) return { ...side, isGone: true };
  const before = textsOfCall(latest?.fn ?? fn);
  const edited = Object.entries(textsOfCall(fn)).filter(([id, text]) => before[id] !== text);
  const found = { ...side, at: fn.at, name: fn.routine.name, latest: { code, fn }, isGone: false };
  return withTexts(found, Object.fromEntries(edited), named);
}
