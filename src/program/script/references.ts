import { DOUBLE } from '../../syntax/scalarType';
import { bare, type Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression } from '../operations';
import { dynamic, load, opaque, string } from './build';
import { isGlobal } from './dynamics';
import { memberName } from './forms';
import type { Binding, Scope } from './scope';

// What names and member accesses refer to, as far as that is settled before the code runs.

export function annotated(value: Expression, annotation: string | undefined): Expression {
  return annotation ? dynamic('annotated', implicitAt(value.site), [value], 'same', annotation) : value;
}

export function loadBinding({ variable, annotation }: Binding, site: Site): Expression {
  return annotated(load(variable, site), annotation);
}

/** The name that an expression is, if no file that has been read declares it. */
export function foreignName(node: Node, scope: Scope): string | undefined {
  return node.kind === 'VariableName' && scope.find(node.text).variable.undeclared ? node.text : undefined;
}

export function lowerName(node: Node, scope: Scope): Expression {
  const site = scope.site(node);
  const binding = scope.find(node.text);
  const { name, undeclared } = binding.variable;
  if (!undeclared) return loadBinding(binding, site);
  if (name === 'undefined') return dynamic('undefined', site, []);
  if (name === 'NaN' || name === 'Infinity')
    return { op: 'constant', type: DOUBLE, site, value: Number(name) };
  if (name === 'arguments') return opaque('the arguments object is not run', site, []);
  return isGlobal(name) ? dynamic('global', site, [], 'nothing', name) : loadBinding(binding, site);
}

export function lowerThis(site: Site, scope: Scope): Expression {
  const { receiver } = scope.frame;
  return load(receiver?.variable ?? scope.find('this').variable, site);
}

/** The variable that a name is, or that a member of a module-level class, enum or namespace is. */
export function bindingOf(node: Node, scope: Scope): Binding | undefined {
  if (node.kind === 'VariableName') return scope.find(node.text);
  const name = memberName(node);
  if (!name) return undefined;
  const object = bare(node.children[0]);
  const { owner, isStatic } = scope.frame.receiver ?? {};
  if (object.kind === 'this' && owner && isStatic) return owner.scope.find(owner.name).statics?.(name.text);
  return bindingOf(object, scope)?.statics?.(name.text);
}

/** The key of a member access. */
export function lowerKey(member: Node, scope: Scope): Expression {
  const name = memberName(member);
  return name ? string(name.text, implicitAt(scope.site(name))) : scope.lower(member.after('[')!);
}
