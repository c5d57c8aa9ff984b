import { decodeFloat, encodeFloat, F16 } from '../../codec/floats';
import type { Name } from '../../syntax/cfamily/tree';
import type { Literal } from '../../syntax/literal';
import { BIGINT, BOOL, HALF, I32, intType, wrap } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Variable } from '../operations';
import { isScalar, UNKNOWN } from '../types';
import { member } from './access';
import { useVariables } from './alternatives';
import { address, load, supplied, unknownValue, variableAt, zero } from './build';
import { limitOf, stageVariable, standardMacro, type Known } from './libraryValues';
import { fullName, isLibraryName, isTypeLike, lookUp, templateArguments } from './lookup';
import type { FunctionEntity, Scope } from './scope';
import { pointerTo, STREAM } from './shapes';
import { traitValue } from './traits';
import { findType } from './typeNodes';

// The values of literals and names.

const ESCAPES = '\\a\x07\\b\b\\f\f\\n\n\\r\r\\t\t\\v\v';

/** Where constants are `checked`, a literal that is too wide for its type is a conversion that does not compile. */
export function literalValue(literal: Literal, site: Site, checked: boolean = false): Expression {
  if ('error' in literal) {
    const { error, tooWide } = literal;
    if (!checked || !tooWide) return unknownValue(error, [], UNKNOWN, site);
    const written: Expression = {
      op: 'constant',
      value: tooWide.value,
      type: BIGINT,
      site: implicitAt(site),
    };
    return {
      op: 'primitive',
      name: 'convert',
      edge: 'rejected',
      operands: [written],
      type: tooWide.type,
      site,
    };
  }
  const { type } = literal;
  const value = type === HALF ? decodeFloat(encodeFloat(Number(literal.value), F16), F16) : literal.value;
  return { op: 'constant', value, type, site };
}

function characterCode(text: string): number {
  if (!text.startsWith('\\')) return text.codePointAt(0)!;
  if (/^\\[x\d]/.test(text))
    return text[1] === 'x' ? parseInt(text.slice(2), 16) : parseInt(text.slice(1), 8);
  return ESCAPES.includes(text) ? ESCAPES.charCodeAt(ESCAPES.indexOf(text) + 2) : text.charCodeAt(1);
}

/** Several characters make an `int` with the first one highest, as GCC, Clang and MSVC agree. */
export function characterValue(text: string, site: Site): Expression {
  const codes = (/^'(.+)'$/.exec(text)?.[1].match(/\\x[\da-f]+|\\[0-7]{1,3}|\\?./gi) ?? []).map(
    characterCode,
  );
  if (!codes.length || codes.length > 4 || codes.some((code) => !(code < 256)) || /[^ -~]/.test(text)) {
    return unknownValue('the code of this character is not known', [], I32, site);
  }
  const type = codes.length === 1 ? intType(8, true) : I32;
  return supplied(
    wrap(
      codes.reduce((word, code) => (word << 8n) | BigInt(code), 0n),
      type,
    ),
    type,
    site,
  );
}

/** `numeric_limits<T>::name`, and Slang's `T.name`. */
export function limitNamed(scope: Scope, { name, qualifiers }: Name): Known | undefined {
  const owner = qualifiers.at(-1);
  if (!owner) return undefined;
  const entity =
    owner.name === 'numeric_limits'
      ? templateArguments(scope, owner).at(0)
      : name.endsWith('Value')
        ? findType(scope, owner)
        : undefined;
  return entity?.kind === 'type' && isScalar(entity.type) ? limitOf(entity.type, name) : undefined;
}

