import { bare, type Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import {
  declare,
  dynamic,
  get,
  hold,
  integer,
  load,
  local,
  opaque,
  question,
  sequence,
  store,
  string,
  SYNTAX_ERROR,
  undefinedAt,
} from './build';
import { keyOf, memberName } from './forms';
import { bindingOf, lowerKey } from './references';
import type { Scope } from './scope';

/** `value`, or its default where it is `undefined`. The default gets the name of the variable that it is for. */
export function withDefault(
  value: Expression,
  fallback: Node | undefined,
  target: Node,
  scope: Scope,
): Expression {
  if (!fallback) return value;
  const site = implicitAt(scope.site(target));
  const steps: Statement[] = [];
  const given = hold(value, steps);
  const result = local('', site, false);
  const named = local(target.kind === 'VariableDefinition' ? target.text : '', site);
  const whenTrue = [
    declare(named, scope.lower(fallback)),
    store(result, site, dynamic('orDefault', site, [given, load(named, site)], 'same'), site),
  ];
  steps.push(declare(result, given), {
    op: 'if',
    test: question('missing', site, [given]),
    whenTrue,
    whenFalse: [],
  });
  return sequence(steps, load(result, site), site);
}

/** Stores a value to a name or a member. */
export function assign(target: Node, value: Expression, site: Site, scope: Scope): Expression {
  const binding = target.kind === 'VariableDefinition' ? scope.find(target.text) : bindingOf(target, scope);
  if (binding) return store(binding.variable, scope.site(target), value, site);
  if (target.kind !== 'MemberExpression' || target.broken) return opaque(SYNTAX_ERROR, site, [value]);
  const operands = [scope.lower(target.children[0]), lowerKey(target, scope), value];
  return dynamic('set', site, operands, 'target', memberName(target)?.text);
}

export function isPattern({ kind }: Node): boolean {
  return /^(?:Array|Object)(?:Pattern|Expression)$/.test(kind);
}

/** Binds `target = default`, which a pattern that was parsed as an expression holds as one assignment. */
function bindPart(parts: readonly Node[], value: Expression, scope: Scope, declares: boolean): Statement[] {
  const [target, , fallback] = parts[0].kind === 'AssignmentExpression' ? parts[0].children : parts;
  return bindPattern(target, withDefault(value, fallback, target, scope), scope, declares);
}

function bindElements(pattern: Node, value: Expression, scope: Scope, declares: boolean): Statement[] {
  const steps: Statement[] = [];
  const items = hold(dynamic('items', implicitAt(value.site), [value], 'part'), steps);
  for (const [index, item] of pattern.items.entries()) {
    const rest = item.at(0)?.kind === 'Spread';
    const parts = item.slice(Number(rest));
    if (!parts.length) continue;
    const site = implicitAt(scope.site(parts[0]));
    const slice = (): Expression =>
      dynamic('method', site, [items, string('slice', site), integer(index, site)], 'part');
    const part = rest
      ? dynamic('array', site, [dynamic('spread', site, [slice()], 'part')], 'part')
      : get(items, integer(index, site), site);
    steps.push(...bindPart(parts, part, scope, declares));
  }
  return steps;
}

function bindMembers(pattern: Node, value: Expression, scope: Scope, declares: boolean): Statement[] {
  const steps: Statement[] = [];
  const object = hold(value, steps);
  const taken: Expression[] = [];
  for (const property of pattern.parts) {
    const { children } = property;
    const site = implicitAt(scope.site(property));
    if (!children.length || property.broken) steps.push(opaque(SYNTAX_ERROR, site, []));
    else if (children[0].kind === 'Spread')
      steps.push(
        ...bindPart(children.slice(1), dynamic('without', site, [object, ...taken]), scope, declares),
      );
    else {
      const colon = children.findIndex(({ kind }) => kind === ':');
      const { key, name } = colon < 0 ? { key: undefined, name: children[0].text } : keyOf(property);
      taken.push(
        name === undefined ? hold(key ? scope.lower(key) : undefinedAt(site), steps) : string(name, site),
      );
      steps.push(
        ...bindPart(children.slice(colon + 1), get(object, taken[taken.length - 1], site), scope, declares),
      );
    }
  }
  return steps;
}

/** Gives a value to a name, a member or the parts of a pattern, by declaring them or else by assigning them. */
export function bindPattern(written: Node, value: Expression, scope: Scope, declares: boolean): Statement[] {
  const target = bare(written);
  if (isPattern(target))
    return (target.kind.startsWith('Array') ? bindElements : bindMembers)(target, value, scope, declares);
  const site = implicitAt(scope.site(target));
  if (target.kind === 'PropertyDefinition')
    return [store(scope.find(target.text).variable, site, value, site)];
  return [
    declares && target.kind === 'VariableDefinition'
      ? declare(scope.find(target.text).variable, value)
      : assign(target, value, site, scope),
  ];
}
