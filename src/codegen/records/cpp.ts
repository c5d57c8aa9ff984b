import { takeUniqueName } from '../../codec/layoutText';
import {
  type ArrayShape,
  type RecordShape,
  type ScalarShape,
  type Shape,
  vectorsOf,
} from '../../codec/record';
import { extentOf } from '../../codec/recordParts';
import { block } from '../text';
import { asRecord, isRegular, lanesAsRecord, naturalAlignment, type Placed, placedMembers } from './members';
import { Declarations, identifier, packingOf, titleOf, withComment } from './spelling';

const INDENT = '    ';

/** Keywords, and macros of the standard headers, of Windows and of GCC. */
const RESERVED = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
  co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype
  default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline
  int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
  register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch
  template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
  volatile wchar_t while xor xor_eq NULL errno far near interface linux unix std`.split(/\s+/),
);

function cppName(name: string): string {
  const plain = identifier(name);
  return RESERVED.has(plain) ? `${plain}_` : plain;
}

/** A declaration, but for its name. */
interface Spelled {
  readonly type: string;
  readonly dimensions: readonly number[];
  readonly size: number;
}

function spellScalar({ scalar, size }: ScalarShape): Spelled {
  if (!isRegular(size)) return { type: 'std::uint8_t', dimensions: [size], size };
  const integer = `std::${scalar === 'sint' ? '' : 'u'}int${size * 8}_t`;
  return {
    type: scalar === 'float' && size > 2 ? (size > 4 ? 'double' : 'float') : integer,
    dimensions: [],
    size,
  };
}

/** What a reader cannot tell from the C++ type. */
function remarkOn(shape: Shape): string | undefined {
  if (shape.kind === 'record') return undefined;
  if (shape.kind === 'matrix')
    return [shape.rowMajor ? 'row-major' : 'column-major', remarkOn(shape.element)]
      .filter(Boolean)
      .join(', ');
  if (shape.kind === 'array') return remarkOn(shape.element);
  const { scalar, size } = shape.kind === 'vector' ? shape.lanes[0] : shape;
  return (
    packingOf(shape) ??
    (scalar === 'bool' ? 'bool' : scalar === 'float' && size === 2 ? '@bits float16' : undefined)
  );
}

function memberNamesIn(shape: Shape): string[] {
  if (shape.kind === 'array') return memberNamesIn(shape.element);
  if (shape.kind !== 'record') return [];
  return shape.members.flatMap((member) => [cppName(member.name), ...memberNamesIn(member.shape)]);
}

/** Writes the structs for one record. */
class CppWriter {
  readonly declarations: Declarations;
  /** Some number lies where a compiler would not put it. */
  isPacked = false;

  constructor(record: RecordShape) {
    // A member may not have the name of a type that its struct uses.
    this.declarations = new Declarations(new Set(memberNamesIn(record)));
  }

  /** Declares a struct of exactly `size` bytes. A run-time array is left out, and its element is declared. */
  struct(record: RecordShape, size: number): string {
    const { placed, overlapping } = placedMembers(record, cppName);
    const taken = new Set(placed.map(({ name }) => name));
    const lines: string[] = [];
    const offsets: [name: string, offset: number][] = [];
    let [end, pads] = [0, 0];
    const padTo = (offset: number): void => {
      if (offset > end)
        lines.push(`std::uint8_t ${takeUniqueName(`_pad${pads++}`, taken)}[${offset - end}];`);
    };
    for (const member of placed.flatMap((each) => fitted(each, each.room ?? size - each.offset, taken))) {
      const { name, offset, shape, room } = member;
      const hint = `${record.name}_${name}`;
      padTo(offset);
      if (shape.kind === 'array' && shape.count === undefined) {
        const element = this.struct(asRecord(`${hint}_element`, shape.element), shape.stride);
        if (offset === 0) return element;
        lines.push(`// ${element} ${name}[] follows.`);
        size = end = offset;
        break;
      }
      const { type, dimensions, size: own } = this.spell(shape, hint, room);
      lines.push(
        withComment(`${type} ${name}${dimensions.map((count) => `[${count}]`).join('')};`, remarkOn(shape)),
      );
      offsets.push([name, offset]);
      end = offset + own;
      this.isPacked ||= offset % naturalAlignment(shape) > 0;
    }
    padTo(size);
    this.isPacked ||= placed.some(
      ({ name, shape }) => offsets.some(([own]) => own === name) && size % naturalAlignment(shape) > 0,
    );
    return this.declarations.add(cppName(record.name), (name) =>
      [
        block(`struct ${name} {`, [...lines, ...overlapping], INDENT, '};'),
        `static_assert(sizeof(${name}) == ${size}, "size of ${name}");`,
        ...offsets.map(
          ([member, offset]) =>
            `static_assert(offsetof(${name}, ${member}) == ${offset}, "offset of ${member}");`,
        ),
      ].join('\n'),
    );
  }

  private spell(shape: Shape, hint: string, room: number): Spelled {
    if (shape.kind === 'scalar') return spellScalar(shape);
    if (shape.kind === 'matrix') return this.array(vectorsOf(shape), hint);
    if (shape.kind === 'array') return this.array(shape, hint);
    if (shape.kind === 'record') {
      const size = Math.min(Math.max(shape.size, extentOf(shape)), room);
      return { type: this.struct(shape, size), dimensions: [], size };
    }
    const lanes = shape.lanes.map(spellScalar);
    const [{ type, dimensions, size }] = lanes;
    return lanes.every((lane) => lane.type === type && lane.size === size)
      ? { type, dimensions: [lanes.length, ...dimensions], size: size * lanes.length }
      : this.spell(lanesAsRecord(hint, shape.lanes), hint, room);
  }

  private array({ element, count = 1, stride }: ArrayShape, hint: string): Spelled {
    const size = count * stride;
    const own =
      element.kind === 'record' || paddedSize(element) > stride
        ? undefined
        : this.spell(element, hint, stride);
    if (own?.size === stride) return { ...own, dimensions: [count, ...own.dimensions], size };
    const laneSize =
      own && element.kind === 'vector' && own.dimensions.length === 1 && own.size / own.dimensions[0];
    // A padded vector gets more lanes, as in `float normalMatrix[3][4]`.
    if (laneSize && stride % laneSize === 0) return { ...own, dimensions: [count, stride / laneSize], size };
    return { type: this.struct(asRecord(`${hint}_element`, element), stride), dimensions: [count], size };
  }
}

