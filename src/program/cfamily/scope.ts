import type { Declarations } from '../../syntax/cfamily/modules';
import type * as Tree from '../../syntax/cfamily/tree';
import { LIMITS, tooDeep } from '../../syntax/limits';
import type { Literal } from '../../syntax/literal';
import type { Site } from '../../syntax/source';
import type { Expression, Label, Place, Routine, Scalar, Statement, Variable } from '../operations';
import type { Folder } from '../program';
import type { StructType, Type } from '../types';
import type { Contents } from './members';
import type { Rules } from './rules';
import type { Tuple } from './shapes';

export interface VariableEntity {
  readonly kind: 'variable';
  readonly variable: Variable;
  /** The variable is a pointer, and the name stands for what it points to. */
  readonly reference?: boolean;
  /** A global whose declaration gives no value. */
  readonly valueless?: boolean;
  /** The value of a template's argument. */
  readonly known?: Scalar;
  /** For a variable template. */
  readonly instance?: (args: readonly TemplateArgument[]) => VariableEntity | undefined;
}

export interface TypeEntity {
  readonly kind: 'type';
  readonly type: Type;
  /** Its members or enumerators. */
  readonly scope?: Scope;
  /** An enum's type in a bit-field, where that differs. */
  readonly storedAs?: Type;
  readonly enumerators?: () => readonly Variable[];
}

export type TemplateArgument = TypeEntity | VariableEntity;
export type Bindings = ReadonlyMap<string, TemplateArgument>;

export interface Formal {
  readonly node: Tree.Declarator;
  /** The type of the argument, also where it is passed by its address. */
  readonly type: Type;
  /** The enum that its type is. */
  readonly enumeration?: TypeEntity;
  readonly mode: 'value' | 'out' | 'inout' | 'reference' | 'readOnly';
}

/** A function with its template parameters settled. */
export interface Instance {
  readonly formals: readonly Formal[];
  readonly scope: Scope;
  /** Absent for a prototype. */
  readonly routine?: Routine;
  /** A returned reference is a pointer. Undefined if it returns nothing. */
  returns(): Type | undefined;
}

export interface FunctionEntity {
  readonly kind: 'function';
  readonly node: Tree.FunctionNode;
  readonly scope: Scope;
  /** The struct whose object it is given. */
  readonly object?: StructType;
  instance(bindings?: Bindings): Instance;
}

export type Entity =
  | VariableEntity
  | TypeEntity
  | FunctionEntity
  /** An alias, or a struct's template, which `alone` gives with its parameters unknown. */
  | {
      readonly kind: 'template';
      instance(args: readonly TemplateArgument[]): TypeEntity;
      readonly alone?: () => TypeEntity;
      readonly alias?: { readonly node: Tree.AliasNode; readonly scope: Scope };
    }
  /** A member of the object of the method that names it. */
  | { readonly kind: 'field' };

/** One meaning of a name, and the `#if`s under which it has it. */
export interface Meaning<Kind extends Entity = Entity> {
  readonly entity: Kind;
  readonly conditions: readonly Tree.Condition[];
}

export interface Struct {
  readonly type: StructType;
  readonly node: Tree.StructNode;
  readonly scope: Scope;
  /** What its template was given, unless it is a specialisation. */
  readonly args?: readonly TemplateArgument[];
  contents(): Contents;
  constructors(): readonly Meaning<FunctionEntity>[];
  /** Its conversion operators. */
  conversions(): readonly Meaning<FunctionEntity>[];
}

/** The steps that recur through each other. Modules reach them through a scope, so that imports run one way. */
export interface Steps {
  expression(scope: Scope, node: Tree.Expression): Expression;
  statements(scope: Scope, nodes: readonly Tree.Statement[]): Statement[];
  type(scope: Scope, node: Tree.TypeNode): TypeEntity;
  /** A value, or a list in braces, as the given type. */
  initialise(scope: Scope, node: Tree.Expression, type: Type): Expression;
  /** A conversion by a constructor or a conversion operator. */
  convertObject(scope: Scope, value: Expression, type: Type, site: Site): Expression | undefined;
  /** A new object that starts as a copy of a value. */
  copy(scope: Scope, value: Expression): Expression;
  declare(scope: Scope, node: Tree.Declaration): Entity;
}

