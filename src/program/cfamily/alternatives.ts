import type { Condition, Statement } from '../../syntax/cfamily/tree';
import { LIMITS, tooDeep } from '../../syntax/limits';
import { BOOL } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression } from '../operations';
import { sameType, scalarOf, UNKNOWN, type Type } from '../types';
import { choose, configuration, load, pointeeAt, primitive, variableAt } from './build';
import { convert } from './conversions';
import { commonScalar } from './promotions';
import type { Meaning, Scope, VariableEntity } from './scope';
import { sameShape, withScalar } from './shapes';

// Code that differs between the branches of an `#if` whose answer is unknown.

interface Conditional {
  readonly conditions: readonly Condition[];
}

export interface Alternative extends Conditional {
  readonly value: Expression;
}

export interface Configured extends Conditional {
  readonly node: Statement;
}

function says({ conditions }: Conditional, key: string, holds: boolean): boolean {
  return conditions.some((each) => each.key === key && each.holds === holds);
}

/** Those that the `#if`s round `scope` do not rule out. */
export function possibleIn<Item extends Conditional>(scope: Scope, items: readonly Item[]): readonly Item[] {
  if (!scope.conditions.length) return items;
  return items.filter(({ conditions }) => !conditions.some(({ key, holds }) => says(scope, key, !holds)));
}

/** The statements of every branch, each with its conditions. */
export function flattened(nodes: readonly Statement[], conditions: readonly Condition[] = []): Configured[] {
  return nodes.flatMap((node): Configured[] =>
    node.kind === 'configured'
      ? [true, false].flatMap((holds) =>
          flattened(holds ? node.whenTrue : node.whenFalse, [...conditions, { key: node.key, holds }]),
        )
      : [{ node, conditions }],
  );
}

function sharedType(a: Type, b: Type): Type {
  if (sameType(a, b)) return a;
  const [first, second] = [scalarOf(a), scalarOf(b)];
  if (!first || !second || !sameShape(a, b) || first.kind !== second.kind) return UNKNOWN;
  const alike = first.width === second.width || first.abstract || second.abstract;
  return alike ? withScalar(a, commonScalar(first, second)) : UNKNOWN;
}

export function allHold(conditions: readonly Condition[], site: Site): Expression {
  return conditions
    .map(({ key, holds }) =>
      holds ? configuration(key, site) : primitive('not', 'wrap', [configuration(key, site)], BOOL, site),
    )
    .reduce((all, each) => primitive('and', 'wrap', [all, each], BOOL, site));
}

/** The first whose conditions hold, or else the last. `name` makes a question where the source gives none. */
export function chooseAmong(
  scope: Scope,
  alternatives: readonly Alternative[],
  at: Site,
  name?: string,
): Expression {
  if (alternatives.length > LIMITS.nesting) throw tooDeep();
  const site = implicitAt(at);
  const open = alternatives.map(({ conditions }) =>
    conditions.filter(({ key, holds }) => !says(scope, key, holds)),
  );
  const certain = name === undefined ? open.findIndex((conditions) => !conditions.length) : -1;
  const values = alternatives.slice(0, certain < 0 ? undefined : certain + 1).map(({ value }) => value);
  const type = values.map((value) => value.type).reduce(sharedType);
  const questionOf = (index: number): readonly Condition[] => {
    const next = alternatives[index + 1];
    const differs = open[index].some(({ key, holds }) => !says(next, key, holds));
    return differs || name === undefined
      ? open[index]
      : [{ key: `definition ${index + 1} of ${name}`, holds: true }];
  };
  return values
    .map((value) => convert(scope, value, type))
    .reduceRight((rest, value, index) => choose(allHold(questionOf(index), site), value, rest, site));
}

function loadVariable({ variable, reference }: VariableEntity, site: Site): Expression {
  return load(
    reference ? pointeeAt(load(variableAt(variable, implicitAt(site))), site) : variableAt(variable, site),
  );
}

/** The value of a name that means one variable, or one in each branch of an `#if`. */
export function useVariables(
  scope: Scope,
  meanings: readonly Meaning[],
  name: string,
  site: Site,
): Expression {
  const all = meanings as readonly Meaning<VariableEntity>[];
  const { variable: first } = all[0].entity;
  if (all.every(({ entity }) => entity.variable === first)) return loadVariable(all[0].entity, site);
  // Declarations that give no value are one variable, and the same as a definition that gives one.
  const valued = all.filter(({ entity }) => !entity.valueless);
  const alike = all.every(({ entity }) => sameType(entity.variable.type, first.type));
  const outside = all.every(
    ({ entity: { variable } }) => variable.storage === 'shared' || variable.storage === 'uniform',
  );
  const declaredOnly = all.every(({ entity, conditions }) => !entity.valueless || !conditions.length);
  const options =
    alike && (outside || !valued.length) ? all.slice(0, 1) : valued.length && declaredOnly ? valued : all;
  return chooseAmong(
    scope,
    options.map(({ entity, conditions }) => ({ conditions, value: loadVariable(entity, site) })),
    site,
    name,
  );
}
