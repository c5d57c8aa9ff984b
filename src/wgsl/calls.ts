import { childrenOf, variablesOf } from '../program/effects';
import type { Expression, Routine, Statement, Variable } from '../program/operations';
import { sizeOf, type Type } from '../program/types';
import { I32 } from '../syntax/scalarType';
import { braced, listed, Untranslatable, type Code } from './code';
import { NULL, pathOf, withIndexes, type Location, type Root } from './locations';
import { bindPointer, declareVar, fixed } from './places';
import type { Printer } from './printer';
import type { PrintedFunction } from './translation';

/** GPU compilers inline every call, and take minutes over much more than this. */
const MOST_INLINED_LINES = 20_000;

/** What a function is given for one of its variables. A lambda is given the variables that it captures. */
export type Argument = { readonly variable: Variable } & (
  { readonly code: Code } | { readonly target: Location } | { readonly captured: Location }
);

function placeIn(argument: Argument): Location | undefined {
  return 'target' in argument ? argument.target : 'captured' in argument ? argument.captured : undefined;
}

/**
 * WGSL lets no two pointers reach one variable, and may have none to a part of one. So each variable is passed
 * once and whole, with the indexes that lead into it. A global needs no passing.
 */
function passedRoots(args: readonly Argument[]): Root[] {
  const roots = args.flatMap((argument) => placeIn(argument)?.root ?? []);
  return [...new Set(roots)].filter((root) => root !== NULL.root && root.space !== 'private');
}

/** WGSL holds several types alike, such as a byte and a word. */
function typeKey(printer: Printer, type: Type): string {
  return `${printer.shader.typeName(type)} ${sizeOf(type)}`;
}

function returnedType(statements: readonly Statement[]): Type | undefined {
  for (const statement of statements) {
    const isReturn = statement.op === 'return';
    const type = isReturn
      ? statement.value?.type
      : 'type' in statement
        ? undefined
        : returnedType(childrenOf(statement));
    if (type && type.kind !== 'unknown') return type;
  }
  return undefined;
}

function declareParameters(
  printer: Printer,
  args: readonly Argument[],
): [parameters: string[], roots: Root[]] {
  const parameters: string[] = [];
  const parameter = (name: string, type: Type, isPointer: boolean = false): Code => {
    const typeName = printer.shader.typeName(type);
    const text = printer.name(name);
    parameters.push(`${text}: ${isPointer ? `ptr<function, ${typeName}>` : typeName}`);
    return isPointer ? { text: `*${text}`, type, compound: true } : { text, type, settled: true };
  };
  const roots = new Map<Root, Root>();
  const passed = passedRoots(args);
  for (const argument of args) {
    const { variable } = argument;
    const { name } = variable;
    if ('code' in argument) {
      const changes = printer.changed.has(variable);
      const code = parameter(changes ? `${name}_in` : name, argument.code.type);
      printer.bindings.set(
        variable,
        changes ? declareVar(printer, name, code.type, code) : { root: { code } },
      );
      continue;
    }
    const place = placeIn(argument)!;
    const { root } = place;
    if (passed.includes(root) && !roots.has(root)) {
      const code = parameter(name, root.code.type, root.space !== undefined);
      roots.set(root, { code, space: root.space, pointer: root.space && code.text.slice(1), outer: true });
    }
    const own = {
      ...withIndexes(place, () => parameter(`${name}_index`, I32)),
      root: roots.get(root) ?? root,
    };
    if ('captured' in argument) printer.bindings.set(variable, { root: own.root });
    else bindPointer(printer, variable, place === NULL ? NULL : own);
  }
  return [parameters, [...roots.values()]];
}

/** The last statement is a `return`, or an `if` with an `else` whose every side ends in one. */
function endsInReturn(lines: readonly string[]): boolean {
  const last = lines.slice(lines.findLastIndex((line) => /^\w/.test(line)));
  const returns = (line: string, at: number): boolean =>
    !line.startsWith('}') || last[at - 1].startsWith('  return');
  return last.at(0)?.startsWith('return') || (last.includes('} else {') && last.every(returns));
}

