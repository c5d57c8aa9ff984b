import { bare, type Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { UNKNOWN } from '../types';
import { choose, dynamic, get, hold, opaque, question, sequence, SYNTAX_ERROR, undefinedAt } from './build';
import { globalChanges, lowerLibraryCall, methodChanges } from './builtins';
import { declaratorsOf, isSuspending, memberName, takesThis } from './forms';
import { readOwn } from './members';
import { bindingOf, foreignName, loadBinding, lowerKey, lowerThis } from './references';
import type { Scope } from './scope';
import { lowerJoinedLines } from './strings';

/** The rest of a chain of accesses and calls, which a `?.` may skip. */
type Rest = (value: Expression) => Expression;

/** The arguments of a call, or the elements of an array. */
export function lowerItems(list: Node | undefined, scope: Scope): Expression[] {
  return (list?.items ?? []).map((parts) => {
    if (!parts.length)
      return dynamic(list!.kind === 'ArgList' ? 'undefined' : 'hole', implicitAt(scope.site(list!)), []);
    const values = parts.filter(({ kind }) => kind !== 'Spread').map((part) => scope.lower(part));
    const site = scope.site(parts[0]);
    if (values.length !== 1) return opaque(SYNTAX_ERROR, site, values);
    return parts[0].kind === 'Spread'
      ? dynamic('spread', implicitAt(values[0].site), values, 'part')
      : values[0];
  });
}

function guarded(link: Node, value: Expression, rest: Rest): Expression {
  if (!link.child('?.')) return rest(value);
  const steps: Statement[] = [];
  const held = hold(value, steps);
  const { site } = held;
  return sequence(
    steps,
    choose(question('nullish', site, [held]), undefinedAt(site), rest(held), site),
    site,
  );
}

function parentClass(site: Site, scope: Scope): Expression {
  const { parent, scope: around } = scope.frame.receiver?.owner ?? {};
  return parent && around ? around.lower(parent) : opaque('super has no known class', site, []);
}

function lowerMember(node: Node, scope: Scope, rest: Rest): Expression {
  const site = scope.site(node, memberName(node));
  const binding = bindingOf(node, scope);
  if (binding) return rest(loadBinding(binding, site));
  if (node.children[0].kind === 'super') {
    const parent = parentClass(implicitAt(site), scope);
    const home = scope.frame.receiver?.isStatic ? parent : get(parent, 'prototype', implicitAt(site));
    return rest(
      dynamic('get', site, [home, lowerKey(node, scope), lowerThis(implicitAt(site), scope)], 'part'),
    );
  }
  return lowerChain(node.children[0], scope, (object) =>
    guarded(node, object, (held) => rest(readOwn(node, get(held, lowerKey(node, scope), site), scope))),
  );
}

/** A call of a module's function, where each parameter can be given its argument here. */
function directCall(
  callee: Node,
  operands: readonly Expression[],
  site: Site,
  scope: Scope,
): Expression | undefined {
  const node = bindingOf(callee, scope)?.callee?.();
  if (!node || takesThis(node) || isSuspending(node)) return undefined;
  const parameters = declaratorsOf(node.child('ParamList'));
  const spreads = operands.some((operand) => operand.op === 'dynamic' && operand.name === 'spread');
  if (spreads || operands.length > parameters.length || parameters.some(({ rest }) => rest)) return undefined;
  const given = parameters.map((_, index) => operands.at(index) ?? undefinedAt(site));
  return { op: 'call', type: UNKNOWN, site, callee: scope.script.routines.get(node)!, operands: given };
}

/** A call that needs no value for its callee. */
function namedCall(
  callee: Node,
  operands: readonly Expression[],
  site: Site,
  scope: Scope,
): Expression | undefined {
  const known = lowerLibraryCall(callee, operands, site, scope) ?? directCall(callee, operands, site, scope);
  const name = known || globalChanges(callee, scope) ? undefined : foreignName(callee, scope);
  return name ? opaque(`${name} is not defined`, site, operands, 'anything', name) : known;
}

function lowerSuperCall(operands: readonly Expression[], site: Site, scope: Scope): Expression {
  const self = lowerThis(implicitAt(site), scope);
  const call = dynamic(
    'super',
    site,
    [parentClass(implicitAt(site), scope), self, ...operands],
    'anything',
    'super',
  );
  return sequence([call, ...(scope.frame.receiver?.setFields?.() ?? [])], self, site);
}

function lowerCall(node: Node, scope: Scope, rest: Rest): Expression {
  const callee = bare(node.children[0]);
  const list = node.child('ArgList');
  const name = callee.kind === 'VariableName' ? callee : memberName(callee);
  const site = scope.site(node, name);
  const operands = lowerItems(list, scope);
  if (callee.kind === 'super') return rest(lowerSuperCall(operands, site, scope));
  const known = lowerJoinedLines(callee, scope) ?? namedCall(callee, operands, site, scope);
  if (known) return rest(known);
  const changes = globalChanges(callee, scope);
  const call =
    (self: Expression): Rest =>
    (value) =>
      guarded(node, value, (held) =>
        rest(dynamic('call', site, [held, self, ...operands], changes ?? 'anything', name?.text)),
      );
  if (callee.kind !== 'MemberExpression' || callee.broken || changes || bindingOf(callee, scope))
    return lowerChain(callee, scope, call(undefinedAt(site)));
  const [object] = callee.children;
  if (object.kind === 'super' || (object.kind === 'this' && scope.frame.receiver?.owner))
    return lowerChain(callee, scope, call(lowerThis(implicitAt(site), scope)));
  return lowerChain(object, scope, (value) =>
    guarded(callee, value, (receiver) => {
      const steady = name && !scope.script.writes(`.${name.text}`).length;
      const key = steady
        ? dynamic('methodName', implicitAt(site), [], 'nothing', name.text)
        : lowerKey(callee, scope);
      if (!node.child('?.'))
        return rest(
          dynamic(
            'method',
            site,
            [receiver, key, ...operands],
            methodChanges(name?.text ?? '', list?.parts.at(0), scope),
            name?.text,
          ),
        );
      const steps: Statement[] = [];
      const self = hold(receiver, steps);
      return sequence(steps, call(self)(get(self, key, implicitAt(site))), site);
    }),
  );
}

/** A member access or a call, and then what is done with its value. */
export function lowerChain(written: Node, scope: Scope, rest: Rest = (value) => value): Expression {
  // Brackets end the reach of a `?.`.
  const node = written.kind === 'ParenthesizedExpression' ? written : bare(written);
  if (node.kind === 'MemberExpression' && !node.broken) return lowerMember(node, scope, rest);
  if (node.kind === 'CallExpression' && !node.broken) return lowerCall(node, scope, rest);
  return rest(scope.lower(node));
}

export function lowerNew(node: Node, scope: Scope): Expression {
  const callee = bare(node.children[1]);
  const name = callee.kind === 'VariableName' ? callee : memberName(callee);
  const site = scope.site(node, name);
  const operands = lowerItems(node.child('ArgList'), scope);
  const changes = globalChanges(callee, scope) ?? 'anything';
  const named = lowerLibraryCall(callee, operands, site, scope);
  return named ?? dynamic('new', site, [scope.lower(callee), ...operands], changes, name?.text);
}
