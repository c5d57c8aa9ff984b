import type { Layout } from '../codec/layout';
import type { Member, RecordShape, ScalarShape, Shape } from '../codec/record';
import { layoutOfWord, wordsOf } from '../program/cfamily/bitFields';
import { placeMembers, roundUp, ROW, type Slot } from '../program/cfamily/placement';
import { UNKNOWN } from '../program/types';
import { intType } from '../syntax/scalarType';
import {
  unknown,
  variationOf,
  withoutArrays,
  type DeclaredArray,
  type DeclaredMatrix,
  type DeclaredMember,
  type DeclaredScalar,
  type DeclaredStruct,
  type DeclaredType,
  type DeclaredVector,
  type Unknown,
} from './declared';
import { packedWith } from './packed';
import type { Rule } from './rules';

// The one algorithm that places a struct's members, under any rule.

/** No API binds a larger buffer. */
const MOST_BYTES = 2 ** 32;
/** Counting those of inner structs, each time that one is used. */
const MOST_MEMBERS = 20_000;

export interface PlacedMember {
  readonly declared: DeclaredMember;
  readonly offset: number;
  /** Absent where only its start is known. A bit-field has its word's. */
  readonly shape?: Shape;
  /** The bytes that it reserves. */
  readonly size: number;
}

export interface Placed {
  readonly declared: DeclaredStruct;
  readonly rule: Rule;
  /** The named members whose offsets are known, with those of bases and anonymous structs. */
  readonly members: readonly PlacedMember[];
  readonly shape: RecordShape;
  /** What keeps it from being whole. */
  readonly obstacle?: Unknown;
}

interface Measured {
  /** Absent if not even its start can be known. */
  readonly alignment?: number;
  /** The part of its alignment that an attribute asks for. */
  readonly required?: number;
  readonly shape: Shape | Unknown;
}

interface MeasuredStruct extends Placed {
  readonly required: number;
  /** Where its last member ends. */
  readonly end: number;
  readonly weight: number;
}

function scalarShape({ scalar, size, varies, layout }: DeclaredScalar, rule: Rule): ScalarShape {
  const sizes = { long: rule.abi === 'msvc' ? 4 : 8, half: rule.narrowTypes ? 2 : 4 };
  const own = scalar === 'bool' ? rule.boolSize : varies ? sizes[varies === 'long' ? 'long' : 'half'] : size;
  return { kind: 'scalar', scalar, size: own, ...(layout && { layout }) };
}

function lanesMeasure(
  { element, style }: DeclaredVector | DeclaredMatrix,
  length: number,
  rule: Rule,
): { lane: ScalarShape; size: number; alignment: number } {
  const lane = scalarShape(element, rule);
  const settled =
    style === 'paddedInMsvc' ? (rule.abi === 'msvc' ? 'padded' : 'tight') : (style ?? rule.vectors);
  const alignment = settled === 'tight' ? lane.size : lane.size * 2 ** Math.ceil(Math.log2(length));
  return { lane, alignment, size: settled === 'padded' ? alignment : lane.size * length };
}

/** Several of one thing in a row: an array's elements, or a matrix's vectors. */
function repeated(
  each: { size: number; alignment: number },
  count: number,
  rule: Rule,
): { size: number; alignment: number; stride: number } {
  const alignment = rule.rows ? Math.max(each.alignment, ROW) : each.alignment;
  const stride = roundUp(each.size, alignment);
  return { alignment, stride, size: count && stride * (count - 1) + (rule.bareTails ? each.size : stride) };
}

function measureVector(type: DeclaredVector, rule: Rule): Measured {
  const { lane, size, alignment } = lanesMeasure(type, type.length, rule);
  const { boundary = 1 } = type;
  const lanes = Array.from({ length: type.length }, () => lane);
  const shape = { kind: 'vector', size: roundUp(size, boundary), lanes } as const;
  return { alignment: Math.max(alignment, boundary), required: boundary, shape };
}

function measureMatrix(type: DeclaredMatrix, rule: Rule, inherited: boolean): Measured {
  const { columns, rows, rowMajor = inherited, boundary = 1 } = type;
  const [count, length] = rowMajor ? [rows, columns] : [columns, rows];
  const each = lanesMeasure(type, length, rule);
  const { size, alignment, stride } =
    count === 1 ? { ...each, stride: each.size } : repeated(each, count, rule);
  return {
    alignment: Math.max(alignment, boundary),
    required: boundary,
    shape: {
      kind: 'matrix',
      size: roundUp(size, boundary),
      element: each.lane,
      columns,
      rows,
      rowMajor,
      stride,
    },
  };
}

