import { mayHaveEffects } from '../program/cfamily/inspect';
import { concreteType, laneCount } from '../program/cfamily/shapes';
import type { Expression } from '../program/operations';
import { isScalar, partCount, partType, scalarOf, sizeOf, type Type } from '../program/types';
import { lanewise } from '../run/library';
import { construct, reinterpret, runCoding } from '../run/shapes';
import { BOOL, FLOAT, U32, type ScalarType } from '../syntax/scalarType';
import { printCall } from './calls';
import { braced, called, infix, prefixed, Untranslatable, type Code } from './code';
import { builtinFor } from './codings';
import { as32, cast, narrowed } from './conversions';
import { scalingIn, withoutDoubles } from './doubles';
import { expanded } from './expansion';
import { printLibrary } from './library';
import { load, NULL, type Location } from './locations';
import {
  bindingOf,
  copyBytes,
  declareVar,
  locate,
  MOVED_POINTER,
  movePointer,
  onPointers,
  storeAt,
} from './places';
import { atRunTime, isPlain, printPrimitive } from './primitives';
import type { Printer } from './printer';
import { isBuiltIn } from './shader';

type Of<Op extends Expression['op']> = Expression & { op: Op };

export function printConstant(printer: Printer, expression: Expression): Code {
  const { type, site } = expression;
  const { constants } = printer.translation;
  return expanded(printer, { type: concreteType(type), site }, [], () => constants.valueOf(expression));
}

function printScaling(printer: Printer, operands: readonly Expression[], type: Type): Code {
  const both = printer.values(operands).map((operand) => printer.settled(operand));
  const scalar = scalarOf(type)!;
  const lanes = Array.from({ length: laneCount(type) }, (_, at) => {
    const [value, exponent] = both.map((each) => (isScalar(each.type) ? each : printer.part(each, at)));
    // HLSL's exponent is a float.
    const product =
      exponent.type.kind === 'float'
        ? infix('*', [value, called('exp2', atRunTime(printer, [exponent]), FLOAT)], FLOAT)
        : printer.helped('timesPowerOfTwo', [value, as32(printer, exponent, true)], FLOAT);
    return narrowed(printer, product, scalar);
  });
  return isScalar(type) ? lanes[0] : printer.made(type, lanes);
}

function printOperation(printer: Printer, given: Of<'primitive'>): Code {
  if (given.operands[0].type.kind === 'pointer') return onPointers(printer, given);
  const scaling = scalingIn(given);
  if (scaling && given.type.kind !== 'matrix' && scalarOf(given.type)?.kind === 'float')
    return printScaling(printer, scaling, given.type);
  const operation = withoutDoubles(printer.translation.constants, given);
  const { name, edge, type, site } = operation;
  printer.shader.typeName(type);
  const operands = printer.values(operation.operands);
  return (
    printPrimitive(printer, operation, operands) ??
    expanded(printer, operation, operands, (builder, values) =>
      lanewise(builder, type, values, site, (lanes, scalar) =>
        builder.apply(name, scalar, lanes, site, edge),
      ),
    )
  );
}

function printCoding(printer: Printer, expression: Of<'encode' | 'decode'>): Code {
  const { op, coding, type, site } = expression;
  const operand = printer.value(expression.operand);
  const builtin = builtinFor(coding, op, site);
  if (builtin) {
    const [given] = atRunTime(printer, [op === 'decode' ? cast(printer, operand, U32) : operand]);
    return op === 'decode'
      ? called(builtin, [given], type)
      : cast(printer, called(builtin, [given], U32), type as ScalarType);
  }
  if (coding.layout.id === 'float32' && isPlain(type) && isPlain(operand.type))
    return bitCast(printer, operand, type);
  return expanded(printer, expression, [operand], (builder, [value]) =>
    runCoding(builder, expression, value),
  );
}

function bitCast(printer: Printer, operand: Code, type: Type): Code {
  return called(`bitcast<${printer.shader.typeName(type)}>`, atRunTime(printer, [operand]), type);
}

