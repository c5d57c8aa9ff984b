import type { BinaryNode } from '../../syntax/cfamily/tree';
import { ABSTRACT_INT, I32 } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { scalarOf } from '../types';
import { keep, load, opaque, placeOf, pointeeAt, sequence, supplied } from './build';
import { convert, partAt } from './conversions';
import { assignedByCopier, hasOwnWay } from './copies';
import { argumentOf } from './initialisers';
import { mayHaveEffects, rootOf, withoutMacros } from './inspect';
import { binary } from './operators';
import { isLowered, type Argument } from './overloads';
import { lvalueOf, settled, storeTo } from './places';
import type { Scope } from './scope';
import { isTuple } from './shapes';
import { callOverloaded, enumOperator, methodsOf, userOperator, valueAs, valueOf } from './userCalls';

/** Sets a property, or stands for a store to something that we can't follow. */
function storeElsewhere(scope: Scope, target: Expression, value: Expression, site: Site): Expression {
  const setter = target.op === 'call' ? scope.lowering.setters.get(target.callee) : undefined;
  const callee = setter?.instance().routine;
  if (callee && target.op === 'call') {
    return {
      op: 'call',
      callee,
      operands: [...target.operands, convert(scope, value, target.type)],
      type: target.type,
      site,
    };
  }
  const root = rootOf(placeOf(withoutMacros(target)));
  const reached = root.at === 'value' && 'operands' in root.value ? root.value.operands : [target];
  return opaque(
    'it is not known what this assignment changes',
    'anything',
    [...reached, value],
    target.type,
    site,
  );
}

export function assign(scope: Scope, target: Expression, given: Argument, site: Site): Expression {
  if (target.op === 'construct' && isTuple(target.type) && target.type.tied && isLowered(given))
    return assignTied(scope, target, given, site);
  const converts =
    target.type.kind === 'struct' && isLowered(given) && (given.type !== target.type || !scope.rules.likeC);
  const own = converts
    ? methodsOf(scope, target.type, 'operator=').filter(
        ({ entity }) => entity.object === target.type && !entity.node.specifiers.includes('default'),
      )
    : [];
  const defined = own.length
    ? callOverloaded({ scope, name: 'operator=', args: [given], object: target, site }, own)
    : undefined;
  if (defined) return defined;
  const found = lvalueOf(target);
  const value = valueAs(scope, given, target.type);
  if (hasOwnWay(scope, target.type, 'assign')) return assignedByCopier(scope, target, value, site);
  if (!found) return storeElsewhere(scope, target, value, site);
  const steps: Statement[] = [];
  // C++ finds the place last, and the shader languages find it first.
  const place = scope.rules.likeC ? found : settled(found, steps, value.op === 'sequence');
  return sequence(steps, storeTo(place, value, site));
}

/** `std::tie(a, b) = pair`. */
function assignTied(
  scope: Scope,
  target: Expression & { op: 'construct' },
  value: Expression,
  site: Site,
): Expression {
  if (!isTuple(value.type) || value.type.members.length !== target.operands.length)
    return storeElsewhere(scope, target, value, site);
  const steps: Statement[] = [];
  const inner = implicitAt(site);
  const whole = keep(value, steps);
  target.operands.forEach((pointer, at) =>
    steps.push(assign(scope, load(pointeeAt(pointer, inner)), load(partAt(whole, at)), inner)),
  );
  return sequence(steps, load(whole));
}

/** `target op= operand`. With `earlier` its value is the target's from before. */
function update(
  scope: Scope,
  operator: string,
  target: Expression,
  operand: Expression,
  site: Site,
  earlier: boolean = false,
): Expression {
  const found = lvalueOf(target);
  if (!found) return storeElsewhere(scope, target, binary(scope, operator, target, operand, site), site);
  const steps: Statement[] = [];
  const right = scope.rules.likeC && mayHaveEffects(operand) ? load(keep(operand, steps)) : operand;
  const place = settled(found, steps);
  const before = load(earlier ? keep(load(place), steps) : place);
  const stored = storeTo(
    place,
    convert(scope, binary(scope, operator, before, right, site), place.type),
    site,
  );
  return earlier ? sequence([...steps, stored], before, site) : sequence(steps, stored);
}

export function lowerAssignment(scope: Scope, { operator, left, right, site }: BinaryNode): Expression {
  // WGSL's phony assignment.
  if (scope.rules.language === 'wgsl' && left.kind === 'name' && left.name === '_')
    return scope.expression(right);
  const target = scope.expression(left);
  const given = argumentOf(scope, right);
  if (operator === '=') return assign(scope, target, given, site);
  const operand = valueOf(scope, given);
  const defined =
    target.type.kind === 'struct'
      ? userOperator(scope, operator, [target, operand], site)
      : enumOperator(scope, operator, [target, operand], site);
  return defined ?? update(scope, operator.slice(0, -1), target, operand, site);
}

/** `++` and `--`. `earlier` asks for the value from before the step. */
export function increment(
  scope: Scope,
  operator: string,
  target: Expression,
  site: Site,
  postfix: boolean,
  earlier: boolean,
): Expression {
  const scalar = scope.rules.likeC ? undefined : scalarOf(target.type);
  const one = supplied(1, scalar ?? (scope.rules.checksConstants ? ABSTRACT_INT : I32), implicitAt(site));
  const defined =
    target.type.kind === 'struct'
      ? userOperator(scope, operator, postfix ? [target, one] : [target], site)
      : enumOperator(scope, operator, postfix ? [target, one] : [target], site);
  return defined ?? update(scope, operator[0], target, one, site, earlier);
}