/** The bytes that a C++ array takes, where the last element is padded like the others. */
function paddedSize(shape: Shape): number {
  const array = shape.kind === 'matrix' ? vectorsOf(shape) : shape;
  return array.kind === 'array' ? (array.count ?? 0) * array.stride : 0;
}

/** In a constant buffer the next member may lie in the padding of an array's last element, which then stands alone. */
function fitted(member: Placed, room: number, taken: Set<string>): (Placed & { room: number })[] {
  const { name, offset, shape } = member;
  const array = shape.kind === 'matrix' ? vectorsOf(shape) : shape;
  if (array.kind !== 'array' || !array.count || paddedSize(array) <= room) return [{ ...member, room }];
  const before = (array.count - 1) * array.stride;
  const last = {
    ...member,
    name: before ? takeUniqueName(`${name}_last`, taken) : name,
    offset: offset + before,
    shape: array.element,
  };
  const others = before ? [{ ...member, shape: { ...array, count: array.count - 1 }, room: before }] : [];
  return [...others, ...fitted(last, room - before, taken)];
}

/** C++11 structs with their padding written out, and a `static_assert` for each size and offset. */
export function cppStruct(record: RecordShape): string {
  const writer = new CppWriter(record);
  writer.struct(record, Math.max(record.stride, record.size, extentOf(record)));
  const { texts } = writer.declarations;
  const structs = writer.isPacked ? ['#pragma pack(push, 1)', ...texts, '#pragma pack(pop)'] : texts;
  return `${[`${titleOf(record)}\n#include <cstddef>\n#include <cstdint>`, ...structs].join('\n\n')}\n`;
}
