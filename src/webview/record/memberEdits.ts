import { endOf } from '../../codec/bits';
import type { VectorShape } from '../../codec/record';
import { wordOf, writeWord } from '../../codec/recordBytes';
import { layoutOf, type Leaf, leavesOf, type Part, withLayoutAt } from '../../codec/recordParts';
import { readPasted } from '../../features/paste/read';
import { componentReader, type Entry, layoutReader, type Reader } from '../value/entry';
import type { Value } from '../value/value';
import { lengthOf, shownOf } from './openRecord';

// A scalar of the open record is edited as a value of its own, by the inputs that edit one word.

export function memberValue({ record, vector }: Value, leaf: Leaf): Value {
  return {
    layout: layoutOf(leaf.shape, leaf.name),
    word: record?.bytes && wordOf(leaf, record.bytes),
    vector: record?.typedIn === leaf.path ? vector : undefined,
  };
}

/** Bytes that the record did not have yet are 0. */
export function withMember(whole: Value, leaf: Leaf, { word, vector }: Value): Value {
  const { record } = whole;
  if (!record || word === undefined) return whole;
  const bytes = new Uint8Array(Math.max(lengthOf(shownOf(record).shape), record.bytes?.length ?? 0));
  bytes.set(record.bytes ?? []);
  writeWord(leaf, bytes, word);
  return { ...whole, vector, record: { ...record, bytes, typedIn: leaf.path } };
}

/** Makes a reader of one word read one scalar of the record. */
export function memberReader(leaf: Leaf, reader: Reader): Reader {
  return (text, base, named) => {
    const own = memberValue(base, leaf);
    const truth = leaf.shape.scalar === 'bool' ? ['false', 'true'].indexOf(text.trim()) : -1;
    const { choices, error } = reader(truth < 0 ? text : String(truth), own, named);
    // Another format cannot be switched to by the way, as its word may not fit in the member.
    const usable = choices.filter(({ value }) => value.layout === own.layout);
    return {
      choices: usable.map(({ label, value }) => ({ label, value: withMember(base, leaf, value) })),
      error:
        error ??
        (choices.length > 0 && usable.length === 0 ? `That is not a value of ${leaf.path}.` : undefined),
    };
  };
}

/** A number sets one lane, and a whole vector sets them all. */
export function laneReader(vector: Part<VectorShape>, lane: Leaf): Reader {
  const lanes = leavesOf(vector, Infinity);
  return (text, base, named) => {
    const [reading] = readPasted(text, named).readings;
    if (reading?.kind !== 'vector' || reading.values.length !== lanes.length || lanes.length === 1)
      return memberReader(lane, componentReader(0))(text, base, named);
    let value = base;
    for (const [at, each] of lanes.entries()) {
      const entry = memberReader(each, componentReader(0))(reading.components[at], value, named);
      if (entry.error) return { choices: [], error: entry.error };
      value = entry.choices[0].value;
    }
    return { choices: [{ label: reading.label, value }] };
  };
}

/** Says what is packed in a scalar. With no text it is a plain number again. */
export function memberLayoutReader(leaf: Leaf): Reader {
  return (text, base, named): Entry => {
    const record = base.record!;
    const bits = leaf.shape.size * 8;
    const trail = [...shownOf(record).trail, ...leaf.trail];
    const { choices, error } = layoutReader(text, memberValue(base, leaf), named);
    const offered = text.trim()
      ? choices.map(({ label, value }) => ({ label, layout: value.layout }))
      : [{ label: 'number', layout: undefined }];
    const fitting = offered.filter(({ layout }) => !layout?.fields.some((field) => endOf(field) > bits));
    return {
      choices: fitting.map(({ label, layout }) => {
        const shape = withLayoutAt(record.shape, trail, layout);
        return { label, value: { ...base, vector: undefined, record: { ...record, shape } } };
      }),
      error:
        error ??
        (fitting.length === 0 ? `That layout needs more than the ${bits} bits of ${leaf.path}.` : undefined),
    };
  };
}
