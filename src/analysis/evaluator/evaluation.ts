import type { Language, Span } from '../../syntax/language';
import type { Expression, FunctionNode } from '../../syntax/tree';
import type { Module } from '../document/module';
import type { Slice, Word } from '../values/events';
import { join } from '../values/join';
import type { Value, ViewedBuffer } from '../values/value';
import type { Scope, Variable } from './scope';
import type { Store } from './views';

/** The state of running one function, or one unit's top level, with the calls that it makes. */
export class Evaluation {
  /** The module of the code being run, which inside a call may be an included one. */
  module: Module;
  /** The functions being run for a call or a loop's iteration, whose constants hold only this once. */
  readonly inlined: { readonly node: Span; readonly module: Module }[] = [];
  /** The outermost of those calls. */
  site: Expression | undefined;
  returned: Value | undefined;
  /** This path has returned. */
  dead = false;
  /** How many enclosing branches a constant condition rules out. */
  unreachable = 0;
  /** How many enclosing loops get a second pass, unrolled, which is the one that yields layouts. */
  rehearsing = 0;
  /** Numbers the branch being run. */
  path = 0;
  expansion = 0;
  readonly slices: Slice[] = [];
  readonly words: Word[] = [];
  /** This evaluation's view of variables that other code may change. */
  readonly shared = new Map<Variable | string, Value>();
  readonly stores = new Map<ViewedBuffer, Store[]>();
  private paths = 0;
  /** The earlier values of the variables that the current branch has assigned. */
  private undo: Map<Variable, Value> | undefined;

  constructor(
    /** The module whose code this evaluation reports on. */
    readonly home: Module,
    public scope: Scope,
    readonly subject?: FunctionNode,
  ) {
    this.module = home;
  }

  get language(): Language {
    return this.module.language;
  }

  /** What holds now holds whenever this code runs. */
  get general(): boolean {
    return this.inlined.length === 0;
  }

  text(span: Span): string {
    return this.module.textOf(span);
  }

  write(variable: Variable, value: Value): void {
    if (this.undo && !this.undo.has(variable)) this.undo.set(variable, variable.value);
    variable.value = value;
  }

  /** Runs each path from the present state, and then joins what they assigned. */
  branch(node: Expression, paths: readonly (() => void)[]): void {
    const { undo, path, dead } = this;
    const outcomes: Map<Variable, Value>[] = [];
    for (const run of paths) {
      const changed = (this.undo = new Map<Variable, Value>());
      this.path = ++this.paths;
      this.dead = false;
      run();
      for (const [variable, before] of changed) {
        changed.set(variable, variable.value);
        variable.value = before;
      }
      if (!this.dead) outcomes.push(changed);
    }
    this.undo = undo;
    this.path = path;
    this.dead = dead || outcomes.length === 0;
    const assigned = new Set<Variable>();
    for (const outcome of outcomes) for (const variable of outcome.keys()) assigned.add(variable);
    for (const variable of assigned) {
      const values = outcomes.map((outcome) => outcome.get(variable) ?? variable.value);
      this.write(
        variable,
        values.reduce((a, b) => join(a, b, node)),
      );
    }
  }
}
