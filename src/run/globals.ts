import { depthOfChange, variablesOf } from '../program/effects';
import type { Variable } from '../program/operations';
import type { Program } from '../program/program';
import { LIMITS, tooDeep } from '../syntax/limits';
import { RUN_LIMITS } from './limits';
import type { Machine } from './machine';
import { partsIn, type Cell, type Value } from './values';

/** The variables that runs meet without their declarations. Each one's initial value is worked out once. */
export class Globals {
  private readonly cells = new WeakMap<Variable, Cell>();
  /** By name and file, the variables that some code assigns. One search serves all that share a name. */
  private readonly assigned = new Map<string, Set<Variable> | undefined>();
  private depth = 0;

  /** Without a program, nothing can show that a variable is never changed. */
  constructor(private readonly program?: Program) {}

  cellOf(variable: Variable, newMachine: () => Machine): Cell {
    let cell = this.cells.get(variable);
    if (cell) return cell;
    const { name, type, site, storage, fixed } = variable;
    const steady =
      storage === 'constant' ||
      storage === 'uniform' ||
      (storage !== 'shared' && (fixed || this.isNeverAssigned(variable)));
    // A definition that leads back to itself finds the cell with no value in it.
    cell = {
      name,
      type,
      site,
      fixed,
      lifetime: steady ? 'steady' : 'outer',
      undeclared: variable.undeclared,
      perInvocation: storage === 'private',
    };
    this.cells.set(variable, cell);
    try {
      if (++this.depth > LIMITS.nesting / 2) throw tooDeep();
      const expression = variable.initial?.();
      if (!expression) return cell;
      const machine = newMachine();
      machine.frame = { site };
      const value = machine.labelled(machine.evaluate(expression), site, { how: 'write', name, fixed });
      if (machine.state.ended) return cell;
      this.settle(machine, variable, value, steady);
      cell.holdsChanging = [...machine.reachable(value)].some(({ lifetime }) => lifetime === 'outer');
      cell.initial =
        storage === 'uniform'
          ? machine.unknown(type, { reason: `${name} is set from outside`, site, name, overridable: true }, [
              value,
            ])
          : value;
      return cell;
    } catch (error) {
      this.cells.delete(variable);
      throw error;
    } finally {
      this.depth--;
    }
  }

  private isNeverAssigned(variable: Variable): boolean {
    if (!this.program || variable.storage === 'local') return false;
    const key = `${variable.name} ${variable.site.file.id}`;
    if (this.assigned.has(key)) return this.assigned.get(key)?.has(variable) === false;
    const namesakes = new Set<Variable>();
    let searched = 0;
    for (const routine of this.program.routinesUsing(variable)) {
      if (++searched > RUN_LIMITS.usersOfGlobal) {
        this.assigned.set(key, undefined);
        return false;
      }

      const { changed } = variablesOf(routine);
      if (changed.has(variable)) return false;
      for (const other of changed) if (other.name === variable.name) namesakes.add(other);
    }
    this.assigned.set(key, namesakes);
    return true;
  }

  private depthOfChange(variable: Variable): number {
    if (!this.program || variable.storage === 'local') return 0;
    let least = Infinity;
    for (const routine of this.program.routinesUsing(variable)) {
      least = Math.min(least, depthOfChange(routine, variable));
      if (least === 0) break;
    }
    return least;
  }

  /** The objects that an initial value made were there before any other run. Those that no code changes stay known. */
  private settle(machine: Machine, variable: Variable, value: Value, steady: boolean): void {
    const made = [...machine.state.cells].filter(
      ([{ lifetime }]) => lifetime === 'heap' || lifetime === 'local',
    );
    const unchanged = new Set<Cell>();
    const changesAt =
      steady && made.some(([{ lifetime }]) => lifetime === 'heap') ? this.depthOfChange(variable) : 0;
    let level = [value];
    for (let depth = 0; depth < changesAt && level.length; depth++) {
      const cells = level.flatMap((each) =>
        each.kind === 'pointer' ? [each.cell] : each.kind === 'handle' ? (each.cells ?? []) : [],
      );
      const fresh = [...new Set(cells)].filter(
        (cell) => cell.lifetime === 'heap' && !cell.escaped && !unchanged.has(cell),
      );
      for (const cell of fresh) unchanged.add(cell);
      level = fresh.flatMap((cell) => [...partsIn(machine.read(cell))].filter(({ kind }) => kind !== 'term'));
    }
    for (const [cell, content] of made) {
      cell.initial = content;
      cell.lifetime = unchanged.has(cell) || (cell.lifetime === 'local' && cell.fixed) ? 'steady' : 'outer';
      cell.escaped = false;
    }
  }
}
