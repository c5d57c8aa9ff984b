import type { Declarator, FunctionNode, StructNode, TypeName } from '../../syntax/tree';
import type { Value } from '../values/value';

export interface Variable {
  value: Value;
  readonly binding: Declarator['binding'];
  readonly type?: TypeName;
  /** The scope of the function, or of the unit, that declares it. */
  readonly frame: Scope;
  /** For a macro without brackets round it: how tightly its loosest operator binds. */
  readonly looseness?: number;
  /** A nested function assigns it, so it may change at any call. */
  volatile?: boolean;
}

export type DeclaredType = StructNode | TypeName;

export class Scope {
  readonly variables = new Map<string, Variable>();
  types: Map<string, DeclaredType> | undefined;
  readonly frame: Scope;

  /** With `owner`, or with no parent, it starts a frame. */
  constructor(
    readonly parent?: Scope,
    readonly owner?: FunctionNode,
  ) {
    this.frame = owner || !parent ? this : parent.frame;
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }

  /** Declared again, on the other side of an `#ifdef`, a type could be either. */
  declareType(name: string, type: DeclaredType): void {
    this.types ??= new Map();
    this.types.set(name, this.types.has(name) ? { words: [], array: false } : type);
  }

  findType(name: string): DeclaredType | undefined {
    return this.types?.get(name) ?? this.parent?.findType(name);
  }
}
