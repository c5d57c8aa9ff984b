import type { Expression, Parameter, Scalar, Variable } from '../../program/operations';
import { dynamic } from '../../program/script/build';
import { isScalar, partCount, partType, UNKNOWN, type Type } from '../../program/types';
import { Interpreter } from '../../run/interpreter';
import { OutOfSteps, RUN_LIMITS } from '../../run/limits';
import { partOf, unknownValue } from '../../run/parts';
import { runDynamic } from '../../run/script/dynamic';
import { globalValue, textValue } from '../../run/script/step';
import { elementOf } from '../../run/script/views';
import { construct } from '../../run/shapes';
import type { State } from '../../run/state';
import type { Origin, Term } from '../../run/terms';
import { NOTHING, termsIn, type Cell, type Value } from '../../run/values';
import { BOOL, DOUBLE, type ScalarType } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { UserFunction } from './find';
import { lanesOf, LONGEST_LIST, partName, sampleOf, type Filled, type GivenOf, type Input } from './inputs';
import { shapeOfConstant, type Shape } from './scriptShapes';
import { objectsAtStart } from './startingState';

/** Where in a parameter or a global an input lies. */
interface Path extends Pick<Input, 'id' | 'name' | 'role' | 'parameter'> {
  readonly site: Site;
  /** It is listed even if the function never reads it. */
  readonly listed: boolean;
}

function pathTo(path: Path, key: number | string): Path {
  return { ...path, id: partName(path.id, key), name: partName(path.name, key) };
}

/** The elements of a buffer, which are made as they are read. */
class Elements extends Map<number | string, Value> {
  constructor(private readonly make: (index: number) => Value | undefined) {
    super();
  }

  override get(key: number | string): Value | undefined {
    const made = typeof key === 'number' && !this.has(key) && this.make(key);
    if (made) this.set(key, made);
    return super.get(key);
  }
}

/** Memory that the function may leave a result in. */
export interface Watched {
  readonly name: string;
  readonly cell: Cell;
  readonly before: Value;
  /** What shows the cell's content. */
  readonly shown?: Value;
  readonly parameter?: number;
  readonly variable?: Variable;
}

/** A call can't pause, and is made at each keystroke. This many steps pass unnoticed. */
const QUICK_STEPS = 50_000;

export function stepLimitOf({ isWaitedFor }: UserFunction): number {
  return isWaitedFor ? RUN_LIMITS.exactSteps : QUICK_STEPS;
}

/** An interpreter that supplies a function's parameters and globals from inputs, and runs it exactly. */
export class FunctionMachine extends Interpreter {
  /** Those of the parameters, and those of the globals that have been read, by id. */
  readonly inputs = new Map<string, Filled>();
  readonly watched: Watched[] = [];
  /** The first test that had no answer. */
  undecided: Term | undefined;
  /** The globals of a script whose objects were taken to be as their declarations leave them. */
  readonly assumed = new Set<string>();
  private readonly atStart = new Map<Cell, string>();
  private readonly ownCells = new Map<Variable, Cell>();

  constructor(
    readonly fn: UserFunction,
    private readonly givenOf: GivenOf,
  ) {
    super(fn.module.globals);
    this.entry = true;
    this.exactSince = 0;
  }

  override charge(steps: number): void {
    super.charge(steps);
    if (this.exactSince !== undefined && this.steps > stepLimitOf(this.fn)) throw new OutOfSteps();
  }

  protected lane(_input: Input, _index: number, value: Scalar, type: ScalarType, site: Site): Term {
    return this.constant(value, type, site);
  }

  private fill({ site, listed, ...place }: Path, type: Type, usual: Input['usual']): [Filled, Term[]] {
    const input = { ...place, type, usual };
    const filled = { input, given: this.givenOf(input) };
    const note = (): unknown => this.inputs.set(input.id, filled);
    const terms = filled.given.lanes.map((value, index) =>
      this.lane(input, index, value, filled.given.type, implicitAt(site)),
    );
    if (listed) note();
    // A block of uniforms may have hundreds of members. Those whose values are looked at are the inputs.
    else
      for (const term of terms) {
        const { value } = term;
        Object.defineProperty(term, 'value', { get: () => (note(), value) });
      }
    return [filled, terms];
  }