function measureArray({ element, count }: DeclaredArray, rule: Rule, rowMajor: boolean): Measured {
  const { shape, alignment: own, required } = measure(element, rule, rowMajor);
  if (shape.kind === 'unknown' || !own) return { shape };
  const known = typeof count === 'number' ? count : 0;
  const { size, alignment, stride } = repeated({ size: shape.size, alignment: own }, known, rule);
  if (typeof count === 'object') return { alignment, shape: count };
  if (size > MOST_BYTES) {
    const why = `an array of ${known.toLocaleString('en')} elements would take more than 4 GiB`;
    return { alignment, shape: unknown(why, { invalid: true }) };
  }
  return {
    alignment,
    required,
    shape: { kind: 'array', size, element: shape, ...(count && { count }), stride },
  };
}

function measure(type: DeclaredType, rule: Rule, rowMajor: boolean): Measured {
  switch (type.kind) {
    case 'scalar': {
      const shape = scalarShape(type, rule);
      return { alignment: shape.size, shape };
    }
    case 'vector':
      return measureVector(type, rule);
    case 'matrix':
      return measureMatrix(type, rule, rowMajor);
    case 'array':
      return measureArray(type, rule, rowMajor);
    case 'struct': {
      const { obstacle, shape, required } = measureStruct(type, rule, rowMajor);
      return obstacle ? { shape: obstacle } : { alignment: shape.alignment, required, shape };
    }
    case 'unknown':
      return { shape: type };
  }
}

/** A vector, or a matrix that is one: the size of its lanes. */
function laneSize(shape: Shape | Unknown): number | undefined {
  if (shape.kind === 'vector') return shape.lanes[0].size;
  const single = shape.kind === 'matrix' && (shape.rowMajor ? shape.rows : shape.columns) === 1;
  return single ? shape.element.size : undefined;
}

function isMinimum({ type }: DeclaredMember): boolean {
  return variationOf(type) === 'minimum';
}

function slotOf(
  struct: DeclaredStruct,
  member: DeclaredMember,
  { shape, alignment: natural, required = 1 }: Measured,
  rule: Rule,
  previous?: DeclaredMember,
): Slot | undefined {
  if (!natural) return previous ? undefined : { size: 0, alignment: 1, named: true };
  const { alignment: asked, offset, bits: width, type } = member;
  const least = asked && 'least' in asked ? asked.least : 1;
  // A constant buffer keeps minimum and full precision in separate rows.
  const switches =
    rule.rows && rule.bareTails && !rule.narrowTypes && struct.form === 'block' && previous
      ? isMinimum(member) !== isMinimum(previous)
      : false;
  const raised = Math.max(member.packed ? 1 : natural, least, switches ? ROW : 1);
  const lends = member.lendsTail && rule.abi === 'itanium' && type.kind === 'struct';
  const size = lends ? measureStruct(type, rule, false).end : shape.kind === 'unknown' ? 0 : shape.size;
  return {
    size: Math.max(size, member.size ?? 0),
    alignment: asked && 'exact' in asked ? asked.exact : raised,
    required: rule.abi === 'msvc' ? Math.max(least, required) : struct.packedByAttribute ? least : 1,
    lane: rule.relaxed && !switches && !asked ? laneSize(shape) : undefined,
    offset: offset === undefined ? undefined : roundUp(offset, least),
    width,
    named: member.name !== '',
  };
}

/** Each bit-field's word, as a member of its own. */
function bitFieldMembers(
  { packing, form }: DeclaredStruct,
  members: readonly DeclaredMember[],
  slots: readonly (Slot | undefined)[],
  rule: Rule,
): Map<DeclaredMember, Member> {
  const entries = members.map((member, index) => {
    const { name, type, bits: width } = member;
    const slot = slots.at(index);
    const signed = type.kind === 'scalar' && type.scalar === 'sint';
    return { member, name, width, slot, type: slot ? intType(8 * slot.size, signed) : UNKNOWN };
  });
  const runs = form === 'union' ? entries.map((entry) => [entry]) : [entries];
  const found = new Map<DeclaredMember, Member>();
  for (const word of runs.flatMap((run) => wordsOf(run, rule.abi, packing))) {
    const layout: Layout = layoutOfWord(word);
    const member: Member = {
      name: layout.fields.map(({ name }) => name).join('_'),
      offset: word.start / 8,
      typeName: word.fields[0].entry.member.typeName,
      shape: { kind: 'scalar', scalar: 'uint', size: layout.width / 8, layout },
    };
    for (const { entry } of word.fields) found.set(entry.member, member);
  }
  return found;
}

