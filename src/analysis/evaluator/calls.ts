import { ANY } from '../../syntax/scalarType';
import type { CallNode, NameNode } from '../../syntax/tree';
import { namedType } from '../../syntax/typeNames';
import { checkVectorPlaces } from '../faults/radix';
import { checkSignedPrint, checkSignedWrite } from '../faults/signedResult';
import { lowBits } from '../values/bits';
import { asScalar } from '../values/parts';
import { constant, unknown, type Value } from '../values/value';
import { indexKey, partOf } from './access';
import { callBuiltin, findBuiltin } from './builtinCalls';
import { callCast } from './casts';
import { noteCellStore } from './cells';
import type { Evaluation } from './evaluation';
import { evaluate } from './expressions';
import { callFunction, carriesWord } from './functions';
import { callIntrinsic } from './intrinsics';
import { noteTable } from './lanes';
import { binaryOperator } from './operators';
import { markUse } from './roles';
import { noteSiblings } from './slices';
import { coerce, construct, isNumeric, resolveType, structOf } from './types';
import { findVariable, forget, nameLiterals } from './variables';
import { asDataView, callOnView, constructView } from './views';

/** three.js builds shaders from method calls. */
const NODE_OPERATORS = new Map(
  Object.entries({ bitAnd: '&', bitOr: '|', bitXor: '^', shiftLeft: '<<', shiftRight: '>>>' }),
);

function callConstructor(
  run: Evaluation,
  node: CallNode,
  name: string,
  args: readonly Value[],
): Value | undefined {
  const words = [name, ...node.typeArguments];
  const numeric = namedType(words);
  if (numeric) {
    // WGSL's `vec4(…)` takes its type from its arguments.
    const inferred = run.language === 'wgsl' && words.length === 1 && /^vec\d$/.test(name);
    const value = construct(run, inferred ? { scalar: ANY, size: numeric.size } : numeric, args, node);
    if (value.kind === 'lanes') checkVectorPlaces(run, value);
    return value;
  }
  if (name !== 'array') return undefined;
  return coerce(
    run,
    noteSiblings(run, noteTable(run, { kind: 'lanes', items: args }, node), node),
    node.typeArguments.length ? { words, array: false } : undefined,
    node,
  );
}

function callDeclared(
  run: Evaluation,
  node: CallNode,
  name: NameNode,
  args: readonly Value[],
): Value | undefined {
  const local = name.qualifier
    ? carriesWord(args)
      ? findVariable(run, name)
      : undefined
    : run.scope.find(name.name);
  // A long function with no sign of packing is not even parsed, unless it is given a word.
  if (!local && !carriesWord(args) && !run.module.globals.isWorthCalling(name.name)) return undefined;
  const variable =
    local && local.value.kind !== 'closure'
      ? local
      : (run.module.globals.variable(name.name, { at: name.start, qualifier: name.qualifier }) ?? local);
  const callee = local?.value.kind === 'closure' && local.value.scope.parent ? local.value : variable?.value;
  if (callee?.kind === 'closure') return callFunction(run, callee, node, args);
  // `#define UNPACK unpackUnorm4x8` renames a function.
  const alias =
    variable?.binding === 'macro' && callee?.kind === 'scalar' && callee.name !== name.name
      ? callee.name
      : undefined;
  const renamed = alias ? findBuiltin(run, alias) : undefined;
  if (renamed) return callBuiltin(run, renamed, node, name, args);
  const type = resolveType(run, { words: [name.name], array: false });
  if (!type) return undefined;
  if (isNumeric(type)) return construct(run, type, args, node);
  return 'element' in type
    ? coerce(run, { kind: 'lanes', items: args }, { ...type.element, array: true }, node)
    : structOf(run, type, args, node);
}

function callByName(
  run: Evaluation,
  node: CallNode,
  name: NameNode,
  args: readonly Value[],
): Value | undefined {
  const script = run.language === 'script';
  // Names such as `BYTE` are types only by convention, and a user's macro may take one.
  const own = !script && /^(?:[A-Z]+|fixed|real)$/.test(name.name) && findVariable(run, name)?.value;
  if (own && own.kind === 'closure') return callFunction(run, own, node, args);
  const made = script
    ? constructView(run, name.name, args, node)
    : callConstructor(run, node, name.name, args);
  if (made) return made;
  if (script && name.name === 'uint' && args.length === 1 && !run.module.globals.variable('uint'))
    return args[0];
  const builtin = findBuiltin(run, name.name);
  // A user's function of that name wins, unless this is the language whose built-in it is.
  const declared = builtin?.native ? undefined : builtin && callDeclared(run, node, name, args);
  if (builtin) return declared ?? callBuiltin(run, builtin, node, name, args);
  return (
    callCast(run, node, name, args) ??
    callIntrinsic(run, name.name, args, node) ??
    callDeclared(run, node, name, args)
  );
}

