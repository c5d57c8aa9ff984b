import { descriptorsIn } from '../contracts/records/vertices';
import { attributeName, recordOfVertex, type Descriptor } from '../records/vertex/descriptor';
import type { Language } from '../syntax/language';
import { covers } from '../syntax/source';
import type { Module } from '../workspace/module';
import type { RecordFinding } from './recordFinding';

export function presentVertex(
  descriptor: Descriptor,
  language: Language,
  attribute?: Descriptor['attributes'][number],
): RecordFinding {
  const record = recordOfVertex(descriptor);
  const { start, end } = (attribute ?? descriptor).at;
  const { offset, format } = attribute ?? {};
  const after = offset === undefined || !format || record.incomplete ? NaN : offset + format.shape.size;
  const next = record.members.find((each) => each.offset + each.shape.size > after)?.offset ?? record.size;
  const padding = next > after ? next - after : undefined;
  return {
    role: 'record',
    start,
    end,
    language,
    origin: 'vertex',
    record,
    member: attribute && {
      name: attributeName(attribute),
      rule: record.rule,
      offset,
      size: format?.shape.size,
      shape: format?.shape,
      padding,
    },
    caveats:
      descriptor.stride || attribute
        ? []
        : ['No stride is in sight, so the attributes are taken to fill it.'],
    notable: !attribute && !record.incomplete,
  };
}

const VERTEX_WORD = /FORMAT_|Format|arrayStride|format|INPUT_ELEMENT|VertexInput/;

/** The descriptor whose name is at an offset, or the attribute whose format is. */
export function vertexAt(module: Module, offset: number): RecordFinding | undefined {
  const { start, end } = module.unitAt(offset);
  const { text, language } = module.source;
  for (const descriptor of VERTEX_WORD.test(text.slice(start, end)) ? descriptorsIn(module) : []) {
    const attribute = descriptor.attributes.find(({ at, format }) => format && covers(at, offset));
    if (attribute || covers(descriptor.at, offset)) return presentVertex(descriptor, language, attribute);
  }
  return undefined;
}
