import type { Translation } from '../../syntax/cfamily/translation';
import type * as Tree from '../../syntax/cfamily/tree';
import { LIMITS } from '../../syntax/limits';
import { readLiteral, type Literal } from '../../syntax/literal';
import type { Unit } from '../../syntax/outline';
import { contains, textOf, type Source } from '../../syntax/source';
import type { Expression, Routine } from '../operations';
import type { Folder, Program } from '../program';
import { bitFieldWords } from './bitFields';
import { copied } from './copies';
import { declareEnum } from './enums';
import { lowerExpression } from './expressions';
import { declareFunction } from './functions';
import { declareGlobal } from './globals';
import { convertObject, initialise } from './initialisers';
import { globalMeanings, pathOf } from './lookup';
import { hasBitFields } from './members';
import type { Abi } from './placement';
import { rulesOf } from './rules';
import { Lowering, Scope, type Entity, type Meaning, type Steps, type Struct } from './scope';
import { lowerStatements } from './statements';
import { declareStruct } from './structs';
import { functionsIn, structsIn, topLevelRoutine } from './topLevel';
import { declareAlias, lowerType } from './typeNodes';

function declare(scope: Scope, node: Tree.Declaration): Entity {
  switch (node.kind) {
    case 'variable':
      return declareGlobal(scope, node);
    case 'function':
      return declareFunction(scope, node);
    case 'struct':
      return declareStruct(scope, node);
    case 'enum':
      return declareEnum(scope, node);
    case 'alias':
      return declareAlias(scope, node);
  }
}

const STEPS: Steps = {
  expression: lowerExpression,
  statements: lowerStatements,
  type: lowerType,
  initialise,
  convertObject,
  copy: copied,
  declare,
};

function remembered<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key)!;
  };
}

/** How a translation reaches the modules that it imports. */
interface Linking extends Pick<Lowering['host'], 'declaring' | 'imported'> {
  /** The lowering of another module of the same program. */
  readonly shared?: Lowering;
  /** The scope of a declaration that belongs to another module. */
  readonly foreignScopeOf?: (top: Tree.TopLevel) => Scope | undefined;
}

export interface LoweredTranslation extends Program {
  readonly lowering: Lowering;
  topsIn(unit: Unit): readonly Tree.TopLevel[];
  /** With those inside other structs and inside functions. */
  structsIn(unit: Unit): Struct[];
}

/** The outermost scope, from which the scope of each top-level statement is reached. */
function rootScope(
  source: Source,
  host: Omit<Lowering['host'], 'scopeOf'> & Linking & Pick<LoweringOptions, 'abi'>,
): Scope {
  const namespace: (path: string) => Scope = remembered((path) => {
    const namespaces = path ? path.split('::') : [];
    const search = remembered((name: string): readonly Meaning[] =>
      globalMeanings(root, name, (each) => each === path),
    );
    return new Scope(lowering, path ? namespace(namespaces.slice(0, -1).join('::')) : undefined, {
      namespaces,
      isNamespace: true,
      search,
    });
  });
  const ownScopeOf = (top: Tree.TopLevel): Scope =>
    namespace(pathOf(top).slice(0, LIMITS.nesting).join('::')).child({
      conditions: top.conditions,
      anonymous: top.namespaces.includes(''),
    });
  const scopeOf = (top: Tree.TopLevel): Scope => host.foreignScopeOf?.(top) ?? ownScopeOf(top);
  const lowering: Lowering =
    host.shared?.withHost({ ...host, scopeOf }) ??
    new Lowering(rulesOf(source, host.abi), STEPS, { ...host, scopeOf });
  const root: Scope = namespace('');
  return root;
}

export interface LoweringOptions {
  readonly fold: Folder;
  readonly abi?: Abi;
  /** The value of a `$`-name in a shader that is embedded in a script. */
  readonly hole?: (name: Tree.Name) => Literal | undefined;
}

export function lowerTranslation(
  translation: Translation,
  options: LoweringOptions,
  linking: Linking = { declaring: (name) => translation.declaring(name) },
): LoweredTranslation {
  const { source } = translation;
  const { lowering } = rootScope(source, {
    ...options,
    readLiteral: (text) => readLiteral(text, source.language),
    ...linking,
    declaring: remembered(linking.declaring),
  });
  const restOf = remembered((top: Tree.TopLevel) => topLevelRoutine(lowering, [top]));
  const routinesOf = (tops: readonly Tree.TopLevel[]): Routine[] => [
    ...tops.flatMap((top) => functionsIn(lowering, top)),
    ...(tops.length === 1 ? restOf(tops[0]) : topLevelRoutine(lowering, tops)),
  ];
  const routinesIn = remembered((unit: Unit) => routinesOf(translation.parse(unit)));
  const localStructsIn = (unit: Unit): Struct[] => {
    const holders = routinesIn(unit).filter(
      ({ kind, site }) => kind !== 'topLevel' && /\b(?:struct|union)\b/.test(textOf(site)),
    );
    for (const routine of holders) routine.body();
    return lowering.localStructs.filter(({ node: { site } }) => site.file === source && contains(unit, site));
  };
  const everyStructIn = (unit: Unit): Struct[] => [
    ...translation.parse(unit).flatMap((top) => structsIn(lowering, top)),
    ...localStructsIn(unit),
  ];
  return {
    lowering,
    topsIn: (unit) => translation.parse(unit),
    structsIn: everyStructIn,
    routinesIn,
    *routinesMentioning(name) {
      for (const top of translation.mentioning(name)) yield* routinesOf([top]);
    },
    routinesUsing({ name }) {
      return this.routinesMentioning(name);
    },
    bitFieldsIn: (unit) =>
      everyStructIn(unit)
        .filter(({ node }) => hasBitFields(node))
        .flatMap((struct) => bitFieldWords(struct, struct.contents().entries)),
  };
}

/** An expression that stands in no file, as pasted text does. Every name in it is undeclared or the library's. */
export function lowerLoneExpression(
  expression: Tree.Expression,
  options: { readonly fold: Folder; readonly readLiteral: (text: string) => Literal },
): Expression {
  return rootScope(expression.site.file, { ...options, declaring: () => [] }).expression(expression);
}
