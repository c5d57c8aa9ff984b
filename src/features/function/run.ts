import type { Statement } from '../../program/operations';
import { whyUnknown } from '../../run/compute';
import { OutOfSteps } from '../../run/limits';
import { findCell } from '../../run/machine';
import { gapIn, snapshotOf } from '../../run/snapshot';
import type { Origin } from '../../run/terms';
import type { Snapshot } from '../../run/trace';
import type { Cell, Value } from '../../run/values';
import { printCount } from '../../codec/print';
import { LimitError } from '../../syntax/limits';
import { contains, type Site } from '../../syntax/source';
import type { UserFunction } from './find';
import type { Filled, GivenOf } from './inputs';
import { FunctionMachine, stepLimitOf, type Watched } from './machine';
import { outputsOf, type Output } from './outputs';

/** `reason` completes "Running stops here: …". */
export interface Stop extends Pick<Origin, 'reason' | 'site'> {
  /** It ran out of steps, as an endless loop does. */
  readonly endless?: boolean;
}

export interface Outcome {
  /** One for each parameter. A pointer's first content is in `watched`. */
  readonly args: readonly Value[];
  /** The memory behind pointer parameters, and the globals, with what each held at first. */
  readonly watched: readonly Watched[];
  readonly outputs: readonly Output[];
  /** Why there are no outputs, or why one has no value. */
  readonly stop?: Stop;
}

/** Calls a machine's function once. */
export function callWith(machine: FunctionMachine): Outcome {
  const { routine } = machine.fn;
  const { watched } = machine;
  let args: Value[] = [];
  const stopped = (stop: Stop): Outcome => ({ args, watched, outputs: [], stop });
  try {
    args = routine.body().parameters.flatMap((parameter, index) => {
      const value = machine.argument(parameter, index);
      const rest = parameter.rest && value.kind === 'pointer' && machine.read(value.cell);
      return rest && rest.kind === 'aggregate' ? rest.parts : value;
    });
    // Run as a callee, a function's dead branches are not traced and its call is not recorded.
    machine.frame = { site: routine.site };
    const returned = machine.call(routine, args, routine.site);
    const { undecided, halted, state, skippedHandlers } = machine;
    // Past a test with no answer, the path that throws or halts may be the real one.
    if (undecided && (halted || skippedHandlers)) return stopped(whyUnknown(undecided));
    if (state.ended) return stopped(halted!);
    const outputs = outputsOf(machine, returned);
    return { args, watched, outputs };
  } catch (error) {
    if (error instanceof LimitError)
      return stopped({ reason: error.message.slice(0, -1), site: routine.site });
    if (!(error instanceof OutOfSteps)) throw error;
    const reason = `${routine.name} has not ended after ${printCount(stepLimitOf(machine.fn))} steps`;
    return stopped({ reason, site: routine.site, endless: true });
  }
}

/** An outcome whose outputs all have values, or that says why some are left out. */
export function settled(outcome: Outcome): Outcome {
  const gaps = outcome.outputs.map(({ value }) => gapIn(value));
  const outputs = outcome.outputs.filter((_, index) => !gaps[index]);
  return { ...outcome, outputs, stop: outcome.stop ?? gaps.find(Boolean) };
}

export interface Local {
  readonly name: string;
  readonly site: Site;
  /** The last that it was given. */
  readonly value: Snapshot;
}

/** Also keeps what the function's own variables held, and which loops are running. */
class WatchingMachine extends FunctionMachine {
  readonly locals = new Map<Site, { readonly name: string; readonly value: Value }>();
  /** The outermost first, each with the step at which it began. */
  readonly loops: { readonly site: Site; readonly since: number }[] = [];

  private note({ name, site, lifetime }: Cell, value: Value): void {
    const { routine } = this.fn;
    if (!name || lifetime !== 'local' || site.file !== routine.site.file || !contains(routine.site, site))
      return;
    let calls = 0;
    for (let { frame } = this; frame; frame = frame.caller) calls += Number(frame.callee === routine);
    if (calls === 1) this.locals.set(site, { name, value });
  }

  override write(cell: Cell, value: Value): void {
    super.write(cell, value);
    this.note(cell, value);
  }

  override execute(statements: readonly Statement[]): void {
    for (const statement of statements) {
      if (this.state.ended) return;
      if (statement.op === 'loop') this.loops.push({ site: statement.site, since: this.steps });
      super.execute([statement]);
      if (statement.op === 'loop') this.loops.pop();
      const cell =
        statement.op === 'declare' && !this.state.ended && findCell(statement.variable, this.scope);
      if (cell) this.note(cell, this.read(cell));
    }
  }
}

/** One run of a function on the CPU, with all that the inspector shows of it. */
export interface Run extends Outcome {
  readonly fn: UserFunction;
  readonly givenOf: GivenOf;
  readonly inputs: readonly Filled[];
  /** The globals that are taken to hold what their declarations give them. */
  readonly assumed: readonly string[];
  /** In the order of their declarations. */
  readonly locals: readonly Local[];
}

export function runFunction(fn: UserFunction, givenOf: GivenOf): Run {
  const machine = new WatchingMachine(fn, givenOf);
  const outcome = settled(callWith(machine));
  const { steps, loops } = machine;
  machine.exactSince = undefined;
  const locals = [...machine.locals]
    .map(([site, { name, value }]) => ({ name, site, value: snapshotOf(machine, value, site) }))
    .sort((a, b) => a.site.start - b.site.start);
  const loop = outcome.stop?.endless && loops.findLast(({ since }) => since < steps / 2);
  const reason = `this loop has not ended after ${printCount(stepLimitOf(fn))} steps`;
  const stop = loop ? { reason, site: loop.site, endless: true } : outcome.stop;
  return {
    ...outcome,
    fn,
    givenOf,
    inputs: [...machine.inputs.values()],
    assumed: [...machine.assumed],
    locals,
    stop,
  };
}
