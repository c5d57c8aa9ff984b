import type { Site } from '../source';

// The tree of the shader languages, C and C++, after macros are expanded. It keeps all that the text says and
// decides nothing: whether `T(x)` is a cast or a call is for lowering to settle.

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly site: Site;
}

/** `@align(16)`, `[numthreads(8, 8, 1)]`, `[[buffer(0)]]`, `: SV_Target`, `alignas(16)`, or one item of `layout(…)`. */
export interface Attribute {
  readonly name: string;
  readonly args: readonly Expression[];
  readonly site: Site;
}

/** A name such as `x`, `glm::vec4` or `array<u32, 3>`. */
export interface Name extends Node<'name'> {
  /** Keywords that make one type are joined by spaces, as in `unsigned long long`. */
  readonly name: string;
  /** What stands before each `::`, outermost first. A leading `::` gives an empty name. */
  readonly qualifiers: readonly Name[];
  /** A lone name is given as a type, though it may turn out to name a constant. */
  readonly templateArguments?: readonly (TypeNode | Expression)[];
}

export type TypeNode =
  | (Node<'namedType'> & { readonly name: Name; readonly constant: boolean })
  | (Node<'pointerType' | 'referenceType'> & { readonly target: TypeNode })
  | (Node<'arrayType'> & { readonly element: TypeNode; readonly length?: Expression })
  | (Node<'inlineType'> & { readonly declaration: StructNode | EnumNode })
  /** `decltype(…)`. */
  | (Node<'computedType'> & { readonly operand: Expression })
  | Node<'unknownType'>;

/** An `#if` whose answer the source does not settle. Equal keys are the same question. */
export interface Condition {
  /** Such as `defined(FOG)`. */
  readonly key: string;
  readonly holds: boolean;
}

export type Expression =
  | Name
  | (Node<'number' | 'character' | 'string'> & { readonly text: string })
  | (Node<'prefix' | 'postfix'> & { readonly operator: string; readonly operand: Expression })
  | BinaryNode
  | (Node<'conditional'> & {
      readonly test: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    })
  | CallNode
  | (Node<'member'> & { readonly object: Expression; readonly member: Name; readonly arrow: boolean })
  | (Node<'index'> & { readonly object: Expression; readonly index: Expression })
  /** `(T)x`. The named casts, such as `static_cast<T>(x)`, are calls. */
  | (Node<'cast'> & { readonly type: TypeNode; readonly operand: Expression })
  /** `{…}`, `T{…}` and GLSL's `T[n](…)`. */
  | (Node<'list'> & { readonly type?: TypeNode; readonly items: readonly ListItem[] })
  | (Node<'sizeof'> & { readonly operand: TypeNode | Expression })
  | (Node<'lambda'> & {
      readonly captures: readonly string[];
      /** The captures that are given values, as in `[mask = 255]`. */
      readonly declared: readonly Declarator[];
      readonly definition: FunctionNode;
    })
  /** GCC's `({ … })`, whose value is that of its last statement. */
  | (Node<'statements'> & { readonly body: readonly Statement[] })
  /** A use of a macro that expands to exactly this expression. */
  | (Node<'macro'> & { readonly name: string; readonly takesArguments: boolean; readonly value: Expression })
  /** A macro that several `#if` branches define. The first option whose conditions all hold is the value. */
  | (Node<'options'> & { readonly options: readonly Option[] })
  | UnknownNode;

export interface Option {
  readonly conditions: readonly Condition[];
  readonly value: Expression;
}

export interface ListItem {
  /** The member that `.name = value` designates. */
  readonly name?: string;
  /** The element that `[index] = value` designates. */
  readonly index?: Expression;
  readonly value: Expression;
}

