import type { Expression as ExpressionNode, ListItem } from '../../syntax/cfamily/tree';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { isScalar, sameType, UNKNOWN, type ArrayType, type StructType, type Type } from '../types';
import { construct, keep, load, macroValue, memberAt, sequence, store, unknownValue, zero } from './build';
import { convert, LONGEST_UNROLLED, pathToBase } from './conversions';
import { constructNumbers, inferredElement } from './numberConstructors';
import { isLowered, type Argument } from './overloads';
import { cutToWidth } from './places';
import type { Scope, Struct } from './scope';
import { concreteType, isContainer, isNumeric, isTuple, laneCount } from './shapes';
import { byConversionOperator, callOverloaded, unknownCall, valueAs, valueOf } from './userCalls';

type List = Extract<ExpressionNode, { kind: 'list' }>;

/** The items of a list, which are taken from the front as parts are filled. */
interface Items {
  readonly args: readonly Argument[];
  readonly names: readonly (string | undefined)[];
  next: number;
}

export function argumentOf(scope: Scope, node: ExpressionNode): Argument {
  return node.kind === 'list' && !node.type ? node : scope.expression(node);
}

export function memberDefault(
  struct: Struct,
  index: number,
  scope: Scope = struct.scope,
): Expression | undefined {
  const written = struct.contents().declarators[index]?.value;
  return written && scope.initialise(written, struct.type.members[index].type);
}

/** The value of a variable that is declared with none, if its type supplies one. */
export function defaultValue(scope: Scope, type: Type, at: Site): Expression | undefined {
  const { lowering } = scope;
  if (type.kind !== 'array' && type.kind !== 'struct') return undefined;
  // Each is made once, or structs that double at each level would take for ever.
  if (!lowering.defaults.has(type)) {
    lowering.defaults.set(
      type,
      lowering.deeper(() => madeDefault(scope, type, implicitAt(at))),
    );
  }
  return lowering.defaults.get(type);
}

function madeDefault(scope: Scope, type: ArrayType | StructType, site: Site): Expression | undefined {
  if (type.kind === 'array') {
    const each = defaultValue(scope, type.element, site);
    if (!each || !type.length || type.length > LONGEST_UNROLLED) return each && tooLong(type, site);
    return construct(Array<Expression>(type.length).fill(each), type, site);
  }
  const struct = scope.lowering.structs.get(type);
  const made =
    struct && callOverloaded({ scope, name: type.name, args: [], site }, definedConstructors(struct));
  if (made || !struct) return made;
  const parts = type.members.map(
    (member, index) => memberDefault(struct, index) ?? defaultValue(scope, member.type, site),
  );
  if (type.union)
    return parts.slice(1).some(Boolean) ? tooLong(type, site) : parts[0] && construct([parts[0]], type, site);
  return parts.some(Boolean)
    ? construct(
        parts.map((part, index) => asMember(type, index, part, site)),
        type,
        site,
      )
    : undefined;
}

function definedConstructors(struct: Struct): ReturnType<Struct['constructors']> {
  return struct
    .constructors()
    .filter(({ entity }) => !entity.node.specifiers.some((each) => each === 'default' || each === 'delete'));
}

function tooLong(type: Type, site: Site): Expression {
  return unknownValue('the default value of this type is not worked out', [], type, site);
}

function asMember(type: StructType, index: number, value: Expression | undefined, site: Site): Expression {
  const member = type.members[index];
  return value ? cutToWidth(value, member.bits?.width) : zero(member.type, site);
}

/** The next part. Where an item is not a whole part, the part's own braces were left out. */
function takePart(scope: Scope, type: Type, items: Items, site: Site): Expression {
  const first = items.args[items.next];
  const { structs } = scope.lowering;
  const divisible =
    'element' in type
      ? Boolean(type.length)
      : type.kind === 'struct' && type.members.length > 0 && !structs.get(type)?.constructors().length;
  const whole =
    !isLowered(first) ||
    first.type === UNKNOWN ||
    (first.type.kind === type.kind && (type.kind !== 'struct' || pathToBase(first.type, type)));
  if (
    !divisible ||
    whole ||
    items.names[items.next] !== undefined ||
    (type.kind === 'array' && first.type.kind === 'pointer' && type.element.kind !== 'pointer')
  ) {
    items.next++;
    return scope.copy(valueAs(scope, first, type));
  }
  if (!isNumeric(type))
    return scope.lowering.deeper(() => fill(scope, type as ArrayType | StructType, items, implicitAt(site)));
  const taken: Expression[] = [];
  for (
    let lanes = 0;
    lanes < laneCount(type) && items.next < items.args.length;
    lanes += laneCount(taken.at(-1)!.type)
  ) {
    taken.push(valueOf(scope, items.args[items.next++]));
  }
  return constructNumbers(scope, type, taken, implicitAt(site));
}