function printReinterpretation(printer: Printer, expression: Of<'reinterpret'>): Code {
  const operand = printer.value(expression.operand);
  const types = [operand.type, expression.type];
  if (
    types.every((type) => isPlain(type) && scalarOf(type) !== BOOL) &&
    sizeOf(types[0]) === sizeOf(types[1])
  )
    return bitCast(printer, operand, expression.type);
  return expanded(printer, expression, [operand], (builder, [value]) =>
    reinterpret(builder, expression, value),
  );
}

function printConstruction(printer: Printer, expression: Of<'construct'>): Code {
  const { type, site } = expression;
  const { shader } = printer;
  const operands = printer.values(expression.operands);
  const lanes = operands.reduce((count, operand) => count + laneCount(operand.type), 0);
  if (!operands.length) return printer.made(type);
  if (type.kind === 'vector' && isBuiltIn(type) && operands.every((each) => isPlain(each.type)))
    if (lanes === type.length || (lanes === 1 && isScalar(operands[0].type)))
      return printer.made(type, operands);
  if (isScalar(type) || type.kind === 'vector' || (type.kind === 'struct' && type.union))
    return expanded(printer, expression, operands, (builder, values) =>
      construct(builder, type, values, site),
    );
  const length = partCount(type);
  if (length === undefined) throw new Untranslatable('the length of an array is not known');
  const parts = Array.from({ length }, (_, at) => partType(type, at));
  return printer.made(
    type,
    parts.flatMap((part, at) => (shader.canHold(part) ? (operands.at(at) ?? printer.made(part)) : [])),
  );
}

/** The side of a choice that a constant test selects. */
export function chosen(
  printer: Printer,
  { test, whenTrue, whenFalse }: Of<'choose'>,
): Expression | undefined {
  const answer = printer.translation.constants.scalarOf(test);
  return answer === undefined ? undefined : answer ? whenTrue : whenFalse;
}

function printChoice(printer: Printer, choice: Of<'choose'>): Code {
  const { type } = choice;
  const test = printer.value(choice.test);
  const [yes, no] = [choice.whenTrue, choice.whenFalse].map((side) => {
    let code: Code | undefined;
    const lines = printer.branch(() => void (code = printer.value(side)));
    return { lines, code };
  });
  if (yes.code && no.code && !yes.lines.length && !no.lines.length) {
    if (type === BOOL && no.code.text === 'false') return infix('&&', [test, yes.code], type);
    if (type === BOOL && yes.code.text === 'true') return infix('||', [test, no.code], type);
    if (isScalar(type) || (type.kind === 'vector' && isBuiltIn(type)))
      return called('select', [no.code, yes.code, test], type);
  }
  const result = declareVar(printer, '', type).root.code;
  const [first, second] = [yes, no].map(({ lines, code }) =>
    code ? [...lines, `${result.text} = ${code.text};`] : lines,
  );
  printIf(printer, test, first, second);
  return { ...result, settled: true };
}

export function printIf(
  printer: Printer,
  test: Code,
  whenTrue: readonly string[],
  whenFalse: readonly string[],
): void {
  if (!whenTrue.length && whenFalse.length) return printIf(printer, prefixed('!', test), whenFalse, []);
  const lines = braced(`if (${test.text})`, whenTrue);
  const isOneIf = whenFalse[0]?.startsWith('if (') && whenFalse.slice(1).every((line) => /^[ }]/.test(line));
  const rest = isOneIf ? whenFalse.with(0, `} else ${whenFalse[0]}`) : braced('} else', whenFalse);
  printer.add(whenFalse.length ? [...lines.slice(0, -1), ...rest] : lines);
}

/** `wanted` says that the value is used again afterwards. */
export function printStore(printer: Printer, { place, value, site }: Of<'store'>, wanted: boolean): Code {
  let location!: Location;
  const [code] = printer.inOrder([
    () => printer.value(value),
    () => void (location = locate(printer, place)),
  ]);
  const stored = wanted ? printer.settled(code!) : code!;
  storeAt(printer, location, stored, site);
  return stored;
}

