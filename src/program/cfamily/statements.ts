import type { Declaration, Statement as Node } from '../../syntax/cfamily/tree';
import { LimitError } from '../../syntax/limits';
import { BOOL, I32 } from '../../syntax/scalarType';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement, Variable } from '../operations';
import { UNKNOWN } from '../types';
import { lengthOf, subscript } from './access';
import {
  address,
  configuration,
  keep,
  load,
  opaque,
  primitive,
  store,
  supplied,
  unknownValue,
  variableAt,
} from './build';
import { concrete, convert, decayed, truth } from './conversions';
import { copied, hasOwnWay } from './copies';
import { lowerEffect } from './expressions';
import { broughtIn, meaningsOf, namesDeclaredBy } from './lookup';
import { addressOf, lvalueOf, settled } from './places';
import type { Scope } from './scope';
import { pointerTo } from './shapes';
import { lowerSwitch } from './switches';
import { isInferred } from './typeNodes';
import { bindNames, declareLocal } from './variables';

type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** How many variables all the labels of one function may make unknown. */
const MOST_FORGOTTEN = 20_000;

function inBlock(outer: Scope, lower: (scope: Scope) => Statement[]): Statement[] {
  const variables: Variable[] = [];
  const body = lower(outer.child({ names: new Map(), variables, configured: false }));
  return variables.length ? [{ op: 'block', variables, body }] : body;
}

function block(outer: Scope, nodes: readonly Node[]): Statement[] {
  return nodes.length ? inBlock(outer, (scope) => scope.statements(nodes)) : [];
}

function lowerLoop(outer: Scope, node: NodeOf<'loop'>): Statement[] {
  const label = Symbol();
  const first = outer.statements(node.first);
  const scope = outer.child({ breaks: label, continues: label });
  // WGSL's `continuing` block and `break if` see the locals of the body.
  const open = scope.rules.language === 'wgsl' && node.testsLast;
  const inner = open ? scope.child({ names: new Map() }) : scope;
  const body = open ? inner.statements(node.body) : block(scope, node.body);
  const last = inner.child({ names: new Map() });
  const step = last.statements(node.step);
  const test = node.test && truth(last, last.expression(node.test));
  return [...first, { op: 'loop', label, test, testsLast: node.testsLast, body, step, site: node.site }];
}

function lowerForEach(outer: Scope, node: NodeOf<'forEach'>): Statement[] {
  const site = implicitAt(node.site);
  const label = Symbol();
  const steps: Statement[] = [];
  const given = outer.expression(node.range);
  // A struct's `begin` and `end` are not followed.
  const value =
    given.type.kind === 'struct'
      ? opaque('the range is not an array', 'anything', [addressOf(given)], UNKNOWN, site)
      : given;
  const found = lvalueOf(value);
  const range = load(found ? settled(found, steps, true) : keep(value, steps));
  const index = keep(supplied(0, I32, site), steps);
  const test = primitive('less', 'wrap', [load(index), lengthOf(range, site, I32)], BOOL, site);
  const step = store(index, primitive('add', 'wrap', [load(index), supplied(1, I32, site)], I32, site), site);
  const body = inBlock(outer.child({ breaks: label, continues: label }), (scope) => {
    const declared = isInferred(node.variable.type) ? undefined : scope.type(node.variable.type!);
    return [
      ...bindNames(scope, node.variable, subscript(scope, range, load(index), site), declared),
      ...scope.statements(node.body),
    ];
  });
  return [...steps, { op: 'loop', label, test, testsLast: false, body, step: [step], site: node.site }];
}

function returnedValue(scope: Scope, { value, site }: NodeOf<'return'>): Expression | undefined {
  const { frame } = scope;
  if (frame.returning === 'object' && scope.self) return load(scope.self(implicitAt(site)));
  if (!value || frame.returning === 'asWritten') return value && scope.expression(value);
  const typed = frame.returning === 'value' && frame.returns;
  if (typed && value.kind !== 'name') return scope.initialise(value, typed);
  const written = scope.expression(value);
  const local =
    written.op === 'load' && written.place.at === 'variable' && written.place.variable.storage === 'local';
  if (typed) return copied(scope, convert(scope, written, typed), local);
  const given = frame.returning === 'value' ? copied(scope, written, local) : written;
  const result = frame.returning === 'reference' ? addressOf(given) : decayed(scope, concrete(scope, given));
  return convert(scope, result, (frame.returns ??= result.type));
}

const GOTO = 'goto is not followed';

/** A `goto` may arrive here from anywhere in the function, so nothing is known of its variables. */
function lowerLabel(scope: Scope, at: Site): Statement {
  const site = implicitAt(at);
  const reached: Expression[] = [];
  for (let outer: Scope | undefined = scope; outer?.frame === scope.frame; outer = outer.parent) {
    for (const { entity } of [...(outer.names?.values() ?? [])].flat()) {
      if (entity.kind !== 'variable') continue;
      const place = variableAt(entity.variable, site);
      if (!entity.variable.fixed) reached.push(address(place));
      else if (place.type.kind === 'pointer') reached.push(convert(scope, load(place), pointerTo(UNKNOWN)));
    }
  }
  if ((scope.frame.forgotten += reached.length) > MOST_FORGOTTEN) {
    throw new LimitError('A function with so many labels and variables is not analysed.');
  }
  return opaque(GOTO, 'anything', reached, UNKNOWN, site);
}