function fillStruct(scope: Scope, type: StructType, items: Items, site: Site): Expression {
  const struct = scope.lowering.structs.get(type);
  const parts: (Expression | undefined)[] = [];
  const lost = (): Expression => {
    const rest = items.args.slice(items.next).map((each) => valueOf(scope, each));
    items.next = items.args.length;
    return unknownValue(
      `it is not settled which members of ${type.name || 'the struct'} these values fill`,
      [...parts.filter((part) => part !== undefined), ...rest],
      type,
      site,
    );
  };
  for (let index = 0; items.next < items.args.length; index++) {
    const name = items.names[items.next];
    if (name !== undefined) index = type.members.findIndex((member) => member.name === name);
    else if (index >= (type.union ? 1 : type.members.length)) break;
    if (index < 0 || (name === undefined && index >= (struct?.contents().settled ?? Infinity))) return lost();
    parts[index] = takePart(scope, type.members[index].type, items, site);
  }
  if (type.union && parts.length > 1)
    return unionWith(type, parts.length - 1, asMember(type, parts.length - 1, parts.at(-1), site), site);
  const values = type.members.slice(0, type.union ? 1 : undefined).map((member, index) => {
    const value =
      parts[index] ?? (struct && memberDefault(struct, index)) ?? defaultValue(scope, member.type, site);
    return asMember(type, index, value, site);
  });
  return construct(values, type, site);
}

function unionWith(type: StructType, index: number, value: Expression, at: Site): Expression {
  const steps: Statement[] = [];
  const site = implicitAt(at);
  const union = keep(zero(type, site), steps);
  steps.push(store(memberAt(union, index, site), value, site));
  return sequence(steps, load(union));
}

function fill(scope: Scope, type: ArrayType | StructType, items: Items, site: Site): Expression {
  if (type.kind === 'struct') return fillStruct(scope, type, items, site);
  const parts: Expression[] = [];
  while (items.next < items.args.length && parts.length < (type.length ?? Infinity)) {
    const before = items.next;
    parts.push(takePart(scope, type.element, items, site));
    if (items.next === before) items.next++;
  }
  const rest = (type.length ?? 0) - parts.length;
  const each = rest > 0 ? defaultValue(scope, type.element, site) : undefined;
  if (each && rest > LONGEST_UNROLLED) return tooLong(type, site);
  if (each) parts.push(...Array<Expression>(rest).fill(each));
  return construct(parts, type.length === undefined ? { ...type, length: parts.length } : type, site);
}

/** `T(a, b)` and `T{a, b}`. `names` are those that designate members. */
export function constructValue(
  scope: Scope,
  type: Type,
  args: readonly Argument[],
  site: Site,
  names: Items['names'] = [],
): Expression {
  const [first] = args;
  const only = args.length === 1 && names[0] === undefined ? first : undefined;
  if (isNumeric(type)) {
    if (only && !isLowered(only)) return scope.initialise(only, type);
    const part = type.kind === 'matrix' ? type.element : undefined;
    const values = args.map((each) =>
      part && !isLowered(each) ? scope.initialise(each, part) : valueOf(scope, each),
    );
    return constructNumbers(scope, type, values, site);
  }
  if (
    only &&
    isLowered(only) &&
    (type.kind === 'pointer' ||
      (isTuple(type) && isTuple(only.type)) ||
      (type !== UNKNOWN && pathToBase(only.type, type)) ||
      sameType(only.type, type))
  ) {
    return scope.copy(convert(scope, only, type, site));
  }
  const call = { scope, name: type.kind === 'struct' ? type.name : '', args, site };
  if (type.kind !== 'struct' && type.kind !== 'array') {
    return type.kind === 'pointer'
      ? zero(type, site)
      : unknownCall(call, 'the type of this value is not known');
  }
  const struct = scope.lowering.structs.get(type);
  const constructors = struct ? definedConstructors(struct) : [];
  if (constructors.length && (args.length || constructors.length === struct!.constructors().length)) {
    const made = callOverloaded(call, constructors);
    if (made || scope.rules.likeC)
      return made ?? unknownCall(call, `no constructor of ${call.name} takes these arguments`, type);
  }
  if (!args.length) return defaultValue(scope, type, site) ?? zero(type, site);
  // A library's array is a struct round an array, so it may have two pairs of braces.
  if (only && !isLowered(only) && isContainer(type) && type.container === 'array') {
    const whole = isScalar(type.element) || type.length !== 1;
    if (whole) return scope.initialise(only, type);
  }
  const items: Items = { args, names, next: 0 };
  const value = fill(scope, type, items, site);
  return items.next < args.length
    ? unknownCall(call, 'there are more values than the type holds', type)
    : value;
}