function inPlacingOrder({ members, unordered }: DeclaredStruct): readonly DeclaredMember[] {
  const place = ({ offset }: DeclaredMember): number => offset ?? MOST_BYTES;
  return unordered ? members.toSorted((a, b) => place(a) - place(b)) : members;
}

function placeStruct(declared: DeclaredStruct, rule: Rule, inherited: boolean): MeasuredStruct {
  const ordered = inPlacingOrder(declared);
  const measures: Measured[] = [];
  let obstacle: Unknown | undefined;
  for (const { type, rowMajor = inherited } of ordered) {
    const measured = measure(type, rule, rowMajor);
    measures.push(measured);
    if (measured.shape.kind !== 'unknown') continue;
    obstacle = measured.shape;
    break;
  }
  const slots = measures.map((each, at) => slotOf(declared, ordered[at], each, rule, ordered[at - 1]));
  const { starts, whole } = placeMembers(slots, rule.abi, declared.form === 'union', declared.packing);
  const words = ordered.some(({ bits }) => bits)
    ? bitFieldMembers(declared, ordered, slots, rule)
    : undefined;

  const members: PlacedMember[] = [];
  const shown = new Set<Member>();
  let end = 0;
  let weight = starts.length;
  for (const [index, start] of starts.entries()) {
    const member = ordered[index];
    const { name, type, typeName, layout, bits, rowMajor = inherited } = member;
    const { shape: bare } = measures[index];
    const { size } = slots[index]!;
    const offset = start / 8;
    end = Math.max(end, Math.ceil(offset + (bits === undefined ? size : bits / 8)));
    const core = withoutArrays(type);
    const inner = core.kind === 'struct' ? measureStruct(core, rule, rowMajor) : undefined;
    weight += inner?.weight ?? 0;
    const word = words?.get(member);
    if (word) {
      members.push({ declared: member, offset: word.offset, shape: word.shape, size: word.shape.size });
      shown.add(word);
    } else if (bits !== undefined || weight > MOST_MEMBERS) continue;
    else if (name) {
      const shape = bare.kind === 'unknown' ? undefined : layout ? packedWith(bare, () => layout) : bare;
      members.push({ declared: member, offset, shape, size });
      if (shape) shown.add({ name, offset, shape, typeName });
    } else if (inner && (!inner.obstacle || !offset)) {
      for (const each of inner.members) members.push({ ...each, offset: offset + each.offset });
      for (const each of inner.shape.members) shown.add({ ...each, offset: offset + each.offset });
    }
  }
  const alignment = Math.max(whole?.alignment ?? 1, declared.alignment ?? 1, rule.rows ? ROW : 1);
  const stride = roundUp(Math.max(end, whole?.size ?? 0), alignment);
  if (weight > MOST_MEMBERS || stride > MOST_BYTES) {
    const limit = weight > MOST_MEMBERS ? `${MOST_MEMBERS.toLocaleString('en')} members` : '4 GiB';
    obstacle ??= unknown(`${declared.name} holds more than ${limit}`, { invalid: true });
  }
  const last = members.at(-1)?.shape;
  const openEnded = last?.kind === 'array' && last.count === undefined;
  // A constant buffer is whole rows, though a struct in one is not.
  const isBare = rule.bareTails && !(rule.rows && declared.form === 'block');
  const shape: RecordShape = {
    kind: 'record',
    name: declared.name,
    size: isBare || obstacle || (openEnded && rule.boolSize > 1) ? end : stride,
    alignment,
    stride,
    rule: rule.name,
    members: [...shown],
    ...(obstacle && { incomplete: obstacle.why }),
  };
  const required = slots.reduce((most, slot) => Math.max(most, slot?.required ?? 1), declared.alignment ?? 1);
  return { declared, rule, members, shape, obstacle, end, weight, required };
}

const placed = new WeakMap<DeclaredStruct, Map<string, MeasuredStruct>>();

function measureStruct(declared: DeclaredStruct, rule: Rule, rowMajor: boolean): MeasuredStruct {
  const known = placed.get(declared) ?? placed.set(declared, new Map()).get(declared)!;
  const key = `${rowMajor} ${rule.name}`;
  return known.get(key) ?? known.set(key, placeStruct(declared, rule, rowMajor)).get(key)!;
}

export function place(declared: DeclaredStruct, rule: Rule): Placed {
  return measureStruct(declared, rule, rule.rowMajor ?? false);
}

/** Undefined if a part of it is not known. */
export function shapeOf(type: DeclaredType, rule: Rule): Shape | undefined {
  const { shape } = measure(type, rule, rule.rowMajor ?? false);
  return shape.kind === 'unknown' ? undefined : shape;
}
