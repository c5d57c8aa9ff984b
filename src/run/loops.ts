import { effectsOf, type Effects } from '../program/effects';
import type { LoopStatement, SwitchStatement } from '../program/operations';
import { BOOL } from '../syntax/scalarType';
import { implicitAt } from '../syntax/source';
import { RUN_LIMITS } from './limits';
import { findCell, type Machine, type Path } from './machine';
import type { State } from './state';
import type { Term } from './terms';
import { NOTHING, type Cell, type Value } from './values';

/** The share of the allowed passes that a loop takes when its own count can't be foreseen. */
const UNFORESEEN_PASSES = 8;
const loopEffects = new WeakMap<LoopStatement, { readonly all: Effects; readonly foreseeable: boolean }>();

function effectsOfLoop(loop: LoopStatement): { readonly all: Effects; readonly foreseeable: boolean } {
  if (!loopEffects.has(loop)) {
    const control = effectsOf(loop.test ? [loop.test, ...loop.step] : []);
    const { changed } = effectsOf(loop.body);
    const foreseeable =
      control.changed.size > 0 && ![...control.used].some((variable) => changed.has(variable));
    loopEffects.set(loop, { all: effectsOf([loop]), foreseeable });
  }
  return loopEffects.get(loop)!;
}

function testOf(machine: Machine, { test, site }: LoopStatement): Term {
  if (!test) return machine.supplied(1n, BOOL, site);
  const term = machine.scalar(machine.evaluate(test), BOOL, test.site);
  machine.use(term, implicitAt(test.site), { how: 'test' });
  return term;
}

function runPass(machine: Machine, { body, step, label, site }: LoopStatement): void {
  const mark = machine.mark();
  machine.execute(body);
  machine.land(mark, 'continue', label, site);
  machine.execute(step);
}

/** How many passes a loop makes, found by running its test and step alone. Undefined if more than `most`. */
function countPasses(machine: Machine, loop: LoopStatement, most: number): number | undefined {
  const undo = machine.checkpoint();
  let count = 0;
  let goesOn: boolean | undefined = true;
  for (; count <= most; count++) {
    if (count > 0 || !loop.testsLast) goesOn = machine.answerTo(testOf(machine, loop));
    if (!goesOn) break;
    machine.execute(loop.step);
  }
  undo();
  return goesOn === false ? count : undefined;
}

/** Runs passes while the test has an answer and `allows` agrees, and says whether the loop ended. */
function unroll(machine: Machine, loop: LoopStatement, allows: (pass: number) => boolean): boolean {
  for (let pass = 0; !machine.state.ended; pass++) {
    const test = pass === 0 && loop.testsLast ? true : machine.answerTo(testOf(machine, loop));
    if (test === false) break;
    if (!test || !allows(pass)) return false;
    machine.charge(1);
    runPass(machine, loop);
  }
  return true;
}

/** Follows each pass of a short loop. If it is not short after all, nothing has happened. */
function tryUnrolling(machine: Machine, loop: LoopStatement): boolean {
  const { passes, jumps } = machine;
  const { all, foreseeable } = effectsOfLoop(loop);
  const room = all.packs ? RUN_LIMITS.packingLoopSize : RUN_LIMITS.loopSize;
  const most = Math.floor(Math.min(RUN_LIMITS.passes, room / all.size) / passes);
  if (machine.followedSteps >= RUN_LIMITS.followedSteps || (!foreseeable && most < 2)) return false;
  const count = foreseeable ? countPasses(machine, loop, most) : UNFORESEEN_PASSES;
  if (count === undefined || count === 0) return false;
  const undo = machine.checkpoint();
  const pending = jumps.length;
  machine.passes = passes * count;
  const ended = unroll(machine, loop, (pass) => pass < most && (foreseeable || jumps.length === pending));
  machine.passes = passes;
  if (!ended) undo();
  return ended;
}

/** Tells an unknown value that stands for every pass what one pass leaves for the next. */
function carry(standIn: Value, next: Value): void {
  if (standIn === next) return;
  if (standIn.kind === 'term' && next.kind === 'term' && standIn.candidates?.length)
    (standIn.candidates as Term[]).push(next);
  else if (standIn.kind === 'unknown')
    for (const scalar of standIn.secret.scalars?.values() ?? []) carry(scalar, next);
  else if (standIn.kind === 'aggregate' && next.kind === 'aggregate')
    standIn.parts.forEach((part, index) => carry(part, next.parts[index] ?? part));
}

