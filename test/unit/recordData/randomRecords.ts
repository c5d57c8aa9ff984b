import fc from 'fast-check';
import type { RecordShape, ScalarShape, Shape } from '../../../src/codec/record';
import { layoutOf, SEED } from '../codec/samples';

const NAMES = [
  'pos',
  'class',
  'new',
  'value',
  'data',
  '_pad0',
  'Inner',
  'view',
  'größe',
  'a b',
  'std',
  'near',
];
const SCALARS: [ScalarShape['scalar'], number, string?][] = [
  ['float', 4],
  ['float', 4],
  ['float', 2],
  ['float', 8],
  ['uint', 4],
  ['sint', 4],
  ['uint', 1],
  ['sint', 2],
  ['uint', 8],
  ['sint', 8],
  ['bool', 4],
  ['bool', 1],
  ['uint', 4, 'unorm4x8'],
  ['uint', 4, 'half2x16'],
  ['uint', 4, 'rgb10a2unorm'],
  ['uint', 4, 'rg11b10ufloat'],
  ['uint', 4, 'rgb9e5ufloat'],
  ['uint', 4, '_:3 kind:uint2 enum(A, B) delta:sint7 _:4 marks:uint3 flags(P, Q) w:unorm9*2-1'],
  ['uint', 2, 'low:uint3 high:sint9'],
  ['uint', 2, 'u:unorm16'],
  ['uint', 3, 'a:uint20 b:uint4'],
  ['uint', 8, 'id:uint40 depth:unorm24'],
];

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** A shape, what it is aligned to, and where its last number ends. */
type Built = { shape: Shape; alignment: number; end: number };

/** Records with the odd cases of every rule: gaps, padded strides, members in a tail's padding, and no alignment. */
export function randomRecords(count: number): RecordShape[] {
  const draws = fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED, numRuns: count * 300 });
  let next = 0;
  const below = (limit: number) => draws[next++ % draws.length] % limit;

  function scalar(kinds = SCALARS.length): Built & { shape: ScalarShape } {
    const [kind, size, text] = SCALARS[below(kinds)];
    const shape = { kind: 'scalar', scalar: kind, size, ...(text && { layout: layoutOf(text) }) } as const;
    return { shape, alignment: size === 3 ? 1 : size, end: size };
  }

  function strideFor({ end, alignment }: Built): number {
    return roundUp(end, below(2) ? 16 : alignment);
  }

  function array(depth: number, length: number | undefined): Built {
    const element = any(depth + 1);
    const stride = Math.max(strideFor(element), element.shape.kind === 'record' ? element.shape.size : 0);
    const shape = {
      kind: 'array',
      element: element.shape,
      count: length,
      stride,
      size: (length ?? 0) * stride,
    } as const;
    return { shape, alignment: element.alignment, end: length ? (length - 1) * stride + element.end : 0 };
  }

  function any(depth: number): Built {
    const choice = below(depth > 2 ? 7 : 10);
    if (choice < 4) return scalar();
    if (choice < 6) {
      const { shape: lane, alignment } = scalar();
      const lanes = Array.from({ length: 2 + below(3) }, () => lane);
      if (lane.size === 4 && lane.scalar === 'uint' && below(2))
        lanes[1] = { ...lane, layout: layoutOf('snorm4x8') };
      const size = lanes.length * lane.size;
      return { shape: { kind: 'vector', lanes, size }, alignment, end: size };
    }
    if (choice === 6) {
      const { shape: element, alignment } = scalar(4);
      const [rows, columns, rowMajor] = [1 + below(4), 2 + below(3), below(2) === 1];
      const [vectors, length] = rowMajor ? [rows, columns * element.size] : [columns, rows * element.size];
      const stride = strideFor({ shape: element, alignment, end: length });
      const shape = {
        kind: 'matrix',
        element,
        rows,
        columns,
        rowMajor,
        stride,
        size: vectors * stride,
      } as const;
      return { shape, alignment, end: (vectors - 1) * stride + length };
    }
    return choice < 9 ? array(depth, 1 + below(3)) : record('Inner', depth + 1);
  }

  function record(name: string, depth: number): Built & { shape: RecordShape } {
    const isTight = below(8) === 0;
    const parts = Array.from({ length: 1 + below(5) }, () => any(depth));
    if (depth === 0 && below(5) === 0) parts.push(array(depth, undefined));
    const first = below(NAMES.length);
    let [end, alignment] = [0, 1];
    const members = parts.map((part, index) => {
      const own = isTight ? 1 : part.alignment;
      const offset = roundUp(end, below(4) ? own : 16);
      end = offset + part.end;
      alignment = Math.max(alignment, own);
      return { name: NAMES[(first + index) % NAMES.length], offset, shape: part.shape, typeName: '' };
    });
    const size = roundUp(end, below(2) ? alignment : 16);
    return { shape: { kind: 'record', name, size, stride: size, alignment, members }, alignment, end };
  }

  return Array.from({ length: count }, (_, index) => record(`Sample${index}`, 0).shape);
}
