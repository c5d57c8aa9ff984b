import type { CallNode, Expression as Node, Name, TypeNode } from '../../syntax/cfamily/tree';
import { U64 } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression } from '../operations';
import { sameType, UNKNOWN, type Type } from '../types';
import { dereference, member, swizzleLanes } from './access';
import { address, load, pointeeAt, sequence, supplied, zero } from './build';
import { callBuiltin, callBuiltinMethod, callLastBuiltin, isBuiltin } from './builtins/table';
import { convert } from './conversions';
import { withWrittenType } from './enumTypes';
import { flatCast } from './flatCasts';
import { argumentOf, constructValue, inferredArray } from './initialisers';
import { infersElement } from './libraryTypes';
import { fullName, isLibraryName, isTypeLike, isTypeNode, lookUp, lookUpCalled } from './lookup';
import { asQualified, limitNamed } from './names';
import { constructInferred } from './numberConstructors';
import { isLowered } from './overloads';
import { measure } from './placement';
import { addressOf } from './places';
import { isFunction, type Scope } from './scope';
import { isContainer, isNumeric, pointerTo } from './shapes';
import { coreType, findType, isNamed } from './typeNodes';
import { callOverloaded, methodsOf, unknownCall, valueOf, type Call } from './userCalls';

const NAMED_CAST = /^(?:static|reinterpret|const|dynamic)_cast$/;

/** `(T)x` and the named casts. A cast to a reference reads the same bytes, unless it may convert. */
export function cast(scope: Scope, written: TypeNode, operand: Node, site: Site): Expression {
  if (written.kind === 'namedType' && isNamed(written, /^void$/))
    return sequence([scope.expression(operand)], zero(UNKNOWN, site));
  const type = scope.type(written);
  if (operand.kind === 'list' && !operand.type) return scope.initialise(operand, type);
  const value = scope.expression(operand);
  if (written.kind !== 'referenceType') {
    const converted = convert(scope, value, type, site);
    const made = (converted.op === 'opaque' && flatCast(scope, value, type, site)) || scope.copy(converted);
    return made === value ? made : withWrittenType(made, coreType(scope, written));
  }
  if (sameType(value.type, type)) return value;
  return load(pointeeAt(convert(scope, addressOf(value), pointerTo(type), site), site));
}

/** The name that `A.b` or `A.B.c` stands for, where Slang reaches into a type or a namespace with a dot. */
export function qualifiedName(scope: Scope, node: Node): Name | undefined {
  if (node.kind !== 'member' || scope.rules.language !== 'slang') return undefined;
  const { object } = node;
  const outer =
    object.kind === 'name'
      ? object
      : object.kind === 'member' && object.object.kind === 'name'
        ? qualifiedName(scope, object)
        : undefined;
  return outer && asQualified(scope, outer, node.member, node.site);
}

function callValue(call: Call, object: Expression): Expression {
  const { scope } = call;
  const lambda = scope.lowering.lambdas.get(object.type);
  const callees = lambda ? [{ entity: lambda, conditions: [] }] : methodsOf(scope, object.type, 'operator()');
  const made = callOverloaded({ ...call, object }, callees);
  return made ?? unknownCall({ ...call, object }, `it is not known what ${call.name || 'this'} calls`);
}

function callMethod(call: Call, object: Expression, name: Name): Expression {
  const { scope, site } = call;
  const method = { ...call, object };
  const made = callOverloaded(method, methodsOf(scope, object.type, name.name)) ?? callBuiltinMethod(method);
  if (made) return made;
  // GLM's swizzles may be written as calls.
  if (object.type.kind === 'vector' && !call.args.length && swizzleLanes(name.name))
    return member(scope, object, name, site);
  return unknownCall(method, `${name.name} is not defined`);
}

function callType(call: Call, name: Name, type: Type): Expression {
  const { scope, args, site } = call;
  // In GLSL, `texture2D` names both a type and a function.
  if (isContainer(type) && type.container !== 'array')
    return callBuiltin(call) ?? unknownCall(call, `${name.name} is not run`, type);
  if (infersElement(scope.rules, name) && isNumeric(type))
    return constructInferred(
      scope,
      type,
      args.map((each) => valueOf(scope, each)),
      site,
    );
  // An alias of unknown type, or a template's parameter, is most likely a cast.
  if (type === UNKNOWN && args.length === 1) return convert(scope, valueOf(scope, args[0]), type, site);
  return constructValue(scope, type, args, site);
}

