import { groupBy } from '../../infer/graph';
import { roundUp } from '../../program/cfamily/placement';
import { placedIn } from '../../program/cfamily/topLevel';
import type { Expression, Statement } from '../../syntax/cfamily/tree';
import { nodesWithin } from '../../syntax/cfamily/walk';
import type { Span } from '../../syntax/language';
import { contains, textOf, type Site } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import type { DeclaredStruct } from '../declared';
import { recordsOf } from '../inModule';
import type { Attribute, Descriptor, ShaderSource } from './descriptor';
import { vertexFormat } from './formats';
import { groupsIn, type Entry, type Group } from './hostEntries';
import { bare, HostValues } from './hostValues';

// The vertex descriptors of Vulkan, Direct3D and WebGPU's C API.

const DESCRIBES =
  /VertexInput(?:Attribute|Binding)Desc|VK_VERTEX_INPUT_RATE|vertex_input_attribute|INPUT_ELEMENT_DESC|_INPUT_(?:CLASSIFICATION_)?PER_|WGPUVertex|StrideInBytes/;
const SHADER_PATH = /"([^"\n]*\.(?:vert|vs|glsl|hlsl|slang|fx|wgsl)(?:\.\w+)*)"/g;

/** A function, or a declaration outside any. */
interface Holder {
  readonly node: Statement;
  readonly values: HostValues;
  readonly groups: readonly Group[];
  /** What it sets as the stride of a Direct3D vertex buffer view. */
  readonly viewStrides: readonly Expression[];
}

interface Stride {
  readonly stride?: number;
  readonly struct?: DeclaredStruct;
}

function spanOf(site: Site): Span {
  const { start, end } = site.expansion ?? site;
  return { start, end };
}

function holdersIn(module: Module): Holder[] {
  const records = recordsOf(module)!;
  const { program, describer } = records;
  const units = module.outline.units.filter(({ start, end }) =>
    DESCRIBES.test(module.source.text.slice(start, end)),
  );
  return units.flatMap(
    (unit) =>
      module.withinLimits(() => {
        const placed = program.topsIn(unit).flatMap((top) => placedIn(program.lowering, top));
        return placed.flatMap(({ scope, node }): Holder[] => {
          if (
            (node.kind !== 'function' && node.kind !== 'variable') ||
            node.site.file !== module.source ||
            !DESCRIBES.test(textOf(node.site))
          )
            return [];
          const nodes = nodesWithin([node]);
          const local = records.writtenIn(unit).filter(({ span }) => contains(node.site, span));
          const declared = node.kind === 'function' ? [...node.parameters, ...nodes] : [];
          const values = new HostValues(
            scope,
            describer,
            declared,
            local.map((each) => each.declared),
          );
          const viewStrides = nodes.flatMap((each) =>
            each.kind === 'assign' && each.left.kind === 'member' && each.left.member.name === 'StrideInBytes'
              ? each.right
              : [],
          );
          return [{ node, values, groups: groupsIn(scope, [node]), viewStrides }];
        });
      }) ?? [],
  );
}

function slotOf(values: HostValues, entry: Entry): number | undefined {
  const slot = entry.get('binding') ?? entry.get('inputslot');
  return slot ? values.number(slot) : 0;
}

function inputOf(values: HostValues, entry: Entry): string | undefined {
  const semantic = entry.has('semanticname') ? bare(entry.get('semanticname')!) : undefined;
  if (!semantic) return values.number(entry.get('location') ?? entry.get('shaderlocation'))?.toString();
  const index = entry.has('semanticindex') ? values.number(entry.get('semanticindex')) : 0;
  return semantic.kind === 'string' && index !== undefined
    ? `${semantic.text.slice(1, -1).toUpperCase()}${index}`
    : undefined;
}

function attributesOf(values: HostValues, entries: readonly Entry[], isPartial: boolean): Attribute[] {
  let next = isPartial ? undefined : 0;
  return entries.map((entry) => {
    const written = entry.get('format')!;
    const named = bare(written);
    const format = named.kind === 'name' ? vertexFormat(named.name) : undefined;
    const at = entry.get('offset') ?? entry.get('alignedbyteoffset');
    const number = at ? values.number(at) : isPartial ? undefined : 0;
    const appends =
      at !== undefined &&
      (/APPEND_ALIGNED_ELEMENT/.test(textOf(at.site.expansion ?? at.site)) || number === 0xffffffff);
    const size = format?.shape.size;
    const offset = !appends
      ? number
      : size && next !== undefined
        ? roundUp(next, Math.min(4, size))
        : undefined;
    next = size && offset !== undefined ? offset + size : undefined;
    return {
      input: inputOf(values, entry),
      format,
      offset,
      member: at && values.memberAt(at),
      at: spanOf(written.site),
      offsetAt: at && !appends && !at.site.expansion ? spanOf(at.site) : undefined,
    };
  });
}

