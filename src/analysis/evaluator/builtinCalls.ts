import { builtins, ROUNDING, type Builtin } from '../../codec/builtins';
import { componentNames } from '../../codec/decode';
import type { Layout } from '../../codec/layout';
import { FLOAT, intType, U32 } from '../../syntax/scalarType';
import type { CallNode, NameNode } from '../../syntax/tree';
import { asScalar, lanesOf, sizeOf, vectorOf } from '../values/parts';
import { unknown, type Scalar, type Value } from '../values/value';
import { convert } from './convert';
import { decodeDouble, decodeWord } from './decoding';
import { encodeDouble, encodeLanes } from './encoding';
import type { Evaluation } from './evaluation';
import { lanewise } from './lanes';
import { dialectOf, layoutNamed, noteCall, roundingOf, type Packer } from './packing';
import { evidenceAt } from './roles';
import { assign } from './variables';

export interface FoundBuiltin {
  readonly builtin: Builtin;
  readonly layout: Layout;
  /** The language being read has it. */
  readonly native: boolean;
}

let byName: Map<string, Builtin[]> | undefined;

/** Engines define one language's names in another, so a shader may use any. A script may use GLSL's and WGSL's. */
export function findBuiltin(run: Evaluation, name: string): FoundBuiltin | undefined {
  if (!byName) {
    byName = new Map();
    for (const builtin of builtins())
      byName.set(builtin.name, [...(byName.get(builtin.name) ?? []), builtin]);
  }
  const named = byName.get(name);
  if (!named) return undefined;
  const dialect = dialectOf(run);
  const native = named.find(({ languages }) =>
    dialect ? languages.includes(dialect) : languages.includes('glsl') || languages.includes('wgsl'),
  );
  const builtin = native ?? (dialect && named[0]);
  return builtin && { builtin, layout: layoutNamed(builtin.layout), native: native !== undefined };
}

export function callBuiltin(
  run: Evaluation,
  { builtin, layout, native }: FoundBuiltin,
  node: CallNode,
  name: NameNode,
  args: readonly Value[],
): Value {
  const { direction, form, languages } = builtin;
  const rounding = native && run.language !== 'script' ? roundingOf(run) : ROUNDING[languages[0]];
  const packer: Packer = {
    name,
    node,
    layout,
    rounding,
    evidence: evidenceAt(run, 'builtin', name.name, name),
    wraps: form === 'wraps',
    vector: form === 'each' && args[0]?.kind === 'lanes',
  };
  if (builtin.name === 'asuint' && args.length === 3) {
    const halves = encodeDouble(run, { ...packer, layout: layoutNamed('float64') }, asScalar(args[0], node));
    halves.forEach((half, index) => assign(run, node.args[index + 1], half));
    return unknown(U32, node);
  }
  if (form === 'dot') {
    for (const argument of args) decodeWord(run, { ...packer, vector: true }, asScalar(argument, node));
    return unknown(intType(32, layout.id === 'sint4x8'), node);
  }
  const count = componentNames(layout).length;
  const first = args.at(0);
  const wanted = direction === 'encode' ? count : form === 'twoWords' ? 2 : 1;
  // A script's own version may take the components one by one.
  const spread = args.length === wanted && wanted > 1;
  if (
    !first ||
    (args.length > 1 && !spread) ||
    (!spread && form !== 'each' && sizeOf(first) !== 0 && sizeOf(first) !== wanted && sizeOf(first) !== 1)
  ) {
    noteCall(run, packer, direction, undefined, {});
    return unknown(direction === 'encode' ? U32 : FLOAT, node, 0);
  }
  const inputs = (): Scalar[] =>
    spread
      ? args.map((each) => asScalar(each, node))
      : wanted === 1
        ? [asScalar(first, node)]
        : lanesOf(first, wanted, node);
  const type = intType(
    layout.id === 'float16' && name.name === 'f32tof16' ? 32 : layout.width,
    builtin.signedWord ?? false,
  );
  if (form === 'twoWords') {
    return direction === 'encode'
      ? vectorOf(encodeDouble(run, packer, inputs()[0]))
      : decodeDouble(run, packer, ...(inputs() as [Scalar, Scalar]));
  }
  if (form !== 'each')
    return direction === 'encode'
      ? encodeLanes(run, packer, inputs(), type)
      : decodeWord(run, packer, inputs()[0]);
  return lanewise(run, [first], node, ([lane]) => {
    // HLSL's `as…` casts also go between integers, and between floats.
    const identity =
      name.name.startsWith('as') && lane.type.kind === (direction === 'encode' ? 'int' : 'float');
    if (identity || (direction === 'encode' && name.name.startsWith('as') && lane.runs))
      return direction === 'encode' ? convert(run, lane, type, node) : lane;
    return direction === 'encode'
      ? encodeLanes(run, packer, [lane], type)
      : asScalar(decodeWord(run, packer, lane), node);
  });
}
