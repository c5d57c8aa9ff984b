import type { Span } from '../../syntax/language';
import type { Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import type { Body, Expression, Parameter, Routine, Statement } from '../operations';
import { UNKNOWN } from '../types';
import { ASYNC, declare, dynamic, load, local, once, opaque, sequence, string, undefinedAt } from './build';
import { declareLocal, declareVars, hoistedVariables } from './declarations';
import { declaratorsOf, isSuspending, keyOf, namesIn, takesThis } from './forms';
import { bindPattern, withDefault } from './patterns';
import type { Receiver, Scope } from './scope';

/** What a class adds to one of its methods. */
export interface MethodOptions extends Pick<Receiver, 'owner' | 'isStatic'> {
  /** For a constructor: the steps that set the class's fields on this object. */
  readonly setFields?: (self: Expression, scope: Scope) => Statement[];
}

export function thisParameter(site: Site): Parameter {
  return { variable: local('this', implicitAt(site)), passing: 'this' };
}

function lowerParameters(node: Node, scope: Scope, parameters: Parameter[]): Statement[] {
  const declarators = declaratorsOf(node.child('ParamList'));
  for (const { target, annotation, value } of declarators) {
    const defaulted = value !== undefined && target.kind === 'VariableDefinition';
    for (const name of namesIn(target))
      declareLocal(name, scope, node, {
        annotation: name === target ? annotation : undefined,
        changes: defaulted,
      });
  }
  return declarators.flatMap(({ target, value, rest }) => {
    const site = scope.site(target);
    const plain = target.kind === 'VariableDefinition';
    const variable = plain ? scope.find(target.text).variable : local('', implicitAt(site));
    parameters.push({ variable, rest });
    if (plain && !value) return [];
    const given = load(variable, implicitAt(site));
    return bindPattern(target, withDefault(given, value, target, scope), scope, !plain);
  });
}

function parameterFields(node: Node, self: Expression, scope: Scope): Statement[] {
  return declaratorsOf(node.child('ParamList'))
    .filter(({ isField }) => isField)
    .map(({ target }) => {
      const site = implicitAt(scope.site(target));
      const value = load(scope.find(target.text).variable, site);
      return dynamic('set', site, [self, string(target.text, site), value], 'target');
    });
}

function lowerBody(node: Node, outer: Scope, { owner, isStatic, setFields }: MethodOptions): Body {
  const site = outer.site(node);
  const parameters = takesThis(node) ? [thisParameter(site)] : [];
  const variable = parameters.at(0)?.variable;
  const fields = (): Statement[] => {
    const self = load(variable!, implicitAt(site));
    return [...parameterFields(node, self, scope), ...setFields!(self, scope)];
  };
  const scope: Scope = outer.routine(
    variable && { variable, owner, isStatic, setFields: setFields && fields },
  );
  let statements = lowerParameters(node, scope, parameters);
  if (setFields && !owner?.parent) statements.push(...fields());
  const body = node.child('Block') ?? node.after('Arrow');
  if (body?.kind === 'Block') {
    const hoisted = declareVars(hoistedVariables(body.parts), scope, node);
    const end = implicitAt(scope.site({ start: body.end - 1, end: body.end }));
    const inside = [...hoisted, ...scope.script.statement(body, scope)];
    statements = [...statements, ...inside, { op: 'return', value: undefinedAt(end), site: end }];
  } else if (body) statements.push({ op: 'return', value: scope.lower(body), site: scope.site(body) });
  const own = new Set(parameters.map((parameter) => parameter.variable));
  const variables = [...scope.bindings.values()]
    .map((binding) => binding.variable)
    .filter((each) => !own.has(each));
  return {
    parameters,
    statements: variables.length ? [{ op: 'block', variables, body: statements }] : statements,
    nested: [...scope.frame.nested],
  };
}

/** A function's routine. One with no name of its own is called after `named`, the variable or key that holds it. */
export function routineOf(node: Node, scope: Scope, named?: Node, options: MethodOptions = {}): Routine {
  const { routines } = scope.script;
  if (!routines.has(node)) {
    const isMethod = node.kind === 'MethodDeclaration' || node.kind === 'Property';
    const name = named ?? (isMethod ? keyOf(node).key : node.child('VariableDefinition'));
    const span: Span = { start: Math.min(node.start, name?.start ?? node.start), end: node.end };
    routines.set(node, {
      kind: 'function',
      name: name?.text.replace(/^["']|["']$/g, '') ?? '',
      site: scope.site(span, name),
      body: once(() => lowerBody(node, scope, options)),
    });
  }
  return routines.get(node)!;
}

/** A routine as a value. A call of a function that suspends is opaque, although its body is traced. */
export function closureOf(routine: Routine, node?: Node): Expression {
  const closure: Expression = { op: 'closure', type: UNKNOWN, site: routine.site, routine };
  return node && isSuspending(node) ? opaque(ASYNC, routine.site, [closure], 'pure') : closure;
}

export function lowerFunction(node: Node, scope: Scope, named?: Node): Expression {
  const ownName = node.kind === 'FunctionExpression' ? node.child('VariableDefinition') : undefined;
  const inner = ownName ? scope.inner() : scope;
  const routine = routineOf(node, inner, named);
  scope.frame.nested.add(routine);
  const closure = closureOf(routine, node);
  if (!ownName) return closure;
  const { variable } = declareLocal(ownName, inner, node, { initial: () => closure });
  return sequence([declare(variable, closure)], load(variable, implicitAt(closure.site)), closure.site);
}
