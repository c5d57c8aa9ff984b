import { LIMITS, tooDeep } from '../../syntax/limits';
import { ANY, BOOL } from '../../syntax/scalarType';
import {
  precedence,
  rootName,
  ungroup,
  type BinaryNode,
  type ConditionalNode,
  type Expression,
  type FunctionNode,
  type IndexNode,
  type ListNode,
  type MemberNode,
  type NumberNode,
  type UnaryNode,
} from '../../syntax/tree';
import { noteString } from '../document/embedding';
import { checkVectorPlaces } from '../faults/radix';
import { checkShiftPrecedence } from '../faults/shifts';
import { join } from '../values/join';
import { asScalar } from '../values/parts';
import { constant, unknown, type Lanes, type Value } from '../values/value';
import { indexKey, partOf } from './access';
import { scaled } from './arithmetic';
import { evaluateCall } from './calls';
import { choose, pick } from './choices';
import type { Evaluation } from './evaluation';
import { lanewise, noteTable } from './lanes';
import { binaryOperator, unaryOperator } from './operators';
import { markUse } from './roles';
import { noteIndex, noteSiblings, noteStored } from './slices';
import { coerce, unknownOf } from './types';
import { assign, findVariable, named, nameLiterals, readName, readVariable, structScope } from './variables';
import { loadFromView } from './views';

function evaluateNumber(run: Evaluation, node: NumberNode): Value {
  return run.module.literals.at(node) ?? unknown(ANY, node);
}

/** A macro is pasted as text, so one without brackets may not group as its tree does. */
function operandOf(run: Evaluation, node: Expression, binding: number): Value {
  const value = evaluate(run, node);
  const looseness =
    node.kind === 'name' && run.language !== 'script' ? findVariable(run, node)?.looseness : undefined;
  return looseness !== undefined && looseness < binding ? unknown(ANY, node) : value;
}

function applyBinary(run: Evaluation, node: BinaryNode, left: Value, right: Value): Value {
  const { operator } = node;
  // In `uvec4(p) >> uvec4(0, 8, 16, 24)`, a `p` of unknown size is one word.
  if (
    left.kind === 'lanes' &&
    left.repeated &&
    right.kind === 'lanes' &&
    (operator === '>>' || operator === '&')
  ) {
    left = Object.assign(left.repeated.copy(), { size: 1 });
  }
  if (left.kind === 'scalar' && right.kind === 'scalar') {
    return binaryOperator(
      run,
      operator,
      { value: left, node: node.left },
      { value: right, node: node.right },
      node,
    );
  }
  if (left.kind === 'scalar' && left.size === 0 && operator === '>>')
    left = Object.assign(left.copy(), { size: 1 });
  const splat = ungroup(node.left);
  const leftNode =
    splat.kind === 'call' && splat.args.length === 1 && operator === '>>' ? splat.args[0] : node.left;
  return lanewise(run, [left, right], node, ([a, b]) =>
    binaryOperator(run, operator, { value: a, node: leftNode }, { value: b, node: node.right }, node),
  );
}

function evaluateLogical(run: Evaluation, node: BinaryNode, left: Value): Value {
  let right = left;
  run.branch(node, [() => void (right = evaluate(run, node.right)), () => undefined]);
  if (run.language === 'script') return node.operator === '&&' ? unknown(ANY, node) : join(left, right, node);
  const [a, b] = [left, right].map((value) => asScalar(value, node).known);
  if (a === undefined || b === undefined || node.operator === '^^') return unknown(BOOL, node);
  return constant((node.operator === '&&' ? a && b : a || b) ? 1n : 0n, BOOL, node);
}

function evaluateBinary(run: Evaluation, node: BinaryNode): Value {
  // Long sums lean left, and are walked in a loop so that their length is not a depth.
  const chain = [node];
  for (let left = node.left; left.kind === 'binary'; left = left.left) chain.push(left);
  let value: Value | undefined;
  for (const link of chain.reverse()) {
    const binding = precedence(link.operator);
    value ??= operandOf(run, link.left, binding);
    if (binding <= precedence('&&'))
      value = binding ? evaluateLogical(run, link, value) : (evaluate(run, link.right), unknown(BOOL, link));
    else {
      const right = operandOf(run, link.right, binding + (/^[|&^+]$/.test(link.operator) ? 0 : 1));
      checkShiftPrecedence(run, link);
      value = applyBinary(run, link, value, right);
    }
  }
  return value!;
}

function evaluateAssignment(run: Evaluation, node: BinaryNode): Value {
  const compound = precedence(node.operator) > precedence('&&');
  const before = node.operator ? evaluate(run, node.left) : undefined;
  const right = evaluate(run, node.right);
  const value = !before
    ? right
    : compound
      ? applyBinary(run, node, before, right)
      : join(before, right, node);
  assign(run, node.left, value);
  return value;
}