function callName(call: Call, name: Name): Expression {
  const { scope, args, site } = call;
  const meanings = lookUpCalled(scope, name, args.filter(isLowered));
  const functions = meanings.filter(isFunction).filter(({ entity }) => entity.node.form !== 'constructor');
  // Engines keep a `bit_cast` in a namespace of their own, for compilers that lack the standard one.
  const library = isLibraryName(name) || name.name === 'bit_cast';
  const builtin = library && isBuiltin(scope, name.name);
  if (functions.length) {
    // A prototype of a standard function only repeats what we know.
    const defined = builtin
      ? functions.filter(({ entity }) => entity.node.body || entity.scope.struct)
      : functions;
    const made =
      callOverloaded(call, defined.length ? functions : [], builtin) ??
      (builtin ? callBuiltin(call) : undefined);
    return made ?? unknownMethodOrFunction(call, `no ${name.name} takes these arguments`);
  }
  if (meanings.some(({ entity }) => !isTypeLike(entity) && entity.kind !== 'function'))
    return callValue(call, scope.expression(name));
  if (!meanings.length && name.name === 'array' && !name.templateArguments && args.length) {
    return inferredArray(
      scope,
      args.map((each) => valueOf(scope, each)),
      site,
    );
  }
  const entity = findType(scope, name);
  const made = entity && callType(call, name, entity.type);
  if (made) return entity.enumerators ? withWrittenType(made, () => entity) : made;
  const limit = args.length ? undefined : limitNamed(scope, name);
  if (limit) return supplied(limit.value, limit.type, site);
  const known = (library ? callLastBuiltin(call) : undefined) ?? (builtin ? callBuiltin(call) : undefined);
  if (known) return known;
  const unknown = unknownMethodOrFunction(call, `${fullName(name)} is not defined`);
  // A qualified name is no macro, and a built-in that is not run is not lacking.
  return unknown.op === 'opaque' && !builtin && !name.qualifiers.length
    ? { ...unknown, undeclared: name.name }
    : unknown;
}

/** Inside a method, an unknown name may be that of a method of an unknown base. */
function unknownMethodOrFunction(call: Call, reason: string): Expression {
  const self = call.scope.self?.(implicitAt(call.site));
  const inherits =
    self?.type.kind === 'struct' && self.type.members.some(({ name, type }) => !name && type === UNKNOWN);
  const own =
    call.written &&
    lookUp(call.scope, call.written).some(({ entity }) => entity.kind === 'function' && entity.object);
  return unknownCall(self && (inherits || own) ? { ...call, object: address(self) } : call, reason);
}

/** The operators that are written as calls, with a type as their first argument. */
function callWithType(
  scope: Scope,
  callee: Name,
  [first, second]: readonly (Node | undefined)[],
  site: Site,
): Expression | undefined {
  if (first?.kind !== 'name' || !/^(?:offsetof|alignof|_Alignof|__builtin_bit_cast)$/.test(callee.name))
    return undefined;
  if (callee.name === '__builtin_bit_cast')
    return (
      second &&
      callBuiltin({
        scope,
        name: 'bit_cast',
        written: { ...callee, templateArguments: [first] },
        args: [scope.expression(second)],
        site,
      })
    );
  const type = findType(scope, first)?.type ?? UNKNOWN;
  const members = type.kind === 'struct' ? type.members : [];
  const bytes = second
    ? members.find(({ name }) => second.kind === 'name' && name === second.name)?.offset
    : measure(scope, type)?.alignment;
  return bytes === undefined ? undefined : supplied(bytes, U64, site);
}

export function lowerCall(scope: Scope, node: CallNode): Expression {
  let { callee } = node;
  // A macro may be another name for a function, and is then what the reader sees.
  const shown = callee.kind === 'member' ? callee.member.site : callee.site;
  while (callee.kind === 'macro') callee = callee.value;
  callee = qualifiedName(scope, callee) ?? callee;
  const site: Site = node.site.operator ? node.site : { ...node.site, operator: shown };
  const target =
    callee.kind === 'name' && NAMED_CAST.test(callee.name) ? callee.templateArguments?.[0] : undefined;
  if (target && isTypeNode(target) && node.args.length === 1) return cast(scope, target, node.args[0], site);
  const measured =
    callee.kind === 'name' && !lookUp(scope, callee).length && callWithType(scope, callee, node.args, site);
  if (measured) return measured;
  const written = callee.kind === 'name' ? callee : callee.kind === 'member' ? callee.member : undefined;
  const receiver =
    callee.kind === 'name' ? undefined : scope.expression(callee.kind === 'member' ? callee.object : callee);
  const call: Call = {
    scope,
    name: written?.name ?? '',
    written,
    args: node.args.map((each) => argumentOf(scope, each)),
    site,
  };
  if (!receiver) return callName(call, written!);
  if (callee.kind !== 'member') return callValue(call, receiver);
  const pointed = callee.arrow || (receiver.type.kind === 'pointer' && !scope.rules.likeC);
  return callMethod(
    call,
    pointed ? dereference(scope, receiver, implicitAt(receiver.site)) : receiver,
    callee.member,
  );
}
