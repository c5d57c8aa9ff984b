import { format } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { isScalar, partCount, partType, type Type } from '../program/types';
import type { Term } from '../run/terms';
import type { Value } from '../run/values';
import { U32 } from '../syntax/scalarType';
import { fieldsPacked, readsOfWord } from './accesses';
import { neighboursIn, type Neighbours } from './elements';
import type { Facts } from './facts';
import { formsOf } from './formats';
import { merged } from './merge';
import { givenName, laneName } from './unpacked';
import { holdsIntegers, wordWidth } from './windows';
import { nameBehind } from './writes';

/** One scalar of a vector, an array or a struct that a function packs or unpacks. */
export interface WordPart {
  /** As it would be reached, such as `x`, `[2]` or `data.y`. */
  readonly name: string;
  readonly bytes: number;
  readonly isFloat: boolean;
  /** Absent for a word that the function leaves alone, or takes as it is. */
  readonly layout?: Layout;
  /** What is in a word that has no fields. */
  readonly holds?: string;
  readonly isUsed: boolean;
}

export interface WordParts {
  readonly origin: 'pack' | 'unpack';
  readonly parts: readonly WordPart[];
  /** They include a struct's members, which a buffer may hold with padding between them. */
  readonly mayBePadded: boolean;
}

interface Scalar {
  readonly name: string;
  readonly type: Type & { readonly width: number };
  readonly term?: Term;
}

const MOST_PARTS = 64;

function partOf(value: Value | undefined, index: number): Value | undefined {
  if (value?.kind === 'aggregate') return value.parts.at(index);
  return value?.kind === 'members'
    ? value.parts.get(index)
    : value?.kind === 'unknown'
      ? value.secret.parts?.get(index)
      : undefined;
}

/** Every scalar of a type, with its term where the run has made one. Undefined unless all are numbers. */
function scalarsOf(type: Type, value: Value | undefined, name: string): Scalar[] | undefined {
  if (isScalar(type))
    return type.kind === 'bool'
      ? undefined
      : [{ name, type, term: value?.kind === 'term' ? value : undefined }];
  const count = partCount(type);
  if (
    !count ||
    count > MOST_PARTS ||
    (type.kind === 'struct' && (type.union || type.members.some(({ bits }) => bits)))
  )
    return undefined;
  const all: Scalar[] = [];
  for (let index = 0; index < count; index++) {
    const step =
      type.kind === 'struct'
        ? `.${type.members[index].name}`
        : type.kind === 'vector'
          ? `.${'xyzw'[index] ?? index}`
          : `[${index}]`;
    const inner = scalarsOf(partType(type, index), partOf(value, index), name + step);
    if (!inner || all.push(...inner) > MOST_PARTS) return undefined;
  }
  return all;
}

function isBitCast({ op, coding }: Term, direction: 'encode' | 'decode'): boolean {
  return op === direction && coding!.layout.id === 'float32';
}

type Content = Pick<WordPart, 'layout' | 'holds' | 'isUsed'>;

function unpackedFrom(facts: Facts, word: Term): Content {
  const { graph } = facts;
  const casts = graph.usersOf(word).filter((user) => isBitCast(user, 'encode'));
  const isOwnWord = (term: Term): boolean =>
    formsOf(term).some(({ plain }) => plain === word.plain || casts.includes(plain));
  const found = facts.reads
    .filter(([read]) => isOwnWord(read.word))
    .flatMap((reads) => readsOfWord(facts, reads).map(([, each]) => each));
  const all = found.some(({ telling, fields }) => telling && fields.some(({ tested }) => !tested))
    ? merged(found.map((each) => ({ ...each, direction: 'read', width: wordWidth(word.type) })))
    : undefined;
  if (all && !all.disputed.length) return { layout: all.layout, isUsed: true };
  const decoded = graph
    .usersOf(word)
    .find(({ op, coding }) => op === 'decode' && coding!.layout.fields.length > 1);
  if (found.length || decoded)
    return { layout: found.length ? undefined : decoded!.coding!.layout, isUsed: true };
  const float = graph.usersOf(word).find((user) => isBitCast(user, 'decode'));
  const isUsed =
    graph.usersOf(word).length > 0 ||
    graph
      .labelsOn(word)
      .some(({ label }) => label!.how === 'write' || (label!.how === 'part' && !label!.owner));
  const value = { chain: [float ?? casts.at(0) ?? word] };
  const holds = givenName(graph, value, false) ?? laneName(graph, value);
  return { layout: float && format('float32'), holds, isUsed };
}

