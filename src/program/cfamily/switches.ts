import type { Statement as Node } from '../../syntax/cfamily/tree';
import { BOOL } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { allHold } from './alternatives';
import { choose, keep, load, primitive, supplied } from './build';
import { concrete, truth } from './conversions';
import { guessWord } from './operands';
import { binary } from './operators';
import type { Scope } from './scope';

export function lowerSwitch(outer: Scope, node: Extract<Node, { kind: 'switch' }>): Statement[] {
  const label = Symbol();
  const site = implicitAt(node.site);
  const steps: Statement[] = [];
  const value = load(keep(concrete(outer, guessWord(outer, outer.expression(node.value))), steps));
  const scope = outer.child({ breaks: label, names: outer.names });
  const cases = node.cases.map(({ labels, isDefault, conditions, body }) => {
    const inner = scope.under(conditions);
    const ifThere = (test: Expression): Expression =>
      conditions.length ? choose(allHold(conditions, site), test, supplied(0, BOOL, site), site) : test;
    // WGSL's cases never fall through.
    const statements: Statement[] =
      scope.rules.language === 'wgsl'
        ? [...scope.statements([{ kind: 'block', site, body }]), { op: 'break', label }]
        : scope.statements(body);
    return {
      tests: labels.map((each) =>
        ifThere(truth(inner, binary(inner, '==', value, inner.expression(each), implicitAt(each.site)))),
      ),
      isDefault: isDefault && !conditions.length,
      // A default that an `#if` may leave out is a case for the values that no label takes.
      otherwise: isDefault && conditions.length ? ifThere : undefined,
      body: statements,
    };
  });
  if (!cases.some(({ otherwise }) => otherwise)) return [...steps, { op: 'switch', label, cases }];
  const taken = cases
    .flatMap(({ tests }) => tests)
    .reduce((any, test) => primitive('or', 'wrap', [any, test], BOOL, site), supplied(0, BOOL, site));
  const untaken = load(keep(primitive('not', 'wrap', [taken], BOOL, site), steps));
  for (const { tests, otherwise } of cases) if (otherwise) tests.push(otherwise(untaken));
  return [...steps, { op: 'switch', label, cases }];
}
