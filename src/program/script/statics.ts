import { bare, type Node } from '../../syntax/script/node';
import { UNKNOWN } from '../types';
import { once } from './build';
import { functionIn, keyOf } from './forms';
import { lowerFunction } from './functions';
import type { Binding, Scope } from './scope';

function functionBinding(object: Node, name: string, scope: Scope): Binding | undefined {
  // A spread or a computed key may replace what stands before it.
  const property = object.parts.findLast((each) => (keyOf(each).name ?? name) === name);
  const { key, name: found } = property ? keyOf(property) : { key: undefined, name: undefined };
  if (!property || !key || !found || property.child('get') || property.child('set')) return undefined;
  const node = property.child('Block') ? property : functionIn(property.after(':'));
  if (!node || /\b(?:this|super)\b/.test(node.text) || scope.script.writes(`.${name}`).length)
    return undefined;
  if (scope.isWrittenElsewhere(name)) return undefined;
  const initial = once(() => lowerFunction(node, scope, key));
  return {
    variable: { name, type: UNKNOWN, site: scope.site(key), storage: 'private', fixed: true, initial },
  };
}

/**
 * The functions in an object literal that don't use the object and are never replaced. Calling one by name does
 * not hand the object on, so its other members stay known.
 */
export function objectFunctions(value: Node, scope: Scope): Binding['statics'] {
  const object = bare(value);
  if (object.kind !== 'ObjectExpression') return undefined;
  const bindings = new Map<string, Binding | undefined>();
  return (name) => {
    if (!bindings.has(name)) bindings.set(name, functionBinding(object, name, scope));
    return bindings.get(name);
  };
}
