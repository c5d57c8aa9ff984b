import { ANY } from '../../syntax/scalarType';
import type { Expression } from '../../syntax/tree';
import { endOf, onesOf, possibleBits, runOf, runsOf, setBits, stretchesOf } from './bits';
import { joinOrigins, type Origin } from './origin';
import { eachScalar, isInteger, unknown, type Run, type Scalar, type Value } from './value';

/** The same value with nothing known of it but its type and where it may have come from. */
export function loosen(value: Value): Value {
  if (value.kind === 'lanes') return { ...value, items: value.items.map(loosen), anyItem: undefined };
  if (value.kind !== 'scalar') return value;
  const loose = unknown(value.type, value.node, value.size);
  loose.origin = value.origin;
  const { shape, cell, packed } = value.traits;
  return shape || cell || packed ? loose.with({ shape, cell, packed }) : loose;
}

function grewFrom(grown: Scalar, base: Scalar): boolean {
  let step: Scalar | undefined = grown;
  while (step && step.identity !== base.identity) step = step.traits.base;
  return step !== undefined;
}

/** Bits that are set on one path only become a field of their own, such as a flag. */
function optionalRuns(bits: bigint, from: Scalar, node: Expression): Run[] {
  const source = unknown(from.type, node);
  source.name = from.traits.flag;
  return stretchesOf(bits).map(({ offset, width }) => ({ ...runOf(source, width, false, node), offset }));
}

function joinBits(a: Scalar, b: Scalar, joined: Scalar, node: Expression): void {
  const grown = grewFrom(a, b) || b.known === 0n ? a : grewFrom(b, a) || a.known === 0n ? b : undefined;
  const ones = onesOf(a) & onesOf(b);
  if (isInteger(a) && isInteger(b) && a.known >= 0n && b.known >= 0n) {
    const differing = possibleBits(a) ^ possibleBits(b);
    if (stretchesOf(differing).length === 1)
      setBits(joined, optionalRuns(differing, grown ?? joined, node), ones);
  } else if (grown?.runs) {
    const optional = optionalRuns(grown.ones & ~ones, grown, node);
    const runs = [...runsOf(grown), ...optional].sort((x, y) => x.offset - y.offset);
    if (runs.some((run, index) => index > 0 && endOf(runs[index - 1]) > run.offset)) return;
    joined.word = grown.word;
    if (grown.word) grown.word.value = joined;
    setBits(joined.with({ assumed: grown.traits.assumed, base: grown === a ? b : a }), runs, ones);
  }
}

/** `x > 127 ? x - 256 : x` extends a sign. */
function joinSign(plain: Scalar, lowered: Scalar, joined: Scalar): void {
  const slice = plain.slice;
  if (
    !slice ||
    slice !== lowered.slice ||
    (plain.linear?.bias ?? 0) !== 0 ||
    (plain.linear?.scale ?? 1) !== 1
  )
    return;
  if (lowered.linear?.scale !== 1 || lowered.linear.bias !== -(2 ** slice.width)) return;
  slice.signed = true;
  slice.settled = undefined;
  joined.slice = slice;
  slice.latest = joined;
}

function joinScalars(a: Scalar, b: Scalar, node: Expression): Scalar {
  const same = a.known !== undefined && a.known === b.known;
  const type =
    a.type === b.type || (b.type.abstract && a.type.kind === b.type.kind)
      ? a.type
      : a.type.abstract
        ? b.type
        : ANY;
  const joined = same
    ? a.copy(node).with({ runtime: true })
    : unknown(type, node, a.size === b.size ? a.size : 0);
  joined.origin = joinOrigins([a.origin, b.origin]);
  if (same) return joined;
  const { shape, packed } = a.traits;
  if (shape && shape.words.join() === b.traits.shape?.words.join()) joined.with({ shape });
  if (packed && packed === b.traits.packed) joined.with({ packed });
  const bound = [a, b].find(({ known }) => typeof known === 'number' && Math.abs(known) > 65504);
  if (bound) joined.with({ bound });
  // A condition often repairs a negative or oversized value, so only a lower bound is kept.
  if (a.min >= 0 && b.min >= 0) joined.min = 0;
  if (a.type.kind !== 'float' && b.type.kind !== 'float' && a.type.width === b.type.width)
    joinBits(a, b, joined, node);
  joinSign(a, b, joined);
  joinSign(b, a, joined);
  return joined;
}

/** One of `values`, not known which. Only where they came from is kept. */
export function anyOf(values: readonly Value[], node: Expression): Value {
  const first = values.at(0);
  if (
    first?.kind === 'lanes' &&
    values.every((value) => value.kind === 'lanes' && value.items.length === first.items.length)
  ) {
    const items = first.items.map((_, index) =>
      anyOf(
        values.map((value) => (value as typeof first).items[index]),
        node,
      ),
    );
    return { ...first, items, anyItem: undefined };
  }
  const origins: (Origin | undefined)[] = [];
  for (const value of values) eachScalar(value, (scalar) => origins.push(scalar.origin));
  const scalar =
    first?.kind === 'scalar' &&
    !first.type.abstract &&
    values.every((value) => value.kind === 'scalar' && value.type === first.type);
  const any = scalar ? unknown(first.type, node, first.size) : unknown(ANY, node);
  any.origin = joinOrigins(origins);
  return any;
}

/** The value after two paths meet. */
export function join(a: Value, b: Value, node: Expression): Value {
  if (a === b) return a;
  if (a.kind === 'scalar' && b.kind === 'scalar') return joinScalars(a, b, node);
  if (a.kind === 'closure' && b.kind === 'closure')
    return { ...a, others: [...(a.others ?? []), b, ...(b.others ?? [])] };
  if (
    a.kind === 'lanes' &&
    b.kind === 'lanes' &&
    a.items.length === b.items.length &&
    a.keys?.join() === b.keys?.join()
  ) {
    return {
      ...a,
      items: a.items.map((item, index) => join(item, b.items[index], node)),
      anyItem: undefined,
    };
  }
  // One path assigned parts of a struct or buffer that the other left alone.
  if (a.kind === 'lanes' && a.rest) return loosen(a);
  if (b.kind === 'lanes' && b.rest) return loosen(b);
  return anyOf([a, b], node);
}
