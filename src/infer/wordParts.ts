import { format } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { isScalar, partCount, partType, type Type } from '../program/types';
import type { Term } from '../run/terms';
import type { Value } from '../run/values';
import { fieldsPacked, readsOfWord } from './accesses';
import type { Facts } from './facts';
import { formsOf } from './formats';
import { merged } from './merge';
import { givenName } from './unpacked';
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
    ? merged(found.map((each) => ({ ...each, direction: 'read', width: word.type.width })))
    : undefined;
  if (all && !all.disputed.length) return { layout: all.layout, isUsed: true };
  const float = graph.usersOf(word).find((user) => isBitCast(user, 'decode'));
  const isUsed =
    graph.usersOf(word).length > 0 || graph.labelsOn(word).some(({ label }) => label!.how === 'write');
  const holds = givenName(graph, { chain: [float ?? casts.at(0) ?? word] }, false);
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

/** The parts of those values that are mostly words which the routine packs or unpacks. */
function partsAmong(
  origin: WordParts['origin'],
  values: readonly { readonly name: string; readonly value: Value }[],
  contentOf: (term: Term) => Content,
): WordParts {
  const groups = values.flatMap(({ name, value }) => {
    const scalars = value.kind !== 'term' && 'type' in value ? (scalarsOf(value.type, value, '') ?? []) : [];
    const parts = scalars.map(({ name: path, type, term }): WordPart => ({
      name: path,
      bytes: type.width / 8,
      isFloat: type.kind === 'float',
      ...(term ? contentOf(term) : { isUsed: false }),
    }));
    const used = parts.filter(({ isUsed }) => isUsed);
    const isStruct = 'type' in value && value.type.kind === 'struct';
    const laidOut = parts.filter(isStruct ? isPacked : ({ layout }) => layout).length;
    const counts =
      used.length > 1 &&
      used.length * 2 >= parts.length &&
      laidOut >= (isStruct || !parts.some(isPacked) ? 2 : 1);
    return counts ? { name, parts, isStruct } : [];
  });
  const parts = groups.flatMap(({ name, parts: own }) =>
    own.map((part) => ({
      ...part,
      name: (groups.length > 1 ? name + part.name : part.name).replace(/^\./, ''),
    })),
  );
  return {
    origin,
    parts: parts.some(isPacked) ? parts : [],
    mayBePadded: groups.some(({ isStruct }) => isStruct),
  };
}

/** All the words of a function that packs into, or unpacks from, a vector, an array or a struct. */
export function findWordParts(facts: Facts): WordParts | undefined {
  const { routine, parameters, exports } = facts.trace;
  if (routine?.kind !== 'function') return undefined;
  const outputs = exports.map(({ parameter = '', value }) => ({ name: parameter, value }));
  const packs = partsAmong('pack', outputs, (term) => packedInto(facts, term));
  const unpacks = partsAmong('unpack', parameters, (term) => unpackedFrom(facts, term));
  const larger = unpacks.parts.length > packs.parts.length ? unpacks : packs;
  return larger.parts.length ? larger : undefined;
}
