import { layoutLabel } from '../../codec/layoutText';
import {
  type ArrayShape,
  type MatrixShape,
  type RecordShape,
  type ScalarShape,
  type Shape,
  type VectorShape,
  vectorsOf,
} from '../../codec/record';
import { extentOf, isOneValue, layoutOf, runTimeArrayOf } from '../../codec/recordParts';
import { typeName } from '../names';
import { block } from '../text';
import { asRecord, isRegular, lanesAsRecord, naturalAlignment, placedMembers } from './members';
import { INDENT, packedType, wholeType, wordMembers } from './renderDocWords';
import { Declarations, identifier, titleOf, withComment } from './spelling';

/** A declaration, but for its name. */
interface Spelled {
  readonly type: string;
  readonly dimension?: string;
  readonly comment?: string;
}

/** `hint` names any struct that has to be made for the shape. */
interface Context {
  readonly hint: string;
  readonly declarations: Declarations;
  /** For a member: the bytes up to the next one. */
  readonly room?: number;
}

function declareStruct({ hint, declarations }: Context, size: number, lines: readonly string[]): string {
  return declarations.add(typeName(hint), (name) =>
    block(`[[size(${size})]]\nstruct ${name} {`, lines, INDENT, '};'),
  );
}

function rawBytes(shape: Shape, comment: string): Spelled {
  return { type: '[[hex]] ubyte', dimension: `[${extentOf(shape)}]`, comment };
}

/** The type of a scalar that is one number to RenderDoc too. */
function numberType(shape: ScalarShape): string | undefined {
  if (shape.scalar === 'bool' && shape.size === 4 && !shape.layout) return 'bool';
  return isOneValue(shape) ? wholeType(layoutOf(shape).fields[0]) : undefined;
}

/** Each packed word gets a struct of its own, as RenderDoc misplaces an offset that follows a bit-field. */
function spellScalar(shape: ScalarShape, context: Context): Spelled {
  const layout = layoutOf(shape);
  // RenderDoc reads a packed type from 4 bytes, but lets nothing follow within the size of the unpacked vector.
  const fits = shape.size === 4 && (context.room ?? 0) >= 4 * layout.fields.length;
  const type = numberType(shape) ?? (fits ? packedType(layout) : undefined);
  if (type) return { type };
  if (!isRegular(shape.size)) return rawBytes(shape, layoutLabel(layout));
  const members = wordMembers(layout, shape.size * 8, context.declarations);
  return { type: declareStruct(context, shape.size, members), comment: layout.step && layoutLabel(layout) };
}

function spellVector({ lanes }: VectorShape, context: Context): Spelled {
  const [type, ...others] = new Set(lanes.map(numberType));
  if (type && others.length === 0 && lanes.length <= 4)
    return { type: lanes.length > 1 ? type + lanes.length : type };
  const [{ size }] = lanes;
  if (new Set(lanes.map((lane) => JSON.stringify(lane))).size === 1)
    return spellArray(
      { kind: 'array', element: lanes[0], count: lanes.length, stride: size, size: size * lanes.length },
      context,
    );
  return spell(lanesAsRecord(context.hint, lanes), context);
}

function spellMatrix(matrix: MatrixShape, context: Context): Spelled {
  const { element, rows, columns, rowMajor } = matrix;
  const vectors = vectorsOf(matrix);
  const type = element.layout ? undefined : numberType(element);
  const isPlain =
    vectors.stride === vectors.element.size && [rows, columns].every((count) => count > 1 && count <= 4);
  if (type && isPlain) return { type: `[[${rowMajor ? 'row' : 'col'}_major]] ${type}${rows}x${columns}` };
  return { ...spellArray(vectors, context), comment: `the ${rowMajor ? 'rows' : 'columns'} of a matrix` };
}

function spellArray({ element, stride, count }: ArrayShape, context: Context): Spelled {
  const dimension = `[${count ?? ''}]`;
  const isNested = element.kind === 'array' || element.kind === 'record';
  if (!isNested && stride === extentOf(element)) {
    const own = spell(element, { ...context, room: undefined });
    if (!own.dimension) return { ...own, dimension };
  }
  return {
    type: structType(asRecord(`${context.hint} element`, element), stride, context.declarations),
    dimension,
  };
}

function spell(shape: Shape, context: Context): Spelled {
  switch (shape.kind) {
    case 'scalar':
      return spellScalar(shape, context);
    case 'vector':
      return spellVector(shape, context);
    case 'matrix':
      return spellMatrix(shape, context);
    case 'array':
      return spellArray(shape, context);
    case 'record':
      return { type: structType(shape, Math.max(shape.size, shape.stride), context.declarations) };
  }
}

/** RenderDoc rounds offsets and sizes up to the alignment of the numbers in them, whatever it is told. */
function spellUnaligned(shape: Shape, context: Context): Spelled {
  const comment = 'not aligned, so RenderDoc cannot show it by its type';
  if (shape.kind !== 'array' || shape.count !== undefined) return rawBytes(shape, comment);
  return {
    type: declareStruct(context, shape.stride, [`[[hex]] ubyte bytes[${shape.stride}];`]),
    dimension: '[]',
    comment,
  };
}

function memberLines(record: RecordShape, size: number, declarations: Declarations): string[] {
  const { placed, overlapping } = placedMembers(record, identifier);
  const lines = placed.map(({ name, offset, shape, room }) => {
    const isAligned = [offset, size].every((bytes) => bytes % naturalAlignment(shape) === 0);
    const context = { hint: `${record.name} ${name}`, declarations, room };
    const { type, dimension = '', comment } = (isAligned ? spell : spellUnaligned)(shape, context);
    return withComment(`[[offset(${offset})]] ${type} ${name}${dimension};`, comment);
  });
  return [...lines, ...overlapping];
}

function structType(record: RecordShape, size: number, declarations: Declarations): string {
  const whole = Math.max(size, extentOf(record));
  return declareStruct({ hint: record.name, declarations }, whole, memberLines(record, whole, declarations));
}

/** The record in RenderDoc's buffer format. Every offset and size is given, so the capture's API plays no part. */
export function renderDocFormat(record: RecordShape): string {
  const declarations = new Declarations();
  // RenderDoc repeats a lone variable in a buffer, and shows it once in a constant buffer.
  const variables = runTimeArrayOf(record)
    ? memberLines(record, 0, declarations)
    : [`${structType(record, record.stride, declarations)} data;`];
  return `${[`${titleOf(record)}\n#pack(scalar)`, ...declarations.texts, variables.join('\n')].join('\n\n')}\n`;
}