  private assembled(type: Type, terms: Term[]): Value {
    if (isScalar(type)) return terms.shift()!;
    const parts = Array.from({ length: partCount(type)! }, () => this.assembled(partType(type, 0), terms));
    return { kind: 'aggregate', type, parts };
  }

  /** A value of a declared type, made of inputs. `initial` is what the code itself gives it. */
  private supply(path: Path, type: Type, initial: Value | undefined): Value {
    const { site, name } = path;
    const flat = lanesOf(type);
    if (flat) {
      const lanes = (initial ? termsIn(initial) : []).map(
        ({ value, candidates }) => value ?? candidates?.[0]?.value,
      );
      const isKnown = lanes.length === flat.count && !lanes.includes(undefined);
      const usual = isKnown ? { type: flat.type, lanes: lanes as Scalar[] } : sampleOf(type);
      return this.assembled(type, this.fill(path, type, usual)[1]);
    }
    const part = (at: Path, index: number): Value =>
      this.supply(at, partType(type, index), initial && partOf(this, initial, index, site));
    if (type.kind === 'struct') {
      const members = type.members.slice(0, type.union ? 1 : undefined);
      const parts = members.map((member, index) =>
        part(member.name ? pathTo(path, member.name) : path, index),
      );
      return type.union ? construct(this, type, parts, site) : { kind: 'aggregate', type, parts };
    }
    const reason = type.kind === 'array' ? `${name} has no such element` : `the type of ${name} is not known`;
    const value = unknownValue(type, { reason, site, name });
    if (type.kind !== 'array') return value;
    const { length = Infinity } = type;
    if (length <= LONGEST_LIST)
      return {
        kind: 'aggregate',
        type,
        parts: Array.from({ length }, (_, at) => part(pathTo(path, at), at)),
      };
    value.secret.parts = new Elements((at) =>
      at >= 0 && at < length ? part({ ...pathTo(path, at), listed: false }, at) : undefined,
    );
    return value;
  }

  private script(name: 'new' | 'get', site: Site, ...operands: Value[]): Value {
    const spelled = operands.map((): Expression => dynamic('undefined', site, []));
    return runDynamic(this, dynamic(name, implicitAt(site), spelled), operands);
  }

  /** A script's value, made of inputs. */
  private supplyShape(path: Path, shape: Shape): Value {
    const { site } = path;
    const array = (parts: Value[]): Value => this.allocate({ kind: 'aggregate', type: UNKNOWN, parts }, site);
    const object = (entries: [number | string, Value][]): Value =>
      this.allocate({ kind: 'members', type: UNKNOWN, parts: new Map(entries) }, site);
    if (shape instanceof Map) {
      const entries = [...shape].map(([key, part]): [number | string, Value] => [
        key,
        this.supplyShape(pathTo(path, key), part),
      ]);
      return shape.has(0) ? array(entries.map(([, part]) => part)) : object(entries);
    }
    const [{ given }, terms] = this.fill(path, UNKNOWN, shape);
    const { holder, names } = given;
    if (names) return object(names.map((name, index) => [name, terms[index]]));
    if (!holder) return terms.at(0) ?? NOTHING;
    if (holder === 'Array') return array(terms);
    const isTyped = holder.endsWith('Array') && elementOf(holder);
    const typed = this.script('new', site, globalValue(isTyped ? holder : 'Uint8Array'), array(terms));
    if (isTyped) return typed;
    const buffer = this.script('get', site, typed, textValue('buffer'));
    return holder === 'ArrayBuffer' ? buffer : this.script('new', site, globalValue(holder), buffer);
  }

  private watch(name: string, shown: Value, parameter: number): void {
    const cell =
      shown.kind === 'pointer' ? shown.cell : shown.kind === 'handle' ? shown.cells?.[0] : undefined;
    if (cell) this.watched.push({ name, cell, before: this.read(cell), shown, parameter });
  }

