import type { Token } from '../../syntax/cursor';
import type { Span } from '../../syntax/language';
import { LIMITS } from '../../syntax/limits';
import { isHot, Sign, type Unit } from '../../syntax/outline';
import { hashName } from '../../syntax/scanner';
import type { FunctionNode } from '../../syntax/tree';
import { walkOrigins, type Origin } from '../values/origin';
import { mayHoldPacking } from './hot';
import type { Module } from './module';

/** How far a constant is followed from one unit to the next, and through how many units for one hover. */
const FOLLOWED = { rounds: 6, unitsForHover: 40 };

/** Work that pauses after each function, so that the editor can answer a hover in between. */
export type Steps<Result = void> = Generator<void, Result, void>;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

function isAffordable({ budget }: Module): boolean {
  if (budget.work <= LIMITS.work) return true;
  budget.note = `Lenses and diagnostics stop after ${LIMITS.work.toLocaleString('en')} expressions of packing code in one file.`;
  return false;
}

/** Runs a unit, and those of its functions that are wanted. Running one finds those nested in it. */
function* runFunctions(module: Module, unit: Unit, wanted: (node: FunctionNode) => boolean): Steps {
  if (!isAffordable(module)) return;
  const { functions } = module.run(unit);
  yield;
  for (let index = 0; index < functions.length; index++) {
    if (!wanted(functions[index].node) || !isAffordable(module)) continue;
    module.resultOf(functions[index]);
    yield;
  }
}

/** Runs the code around a cursor. Each hover has a full share of work. */
export function runAround(module: Module, offset: number): void {
  module.budget.work = 0;
  finish(runFunctions(module, module.unitAt(offset), ({ start, end }) => start <= offset && offset <= end));
}

/** Faster than the set alone, as nearly every name is not in it. */
function hashTest(hashes: ReadonlySet<number>): (hash: number) => boolean {
  let filter = 0;
  for (const hash of hashes) filter |= 1 << hash;
  return (hash) => ((filter >> hash) & 1) === 1 && hashes.has(hash);
}

function* runMentions(module: Module, names: ReadonlySet<string>, most: number): Steps {
  const hashes = [...names].map(hashName);
  const isWanted = hashTest(new Set(hashes));
  const mentions = ({ text }: Token): boolean => names.has(text);
  for (const unit of module.outline.units) {
    if (!(hashes.length === 1 ? unit.names.includes(hashes[0]) : unit.names.some(isWanted))) continue;
    if (most-- <= 0) return;
    yield* runFunctions(module, unit, (node) => module.tokensIn(node).some(mentions));
  }
}

/** Runs the code that uses the names under which `matters` constants leave their units. */
function* follow(
  module: Module,
  matters: (origin: Origin) => boolean,
  most: number,
  firstExport: number = 0,
): Steps {
  const followed = new Set<string>();
  for (let round = 0, next = firstExport; round < FOLLOWED.rounds; round++) {
    const names = new Set<string>();
    for (; next < module.exports.length; next++) {
      const { name, origins } = module.exports[next];
      if (!followed.has(name) && origins.some(matters)) names.add(name);
    }
    if (!names.size) return;
    for (const name of names) followed.add(name);
    yield* runMentions(module, names, most);
  }
}

/** The origins that a constant was copied or built from, and itself. */
function reaches(start: Origin, targets: ReadonlySet<Origin>, depth: number = 0): boolean {
  let found = false;
  walkOrigins(start, (origin) => {
    found ||=
      targets.has(origin) ||
      (depth < 4 && origin.parts.some((part) => reaches(part.origin, targets, depth + 1)));
    return !found;
  });
  return found;
}

/** Finds out where one constant ends up. */
export function followOrigin(module: Module, target: Origin): void {
  // A mask that has no name is used where it stands.
  if (target.mask && !target.names.length) return;
  const targets = new Set<Origin>();
  walkOrigins(target, (origin) => targets.add(origin).size < 8);
  const matters = (origin: Origin): boolean => reaches(origin, targets);
  // Nothing that was exported before a constant's own unit ran can hold it.
  const own = [...targets].filter((origin) => origin.module === module);
  const firstExport = Math.min(...own.map(({ span }) => module.run(module.unitAt(span.start)).firstExport));
  finish(follow(module, matters, FOLLOWED.unitsForHover, firstExport));
  for (const string of module.strings.values()) {
    const shader =
      string.holes.some((hole) => hole.kind === 'scalar' && hole.origin && matters(hole.origin)) &&
      string.shader();
    if (shader) finish(runAll(shader, true));
  }
}

