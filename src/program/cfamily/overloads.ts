import type { Declarator, Expression as ExpressionNode, Name } from '../../syntax/cfamily/tree';
import { DOUBLE, FLOAT, I32, type ScalarType } from '../../syntax/scalarType';
import type { Expression } from '../operations';
import { isScalar, sameType, scalarOf, UNKNOWN, type Type } from '../types';
import { isEnabled } from './constraints';
import { pathToBase } from './conversions';
import { enumOf } from './enumTypes';
import { isUncertain } from './guesses';
import { withoutMacros } from './inspect';
import { templateArguments } from './lookup';
import type { Formal, FunctionEntity, Instance, Meaning, Scope, TemplateArgument } from './scope';
import { concreteType, isContainer, isNumeric, laneCount, pointerTo, sameShape } from './shapes';
import { autoName, bindInOrder, deduce, forUse, isSettled, sameArgument } from './templates';
import { entityOf, isInferred, parametersOf } from './typeNodes';

/** A list in braces is lowered only when its type is known. */
export type Argument = Expression | Extract<ExpressionNode, { kind: 'list' }>;

export interface Candidate extends Meaning<FunctionEntity> {
  readonly instance: Instance;
  /** With the default arguments of its prototype. */
  readonly parameters: readonly Declarator[];
  readonly costs: readonly number[];
}

/** A name with more functions than this is taken as that of an unknown one. */
const MOST_OVERLOADS = 200;

const enum Cost {
  Exact,
  Promotion,
  Conversion,
  /** An integer becomes a float, where the language ranks that apart. */
  ToFloat,
  ToDouble,
  /** The value loses its fraction or changes its shape. */
  Lossy,
  Cut,
  Constructed,
  Unknown,
  Impossible,
}

export function isLowered(argument: Argument): argument is Expression {
  return 'op' in argument;
}

function scalarCost({ rules }: Scope, from: ScalarType, to: ScalarType): Cost {
  if (from === to) return Cost.Exact;
  if (from.kind === 'float' && to.kind !== 'float') return rules.likeC ? Cost.Conversion : Cost.Lossy;
  if (rules.likeC) {
    const promotes =
      from.kind === 'float'
        ? from === FLOAT && to === DOUBLE
        : to === I32 && (from.width < 32 || from.kind === 'bool');
    return promotes ? Cost.Promotion : Cost.Conversion;
  }
  if (from.kind !== 'float' && to.kind === 'float') return to === FLOAT ? Cost.ToFloat : Cost.ToDouble;
  if (from.abstract) return to.signed ? Cost.Promotion : Cost.Conversion;
  if (from.kind !== to.kind || to.width < from.width) return Cost.Lossy;
  return from.kind === 'float' || (from.signed === to.signed && from.width < 32)
    ? Cost.Promotion
    : Cost.Conversion;
}

function costOf(scope: Scope, argument: Argument, to: Type): Cost {
  if (!isLowered(argument)) return isScalar(to) && argument.items.length > 1 ? Cost.Impossible : Cost.Unknown;
  const from = argument.type;
  if (isUncertain(argument) || to.kind === 'unknown') return Cost.Unknown;
  if (sameType(from, to)) return Cost.Exact;
  const { rules, lowering } = scope;
  if (isNumeric(from) && isNumeric(to)) {
    if (sameShape(from, to)) return scalarCost(scope, scalarOf(from)!, scalarOf(to)!);
    if (isScalar(from)) return rules.likeHlsl || rules.language === 'metal' ? Cost.Lossy : Cost.Impossible;
    return rules.likeHlsl && laneCount(to) < laneCount(from) && from.kind !== 'matrix'
      ? Cost.Cut
      : Cost.Impossible;
  }
  const target = from.kind === 'pointer' ? from.target : from.kind === 'array' ? from.element : undefined;
  if (target && (to.kind === 'pointer' || (to.kind === 'array' && from.kind === 'array'))) {
    const wanted = to.kind === 'pointer' ? to.target : to.element;
    if (target === UNKNOWN || wanted === UNKNOWN) return Cost.Unknown;
    const lengths =
      to.kind === 'pointer' ||
      from.kind !== 'array' ||
      !to.length ||
      !from.length ||
      to.length === from.length;
    if (lengths && sameType(concreteType(target), wanted)) return Cost.Exact;
    return lengths && (pathToBase(target, wanted) || concreteType(target) !== target)
      ? Cost.Conversion
      : Cost.Impossible;
  }
  if (
    pathToBase(from, to) ||
    (to.kind === 'pointer' && /^(?:zero|constant)$/.test(withoutMacros(argument).op))
  )
    return Cost.Conversion;
  const converts =
    lowering.structs.get(to)?.constructors().length || lowering.structs.get(from)?.conversions().length;
  return converts ? Cost.Constructed : Cost.Impossible;
}

/** An enum's value suits that enum best, and an integer suits it worst. */
function formalCost(scope: Scope, argument: Argument, { type, enumeration }: Formal): Cost {
  const cost = costOf(scope, argument, type);
  if (!isLowered(argument) || argument.type.kind !== 'int' || cost >= Cost.Unknown) return cost;
  const given = enumOf(argument);
  if (given === enumeration) return cost;
  return enumeration ? Cost.Constructed : cost === Cost.Exact ? Cost.Promotion : cost;
}