/** What all the code of one program shares. */
export class Lowering {
  readonly structs = new Map<Type, Struct>();
  /** The structs in the function bodies that have been lowered. */
  readonly localStructs: Struct[] = [];
  /** The structs whose contents are being worked out. */
  readonly open = new Set<Type>();
  readonly lambdas = new Map<Type, FunctionEntity>();
  readonly closureTypes = new Map<FunctionEntity, StructType>();
  /** By the getter of the same property. */
  readonly setters = new Map<Routine, FunctionEntity>();
  /** Pointers and references to constants. */
  readonly readOnly = new Set<Variable>();
  readonly defaults = new Map<Type, Expression | undefined>();
  readonly undeclared = new Map<string, Variable>();
  /** The `using` declarations whose targets are being looked up. */
  readonly following = new Set<Tree.UsingNode>();
  readonly tuples: Tuple[] = [];
  private readonly nesting = { depth: 0 };

  constructor(
    readonly rules: Rules,
    readonly steps: Steps,
    readonly host: {
      readonly fold: Folder;
      readonly readLiteral: (text: string) => Literal;
      readonly hole?: (name: Tree.Name) => Literal | undefined;
      readonly declaring: (name: string) => readonly Tree.TopLevel[];
      /** What a WGSL name or path stands for in another module. */
      readonly imported?: (written: readonly string[]) => Declarations | undefined;
      /** The scope that a top-level statement stands in. */
      readonly scopeOf: (top: Tree.TopLevel) => Scope;
    },
  ) {}

  /** For another module of the same program, which sees other names. */
  withHost(host: Lowering['host']): Lowering {
    return Object.assign(new Lowering(this.rules, this.steps, host), this, { host });
  }

  /** Runs a step that may recur, counting it against the limit on nesting. */
  deeper<Result>(step: () => Result): Result {
    if (this.nesting.depth >= LIMITS.nesting) throw tooDeep();
    this.nesting.depth++;
    try {
      return step();
    } finally {
      this.nesting.depth--;
    }
  }
}

/** What the code of one routine shares. */
export class Frame {
  /** The types guessed for variables of unknown type, by the path to each part. */
  readonly guesses = new Map<Variable, Map<string, Type>>();
  readonly constants = new Map<Expression, boolean>();
  /** Lists with no type. One is tried for each function that it may be passed to, and is lowered only once. */
  readonly lists = new Map<Tree.Expression, Expression>();
  readonly nested: Routine[] = [];
  /** It is a `const` method. */
  constantSelf = false;
  /** How many variables its labels have made unknown. */
  forgotten = 0;
  /** Absent until the first `return` where it is inferred, and always in a macro. */
  returns?: Type;
  returning: 'value' | 'reference' | 'object' | 'asWritten' = 'asWritten';
}

type Settings = Pick<
  Scope,
  | 'frame'
  | 'conditions'
  | 'names'
  | 'entities'
  | 'variables'
  | 'search'
  | 'self'
  | 'breaks'
  | 'continues'
  | 'namespaces'
  | 'isNamespace'
  | 'usings'
  | 'anonymous'
  | 'configured'
  | 'struct'
>;