/** In names. A helper is a short function that packs, and a short caller is run for one call to it. */
const SHORT = { helper: 180, caller: 60 };

/** Near the square or the cube of 255. */
const PLACE_VALUE = /\b(?:65\d{3}|16\d{6,7})(?!\d)/;

/** One call to a helper can matter only if it is given constants, or its word is printed or stored. */
function usesOneCall(text: string): boolean {
  return /[(,]\s*-?\d[\w.]*\s*[,)]|toString|BigInt|Store|\]\s*=[^=]|\([A-Zk][A-Z]/.test(text);
}

/** Runs functions that pack only through helpers, as in `bits(p, 0, 8)` and `bits(p, 8, 9)`. */
function* runCallers(module: Module): Steps {
  const helpers = new Set<number>();
  for (const { outline } of module.visibleModules()) {
    for (const { signs, names, declares } of outline.units) {
      if (isHot(signs & ~Sign.Word) && names.length < SHORT.helper && names.length > 4)
        for (const hash of declares) helpers.add(hash);
    }
  }
  // A named place value or scale can make a fault of code that has no other sign of packing.
  const constants = module.outline.units.filter(({ names }) => names.length <= 5);
  const declaredBy = (units: Unit[]): Set<number> => new Set(units.flatMap(({ declares }) => declares));
  const places = declaredBy(
    constants.filter((unit) => unit.signs & Sign.Word && PLACE_VALUE.test(module.textOf(unit))),
  );
  const scales = declaredBy(
    constants.filter(({ signs }) => signs & (Sign.Scale | Sign.Packing) && !(signs & Sign.Shift)),
  );
  if (!helpers.size && !places.size && !scales.size) return;
  const isHelper = hashTest(helpers);
  for (const unit of module.outline.units) {
    if (isHot(unit.signs)) continue;
    let calls = 0;
    for (const hash of unit.names) if (isHelper(hash) && !unit.declares.includes(hash)) calls++;
    const masks = (unit.signs & Sign.Mask) !== 0 && unit.names.length < SHORT.caller;
    const usesConstant =
      (masks || places.size > 0) &&
      unit.names.some((hash) => places.has(hash) || (masks && scales.has(hash)));
    if (!usesConstant && calls < (unit.names.length < SHORT.caller ? 1 : 2)) continue;
    if (usesConstant || calls > 1 || usesOneCall(module.textOf(unit)))
      yield* runFunctions(module, unit, () => true);
  }
}

/** A word that nothing has explained yet. */
function isUnexplained({ bitwise, readings, mask, use, value }: Origin): boolean {
  return bitwise && !readings.length && !mask && !use && !(value && Math.abs(value.max) < 256);
}

/** Runs all code that may pack or unpack, or with `everyUnit` all code. Gives the module and its shaders. */
export function* runAll(module: Module, everyUnit: boolean = false): Steps<Module[]> {
  const annotated = (span: Span): boolean =>
    module.annotations.all.length > 0 && module.annotations.on(span).length > 0;
  for (const unit of module.outline.units) {
    if (!isHot(unit.signs) && !everyUnit && !annotated(unit)) continue;
    const whole = everyUnit || unit.names.length < SHORT.caller;
    yield* runFunctions(module, unit, (node) => whole || module.measure(node).hot || annotated(node));
  }
  yield* runCallers(module);
  yield* follow(module, isUnexplained, Infinity);
  const modules = [module];
  for (const string of module.strings.values()) {
    const filled = string.holes.some((hole) => hole.kind === 'scalar' && hole.origin?.bitwise);
    const shader = (filled || mayHoldPacking(module.textOf(string.node))) && string.shader();
    if (shader) modules.push(...(yield* runAll(shader, filled)));
  }
  return modules;
}
