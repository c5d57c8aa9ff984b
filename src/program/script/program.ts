import type { LinkedFile } from '../../syntax/imports/linked';
import type { Span } from '../../syntax/language';
import { LimitError } from '../../syntax/limits';
import type { Unit } from '../../syntax/outline';
import { bare, type Node } from '../../syntax/script/node';
import type { Write } from '../../syntax/script/parse';
import { contains, implicitAt, type Source } from '../../syntax/source';
import type { Body, Expression, Routine, Statement, Variable } from '../operations';
import type { Program } from '../program';
import { UNKNOWN } from '../types';
import { declare, load, local, once, sequence } from './build';
import { classValue, enumerationOf, parentOf } from './classes';
import { declaredBy, hoistedVariables, isConstant, isVar, type Declared } from './declarations';
import { lowerExpression } from './expressions';
import { declaratorsOf, functionIn, namesIn, unexported } from './forms';
import { routineOf } from './functions';
import { memberRoutine, staticField } from './members';
import { Modules, type ScriptModule } from './modules';
import { objectFunctions } from './statics';
import { bindPattern } from './patterns';
import { Scope, type Binding, type ClassShape } from './scope';
import { declaredValue, lowerInitialiser, lowerList, lowerNamespace, lowerStatement } from './statements';
import { Units } from './units';

/** What is known of one unit outside classes. */
interface Section {
  readonly scope: Scope;
  readonly declared: ReadonlyMap<string, readonly Declared[]>;
}

/** What was found in an imported file outlasts the edits of its importer. */
const unitsOf = new WeakMap<Source, Units>();

function withinLimits<T>(find: () => T[]): T[] {
  try {
    return find();
  } catch (error) {
    // The routine that holds this code reports the limit.
    if (error instanceof LimitError) return [];
    throw error;
  }
}

function moduleVariable(
  name: Node,
  scope: Scope,
  isFixed: () => boolean,
  initial?: () => Expression,
): Variable {
  return {
    name: name.text,
    type: UNKNOWN,
    site: scope.site(name),
    storage: 'private',
    get fixed() {
      return isFixed();
    },
    initial: initial && once(initial),
  };
}

class ScriptProgram implements ScriptModule {
  readonly source: Source;
  readonly routines: Map<Node, Routine>;
  readonly initialisers = new Map<Node, Expression>();
  readonly expression = lowerExpression;
  readonly statement = lowerStatement;
  private readonly units: Units;
  private readonly globals = new Map<string, Binding>();
  private readonly sections = new Map<Unit, Section>();
  private readonly classes = new Map<Node, ClassShape>();
  private readonly listed = new Map<Unit, readonly Routine[]>();

  constructor(
    private readonly file: LinkedFile,
    private readonly modules: Modules,
  ) {
    this.source = file.source;
    this.routines = modules.routines;
    if (!unitsOf.has(file.source)) unitsOf.set(file.source, new Units(file.source, file.trees()[0].outline));
    this.units = unitsOf.get(file.source)!;
  }

  routinesIn(unit: Unit): readonly Routine[] {
    if (!this.listed.has(unit))
      this.listed.set(unit, unit.member ? this.memberRoutines(unit) : this.moduleRoutines(unit));
    return this.listed.get(unit)!;
  }

  *routinesMentioning(name: string): Iterable<Routine> {
    for (const unit of this.units.mentioning(name)) yield* this.routinesIn(unit);
  }

  routinesUsing(variable: Variable): Iterable<Routine> {
    return this.modules.routinesUsing(variable);
  }

  bitFieldsIn(): [] {
    return [];
  }

  writes(name: string, within?: Span): readonly Write[] {
    return this.units.writes(name, within);
  }

  definesMethod(name: string): boolean {
    return this.units.definesMethod(name);
  }

  others(word: string): ScriptModule[] {
    return this.modules.having(word).filter((module) => module !== this);
  }

  private declarations(name: string): { declared: Declared; unit: Unit }[] {
    return this.units
      .declaring(name)
      .flatMap((unit) =>
        (this.sectionOf(unit).declared.get(name) ?? []).map((declared) => ({ declared, unit })),
      );
  }

