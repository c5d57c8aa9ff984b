import { BOOL } from '../../../syntax/scalarType';
import { implicitAt } from '../../../syntax/source';
import type { Expression, Primitive } from '../../operations';
import { isScalar, scalarOf } from '../../types';
import { convert, convertLanes } from '../conversions';
import { select } from '../choices';
import { guessAlike } from '../operands';
import { laneWise, product, binary, unary } from '../operators';
import { isNumeric, matrixOf } from '../shapes';
import {
  hidesLanes,
  laneLibrary,
  reduced,
  type Make,
  lanes,
  library,
  type Builtin,
  type Row,
  type Use,
} from './builtin';

// Selection, comparison and products of vectors and matrices.

function mix(use: Use): Expression | undefined {
  const [a, b, amount] = use.args;
  return scalarOf(amount.type) === BOOL
    ? select(use.scope, amount, b, a, use.site)
    : lanes('float', laneLibrary('mix'))(use);
}

function pick({ scope, args: [a, b, c], site }: Use): Expression {
  return scope.rules.likeHlsl ? select(scope, a, b, c, site) : select(scope, c, b, a, site);
}

function multiplyAdd({ scope, args: [a, b, c], site }: Use): Expression {
  return binary(scope, '+', binary(scope, '*', a, b, implicitAt(site)), c, site);
}

/** HLSL's matrices hold rows, so as columns the operands change places. */
function multiply(use: Use): Expression | undefined {
  const { scope, args, site } = use;
  if (!args.every(({ type }) => isNumeric(type))) return undefined;
  if (args.some(({ type }) => isScalar(type))) return laneWise(scope, 'multiply', args, site);
  if (args.every(({ type }) => type.kind === 'vector')) return lanes('number', reduced('dot'))(use);
  return scope.rules.likeHlsl ? product(scope, args[1], args[0], site) : undefined;
}

function transpose({ args, site }: Use): Expression | undefined {
  const { type } = args[0];
  return type.kind === 'matrix'
    ? library('transpose', args, matrixOf(type.element.element, type.element.length, type.length), site)
    : undefined;
}

function refract(use: Use): Expression | undefined {
  const make: Make = ({ scope, args, scalar, type, site }) =>
    library('refract', [...args, convert(scope, use.args[2], scalar)], type, site);
  return lanes('float', make)({ ...use, args: use.args.slice(0, 2) });
}

function quantifier({ scope, name, args: [value], site }: Use): Expression | undefined {
  if (!isNumeric(value.type) || value.type.kind === 'matrix') return undefined;
  return library(name as 'all' | 'any', [convertLanes(scope, value, BOOL)], BOOL, site);
}

function compared(name: Primitive): Builtin {
  return ({ scope, args, site }) => {
    const operands = guessAlike(scope, args);
    return operands && laneWise(scope, name, operands, site);
  };
}

function dot(use: Use): Expression | undefined {
  // With no vector in sight, the length of the operands is unknown.
  if (use.args.some(hidesLanes) && !use.args.some(({ type }) => type.kind === 'vector')) return undefined;
  return lanes('number', reduced('dot'))(use);
}

export const VECTORS: readonly Row[] = [
  ['mix', 3, mix],
  ['select', 3, pick],
  ['mad', 3, multiplyAdd],
  ['mul', 2, multiply],
  ['dot', 2, dot],
  ['transpose', 1, transpose],
  ['refract', 3, refract],
  ['all any', 1, quantifier],
  ['not not_', 1, ({ scope, args, site }) => unary(scope, '!', args[0], site)],
  ['and', 2, ({ scope, args, site }) => laneWise(scope, 'and', args, site)],
  ['or', 2, ({ scope, args, site }) => laneWise(scope, 'or', args, site)],
  ['equal', 2, compared('equal')],
  ['notEqual', 2, compared('notEqual')],
  ['lessThan', 2, compared('less')],
  ['lessThanEqual', 2, compared('lessOrEqual')],
  ['greaterThan', 2, compared('greater')],
  ['greaterThanEqual', 2, compared('greaterOrEqual')],
];