function strideFrom(values: HostValues, node: Expression): Stride {
  return { stride: values.number(node), struct: values.sizedStruct(node) };
}

/** The one stride that all of these give. */
function agreed(strides: readonly Stride[]): Stride {
  return strides.length &&
    strides.every(({ stride, struct }) => stride === strides[0].stride && struct === strides[0].struct)
    ? strides[0]
    : {};
}

function groupsOf({ groups }: Holder, kind: Group['kind']): Group[] {
  return groups.filter((group) => group.kind === kind);
}

/** The stride of a slot, from the bindings beside its attributes, or else from the only ones in the file. */
function strideOf(holders: readonly Holder[], holder: Holder, group: Group, slot: number): Stride {
  const isAlone = holders.flatMap((each) => groupsOf(each, 'attributes')).length === 1;
  if (group.entries[0].has('semanticname')) {
    const isOneBuffer = isAlone && group.entries.every((entry) => slotOf(holder.values, entry) === slot);
    return agreed(
      isOneBuffer
        ? holders.flatMap(({ values, viewStrides }) => viewStrides.map((node) => strideFrom(values, node)))
        : [],
    );
  }
  const stridesIn = ({ values }: Holder, groups: readonly Group[]): Stride[] =>
    groups
      .flatMap(({ entries }) => entries)
      .filter((entry) => (slotOf(values, entry) ?? slot) === slot)
      .map((entry) => strideFrom(values, entry.get('stride') ?? entry.get('arraystride')!));
  const [attributes, bindings] = [groupsOf(holder, 'attributes'), groupsOf(holder, 'bindings')];
  if (bindings.length === attributes.length)
    return agreed(stridesIn(holder, [bindings[attributes.indexOf(group)]]));
  // One function may go on to change a stride for its next pipeline.
  const changes = /\bstride\s*=/.test(textOf(holder.node.site)) && attributes.length > 1;
  if (bindings.length) return changes ? {} : agreed(stridesIn(holder, bindings));
  return agreed(isAlone ? holders.flatMap((each) => stridesIn(each, groupsOf(each, 'bindings'))) : []);
}

function shadersNamedIn(text: string): ShaderSource[] {
  return Array.from(text.matchAll(SHADER_PATH), ([, path]) => ({ path }));
}

export function nativeDescriptors(module: Module): Descriptor[] {
  const { text } = module.source;
  if (!DESCRIBES.test(text)) return [];
  const holders = holdersIn(module);
  return holders.flatMap((holder) =>
    groupsOf(holder, 'attributes').flatMap((group) => {
      const { values, node } = holder;
      const { entries, isPartial = false } = group;
      if (entries.some((entry) => slotOf(values, entry) === undefined)) return [];
      const slots = groupBy(entries, (entry) => slotOf(values, entry));
      const api = entries[0].has('semanticname')
        ? 'Direct3D'
        : entries[0].has('shaderlocation')
          ? 'WebGPU'
          : 'Vulkan';
      const inputs = entries.map((entry) => inputOf(values, entry));
      const nearby = shadersNamedIn(textOf(node.site));
      const isPiece =
        isPartial &&
        groupsOf(holder, 'attributes').some((other) => other !== group && other.name === group.name);
      const descriptors = slots.map((own, index): Descriptor => {
        const slot = slotOf(values, own[0])!;
        const attributes = attributesOf(values, own, isPartial);
        const whole = spanOf(group.site);
        const name = group.name ?? 'vertex';
        return {
          api,
          name: slots.length > 1 ? `${name}, slot ${slot}` : name,
          at: index ? attributes[0].at : group.name ? whole : { ...whole, end: whole.start + 1 },
          ...strideOf(holders, holder, group, slot),
          attributes,
          isPiece,
          allInputs: isPartial || inputs.includes(undefined) ? undefined : (inputs as string[]),
          shaders: nearby.length ? nearby : shadersNamedIn(text),
        };
      });
      return descriptors.filter(({ attributes }) => attributes.some(({ offset }) => offset !== undefined));
    }),
  );
}
