import { dataBytes, scalarsWithin, type Member, type RecordShape } from '../../codec/record';
import { place } from '../../records/place';
import { RULES } from '../../records/rules';
import { attributeName, type Attribute, type Descriptor } from '../../records/vertex/descriptor';
import type { VertexFormat } from '../../records/vertex/formats';
import type { Input } from '../../records/vertex/inputs';
import type { Breach, Place } from '../contract';
import { describeScalar } from './differences';

// What can be wrong with a vertex descriptor: in itself, against its struct, and against its shader.

export interface VertexProblem {
  readonly place: Place;
  readonly message: string;
  readonly fixes?: Breach['fixes'];
  /** The other attribute or the shader's input that it concerns. */
  readonly other?: Place;
  /** The member that it concerns. */
  readonly member?: { readonly struct: string; readonly name?: string };
}

type Known = Attribute<Place> & { readonly format: VertexFormat; readonly offset: number };

function endOf({ offset, format }: Known): number {
  return offset + format.shape.size;
}

function printAttribute(attribute: Known): string {
  return `${attributeName(attribute)} (bytes ${attribute.offset}–${endOf(attribute) - 1})`;
}

function sentence(clause: string): string {
  return `${clause.replace(/^(?:location|an attribute)/, (word) => word[0].toUpperCase() + word.slice(1))}.`;
}

function overlap(a: Known, b: Known): boolean {
  return a.offset < endOf(b) && b.offset < endOf(a);
}

/** The first offset at which an attribute would meet no other. */
function freeOffset(attribute: Known, all: readonly Known[], stride: number): number | undefined {
  const others = all.filter((each) => each !== attribute);
  return [0, ...others.map(endOf)]
    .sort((a, b) => a - b)
    .find(
      (offset) =>
        endOf({ ...attribute, offset }) <= stride &&
        !others.some((other) => overlap(other, { ...attribute, offset })),
    );
}

function ownProblem(
  attribute: Known,
  all: readonly Known[],
  { stride, api }: Descriptor<Place>,
): VertexProblem | undefined {
  const free = freeOffset(attribute, all, stride || Infinity);
  const { offsetAt, at, member } = attribute;
  const fixes =
    offsetAt && !member && free !== undefined && (stride || free >= attribute.offset)
      ? [
          {
            title: `Move it to byte ${free}`,
            edits: [{ start: offsetAt.start, end: offsetAt.end, text: `${free}` }],
          },
        ]
      : [];
  // Two attributes may read the very same bytes, unless that leaves room for one of them unread.
  const isAlias = (other: Known): boolean =>
    other.offset === attribute.offset &&
    (stride ? free === undefined : api !== 'Direct3D' && other.format.name === attribute.format.name);
  const earlier = all
    .slice(0, all.indexOf(attribute))
    .find((other) => overlap(other, attribute) && !isAlias(other));
  if (earlier)
    return {
      place: at,
      message: sentence(`${printAttribute(attribute)} overlaps ${printAttribute(earlier)}`),
      other: earlier.at,
      fixes,
    };
  if (!stride || endOf(attribute) <= stride) return undefined;
  return {
    place: at,
    message: sentence(`${printAttribute(attribute)} passes the stride of ${stride} bytes`),
    fixes,
  };
}

