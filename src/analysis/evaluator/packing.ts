import { builtins, ROUNDING, type Builtin, type BuiltinLanguage } from '../../codec/builtins';
import { componentNames, decode } from '../../codec/decode';
import { encode } from '../../codec/encode';
import type { Field, Layout, Rounding } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import { DOUBLE, FLOAT, I32, intType, U32, type ScalarType } from '../../syntax/scalarType';
import type { CallNode, Expression, NameNode } from '../../syntax/tree';
import { checkClamped, checkHalfRange, checkSwappedWords } from '../faults/constants';
import { noteFormatRead } from '../faults/formats';
import { checkFiniteConstant } from '../faults/wgsl';
import { checkWordAsFloat } from '../faults/wordInFloat';
import type { Evidence } from '../findings';
import { dataRuns, endOf, maskRuns, onesOf, runOf, setBits, shiftRuns } from '../values/bits';
import type { Reading } from '../values/origin';
import { asScalar, lanesOf, sizeOf, vectorOf } from '../values/parts';
import { constant, isInteger, unknown, type Run, type Scalar, type Value } from '../values/value';
import { noteCellRead } from './cells';
import { convert } from './convert';
import type { Evaluation } from './evaluation';
import { lanewise } from './expressions';
import { evidenceAt, markRead, place, windowOf } from './roles';
import { noteSiblings, noteSlice } from './slices';
import { assign } from './variables';

/** One use of a built-in, a cast or a view that packs or unpacks. */
export interface Packer {
  readonly name: NameNode;
  readonly node: Expression;
  readonly layout: Layout;
  readonly rounding: Rounding;
  readonly evidence: Evidence;
  readonly wraps?: boolean;
  /** It converts a vector lane by lane, so no one word is the call's result. */
  readonly vector?: boolean;
}

export interface FoundBuiltin {
  readonly builtin: Builtin;
  readonly layout: Layout;
  /** The language being read has it. */
  readonly native: boolean;
}

let byName: Map<string, Builtin[]> | undefined;
const layouts = new Map<string, Layout>();

export function layoutNamed(text: string): Layout {
  if (!layouts.has(text)) layouts.set(text, (parseLayout(text) as { layouts: Layout[] }).layouts[0]);
  return layouts.get(text)!;
}

function dialectOf({ language }: Evaluation): BuiltinLanguage | undefined {
  return language === 'script' ? undefined : language === 'cpp' ? 'glm' : language;
}

export function roundingOf(run: Evaluation): Rounding {
  return ROUNDING[dialectOf(run) ?? 'glsl'];
}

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

/** Gives the call's name its hover: the result for constant arguments, and the layout otherwise. */
function noteCall(
  run: Evaluation,
  packer: Packer,
  direction: Builtin['direction'],
  word: Scalar | undefined,
  reading: Partial<Reading>,
): void {
  const { name, layout, evidence } = packer;
  if (word)
    Object.assign(place(run, word, name, packer.vector ? 'join' : 'call'), {
      bitwise: true,
      readings: [{ layout, evidence, ...reading }],
    });
  if ((!word || packer.vector) && run.general && evidence.kind === 'builtin') {
    run.module.notes.push({
      role: 'builtin',
      start: name.start,
      end: name.end,
      language: run.language,
      name: name.name,
      direction,
      layout,
    });
  }
}

function componentType(field: Field | undefined, layout: Layout): ScalarType {
  if (!layout.step && (field?.kind === 'uint' || field?.kind === 'sint'))
    return field.kind === 'uint' ? U32 : I32;
  return field?.width === 64 ? DOUBLE : FLOAT;
}

/** A field that a built-in reads from a word which was shifted, or which is wider than it reads, is a slice. */
function sliceField(
  run: Evaluation,
  word: Scalar,
  field: Field,
  lane: Scalar,
  { node, layout }: Packer,
): void {
  const argument = node.kind === 'call' ? node.args[0] : node;
  const byHand = word.window !== undefined || layout.width < word.type.width;
  if (!byHand && lane.type.kind !== 'int') return;
  const window = shiftRuns(maskRuns(windowOf(run, word, argument), [field], 65), -field.offset, 64);
  const [piece] = dataRuns(window);
  if (!piece) return;
  // An unsigned small float is the top of a half without its sign.
  const small =
    field.kind === 'float' &&
    field.width === 16 &&
    endOf(piece) === 15 &&
    (piece.width === 10 || piece.width === 11);
  if (piece.width !== field.width && !small) return void lane.with({ input: word });
  lane.window = [{ ...piece, offset: 0, open: false }];
  if (word.slice) word.slice.spent = true;
  const slice = noteSlice(run, lane, unknown(word.type, node), node, word.slice?.shifted ?? piece.from > 0);
  lane.window = undefined;
  if (!slice) return;
  slice.builtin = !byHand;
  slice.signed = field.kind === 'sint';
  if (lane.type.kind !== 'int') slice.field = small ? layoutNamed(`x:ufloat${piece.width}`).fields[0] : field;
  if (word.traits.lastMask) word.traits.lastMask.outcome.slice = slice;
}

