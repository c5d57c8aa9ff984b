import type { Parameter, Routine, Variable } from '../program/operations';
import { isScalar } from '../program/types';
import { DOUBLE, I32 } from '../syntax/scalarType';
import { readScalar, readValue } from './bytes';
import { runBody } from './calls';
import type { Globals } from './globals';
import { Interpreter } from './interpreter';
import { traceOf, unknownArgument } from './run';
import { is } from './script/step';
import type { Term } from './terms';
import type { Trace } from './trace';
import type { Bytes, Cell, Value } from './values';

export type Path = readonly (string | number)[];

/** One scalar of a parameter, a global or a result. */
export interface Leaf {
  /** The name of its parameter or global, if it has one, and then the members and indexes that lead to it. */
  readonly path: Path;
  readonly root: 'parameter' | 'global' | 'result';
  readonly term: Term;
}

/** The scalars that a routine takes and those that it gives, each in the order of its declaration. */
export interface Signature {
  readonly trace: Trace;
  readonly taken: readonly Leaf[];
  readonly given: readonly Leaf[];
}

/** Stops the walk through a long array or a cycle of objects. */
const MOST_VISITED = 400;

class Watcher extends Interpreter {
  readonly reached = new Set<Cell>();

  override outerCell(variable: Variable): Cell {
    const cell = super.outerCell(variable);
    this.reached.add(cell);
    return cell;
  }
}

type Part = readonly [key: string | number | undefined, value: Value | undefined];

/** A member by its name, and a scalar of unknown bytes, whose key also holds its type, by its index. */
function keyIn(whole: Value, key: string | number): string | number {
  if (typeof key === 'string') return /^\d+:/.test(key) ? parseInt(key) : key;
  return 'type' in whole && whole.type.kind === 'struct' ? (whole.type.members.at(key)?.name ?? key) : key;
}

function partsOfBytes(builder: Interpreter, bytes: Bytes): Part[] {
  const { type, pieces } = bytes;
  const [first] = pieces.values();
  if (!pieces.size) return [[undefined, bytes.rest]];
  const access = { builder, site: first.term.site };
  if (type.kind === 'struct' && !type.union)
    return type.members.map((member) => [
      member.name,
      readValue(access, bytes, member.offset, member.type, member.bits),
    ]);
  return [...pieces].flatMap(([offset, { term }]): Part[] =>
    typeof offset === 'number'
      ? [[(offset * 8) / term.type.width, readScalar(access, bytes, offset, term.type)]]
      : [],
  );
}

/** `contentOf` says at which moment cells are looked into. An unknown value has the parts that have been used. */
function partsOf(machine: Interpreter, value: Value, contentOf: (cell: Cell) => Value | undefined): Part[] {
  const keyed = (entries: Iterable<readonly [string | number, Value]>): Part[] =>
    [...entries].map(([key, part]) => [keyIn(value, key), part]);
  switch (value.kind) {
    case 'aggregate':
      return keyed(value.parts.entries());
    case 'members':
      return keyed(value.parts);
    case 'bytes':
      return partsOfBytes(machine, value);
    case 'pointer':
      return value.path.length ? [] : [[undefined, contentOf(value.cell)]];
    case 'unknown': {
      const { parts = [], scalars, pointee } = value.secret;
      const wholes = [...(scalars?.values() ?? []), pointee && contentOf(pointee)];
      return [...wholes.map((whole): Part => [undefined, whole]), ...keyed(parts)];
    }
    default:
      return is(value, 'view') ? [[undefined, contentOf(value.cells[0])]] : [];
  }
}

function leavesOf(
  machine: Interpreter,
  roots: readonly (readonly [Leaf['root'], ...Part])[],
  contentOf: (cell: Cell) => Value | undefined,
): Leaf[] {
  let room = MOST_VISITED;
  const walk = (root: Leaf['root'], above: Path, [key, value]: Part): Leaf[] => {
    if (!value || --room < 0) return [];
    const path = key === undefined ? above : [...above, key];
    return value.kind === 'term'
      ? [{ root, path, term: value }]
      : partsOf(machine, value, contentOf).flatMap((part) => walk(root, path, part));
  };
  return roots.flatMap(([root, ...part]) => walk(root, [], part));
}

/** A script's library vectors are filled by `target.set(x, y, z)`, which cannot be followed. */
function lanesSet({ terms }: Interpreter): Leaf[] {
  const passed = terms.filter(
    ({ label, guard }) => label?.how === 'passed' && /(?:^|\.)set$/.test(label.name ?? '') && !guard,
  );
  const isOneCall = passed.every(
    ({ site }) => site.start === passed[0].site.start && site.file.language === 'script',
  );
  return passed.length > 1 && isOneCall
    ? passed.map((term, lane) => ({ root: 'result', path: [lane], term }))
    : [];
}

function argumentFor(machine: Interpreter, parameter: Parameter, index: number, isZero: boolean): Value {
  const { type, site } = parameter.variable;
  if (isZero)
    return machine.supplied(0n, isScalar(type) ? type : site.file.language === 'script' ? DOUBLE : I32, site);
  return unknownArgument(machine, parameter, index);
}

/** Runs a routine with unknown arguments, but for those at the indexes in `zeros`, which are 0. */
export function signatureOf(routine: Routine, globals: Globals, zeros: ReadonlySet<number>): Signature {
  const machine = new Watcher(globals);
  const parameters = routine.body().parameters.filter(({ rest }) => !rest);
  const args = parameters.map((parameter, index) => argumentFor(machine, parameter, index, zeros.has(index)));
  const { found } = machine.state.epoch;
  const initial = new Map(machine.state.cells);
  const result = runBody(machine, routine, args, undefined, routine.site);
  // A script's parameter that is never used still has its place among the others.
  for (const [index, value] of args.entries())
    if (value.kind === 'unknown' && value.type.kind === 'unknown' && !parameters[index].passing)
      if (!(value.secret.scalars ?? value.secret.parts ?? value.secret.pointee))
        machine.asScalar(value, DOUBLE, true);
  const holders = [
    ...parameters.map(({ variable }, index) => ['parameter', variable.name, args[index]] as const),
    ...[...machine.reached].map(
      (cell) => ['global', cell.name, { kind: 'pointer', cell, path: [], type: cell.type }] as const,
    ),
  ];
  const before = (cell: Cell): Value | undefined =>
    cell.lifetime === 'steady' ? machine.read(cell) : (initial.get(cell) ?? found.get(cell));
  const taken = leavesOf(
    machine,
    holders.filter((_, index) => parameters.at(index)?.passing !== 'out'),
    before,
  ).filter(({ term }) => term.op === 'input');
  const after = leavesOf(machine, [['result', undefined, result], ...holders], (cell) =>
    machine.state.cells.get(cell),
  );
  // What is both returned and left in a parameter is given once.
  const seen = new Set<Term>();
  const given = after.filter(
    ({ root, term }) =>
      (root === 'result' || (term.plain.op !== 'input' && !seen.has(term))) && seen.add(term),
  );
  return { trace: traceOf(machine, routine), taken, given: given.length ? given : lanesSet(machine) };
}
