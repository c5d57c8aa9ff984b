import type { Span } from '../../syntax/language';
import type { Node } from '../../syntax/script/node';
import type { Write } from '../../syntax/script/parse';
import type { Site, Source } from '../../syntax/source';
import type { Expression, Routine, Statement, Variable } from '../operations';

/** What a name stands for. */
export interface Binding {
  readonly variable: Variable;
  /** The type that it is declared with, if that says what an unknown value is. */
  readonly annotation?: string;
  /** The module-level function that it always holds. */
  readonly callee?: () => Node | undefined;
  /** The members of a module-level enum, class, namespace or object that are variables of their own. */
  readonly statics?: (name: string) => Binding | undefined;
  /** It is a module's `let`. */
  readonly isLet?: boolean;
  /** It is a module's variable whose value a call makes. */
  readonly isMade?: boolean;
}

export interface ClassShape {
  readonly name: string;
  readonly span: Span;
  readonly parent?: Node;
  /** Where its members are written. */
  readonly scope: Scope;
  /** All of its members, or at least those that have this name. */
  members(name?: string): readonly Node[];
  /** What has been made of its members, by name. */
  readonly bindings: Map<string, Binding | undefined>;
}

/** What `this` is. Arrow functions share it with the code around them. */
export interface Receiver {
  readonly variable: Variable;
  readonly owner?: ClassShape;
  readonly isStatic?: boolean;
  /** In a constructor: the steps that set the fields, which follow the call of `super`. */
  readonly setFields?: () => Statement[];
}

export interface Jump {
  readonly labels: readonly string[];
  /** Only a jump that names it may leave it. */
  readonly labelledOnly?: boolean;
  readonly break: Statement;
  readonly continue?: Statement;
}

/** What lowering one routine's body keeps track of. */
export interface Frame {
  readonly receiver?: Receiver;
  readonly nested: Set<Routine>;
  readonly jumps: Jump[];
}

/** One file's lowering. The forms of code contain one another, so each reaches the others through this. */
export interface Script {
  readonly source: Source;
  /** The module's own or imported binding of a name, or one that is marked as undeclared. */
  global(name: string): Binding;
  /** The writes to a name, in all of the file or in the unit that holds `within`. */
  writes(name: string, within?: Span): readonly Write[];
  /** The file may have a method of its own by the name of a built-in one. */
  definesMethod(name: string): boolean;
  /** The other loaded modules whose text has a word. */
  others(word: string): readonly Script[];
  readonly routines: Map<Node, Routine>;
  readonly initialisers: Map<Node, Expression>;
  expression(node: Node, scope: Scope): Expression;
  statement(node: Node, scope: Scope): Statement[];
}

export class Scope {
  readonly bindings = new Map<string, Binding>();

  constructor(
    readonly script: Script,
    readonly frame: Frame,
    readonly parent?: Scope,
  ) {}

  /** The scope of a block in this one. */
  inner(): Scope {
    return new Scope(this.script, this.frame, this);
  }

  /** The scope of a routine that is written in this one. */
  routine(receiver = this.frame.receiver): Scope {
    return new Scope(this.script, { receiver, nested: new Set(), jumps: [] }, this);
  }

  /** A binding that is not the module's. */
  local(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.local(name);
  }

  find(name: string): Binding {
    return this.local(name) ?? this.script.global(name);
  }

  site({ start, end, brackets }: Span & { brackets?: Span }, operator?: Span): Site {
    const file = this.script.source;
    return { file, start, end, brackets, operator: operator && { start: operator.start, end: operator.end } };
  }

  lower(node: Node): Expression {
    return this.script.expression(node, this);
  }

  /** A declaration's value, which its statement and its variable's `initial` share. */
  initialiser(node: Node, lower = (): Expression => this.lower(node)): Expression {
    const { initialisers } = this.script;
    if (!initialisers.has(node)) initialisers.set(node, lower());
    return initialisers.get(node)!;
  }

  /** Another module assigns to a member of this name, of something other than its `this`. */
  isWrittenElsewhere(member: string): boolean {
    const name = `.${member}`;
    return this.script.others(name).some((other) => other.writes(name).some(({ onThis }) => !onThis));
  }

  isWritten(name: string, within: Span): boolean {
    return this.script.writes(name, within).some(({ at }) => within.start <= at && at < within.end);
  }
}
