import type { RecordShape } from '../../codec/record';
import { roundUp } from '../../program/cfamily/placement';
import type { Span } from '../../syntax/language';
import type { DeclaredStruct } from '../declared';
import type { VertexFormat } from './formats';

/** One attribute of a vertex. `At` is where things are written: a span of a module, or a place in a workspace. */
export interface Attribute<At = Span> {
  /** Its location as a number, or its semantic with its index, such as `TEXCOORD0`. Absent if it is not constant. */
  readonly input?: string;
  readonly format?: VertexFormat;
  readonly offset?: number;
  /** The member whose `offsetof` its offset is. */
  readonly member?: { readonly name: string; readonly struct: DeclaredStruct };
  /** Its format. */
  readonly at: At;
  /** Its offset, if that is written out. */
  readonly offsetAt?: At;
}

/** The attributes that are read from one vertex buffer. */
export interface Descriptor<At = Span> {
  readonly api: 'WebGPU' | 'Vulkan' | 'Direct3D';
  readonly name: string;
  readonly at: At;
  readonly stride?: number;
  /** The struct whose `sizeof` its stride is. */
  readonly struct?: DeclaredStruct;
  readonly attributes: readonly Attribute<At>[];
  /** Other code adds attributes to the same list. */
  readonly isPiece?: boolean;
  /** The inputs of all the buffers of its pipeline, if all are known. */
  readonly allInputs?: readonly string[];
  readonly shaders: readonly ShaderSource[];
}

/** Where host code takes a shader from. */
export type ShaderSource = { readonly entry?: string } & (
  | { readonly file: string; /** Where its string starts. */ readonly offset?: number }
  /** As a string spells it. */
  | { readonly path: string }
);

export function attributeName({ input, member }: Attribute<unknown>): string {
  return (
    member?.name ?? (input === undefined ? 'an attribute' : /^\d/.test(input) ? `location ${input}` : input)
  );
}

export function recordOfVertex({ api, name, stride, attributes, isPiece }: Descriptor<unknown>): RecordShape {
  const members = attributes
    .flatMap((attribute) => {
      const { offset, format } = attribute;
      return format && offset !== undefined
        ? { name: attributeName(attribute), offset, shape: format.shape, typeName: format.name }
        : [];
    })
    .sort((a, b) => a.offset - b.offset);
  const end = members.reduce((most, { offset, shape }) => Math.max(most, offset + shape.size), 0);
  const size = Math.max(end, stride || roundUp(end, 4));
  const incomplete =
    members.length < attributes.length
      ? "an attribute's format or offset is not constant"
      : isPiece && 'its attributes are given in several places';
  return {
    kind: 'record',
    name,
    size,
    alignment: 4,
    stride: stride || size,
    rule: `${api} vertex`,
    members,
    ...(incomplete && { incomplete }),
  };
}