/** `taken` is how many lanes the shader takes, if that is known. */
function memberConflict(attribute: Known, member: Member, taken: number = 4): string | undefined {
  const { format, offset } = attribute;
  const { shape, typeName, name } = member;
  const [first] = scalarsWithin(shape, member.offset, offset, endOf(attribute));
  if (!first) return undefined;
  const held = first.shape;
  const reads = `is read as ${format.name}, but ${name}`;
  const fits =
    held.scalar === 'float'
      ? format.isFloat && format.laneSize === held.size
      : !format.isFloat || format.laneSize !== 4 || held.size < 4;
  if (!fits) return `${reads} holds ${describeScalar(held)}`;
  if (shape.kind === 'record' || shape.kind === 'matrix' || (shape.kind === 'array' && shape.size > 16))
    return undefined;
  if (offset !== member.offset)
    return `starts at byte ${offset}, inside ${name} (bytes ${member.offset}–${member.offset + shape.size - 1})`;
  // Three lanes of four are often all that is wanted, and several scalars may make one attribute.
  const size = dataBytes(shape);
  const isShort =
    format.shape.size < size && format.lanes < taken && !(size === 4 * held.size && format.lanes === 3);
  const isLong = shape.kind !== 'scalar' && format.shape.size > shape.size;
  return isShort || isLong
    ? `${reads} is ${/^[aeio]/i.test(typeName) ? 'an' : 'a'} ${typeName} of ${size} bytes`
    : undefined;
}

function structProblem(
  attribute: Known,
  descriptor: Descriptor<Place>,
  inputs: readonly Input<Place>[],
): VertexProblem | undefined {
  const struct = attribute.member?.struct ?? descriptor.struct;
  const placed = struct && place(struct, RULES.itanium);
  if (!placed || placed.obstacle) return undefined;
  const record: RecordShape = placed.shape;
  const problem = (clause: string, name?: string): VertexProblem => ({
    place: attribute.at,
    message: sentence(`${attributeName({ ...attribute, member: undefined })} ${clause}`),
    member: { struct: struct.id, name },
  });
  const { stride } = descriptor;
  if (stride && stride !== record.stride && !descriptor.struct?.members.some(({ type }) => type === struct))
    return problem(
      `is taken from ${record.name}, which has ${record.stride} bytes, but the stride is ${stride}`,
    );
  const under = record.members.filter(
    ({ offset, shape }) => offset <= attribute.offset && attribute.offset < offset + shape.size,
  );
  if (!under.length) return problem(`starts at byte ${attribute.offset}, where ${record.name} has no member`);
  const taken = inputs.find((input) => input.inputs.includes(attribute.input!))?.lanes;
  const conflicts = under.map((member) => memberConflict(attribute, member, taken));
  return conflicts.every(Boolean) ? problem(conflicts[0]!, under[0].name) : undefined;
}

/** One fault often moves several attributes, so only the first is reported. */
export function descriptorProblem(
  descriptor: Descriptor<Place>,
  inputs: readonly Input<Place>[] = [],
): VertexProblem | undefined {
  const all = descriptor.attributes.filter(
    (each): each is Known => each.format !== undefined && each.offset !== undefined,
  );
  const own = all.map((attribute) => ownProblem(attribute, all, descriptor)).find(Boolean);
  return own ?? all.map((attribute) => structProblem(attribute, descriptor, inputs)).find(Boolean);
}

const TAKES = { float: 'floats', uint: 'unsigned integers', sint: 'signed integers' };

/** A shader may take more or fewer lanes than a format has, but not another kind of number. */
export function inputProblem(
  { attributes, allInputs, at }: Descriptor<Place>,
  inputs: readonly Input<Place>[],
): VertexProblem | undefined {
  for (const { name, inputs: names, takes, at: other } of inputs) {
    const attribute = attributes.find(({ input }) => names.includes(input!));
    if (attribute?.format && attribute.format.gives !== takes) {
      const { name: format, gives } = attribute.format;
      const clause = `${attributeName({ ...attribute, member: undefined })} is ${format}, which gives ${TAKES[gives]}, but the shader's ${name} takes ${TAKES[takes]}`;
      return { place: attribute.at, message: sentence(clause), other };
    }
    const isComparable =
      allInputs?.length && names.some((each) => /^\d/.test(each) === /^\d/.test(allInputs[0]));
    if (isComparable && !names.some((each) => allInputs.includes(each)))
      return {
        place: at,
        message: `No attribute is given for the shader's ${name}, at ${attributeName({ input: names[0], at })}.`,
        other,
      };
  }
  return undefined;
}