function packedInto(facts: Facts, stored: Term): Content {
  const { plain } = formsOf(stored).at(-1)!;
  const word = isBitCast(plain, 'decode') ? plain.args[0] : stored;
  const layout = fieldsPacked(facts, word);
  if (layout) return { layout, isUsed: true };
  const isFloat = isBitCast(plain, 'encode');
  const holds = stored.value === undefined ? nameBehind([isFloat ? plain.args[0] : plain]) : undefined;
  return { layout: isFloat ? format('float32') : undefined, holds, isUsed: stored.value === undefined };
}

function isPacked({ layout }: WordPart): boolean {
  return layout !== undefined && layout.id !== 'float32';
}

interface Group {
  readonly name: string;
  readonly scalars: readonly Scalar[];
  readonly isStruct: boolean;
  /** It is a whole vector or array. A struct, or a stretch of a buffer, may merely happen to hold a packed word. */
  readonly holdsOnlyWords: boolean;
}

function groupOf(name: string, value: Value): Group {
  const scalars = value.kind !== 'term' && 'type' in value ? (scalarsOf(value.type, value, '') ?? []) : [];
  const isStruct = 'type' in value && value.type.kind === 'struct';
  return { name, scalars, isStruct, holdsOnlyWords: !isStruct };
}

function groupOfNeighbours({ name, first, terms }: Neighbours): Group {
  const { type: own } = terms[0]!;
  // A script's array holds doubles, and its bit operators make them 32 bits.
  const type = holdsIntegers(own) && own.kind === 'float' ? U32 : own;
  const scalars = terms.map((term, index) => ({ name: `[${first + index}]`, type, term }));
  return { name, scalars, isStruct: false, holdsOnlyWords: false };
}

/** The parts of those groups that are mostly words which the routine packs or unpacks. */
function partsAmong(
  origin: WordParts['origin'],
  groups: readonly Group[],
  contentOf: (term: Term) => Content,
): WordParts | undefined {
  const laidOut = groups.flatMap((group) => {
    const parts = group.scalars.map(({ name, type, term }): WordPart => ({
      name,
      bytes: type.width / 8,
      isFloat: type.kind === 'float',
      ...(term ? contentOf(term) : { isUsed: false }),
    }));
    const used = parts.filter(({ isUsed }) => isUsed).length;
    const packed = parts.filter(isPacked);
    const isMostlyPacked = !group.holdsOnlyWords
      ? packed.length > 1 && packed.length * 3 >= used
      : packed.length > 1 || packed.some(({ layout }) => layout!.fields.length > 1);
    const isCast = group.holdsOnlyWords && parts.every(({ layout }) => layout);
    const counts = used > 1 && used * 2 >= parts.length && (isCast || isMostlyPacked);
    return counts ? { ...group, parts } : [];
  });
  const parts = laidOut.flatMap(({ name, parts: own }) =>
    own.map((part) => ({
      ...part,
      name: (laidOut.length > 1 ? name + part.name : part.name).replace(/^\./, ''),
    })),
  );
  return parts.some(isPacked) && parts.length <= MOST_PARTS
    ? { origin, parts, mayBePadded: laidOut.some(({ isStruct }) => isStruct) }
    : undefined;
}

/** All the words of a function that packs into, or unpacks from, a vector, an array or a struct. */
export function findWordParts(facts: Facts): WordParts | undefined {
  const { trace } = facts;
  if (trace.routine?.kind !== 'function') return undefined;
  const among = (origin: WordParts['origin'], typed: readonly Group[]): WordParts | undefined => {
    const contentOf = (term: Term): Content => (origin === 'pack' ? packedInto : unpackedFrom)(facts, term);
    return (
      partsAmong(origin, typed, contentOf) ??
      partsAmong(
        origin,
        neighboursIn(trace, origin === 'pack' ? 'write' : 'read', MOST_PARTS).map(groupOfNeighbours),
        contentOf,
      )
    );
  };
  const packs = among(
    'pack',
    trace.exports.map(({ parameter = '', value }) => groupOf(parameter, value)),
  );
  const unpacks = among(
    'unpack',
    trace.parameters.map(({ name, value }) => groupOf(name, value)),
  );
  return (unpacks?.parts.length ?? 0) > (packs?.parts.length ?? 0) ? unpacks : packs;
}
