import { componentNames } from '../codec/decode';
import type { Expression } from '../program/operations';
import { isScalar, partCount, partType, scalarOf, sizeOf, type Type } from '../program/types';
import { implicitAt, type Site } from '../syntax/source';
import type { Builder } from './builder';
import { bytesOf, readValue, writeValue } from './bytes';
import { lanewise } from './library';
import type { Machine } from './machine';
import { storageOfMember } from './naming';
import { unknownValue, zeroOf } from './parts';
import { termsIn, type Value } from './values';

/** The parts of a longer array are data, and are not told apart. */
const MOST_LABELLED = 16;

export function construct(builder: Builder, type: Type, operands: readonly Value[], site: Site): Value {
  if (!operands.length) return zeroOf(builder, type, site);
  if (isScalar(type)) return termsIn(operands[0]).at(0) ?? builder.scalar(operands[0], type, site);
  if (type.kind === 'struct' && type.union)
    return writeValue({ builder, site }, { kind: 'bytes', type, pieces: new Map() }, 0, operands[0]);
  let given = operands;
  if (type.kind === 'vector') {
    given = operands.flatMap((operand) =>
      operand.kind === 'aggregate' ? termsIn(operand) : builder.scalar(operand, type, site),
    );
    if (operands.length === 1 && operands[0].kind !== 'aggregate')
      given = Array<Value>(type.length).fill(given[0]);
  }
  const length = partCount(type) ?? given.length;
  const rest = length > given.length ? zeroOf(builder, type, site) : undefined;
  if (rest && rest.kind !== 'aggregate')
    return unknownValue(type, { reason: 'its type is not known', site }, [], given);
  const group = {};
  const parts = Array.from({ length }, (_, index) => {
    const part = given.at(index) ?? rest!.parts[index];
    const name = type.kind === 'struct' ? type.members[index].name : undefined;
    const labels =
      index < given.length && (length <= MOST_LABELLED || name) && !isNested(partType(type, index), name);
    const storage = type.kind === 'struct' ? storageOfMember(type, index) : undefined;
    return labels
      ? builder.labelled(part, site, {
          how: 'part',
          name,
          slot: name ? { group } : { group, index },
          storage,
          holder: type.kind === 'struct' ? type.members[index] : undefined,
        })
      : part;
  });
  return { kind: 'aggregate', type, parts };
}

/** A matrix's column keeps the order of its own lanes. */
function isNested(type: Type, name: string | undefined): boolean {
  return type.kind === 'vector' && name === undefined;
}

/** To or from the unknown type. */
export function assume(builder: Machine, value: Value, type: Type, guessed: boolean, site: Site): Value {
  if (value.kind === 'unknown') {
    if (isScalar(type)) return builder.asScalar(value, type, guessed);
    if (!scalarOf(type)) return { ...value, type };
    return lanewise(builder, type, [value], site, ([lane]) => lane);
  }
  // A pointer keeps its target whatever it is called, or a store through it would be lost.
  if ((value.kind === 'pointer' || value.kind === 'closure') && !scalarOf(type)) return value;
  builder.escape(value);
  const origin = { reason: 'its type is not known', site };
  if (type.kind !== 'unknown') return builder.unknown(type, origin, [value]);
  if (value.kind === 'term') builder.use(value, implicitAt(site), { how: 'passed' });
  return {
    kind: 'unknown',
    type,
    secret: { origin, candidates: [value], partCandidates: [], converted: value },
  };
}

export function runCoding(
  builder: Builder,
  { op, coding, edge, type, site }: Expression & { op: 'encode' | 'decode' },
  operand: Value,
): Value {
  const count = componentNames(coding.layout).length;
  const scalar = scalarOf(type);
  if (count === 1)
    return lanewise(builder, type, [operand], site, (lanes, each) =>
      op === 'encode'
        ? builder.encode(coding, lanes, each, site, edge)
        : builder.decodeLane(coding, lanes[0], 0, each, site, edge),
    );
  const lanes = termsIn(operand);
  if (!scalar || lanes.length !== (op === 'encode' ? count : 1))
    return builder.unknown(type, { reason: `the argument of ${coding.name} does not fit it`, site });
  if (op === 'encode') return builder.encode(coding, lanes, scalar, site, edge);
  return { kind: 'aggregate', type, parts: builder.decode(coding, lanes[0], scalar, site, edge) };
}

export function reinterpret(
  builder: Builder,
  { name, edge, type, site, operand: { type: from } }: Expression & { op: 'reinterpret' },
  operand: Value,
): Value {
  const access = { builder, site, name, edge };
  const fits = sizeOf(type) !== undefined && sizeOf(type) === sizeOf(from);
  return readValue(access, bytesOf(access, operand), fits ? 0 : undefined, type);
}