function undeclared(scope: Scope, node: Name): Variable {
  const name = fullName(node);
  let variable = scope.lowering.undeclared.get(name);
  if (variable) return variable;
  const stage = stageVariable(name);
  const stream = /^(?:std::)?w?c(?:out|err|log|in)$/.test(name) && scope.rules.language === 'cpp';
  const type = stream ? STREAM : (stage?.type ?? UNKNOWN);
  variable = {
    name,
    type,
    site: node.site,
    storage: stage && !stage.writable ? 'uniform' : 'shared',
    fixed: false,
    undeclared: type === UNKNOWN,
  };
  scope.lowering.undeclared.set(name, variable);
  return variable;
}

function libraryValue(scope: Scope, node: Name): Expression | undefined {
  const { name, site } = node;
  if (name === 'true' || name === 'false') return supplied(Number(name === 'true'), BOOL, site);
  if (name === 'nullptr' || name === 'NULL') return zero(pointerTo(UNKNOWN), site);
  if (name === 'this' && scope.self)
    return scope.rules.likeC ? address(scope.self(implicitAt(site)), site) : load(scope.self(site));
  // Memory is little-endian throughout.
  if (node.qualifiers.at(-1)?.name === 'endian' && node.qualifiers[0].name === 'std')
    return supplied(name === 'big' ? 4321 : 1234, I32, site);
  const hole = name.includes('$') ? scope.lowering.host.hole?.(node) : undefined;
  if (hole) return literalValue(hole, site);
  const known =
    limitNamed(scope, node) ??
    traitValue(scope, node) ??
    (scope.rules.likeC && isLibraryName(node) ? standardMacro(name) : undefined);
  if (!known) return undefined;
  const operand = supplied(known.value, known.type, site);
  return { op: 'named', name, takesArguments: false, operand, type: known.type, site };
}

/** A lambda or a function as a value. Each has a type of its own, which says what a call through it runs. */
export function closureOf({ lowering }: Scope, entity: FunctionEntity, site: Site): Expression {
  let type = lowering.closureTypes.get(entity);
  if (!type)
    lowering.closureTypes.set(entity, (type = { kind: 'struct', name: 'lambda', union: false, members: [] }));
  lowering.lambdas.set(type, entity);
  return { op: 'closure', routine: entity.instance().routine!, type, site };
}

export function lowerName(scope: Scope, node: Name): Expression {
  const { name, site } = node;
  const meanings = lookUp(scope, node, (entity) => !isTypeLike(entity));
  const variables = meanings.filter(({ entity }) => entity.kind === 'variable');
  if (variables.length && !node.templateArguments) return useVariables(scope, variables, name, site);
  const only = meanings.length === 1 ? meanings[0].entity : undefined;
  const instance = only?.kind === 'variable' && only.instance?.(templateArguments(scope, node));
  if (instance) return useVariables(scope, [{ entity: instance, conditions: [] }], name, site);
  const passable =
    only?.kind === 'function' && only.node.form === 'plain' && !only.object && !only.node.template;
  if (passable && only.node.body && scope.variables && scope.rules.likeC) return closureOf(scope, only, site);
  const first = meanings.find(
    ({ entity }) => entity.kind !== 'function' || entity.node.form !== 'setter',
  )?.entity;
  if (!first) return libraryValue(scope, node) ?? load(variableAt(undeclared(scope, node), site));
  const ofObject = first.kind === 'field' || (first.kind === 'function' && first.node.form === 'getter');
  if (ofObject && scope.self) return member(scope, load(scope.self(implicitAt(site))), node, site);
  return unknownValue(`${name} is not used as a number here`, [], UNKNOWN, site);
}

/** `A.b`, where `A` is a type or a namespace, as the name `A::b`. */
export function asQualified(scope: Scope, object: Name, inner: Name, site: Site): Name | undefined {
  if (
    scope.rules.language !== 'slang' ||
    object.name === 'this' ||
    lookUp(scope, object, (entity) => !isTypeLike(entity)).length
  )
    return undefined;
  const name: Name = { ...inner, qualifiers: [...object.qualifiers, { ...object, qualifiers: [] }], site };
  return findType(scope, object) || lookUp(scope, name).length ? name : undefined;
}