/** Leaves the loop where its test fails, and says whether any path goes on. */
function mayGoOn(machine: Machine, loop: LoopStatement): boolean {
  const test = testOf(machine, loop);
  const answer = machine.answerTo(test);
  if (answer === undefined)
    machine.jumps.push({ op: 'break', label: loop.label, state: machine.split(test, true), value: NOTHING });
  else if (!answer) {
    if (!loop.testsLast) machine.explain(test, true, () => runPass(machine, loop));
    machine.jump('break', loop.label);
  }
  return answer !== false;
}

/** Makes all that a loop may change unknown, and gives those cells. */
function forgetChanged(machine: Machine, loop: LoopStatement): Set<Cell> {
  const { changed, declared, indirect } = effectsOfLoop(loop).all;
  const cause = { reason: 'the number of passes of this loop is not known', site: loop.site };
  const cells = new Set<Cell>();
  for (const variable of changed) {
    const fresh = declared.has(variable) && variable.storage === 'local';
    const cell = fresh ? findCell(variable, machine.scope) : machine.cellOf(variable);
    if (cell) cells.add(cell);
  }
  if (indirect) {
    for (const cell of machine.state.cells.keys())
      if (cell.addressed || cell.lifetime === 'outer') cells.add(cell);
    machine.state.epoch = { cause, found: new Map() };
  }
  // After an indirect change, every cell that has an alias is among these.
  for (const cell of cells) machine[indirect ? 'blank' : 'forget'](cell, cause, true);
  return cells;
}

/** Runs one pass that stands for them all, with everything that the loop may change unknown. */
function summarise(machine: Machine, loop: LoopStatement): void {
  const cells = [...forgetChanged(machine, loop)];
  const standIns = cells.map((cell) => machine.read(cell));
  const { exposed, followedSteps } = machine;
  const exposedCount = (): number => cells.filter((cell) => exposed.has(cell)).length;
  // An address that gets out in one pass is out from the start of the next, so the pass is then run again.
  for (;;) {
    const before = exposedCount();
    const undo = effectsOfLoop(loop).all.indirect ? machine.checkpoint() : undefined;
    if (loop.testsLast || mayGoOn(machine, loop)) runPass(machine, loop);
    if (loop.testsLast && !machine.state.ended) mayGoOn(machine, loop);
    if (machine.state.ended) break;
    const left = cells.map((cell) => machine.read(cell));
    for (const value of left) machine.escape(value);
    if (!undo || exposedCount() === before) {
      standIns.forEach((standIn, index) => carry(standIn, left[index]));
      break;
    }
    undo();
    machine.followedSteps = followedSteps;
  }
  machine.halt({ reason: 'this loop does not end', site: loop.site });
}

export function runLoop(machine: Machine, loop: LoopStatement): void {
  const mark = machine.mark();
  const ended =
    machine.exactSince === undefined
      ? tryUnrolling(machine, loop)
      : unroll(machine, loop, () => machine.exactSince !== undefined);
  if (!ended) {
    machine.exactSince = undefined;
    summarise(machine, loop);
  }
  machine.land(mark, 'break', loop.label, loop.site);
}

export function runSwitch(machine: Machine, { cases, label }: SwitchStatement): void {
  const mark = machine.mark();
  const site = cases.find(({ tests }) => tests.length)?.tests[0].site ?? machine.frame?.site;
  const entries: State[][] = cases.map(() => []);
  let matched = false;
  for (const [index, { tests }] of cases.entries()) {
    for (const expression of matched ? [] : tests) {
      const test = machine.scalar(machine.evaluate(expression), BOOL, expression.site);
      machine.use(test, implicitAt(test.site), { how: 'test' });
      const answer = machine.answerTo(test);
      if (answer !== false) entries[index].push(answer ? machine.state : machine.split(test, false));
      if ((matched = answer === true)) break;
    }
  }
  const fallback = cases.findIndex(({ isDefault }) => isDefault);
  const rest = machine.state;
  if (!matched && fallback >= 0) entries[fallback].push(rest);
  else if (!matched) machine.jump('break', label);
  machine.state = { ...rest, cells: new Map(), ended: true };
  for (const [index, { body }] of cases.entries()) {
    const paths = [machine.state, ...entries[index]].map((state): Path => ({ state, value: NOTHING }));
    // Without a test there is one path at most, and nothing to place.
    machine.join(paths, site!);
    machine.execute(body);
  }
  machine.land(mark, 'break', label, site!);
}