/** WGSL's `array(…)`, and a list with no type. */
export function inferredArray(scope: Scope, values: readonly Expression[], site: Site): Expression {
  const element = inferredElement(scope, values);
  const type: ArrayType = { kind: 'array', element, length: values.length };
  return construct(
    values.map((value) => convert(scope, value, element)),
    { ...type, container: 'array' } as ArrayType,
    site,
  );
}

/** C's `{[2] = a, b}`. */
function constructIndexed(scope: Scope, items: readonly ListItem[], type: Type, site: Site): Expression {
  const element = type.kind === 'array' ? type.element : UNKNOWN;
  const values = items.map(({ value }) => scope.initialise(value, element));
  const parts: (Expression | undefined)[] = [];
  let at = -1;
  for (const [position, { index }] of items.entries()) {
    at = index ? (scope.count(index) ?? NaN) : at + 1;
    if (type.kind !== 'array' || !(at >= 0 && at < Math.min(type.length ?? Infinity, LONGEST_UNROLLED)))
      return unknownValue('it is not known which elements these values fill', values, type, site);
    parts[at] = values[position];
  }
  const whole: ArrayType = { length: parts.length, kind: 'array', element };
  return construct(
    Array.from(parts, (part) => part ?? zero(element, site)),
    (type as ArrayType).length ? type : whole,
    site,
  );
}

function constructList(scope: Scope, { items, site }: List, type: Type): Expression {
  if (items.some(({ index }) => index)) return constructIndexed(scope, items, type, site);
  const args = items.map(({ value }: ListItem) => argumentOf(scope, value));
  return constructValue(
    scope,
    type,
    args,
    site,
    items.map(({ name }) => name),
  );
}

export function lowerList(scope: Scope, node: List): Expression {
  const { lists } = scope.frame;
  if (node.type) return listValue(scope, node);
  if (!lists.has(node)) lists.set(node, listValue(scope, node));
  return lists.get(node)!;
}

function listValue(scope: Scope, node: List): Expression {
  const bare =
    node.type?.kind === 'namedType' && node.type.name.name === 'array' && !node.type.name.templateArguments;
  if (node.type && !bare) return constructList(scope, node, scope.type(node.type));
  const values = node.items.map(({ value }) => scope.expression(value));
  const alike = values.length > 0 && values.every(({ type }) => sameType(concreteType(type), values[0].type));
  return alike
    ? inferredArray(scope, values, node.site)
    : unknownValue('the type of this list is not known', values, UNKNOWN, node.site);
}

export function initialise(scope: Scope, node: ExpressionNode, type: Type): Expression {
  if (node.kind === 'list' && !node.type)
    return scope.lowering.deeper(() => constructList(scope, node, type));
  if (node.kind === 'macro' && node.value.kind === 'list') {
    const operand = scope.initialise(node.value, type);
    return macroValue(node, operand);
  }
  return scope.copy(convert(scope, scope.expression(node), type));
}

export function convertObject(
  scope: Scope,
  value: Expression,
  type: Type,
  site: Site,
): Expression | undefined {
  const converted = byConversionOperator(scope, value, type);
  if (converted && (sameType(converted.type, type) || converted.type.kind !== 'struct'))
    return convert(scope, converted, type);
  const struct = scope.lowering.structs.get(type);
  // Only one of the code's own conversions is ever applied.
  const direct = (struct ? definedConstructors(struct) : []).filter(({ entity }) => {
    const wanted = entity.instance().formals.at(0)?.type ?? UNKNOWN;
    return wanted.kind !== 'struct' || pathToBase(value.type, wanted);
  });
  return struct && callOverloaded({ scope, name: struct.type.name, args: [value], site }, direct);
}
