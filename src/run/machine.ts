import { variablesOf } from '../program/effects';
import type { Expression, Label as JumpLabel, Routine, Statement, Variable } from '../program/operations';
import { UNKNOWN, type Type } from '../program/types';
import { BOOL } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import { Builder } from './builder';
import { merged } from './parts';
import { commonGuard, forked, freshState, guarded, type State } from './state';
import type { Guard, Origin, Term } from './terms';
import type { CallRecord, ListRecord, Snapshot, Trace } from './trace';
import {
  NOTHING,
  partsIn,
  type Cell,
  type Closure,
  type Handle,
  type Pointer,
  type Scope,
  type Unknown,
  type Value,
} from './values';

/** One way through some code, and the value that it ends with. */
export interface Path {
  readonly state: State;
  readonly value: Value;
}

/** A path that has left by `break`, `continue` or `return`, and waits for the code that it jumps to. */
export interface Jump extends Path {
  readonly op: 'break' | 'continue' | 'return';
  readonly label?: JumpLabel;
}

export interface Mark {
  readonly jumps: number;
  readonly guard: Guard | undefined;
}

/** How far back a path is searched for an earlier answer to the same test. */
const REMEMBERED_TESTS = 24;

/** The memory and the paths of a run. `Interpreter` adds the meaning of each operation. */
export abstract class Machine extends Builder {
  state: State = freshState();
  scope: Scope = { cells: new Map(), captured: false };
  readonly jumps: Jump[] = [];
  /** The run begins an invocation, so per-invocation globals still have their initial values. */
  entry = false;
  /** How many passes the loops that are being unrolled make together. */
  passes = 1;
  /** Steps spent in calls with unknown arguments and in unrolled loops. */
  followedSteps = 0;
  /** Operations that are running, one inside another. */
  depth = 0;
  halted: Origin | undefined;
  /** How often calls with constant arguments have taken it that a `try` block does not throw. */
  skippedHandlers = 0;
  readonly calls: CallRecord[] = [];
  readonly texts: Trace['texts'][number][] = [];
  readonly lists: ListRecord[] = [];
  private readonly steadyValues = new Map<Cell, Value>();
  /** The cells that an unknown pointer may point to, as their address has got out, in that order. */
  readonly exposed = new Set<Cell>();
  private readonly escapedValues = new WeakSet<Value>();
  /** The cells behind unknown pointers that this run has stored to. */
  private readonly storedBehind = new Set<Cell>();

  abstract evaluate(expression: Expression): Value;
  abstract execute(statements: readonly Statement[]): void;
  /** Calls a function, or treats it as unknown code if it is past a limit. */
  abstract call(callee: Routine | Closure, args: readonly Value[], site: Site, type?: Type): Value;
  /** What a handle shows as a call's result, such as the elements of a typed array. */
  abstract snapshotOfHandle(handle: Handle): Snapshot;
  /** The cell of a variable whose declaration this run has not met. */
  abstract outerCell(variable: Variable): Cell;

  get guard(): Guard | undefined {
    return this.state.guard;
  }

  cellOf(variable: Variable, from: Scope | undefined = this.scope): Cell {
    return findCell(variable, from) ?? this.outerCell(variable);
  }

  /** Makes an object, and gives a reference to it. */
  allocate(content: Value, site: Site): Pointer {
    const cell: Cell = { name: '', type: UNKNOWN, site, lifetime: 'heap', addressed: true };
    this.state.cells.set(cell, content);
    return { kind: 'pointer', cell, path: [], type: UNKNOWN };
  }

  /** The memory that an unknown pointer or object refers to. Two that come from outside are taken not to overlap. */
  cellBehind({ secret }: Unknown, type: Type = UNKNOWN): Cell {
    const { origin, candidates } = secret;
    const contents = candidates.flatMap((each) =>
      each.kind === 'pointer' && !each.path.length
        ? this.read(each.cell)
        : each.kind === 'pointer'
          ? []
          : each,
    );
    const initial: Value | undefined = contents.length
      ? { kind: 'unknown', type, secret: { origin, candidates: contents, partCandidates: [] } }
      : undefined;
    return (secret.pointee ??= {
      name: origin.name ?? '',
      type,
      site: origin.site,
      lifetime: 'outer',
      behind: origin,
      derived: candidates.length > 0,
      initial,
    });
  }

