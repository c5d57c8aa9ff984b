import type { Span } from '../../syntax/language';
import { bare, type Node } from '../../syntax/script/node';
import type { ShaderSource } from '../vertex/descriptor';
import { callOf, type ScriptCode } from './code';
import { everySource, pipelineSources } from './pipelines';
import { countOf, elementNamed, numberOf, viewOf, type Element, type View } from './views';

// The buffers that a script binds to a WebGPU shader, and what it writes into them.

/** Numbers that a script puts side by side, at an offset from the start of a binding. */
export interface Write<At = Span> {
  readonly offset: number;
  /** In bytes. Absent if only its start is known. */
  readonly length?: number;
  readonly element?: Element;
  /** For each number that is written out: whether it is a literal, and whether that is zero. */
  readonly values?: readonly ('zero' | 'literal' | 'computed')[];
  /** It copies memory that other writes may have filled, in any types. */
  readonly isCopy?: boolean;
  readonly at: At;
}

export interface BoundBuffer<At = Span> {
  readonly group?: number;
  readonly binding: number;
  /** Where the buffer's usage allows only one. */
  readonly kind?: 'constant' | 'structured';
  /** The bytes that are bound. */
  readonly size?: number;
  /** The size is written as arithmetic on literals, which a fix can replace. */
  readonly isLiteral: boolean;
  /** What gives that size. */
  readonly at: At;
  readonly writes: readonly Write<At>[];
  readonly shaders: readonly ShaderSource[];
}

function spanOf({ start, end }: Node): Span {
  return { start, end };
}

function valueOf(written: Node): 'zero' | 'literal' | 'computed' {
  const { text } = bare(written);
  return /^-?[\d.]+$/.test(text) ? (Number(text) ? 'literal' : 'zero') : 'computed';
}

/** What a script stores at constant places in some memory. */
function storesInto(code: ScriptCode, memory: Node): Write[] {
  const viewIn = (node: Node | undefined): View | undefined => {
    const view = viewOf(code, node);
    return view?.memory === memory ? view : undefined;
  };
  const store = (
    node: Node,
    view: View,
    index: number | undefined,
    count: number | undefined,
    values?: readonly Node[],
  ): Write[] => {
    const { element, offset } = view;
    if (index === undefined || !element) return [];
    return [
      {
        offset: offset + index * element.size,
        length: count && count * element.size,
        element,
        values: values?.map(valueOf),
        at: spanOf(node),
      },
    ];
  };
  return code.everyNode().flatMap((node): Write[] => {
    if (node.kind === 'AssignmentExpression') {
      const [target, value] = node.expressions;
      const view = value && target.child('[') ? viewIn(target.expressions[0]) : undefined;
      return view ? store(target, view, numberOf(code, target.expressions.at(1)), 1, [value]) : [];
    }
    const call = callOf(node);
    const [first, second] = call?.args ?? [];
    if (!call || !first) return [];
    if (node === memory) {
      const view = viewOf(code, node);
      return view?.items ? store(node, view, 0, view.items.length, view.items) : [];
    }
    const view = call.name.startsWith('set') ? viewIn(call.object) : undefined;
    if (!view) return [];
    if (call.name === 'set')
      return store(node, view, numberOf(code, second, 0), countOf(code, first), code.items(first));
    const offset = numberOf(code, first);
    return offset === undefined || !second
      ? []
      : store(node, { ...view, offset: view.offset + offset, element: elementNamed(call.name) }, 0, 1, [
          second,
        ]);
  });
}

function shifted(writes: readonly Write[], by: number): Write[] {
  return writes.map((write) => ({ ...write, offset: write.offset + by }));
}

/** What reaches a buffer through `writeBuffer`, or through its mapped memory. */
function writesTo(code: ScriptCode, buffer: Node): Write[] {
  const isBuffer = (node: Node | undefined): boolean => node !== undefined && code.resolve(node) === buffer;
  const copied = code
    .calls('writeBuffer')
    .flatMap(({ node, args: [target, at, data, from, count] }): Write[] => {
      const offset = isBuffer(target) && data ? numberOf(code, at) : undefined;
      if (offset === undefined) return [];
      const view = viewOf(code, data);
      const unit = view?.element?.size ?? 1;
      const skipped =
        from && code.resolve(from).text.endsWith('.byteOffset') ? undefined : numberOf(code, from, 0);
      if (!view || skipped === undefined) return [{ offset, isCopy: true, at: spanOf(node) }];
      const start = view.offset + skipped * unit;
      const length = count ? (numberOf(code, count) ?? NaN) * unit : (view.length ?? NaN) - skipped * unit;
      const stores = storesInto(code, view.memory).filter(
        (each) => each.offset >= start && !(each.offset >= start + length),
      );
      const isWhole = stores.some((each) => each.offset === start && each.length === length);
      const copy = {
        offset,
        length: Number.isNaN(length) ? undefined : length,
        isCopy: true,
        at: spanOf(node),
      };
      return [...shifted(stores, offset - start), ...(isWhole ? [] : [copy])];
    });
  const mapped = code.calls('getMappedRange').flatMap(({ node, object, args }) => {
    const offset = isBuffer(object) ? numberOf(code, args.at(0), 0) : undefined;
    return offset === undefined ? [] : shifted(storesInto(code, node), offset);
  });
  return [...copied, ...mapped];
}

function kindOf(usage: string): BoundBuffer['kind'] {
  const [isUniform, isStorage] = [/\bUNIFORM\b/.test(usage), /\bSTORAGE\b/.test(usage)];
  return isUniform === isStorage ? undefined : isUniform ? 'constant' : 'structured';
}

export function boundBuffers(code: ScriptCode): BoundBuffer[] {
  return code.calls('createBindGroup').flatMap(({ node, args: [descriptor] }) => {
    const written = code.property(descriptor, 'layout');
    const layout = callOf(written && code.resolve(written));
    const derived = layout?.name === 'getBindGroupLayout' ? layout : undefined;
    const set = code
      .calls('setBindGroup')
      .filter(({ args }) => args.length > 1 && code.resolve(args[1]) === node);
    const groups = new Set((derived ? [derived] : set).map(({ args }) => numberOf(code, args.at(0))));
    const shaders = pipelineSources(code, derived?.object) ?? everySource(code);
    return (code.items(code.property(descriptor, 'entries')) ?? []).flatMap((entry): BoundBuffer[] => {
      const resource = code.property(entry, 'resource');
      const named = code.property(resource, 'buffer') ?? resource;
      const binding = numberOf(code, code.property(entry, 'binding'));
      const start = numberOf(code, code.property(resource, 'offset'), 0);
      if (!named || binding === undefined || start === undefined) return [];
      const buffer = code.resolve(named);
      const made = callOf(buffer);
      if (!made) return [];
      const options = made.name === 'createBuffer' ? made.args.at(0) : undefined;
      const limit = code.property(resource, 'size');
      const sized = limit ?? code.property(options, 'size');
      const size = numberOf(code, sized);
      const end = limit && size !== undefined ? start + size : Infinity;
      const writes = writesTo(code, buffer).filter(({ offset }) => offset >= start && offset < end);
      return [
        {
          group: groups.size === 1 ? [...groups][0] : undefined,
          binding,
          kind: kindOf(code.property(options, 'usage')?.text ?? ''),
          size: size === undefined || limit ? size : size - start,
          isLiteral: sized !== undefined && !start && /^[\d\s()*+-]+$/.test(sized.text),
          at: spanOf(sized ?? named),
          writes: shifted(writes, -start),
          shaders,
        },
      ];
    });
  });
}
