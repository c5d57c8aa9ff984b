import { I32 } from '../../syntax/scalarType';
import type { EnumNode, Expression, IfNode, LoopNode, Statement, StructNode } from '../../syntax/tree';
import { noteBitFields } from '../layouts/bitFields';
import { join } from '../values/join';
import type { Origin } from '../values/origin';
import { asScalar } from '../values/parts';
import { constant, isInteger, unknown, type Value } from '../values/value';
import { choose } from './choices';
import type { Evaluation } from './evaluation';
import { closeOver, evaluate } from './expressions';
import { binaryOperator } from './operators';
import { markRead, markUse, place } from './roles';
import { Scope, type Variable } from './scope';
import { noteStored } from './slices';
import { coerce, unknownOf } from './types';
import { bind, declare, forget, nameLiterals } from './variables';

/** A short loop that shifts is run again pass by pass, as it may pack one field in each. */
const UNROLLED = { passes: 8, tokens: 160 };

function nodeAt({ start, end }: Statement): Expression {
  return { kind: 'unknown', start, end, parts: [] };
}

function inScope(run: Evaluation, body: () => void): void {
  const outer = run.scope;
  run.scope = new Scope(outer);
  body();
  run.scope = outer;
}

function executeIf(run: Evaluation, node: IfNode): void {
  const whenTrue = (): void => executeAll(run, node.whenTrue);
  const whenFalse = (): void => executeAll(run, node.whenFalse);
  if (node.test) choose(run, evaluate(run, node.test), node.test, whenTrue, whenFalse);
  else run.branch(nodeAt(node), [whenTrue, whenFalse]);
}

/** Gives each word that a loop assigns an origin, to learn how the next pass reads what this one leaves. */
function carriedWords(run: Evaluation, node: LoopNode): (readonly [Variable, Origin])[] {
  return [...new Set(node.assigned)].flatMap((name) => {
    const variable = run.scope.find(name);
    const value = variable?.value;
    if (
      variable?.frame !== run.scope.frame ||
      value?.kind !== 'scalar' ||
      value.known !== undefined ||
      !value.origin
    )
      return [];
    const earlier = value.origin;
    return [
      [
        variable,
        Object.assign(place(run, value, node, 'join'), { from: [earlier], bitwise: earlier.bitwise }),
      ] as const,
    ];
  });
}

/** Runs a loop for all its passes at once: nothing is known of what it assigns. */
function executeAnyPass(run: Evaluation, node: LoopNode): void {
  forget(run, node.assigned);
  const carried = carriedWords(run, node);
  const test = node.test && asScalar(evaluate(run, node.test), node.test);
  for (const label of node.labels) {
    const value = asScalar(evaluate(run, label), label);
    if (test) binaryOperator(run, '==', { value: test, node: node.test }, { value, node: label }, label);
  }
  const paths = node.paths.map((path) => (): void => {
    inScope(run, () => executeAll(run, path));
    if (node.step) execute(run, node.step);
  });
  run.branch(nodeAt(node), [...paths, (): void => undefined]);
  for (const [{ value }, { readings }] of carried) {
    if (value.kind === 'scalar') for (const reading of readings) markRead(run, value, reading, false);
  }
}

function passCount(run: Evaluation, { first, test, step, paths, start, end }: LoopNode): number {
  if (
    first?.kind !== 'declare' ||
    test?.kind !== 'binary' ||
    test.operator !== '<' ||
    step?.kind !== 'unary' ||
    step.operator !== '++'
  )
    return 0;
  if (run.rehearsing || run.inlined.length > 2 || paths.length !== 1) return 0;
  const tokens = run.module.tokensIn({ start, end });
  const has = (pattern: RegExp): boolean => tokens.some(({ text }) => pattern.test(text));
  if (
    tokens.length > UNROLLED.tokens ||
    !has(/^<<|^>>|Extract|Insert|Bits$/) ||
    has(/^(?:break|continue|return)$/)
  )
    return 0;
  const [from, to] = [test.left, test.right].map((side) =>
    side.kind === 'name' || side.kind === 'number' ? asScalar(evaluateAside(run, side), side) : undefined,
  );
  const count = from && to && isInteger(from) && isInteger(to) ? Number(to.known - from.known) : 0;
  return count <= UNROLLED.passes ? count : 0;
}