function obstacle(expression: Expression): Untranslatable {
  const { site } = expression;
  if (expression.op === 'opaque') return new Untranslatable(expression.reason, site);
  if (expression.op === 'assume')
    return expression.operand.op === 'opaque'
      ? obstacle(expression.operand)
      : new Untranslatable('a type is not known', site);
  return new Untranslatable(
    expression.type.kind === 'pointer' ? MOVED_POINTER : 'WGSL has no such value',
    site,
  );
}

export function printValue(printer: Printer, expression: Expression): Code {
  const { type, site } = expression;
  if (expression.op === 'zero') return printer.made(concreteType(type));
  const isName =
    expression.op === 'load' && printer.shader.canHold(expression.place.type) && !scalarOf(type)?.abstract;
  if (!(isName && expression.place.at === 'variable') && printer.translation.constants.includes(expression))
    return printConstant(printer, expression);
  switch (expression.op) {
    case 'load':
      return load(printer, locate(printer, expression.place), site);
    case 'store':
      return printStore(printer, expression, true);
    case 'primitive':
      return printOperation(printer, expression);
    case 'library':
      return printLibrary(printer, expression, printer.values(expression.operands));
    case 'encode':
    case 'decode':
      return printCoding(printer, expression);
    case 'reinterpret':
      return printReinterpretation(printer, expression);
    case 'construct':
      return printConstruction(printer, expression);
    case 'choose': {
      const side = chosen(printer, expression);
      return side ? printer.value(side) : printChoice(printer, expression);
    }
    case 'sequence':
      printer.statements(expression.steps);
      return printer.value(expression.result);
    case 'named':
      return printer.value(expression.operand);
    case 'call':
    case 'invoke': {
      const result = printCall(printer, expression, true);
      if (result && 'text' in result) return result;
      throw obstacle(expression);
    }
    // A lambda is given what it captures each time that it is called.
    case 'closure':
      return printer.made(type);
    default:
      throw obstacle(expression);
  }
}

export function printPointer(printer: Printer, expression: Expression): Location {
  switch (expression.op) {
    case 'zero':
      return NULL;
    case 'address': {
      const location = locate(printer, expression.place);
      const { code, space } = location.root;
      return space || code.settled ? location : { ...location, root: { code: printer.named(code) } };
    }
    case 'load': {
      const { place } = expression;
      const binding = place.at === 'variable' ? bindingOf(printer, place.variable) : undefined;
      if (binding && 'target' in binding) return binding.target;
      throw new Untranslatable('WGSL cannot keep a pointer in memory');
    }
    case 'store':
      return movePointer(printer, expression);
    case 'copyBytes':
      return copyBytes(printer, expression);
    case 'sequence':
      printer.statements(expression.steps);
      return printer.pointer(expression.result);
    case 'named':
      return printer.pointer(expression.operand);
    default: {
      const side = expression.op === 'choose' && chosen(printer, expression);
      if (side) return printer.pointer(side);
      const result =
        (expression.op === 'call' || expression.op === 'invoke') && printCall(printer, expression, true);
      if (result && 'root' in result) return result;
      throw obstacle(expression);
    }
  }
}

/** An expression whose value is not used. */
export function printEffect(printer: Printer, expression: Expression): void {
  switch (expression.op) {
    case 'zero':
      return;
    // The CPU leaves out an `assert` or an unknown call too, and has no result that one may have changed.
    case 'opaque':
      printer.statements(expression.operands.filter(mayHaveEffects));
      return void printer.lines.push('// A call that cannot be followed is left out here.');
    case 'sequence':
      return printer.statements([...expression.steps, expression.result]);
    case 'named':
    case 'assume':
      return printer.statements([expression.operand]);
    case 'call':
    case 'invoke':
      return void printCall(printer, expression, false);
    case 'choose': {
      const { test, whenTrue, whenFalse } = expression;
      return printer.statements([{ op: 'if', test, whenTrue: [whenTrue], whenFalse: [whenFalse] }]);
    }
  }
  if (expression.op === 'copyBytes' || expression.type.kind === 'pointer') printer.pointer(expression);
  else if (expression.op === 'store') printStore(printer, expression, false);
  else printer.value(expression);
}
