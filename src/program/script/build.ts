import { ABSTRACT_INT, BOOL } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Changes, Expression, OpaqueOperation, Place, Statement, Variable } from '../operations';
import { UNKNOWN } from '../types';
import type { Dynamic, DynamicName } from './dynamics';

// Small constructors of the operations that a script is lowered to.

export function dynamic(
  name: DynamicName,
  site: Site,
  operands: readonly Expression[],
  changes: Changes = 'nothing',
  text?: string,
): Dynamic {
  return { op: 'dynamic', name, type: UNKNOWN, site, changes, text, operands };
}

/** A dynamic operation that gives a boolean. */
export function question(name: DynamicName, site: Site, operands: readonly Expression[]): Expression {
  return { op: 'dynamic', name, type: BOOL, site, changes: 'nothing', operands };
}

export function truthy(value: Expression): Expression {
  return value.type === BOOL ? value : question('truthy', implicitAt(value.site), [value]);
}

export function undefinedAt(site: Site): Expression {
  return dynamic('undefined', implicitAt(site), []);
}

export function string(text: string, site: Site): Expression {
  return dynamic('string', site, [], 'nothing', text);
}

export function integer(value: number, site: Site): Expression {
  return { op: 'constant', type: ABSTRACT_INT, site: implicitAt(site), value: BigInt(value) };
}

export function boolean(value: boolean, site: Site): Expression {
  return { op: 'constant', type: BOOL, site, value: BigInt(value) };
}

export function get(object: Expression, key: Expression | string, site: Site): Expression {
  const name = typeof key === 'string' ? string(key, implicitAt(site)) : key;
  return dynamic(
    'get',
    site,
    [object, name],
    name.op === 'dynamic' && name.text === 'buffer' ? 'same' : 'part',
  );
}

function placeOf(variable: Variable, site: Site): Place {
  return { at: 'variable', variable, type: UNKNOWN, site };
}

export function load(variable: Variable, site: Site): Expression {
  return { op: 'load', type: UNKNOWN, site, place: placeOf(variable, site) };
}

export function store(variable: Variable, name: Site, value: Expression, site: Site): Expression {
  return { op: 'store', type: UNKNOWN, site, place: placeOf(variable, name), value };
}

export function declare(variable: Variable, value: Expression): Statement {
  return { op: 'declare', variable, value };
}

export function local(name: string, site: Site, fixed = true): Variable {
  return { name, type: UNKNOWN, site, storage: 'local', fixed };
}

/** Adds a step that keeps a value in a temporary, and gives the load of that. */
export function hold(value: Expression, steps: Statement[]): Expression {
  const site = implicitAt(value.site);
  const temporary = local('', site);
  steps.push(declare(temporary, value));
  return load(temporary, site);
}

export function sequence(steps: readonly Statement[], result: Expression, site: Site): Expression {
  return steps.length ? { op: 'sequence', type: result.type, site: implicitAt(site), steps, result } : result;
}

export function choose(
  test: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  site: Site,
): Expression {
  const type = whenTrue.type === BOOL && whenFalse.type === BOOL ? BOOL : UNKNOWN;
  return { op: 'choose', type, site, test, whenTrue, whenFalse };
}

export function opaque(
  reason: string,
  site: Site,
  operands: readonly Expression[],
  effects: OpaqueOperation['effects'] = 'anything',
  name?: string,
): Expression {
  // What could not be read may have done anything, even to a local, so an exact run ends there.
  const stop = reason === SYNTAX_ERROR ? [dynamic('throw', implicitAt(site), [], 'nothing', reason)] : [];
  return { op: 'opaque', type: UNKNOWN, site, reason, name, effects, operands: [...operands, ...stop] };
}

export const SYNTAX_ERROR = 'the code has a syntax error';
export const ASYNC = 'async code and generators are not run';
export const STRINGS = 'strings are not run';

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}