  declaredExport(name: string): Binding | undefined {
    const exporting = (unit: Unit): Node[] =>
      this.units.parse(unit).nodes.filter(({ kind }) => kind === 'ExportDeclaration');
    if (name !== 'default') {
      const isExported = this.declarations(name).some(({ declared, unit }) =>
        exporting(unit).some((node) => !node.child('default') && unexported(node) === declared.statement),
      );
      return isExported ? this.global(name) : undefined;
    }
    for (const unit of this.units.mentioning('export')) {
      const node = /\bexport\s+default\b/.test(this.source.text.slice(unit.start, unit.end))
        ? exporting(unit).find((each) => each.child('default'))
        : undefined;
      const value = node?.after('default');
      // Lezer can't read a class that has no name here.
      if (value)
        return value.kind === 'ClassDeclaration'
          ? undefined
          : this.bindDefault(node!.child('default')!, value, unit);
    }
    return undefined;
  }

  /** A default export that has no name of its own. */
  private bindDefault(name: Node, value: Node, unit: Unit): Binding {
    const { scope } = this.sectionOf(unit);
    const node = functionIn(value);
    const callable = node && !node.child('VariableDefinition') && routineOf(node, scope);
    return {
      variable: moduleVariable(
        name,
        scope,
        () => true,
        () => scope.lower(value),
      ),
      callee: () => (callable ? node : undefined),
      statics: objectFunctions(value, scope),
    };
  }

  global(name: string): Binding {
    if (!this.globals.has(name)) {
      const found = this.declarations(name);
      const site = { file: this.source, start: 0, end: 0, implicit: true };
      const foreign: Variable = {
        name,
        type: UNKNOWN,
        site,
        storage: 'shared',
        fixed: false,
        undeclared: true,
      };
      this.globals.set(
        name,
        found.length
          ? this.bind(found[0].declared, found[0].unit, found.length > 1)
          : (this.modules.imported(this.file, name) ?? { variable: foreign }),
      );
    }
    return this.globals.get(name)!;
  }

  private sectionOf(unit: Unit): Section {
    if (!this.sections.has(unit)) {
      const declared = new Map<string, Declared[]>();
      for (const node of this.units.parse(unit).nodes) {
        const lexical = withinLimits(() => (isVar(unexported(node)) ? [] : declaredBy(node)));
        for (const each of [...lexical, ...withinLimits(() => hoistedVariables([node]))]) {
          if (!declared.has(each.name.text)) declared.set(each.name.text, []);
          declared.get(each.name.text)!.push(each);
        }
      }
      this.sections.set(unit, { scope: new Scope(this, { nested: new Set(), jumps: [] }), declared });
    }
    return this.sections.get(unit)!;
  }

  private classOf(node: Node, unit: Unit): ClassShape {
    if (!this.classes.has(node)) {
      const units = node.end > unit.end ? this.units.membersAfter(unit) : [];
      const span = { start: node.start, end: units.at(-1)?.end ?? node.end };
      const own = node.child('ClassBody')?.parts ?? [];
      const members = (name?: string): Node[] => {
        const holders = name
          ? this.units.mentioning(name).filter((each) => each.member && contains(span, each))
          : units;
        return [...own, ...holders.flatMap((each) => this.units.parse(each).nodes)];
      };
      const name = node.child('VariableDefinition')?.text ?? '';
      const { scope } = this.sectionOf(unit);
      this.classes.set(node, { name, span, parent: parentOf(node), scope, members, bindings: new Map() });
    }
    return this.classes.get(node)!;
  }

  /** The value of one name in a declaration of variables. */
  private variableValue(name: Node, statement: Node, scope: Scope): Expression {
    const declarator = declaratorsOf(statement).findLast(({ target }) => target.start <= name.start)!;
    const value = lowerInitialiser(declarator, statement, scope);
    if (declarator.target === name) return value;
    const inner = scope.inner();
    for (const each of namesIn(declarator.target))
      inner.bindings.set(each.text, { variable: local(each.text, scope.site(each)) });
    const site = implicitAt(scope.site(name));
    return sequence(
      bindPattern(declarator.target, value, inner, true),
      load(inner.find(name.text).variable, site),
      site,
    );
  }

