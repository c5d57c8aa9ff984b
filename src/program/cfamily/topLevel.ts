import { walk as visitOperations } from '../effects';
import type { Declarator, FunctionNode, Name, Statement as Node, TopLevel } from '../../syntax/cfamily/tree';
import type { Body, Routine, Statement } from '../operations';
import { flattened } from './alternatives';
import { configuration } from './build';
import { memberPath } from './conversions';
import { memberDefault } from './initialisers';
import { isDeclaration, isExtension, isTypeLike, lookUp } from './lookup';
import { isStatic } from './members';
import {
  Frame,
  lazy,
  type FunctionEntity,
  type Lowering,
  type Scope,
  type Struct,
  type TypeEntity,
  type VariableEntity,
} from './scope';
import { declareAll } from './statements';
import { structAlone } from './structs';

// The routines that the statements outside any function give.

interface Placed {
  readonly scope: Scope;
  readonly node: Node;
}

/** A member that is defined outside its struct is declared in that struct's scope. */
function scopeOfMember(scope: Scope, { name }: FunctionNode | Declarator): Scope {
  const last = name?.qualifiers.at(-1);
  return (last && scopeOfStruct(scope, { ...last, qualifiers: name!.qualifiers.slice(0, -1) })) ?? scope;
}

function scopeOfStruct(scope: Scope, name: Name): Scope | undefined {
  const owner = lookUp(scope, name, isTypeLike).at(0)?.entity;
  const entity =
    owner?.kind === 'template' ? (owner.alone?.() ?? owner.instance([])) : (owner as TypeEntity | undefined);
  return entity?.scope?.under(scope.conditions);
}

/** A statement, and all the declarations inside it if it is a struct or an `#if`. */
function walk(outer: Scope, root: Node): Placed[] {
  return flattened([root]).flatMap(({ node, conditions }) => {
    const scope = outer.under(conditions);
    if (node.kind === 'function' || node.kind === 'variable')
      return [{ scope: scopeOfMember(scope, node), node }];
    if (node.kind !== 'struct') return [{ scope, node }];
    const extended = node.name && isExtension(node) ? scopeOfStruct(scope, node.name) : undefined;
    const inner = extended ?? structAlone(scope, node).scope;
    return [{ scope, node }, ...node.members.flatMap((member) => walk(inner, member))];
  });
}

export function placedIn({ host }: Lowering, top: TopLevel): Placed[] {
  return walk(host.scopeOf(top), top.node);
}

export function functionsIn(lowering: Lowering, top: TopLevel): Routine[] {
  return placedIn(lowering, top).flatMap(({ scope, node }) =>
    node.kind === 'function' && node.body ? [(scope.entity(node) as FunctionEntity).instance().routine!] : [],
  );
}

export function structsIn(lowering: Lowering, top: TopLevel): Struct[] {
  return placedIn(lowering, top).flatMap(({ scope, node }) =>
    node.kind === 'struct' ? [structAlone(scope, node)] : [],
  );
}

function declareVariable(scope: Scope, node: Declarator): Statement[] {
  const struct = scope.struct && scope.lowering.structs.get(scope.struct);
  if (!struct || isStatic(node) || node.name?.qualifiers.length || struct.node.keyword === 'block')
    return declareAll([(scope.entity(node) as VariableEntity).variable]);
  const index = node.name && memberPath(struct.type, node.name.name)?.[0];
  const value = index === undefined ? undefined : memberDefault(struct, index);
  return value ? [value] : [];
}

function defaultArguments(scope: Scope, node: FunctionNode): Statement[] {
  const { formals, scope: inner } = (scope.entity(node) as FunctionEntity).instance();
  return formals.flatMap(({ node: { value }, type }) => (value ? [inner.initialise(value, type)] : []));
}

function hasCode(node: Node): boolean {
  // A definition's default values are traced with its body.
  if (node.kind === 'function') return !node.body && node.parameters.some(({ value }) => value);
  return node.kind === 'variable'
    ? node.value !== undefined
    : node.kind !== 'alias' && node.kind !== 'struct' && node.kind !== 'using';
}

function lowerPlaced({ scope, node }: Placed, frame: Frame): Statement[] {
  if (node.kind === 'variable') return declareVariable(scope, node);
  if (node.kind === 'function') return defaultArguments(scope, node);
  if (node.kind === 'enum') return declareAll((scope.entity(node) as TypeEntity).enumerators!());
  if (scope.struct || isDeclaration(node)) return [];
  const statements = scope.child({ frame }).statements([node]);
  // Loose statements may change what later ones read, so they keep their `#if`s.
  return scope.conditions.reduceRight(
    (body, { key, holds }): Statement[] => [
      {
        op: 'if',
        test: configuration(key, node.site),
        whenTrue: holds ? body : [],
        whenFalse: holds ? [] : body,
      },
    ],
    statements,
  );
}

/** One routine for the code of these statements that is in no function, or none if there is no such code. */
export function topLevelRoutine(lowering: Lowering, tops: readonly TopLevel[]): Routine[] {
  const placed = tops.flatMap((top) => placedIn(lowering, top)).filter(({ node }) => hasCode(node));
  if (!placed.length) return [];
  const lower = (): Body => {
    const frame = new Frame();
    const statements = placed.flatMap((each) => lowerPlaced(each, frame));
    // A global's initial value is lowered by itself, so its lambdas are in no frame of this routine.
    const nested = new Set(frame.nested);
    visitOperations(statements, (node) => node.op === 'closure' && nested.add(node.routine));
    return { parameters: [], statements, nested: [...nested] };
  };
  const { file, start } = tops[0].node.site;
  const body = lazy(lower, () => ({ parameters: [], statements: [], nested: [] }));
  return [{ kind: 'topLevel', name: '', site: { file, start, end: tops.at(-1)!.node.site.end }, body }];
}
