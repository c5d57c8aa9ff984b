import type { Node } from '../../syntax/script/node';
import { implicitAt } from '../../syntax/source';
import type { Expression, Statement, SwitchStatement } from '../operations';
import {
  declare,
  dynamic,
  hold,
  load,
  local,
  opaque,
  question,
  sequence,
  store,
  string,
  SYNTAX_ERROR,
  undefinedAt,
} from './build';
import { enumerationOf, lowerClass } from './classes';
import { declaredBy, declareLexicals, declareVars, hoistedVariables, isVar } from './declarations';
import { lowerTry } from './exceptions';
import { lowerExpression, lowerInside } from './expressions';
import { declaratorsOf, functionIn, namesIn, unexported, type Declarator } from './forms';
import { lowerFunction } from './functions';
import { blockOf, lowerLoop, within } from './loops';
import { lowerTest } from './operators';
import { bindPattern } from './patterns';
import type { Binding, Scope } from './scope';

export function lowerInitialiser({ target, value }: Declarator, statement: Node, scope: Scope): Expression {
  if (!value) return undefinedAt(scope.site(target));
  return scope.initialiser(value, () => {
    const named = target.kind === 'VariableDefinition' ? functionIn(value) : undefined;
    const lowered = named ? lowerFunction(named, scope, target) : scope.lower(value);
    // What follows a syntax error may have been meant as part of the value.
    const cut = statement.children.some(
      (child) => child.isError && child.start >= value.end && child.end > child.start,
    );
    return cut && !named ? opaque(SYNTAX_ERROR, lowered.site, [lowered]) : lowered;
  });
}

function lowerVariables(node: Node, scope: Scope): Statement[] {
  const steps = declaratorsOf(node).flatMap((declarator) => {
    if (!declarator.value && isVar(node)) return [];
    const value = lowerInitialiser(declarator, node, scope);
    const declares =
      !isVar(node) || namesIn(declarator.target).every(({ text }) => scope.find(text).variable.fixed);
    return bindPattern(declarator.target, value, scope, declares);
  });
  return [...steps, ...node.children.flatMap((child) => (child.isError ? scope.lower(child) : []))];
}

/** A namespace is a block that gives an object of what it exports. `exports` gets those that never change. */
export function lowerNamespace(node: Node, outer: Scope, exports = new Map<string, Binding>()): Expression {
  const site = implicitAt(outer.site(node));
  const statements = node.child('Block')?.parts ?? [];
  const scope = outer.inner();
  const result = local('', site, false);
  const hoisted = declareVars(hoistedVariables(statements), scope, node);
  declareLexicals(statements, scope, node);
  const body = [...hoisted, ...lowerList(statements, scope)];
  const operands = statements
    .flatMap((statement) => (statement.kind === 'ExportDeclaration' ? declaredBy(statement) : []))
    .flatMap(({ name: { text } }) => {
      const binding = scope.find(text);
      if (!binding.variable.fixed)
        return [string(text, site), opaque(`${text} may change`, site, [], 'pure')];
      exports.set(text, binding);
      return [string(text, site), load(binding.variable, site)];
    });
  body.push(store(result, site, dynamic('object', site, operands, 'anything'), site));
  return sequence([declare(result, undefinedAt(site)), ...blockOf(scope, body)], load(result, site), site);
}

/** The value of a function, class, enum or namespace that a statement declares. */
export function declaredValue(node: Node, scope: Scope): Expression {
  return scope.initialiser(node, () => {
    if (node.kind === 'FunctionDeclaration') return lowerFunction(node, scope);
    if (node.kind === 'ClassDeclaration') return lowerClass(node, scope);
    return node.kind === 'EnumDeclaration'
      ? enumerationOf(node, scope, 'local').value()
      : lowerNamespace(node, scope);
  });
}

function lowerDeclaration(node: Node, scope: Scope): Statement[] {
  const name = declaredBy(node).at(0)?.name;
  if (name) return [declare(scope.find(name.text).variable, declaredValue(node, scope))];
  return node.child('Block') || node.child('ClassBody') ? [declaredValue(node, scope)] : [];
}

function isHoisted(statement: Node): boolean {
  return unexported(statement).kind === 'FunctionDeclaration';
}

/** Statements whose names the scope already has. Functions come first. */
export function lowerList(statements: readonly Node[], scope: Scope): Statement[] {
  const ordered = [...statements.filter(isHoisted), ...statements.filter((each) => !isHoisted(each))];
  return ordered.flatMap((statement) => lowerStatement(statement, scope));
}

function lowerBlock(node: Node, outer: Scope): Statement[] {
  const scope = outer.inner();
  // A block that is still being typed lacks its last brace, which changes nothing.
  const statements = node.parts.filter(({ start, end }) => end > start);
  declareLexicals(statements, scope, node);
  return blockOf(scope, lowerList(statements, scope));
}