  read(cell: Cell, state: State = this.state): Value {
    const held = state.cells.get(cell);
    if (held) return held;
    const { name, site, lifetime, initial, behind } = cell;
    const { cause, found } = state.epoch;
    if (initial && lifetime === 'steady') return initial;
    if (initial && cell.perInvocation && this.entry && !cause) return initial;
    const values = lifetime === 'steady' ? this.steadyValues : found;
    let value = values.get(cell);
    if (!value) {
      const origin = behind ?? {
        reason: `the value of ${name || 'this'} is not known here`,
        site,
        name,
        undeclared: cell.undeclared ? name : undefined,
      };
      values.set(cell, (value = this.unknown(cell.type, origin, initial && [initial])));
    }
    return value;
  }

  write(cell: Cell, value: Value): void {
    this.forgetAliases(cell);
    if (cell.behind) this.storedBehind.add(cell);
    if (cell.lifetime === 'outer' || cell.escaped) this.escape(value);
    this.state.cells.set(cell, value);
  }

  /** Forgets the cells that may be the same memory as one that changes. */
  private forgetAliases(cell: Cell): void {
    const exposed = this.exposed.has(cell);
    if (!cell.behind && !exposed) return;
    const cause = { reason: 'it may have been changed through another reference', site: cell.site };
    if (cell.behind) this.forgetExposed(cause);
    this.charge(this.storedBehind.size >> 3);
    for (const other of this.storedBehind) {
      // An argument was there before any address could get out.
      const overlaps = exposed ? other.behind!.parameter === undefined : cell.derived || other.derived;
      if (overlaps && other !== cell && this.state.cells.has(other)) this.blank(other, cause);
    }
  }

  /** Forgets all that a store through an unknown pointer may change. */
  forgetExposed(cause: Origin): void {
    this.charge(this.exposed.size >> 3);
    for (const cell of this.exposed)
      if (cell.lifetime === 'outer' || this.state.cells.has(cell)) this.blank(cell, cause);
  }

  /** Makes what a cell holds unknown. With `mayRemain`, the old value is still a candidate. */
  forget(cell: Cell, cause: Origin, mayRemain: boolean = false): void {
    this.forgetAliases(cell);
    this.blank(cell, cause, mayRemain);
  }

  /** `forget` for one cell alone. */
  blank(cell: Cell, { reason, site }: Origin, mayRemain: boolean = false): void {
    const old = this.read(cell);
    this.escape(old);
    this.state.cells.set(
      cell,
      this.unknown(
        cell.type,
        { reason, site, name: cell.name },
        mayRemain || cell.lifetime === 'heap' ? [old] : [],
      ),
    );
  }

  /** The cells that code can reach from a value. A closure reaches those of the variables that it assigns. */
  reachable(value: Value, stopAt: (cell: Cell) => boolean = () => false): Set<Cell> {
    const cells = new Set<Cell>();
    const values = new Set([value]);
    const reach = (cell: Cell, changes: boolean): void => {
      if (stopAt(cell)) return;
      if (changes) cells.add(cell);
      const held = this.state.cells.get(cell);
      if (held) values.add(held);
    };
    for (const each of values) {
      if (each.kind === 'pointer') reach(each.cell, true);
      else if (each.kind === 'unknown' && each.secret.pointee) reach(each.secret.pointee, true);
      else if (each.kind === 'handle') for (const cell of each.cells ?? []) reach(cell, true);
      else if (each.kind === 'closure' && each.scope) {
        const { used, changed } = variablesOf(each.routine);
        for (const variable of used) {
          const cell = findCell(variable, each.scope);
          if (cell) reach(cell, changed.has(variable));
        }
      }
      if (each.kind !== 'bytes') for (const part of partsIn(each)) if (part.kind !== 'term') values.add(part);
    }
    this.charge(values.size >> 2);
    return cells;
  }

