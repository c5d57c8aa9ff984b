import { format } from '../../codec/catalogue';
import { takeUniqueName } from '../../codec/layoutText';
import {
  type ArrayShape,
  type RecordShape,
  type ScalarShape,
  type Shape,
  type VectorShape,
  vectorsOf,
} from '../../codec/record';
import { generate } from '../generate';
import { typeName } from '../names';
import { block } from '../text';
import { isRegular, lanesAsRecord } from './members';
import { Declarations, identifier, packingOf, titleOf, withComment } from './spelling';

const INDENT = '  ';
/** Globals that the generated code uses. */
const GLOBALS = [
  'DataView',
  'ArrayLike',
  'Math',
  'Number',
  'BigInt',
  'Float32Array',
  'Uint32Array',
  'Infinity',
  'NaN',
];

/** The type that a shape's value has, and the statements that store one. */
interface Stored {
  readonly type: string;
  readonly statements: readonly string[];
}

/** Where a value comes from and goes to. `depth` counts the loops around it. */
interface Slot {
  readonly value: string;
  readonly base: string;
  readonly offset: number;
  readonly depth: number;
}

function addressOf({ base, offset }: Slot): string {
  return offset ? `${base} + ${offset}` : base;
}

function loop(index: string, end: string | number, statements: readonly string[]): string {
  return block(`for (let ${index} = 0; ${index} < ${end}; ${index}++) {`, statements, INDENT);
}

/** Writes the offsets, the types and the writers for one record. */
class ScriptWriter {
  readonly declarations = new Declarations(new Set(GLOBALS));
  /** `DataView.setFloat16` is too new to rely on. */
  half: ReturnType<typeof generate> | undefined;

  record(record: RecordShape): string {
    const taken = new Set(['__proto__']);
    const members = record.members.map(({ name: own, offset, shape }) => {
      const name = takeUniqueName(identifier(own), taken);
      const slot = { value: `value.${name}`, base: 'at', offset, depth: 0 };
      return { name, offset, shape, ...this.store(shape, slot) };
    });
    const offsets = members.map(({ name, offset }) => `${name}: ${offset},`);
    const facts = [
      `size: ${record.size},`,
      `stride: ${record.stride},`,
      block('offsets: {', offsets, INDENT, '},'),
    ];
    const types = members.map(({ name, type, shape }) => withComment(`${name}: ${type};`, remarkOn(shape)));
    return this.declarations.add(typeName(record.name), (name) =>
      [
        block(`export const ${name}Layout = {`, facts, INDENT, '} as const;'),
        block(`export interface ${name} {`, types, INDENT),
        block(
          `export function write${name}(view: DataView, at: number, value: ${name}): void {`,
          members.flatMap(({ statements }) => statements),
          INDENT,
        ),
      ].join('\n\n'),
    );
  }

  private store(shape: Shape, slot: Slot): Stored {
    switch (shape.kind) {
      case 'scalar':
        return this.scalar(shape, slot);
      case 'vector':
        return this.vector(shape, slot);
      case 'matrix': {
        // One flat list, as matrix libraries keep it.
        const { count, stride, element } = vectorsOf(shape) as ArrayShape & {
          count: number;
          element: VectorShape;
        };
        const index = `i${slot.depth}`;
        const lane = (at: number): string => `${slot.value}[${index} * ${element.lanes.length} + ${at}]`;
        const { type, statements } = this.vector(
          element,
          { ...slot, base: `${slot.base} + ${index} * ${stride}` },
          lane,
        );
        return { type, statements: [loop(index, count, statements)] };
      }
      case 'array':
        return this.array(shape, slot);
      case 'record': {
        const type = this.record(shape);
        return { type, statements: [`write${type}(view, ${addressOf(slot)}, ${slot.value});`] };
      }
    }
  }

  /** A packed word is given as an integer even where it is declared a float, whose NaNs JavaScript may change. */
  private scalar({ scalar, size, layout }: ScalarShape, slot: Slot): Stored {
    const { value } = slot;
    const address = addressOf(slot);
    const set = (kind: string, number: string): string[] => [
      `view.set${kind}(${address}, ${number}${size > 1 ? ', true' : ''});`,
    ];
    if (!isRegular(size)) {
      const byte = `view.setUint8(${address} + byte, Number(BigInt.asUintN(8, ${value} >> BigInt(byte * 8))));`;
      return { type: 'bigint', statements: [loop('byte', size, [byte])] };
    }
    if (scalar === 'float' && !layout) {
      if (size > 2) return { type: 'number', statements: set(`Float${size * 8}`, value) };
      this.half ??= generate(format('float16'), 'typescript');
      return { type: 'number', statements: set('Uint16', `${this.half.packName}(${value})`) };
    }
    const kind = `${size > 4 ? 'Big' : ''}${scalar === 'sint' ? 'Int' : 'Uint'}${size * 8}`;
    if (size > 4) return { type: 'bigint', statements: set(kind, value) };
    return scalar === 'bool' && !layout
      ? { type: 'boolean', statements: set(kind, `${value} ? 1 : 0`) }
      : { type: 'number', statements: set(kind, value) };
  }

  private vector(
    { lanes }: VectorShape,
    slot: Slot,
    laneOf = (at: number): string => `${slot.value}[${at}]`,
  ): Stored {
    const stored = lanesAsRecord('', lanes).members.map(({ offset }, at) =>
      this.scalar(lanes[at], { ...slot, value: laneOf(at), offset: slot.offset + offset }),
    );
    const types = stored.map(({ type }) => type);
    const type = new Set(types).size === 1 ? `ArrayLike<${types[0]}>` : `readonly [${types.join(', ')}]`;
    return { type, statements: stored.flatMap(({ statements }) => statements) };
  }

  private array({ element, count, stride }: ArrayShape, slot: Slot): Stored {
    const { value, base, depth } = slot;
    const index = `i${depth}`;
    const inner = {
      ...slot,
      value: `${value}[${index}]`,
      base: `${base} + ${index} * ${stride}`,
      depth: depth + 1,
    };
    const { type, statements } = this.store(element, inner);
    const end = count === undefined ? `${value}.length` : `Math.min(${value}.length, ${count})`;
    return { type: `ArrayLike<${type}>`, statements: [loop(index, end, statements)] };
  }
}

function remarkOn(shape: Shape): string | undefined {
  if (shape.kind === 'matrix')
    return `${shape.rows * shape.columns} numbers, ${shape.rowMajor ? 'row' : 'column'} by ${shape.rowMajor ? 'row' : 'column'}`;
  if (shape.kind !== 'array') return packingOf(shape);
  return [`${shape.count ?? 'any number of'} elements, ${shape.stride} bytes apart`, remarkOn(shape.element)]
    .filter(Boolean)
    .join('; ');
}

/** The offsets of each struct, the type of its value, and a function that writes one into a `DataView`. */
export function typeScriptWriter(record: RecordShape): string {
  const writer = new ScriptWriter();
  writer.record(record);
  const helpers = writer.half ? [writer.half.code.trimEnd()] : [];
  return `${[titleOf(record), ...writer.declarations.texts, ...helpers].join('\n\n')}\n`;
}
