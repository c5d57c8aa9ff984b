import { scriptNumber } from '../../syntax/literal';
import { ANY, BOOL, FLOAT, I32 } from '../../syntax/scalarType';
import { precedence, ungroup, type Declarator, type Expression, type NameNode } from '../../syntax/tree';
import { applyAnnotation } from '../document/annotations';
import { holeValue } from '../document/embedding';
import { lowBits } from '../values/bits';
import { join, loosen } from '../values/join';
import { walkOrigins } from '../values/origin';
import { constant, eachScalar, unknown, type Lanes, type Scalar, type Value } from '../values/value';
import { indexKey, partOf, withPart } from './access';
import { noteCellStore } from './cells';
import { concrete, convert } from './convert';
import type { Evaluation } from './evaluation';
import { evaluate } from './expressions';
import { markUse, place } from './roles';
import type { Scope, Variable } from './scope';
import { noteStored } from './slices';
import { coerce, unknownOf } from './types';
import { storeInView, viewOfType } from './views';

/** Gives a hover to the name of a vector that constant unpacking gave. */
function noteVector({ module }: Evaluation, { start, end }: NameNode, { items }: Lanes): void {
  if (!items.every((item): item is Scalar => item.kind === 'scalar' && typeof item.known === 'number'))
    return;
  if (!items.some(({ origin, slice }) => origin?.bitwise ?? slice)) return;
  const values = items.map(({ max }) => max);
  module.notes.push({
    role: 'floats',
    start,
    end,
    language: module.language,
    values,
    double: items[0].type.width === 64,
  });
}

/** A constant under a name: a copy whose origin is that name, so that a hover there can tell of it. */
export function named(run: Evaluation, value: Value, node: NameNode, runtime: boolean): Value {
  if (value.kind === 'lanes' && value.vector && run.general) noteVector(run, node, value);
  if (value.kind === 'lanes' && runtime && value.items.length <= 4 && run.language === 'wgsl') {
    return {
      ...value,
      items: value.items.map((item) =>
        item.kind === 'scalar' && item.known !== undefined ? item.copy().with({ runtime }) : item,
      ),
    };
  }
  if (value.kind !== 'scalar' || value.known === undefined) return value;
  const copy = value.copy(node);
  if (runtime) copy.with({ runtime });
  if (!value.origin) return copy;
  const origin = place(run, copy, node, 'name');
  origin.from = [value.origin];
  origin.bitwise = value.origin.bitwise;
  origin.inverted = value.origin.inverted;
  origin.names = [node.name];
  return copy;
}

/** Tells the literals in a value what they are called, for the guess that a telling name allows. */
export function nameLiterals(value: Value, name: string): void {
  eachScalar(value, ({ origin }) =>
    walkOrigins(origin, (each) => {
      if (each.on !== 'name' && each.names.length < 3) each.names = [...each.names, name];
      return each.on === 'join' && each.from.length < 8;
    }),
  );
}

export function structScope({ module }: Evaluation, name: string): Scope | undefined {
  const struct = module.globals.type(name);
  if (!struct || !('kind' in struct)) return undefined;
  return module
    .visibleModules()
    .find(({ structScopes }) => structScopes.has(struct))
    ?.structScopes.get(struct);
}

export function findVariable(run: Evaluation, { name, qualifier, start }: NameNode): Variable | undefined {
  const local = (qualifier ? structScope(run, qualifier) : run.scope)?.find(name);
  return local ?? run.module.globals.variable(name, { at: start, qualifier });
}

/** What a function sees of a variable that other code may change: where its value may be from, and no more. */
function sharedValue(run: Evaluation, key: Variable | string, name: string, make: () => Value): Value {
  let value = run.shared.get(key);
  if (!value) {
    run.shared.set(key, (value = make()));
    if (value.kind === 'scalar') value.with({ cell: name }).name = name;
  }
  return value;
}

export function readVariable(run: Evaluation, node: NameNode, variable: Variable): Value {
  const mutable = variable.binding === 'variable' || variable.binding === 'reference';
  if (variable.volatile) return loosen(variable.value);
  const outside = variable.frame !== run.scope.frame;
  const opaque =
    variable.value.kind === 'scalar' && variable.value.known === undefined && variable.binding !== 'macro';
  if (outside && (mutable || opaque))
    return sharedValue(run, variable, node.name, () => loosen(variable.value));
  return named(run, variable.value, node, variable.binding !== 'constant' && variable.binding !== 'macro');
}

export function readName(run: Evaluation, node: NameNode): Value {
  const { name } = node;
  const variable = findVariable(run, node);
  if (variable) return readVariable(run, node, variable);
  if (name === 'true' || name === 'false') return constant(name === 'true' ? 1n : 0n, BOOL, node);
  if (run.language === 'script' && (name === 'NaN' || name === 'Infinity'))
    return constant(Number(name), scriptNumber(NaN).type, node);
  const bits = name.endsWith('_MAX') && /^(U?)INT(8|16)_MAX$/.exec(name);
  if (bits) return constant(lowBits(Number(bits[2]) - (bits[1] ? 0 : 1)), I32, node);
  if (name === 'FLT_MAX') return constant(3.4028234663852886e38, FLOAT, node);
  return holeValue(run, node) ?? sharedValue(run, name, name, () => unknown(ANY, node));
}

