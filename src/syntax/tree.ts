import type { Span } from './language';

/** A type as written: its name and then its template arguments, flattened. `array<vec2<u32>, 3>` has four. */
export interface TypeName {
  readonly words: readonly string[];
  /** Declared with `[]` or `*`. */
  readonly array: boolean;
}

interface Node<Kind extends string> extends Span {
  readonly kind: Kind;
}

export interface NumberNode extends Node<'number'> {
  readonly text: string;
}

export interface NameNode extends Node<'name'> {
  readonly name: string;
  /** The struct or namespace before its `::`. */
  readonly qualifier?: string;
}

/** Also strings joined by `+` or `join`, which then have one piece each. */
export interface StringNode extends Node<'string'> {
  /** The text between quotes and holes. */
  readonly pieces: readonly Span[];
  /** Each span runs from `${` to `}`. */
  readonly holes: readonly (Span & { readonly value: Expression })[];
  /** The pieces are lines of an array. */
  readonly lines?: boolean;
}

export interface UnaryNode extends Node<'unary'> {
  readonly operator: string;
  readonly operand: Expression;
}

export interface BinaryNode extends Node<'binary' | 'assign'> {
  /** For an assignment, without its `=`. */
  readonly operator: string;
  readonly operatorAt: Span;
  readonly left: Expression;
  readonly right: Expression;
}

export interface ConditionalNode extends Node<'conditional'> {
  readonly test: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export interface CallNode extends Node<'call'> {
  readonly callee: Expression;
  readonly typeArguments: readonly string[];
  readonly args: readonly Expression[];
}

export interface MemberNode extends Node<'member'> {
  readonly object: Expression;
  readonly member: NameNode;
}

export interface IndexNode extends Node<'index'> {
  readonly object: Expression;
  readonly index?: Expression;
}

export interface CastNode extends Node<'cast'> {
  readonly type: TypeName;
  readonly operand: Expression;
}

export interface GroupNode extends Node<'group'> {
  readonly inner: Expression;
}

/** An array, an object or a braced initialiser. */
export interface ListNode extends Node<'list'> {
  readonly items: readonly Expression[];
  readonly keys?: readonly string[];
}

/** What the parser does not understand. The parts are still evaluated. */
export interface UnknownNode extends Node<'unknown'> {
  readonly parts: readonly Expression[];
}

export interface Declarator extends Span {
  readonly name: NameNode;
  readonly type?: TypeName;
  readonly value?: Expression;
  /** `constant`: fixed when compiled. `fixed`: never assigned again. `reference`: an `out` or `&` name. */
  readonly binding: 'constant' | 'fixed' | 'variable' | 'reference' | 'macro';
  /** The width of a bit-field. */
  readonly bits?: Expression;
}

export interface FunctionNode extends Node<'function'> {
  readonly name?: NameNode;
  readonly parameters: readonly Declarator[];
  readonly returns?: TypeName;
  readonly body: readonly Statement[];
  readonly macro?: boolean;
  /** The names that it assigns. */
  readonly assigned: readonly string[];
}

export type Expression =
  | NumberNode
  | NameNode
  | StringNode
  | UnaryNode
  | BinaryNode
  | ConditionalNode
  | CallNode
  | MemberNode
  | IndexNode
  | CastNode
  | GroupNode
  | ListNode
  | UnknownNode
  | FunctionNode;

export interface DeclareNode extends Node<'declare'> {
  readonly declarators: readonly Declarator[];
}

export interface BlockNode extends Node<'block'> {
  readonly body: readonly Statement[];
}

/** Without a test it is a preprocessor conditional, whose branches open no scope. */
export interface IfNode extends Node<'if'> {
  readonly test?: Expression;
  readonly whenTrue: readonly Statement[];
  readonly whenFalse: readonly Statement[];
}

/** A loop, a `switch` or a `try`: any of its `paths` may run, after any other. */
export interface LoopNode extends Node<'loop'> {
  readonly first?: Statement;
  readonly test?: Expression;
  readonly step?: Statement;
  readonly paths: readonly (readonly Statement[])[];
  readonly assigned: readonly string[];
  /** The `case` values, which `test` is compared with. */
  readonly labels: readonly Expression[];
}

export interface JumpNode extends Node<'return' | 'break'> {
  readonly value?: Expression;
}

export interface StructNode extends Node<'struct'> {
  readonly name?: NameNode;
  readonly body: readonly Statement[];
  /** Variables declared after its closing brace. */
  readonly instances: readonly Declarator[];
}

export interface EnumNode extends Node<'enum'> {
  readonly name?: NameNode;
  readonly members: readonly Declarator[];
}

export interface AliasNode extends Node<'alias'> {
  readonly name: NameNode;
  readonly type: TypeName;
}

export type Statement =
  Expression | DeclareNode | BlockNode | IfNode | LoopNode | JumpNode | StructNode | EnumNode | AliasNode;

export function ungroup(node: Expression): Expression {
  while (node.kind === 'group') node = node.inner;
  return node;
}

/** The variable that `a.b[i].c` or `*a` belongs to. */
export function rootName(node: Expression): NameNode | undefined {
  for (;;) {
    if (node.kind === 'member' || node.kind === 'index') node = node.object;
    else if (node.kind === 'group') node = node.inner;
    else if (node.kind === 'unary') node = node.operand;
    else return node.kind === 'name' ? node : undefined;
  }
}

/** How tightly a binary operator binds; 0 for any other token. */
export function precedence(operator: string): number {
  switch (operator) {
    case '**':
      return 12;
    case '*':
    case '/':
    case '%':
      return 11;
    case '+':
    case '-':
      return 10;
    case '<<':
    case '>>':
    case '>>>':
      return 9;
    case '<':
    case '>':
    case '<=':
    case '>=':
      return 8;
    case '==':
    case '!=':
    case '===':
    case '!==':
      return 7;
    case '&':
      return 6;
    case '^':
      return 5;
    case '|':
      return 4;
    case '&&':
      return 3;
    case '||':
    case '^^':
    case '??':
      return 2;
    default:
      return 0;
  }
}