/** An assignment's operator is written whole, as `|=`. The comma is a binary operator. */
export interface BinaryNode extends Node<'binary' | 'assign'> {
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

export interface CallNode extends Node<'call'> {
  readonly callee: Expression;
  readonly args: readonly Expression[];
}

/** What the parser can't read. Anything that it mentions may be changed by it. */
export interface UnknownNode extends Node<'unknown'> {
  /** The expressions that could be made out inside it. */
  readonly parts: readonly Expression[];
  readonly names: readonly Name[];
}

/** A variable, a parameter, a member or an enumerator. */
export interface Declarator extends Node<'variable'> {
  /** Absent for an unnamed parameter or bit-field. */
  readonly name?: Name;
  /** Absent where the code leaves it to be inferred, as with `auto` and `let`. */
  readonly type?: TypeNode;
  /** Keywords: `const`, `static`, `inout`, `uniform`, `highp`, `let`, and `var` with what is in its `<…>`. */
  readonly specifiers: readonly string[];
  readonly attributes: readonly Attribute[];
  /** `T x(a, b)` and `T x{a, b}` give a list. */
  readonly value?: Expression;
  /** The width of a bit-field. */
  readonly bits?: Expression;
  readonly template?: readonly TemplateParameter[];
  /** In place of a name: those of `auto [a, b]`, or the members of an anonymous union in a function. */
  readonly parts?: readonly Name[];
}

export interface TemplateParameter {
  readonly name: string;
  /** Present for a value, as in `int Bits`. */
  readonly type?: TypeNode;
  readonly fallback?: TypeNode | Expression;
}

export interface FunctionNode extends Node<'function'> {
  /** A constructor has its struct's name, an operator is `operator+`, and an accessor has its property's. */
  readonly name?: Name;
  readonly form: 'plain' | 'constructor' | 'getter' | 'setter' | 'macro';
  readonly specifiers: readonly string[];
  readonly attributes: readonly Attribute[];
  readonly template?: readonly TemplateParameter[];
  /** Its `requires` clause. */
  readonly constraint?: Expression;
  /** One that is a pack has the specifier `...`. */
  readonly parameters: readonly Declarator[];
  readonly returns?: TypeNode;
  /** Whether a macro is written with brackets after its name. */
  readonly takesArguments?: boolean;
  /** A constructor's `: a(1), b{2}`. */
  readonly initialisers?: readonly ListItem[];
  /** Absent for a prototype. It is parsed on the first call. */
  readonly body?: () => readonly Statement[];
}

/** Also a GLSL interface block and an HLSL `cbuffer`, whose members are globals if it has no instance. */
export interface StructNode extends Node<'struct'> {
  readonly keyword: 'struct' | 'class' | 'union' | 'block';
  readonly name?: Name;
  readonly specifiers: readonly string[];
  readonly attributes: readonly Attribute[];
  readonly template?: readonly TemplateParameter[];
  readonly bases: readonly TypeNode[];
  /** Declarations, and `configured` nodes round them. */
  readonly members: readonly Statement[];
  /** The `#pragma pack` in force. */
  readonly packing?: number;
}

export interface EnumNode extends Node<'enum'> {
  readonly name?: Name;
  readonly scoped: boolean;
  readonly attributes: readonly Attribute[];
  readonly base?: TypeNode;
  /** Declarators, and `configured` nodes round them. */
  readonly members: readonly Statement[];
}

export interface AliasNode extends Node<'alias'> {
  readonly name: Name;
  readonly type: TypeNode;
  readonly template?: readonly TemplateParameter[];
}

/** `using a::b`, `using namespace a`, `namespace b = a`, or GLSL's `precision a b`, which is scoped as they are. */
export interface UsingNode extends Node<'using'> {
  /** The name under which it is found: `b`, `using namespace`, `namespace b` or `precision b`. */
  readonly declares: string;
  readonly target: Name;
}

/** `struct S {…} a, b;` gives the struct, and then two variables whose `inlineType` holds the same node. */
export type Declaration = Declarator | FunctionNode | StructNode | EnumNode | AliasNode;

export interface SwitchCase {
  readonly labels: readonly Expression[];
  readonly isDefault: boolean;
  /** The unsettled `#if`s inside the switch that its labels stand in. */
  readonly conditions: readonly Condition[];
  readonly body: readonly Statement[];
}

export type Statement =
  | Expression
  | Declaration
  | UsingNode
  | (Node<'block'> & { readonly body: readonly Statement[] })
  | (Node<'if'> & {
      /** What `if (auto x = f())` and `if (init; test)` declare. */
      readonly first: readonly Statement[];
      /** `if constexpr`. */
      readonly constant?: boolean;
      readonly test: Expression;
      readonly whenTrue: readonly Statement[];
      readonly whenFalse: readonly Statement[];
    })
  /** `for`, `while`, `do` and WGSL's `loop`, whose `continuing` block is the step and `break if` a last test. */
  | (Node<'loop'> & {
      readonly first: readonly Statement[];
      readonly test?: Expression;
      readonly testsLast: boolean;
      readonly step: readonly Statement[];
      readonly body: readonly Statement[];
    })
  | (Node<'forEach'> & {
      readonly variable: Declarator;
      readonly range: Expression;
      readonly body: readonly Statement[];
    })
  | (Node<'switch'> & { readonly value: Expression; readonly cases: readonly SwitchCase[] })
  | (Node<'return'> & { readonly value?: Expression })
  | Node<'break' | 'continue' | 'discard' | 'throw' | 'goto' | 'label'>
  | (Node<'try'> & {
      readonly body: readonly Statement[];
      readonly handlers: readonly (readonly Statement[])[];
    })
  /** An unsettled `#if`. Its branches open no scope. One inside a statement is widened to the whole statement. */
  | (Node<'configured'> & {
      readonly key: string;
      readonly whenTrue: readonly Statement[];
      readonly whenFalse: readonly Statement[];
    });

/** A top-level statement with what surrounds it. */
export interface TopLevel {
  readonly node: Statement;
  /** The enclosing namespaces, outermost first. */
  readonly namespaces: readonly string[];
  /** The unsettled `#if`s that it stands in. */
  readonly conditions: readonly Condition[];
}
