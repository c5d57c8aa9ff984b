import { LIMITS, tooDeep } from '../../syntax/limits';
import { BOOL } from '../../syntax/scalarType';
import { bare, isBinary, type Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import {
  boolean,
  choose,
  dynamic,
  hold,
  opaque,
  question,
  sequence,
  STRINGS,
  truthy,
  undefinedAt,
} from './build';
import type { DynamicName } from './dynamics';
import type { Scope } from './scope';
import { givesString, isString, lowerStrings } from './strings';

export function isLogical(operator: string): boolean {
  return operator === '&&' || operator === '||' || operator === '??';
}

/** `&&`, `||` or `??`, which gives one of its operands. */
export function logical(operator: string, left: Expression, right: Expression, site: Site): Expression {
  if (left.type === BOOL && operator !== '??') {
    const decided = boolean(operator === '||', implicitAt(site));
    return operator === '||' ? choose(left, decided, right, site) : choose(left, right, decided, site);
  }
  const steps: Statement[] = [];
  const first = hold(left, steps);
  const test = operator === '??' ? question('nullish', first.site, [first]) : truthy(first);
  return sequence(
    steps,
    operator === '||' ? choose(test, first, right, site) : choose(test, right, first, site),
    site,
  );
}

export function binary(operator: string, left: Expression, right: Expression, site: Site): Expression {
  if (isLogical(operator)) return logical(operator, left, right, site);
  if (operator === 'in') return question('has', site, [left, right]);
  if (operator === 'instanceof') return opaque('instanceof is not run', site, [left, right], 'pure');
  if (operator === '+' && (givesString(left) || givesString(right))) {
    // One operation for all of a chain, so that it does not nest.
    const before = left.op === 'opaque' && givesString(left) ? left.operands : [left];
    return opaque(STRINGS, site, [...before, right], 'pure');
  }
  return (/^(?:[<>]=?|[=!]==?)$/.test(operator) ? question : dynamic)(operator as DynamicName, site, [
    left,
    right,
  ]);
}

/** A chain of operators is as deep as it is long, so a loop walks it. */
export function lowerBinary(node: Node, scope: Scope): Expression {
  const links: Node[] = [];
  let first = node;
  for (; isBinary(first); first = bare(first.children[0])) links.push(first);
  links.reverse();
  const operatorAt = (index: number): string | undefined => links.at(index)?.children[1].text;
  if (links.filter((_, index) => isLogical(operatorAt(index)!)).length > LIMITS.nesting) throw tooDeep();
  let next = 0;
  const operand = (start: Node, joins: boolean): Expression => {
    if (!joins || !isString(start)) return scope.lower(start);
    const strings = [start];
    while (operatorAt(next) === '+' && isString(links[next].children[2]))
      strings.push(links[next++].children[2]);
    return lowerStrings(strings, scope);
  };
  let result = operand(first, true);
  while (next < links.length) {
    const [, operator, right] = links[next++].children;
    const value = operand(right, operator.text === '+');
    result = binary(operator.text, result, value, scope.site(links[next - 1], operator));
  }
  return result;
}

/** An expression of which only the truth matters. */
export function lowerTest(written: Node, scope: Scope, depth = 0): Expression {
  const node = bare(written);
  const operator = isBinary(node) ? node.children[1] : undefined;
  if (operator?.text !== '&&' && operator?.text !== '||') return truthy(scope.lower(node));
  if (depth > LIMITS.nesting) throw tooDeep();
  const [left, right] = [0, 2].map((index) => lowerTest(node.children[index], scope, depth + 1));
  return logical(operator.text, left, right, scope.site(node, operator));
}

const UNARY: Readonly<Record<string, DynamicName>> = {
  '-': 'negate',
  '+': 'plus',
  '~': '~',
  typeof: 'typeof',
};

export function lowerUnary(node: Node, scope: Scope): Expression {
  const [operator, operand] = node.children;
  const site = scope.site(node, operator);
  if (operator.text === '!')
    return {
      op: 'primitive',
      name: 'not',
      edge: 'wrap',
      type: BOOL,
      site,
      operands: [lowerTest(operand, scope)],
    };
  const value = scope.lower(operand);
  return operator.text === 'void'
    ? sequence([value], undefinedAt(site), site)
    : dynamic(UNARY[operator.text], site, [value]);
}