  escape(value: Value): void {
    if (value.kind === 'term' || value.kind === 'unknown' || this.escapedValues.has(value)) return;
    this.escapedValues.add(value);
    for (const cell of this.reachable(value, ({ escaped }) => escaped === true)) {
      if (cell.lifetime === 'local' || cell.lifetime === 'heap') cell.escaped = true;
      if (cell.escaped || (cell.lifetime === 'outer' && !cell.behind)) this.exposed.add(cell);
    }
  }

  /** Unknown code runs. It may change its operands' targets, every outer cell, and all that has got out before. */
  runUnknownCode(operands: readonly Value[], cause: Origin): void {
    for (const operand of operands) this.escape(operand);
    this.forgetExposed(cause);
    const { state } = this;
    for (const cell of state.cells.keys()) if (cell.lifetime === 'outer') state.cells.delete(cell);
    state.epoch = { cause, found: new Map() };
  }

  /** A test's answer on this path, if it is constant or has been asked before. */
  answerTo(test: Term): boolean | undefined {
    if (test.value !== undefined) return Boolean(test.value);
    let { guard } = this;
    for (let left = REMEMBERED_TESTS; guard && left > 0; guard = guard.outer, left--)
      if (guard.test.plain === test.plain) return guard.holds;
    return undefined;
  }

  /** An index, as a constant if its value is settled on this path. */
  settled(index: Term): Term {
    return index;
  }

  /** Splits the path in two. The run goes on where `test` is `holds`, and the other half is returned. */
  split(test: Term, holds: boolean): State {
    const { state } = this;
    this.charge(state.cells.size >> 3);
    // Past a test with no answer there is no one result, so the usual limits apply again.
    this.exactSince = undefined;
    const other = forked(state, guarded(state.guard, test, !holds));
    state.guard = guarded(state.guard, test, holds);
    return other;
  }

  /** Runs whichever side a test selects, or both sides if its answer is unknown. */
  branch(test: Term, whenTrue: () => Value | void, whenFalse: () => Value | void, site: Site): Value {
    this.use(test, implicitAt(test.site), { how: 'test' });
    const answer = this.answerTo(test);
    if (answer !== undefined) {
      if (test.value !== undefined) this.explain(test, !answer, answer ? whenFalse : whenTrue);
      return (answer ? whenTrue() : whenFalse()) ?? NOTHING;
    }
    const other = this.split(test, true);
    const value = whenTrue() ?? NOTHING;
    const first = { state: this.state, value };
    this.state = other;
    const otherValue = whenFalse() ?? NOTHING;
    return this.join([first, { state: this.state, value: otherValue }], site);
  }

  /** Traces the routine's own code that a constant rules out, and drops its effects. */
  explain(test: Term, holds: boolean, code: () => unknown): void {
    if (this.frame || this.passes > 1 || this.exactSince !== undefined) return;
    const { state, halted } = this;
    const jumps = this.jumps.length;
    this.charge(state.cells.size >> 3);
    this.state = forked(state, guarded(state.guard, test, holds));
    code();
    this.jumps.length = jumps;
    this.state = state;
    this.halted = halted;
  }

  /** Goes on from wherever any of these paths has got to, and gives the value of the one that was taken. */
  join(paths: readonly Path[], site: Site): Value {
    const live = paths.filter(({ state }) => !state.ended);
    const { state, value } = live.length
      ? live.reduceRight((later, earlier) => this.joinTwo(earlier, later, site))
      : { ...paths[0], value: NOTHING };
    this.state = state;
    return value;
  }

  /** The test that holds when all guards from `guard` out to `shared` do. */
  private conditionOf(guard: Guard | undefined, shared: Guard | undefined, site: Site): Term {
    let condition: Term | undefined;
    for (; guard && guard !== shared; guard = guard.outer) {
      const own = guard.holds ? guard.test : this.apply('not', BOOL, [guard.test], site);
      condition = condition ? this.apply('and', BOOL, [own, condition], site) : own;
    }
    return condition ?? this.input(BOOL, { reason: 'the number of passes of this loop is not known', site });
  }

