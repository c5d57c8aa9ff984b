import { sameType, sizeOf, partType, UNKNOWN, type Member, type Type } from '../program/types';
import { bitsOfPart, bytesOf, partOffset, readValue, writeValue } from '../run/bytes';
import { I32 } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import { infix, suffixed, Untranslatable, type Code } from './code';
import { expanded } from './expansion';
import { isBuiltIn } from './shader';
import type { Writer } from './writer';

/** A variable, or a value that is in none. Compared by identity. */
export interface Root {
  readonly code: Code;
  /** Where it can be assigned. A `let` or a constant has no space. */
  readonly space?: 'function' | 'private';
  /** For what a pointer parameter points to: that parameter. */
  readonly pointer?: string;
  /** It was there before the function was called. */
  readonly outer?: boolean;
}

/** A member, an element or a lane. */
interface Part {
  readonly key: number | Code;
}

/** Bytes that are read as another type than they are held in. */
interface View {
  readonly offset: number;
  readonly bits?: Member['bits'];
}

type Step = (Part | View | { readonly lanes: readonly number[] }) & { readonly type: Type };

/** A place, once its indexes and pointers have been evaluated. */
export interface Location {
  readonly root: Root;
  readonly steps: readonly Step[];
}

export const NULL: Location = { root: { code: { text: '', type: UNKNOWN } }, steps: [] };

export function typeAt({ root, steps }: Location): Type {
  return steps.at(-1)?.type ?? root.code.type;
}

function then({ root, steps }: Location, step: Step): Location {
  return { root, steps: [...steps, step] };
}

export function outside({ root, steps }: Location): Location {
  return { root, steps: steps.slice(0, -1) };
}

/** The same location with each index that is not a number replaced. */
export function withIndexes({ root, steps }: Location, replace: (index: Code) => Code): Location {
  const replaced = steps.map((step) =>
    'key' in step && typeof step.key !== 'number' ? { ...step, key: replace(step.key) } : step,
  );
  return { root, steps: replaced };
}

/** The index of a location that is an element of an array or a lane of a vector. */
export function indexOf(location: Location): number | Code | undefined {
  const last = location.steps.at(-1);
  return last && 'key' in last && 'element' in typeAt(outside(location)) ? last.key : undefined;
}

/** Tells apart the ways into a root. With `exact`, it also tells apart the indexes that are not numbers. */
export function pathOf(writer: Writer, { steps }: Location, exact: boolean): string {
  const described = steps.map((step) => {
    if ('lanes' in step) return step.lanes;
    if ('key' in step) return typeof step.key === 'number' ? step.key : exact && step.key.text;
    return [step.offset, step.bits, writer.shader.typeName(step.type), step.type.kind, sizeOf(step.type)];
  });
  return JSON.stringify(described);
}

function offsetOf(type: Type, key: number): number {
  const offset = partOffset(type, key);
  if (offset === undefined) throw new Untranslatable('how this is laid out in memory is not known');
  return offset;
}

export function partAt(whole: Location, key: number | Code): Location {
  const last = whole.steps.at(-1);
  const held = typeAt(whole);
  const type = partType(held, typeof key === 'number' ? key : 0);
  if (typeof key !== 'number') return then(whole, { key, type });
  if (last && 'lanes' in last) return then(outside(whole), { key: last.lanes[key], type });
  const bits = bitsOfPart(held, key);
  if (last && 'offset' in last)
    return then(outside(whole), { offset: last.offset + offsetOf(held, key), bits, type });
  return then(whole, held.kind === 'struct' && held.union ? { offset: 0, bits, type } : { key, type });
}

export function lanesAt(whole: Location, lanes: readonly number[], type: Type): Location {
  const last = whole.steps.at(-1);
  return last && 'lanes' in last
    ? then(outside(whole), { lanes: lanes.map((lane) => last.lanes[lane]), type })
    : then(whole, { lanes, type });
}

/** The smallest thing round a location that holds `size` bytes from `offset` on, and their offset in it. */
export function enclosing(start: Location, offset: number, size: number): [Location, number] {
  let location = start;
  for (let last = start.steps.at(-1); last; last = location.steps.at(-1)) {
    const outer = outside(location);
    const fits = offset >= 0 && offset + size <= (sizeOf(last.type) ?? 0);
    const more =
      'offset' in last
        ? last.offset
        : 'key' in last && typeof last.key === 'number' && !fits
          ? partOffset(typeAt(outer), last.key)
          : undefined;
    if (more === undefined) break;
    [location, offset] = [outer, offset + more];
  }
  return [location, offset];
}