/** A place in the code: the names that it sees, and the routine, loop and `#if`s that it is in. */
export class Scope {
  readonly rules: Rules;
  readonly frame: Frame;
  readonly conditions: readonly Tree.Condition[];
  readonly names?: Map<string, Meaning[]>;
  /** Finds the names of a namespace, a struct or an enum when they are asked for. */
  readonly search?: (name: string) => readonly Meaning[];
  /** Each declaration is made once, or once for each instance of the template that it is in. */
  readonly entities: Map<Tree.Declaration, Entity>;
  /** The locals of the innermost block. Absent outside functions. */
  readonly variables?: Variable[];
  readonly namespaces: readonly string[];
  /** It is the scope of a namespace itself, or the outermost one. */
  readonly isNamespace?: boolean;
  /** The `using namespace` lines and namespace aliases so far in its block. */
  usings?: Tree.UsingNode[];
  /** It is in a namespace with no name. */
  readonly anonymous?: boolean;
  /** It is in an `#if` inside its function. */
  readonly configured?: boolean;
  /** The struct whose members are declared directly here. */
  readonly struct?: StructType;
  readonly self?: (site: Site) => Place;
  readonly breaks?: Label;
  readonly continues?: Label;

  constructor(
    readonly lowering: Lowering,
    readonly parent?: Scope,
    own: Partial<Settings> = {},
  ) {
    this.rules = lowering.rules;
    this.frame = own.frame ?? parent?.frame ?? new Frame();
    this.conditions = own.conditions ?? parent?.conditions ?? [];
    this.names = own.names;
    this.search = own.search;
    this.entities = own.entities ?? parent?.entities ?? new Map();
    this.variables = own.variables ?? parent?.variables;
    this.namespaces = own.namespaces ?? parent?.namespaces ?? [];
    this.isNamespace = own.isNamespace;
    this.usings = own.usings;
    this.anonymous = own.anonymous ?? parent?.anonymous;
    this.configured = own.configured ?? parent?.configured;
    this.struct = own.struct;
    this.self = own.self ?? parent?.self;
    this.breaks = own.breaks ?? parent?.breaks;
    this.continues = own.continues ?? parent?.continues;
  }

  child(own: Partial<Settings>): Scope {
    return new Scope(this.lowering, this, own);
  }

  /** The same scope, inside further `#if`s. */
  under(conditions: readonly Tree.Condition[]): Scope {
    if (!conditions.length) return this;
    return this.child({
      conditions: [...this.conditions, ...conditions],
      names: this.names,
      usings: (this.usings ??= []),
      struct: this.struct,
      configured: true,
    });
  }

  /** The meanings that this scope itself gives to a name. */
  own(name: string): readonly Meaning[] {
    return this.names?.get(name) ?? this.search?.(name) ?? [];
  }

  expression(node: Tree.Expression): Expression {
    return this.lowering.deeper(() => this.lowering.steps.expression(this, node));
  }

  statements(nodes: readonly Tree.Statement[]): Statement[] {
    return this.lowering.deeper(() => this.lowering.steps.statements(this, nodes));
  }

  typeEntity(node: Tree.TypeNode): TypeEntity {
    return this.lowering.deeper(() => this.lowering.steps.type(this, node));
  }

  type(node: Tree.TypeNode): Type {
    return this.typeEntity(node).type;
  }

  initialise(node: Tree.Expression, type: Type): Expression {
    return this.lowering.steps.initialise(this, node, type);
  }

  copy(value: Expression): Expression {
    return this.lowering.deeper(() => this.lowering.steps.copy(this, value));
  }

  entity(node: Tree.Declaration): Entity {
    let entity = this.entities.get(node);
    if (!entity) this.entities.set(node, (entity = this.lowering.steps.declare(this, node)));
    return entity;
  }

  /** The value of a constant integer expression. */
  count(node: Tree.Expression): number | undefined {
    const value = this.lowering.host.fold(this.expression(node));
    return typeof value === 'bigint' ? Number(value) : undefined;
  }
}

export function isFunction(meaning: Meaning): meaning is Meaning<FunctionEntity> {
  return meaning.entity.kind === 'function';
}

/** Computes a value on first use. While that is under way it gives `meanwhile`, which ends a cycle. */
export function lazy<Value>(compute: () => Value, meanwhile: () => Value): () => Value {
  let done: { value: Value } | undefined;
  let busy = false;
  return () => {
    if (done) return done.value;
    if (busy) return meanwhile();
    busy = true;
    try {
      return (done = { value: compute() }).value;
    } finally {
      busy = false;
    }
  };
}
