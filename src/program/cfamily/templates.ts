import type { Expression as ExpressionNode, TemplateParameter, TypeNode } from '../../syntax/cfamily/tree';
import { I32, wrap } from '../../syntax/scalarType';
import type { Site } from '../../syntax/source';
import { isScalar, sameType, type Type } from '../types';
import { templateArgument, UNKNOWN_TYPE, valueArgument } from './lookup';
import type { Bindings, Meaning, Scope, TemplateArgument } from './scope';
import { isTuple } from './shapes';

/** Past this many instances of one template, further ones have unknown arguments. */
const INSTANCES = 256;

export function sameArgument(a: TemplateArgument | undefined, b: TemplateArgument | undefined): boolean {
  if (a?.kind === 'type' && b?.kind === 'type')
    return sameType(a.type, b.type) && a.enumerators === b.enumerators;
  return a?.kind === 'variable' && b?.kind === 'variable' ? a.known === b.known : a === b;
}

export function isSettled(argument: TemplateArgument): boolean {
  return argument.kind === 'type' ? argument.type.kind !== 'unknown' : argument.known !== undefined;
}

/** Makes each instance once. */
export function instances<Made>(make: (bindings: Bindings) => Made): (bindings?: Bindings) => Made {
  const made: [Bindings, Made][] = [];
  const instance = (bindings: Bindings = new Map()): Made => {
    const earlier = made.find(
      ([other]) =>
        other.size === bindings.size &&
        [...other].every(([name, each]) => sameArgument(each, bindings.get(name))),
    );
    if (earlier) return earlier[1];
    if (made.length >= INSTANCES && bindings.size) return instance();
    const fresh = make(bindings);
    made.push([bindings, fresh]);
    return fresh;
  };
  return instance;
}

export function bindInOrder(
  parameters: readonly TemplateParameter[],
  args: readonly TemplateArgument[],
): Map<string, TemplateArgument> {
  return new Map(parameters.slice(0, args.length).map(({ name }, index) => [name, args[index]]));
}

/** The scope of one instance. With no bindings at all it is the template by itself, and defaults don't apply. */
export function instanceScope(
  outer: Scope,
  parameters: readonly TemplateParameter[] | undefined,
  bindings: Bindings,
  site: Site,
): Scope {
  const names = new Map<string, Meaning[]>();
  const scope = outer.child({ names, entities: new Map() });
  for (const { name, type: typeNode, fallback } of parameters ?? []) {
    const given =
      bindings.get(name) ?? (fallback && bindings.size ? templateArgument(scope, fallback) : undefined);
    let entity: TemplateArgument = given?.kind === 'type' ? given : UNKNOWN_TYPE;
    const declared = typeNode && scope.type(typeNode);
    // A type that is constrained, as by `T : IFloat` or a concept, is written like a value.
    if (declared && (declared.kind !== 'unknown' || given?.kind === 'variable')) {
      const value = given?.kind === 'variable' ? given : undefined;
      const type = isScalar(declared) ? declared : (value?.variable.type ?? declared);
      const known =
        typeof value?.known === 'bigint' && type.kind === 'int' ? wrap(value.known, type) : value?.known;
      entity = valueArgument(name, type, known, site);
    }
    names.set(name, [{ entity, conditions: [] }]);
  }
  return scope;
}

/** Marks bindings as those of a use, where defaults apply even if no argument is given. */
export function forUse(bindings: Map<string, TemplateArgument>): Bindings {
  return bindings.size ? bindings : bindings.set('', UNKNOWN_TYPE);
}

/** Finds template arguments by matching a parameter's written type against its argument's type. */
export function deduce(
  scope: Scope,
  written: TypeNode | ExpressionNode,
  type: Type,
  parameters: readonly TemplateParameter[],
  bind: (name: string, argument: TemplateArgument) => void,
): void {
  const parameterOf = (node: TypeNode | ExpressionNode | undefined): TemplateParameter | undefined => {
    const name = node?.kind === 'namedType' ? node.name : node?.kind === 'name' ? node : undefined;
    return name?.qualifiers.length ? undefined : parameters.find((each) => each.name === name?.name);
  };
  const inner = type.kind === 'pointer' ? type.target : 'element' in type ? type.element : undefined;
  const length = 'element' in type ? type.length : undefined;
  const bindLength = (node: TypeNode | ExpressionNode | undefined): boolean => {
    const parameter = parameterOf(node);
    if (parameter?.type && length !== undefined)
      bind(parameter.name, valueArgument('', I32, BigInt(length), written.site));
    return parameter?.type !== undefined;
  };
  const own = parameterOf(written);
  if (own) return bind(own.name, { kind: 'type', type });
  if (written.kind === 'referenceType') return deduce(scope, written.target, type, parameters, bind);
  if (written.kind === 'namedType' && type.kind === 'struct' && type.name === written.name.name) {
    const given =
      scope.lowering.structs.get(type)?.args ??
      (isTuple(type)
        ? type.members.map((each): TemplateArgument => ({ kind: 'type', type: each.type }))
        : []);
    given.forEach((argument, at) => {
      const parameter = parameterOf(written.name.templateArguments?.[at]);
      if (parameter) bind(parameter.name, argument);
    });
  }
  if (!inner || type.kind === 'matrix') return;
  if (written.kind === 'pointerType') deduce(scope, written.target, inner, parameters, bind);
  if (written.kind === 'arrayType') {
    bindLength(written.length);
    deduce(scope, written.element, inner, parameters, bind);
  }
  if (written.kind !== 'namedType') return;
  // As in `vector<T, N>`, `vec<N, T>` and `array<T, N>`.
  const args = written.name.templateArguments ?? [];
  const lengthAt = args.findIndex(bindLength);
  const element = args.find((each, index) => index !== lengthAt && parameterOf(each));
  if (element) deduce(scope, element, inner, parameters, bind);
}

/** The name under which the type of an `auto` parameter is bound. */
export function autoName(index: number): string {
  return `auto ${index}`;
}