function instanceFor(
  scope: Scope,
  entity: FunctionEntity,
  args: readonly Argument[],
  explicit: readonly TemplateArgument[],
): Instance {
  const { template = [] } = entity.node;
  const parameters = parametersOf(entity.node);
  const generic = scope.rules.likeC && parameters.some(({ type }) => isInferred(type));
  if (!template.length && !generic) return entity.instance();
  const bindings = bindInOrder(template, explicit);
  // A literal settles a type only where no other argument does.
  const order = [...parameters.entries()].slice(0, args.length);
  const isLiteral = ([index]: [number, Declarator]): number =>
    Number((args[index] as Expression).op === 'constant');
  for (const [index, { type: written }] of order.sort((a, b) => isLiteral(a) - isLiteral(b))) {
    const argument = args[index];
    if (!isLowered(argument)) continue;
    const given = isUncertain(argument) ? UNKNOWN : argument.type;
    const decays =
      scope.rules.likeC && given.kind === 'array' && !isContainer(given) && written?.kind !== 'referenceType';
    const type = decays ? pointerTo(given.element) : given;
    const own = (found: TemplateArgument): TemplateArgument =>
      found.kind === 'type' && found.type === argument.type ? entityOf(argument) : found;
    if (isInferred(written)) bindings.set(autoName(index), own({ kind: 'type', type }));
    else
      deduce(
        scope,
        written!,
        type,
        template,
        (name, found) => bindings.has(name) || bindings.set(name, own(found)),
      );
  }
  return entity.instance(forUse(bindings));
}

function sameSignature(a: Instance, b: Instance): boolean {
  return (
    a.formals.length === b.formals.length &&
    a.formals.every(
      ({ type, enumeration }, at) =>
        sameType(type, b.formals[at].type) && enumeration === b.formals[at].enumeration,
    )
  );
}

function isTemplate({ entity }: Candidate): boolean {
  return Boolean(entity.node.template?.length);
}

function beats(a: Candidate, b: Candidate): boolean {
  if (a.costs.some((cost, at) => cost > b.costs[at])) return false;
  return a.costs.some((cost, at) => cost < b.costs[at]) || (isTemplate(b) && !isTemplate(a));
}

/** Whether a function is no explicit specialisation, or is the one that the call's template arguments select. */
function isSelected({ node, scope }: FunctionEntity, explicit: readonly TemplateArgument[]): boolean {
  const own = node.name && templateArguments(scope, node.name);
  if (own?.length && explicit.length)
    return explicit.every((each, at) => isSettled(each) && sameArgument(each, own[at]));
  return own?.length ? node.parameters.length > 0 : !explicit.length || node.template !== undefined;
}

export interface Resolution {
  /** Several are one function that `#if` branches define differently. None means that the call is ambiguous. */
  readonly best: readonly Candidate[];
  readonly viable: readonly Candidate[];
}

/**
 * With `strict`, a function that needs a lossy conversion is passed over, as a built-in has the same name.
 * `constant` says that a method's object is.
 */
export function resolveOverload(
  scope: Scope,
  meanings: readonly Meaning<FunctionEntity>[],
  args: readonly Argument[],
  name?: Name,
  strict: boolean = false,
  constant: boolean = false,
): Resolution {
  if (meanings.length > MOST_OVERLOADS) return { best: [], viable: [] };
  const explicit = name ? templateArguments(scope, name) : [];
  const all = meanings
    .filter(({ entity }) => parametersOf(entity.node).length >= args.length && isSelected(entity, explicit))
    .map((meaning) => ({ ...meaning, instance: instanceFor(scope, meaning.entity, args, explicit) }))
    .filter(({ entity, instance }) => meanings.length === 1 || isEnabled(entity, instance) !== false);
  const defined = all.every(({ instance }) => instance.routine);
  const viable = all.flatMap((each): Candidate[] => {
    const twins = defined ? [] : all.filter((other) => sameSignature(each.instance, other.instance));
    const { routine, formals } = each.instance;
    if (!routine && (twins.some(({ instance }) => instance.routine) || twins[0] !== each)) return [];
    const prototypes = twins
      .filter(({ instance }) => !instance.routine)
      .map(({ instance }) => instance.formals);
    const parameters = formals.map(
      ({ node }, at) => [node, ...prototypes.map((list) => list[at].node)].find(({ value }) => value) ?? node,
    );
    if (parameters.slice(args.length).some(({ value }) => !value)) return [];
    const costs = args.map((argument, at) => formalCost(scope, argument, formals[at]));
    const lossy = (cost: Cost, at: number): boolean =>
      cost === Cost.Lossy ||
      cost === Cost.Cut ||
      (cost === Cost.Conversion &&
        scalarOf((args[at] as Expression).type)?.kind === 'float' &&
        scalarOf(formals[at].type)?.kind !== 'float');
    return costs.includes(Cost.Impossible) || (strict && costs.some(lossy))
      ? []
      : [{ ...each, parameters, costs }];
  });
  // An argument of unknown type may suit any of them, so nothing ranks them.
  const blind = viable.some(({ costs, instance }) =>
    costs.some(
      (cost, at) =>
        cost === Cost.Unknown &&
        viable.some((other) => !sameType(other.instance.formals[at].type, instance.formals[at].type)),
    ),
  );
  const best = blind ? [] : viable.filter((each) => !viable.some((other) => beats(other, each)));
  if (!best.every(({ instance }) => sameSignature(instance, best[0].instance))) return { best: [], viable };
  const doubted =
    viable.length > 1 && best.some(({ entity, instance }) => isEnabled(entity, instance) === undefined);
  // A pack takes any arguments as they are, so only a function that does so too is sure to come before it.
  const outdone =
    meanings.some(({ entity }) =>
      entity.node.parameters.some(({ specifiers }) => specifiers.includes('...')),
    ) && best.some(({ costs }) => costs.some((cost) => cost !== Cost.Exact));
  if (doubted || outdone) return { best: [], viable };
  const suited = best.filter(({ entity: { node } }) => node.specifiers.includes('const') === constant);
  return { best: suited.length && best[0].entity.object ? suited : best, viable };
}