function define(caller: Printer, routine: Routine, args: readonly Argument[]): PrintedFunction {
  const printer = caller.another(routine);
  const { shader } = printer;
  const { statements } = routine.body();
  const name = shader.names.global(routine.name, 'lambda');
  const [parameters, roots] = declareParameters(printer, args);
  const declared = (printer.returns = returnedType(statements));
  printer.statements(statements);
  const target = printer.returnsPointerTo;
  const hasIndex = target?.steps.some((step) => 'key' in step && typeof step.key !== 'number');
  const returns = declared?.kind !== 'pointer' ? declared : hasIndex ? I32 : undefined;
  if (returns && !endsInReturn(printer.lines)) printer.lines.push(`return ${printer.made(returns).text};`);
  const size = printer.lines.length + printer.inlined;
  if (size > MOST_INLINED_LINES)
    throw new Untranslatable(`${routine.name} is too long once its calls are inlined`, routine.site);
  const head = `fn ${name}(${parameters.join(', ')})${returns ? ` -> ${shader.typeName(returns)}` : ''}`;
  shader.functions.push(braced(head, printer.lines).join('\n'));
  return { name, returns, target, roots, size, impure: printer.impure };
}

/** Calls a function, which is printed once for each way that its pointers lead into variables. */
export function callWith(
  printer: Printer,
  routine: Routine,
  args: readonly Argument[],
  wanted: boolean,
): Code | Location | undefined {
  const roots = passedRoots(args);
  const key = args.map((argument) => {
    const place = placeIn(argument);
    if (!place) return 'code' in argument && typeKey(printer, argument.code.type);
    const { root } = place;
    const whole = roots.includes(root)
      ? [roots.indexOf(root), root.space, typeKey(printer, root.code.type)]
      : root.code.text;
    return [whole, pathOf(printer, place, false)];
  });
  const callee = printer.translation.functionFor(routine, JSON.stringify(key), () =>
    define(printer, routine, args),
  );
  const unpassed = new Set(roots);
  const operands: Code[] = [];
  for (const argument of args) {
    const place = placeIn(argument);
    if ('code' in argument) operands.push(argument.code);
    if (!place) continue;
    const { code, space, pointer } = place.root;
    if (unpassed.delete(place.root))
      operands.push(space ? { ...code, text: pointer ?? `&${code.text}` } : code);
    withIndexes(place, (index) => (operands.push(index), index));
  }
  printer.inlined += callee.size;
  const text = `${callee.name}(${listed(operands)})`;
  let result: Code | undefined = callee.returns && wanted ? { text, type: callee.returns } : undefined;
  if (!result) printer.lines.push(`${text};`);
  else if (callee.impure) result = printer.named(result);
  if (callee.impure) {
    printer.effects++;
    printer.impure = true;
  }
  const { target } = callee;
  if (!target || !wanted) return result;
  return {
    ...withIndexes(target, () => result!),
    root: roots[callee.roots.indexOf(target.root)] ?? target.root,
  };
}

function capturesOf(printer: Printer, routine: Routine): Argument[] {
  const { used, declared } = variablesOf(routine);
  return [...used].flatMap((variable): Argument[] => {
    const binding = declared.has(variable) ? undefined : printer.bindings.get(variable);
    if (!binding) return [];
    return [
      'root' in binding
        ? { variable, captured: { root: binding.root, steps: [] } }
        : { variable, target: binding.target },
    ];
  });
}

/** Gives the value that it returns or, for a pointer, the location. */
export function printCall(
  printer: Printer,
  call: Expression & { op: 'call' | 'invoke' },
  wanted: boolean,
): Code | Location | undefined {
  const routine = call.op === 'call' ? call.callee : call.instance;
  if (!routine) throw new Untranslatable('the function that is called is not known');
  const { parameters } = routine.body();
  const operands = call.operands.slice(call.op === 'call' ? 0 : 1);
  if (call.op === 'invoke') printer.value(call.operands[0]);
  if (operands.length !== parameters.length)
    throw new Untranslatable(`the arguments of ${routine.name} do not fit it`);
  const targets: Location[] = [];
  const codes = printer.inOrder(
    operands.map((operand, at) => () => {
      if (operand.type.kind !== 'pointer') return printer.value(operand);
      const target = printer.pointer(operand);
      targets[at] = target === NULL ? NULL : fixed(printer, target);
      return undefined;
    }),
  );
  const args = parameters.map(({ variable }, at): Argument => {
    const code = codes[at];
    return code ? { variable, code } : { variable, target: targets[at] };
  });
  return callWith(
    printer,
    routine,
    call.op === 'call' ? args : [...args, ...capturesOf(printer, routine)],
    wanted,
  );
}
