import { ANY, intType, type ScalarType } from '../../syntax/scalarType';
import type { CallNode, NameNode } from '../../syntax/tree';
import type { NumericType } from '../../syntax/typeNames';
import { asScalar, lanesOf, sizeOf, vectorOf } from '../values/parts';
import { unknown, type Scalar, type Value } from '../values/value';
import { concrete, convert } from './convert';
import { decodeDouble, decodeWord } from './decoding';
import { encodeDouble, encodeLanes } from './encoding';
import type { Evaluation } from './evaluation';
import { lanewise } from './lanes';
import { layoutNamed, roundingOf, type Packer } from './packing';
import { evidenceAt, markUse } from './roles';
import { coerce, isNumeric, resolveType } from './types';

/** The layout of `count` lanes of a type, side by side. */
function lanesLayout({ kind, width, signed }: ScalarType, count: number): string {
  const prefix = kind === 'float' ? 'float' : signed ? 'sint' : 'uint';
  if (kind === 'float' && count === 1) return `float${width}`;
  if (width === 16 || (width === 8 && count === 4))
    return `${kind === 'float' ? 'half' : prefix}${count}x${width}`;
  return ['x', 'y', 'z', 'w']
    .slice(0, count)
    .map((name) => `${name}:${prefix}${width}`)
    .join(' ');
}

function packerFor(run: Evaluation, node: CallNode, name: NameNode, layout: string): Packer {
  return {
    name,
    node,
    layout: layoutNamed(layout),
    rounding: roundingOf(run),
    evidence: evidenceAt(run, 'builtin', name.name, name),
    wraps: true,
  };
}

function reinterpret(
  run: Evaluation,
  node: CallNode,
  name: NameNode,
  value: Value,
  target: NumericType,
): Value {
  const vector = target.size > 1 && sizeOf(value) === target.size;
  const packer = (layout: string): Packer => ({ ...packerFor(run, node, name, layout), vector });
  const [sample] = lanesOf(value, 1, node);
  const { scalar, size } = target;
  // Only `bitcast<u32>` takes an abstract integer as it is.
  const direct = scalar.kind === 'int' && !scalar.signed && size === 1;
  const from = !sample.type.abstract
    ? sample.type
    : direct && sample.type.kind === 'int'
      ? scalar
      : concrete(sample.type);
  const count = sizeOf(value) || (from === ANY && scalar.width < 32 ? 1 : size);
  const bits = scalar.width * size;
  const settled = (lane: Scalar): Scalar => (lane.type.abstract ? convert(run, lane, from, node) : lane);
  if (count === size) {
    return lanewise(run, [value], node, ([given]) => {
      const lane = settled(given);
      const float =
        lane.type.kind === 'float' ||
        (lane.type === ANY && scalar.kind === 'int' && !scalar.signed && !lane.runs);
      if (float && scalar.kind === 'float') return lane;
      if (float) return encodeLanes(run, packer(`float${Math.max(16, scalar.width)}`), [lane], scalar);
      if (scalar.kind === 'float')
        return asScalar(decodeWord(run, packer(`float${scalar.width}`), lane), node);
      markUse(run, lane, 'cast to another integer type');
      return convert(run, lane, scalar, node);
    });
  }
  if (bits > 64 || bits < 16 || (from.width * count !== bits && from !== ANY) || size === 3 || count === 3)
    return unknown(scalar, node, size);
  const lanes = lanesOf(value, count, node).map(settled);
  if (count === 2 && bits === 64 && scalar.kind === 'float' && size === 1)
    return decodeDouble(run, packer('float64'), lanes[0], lanes[1]);
  if (count === 1 && from.kind === 'float' && bits === 64 && size === 2 && scalar.kind === 'int')
    return vectorOf(encodeDouble(run, packer('float64'), lanes[0]));
  if (count === 1 && from.kind !== 'float')
    return decodeWord(run, packer(lanesLayout(scalar, size)), lanes[0]);
  if (size === 1 && scalar.kind === 'int' && from !== ANY)
    return encodeLanes(run, packer(lanesLayout(from, count)), lanes, scalar);
  return unknown(scalar, node, size);
}

/** Casts whose layout follows from the types involved. Undefined for any other name. */
export function callCast(
  run: Evaluation,
  node: CallNode,
  name: NameNode,
  args: readonly Value[],
): Value | undefined {
  if (args.length !== 1) return undefined;
  const typeName = { words: node.typeArguments, array: false };
  if (name.name === 'static_cast') {
    const numeric = isNumeric(resolveType(run, typeName));
    return numeric ? coerce(run, args[0], typeName, node) : unknown(ANY, node);
  }
  if (!/^(?:bit_?cast|as_type|reinterpret|(?:un)?pack(?:8|16|32|64))$/.test(name.name)) return undefined;
  if (/^bfloat(?:16_t)?$/.test(typeName.words[0]))
    return decodeWord(run, packerFor(run, node, name, 'bfloat16'), asScalar(args[0], node));
  const target = resolveType(run, typeName);
  if (isNumeric(target)) return reinterpret(run, node, name, args[0], target);
  if (run.language !== 'glsl' || !name.name.includes('pack') || run.module.globals.variable(name.name))
    return undefined;
  // In `packN`, N is the width of the result. In `unpackN` it is the width of a component.
  const width = Number(name.name.replace(/\D+/, ''));
  const { type } = lanesOf(args[0], 1, node)[0];
  const size = name.name.startsWith('un') ? type.width / width : 1;
  return size >= 1 && size <= 4 && type.kind !== 'float'
    ? reinterpret(run, node, name, args[0], { scalar: intType(width, type.signed), size })
    : undefined;
}
