import type { BinaryNode, Expression as Node, UnknownNode } from '../../syntax/cfamily/tree';
import { U32, U64 } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import type { Expression } from '../operations';
import { UNKNOWN } from '../types';
import { dereference, member, subscript } from './access';
import { chooseAmong, possibleIn } from './alternatives';
import { increment, lowerAssignment } from './assignments';
import { macroValue, opaque, sequence, supplied, unknownValue } from './build';
import { cast, lowerCall, qualifiedName } from './calls';
import { temporaryObject } from './copies';
import { lowerList } from './initialisers';
import { lowerLambda } from './lambdas';
import { isTypeNode, lookUp, templateArgument } from './lookup';
import { characterValue, literalValue, lowerName } from './names';
import { conditional } from './choices';
import { binary, streamed, unary } from './operators';
import { measure } from './placement';
import { addressOf } from './places';
import type { Scope } from './scope';
import { escaping, exposed } from './userCalls';

/** A chain of binary operators is walked by a loop, as it may be thousands long. */
function lowerChain(scope: Scope, last: BinaryNode, discarded: boolean): Expression {
  const links: BinaryNode[] = [];
  let first: Node = last;
  const commas = last.operator === ',';
  for (; first.kind === 'binary' && (first.operator === ',') === commas; first = first.left)
    links.push(first);
  links.reverse();
  if (commas) {
    const steps = [first, ...links.slice(0, -1).map(({ right }) => right)].map((node) =>
      lowerEffect(scope, node),
    );
    return sequence(
      steps,
      discarded ? lowerEffect(scope, last.right) : scope.expression(last.right),
      last.site,
    );
  }
  let value = scope.expression(first);
  // Nobody shifts by a string, or throws the result of a shift away.
  const shifts =
    scope.rules.language === 'cpp' &&
    value.type === UNKNOWN &&
    links.every(({ operator }) => /^(?:<<|>>)$/.test(operator));
  const stream = shifts && (discarded || links.some(({ right }) => right.kind === 'string'));
  for (const { operator, right, site } of links)
    value = (stream ? streamed : binary)(scope, operator, value, scope.expression(right), site);
  return value;
}

function lowerUnknown(scope: Scope, { parts, names, site }: UnknownNode): Expression {
  const variables = names.filter((name) =>
    lookUp(scope, name).some(({ entity }) => entity.kind === 'variable' || entity.kind === 'field'),
  );
  const reached = variables.map((name) =>
    escaping(scope, lowerName(scope, { ...name, site: implicitAt(name.site) }), true),
  );
  return opaque(
    'this code could not be read',
    'anything',
    [...parts.map((part) => scope.expression(part)), ...reached],
    UNKNOWN,
    site,
  );
}

function lowerSize(scope: Scope, { operand, site }: Extract<Node, { kind: 'sizeof' }>): Expression {
  const entity =
    isTypeNode(operand) || operand.kind === 'name' ? templateArgument(scope, operand) : undefined;
  const named = operand.kind === 'namedType' ? operand.name : operand;
  const field = named.kind === 'name' && lookUp(scope, named).some((each) => each.entity.kind === 'field');
  const { type } = entity?.kind === 'type' && !field ? entity : scope.expression(named as Node);
  const size = measure(scope, type)?.size;
  const result = scope.rules.likeC ? U64 : U32;
  return size === undefined
    ? unknownValue('the size of this type is not known', [], result, site)
    : supplied(size, result, site);
}

function lowerUnary(
  scope: Scope,
  node: Extract<Node, { kind: 'prefix' | 'postfix' }>,
  discarded: boolean,
): Expression {
  const { operator, site } = node;
  const operand = scope.expression(node.operand);
  const postfix = node.kind === 'postfix';
  if (operator === '++' || operator === '--')
    return increment(scope, operator, operand, site, postfix, postfix && !discarded);
  if (operator === '&') return addressOf(operand, site);
  if (operator === '*') return dereference(scope, operand, site);
  if (/^[-+~!]$/.test(operator)) return unary(scope, operator, operand, site);
  return opaque(`${operator} is not run`, 'anything', [exposed(scope, operand)], UNKNOWN, site);
}

function lowerStatementsAsValue(
  outer: Scope,
  { body, site }: Extract<Node, { kind: 'statements' }>,
): Expression {
  const scope = outer.child({ names: new Map(), configured: false });
  const steps = scope.statements(body);
  const last = steps.at(-1);
  const gives = last && 'type' in last && body.at(-1)!.kind !== 'postfix';
  return gives
    ? sequence(steps.slice(0, -1), last, site)
    : sequence(steps, unknownValue('these statements give no value', [], UNKNOWN, site));
}

export function lowerExpression(scope: Scope, node: Node): Expression {
  const { site } = node;
  switch (node.kind) {
    case 'number':
      return literalValue(scope.lowering.host.readLiteral(node.text), site, scope.rules.checksConstants);
    case 'character':
      return characterValue(node.text, site);
    case 'string':
      return unknownValue('strings are not run', [], UNKNOWN, site);
    case 'name':
      return lowerName(scope, node);
    case 'prefix':
    case 'postfix':
      return lowerUnary(scope, node, false);
    case 'binary':
      return lowerChain(scope, node, false);
    case 'assign':
      return lowerAssignment(scope, node);
    case 'conditional':
      return conditional(
        scope,
        scope.expression(node.test),
        scope.expression(node.whenTrue),
        scope.expression(node.whenFalse),
        site,
      );
    case 'call':
      return temporaryObject(scope, lowerCall(scope, node));
    case 'member': {
      const qualified = qualifiedName(scope, node);
      if (qualified) return lowerName(scope, qualified);
      const object = scope.expression(node.object);
      return member(
        scope,
        node.arrow ? dereference(scope, object, implicitAt(object.site)) : object,
        node.member,
        site,
      );
    }
    case 'index':
      return subscript(scope, scope.expression(node.object), scope.expression(node.index), site);
    case 'cast':
      return cast(scope, node.type, node.operand, site);
    case 'list':
      return temporaryObject(scope, lowerList(scope, node));
    case 'sizeof':
      return lowerSize(scope, node);
    case 'lambda':
      return lowerLambda(scope, node);
    case 'statements':
      return lowerStatementsAsValue(scope, node);
    case 'macro': {
      const operand = scope.expression(node.value);
      return macroValue(node, operand);
    }
    case 'options': {
      const options = possibleIn(scope, node.options).map(({ conditions, value }) => ({
        conditions,
        value: scope.expression(value),
      }));
      return options.length
        ? chooseAmong(scope, options, site)
        : unknownValue('the macro is not defined here', [], UNKNOWN, site);
    }
    case 'unknown':
      return lowerUnknown(scope, node);
  }
}

/** An expression whose value is thrown away. */
export function lowerEffect(scope: Scope, node: Node): Expression {
  if (node.kind === 'postfix') return lowerUnary(scope, node, true);
  return node.kind === 'binary'
    ? scope.lowering.deeper(() => lowerChain(scope, node, true))
    : scope.expression(node);
}
