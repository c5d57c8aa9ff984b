import { mayHaveEffects } from '../program/cfamily/inspect';
import type { Expression, Place, Statement, Variable } from '../program/operations';
import { isScalar, sizeOf, type Type } from '../program/types';
import { BOOL, I32, intType, type ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import { Untranslatable, type Code } from './code';
import { as32, convertScalar } from './conversions';
import {
  indexOf,
  lanesAt,
  load,
  NULL,
  outside,
  partAt,
  pathOf,
  pointeeAt,
  store,
  typeAt,
  viewAt,
  withIndexes,
  type Location,
  type Root,
} from './locations';
import { printPrimitive } from './primitives';
import type { Binding, Printer } from './printer';

export const MOVED_POINTER = 'WGSL cannot choose between pointers to different variables';

export function bindingOf(printer: Printer, variable: Variable): Binding {
  return printer.bindings.get(variable) ?? { root: printer.translation.globalRoot(variable) };
}

/** The same location, which later stores no longer move. */
export function fixed(printer: Printer, location: Location): Location {
  return withIndexes(location, (index) => printer.settled(index));
}

/** Evaluates an index into something that has been found already. */
function indexed(printer: Printer, whole: Location, index: Expression): [Location, number | Code] {
  const before = mayHaveEffects(index) ? fixed(printer, whole) : whole;
  const code = printer.value(index);
  if (code.scalars) return [before, Number(code.scalars[0])];
  return [before, as32(printer, code.constant ? printer.named(code) : code, true)];
}

export function locate(printer: Printer, place: Place): Location {
  switch (place.at) {
    case 'variable': {
      const binding = bindingOf(printer, place.variable);
      if ('target' in binding) throw new Untranslatable('WGSL has no pointer to a pointer');
      return { root: binding.root, steps: [] };
    }
    case 'value':
      return { root: { code: printer.value(place.value) }, steps: [] };
    case 'member':
      if (typeof place.key === 'string') throw new Untranslatable(`the type of ${place.key} is not known`);
      return partAt(locate(printer, place.of), place.key);
    case 'element':
      return partAt(...indexed(printer, locate(printer, place.of), place.index));
    case 'swizzle': {
      const whole = locate(printer, place.of);
      if (place.lanes.length > 1) return lanesAt(whole, place.lanes, place.type);
      return isScalar(place.of.type) ? whole : partAt(whole, place.lanes[0]);
    }
    case 'pointee': {
      const pointer = printer.pointer(place.pointer);
      const [start, index] = place.index ? indexed(printer, pointer, place.index) : [pointer, 0];
      return pointeeAt(printer, pointer === NULL ? NULL : start, place.type, index);
    }
  }
}

export function storeAt(printer: Printer, location: Location, value: Code, site: Site): void {
  store(printer, location, value, site);
  printer.effects++;
  printer.impure ||= location.root.outer === true;
}

export function declareVar(
  printer: Printer,
  name: string,
  type: Type,
  value?: Code,
): { readonly root: Root } {
  const typeName = printer.shader.typeName(type);
  const text = printer.name(name);
  printer.lines.push(`var ${text}: ${typeName}${value ? ` = ${value.text}` : ''};`);
  return { root: { code: { text, type }, space: 'function' } };
}

export function indexCode(printer: Printer, index: number | Code): Code {
  return typeof index === 'number' ? printer.signed(index) : index;
}

/** A pointer that is assigned again may move along its array, so its index is kept in a variable. */
export function bindPointer(printer: Printer, variable: Variable, given: Location): void {
  const index = printer.changed.has(variable) ? indexOf(given) : undefined;
  if (index === undefined) {
    printer.bindings.set(variable, { target: given === NULL ? NULL : fixed(printer, given) });
    return;
  }
  const array = fixed(printer, outside(given));
  const { root } = declareVar(printer, `${variable.name}_index`, I32, indexCode(printer, index));
  printer.bindings.set(variable, { target: partAt(array, root.code), moves: true });
}

export function declare(printer: Printer, { variable, value }: Statement & { op: 'declare' }): void {
  const { name, type, storage } = variable;
  if (storage !== 'local') return;
  if (type.kind === 'pointer') return bindPointer(printer, variable, value ? printer.pointer(value) : NULL);
  // A constant is printed where it is used, so that one of a type that WGSL lacks can still be converted.
  if (printer.translation.constants.has(variable) && !printer.shader.canHold(type)) return;
  const code = value && printer.value(value);
  if (!code || printer.changed.has(variable))
    printer.bindings.set(variable, declareVar(printer, name, type, code));
  else
    printer.bindings.set(variable, {
      root: { code: name ? printer.named(code, name) : printer.settled(code) },
    });
}

/** The indexes of two pointers into one array. */
function ranks(printer: Printer, pointers: readonly Location[]): Code[] {
  const [a, b] = pointers.map((pointer) => pathOf(printer, outside(pointer), true));
  const indexes = pointers.map(indexOf);
  if (pointers[0].root !== pointers[1].root || a !== b || indexes.includes(undefined))
    throw new Untranslatable(MOVED_POINTER);
  return indexes.map((index) => indexCode(printer, index!));
}

export function movePointer(printer: Printer, { place, value }: Expression & { op: 'store' }): Location {
  const binding = place.at === 'variable' ? bindingOf(printer, place.variable) : undefined;
  if (!binding || !('target' in binding) || !binding.moves) throw new Untranslatable(MOVED_POINTER);
  const [index, next] = ranks(printer, [binding.target, printer.pointer(value)]);
  printer.lines.push(`${index.text} = ${next.text};`);
  printer.effects++;
  return binding.target;
}

/** A comparison or a difference of two pointers. */
export function onPointers(printer: Printer, operation: Expression & { op: 'primitive' }): Code {
  const { name, type, operands } = operation;
  const first = printer.pointer(operands[0]);
  const pointers = [first === NULL ? NULL : fixed(printer, first), printer.pointer(operands[1])];
  if (pointers.includes(NULL) && type === BOOL)
    return printer.literal(BigInt((pointers[0] === pointers[1]) === (name === 'equal')), BOOL);
  const result = printPrimitive(
    printer,
    { ...operation, type: type === BOOL ? BOOL : I32 },
    ranks(printer, pointers),
  )!;
  return convertScalar(printer, result, type as ScalarType);
}

/** `memcpy`. The bytes are read as whatever they are going into, so a word that is copied to a float is one bit cast. */
export function copyBytes(printer: Printer, { operands, site }: Expression & { op: 'copyBytes' }): Location {
  const [target, source] = operands.slice(0, 2).map((operand) => fixed(printer, printer.pointer(operand)));
  const size = Number(printer.translation.constants.scalarOf(operands[2]));
  if (!(size > 0)) throw new Untranslatable('the number of bytes to copy is not a constant');
  const held = typeAt(target);
  const unit = size % (sizeOf(held) ?? NaN) === 0 ? held : intType(8, false);
  const length = size / sizeOf(unit)!;
  const type: Type = length === 1 ? unit : { kind: 'array', element: unit, length };
  storeAt(printer, viewAt(target, 0, type), load(printer, viewAt(source, 0, type), site), site);
  return target;
}
