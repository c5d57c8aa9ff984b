import type { Layout } from '../../codec/layout';
import { LIMITS } from '../../syntax/limits';
import { ANY } from '../../syntax/scalarType';
import { precedence, type CallNode, type Statement } from '../../syntax/tree';
import { namedType } from '../../syntax/typeNames';
import { annotatedFunction } from '../document/annotations';
import type { Module } from '../document/module';
import { concludeLayouts } from '../layouts/conclude';
import { recoverPacked } from '../layouts/packed';
import { join, loosen } from '../values/join';
import { sizeOf } from '../values/parts';
import { eachScalar, isInteger, unknown, type Closure, type Value } from '../values/value';
import { noteCellStore, pairOf } from './cells';
import { Evaluation } from './evaluation';
import { evaluate } from './expressions';
import { evidenceAt, markRead, place } from './roles';
import { Scope } from './scope';
import { executeAll } from './statements';
import { coerce, unknownOf } from './types';
import { assign, declare, named } from './variables';
import { viewOfType } from './views';

/** The longest callee, in tokens, that is run for a call. */
const INLINED_LENGTH = { plain: 120, packing: 500, givenWord: 2500 };

export function runTopLevel(module: Module, statements: readonly Statement[], scope: Scope): void {
  const run = new Evaluation(module, scope);
  executeAll(run, statements);
  concludeLayouts(run);
}

/** Runs a function by itself, with nothing known of its arguments. Returns what it returns. */
export function runFunction({ node, scope, module }: Closure): Value | undefined {
  const run = new Evaluation(module, new Scope(scope, node), node);
  const annotated = annotatedFunction(module, node);
  const pair = pairOf(node.name?.name ?? '');
  for (const parameter of node.parameters) {
    const value = unknownOf(parameter.type, parameter.name, run);
    const fallback = parameter.value && evaluate(run, parameter.value);
    if (fallback?.kind === 'scalar') value.origin = fallback.origin;
    if (parameter.type?.array) value.with({ cell: parameter.name.name });
    if (pair?.unpacks && node.parameters.length === 1) value.with({ cell: pair.cell });
    if (annotated && value.type.kind === 'int' && value.size === 1) value.with({ packed: annotated });
    const view = module.language === 'script' ? viewOfType(parameter.type?.words[0]) : undefined;
    declare(
      run,
      { ...parameter, binding: parameter.binding === 'constant' || view ? 'fixed' : parameter.binding },
      view ?? value,
    );
  }
  executeAll(run, node.body);
  concludeLayouts(run);
  if (pair && !pair.unpacks && run.returned?.kind === 'scalar') noteCellStore(run, pair.cell, run.returned);
  const written = node.parameters
    .filter(({ binding }) => binding === 'reference')
    .map(({ name }) => run.scope.find(name.name)?.value);
  for (const value of [run.returned, ...written])
    if (node.name && value) module.noteExport(node.name.name, value);
  return run.returned;
}

export function carriesWord(args: readonly Value[]): boolean {
  let found = false;
  for (const argument of args)
    eachScalar(argument, ({ origin, slice, word }) => (found ||= !!(origin?.bitwise ?? slice ?? word)));
  return found;
}

/** How well the arguments suit a function's parameters; negative if they can't be its arguments. */
function suitability({ node: { parameters, macro }, module }: Closure, args: readonly Value[]): number {
  if (module.language === 'script' || macro) return 0;
  if (args.length > parameters.length || parameters.slice(args.length).some(({ value }) => !value)) return -1;
  let score = 0;
  for (const [index, argument] of args.entries()) {
    const type = parameters[index].type;
    const numeric = type && !type.array ? namedType(type.words) : undefined;
    const size = sizeOf(argument);
    const lane = argument.kind === 'lanes' ? argument.items.at(0) : argument;
    if (!numeric || lane?.kind !== 'scalar') continue;
    if (size > 1 && size < numeric.size) return -1;
    score +=
      (size === numeric.size ? 4 : 0) +
      (lane.type.kind === numeric.scalar.kind ? 2 : 0) +
      (lane.type === numeric.scalar ? 1 : 0);
  }
  return score;
}