function evaluateUnary(run: Evaluation, node: UnaryNode): Value {
  const { operator } = node;
  const operand = operandOf(run, node.operand, Infinity);
  if (operator === 'await' || (operator === '*' && asScalar(operand, node).known === undefined))
    return operand;
  if (operator === '&') {
    // Through a pointer anything may be written.
    const variable = node.operand.kind === 'name' ? run.scope.find(node.operand.name) : undefined;
    if (variable && variable.binding !== 'constant') {
      variable.volatile = true;
      if (variable.value.kind === 'scalar')
        run.write(variable, unknown(variable.value.type, node, variable.value.size));
    }
    return operand.kind === 'scalar' && operand.known === undefined ? operand : unknown(ANY, node);
  }
  if (operator !== '++' && operator !== '--')
    return lanewise(run, [operand], node, ([lane]) => unaryOperator(run, operator, lane, node));
  const before = asScalar(rootName(node.operand) ? operand : unknown(ANY, node), node);
  const step = operator === '++' ? 1 : -1;
  const after =
    typeof before.known === 'bigint' && before.known + BigInt(step) >= 0n
      ? constant(before.known + BigInt(step), before.type, node).with({ runtime: true })
      : scaled(before, 1, step, undefined, before.type, node);
  assign(run, node.operand, after);
  return node.start < node.operand.start ? after : before;
}

function evaluateConditional(run: Evaluation, node: ConditionalNode): Value {
  const test = evaluate(run, node.test);
  const values: Value[] = [];
  const known = choose(
    run,
    test,
    node,
    () => void (values[0] = evaluate(run, node.whenTrue)),
    () => void (values[1] = evaluate(run, node.whenFalse)),
  );
  return pick(run, test, known, values[0], values[1], node);
}

function evaluateList(run: Evaluation, node: ListNode): Value {
  const items = node.items.map((item, index) => {
    const value = evaluate(run, item);
    if (node.keys && run.general) nameLiterals(value, node.keys[index]);
    return value;
  });
  const spread = node.items.some((item) => item.kind === 'unary' && item.operator === '...');
  const lanes: Lanes = { kind: 'lanes', items, keys: node.keys, mutable: run.language === 'script' };
  if (node.keys) noteStored(run, lanes, '', false);
  checkVectorPlaces(run, lanes);
  return spread ? unknown(ANY, node) : noteSiblings(run, noteTable(run, lanes, node), node);
}

function evaluateMember(run: Evaluation, node: MemberNode): Value {
  const { object, member } = node;
  const ofClass =
    run.language === 'script' &&
    object.kind === 'name' &&
    /^#?[A-Z]/.test(member.name) &&
    (object.name === 'this' || run.module.globals.isClass(object.name));
  const variable = ofClass ? run.module.globals.variable(`.${member.name}`) : undefined;
  if (variable && variable.binding === 'constant') return readVariable(run, member, variable);
  const isView =
    run.language === 'script' &&
    object.kind === 'name' &&
    object.name === 'this' &&
    run.module.globals.arrayTypeOf(member.name);
  const field = isView ? run.module.globals.variable(`.${member.name}`)?.value : undefined;
  if (field?.kind === 'view') return field;
  const whole = evaluate(run, object);
  if (whole.kind === 'view')
    return member.name === 'buffer' ? { ...whole, element: undefined } : unknown(ANY, node);
  const part = partOf(run, whole, member.name, node);
  return whole.kind === 'lanes' && whole.keys ? named(run, part, member, false) : part;
}

function evaluateIndex(run: Evaluation, node: IndexNode): Value {
  const whole = evaluate(run, node.object);
  const index = node.index ? evaluate(run, node.index) : unknown(ANY, node);
  markUse(run, index, 'an index');
  noteIndex(index);
  return whole.kind === 'view'
    ? loadFromView(run, whole, index, node)
    : partOf(run, whole, indexKey(index), node);
}

export function closeOver(run: Evaluation, node: FunctionNode): Value {
  for (const name of node.assigned) {
    const variable = run.scope.find(name);
    if (variable?.binding === 'variable') variable.volatile = true;
  }
  const scope = (node.name?.qualifier && structScope(run, node.name.qualifier)) || run.scope;
  const closure = { kind: 'closure', node, scope, module: run.module } as const;
  if (run.general) run.module.noteFunction(closure);
  return closure;
}

function evaluateNode(run: Evaluation, node: Expression): Value {
  switch (node.kind) {
    case 'name':
      return readName(run, node);
    case 'number':
      return evaluateNumber(run, node);
    case 'binary':
      return evaluateBinary(run, node);
    case 'member':
      return evaluateMember(run, node);
    case 'call':
      return evaluateCall(run, node);
    case 'group':
      return evaluate(run, node.inner);
    case 'assign':
      return evaluateAssignment(run, node);
    case 'index':
      return evaluateIndex(run, node);
    case 'unary':
      return evaluateUnary(run, node);
    case 'conditional':
      return evaluateConditional(run, node);
    case 'list':
      return evaluateList(run, node);
    case 'cast': {
      const operand = evaluate(run, node.operand);
      const value = node.type.array ? operand : coerce(run, operand, node.type, node);
      return value === operand && unknownOf(node.type, node, run).type === ANY && operand.kind === 'scalar'
        ? Object.assign(unknownOf(node.type, node, run), { origin: operand.origin })
        : value;
    }
    case 'function':
      return closeOver(run, node);
    case 'string':
      noteString(
        run,
        node,
        node.holes.map(({ value }) => evaluate(run, value)),
      );
      return unknown(ANY, node);
    case 'unknown':
      for (const part of node.parts) evaluate(run, part);
      return unknown(ANY, node);
  }
}

export function evaluate(run: Evaluation, node: Expression): Value {
  const { budget } = run.home;
  if (++budget.depth > LIMITS.nesting) throw tooDeep();
  budget.work++;
  if (!run.general) run.expansion++;
  const value = evaluateNode(run, node);
  budget.depth--;
  return value;
}