export function decodeWord(run: Evaluation, packer: Packer, given: Scalar): Value {
  const { layout, evidence, node } = packer;
  const word =
    given.type.abstract || given.type.kind === 'bool'
      ? convert(
          run,
          given,
          run.language === 'script' && given.min < 0 ? I32 : intType(Math.max(32, layout.width), false),
          node,
        )
      : given;
  if (word.type.kind === 'float') return unknown(FLOAT, node, 0);
  markRead(run, word, { layout, evidence });
  noteCellRead(run, word, { layout, evidence });
  const mask = word.traits.lastMask;
  if (mask && !mask.shift && layout.width === word.type.width) mask.outcome.layout ??= layout;
  const values = isInteger(word) ? decode(layout, BigInt.asUintN(layout.width, word.known)) : undefined;
  noteCall(run, packer, 'decode', values && Object.assign(word.copy(), { origin: undefined }), {});
  if (values) checkFiniteConstant(run, packer, word, values);
  else if (layout.id === 'float32') checkWordAsFloat(run, word, node);
  const doubt = noteFormatRead(run, word, layout, node);
  const items = componentNames(layout).map((_, index) => {
    const field = layout.step ? undefined : layout.fields[index];
    const type = componentType(field, layout);
    const lane = values
      ? constant(type.kind === 'int' ? BigInt(values[index]) : values[index], type, node)
      : unknown(type, node, layout.fields.length === 1 ? word.size : 1);
    if (field) sliceField(run, word, field, lane, packer);
    if (values) place(run, lane.with({ runtime: word.traits.runtime }), node, 'join').bitwise = true;
    return lane;
  });
  return items.length === 1 ? items[0] : noteSiblings(run, { ...vectorOf(items), doubt }, node);
}

export function decodeDouble(run: Evaluation, packer: Packer, low: Scalar, high: Scalar): Scalar {
  const { layout, evidence, node } = packer;
  const word =
    isInteger(low) && isInteger(high)
      ? (BigInt.asUintN(32, high.known) << 32n) | BigInt.asUintN(32, low.known)
      : undefined;
  checkSwappedWords(run, low, high, word, node);
  noteCall(
    run,
    packer,
    'decode',
    word === undefined ? undefined : constant(word, intType(64, false), node),
    {},
  );
  if (word === undefined) return unknown(DOUBLE, node);
  markRead(run, low, { layout, evidence, word, half: 'low' });
  markRead(run, high, { layout, evidence, word, half: 'high' });
  const result = constant(decode(layout, word)[0], DOUBLE, node);
  place(run, result, node, 'join').bitwise = true;
  return result;
}

/** The order in which a swizzled vector's channels are stored, as in `packUnorm4x8(c.bgra)`. */
function storedLayout(layout: Layout, lanes: readonly Scalar[]): Layout {
  const order = lanes.map(({ traits }) =>
    traits.parent === lanes[0].traits.parent ? 'rgba'.indexOf(traits.key ?? '?') : -1,
  );
  const reordered =
    order.some((channel, index) => channel !== index) &&
    [...order].sort((a, b) => a - b).every((channel, index) => channel === index);
  return reordered
    ? {
        width: layout.width,
        fields: layout.fields.map((_, channel) => ({
          ...layout.fields[order.indexOf(channel)],
          name: 'rgba'[channel],
        })),
      }
    : layout;
}

export function encodeLanes(
  run: Evaluation,
  packer: Packer,
  given: readonly Scalar[],
  type: ScalarType,
): Scalar {
  const { layout, rounding, node, wraps } = packer;
  const lanes = given.map((lane, index) =>
    layout.fields[index]?.kind.endsWith('int') && !layout.step
      ? lane
      : convert(run, lane, layout.width === 64 && given.length === 1 ? DOUBLE : FLOAT, node),
  );
  checkClamped(run, packer, lanes);
  lanes.forEach(
    (lane, index) =>
      layout.fields[index]?.kind === 'float' &&
      layout.fields[index].width === 16 &&
      checkHalfRange(run, lane, node),
  );
  const values = lanes.map(({ known }, index) => {
    const field = layout.fields[index];
    return wraps && typeof known === 'bigint'
      ? Number((field.kind === 'sint' ? BigInt.asIntN : BigInt.asUintN)(field.width, known))
      : Number(known ?? 0);
  });
  const ones = encode(layout, values, rounding);
  const word = unknown(type, node, given.length === 1 ? given[0].size : 1);
  word.with({ packed: storedLayout(layout, lanes), runtime: lanes.some((lane) => lane.traits.runtime) });
  if (lanes.every((lane) => lane.known !== undefined)) {
    setBits(word, [], ones);
    noteCall(run, packer, 'encode', word, { input: { values, rounding } });
    return word;
  }
  noteCall(run, packer, 'encode', undefined, {});
  if (layout.step) return word;
  if (layout.fields.length === 1) {
    word.with({ field: layout.fields[0], input: lanes[0] });
    return layout.width < type.width ? Object.assign(word, { min: 0, max: 2 ** layout.width - 1 }) : word;
  }
  const runs = layout.fields.flatMap((field, index): Run[] => {
    if (lanes[index].known !== undefined) return [];
    const code = unknown(U32, node).with({ field, input: lanes[index] });
    return [{ ...runOf(code, field.width, false, node), offset: field.offset }];
  });
  return setBits(
    word,
    runs.sort((a, b) => a.offset - b.offset),
    ones,
  );
}

export function encodeDouble(run: Evaluation, packer: Packer, value: Scalar): Scalar[] {
  const word = encodeLanes(run, packer, [value], intType(64, false));
  return (['low', 'high'] as const).map((half, index) => {
    const part = isInteger(word)
      ? constant(BigInt.asUintN(32, onesOf(word) >> BigInt(32 * index)), U32, packer.node)
      : unknown(U32, packer.node);
    return part.with({ half });
  });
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