function inline(
  run: Evaluation,
  { node, scope, module }: Closure,
  call: CallNode,
  args: readonly Value[],
): Value {
  const { scope: callerScope, module: callerModule, site, returned, dead } = run;
  const frame = new Scope(scope, node);
  run.site ??= call;
  run.inlined.push({ node, module });
  run.module = module;
  run.scope = frame;
  run.returned = undefined;
  run.dead = false;
  node.parameters.forEach(({ name, type, binding }, index) => {
    const given = args.at(index);
    const value = given ? coerce(run, given, type, name) : unknownOf(type, name, run);
    const written = binding === 'macro' ? call.args.at(index) : undefined;
    const looseness = written?.kind === 'binary' ? precedence(written.operator) : undefined;
    frame.variables.set(name.name, {
      value,
      binding: binding === 'constant' ? 'fixed' : binding,
      type,
      frame,
      looseness,
    });
  });
  executeAll(run, node.body);
  const result = (run.returned as Value | undefined) ?? unknownOf(node.returns, call, run);
  run.inlined.pop();
  Object.assign(run, { scope: callerScope, module: callerModule, site, returned, dead });
  const straight = !node.body.some((statement) => statement.kind === 'if' || statement.kind === 'loop');
  node.parameters.forEach(({ name, binding }, index) => {
    const after = frame.variables.get(name.name)!.value;
    const argument = call.args.at(index);
    if (!argument || (binding !== 'reference' && (binding !== 'macro' || after === args[index]))) return;
    // A path that returned early has left no trace, so only straight code's result is certain.
    assign(run, argument, straight ? after : loosen(after));
  });
  return result;
}

function returnedLayout(callee: Closure): Layout | undefined {
  const result = callee.module.resultOf(callee);
  if (result?.kind !== 'scalar') return undefined;
  if ((result.traits.packed?.fields.length ?? 0) > 1) return result.traits.packed;
  return result.word?.firm ? recoverPacked(result)?.layout : undefined;
}

/** A constant that a user's function packed or unpacked belongs to that function's layout. */
function noteConstantCall(
  run: Evaluation,
  callee: Closure,
  call: CallNode,
  args: readonly Value[],
  result: Value,
): Value {
  const name = callee.node.name?.name ?? 'a function';
  const annotated = annotatedFunction(callee.module, callee.node);
  const evidence = evidenceAt(run, 'function', name, call);
  if (annotated)
    for (const argument of args)
      if (argument.kind === 'scalar' && argument.type.kind === 'int')
        markRead(run, argument, { layout: annotated, evidence });
  const span = call.callee.kind === 'member' ? call.callee.member : call.callee;
  if (!run.general || span.kind !== 'name') return result;
  if (result.kind !== 'scalar' || !isInteger(result) || result.origin?.on !== 'operator')
    return named(run, result, span, run.language === 'wgsl');
  const layout = annotated ?? returnedLayout(callee);
  if (!layout) return named(run, result, span, run.language === 'wgsl');
  const word = result.copy(call).with({ runtime: true, packed: layout });
  Object.assign(place(run, word, span, 'call'), { bitwise: true, readings: [{ layout, evidence }] });
  return word;
}

/** Runs a user's function or macro on these arguments. Undefined if it is not worth it, or not possible. */
export function callFunction(
  run: Evaluation,
  first: Closure,
  call: CallNode,
  args: readonly Value[],
): Value | undefined {
  const all = [first, ...(first.others ?? [])];
  const scores = all.map((closure) => suitability(closure, args));
  const best = Math.max(0, ...scores);
  const candidates = all.filter((_, index) => scores[index] === best);
  if (
    !candidates.length ||
    candidates.length > 3 ||
    call.args.some((each) => each.kind === 'unary' && each.operator === '...')
  )
    return undefined;
  if (run.expansion > LIMITS.expansion || (!first.node.macro && run.inlined.length >= LIMITS.callDepth)) {
    if (first.node.macro && run.expansion > LIMITS.expansion)
      run.home.budget.note = `Macros that expand to more than ${LIMITS.expansion} expressions in one function are not followed to the end.`;
    return undefined;
  }
  const word = carriesWord(args) && args.some((argument) => argument.kind !== 'scalar' || argument.origin);
  const worthwhile = ({ node, module }: Closure): boolean =>
    node !== run.subject &&
    !run.inlined.some((frame) => frame.node === node) &&
    module.measure(node).tokens <=
      (word
        ? INLINED_LENGTH.givenWord
        : module.measure(node).hot
          ? INLINED_LENGTH.packing
          : INLINED_LENGTH.plain);
  if (!candidates.every(worthwhile)) {
    const { parameters, returns } = candidates[0].node;
    parameters.forEach(({ binding, type }, index) => {
      if (binding === 'reference' && index < args.length)
        assign(run, call.args[index], unknownOf(type, call, run));
    });
    return candidates.length === 1 ? unknownOf(returns, call, run) : unknown(ANY, call);
  }
  const result = candidates
    .map((closure) => inline(run, closure, call, args))
    .reduce((a, b) => join(a, b, call));
  const [{ node }] = candidates;
  const [body] = node.body;
  // A macro's body without brackets may regroup with the text around the call.
  const loose =
    node.macro &&
    body?.kind === 'return' &&
    body.value?.kind === 'binary' &&
    result.kind === 'scalar' &&
    result.known !== undefined;
  return loose ? loosen(result) : noteConstantCall(run, candidates[0], call, args, result);
}
