import type { Span } from '../../syntax/language';
import type { Node } from '../../syntax/script/node';
import type { Expression, Statement } from '../operations';
import { UNKNOWN } from '../types';
import { declare, undefinedAt } from './build';
import { declaratorsOf, namesIn, unexported } from './forms';
import type { Binding, Scope } from './scope';

/** A name that a statement declares. */
export interface Declared {
  readonly name: Node;
  /** The declaration. It is absent for a `var` that may run any number of times. */
  readonly statement?: Node;
  readonly annotation?: string;
  /** The initialiser of a plain variable. */
  readonly value?: Node;
}

interface LocalOptions {
  readonly annotation?: string;
  readonly initial?: () => Expression | undefined;
  /** It is given another value by something that is not an assignment. */
  readonly changes?: boolean;
  readonly constant?: boolean;
}

export function declareLocal(name: Node, scope: Scope, within: Span, options: LocalOptions = {}): Binding {
  const { annotation, initial, changes, constant } = options;
  const fixed = constant || (!changes && !scope.isWritten(name.text, within));
  const binding: Binding = {
    variable: { name: name.text, type: UNKNOWN, site: scope.site(name), storage: 'local', fixed, initial },
    annotation,
  };
  scope.bindings.set(name.text, binding);
  return binding;
}

export function isVar(statement: Node): boolean {
  return statement.children.at(0)?.kind === 'var';
}

export function isConstant(statement: Node | undefined): boolean {
  return statement?.children.at(0)?.kind === 'const';
}

/** What a statement declares in the scope that it stands in. An overload's signature declares nothing. */
export function declaredBy(written: Node): Declared[] {
  const statement = unexported(written);
  if (statement.kind === 'VariableDeclaration')
    return declaratorsOf(statement).flatMap(({ target, annotation, value }) =>
      namesIn(target).map((name) =>
        name === target ? { name, statement, annotation, value } : { name, statement },
      ),
    );
  if (!/^(?:Function|Class|Enum|Namespace)Declaration$/.test(statement.kind)) return [];
  if (statement.kind === 'FunctionDeclaration' && !statement.child('Block')) return [];
  // In `export default class extends A`, Lezer takes `A` for the name.
  if (statement.kind === 'ClassDeclaration' && statement.children[1]?.isError) return [];
  const name = statement.child(
    statement.kind === 'EnumDeclaration' ? 'TypeDefinition' : 'VariableDefinition',
  );
  return name ? [{ name, statement }] : [];
}

function nestedVariables(node: Node): Declared[] {
  if (isVar(node))
    return declaratorsOf(node).flatMap(({ target }) => namesIn(target).map((name) => ({ name })));
  if (/^For(?:In|Of)Spec$/.test(node.kind) && node.child('var'))
    return namesIn(node.after('var')!).map((name) => ({ name }));
  const holdsStatements = /(?:Statement|Clause|Spec|^Block|^SwitchBody)$/.test(node.kind);
  return holdsStatements && node.kind !== 'ExpressionStatement' ? node.children.flatMap(nestedVariables) : [];
}

/** The `var`s among these statements and in their blocks. */
export function hoistedVariables(statements: readonly Node[]): Declared[] {
  return statements.flatMap((each) => (isVar(unexported(each)) ? declaredBy(each) : nestedVariables(each)));
}

/** Declares a function's `var`s, and gives the steps that leave them `undefined` until their statements run. */
export function declareVars(declared: readonly Declared[], scope: Scope, within: Span): Statement[] {
  const counts = new Map<string, number>();
  for (const { name } of declared) counts.set(name.text, (counts.get(name.text) ?? 0) + 1);
  return declared.flatMap(({ name, statement, annotation, value }) => {
    const parameter = scope.bindings.get(name.text)?.variable;
    if (parameter) {
      Object.assign(parameter, { fixed: false });
      return [];
    }
    const changes = !statement || counts.get(name.text)! > 1;
    const initial = (): Expression | undefined => value && scope.script.initialisers.get(value);
    const { variable } = declareLocal(name, scope, within, { annotation, changes, initial });
    return [declare(variable, undefinedAt(variable.site))];
  });
}

/** Declares the `let`s, `const`s, functions, classes and enums of a block. */
export function declareLexicals(statements: readonly Node[], scope: Scope, within: Span): void {
  for (const { name, statement, annotation, value } of statements.flatMap(declaredBy)) {
    if (isVar(statement!)) continue;
    // The block has been lowered by the time that anything asks for an initial value.
    const initial = (): Expression | undefined => scope.script.initialisers.get(value ?? statement!);
    declareLocal(name, scope, within, { annotation, initial, constant: isConstant(statement) });
  }
}