function lowerSwitch(node: Node, labels: readonly string[], outer: Scope): Statement[] {
  const steps: Statement[] = [];
  const subject = hold(outer.lower(node.child('ParenthesizedExpression')!), steps);
  const parts = node.child('SwitchBody')?.parts ?? [];
  const scope = outer.inner();
  const label = Symbol('switch');
  const cases: (SwitchStatement['cases'][number] & { body: Statement[] })[] = [];
  declareLexicals(parts, scope, node);
  steps.push(...lowerList(parts.filter(isHoisted), scope));
  within({ labels, break: { op: 'break', label } }, scope, () => {
    for (const part of parts) {
      if (part.kind === 'CaseLabel' || part.kind === 'DefaultLabel') {
        const site = scope.site(part, part.children[0]);
        const tests = part.expressions.map((value) => question('===', site, [subject, scope.lower(value)]));
        cases.push({ tests, isDefault: part.kind === 'DefaultLabel', body: [] });
      } else if (!isHoisted(part)) (cases.at(-1)?.body ?? steps).push(...lowerStatement(part, scope));
    }
  });
  return blockOf(scope, [...steps, { op: 'switch', label, cases }]);
}

function lowerJump(node: Node, scope: Scope): Statement {
  const kind = node.kind === 'BreakStatement' ? 'break' : 'continue';
  const name = node.child('Label')?.text;
  const target = scope.frame.jumps.findLast(
    (jump) => jump[kind] && (name ? jump.labels.includes(name) : !jump.labelledOnly),
  );
  return target?.[kind] ?? { op: 'halt', reason: SYNTAX_ERROR, site: scope.site(node) };
}

function lowerLabelled(node: Node, labels: readonly string[], scope: Scope): Statement[] {
  const inner = node.children[node.children.length - 1];
  const names = [...labels, node.children[0].text];
  if (/^(?:For|While|Do|Labeled)Statement$/.test(inner.kind)) return lowerStatement(inner, scope, names);
  const label = Symbol('block');
  const body = within({ labels: names, labelledOnly: true, break: { op: 'break', label } }, scope, () =>
    lowerStatement(inner, scope),
  );
  return [{ op: 'block', label, variables: [], body }];
}

const WITHOUT_CODE =
  /^(?:;|Hashbang|DebuggerStatement|(?:Import|TypeAlias|Interface|Ambient|Method)Declaration)$/;

function lowerBroken(node: Node, outer: Scope): Statement[] {
  const scope = outer.inner();
  const site = scope.site(node);
  declareLexicals(
    node.children.flatMap((child) => (child.kind === 'ForSpec' ? child.children : child)),
    scope,
    node,
  );
  return blockOf(scope, [
    opaque(SYNTAX_ERROR, site, []),
    opaque(SYNTAX_ERROR, site, lowerInside(node, scope)),
  ]);
}

export function lowerStatement(written: Node, scope: Scope, labels: readonly string[] = []): Statement[] {
  const node = unexported(written);
  if (WITHOUT_CODE.test(node.kind)) return [];
  if (node.kind === 'Block') return lowerBlock(node, scope);
  if (node.kind === 'VariableDeclaration') return lowerVariables(node, scope);
  if (/^(?:Function|Class|Enum|Namespace)Declaration$/.test(node.kind)) return lowerDeclaration(node, scope);
  if (
    node.isError ||
    node.broken ||
    node.children.some((child) => child.kind.endsWith('Spec') && child.broken)
  )
    return lowerBroken(node, scope);
  const site = scope.site(node);
  const value = node.expressions.at(0);
  switch (node.kind) {
    case 'ExpressionStatement':
    case 'ExportDeclaration':
      // Exporting a name does not hand its object to unseen code any more than `export const` does.
      if (node.kind === 'ExportDeclaration' && value?.kind === 'VariableName') return [];
      return value && !/^.use \w+.$/.test(value.text) ? [lowerExpression(value, scope, false)] : [];
    case 'IfStatement': {
      const [, test, whenTrue, , whenFalse] = node.children;
      const branch = (body: Node | undefined): Statement[] => (body ? lowerStatement(body, scope) : []);
      return [
        { op: 'if', test: lowerTest(test, scope), whenTrue: branch(whenTrue), whenFalse: branch(whenFalse) },
      ];
    }
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoStatement':
      return lowerLoop(node, labels, scope);
    case 'SwitchStatement':
      return lowerSwitch(node, labels, scope);
    case 'TryStatement':
      return lowerTry(node, scope);
    case 'ReturnStatement':
      return [{ op: 'return', value: value ? scope.lower(value) : undefinedAt(site), site }];
    case 'ThrowStatement': {
      // An exact run must stop at the `throw`, and not at the making of its error.
      const whenTrue = lowerInside(node, scope);
      return [
        { op: 'if', test: question('caught', implicitAt(site), []), whenTrue, whenFalse: [] },
        { op: 'halt', reason: 'the code throws an error', site },
      ];
    }
    case 'BreakStatement':
    case 'ContinueStatement':
      return [lowerJump(node, scope)];
    case 'LabeledStatement':
      return lowerLabelled(node, labels, scope);
    default:
      return [opaque('this kind of statement is not run', site, lowerInside(node, scope))];
  }
}