/** The bytes at an offset from a location, as a type. */
export function viewAt(start: Location, from: number, type: Type): Location {
  const size = sizeOf(type) ?? Infinity;
  const [location, offset] = enclosing(start, from, size);
  if (offset < 0 || offset + size > (sizeOf(typeAt(location)) ?? 0))
    throw new Untranslatable('WGSL cannot reach these bytes through a pointer');
  return !offset && sameType(typeAt(location), type) ? location : then(location, { offset, type });
}

function sum(writer: Writer, a: number | Code, b: number | Code): number | Code {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  const terms = [a, b].flatMap((term) => (typeof term !== 'number' ? term : term ? writer.signed(term) : []));
  return terms.length > 1 ? infix('+', terms, I32) : terms[0];
}

/** What a pointer points to as a `type`, `index` of them on. */
export function pointeeAt(writer: Writer, pointer: Location, type: Type, index: number | Code): Location {
  if (pointer === NULL) throw new Untranslatable('a null pointer is followed');
  const held = typeAt(pointer);
  if (held.kind === 'array' && sameType(held.element, type)) return partAt(pointer, index);
  // An array keeps the length that it was made with, even where a parameter's type leaves it out.
  const same = sameType(held, type) || (type.kind === 'array' && held.kind === 'array' && !type.length);
  const start = same ? indexOf(pointer) : undefined;
  if (same && index === 0) return pointer;
  if (start !== undefined) return partAt(outside(pointer), sum(writer, start, index));
  const size = sizeOf(type) ?? Infinity;
  if (typeof index === 'number') return viewAt(pointer, index && index * size, type);
  const [whole, offset] = enclosing(pointer, 0, Infinity);
  const length = Math.floor(((sizeOf(typeAt(whole)) ?? 0) - (offset % size)) / size);
  const all = viewAt(whole, offset % size, { kind: 'array', element: type, length });
  return partAt(all, sum(writer, Math.floor(offset / size), index));
}

function stepInto(writer: Writer, whole: Code, step: Step, site: Site): Code {
  const { type } = step;
  if ('key' in step) return writer.part(whole, step.key);
  if ('offset' in step)
    return expanded(writer, { type, site }, [whole], (builder, [value]) =>
      readValue({ builder, site }, bytesOf({ builder, site }, value), step.offset, type, step.bits),
    );
  if (isBuiltIn(whole.type) && isBuiltIn(type))
    return suffixed(whole, `.${step.lanes.map((lane) => 'xyzw'[lane]).join('')}`, type);
  const from = writer.settled(whole);
  return writer.made(
    type,
    step.lanes.map((lane) => ('element' in from.type ? writer.part(from, lane) : from)),
  );
}

export function load(writer: Writer, { root, steps }: Location, site: Site): Code {
  return steps.reduce((whole, step) => stepInto(writer, whole, step, site), root.code);
}

function assign(writer: Writer, target: Code, steps: readonly Step[], value: Code, site: Site): void {
  const [step, ...rest] = steps;
  if (!step) return void writer.lines.push(`${target.text} = ${value.text};`);
  if ('key' in step) return assign(writer, writer.part(target, step.key), rest, value, site);
  // WGSL assigns neither a swizzle nor bytes, so a part of one is changed in a copy.
  if (rest.length) {
    const copy = { text: writer.name(''), type: step.type };
    writer.lines.push(`var ${copy.text} = ${stepInto(writer, target, step, site).text};`);
    assign(writer, copy, rest, value, site);
    return assign(writer, target, [step], copy, site);
  }
  if ('lanes' in step) {
    const from = writer.settled(value);
    const laneOf = (at: number): Code => ('element' in from.type ? writer.part(from, at) : from);
    return step.lanes.forEach((lane, at) => assign(writer, writer.part(target, lane), [], laneOf(at), site));
  }
  const { type } = target;
  const changed = expanded(writer, { type, site }, [target, value], (builder, [old, part]) => {
    const access = { builder, site };
    return readValue(access, writeValue(access, bytesOf(access, old), step.offset, part, step.bits), 0, type);
  });
  assign(writer, target, [], changed, site);
}

export function store(writer: Writer, location: Location, value: Code, site: Site): void {
  if (!location.root.space) throw new Untranslatable('a constant is assigned', site);
  const once = location.steps.every((step) => 'key' in step);
  const { root, steps } = once ? location : withIndexes(location, (index) => writer.settled(index));
  assign(writer, root.code, steps, value, site);
}