/** The function goes on after a `goto`, so to its caller it may do and return anything. */
function lowerGoto(scope: Scope, site: Site): Statement[] {
  const { returns } = scope.frame;
  const value = returns && unknownValue(GOTO, [], returns, implicitAt(site));
  return [lowerLabel(scope, site), { op: 'return', value, site }];
}

/** A handler may begin after any part of the body, so it runs in the body's place with nothing known. */
function lowerTry(scope: Scope, { body, handlers, site }: Node & { kind: 'try' }): Statement[] {
  return handlers.reduce(
    (whenFalse, handler): Statement[] => [
      {
        op: 'if',
        test: unknownValue('it is not known whether an exception is thrown', [], BOOL, implicitAt(site)),
        whenTrue: [lowerLabel(scope, site), ...block(scope, handler)],
        whenFalse,
      },
    ],
    block(scope, body),
  );
}

/** Destructors are not run, so an object that has one is unknown from the start, with all that it points to. */
function withDestructor(scope: Scope, made: Statement): Statement[] {
  if (made.op !== 'declare') return [made];
  const { type, site } = made.variable;
  if (!hasOwnWay(scope, type, 'destroy')) return [made];
  const object = address(variableAt(made.variable, implicitAt(site)));
  return [made, opaque('destructors are not run', 'anything', [object], UNKNOWN, object.site)];
}

/** A type or a function that is declared inside a function. */
function declareInner(scope: Scope, node: Declaration): Statement[] {
  for (const name of namesDeclaredBy(node)) {
    const earlier = scope.configured ? (scope.names?.get(name) ?? []) : [];
    const meanings = meaningsOf(scope, node, name);
    // A prototype only repeats what is declared outside.
    if (node.kind !== 'function' || node.body) scope.names?.set(name, [...earlier, ...meanings]);
  }
  const entity = scope.entity(node);
  const routine = entity.kind === 'function' ? entity.instance().routine : undefined;
  if (routine) scope.frame.nested.push(routine);
  return entity.kind === 'type' ? declareAll(entity.enumerators?.() ?? []) : [];
}

function declareUsing(scope: Scope, node: NodeOf<'using'>): Statement[] {
  const meanings = node.declares === node.target.name ? broughtIn(scope, node) : undefined;
  if (!meanings) (scope.usings ??= []).push(node);
  else if (meanings.length)
    scope.names?.set(node.declares, [...(scope.names.get(node.declares) ?? []), ...meanings]);
  return [];
}

/** The branch that `if constexpr` discards may not suit the template's arguments, so it is not lowered. */
function lowerIf(scope: Scope, node: NodeOf<'if'>): Statement[] {
  const first = lowerStatements(scope, node.first);
  const test = truth(scope, scope.expression(node.test));
  const known = node.constant ? scope.lowering.host.fold(test) : undefined;
  const whenTrue = known === 0n ? [] : block(scope, node.whenTrue);
  return [...first, { op: 'if', test, whenTrue, whenFalse: known ? [] : block(scope, node.whenFalse) }];
}

export function declareAll(variables: readonly Variable[]): Statement[] {
  return variables.flatMap((variable): Statement[] => {
    const value = variable.initial?.();
    return value ? [{ op: 'declare', variable, value }] : [];
  });
}

function lowerStatement(scope: Scope, node: Node): Statement[] {
  const { site } = node;
  switch (node.kind) {
    case 'variable':
      return declareLocal(scope, node).flatMap((made) => withDestructor(scope, made));
    case 'using':
      return declareUsing(scope, node);
    case 'function':
    case 'struct':
    case 'enum':
    case 'alias':
      return declareInner(scope, node);
    case 'block':
      return block(scope, node.body);
    case 'if':
      return inBlock(scope, (inner) => lowerIf(inner, node));
    case 'configured': {
      const [whenTrue, whenFalse] = [true, false].map((holds) =>
        scope.under([{ key: node.key, holds }]).statements(holds ? node.whenTrue : node.whenFalse),
      );
      return [{ op: 'if', test: configuration(node.key, site), whenTrue, whenFalse }];
    }
    case 'loop':
      return inBlock(scope, (inner) => lowerLoop(inner, node));
    case 'forEach':
      return lowerForEach(scope, node);
    case 'switch':
      return inBlock(scope, (inner) => lowerSwitch(inner, node));
    case 'return':
      return [{ op: 'return', value: returnedValue(scope, node), site }];
    case 'break':
    case 'continue': {
      const label = node.kind === 'break' ? scope.breaks : scope.continues;
      return [
        label ? { op: node.kind, label } : { op: 'halt', reason: `this ${node.kind} is in no loop`, site },
      ];
    }
    case 'discard':
      return [{ op: 'halt', reason: 'the fragment is discarded', site }];
    case 'throw':
      return [{ op: 'halt', reason: 'an exception is thrown', site }];
    case 'goto':
      return lowerGoto(scope, site);
    case 'label':
      return [lowerLabel(scope, site)];
    case 'try':
      return lowerTry(scope, node);
    default:
      return [lowerEffect(scope, node)];
  }
}

export function lowerStatements(scope: Scope, nodes: readonly Node[]): Statement[] {
  return nodes.flatMap((node) => lowerStatement(scope, node));
}