  /** The argument for one parameter. */
  argument({ variable, passing, fallback }: Parameter, parameter: number): Value {
    const { type, site } = variable;
    const name = variable.name || `argument ${parameter + 1}`;
    const path: Path = { id: name, name, role: 'parameter', parameter, site, listed: passing !== 'this' };
    const shape = this.fn.shapes?.at(parameter);
    if (shape) {
      const value = this.supplyShape(path, shape);
      this.watch(name, value, parameter);
      return value;
    }
    if (type.kind !== 'pointer') return this.supply(path, type, fallback && this.evaluate(fallback));
    // A plain pointer may lead to any number of elements.
    const isBuffer = !passing && this.fn.module.source.language !== 'wgsl';
    const held: Type = isBuffer ? { kind: 'array', element: type.target } : type.target;
    const before =
      passing === 'out'
        ? this.unknown(held, { reason: `${name} has no value yet`, site, name, unset: true })
        : this.supply(path, held, undefined);
    const cell: Cell = { name: '', type: held, site, lifetime: 'local', addressed: true };
    this.write(cell, before);
    this.watched.push({ name, cell, before, parameter });
    const pointer = { kind: 'pointer', cell, type: type.target } as const;
    return isBuffer ? { ...pointer, path: [0], container: held } : { ...pointer, path: [] };
  }

  private globalValue(variable: Variable, { initial, lifetime }: Cell): Value | undefined {
    const { name, type, site, storage, undeclared } = variable;
    if (undeclared || (initial && lifetime === 'steady' && storage !== 'uniform')) return undefined;
    const namesakes = [...this.ownCells.keys()].filter((other) => other.name === name).length;
    const path: Path = {
      id: `${'::'.repeat(namesakes + 1)}${name}`,
      name,
      role: 'global',
      site,
      listed: false,
    };
    if (!this.fn.shapes) return type.kind === 'unknown' ? undefined : this.supply(path, type, initial);
    // Only a script's numbers are inputs. Its arrays and objects are what its own code makes them.
    if (initial ? initial.kind !== 'term' : variable.fixed) return undefined;
    return this.supplyShape(path, (initial && shapeOfConstant(initial as Term)) ?? sampleOf(DOUBLE));
  }

  override outerCell(variable: Variable): Cell {
    let cell = this.ownCells.get(variable);
    if (cell) return cell;
    cell = super.outerCell(variable);
    const before = this.globalValue(variable, cell);
    if (before) {
      cell = { ...cell, initial: before, perInvocation: true };
      this.watched.push({ name: variable.name, cell, before, variable });
    }
    for (const object of this.fn.shapes ? objectsAtStart(this.fn.module.program, variable, cell) : [])
      if (!this.atStart.has(object)) this.atStart.set(object, variable.name);
    this.ownCells.set(variable, cell);
    return cell;
  }

  override read(cell: Cell, state: State = this.state): Value {
    const { cause, found } = state.epoch;
    // What stops the run is the code that may have changed the global, and not the global.
    if (cause && cell.initial && cell.lifetime === 'outer' && !found.has(cell))
      found.set(cell, this.unknown(cell.type, cause));
    const name = state.cells.has(cell) || cause ? undefined : this.atStart.get(cell);
    if (name === undefined) return super.read(cell, state);
    this.assumed.add(name);
    return cell.initial!;
  }

  override input(type: ScalarType, origin: Origin, candidates?: readonly Term[], guessed?: boolean): Term {
    const { configuration, site } = origin;
    if (configuration === undefined) return super.input(type, origin, candidates, guessed);
    const name = `#if ${configuration}`;
    return this.fill({ id: name, name, role: 'condition', site, listed: true }, BOOL, sampleOf(BOOL))[1][0];
  }

  override split(test: Term, holds: boolean): State {
    this.undecided ??= test;
    return super.split(test, holds);
  }
}
