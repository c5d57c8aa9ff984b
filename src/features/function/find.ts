import { openModule } from '../../analysis/document';
import { shaderAt } from '../../analysis/shaders';
import type { Routine } from '../../program/operations';
import type { Type } from '../../program/types';
import type { FunctionPlace } from '../../protocol/functionCode';
import { Interpreter } from '../../run/interpreter';
import { runRoutine } from '../../run/run';
import { is } from '../../run/script/step';
import { snapshotOf } from '../../run/snapshot';
import type { Snapshot as Shown } from '../../run/trace';
import type { Closure, Value } from '../../run/values';
import { contains, type Site } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import type { Snapshot } from '../../workspace/snapshot';
import { shapeOfConstant, shapesOf, type Shape } from './scriptShapes';

/** One of the user's functions, ready to be run. */
export interface UserFunction {
  readonly module: Module;
  readonly routine: Routine;
  /** The offset in the file of the name that it was found by: its own, or that in a call. */
  readonly at: number;
  /** The arguments of that call. Those that are not constant have gaps. */
  readonly passed?: readonly Shown[];
  /** In a script, what each argument is made of. */
  readonly shapes?: readonly Shape[];
  /** The user has asked for its long calls to be waited for. */
  readonly isWaitedFor?: boolean;
}

interface Call {
  readonly routine: Routine;
  readonly site: Site;
  readonly passed: readonly Shown[];
  readonly holders: readonly (string | undefined)[];
}

/** Notes the arguments of the calls whose name is at an offset, as they are before the callee changes them. */
class CallFinder extends Interpreter {
  found: Call | undefined;
  offset = 0;

  override call(callee: Routine | Closure, args: readonly Value[], site: Site, type?: Type): Value {
    const name = site.expansion || site.implicit ? undefined : site.operator;
    if (!this.frame && name && contains(name, { start: this.offset, end: this.offset }))
      this.found ??= {
        routine: 'routine' in callee ? callee.routine : callee,
        site,
        passed: args.map((argument) => snapshotOf(this, argument, site)),
        holders: args.map((argument) => (is(argument, 'view') ? argument.name : undefined)),
      };
    return super.call(callee, args, site, type);
  }
}

function isFunction({ kind }: Routine): boolean {
  return kind === 'function' || kind === 'entry';
}

export function nameOffset({ source }: Module, { operator, start }: Site): number {
  return (source.offset ?? 0) + (operator?.start ?? start);
}

export function userFunction(module: Module, routine: Routine, call?: Call): UserFunction {
  const at = nameOffset(module, call?.site ?? routine.site);
  if (module.source.language !== 'script') return { module, routine, at, passed: call?.passed };
  const given = (index: number): Shape | undefined =>
    call && shapeOfConstant(call.passed.at(index) ?? { kind: 'nothing' }, call.holders[index]);
  const rest = (index: number): Shape | undefined =>
    call && shapeOfConstant({ kind: 'list', parts: call.passed.slice(index) });
  const shapes = (module.withinLimits(() => shapesOf(routine, module.globals)) ?? []).map(
    (shape, index) => (routine.body().parameters[index].rest ? rest : given)(index) ?? shape,
  );
  return { module, routine, at, passed: call?.passed, shapes };
}

function callAt(module: Module, caller: Routine, offset: number): Call | undefined {
  const finder = Object.assign(new CallFinder(module.globals), { offset });
  module.withinLimits(() => runRoutine(caller, module.globals, finder));
  return finder.found;
}

const scripts = new WeakMap<Module, string>();

/** The text of the script that holds a shader in a string. */
export function scriptAround(shader: Module): string {
  return scripts.get(shader)!;
}

/** A file's module, or that of the shader in a string at this offset. */
export function moduleAt(snapshot: Snapshot, offset: number): Module | undefined {
  const root = openModule(snapshot);
  const shader = root && shaderAt(root, offset)?.module;
  if (shader) scripts.set(shader, snapshot.text);
  return shader ?? root;
}

/** The function that is called at an offset of the file, or else the one that the offset is in. */
export function functionAt(module: Module, fileOffset: number): UserFunction | undefined {
  const offset = fileOffset - (module.source.offset ?? 0);
  // The cursor may stand just after a function's closing brace.
  const around = [offset, offset - 1].flatMap((start) => module.routinesAround({ start, end: start }));
  const call = around.length ? callAt(module, around[0], offset) : undefined;
  if (call) return userFunction(module, call.routine, call);
  const functions = around.filter(isFunction);
  const routine = functions.find(({ name }) => name) ?? functions.at(0);
  return routine && userFunction(module, routine);
}

/** The functions that a module's own text defines, outside any other. */
export function functionsIn(module: Module): Routine[] {
  const all = module.outline.units
    .flatMap((unit) => module.routinesIn(unit))
    .flatMap((routine) => (routine.kind === 'topLevel' ? module.nestedIn(routine) : routine));
  return [...new Set(all)].filter((routine) => isFunction(routine) && routine.name);
}

/** Where an offset is after an edit. One inside what changed keeps its distance from the start. */
function movedOffset(offset: number, before: string, after: string): number {
  let same = 0;
  while (same <= offset && before[same] === after[same]) same++;
  if (same > offset) return offset;
  return before.endsWith(after.slice(offset + after.length - before.length))
    ? offset + after.length - before.length
    : offset;
}

/** The same function in a later version of its file. It is followed through a change of name. */
export function functionAgain(
  old: Pick<FunctionPlace, 'at' | 'name'>,
  before: string,
  after: Snapshot,
): UserFunction | undefined {
  const at = Math.max(0, movedOffset(old.at, before, after.text));
  const module = moduleAt(after, at);
  if (!module) return undefined;
  const { name } = old;
  const there = functionAt(module, at);
  const isAtName = there?.at === at;
  if (isAtName && there.routine.name === name) return there;
  const distance = ({ site }: Routine): number => Math.abs(nameOffset(module, site) - at);
  const [nearest] = functionsIn(module)
    .filter((routine) => routine.name === name)
    .sort((a, b) => distance(a) - distance(b));
  if (nearest) return userFunction(module, nearest);
  // What has moved up into the place of a deleted function is another one.
  return isAtName && !before.includes(`${there.routine.name}(`) ? there : undefined;
}
