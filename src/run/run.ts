import type { Expression, Parameter, Routine, Scalar } from '../program/operations';
import { runBody } from './calls';
import { Globals } from './globals';
import { Interpreter } from './interpreter';
import type { Machine } from './machine';
import type { Trace } from './trace';
import type { Cell, Value } from './values';

export function unknownArgument(
  machine: Machine,
  { variable, passing, fallback }: Parameter,
  parameter: number,
): Value {
  const { name, type, site } = variable;
  const origin = { reason: `the value of ${name} is not known here`, site, name, parameter };
  if (!passing || type.kind !== 'pointer')
    return machine.unknown(type, origin, fallback && [machine.evaluate(fallback)]);
  const lifetime = passing === 'readOnly' ? 'steady' : passing === 'out' ? 'local' : 'outer';
  const cell: Cell = { name: '', type: type.target, site, lifetime, addressed: true };
  const value = machine.unknown(type.target, origin);
  if (lifetime === 'steady') cell.initial = value;
  else machine.write(cell, value);
  return { kind: 'pointer', cell, path: [], type: type.target };
}

export function traceOf(
  { terms, calls, texts, lists, exports }: Interpreter,
  routine?: Routine,
  parameters: Trace['parameters'] = [],
): Trace {
  return { routine, terms, calls, texts, lists, exports, parameters };
}

/** Runs a routine by itself, with unknown arguments. Its calls with constant arguments are run exactly. */
export function runRoutine(
  routine: Routine,
  globals: Globals,
  machine: Interpreter = new Interpreter(globals),
): Trace {
  machine.entry = routine.kind === 'entry';
  const { parameters } = routine.body();
  const args = parameters
    .filter(({ rest }) => !rest)
    .map((parameter, index) => unknownArgument(machine, parameter, index));
  const given = args.map((value, index) => ({
    name: parameters[index].variable.name,
    value: value.kind === 'pointer' ? machine.read(value.cell) : value,
  }));
  const rest = parameters.find((parameter) => parameter.rest);
  const result = runBody(
    machine,
    routine,
    args,
    undefined,
    routine.site,
    rest && unknownArgument(machine, rest, args.length),
  );
  const written = args.flatMap((argument, index) => {
    const value = argument.kind === 'pointer' ? machine.state.cells.get(argument.cell) : undefined;
    return value ? { value, parameter: given[index].name } : [];
  });
  for (const output of routine.kind === 'topLevel' ? [] : [{ value: result }, ...written])
    machine.exports.push({ name: routine.name, ...output });
  return traceOf(machine, routine, given);
}

const noProgram = new Globals();

/** Runs one expression outside any routine. */
export function evaluateAlone(
  expression: Expression,
  globals: Globals = noProgram,
): { value: Value; trace: Trace } {
  const machine = new Interpreter(globals);
  return { value: machine.evaluate(expression), trace: traceOf(machine) };
}

export function foldConstant(expression: Expression): Scalar | undefined {
  const { value } = evaluateAlone(expression);
  return value.kind === 'term' ? value.value : undefined;
}