function initialValue(run: Evaluation, { name, type, value: node, binding }: Declarator): Value {
  if (!node) return unknownOf(type, name, run);
  const value = coerce(run, evaluate(run, node), type, node);
  if (run.language !== 'wgsl' || binding === 'constant' || binding === 'macro') return value;
  const settle = (each: Value): Value => {
    if (each.kind === 'scalar') return convert(run, each, concrete(each.type), node);
    return each.kind === 'lanes' ? { ...each, items: each.items.map(settle) } : each;
  };
  return settle(value);
}

export function declare(run: Evaluation, declarator: Declarator, given?: Value): void {
  const { name, type, binding } = declarator;
  let value = given ?? initialValue(run, declarator);
  if (run.general) {
    nameLiterals(value, name.name);
    value = applyAnnotation(run, declarator, value);
  }
  if (value.kind === 'lanes' && value.mutable && /^[A-Z][A-Z\d_]+$/.test(name.name))
    value = { ...value, mutable: false };
  noteStored(run, value, name.name.replace('.', ''), false);
  value = named(run, value, name, false);
  const body = binding === 'macro' && !given ? declarator.value : undefined;
  const looseness =
    body?.kind === 'binary' ? precedence(body.operator) : body?.kind === 'conditional' ? 1 : undefined;
  bind(run, name, { value, binding, type, frame: run.scope.frame, looseness });
}

/** Declaring a name again in one scope happens only across an `#ifdef` or as an overload, so both count. */
export function bind(run: Evaluation, name: NameNode, variable: Variable): void {
  const { scope } = run;
  const earlier = scope.variables.get(name.name);
  if (earlier && run.language === 'script') run.write(earlier, variable.value);
  else {
    if (earlier)
      variable = { ...variable, type: undefined, value: join(earlier.value, variable.value, name) };
    scope.variables.set(name.name, variable);
  }
  if (!scope.frame.owner) run.module.noteExport(name.name, variable.value);
}

/** Stores `value` in the variable, member or element that `target` names. */
export function assign(run: Evaluation, target: Expression, value: Value, outermost: boolean = true): void {
  target = ungroup(target);
  if (target.kind === 'unary') return assign(run, target.operand, value, outermost);
  if (target.kind === 'list') return target.items.forEach((item) => assign(run, item, unknown(ANY, item)));
  if (target.kind === 'member' || target.kind === 'index') {
    const packed =
      run.language === 'script' && value.kind === 'scalar' && value.word && target.kind === 'index';
    const object = evaluate(run, target.object);
    const member =
      packed && object.kind !== 'view' && target.object.kind === 'member'
        ? target.object.member.name
        : undefined;
    const whole = (member && viewOfType(run.module.globals.arrayTypeOf(member))) || object;
    const index = target.kind === 'index' && target.index ? evaluate(run, target.index) : undefined;
    if (index) markUse(run, index, 'an index');
    if (whole.kind === 'view') return storeInView(run, whole, index, value, target);
    const key = target.kind === 'member' ? target.member.name : indexKey(index ?? whole);
    if (outermost) {
      const before = partOf(run, whole.kind === 'lanes' ? (whole.rest ?? whole) : whole, key, target);
      if (before.kind === 'scalar') {
        if (
          value.kind === 'scalar' &&
          run.language !== 'script' &&
          before.type.kind !== 'any' &&
          !before.type.abstract
        )
          value = convert(run, value, before.type, target);
        noteCellStore(run, before.traits.cell, value);
      }
      noteStored(run, value, key[0] === '[' ? '' : key, true);
      if (run.general && target.kind === 'member') nameLiterals(value, key);
    }
    return assign(run, target.object, withPart(run, whole, key, value, target), false);
  }
  if (target.kind !== 'name') return;
  let variable = findVariable(run, target);
  const frame = run.scope.frame;
  if (outermost) {
    value = coerce(run, value, variable?.type, target);
    noteStored(run, value, target.name, true);
    if (run.general) nameLiterals(value, target.name);
  }
  if (variable?.frame !== frame) {
    if (outermost) noteCellStore(run, target.name, value);
    // From here on this function reads back what it wrote.
    variable = { value: readName(run, target), binding: 'variable', type: variable?.type, frame };
    frame.variables.set(target.name, variable);
  }
  run.write(variable, value);
}

/** Forgets what is known of the named variables, which code that is not followed may change. */
export function forget(run: Evaluation, names: Iterable<string>): void {
  for (const name of new Set(names)) {
    const variable = run.scope.find(name);
    if (variable?.frame !== run.scope.frame) continue;
    if (
      variable.binding === 'variable' ||
      variable.binding === 'reference' ||
      (variable.value.kind === 'lanes' && run.language === 'script')
    ) {
      const value = loosen(variable.value);
      if (value.kind === 'scalar') value.name = name;
      run.write(variable, value);
    }
  }
}