function callMethod(
  run: Evaluation,
  node: CallNode,
  object: CallNode['callee'],
  method: NameNode,
  receiver: Value,
  args: readonly Value[],
): Value | undefined {
  const { name } = method;
  if (run.language === 'script') receiver = asDataView(receiver, name);
  if (receiver.kind === 'view') return callOnView(run, receiver, method, args, node);
  if (run.language !== 'script') {
    const limited =
      name === 'max' && object.kind === 'name' && object.name === 'numeric_limits'
        ? namedType(node.typeArguments)?.scalar
        : undefined;
    if (limited?.kind === 'int')
      return constant(lowBits(limited.width - Number(limited.signed)), limited, node);
    if (!/^(?:Load|Store)\d?$/.test(name) || !args.length) return undefined;
    markUse(run, args[0], 'an offset');
    const element = partOf(run, receiver, indexKey(args[0]), node);
    if (name === 'Store' && args.length === 2)
      noteCellStore(run, asScalar(element, node).traits.cell, args[1]);
    return name === 'Load' ? element : undefined;
  }
  const owner = object.kind === 'name' ? object.name : '';
  if (name === 'of' || name === 'from')
    return constructView(
      run,
      owner,
      name === 'of' ? [{ kind: 'lanes', items: args }] : args.slice(0, args.length === 1 ? 1 : 0),
      node,
    );
  if (owner === 'Math') return callIntrinsic(run, `Math.${name}`, args, node);
  if (owner === 'Object' && name === 'freeze' && args[0]?.kind === 'lanes')
    return { ...args[0], mutable: false };
  if (name === 'toString' && receiver.kind === 'scalar')
    checkSignedPrint(run, { value: receiver, node: object }, args.at(0));
  // `0x${word.toString(16)}` writes the same number.
  if (
    name === 'toString' &&
    receiver.kind === 'scalar' &&
    receiver.origin &&
    args[0]?.kind === 'scalar' &&
    args[0].known === 16n &&
    run.text({ start: node.start - 4, end: node.start }) === '0x${'
  )
    return receiver;
  if (/^writeU[Ii]nt32[LB]E$/.test(name) && args[0]?.kind === 'scalar')
    checkSignedWrite(run, { value: args[0], node: node.args[0] });
  const operator = NODE_OPERATORS.get(name);
  if (operator && args.length === 1) {
    return binaryOperator(
      run,
      operator,
      { value: asScalar(receiver, object), node: object },
      { value: asScalar(args[0], node), node: node.args[0] },
      node,
    );
  }
  const builtin = findBuiltin(run, name);
  if (builtin) return callBuiltin(run, builtin, node, method, args);
  const own = receiver.kind === 'lanes' ? receiver.items[receiver.keys?.indexOf(name) ?? -1] : undefined;
  const callee =
    own ??
    ((owner === 'this' || run.module.globals.isClass(owner)) &&
    (carriesWord(args) || run.module.globals.isWorthCalling(name))
      ? run.module.globals.variable(`.${name}`)?.value
      : undefined);
  return callee?.kind === 'closure' ? callFunction(run, callee, node, args) : undefined;
}

export function evaluateCall(run: Evaluation, node: CallNode): Value {
  const { callee } = node;
  const arrayType =
    callee.kind === 'index' && callee.object.kind === 'name' && run.language === 'glsl'
      ? callee.object.name
      : undefined;
  const receiver =
    callee.kind === 'member'
      ? evaluate(run, callee.object)
      : callee.kind === 'name' || arrayType
        ? undefined
        : evaluate(run, callee);
  const args = node.args.map((argument) => evaluate(run, argument));
  if (arrayType)
    return coerce(
      run,
      noteSiblings(run, noteTable(run, { kind: 'lanes', items: args }, node), node),
      { words: [arrayType], array: true },
      node,
    );
  const name = callee.kind === 'member' ? callee.member : callee.kind === 'name' ? callee : undefined;
  const result =
    callee.kind === 'member'
      ? callMethod(run, node, callee.object, callee.member, receiver!, args)
      : name && callByName(run, node, name, args);
  if (result) return result;
  if (name && run.general) {
    const owner =
      callee.kind === 'member' && callee.object.kind === 'member' ? `${callee.object.member.name}.` : '';
    for (const argument of args) if (argument.kind === 'scalar') nameLiterals(argument, owner + name.name);
  }
  if (run.language !== 'script' && run.language !== 'wgsl') {
    // It may write to its arguments. Where a word came from is kept, as more often it does not.
    forget(
      run,
      node.args.flatMap((argument, index) =>
        argument.kind === 'name' && args[index].kind === 'scalar' && args[index].known !== undefined
          ? [argument.name]
          : [],
      ),
    );
  }
  return unknown(ANY, node);
}