/** Evaluates without leaving a trace for hovers. */
function evaluateAside(run: Evaluation, node: Expression): Value {
  run.rehearsing++;
  const value = evaluate(run, node);
  run.rehearsing--;
  return value;
}

function executeLoop(run: Evaluation, node: LoopNode): void {
  if (node.first) execute(run, node.first);
  const passes = passCount(run, node);
  if (passes < 2) return executeAnyPass(run, node);
  if (run.general) {
    run.rehearsing++;
    const discarded = (): void => {
      executeAnyPass(run, node);
      run.dead = true;
    };
    run.branch(nodeAt(node), [discarded, (): void => undefined]);
    run.rehearsing--;
  }
  run.inlined.push({ node, module: run.module });
  for (let pass = 0; pass < passes; pass++) {
    inScope(run, () => executeAll(run, node.paths[0]));
    execute(run, node.step!);
  }
  run.inlined.pop();
}

function executeEnum(run: Evaluation, node: EnumNode): void {
  const outer = run.scope;
  const script = run.language === 'script';
  if (script) run.scope = new Scope(outer);
  let next: bigint | undefined = 0n;
  for (const member of node.members) {
    const value: Value = member.value
      ? evaluate(run, member.value)
      : next === undefined
        ? unknown(I32, member.name)
        : constant(next, I32, member.name);
    markUse(run, value, 'an enum value');
    next = value.kind === 'scalar' && isInteger(value) ? value.known + 1n : undefined;
    declare(run, member, value);
    if (node.name) nameLiterals(value, node.name.name);
  }
  if (!script) return;
  const members = run.scope.variables;
  run.scope = outer;
  const value: Value = {
    kind: 'lanes',
    keys: [...members.keys()],
    items: [...members.values()].map((member) => member.value),
  };
  if (node.name) bind(run, node.name, { value, binding: 'constant', frame: outer.frame });
}

function executeStruct(run: Evaluation, node: StructNode): void {
  if (node.name) run.scope.declareType(node.name.name, node);
  inScope(run, () => {
    run.module.structScopes.set(node, run.scope);
    // What is not a declaration here is a macro or a function pointer that was misread.
    executeAll(
      run,
      node.body.filter(({ kind }) => kind !== 'call' && kind !== 'name' && kind !== 'binary'),
    );
    noteBitFields(run, node);
  });
  for (const instance of node.instances) declare(run, instance);
}

function executeReturn(run: Evaluation, node: Expression | undefined): void {
  if (node) {
    const value = coerce(run, evaluate(run, node), run.scope.frame.owner?.returns, node);
    if (run.general) noteStored(run, value, undefined, false);
    if (!run.dead) run.returned = run.returned ? join(run.returned, value, node) : value;
  }
  run.dead = true;
}

export function execute(run: Evaluation, node: Statement): void {
  switch (node.kind) {
    case 'declare':
      for (const declarator of node.declarators) {
        declare(run, declarator, declarator.bits && unknownOf(declarator.type, declarator.name, run));
        // `#define uint32 uint` names a type.
        const body = declarator.binding === 'macro' ? declarator.value : undefined;
        if (body?.kind === 'name')
          run.scope.declareType(declarator.name.name, { words: [body.name], array: false });
      }
      return;
    case 'block':
      return inScope(run, () => executeAll(run, node.body));
    case 'if':
      return executeIf(run, node);
    case 'loop':
      return inScope(run, () => executeLoop(run, node));
    case 'return':
      return executeReturn(run, node.value);
    case 'break':
      return;
    case 'struct':
      return executeStruct(run, node);
    case 'enum':
      return executeEnum(run, node);
    case 'alias':
      return run.scope.declareType(node.name.name, node.type);
    case 'function': {
      const value = closeOver(run, node);
      const prototype = !node.body.length && !node.macro;
      if (node.name && !prototype)
        bind(run, node.name, { value, binding: 'constant', frame: run.scope.frame });
      return;
    }
    default:
      evaluate(run, node);
  }
}

export function executeAll(run: Evaluation, statements: readonly Statement[]): void {
  for (const statement of statements) {
    if (run.dead && !run.general) return;
    execute(run, statement);
  }
}