  private joinTwo(a: Path, b: Path, at: Site): Path {
    const site = implicitAt(at);
    const [first, second] = [a.state.guard, b.state.guard];
    const shared = commonGuard(first, second);
    const state = forked(b.state, shared);
    this.state = state;
    const test = this.conditionOf(first, shared, site);
    const opposite =
      first &&
      second &&
      first.outer === second.outer &&
      first.test === second.test &&
      first.holds !== second.holds;
    if (a.state.epoch !== b.state.epoch)
      state.epoch = { cause: a.state.epoch.cause ?? b.state.epoch.cause, found: new Map() };
    this.charge((a.state.cells.size + b.state.cells.size) >> 3);
    const lost: Value[] = [];
    const lose = (value: Value): void => void lost.push(value);
    const mergeCell = (cell: Cell): void => {
      const [x, y] = [a.state.cells.get(cell), b.state.cells.get(cell)];
      if (x === y) return;
      // What was declared or made on one path only has no other value.
      const own = (cell.lifetime === 'local' || cell.lifetime === 'heap') && !(x && y);
      state.cells.set(
        cell,
        own ? (x ?? y!) : merged(this, test, this.read(cell, a.state), this.read(cell, b.state), site, lose),
      );
    };
    for (const cell of a.state.cells.keys()) mergeCell(cell);
    for (const cell of b.state.cells.keys()) if (!a.state.cells.has(cell)) mergeCell(cell);
    const value = merged(this, test, a.value, b.value, at, lose);
    for (const each of lost) this.escape(each);
    if (!opposite && first !== shared && second !== shared)
      state.guard = guarded(
        shared,
        this.apply('or', BOOL, [test, this.conditionOf(second, shared, site)], site),
        true,
      );
    return { state, value };
  }

  /** Ends this path with a jump. */
  jump(op: Jump['op'], label: JumpLabel | undefined, value: Value = NOTHING): void {
    const { state } = this;
    if (!state.ended) this.jumps.push({ op, label, state, value });
    this.state = { cells: new Map(), epoch: state.epoch, guard: state.guard, ended: true };
  }

  /** Where code that may be jumped out of begins. */
  mark(): Mark {
    return { jumps: this.jumps.length, guard: this.guard };
  }

  /** Joins this path with the jumps since `mark` that land here. */
  land(mark: Mark, op: Jump['op'], label: JumpLabel | undefined, site: Site, value: Value = NOTHING): Value {
    const landing: Path[] = [];
    for (const jump of this.jumps.splice(mark.jumps))
      (jump.op === op && jump.label === label ? landing : this.jumps).push(jump);
    const result = landing.length ? this.join([...landing, { state: this.state, value }], site) : value;
    // Every path that began at the mark is here again.
    if (this.jumps.length === mark.jumps) this.state.guard = mark.guard;
    return result;
  }

  /** Gives a function that undoes all that is run from now on. */
  checkpoint(): () => void {
    const { scope, frame, passes, halted, depth } = this;
    const state = forked(this.state, this.guard);
    const records = [this.terms, this.calls, this.texts, this.lists, this.jumps];
    const lengths = records.map(({ length }) => length);
    this.charge(state.cells.size >> 3);
    return () => {
      Object.assign(this, { state, scope, frame, passes, halted, depth });
      records.forEach((record, index) => (record.length = lengths[index]));
    };
  }

  /** Ends this path with no result. */
  halt(cause: Origin): void {
    if (!this.state.ended) this.halted = cause;
    this.state.ended = true;
  }
}

export function findCell(variable: Variable, from: Scope | undefined): Cell | undefined {
  for (let scope = from; scope; scope = scope.outer) {
    const cell = scope.cells.get(variable);
    if (cell) return cell;
  }
  return undefined;
}