  private bind({ name, statement, annotation, value }: Declared, unit: Unit, redeclared: boolean): Binding {
    const { scope } = this.sectionOf(unit);
    const isFixed = once(
      () =>
        statement !== undefined && !redeclared && (isConstant(statement) || !this.writes(name.text).length),
    );
    const variable = (initial?: () => Expression): Variable => moduleVariable(name, scope, isFixed, initial);
    if (!statement) return { variable: variable() };
    if (statement.kind === 'EnumDeclaration') {
      const enumeration = enumerationOf(statement, scope, 'private');
      const initial = (): Expression => scope.initialiser(statement, enumeration.value);
      return { variable: variable(initial), statics: (key) => enumeration.constants.get(key) };
    }
    if (statement.kind === 'ClassDeclaration') {
      const owner = this.classOf(statement, unit);
      return {
        variable: variable(() => classValue(owner, scope.site(name), 'class')),
        statics: (key) => staticField(owner, key),
      };
    }
    if (statement.kind === 'NamespaceDeclaration') {
      const exports = new Map<string, Binding>();
      let lowering = false;
      const initial = once(() => {
        // Code inside may name the namespace too.
        lowering = true;
        return scope.initialiser(statement, () => lowerNamespace(statement, scope, exports));
      });
      return {
        variable: variable(initial),
        statics: (key) => (lowering || initial() ? exports.get(key) : undefined),
      };
    }
    const isVariable = statement.kind === 'VariableDeclaration';
    const own = variable(() =>
      isVariable ? this.variableValue(name, statement, scope) : declaredValue(statement, scope),
    );
    const node = functionIn(isVariable ? value : statement);
    // A function expression's own name is a variable, which only its closure has.
    const callable = node && !(isVariable && node.child('VariableDefinition'));
    const callee = (): Node | undefined =>
      callable && isFixed() && routineOf(node, scope, isVariable ? name : undefined) ? node : undefined;
    const statics = value && isConstant(statement) ? objectFunctions(value, scope) : undefined;
    const isLet = statement.children[0].kind === 'let';
    const isMade = value && /^(?:Call|New)Expression$/.test(bare(value).kind);
    return { variable: own, annotation, callee, statics, isLet, isMade };
  }

  private openClass(header: Unit): ClassShape | undefined {
    const last = this.units.parse(header).nodes.at(-1);
    const node = last && unexported(last);
    const found = node?.kind === 'ClassDeclaration' ? node : node?.child('ClassExpression');
    return found && this.classOf(found, header);
  }

  private memberRoutines(unit: Unit): Routine[] {
    const { nodes } = this.units.parse(unit);
    const header = this.units.headerOf(unit);
    const { scope } = this.sectionOf(header);
    const owner = this.openClass(header) ?? {
      name: '',
      span: unit,
      scope,
      members: () => nodes,
      bindings: new Map(),
    };
    return nodes.map((member) => memberRoutine(owner, member));
  }

  /** The functions and methods that a statement declares by name. */
  private functionsOf(statement: Node, unit: Unit, scope: Scope): Routine[] {
    const node = unexported(statement);
    if (node.kind === 'FunctionDeclaration') return node.child('Block') ? [routineOf(node, scope)] : [];
    if (node.kind === 'ClassDeclaration')
      return (node.child('ClassBody')?.parts ?? []).map((member) =>
        memberRoutine(this.classOf(node, unit), member),
      );
    return declaredBy(node).flatMap(({ name, value }) => {
      const found = functionIn(value);
      return found && !found.child('VariableDefinition') ? routineOf(found, scope, name) : [];
    });
  }

  private moduleRoutines(unit: Unit): Routine[] {
    const { nodes } = this.units.parse(unit);
    const { scope } = this.sectionOf(unit);
    const functions = nodes.flatMap((node) => withinLimits(() => this.functionsOf(node, unit, scope)));
    const lower = (statement: Node): Statement[] => {
      const node = unexported(statement);
      // Functions and classes are made when they are first used.
      if (
        node.kind === 'FunctionDeclaration' ||
        node.kind === 'ClassDeclaration' ||
        (node.child('ClassExpression')?.end ?? 0) > unit.end
      )
        return [];
      const name = /^(?:Enum|Namespace)Declaration$/.test(node.kind) && declaredBy(node).at(0)?.name;
      const variable = name && this.global(name.text).variable;
      return variable && variable.site.start === name.start
        ? [declare(variable, variable.initial!()!)]
        : lowerList([statement], scope);
    };
    const body = (): Body => {
      const statements = nodes.flatMap(lower);
      const listed = new Set(functions);
      return {
        parameters: [],
        statements,
        nested: [...scope.frame.nested].filter((each) => !listed.has(each)),
      };
    };
    return [...functions, { kind: 'topLevel', name: '', site: scope.site(unit), body: once(body) }];
  }
}

/** The first of these files as a program, with the rest as its imports. Each unit is parsed when it is first needed. */
export function lowerScript(files: readonly LinkedFile[]): Program {
  const scripts = files.filter(({ source }) => source.language === 'script');
  return new Modules(scripts, (file, modules) => new ScriptProgram(file, modules)).of(files[0]);
}
