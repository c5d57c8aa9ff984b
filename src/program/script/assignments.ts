import { bare, type Node } from '../../syntax/script/node';
import { parseTarget } from '../../syntax/script/parse';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { boolean, dynamic, get, hold, opaque, sequence, SYNTAX_ERROR } from './build';
import { functionIn, memberName } from './forms';
import { lowerFunction } from './functions';
import { makesView, ownSetter, readOwn } from './members';
import { binary, isLogical } from './operators';
import { assign, bindPattern, isPattern } from './patterns';
import { bindingOf, lowerKey, lowerThis } from './references';
import type { Scope } from './scope';

function write(target: Node, value: Expression, site: Site, scope: Scope): Expression {
  const setter = ownSetter(target, scope);
  if (!setter) return assign(target, value, site, scope);
  const steps: Statement[] = [];
  const given = hold(value, steps);
  steps.push(
    dynamic('call', implicitAt(site), [setter, lowerThis(implicitAt(site), scope), given], 'anything'),
  );
  return sequence(steps, given, site);
}

interface Updated {
  readonly read: Expression;
  readonly write: (value: Expression) => Expression;
}

/** A target that is read and then written. Its object and key are evaluated once, in `steps`. */
function updated(target: Node, site: Site, steps: Statement[], scope: Scope): Updated {
  if (
    target.kind !== 'MemberExpression' ||
    target.broken ||
    bindingOf(target, scope) ||
    ownSetter(target, scope)
  )
    return { read: scope.lower(target), write: (value) => write(target, value, site, scope) };
  const name = memberName(target);
  const object = hold(scope.lower(target.children[0]), steps);
  const key = name ? lowerKey(target, scope) : hold(lowerKey(target, scope), steps);
  return {
    read: readOwn(target, get(object, key, scope.site(target, name)), scope),
    write: (value) => dynamic('set', site, [object, key, value], 'target', name?.text),
  };
}

function assignedValue(target: Node, value: Node, scope: Scope): Expression {
  const named = functionIn(value);
  if (named) return lowerFunction(named, scope, target.kind === 'VariableName' ? target : memberName(target));
  // A view that a constructor makes may become a field's initial value.
  return makesView(value) ? scope.initialiser(value) : scope.lower(value);
}

export function lowerAssignment(node: Node, scope: Scope): Expression {
  const [written, operator, right] = node.children;
  const target = bare(parseTarget(scope.script.source, written));
  const site = scope.site(node, operator);
  const steps: Statement[] = [];
  if (operator.kind === 'Equals') {
    const value = assignedValue(target, right, scope);
    if (!isPattern(target)) return write(target, value, site, scope);
    const whole = hold(value, steps);
    return sequence([...steps, ...bindPattern(target, whole, scope, false)], whole, site);
  }
  const place = updated(target, site, steps, scope);
  const name = operator.text.slice(0, -1);
  const value = scope.lower(right);
  const result = isLogical(name)
    ? binary(name, place.read, place.write(value), site)
    : place.write(binary(name, place.read, value, site));
  return sequence(steps, result, site);
}

/** `++` or `--`. Where its value is not used, the old one need not be kept. */
export function lowerStep(node: Node, scope: Scope, used: boolean): Expression {
  const postfix = node.kind === 'PostfixExpression';
  const [target, operator] = postfix ? node.children : node.children.toReversed();
  const site = scope.site(node, operator);
  const steps: Statement[] = [];
  const place = updated(bare(target), site, steps, scope);
  const old = postfix && used ? hold(place.read, steps) : place.read;
  const stored = place.write(dynamic(operator.text as '++' | '--', site, [old]));
  return postfix && used ? sequence([...steps, stored], old, site) : sequence(steps, stored, site);
}

export function lowerDelete(node: Node, scope: Scope): Expression {
  const target = bare(node.children[1]);
  const site = scope.site(node, node.children[0]);
  if (target.kind !== 'MemberExpression')
    return sequence([scope.lower(target)], boolean(true, implicitAt(site)), site);
  if (target.broken) return opaque(SYNTAX_ERROR, site, [scope.lower(target)]);
  return dynamic('delete', site, [scope.lower(target.children[0]), lowerKey(target, scope)], 'target');
}
