import { readLiteral } from '../../syntax/literal';
import { bare, isBinary, type Node } from '../../syntax/script/node';
import { implicitAt } from '../../syntax/source';
import type { Expression } from '../operations';
import { lowerAssignment, lowerDelete, lowerStep } from './assignments';
import {
  ASYNC,
  boolean,
  choose,
  dynamic,
  opaque,
  sequence,
  string,
  STRINGS,
  SYNTAX_ERROR,
  undefinedAt,
} from './build';
import { lowerChain, lowerItems, lowerNew } from './calls';
import { asAccessor, lowerClass } from './classes';
import { functionIn, isFunction, keyOf } from './forms';
import { lowerFunction } from './functions';
import { lowerMemberKey } from './members';
import { lowerBinary, lowerTest, lowerUnary } from './operators';
import { lowerName, lowerThis } from './references';
import type { Scope } from './scope';
import { isString, lowerStrings } from './strings';

/** The code inside something that can't be lowered, as hovers there still matter. */
export function lowerInside(node: Node, scope: Scope): Expression[] {
  return node.children.flatMap((child) => {
    if (child.isExpression || isString(child)) return scope.lower(child);
    if (!child.isStatement) return lowerInside(child, scope);
    const site = scope.site(child);
    return sequence(scope.script.statement(child, scope), undefinedAt(site), site);
  });
}

function lowerNumber(node: Node, scope: Scope): Expression {
  const literal = readLiteral(node.text, 'script');
  const site = scope.site(node);
  return 'error' in literal
    ? opaque('this number is not valid', site, [], 'pure')
    : { op: 'constant', site, ...literal };
}

/** The key and the value of one property of an object literal. */
function lowerProperty(property: Node, scope: Scope): Expression[] {
  const site = implicitAt(scope.site(property));
  const spread = (value: Expression): Expression[] => [
    undefinedAt(site),
    dynamic('spread', site, [value], 'part'),
  ];
  if (property.isError || property.broken)
    return spread(opaque(SYNTAX_ERROR, site, lowerInside(property, scope)));
  if (property.child('Spread')) return spread(scope.lower(property.after('Spread')!));
  const key = lowerMemberKey(property, scope);
  if (property.child('Block')) return [key, asAccessor(property, lowerFunction(property, scope))];
  const value = property.after(':');
  const named = functionIn(value);
  if (named) return [key, lowerFunction(named, scope, keyOf(property).key)];
  return [key, value ? scope.lower(value) : lowerName(property.children[0], scope)];
}

/** An element is opaque, and is handed an object of its attributes so that their values have names. */
function lowerMarkup(node: Node, scope: Scope): Expression {
  const site = scope.site(node);
  const [tag, ...content] = node.children;
  const operands: Expression[] = [];
  for (const part of [...(tag?.children ?? []), ...content]) {
    const values = part.isExpression ? [scope.lower(part)] : lowerInside(part, scope);
    if (part.kind !== 'JSXAttribute' || values.length !== 1) operands.push(...values);
    else
      operands.push(
        dynamic(
          'object',
          implicitAt(site),
          [string(part.children[0].text, implicitAt(site)), values[0]],
          'anything',
        ),
      );
  }
  return opaque('JSX is not run', site, operands);
}

function lowerPrefixed(node: Node, scope: Scope, used: boolean): Expression {
  const operator = node.children[0].text;
  if (operator === '++' || operator === '--') return lowerStep(node, scope, used);
  return operator === 'delete' ? lowerDelete(node, scope) : lowerUnary(node, scope);
}

/** `used` is false for an expression whose value is dropped. */
export function lowerExpression(written: Node, scope: Scope, used = true): Expression {
  const node = bare(written);
  if (node.kind === 'Number') return lowerNumber(node, scope);
  if (node.kind === 'VariableName') return lowerName(node, scope);
  if (isString(node)) return lowerStrings([node], scope);
  if (isFunction(node)) return lowerFunction(node, scope);
  if (node.kind === 'JSXElement') return lowerMarkup(node, scope);
  const site = scope.site(node);
  const unlowered = (reason: string): Expression => opaque(reason, site, lowerInside(node, scope));
  if (node.kind === 'ArrayExpression') return dynamic('array', site, lowerItems(node, scope), 'anything');
  if (node.kind === 'ObjectExpression')
    return dynamic(
      'object',
      site,
      node.parts.flatMap((property) => lowerProperty(property, scope)),
      'anything',
    );
  if (node.isError || node.broken) return unlowered(SYNTAX_ERROR);
  switch (node.kind) {
    case 'BooleanLiteral':
      return boolean(node.text === 'true', site);
    case 'null':
      return dynamic('null', site, []);
    case 'this':
      return lowerThis(site, scope);
    case 'BinaryExpression':
      return isBinary(node) ? lowerBinary(node, scope) : unlowered(SYNTAX_ERROR);
    case 'UnaryExpression':
      return lowerPrefixed(node, scope, used);
    case 'PostfixExpression':
      return lowerStep(node, scope, used);
    case 'AssignmentExpression':
      return lowerAssignment(node, scope);
    case 'ConditionalExpression': {
      const [test, operator, whenTrue, , whenFalse] = node.children;
      return choose(
        lowerTest(test, scope),
        scope.lower(whenTrue),
        scope.lower(whenFalse),
        scope.site(node, operator),
      );
    }
    case 'SequenceExpression': {
      const steps = node.parts.map((part, index, all) =>
        lowerExpression(part, scope, used && index === all.length - 1),
      );
      return sequence(steps.slice(0, -1), steps[steps.length - 1], site);
    }
    case 'MemberExpression':
    case 'CallExpression':
      return lowerChain(node, scope);
    case 'NewExpression':
      return lowerNew(node, scope);
    case 'ClassExpression':
      return lowerClass(node, scope);
    case 'AwaitExpression':
    case 'YieldExpression':
    case 'DynamicImport':
      return unlowered(ASYNC);
    case 'TaggedTemplateExpression':
      return unlowered(STRINGS);
    case 'RegExp':
      return opaque('regular expressions are not run', site, [], 'pure');
    default:
      return unlowered('this kind of expression is not run');
  }
}
