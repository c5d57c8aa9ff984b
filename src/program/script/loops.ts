import type { Node } from '../../syntax/script/node';
import { implicitAt } from '../../syntax/source';
import type { Expression, LoopStatement, Statement } from '../operations';
import { ASYNC, declare, dynamic, get, hold, integer, load, local, opaque, question, store } from './build';
import { declareLexicals, declareLocal } from './declarations';
import { lowerExpression } from './expressions';
import { holdsFunction, namesIn } from './forms';
import { lowerTest } from './operators';
import { bindPattern } from './patterns';
import type { Jump, Scope } from './scope';

export function within<T>(jump: Jump, scope: Scope, lower: () => T): T {
  scope.frame.jumps.push(jump);
  try {
    return lower();
  } finally {
    scope.frame.jumps.pop();
  }
}

export function blockOf(scope: Scope, body: Statement[]): Statement[] {
  const variables = [...scope.bindings.values()].map(({ variable }) => variable);
  return variables.length ? [{ op: 'block', variables, body }] : body;
}

class Loop {
  private readonly label = Symbol('loop');
  private readonly body: Node;

  constructor(
    private readonly node: Node,
    private readonly labels: readonly string[],
    private readonly scope: Scope,
  ) {
    this.body = node.kind === 'DoStatement' ? node.children[1] : node.children[node.children.length - 1];
  }

  lower(): Statement[] {
    const { node, scope } = this;
    const header = node.children.find(({ kind }) => kind.endsWith('Spec'));
    if (header) return header.kind === 'ForSpec' ? this.counted(header) : this.visiting(header);
    const test = lowerTest(node.child('ParenthesizedExpression')!, scope);
    return [this.statement(test, this.lowerBody(scope), [])];
  }

  private statement(test: Expression | undefined, body: Statement[], step: Statement[]): LoopStatement {
    const { node, label } = this;
    return {
      op: 'loop',
      label,
      test,
      testsLast: node.kind === 'DoStatement',
      body,
      step,
      site: this.scope.site(node),
    };
  }

  private lowerBody(scope: Scope, next: Statement = { op: 'continue', label: this.label }): Statement[] {
    const jump: Jump = { labels: this.labels, break: { op: 'break', label: this.label }, continue: next };
    return within(jump, scope, () => scope.script.statement(this.body, scope));
  }

  private counted(header: Node): Statement[] {
    const scope = this.scope.inner();
    const declaration = header.child('VariableDeclaration');
    const clauses: (Node | undefined)[] = declaration ? [declaration, undefined] : [undefined];
    for (const child of header.children) {
      if (child.kind === ';') clauses.push(undefined);
      else if (child.isExpression) clauses[clauses.length - 1] = child;
    }
    const [first, test, step] = clauses;
    if (declaration) declareLexicals([declaration], scope, this.node);
    const dropped = (node: Node | undefined): Statement[] =>
      node ? [lowerExpression(node, scope, false)] : [];
    const start = declaration ? scope.script.statement(declaration, scope) : dropped(first);
    const captures = scope.bindings.size > 0 && holdsFunction(this.body);
    const body = captures ? this.bodyWithCopies(scope) : this.lowerBody(scope);
    return blockOf(scope, [...start, this.statement(test && lowerTest(test, scope), body, dropped(step))]);
  }

  /** Each pass has its own copies of the loop's variables, for the closures that it makes. */
  private bodyWithCopies(outer: Scope): Statement[] {
    const scope = outer.inner();
    const before: Statement[] = [];
    const after: Statement[] = [];
    for (const [name, { variable, annotation }] of outer.bindings) {
      const site = implicitAt(variable.site);
      const copy = local(name, variable.site, !scope.isWritten(name, this.body));
      scope.bindings.set(name, { variable: copy, annotation });
      before.push(declare(copy, load(variable, site)));
      if (!copy.fixed) after.push(store(variable, site, load(copy, site), site));
    }
    const label = Symbol('pass');
    const body = this.lowerBody(scope, { op: 'break', label });
    return blockOf(scope, [...before, { op: 'block', label, variables: [], body }, ...after]);
  }

  /** `for … of` and `for … in`, as a count over the items. */
  private visiting(header: Node): Statement[] {
    const [target, , source] = header.parts.slice(-3);
    const site = implicitAt(this.scope.site(header));
    const steps: Statement[] = [];
    const given = this.scope.lower(source);
    const iterable = this.node.child('await') ? opaque(ASYNC, site, [given]) : given;
    const items = hold(
      dynamic(header.kind === 'ForOfSpec' ? 'items' : 'keys', site, [iterable], 'part'),
      steps,
    );
    const counter = local('', site, false);
    const index = load(counter, site);
    const scope = this.scope.inner();
    const declares = header.parts.length > 3 && !header.child('var');
    if (declares) for (const name of namesIn(target)) declareLocal(name, scope, this.body);
    const body = [...bindPattern(target, get(items, index, site), scope, declares), ...this.lowerBody(scope)];
    const test = question('<', site, [index, get(items, 'length', site)]);
    const step = store(counter, site, dynamic('++', site, [index]), site);
    return [...steps, declare(counter, integer(0, site)), this.statement(test, blockOf(scope, body), [step])];
  }
}

export function lowerLoop(node: Node, labels: readonly string[], scope: Scope): Statement[] {
  return new Loop(node, labels, scope).lower();
}
