import { decode } from '../../codec/decode';
import { encode } from '../../codec/encode';
import type { Field, Layout } from '../../codec/layout';
import { layoutLabel } from '../../codec/layoutText';
import { hex, printKind } from '../../codec/print';
import type { Expression } from '../../syntax/tree';
import type { Module } from '../document/module';
import type { Evaluation } from '../evaluator/evaluation';
import type { Fault } from '../findings';
import { isScaled, type Recovered } from '../layouts/fields';
import { recoverPacked } from '../layouts/packed';
import type { Doubt, Scalar } from '../values/value';
import { rounded } from './report';

/** A word is unpacked. Whether it was packed the same way is settled once the whole file is known. */
export interface FormatRead extends Doubt, Recovered {
  readonly word: Scalar;
  readonly node: Expression;
}

/** The result is withdrawn by a swizzle, which may undo a difference in channel order. */
export function noteFormatRead(
  run: Evaluation,
  word: Scalar,
  layout: Layout,
  node: Expression,
  ordered: boolean = true,
): Doubt | undefined {
  const reorders = /swap|swizzle|reverse|bgr|argb|abgr|to[A-Z_]?rgba/i.test(run.subject?.name?.name ?? '');
  if (layout.fields.length < 2 || run.unreachable || (!word.traits.packed && !word.word && !word.traits.cell))
    return undefined;
  const read: FormatRead = { word, layout, ordered: ordered && !reorders, node: run.site ?? node };
  run.home.formatReads.push(read);
  return read;
}

function storedIn(word: Scalar): Recovered | undefined {
  const { packed } = word.traits;
  return packed
    ? { layout: packed, ordered: true }
    : word.word?.value.runs === word.runs || word.word?.value.identity === word.identity
      ? recoverPacked(word)
      : undefined;
}

function shapeOf({ fields }: Layout): string {
  return fields.map((field) => `${field.offset}:${printKind(field)}`).join();
}

function disagreement(stored: Recovered, read: Recovered): 'kind' | 'order' | undefined {
  const a = stored.layout;
  const b = read.layout;
  if (a.fields.length < 2) return undefined;
  const twin = ({ kind, offset, width }: Field): Field | undefined =>
    b.fields.find(
      (other) =>
        other.offset === offset && (other.width === width || (kind === 'uint' && offset + width === a.width)),
    );
  const aligned = a.fields.filter(twin).length >= Math.min(a.fields.length, b.fields.length);
  // Reading a word's raw integers, or leaving sRGB to be converted by hand, is ordinary.
  const kindOf = (field: Field): string => printKind(field).replace('srgb', 'unorm');
  const typed = a.fields.every(isScaled) && b.fields.every(isScaled);
  if (!aligned || a.step !== b.step) return typed && a.id && b.id ? 'kind' : undefined;
  const plain = (field: Field): boolean => !kindOf(field).includes('*') || !typed;
  if (
    typed &&
    a.fields.some(
      (field) => twin(field) && plain(field) && plain(twin(field)!) && kindOf(twin(field)!) !== kindOf(field),
    )
  )
    return 'kind';
  const moved = a.fields.some(
    ({ offset }, index) => index < b.fields.length && b.fields[index].offset !== offset,
  );
  return moved && stored.ordered && read.ordered ? 'order' : undefined;
}

function describe(stored: Layout, read: Layout, how: 'kind' | 'order'): string {
  const [first] = stored.fields;
  const sample = [first.kind === 'snorm' ? -1 : 1, 0.5, 0, 1].slice(
    0,
    stored.step === 'sharedExponent' ? 3 : stored.fields.length,
  );
  const values = stored.fields.every(isScaled)
    ? sample
    : sample.map((value) => Math.round(value * (2 ** first.width - 1)));
  const word = encode(stored, values);
  const what = how === 'order' ? 'with its channels in another order' : `as ${layoutLabel(read)}`;
  return `This word is packed as ${layoutLabel(stored)} and unpacked ${what}: (${values.join(', ')}) is stored as ${hex(word, stored.width)} and comes back as (${decode(read, word).map(rounded).join(', ')}).`;
}

/** An element that is read by a constant index may have been written by any index. */
function storesOf(cells: Module['cells'], key: string): readonly Scalar[] {
  const at = (index: string): readonly Scalar[] => cells.get(key.replace(/\.\d+$/, index))?.stores ?? [];
  // With a stride, each offset holds something else.
  return at('$&').length || at('.+1').length ? at('$&') : at('.+0');
}

export function formatFaults({ formatReads, cells }: Module): Fault[] {
  const conversions = new Set<string>();
  const found = formatReads.flatMap((read) => {
    const direct = storedIn(read.word);
    const stores = direct
      ? []
      : storesOf(cells, read.word.traits.cell ?? '').filter(
          ({ known, traits }) => known === undefined || traits.packed,
        );
    const candidates = direct ? [direct] : stores.map(storedIn);
    const how = candidates.map((stored) => stored && disagreement(stored, read));
    if (!how.length || how.includes(undefined)) return [];
    const stored = candidates[0]!.layout;
    if (direct) conversions.add(`${shapeOf(stored)}>${shapeOf(read.layout)}`);
    return how[0] === 'order' && read.withdrawn ? [] : [{ stored, read, how: how[0]! }];
  });
  // A file that also converts back is carrying one format through another on purpose.
  return found
    .filter(({ stored, read }) => !conversions.has(`${shapeOf(read.layout)}>${shapeOf(stored)}`))
    .map(({ stored, read: { node, layout }, how }) => ({
      kind: 'format-mismatch',
      start: node.start,
      end: node.end,
      message: describe(stored, layout, how),
    }));
}
