import type { RecordShape } from '../../codec/record';
import { addTo, groupBy } from '../../infer/graph';
import {
  namedMembers,
  structsWithin,
  type DeclaredMember,
  type DeclaredStruct,
} from '../../records/declared';
import { recordsOf } from '../../records/inModule';
import { withLayouts } from '../../records/packed';
import { place } from '../../records/place';
import { lineAt, type Source } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import type { Analysed, End, Ends, Place } from '../contract';
import { memberLayout } from '../memberLayout';
import { commentKeys, type NamedEnd } from '../pairing';
import { NO_READING, type Reading } from './differences';
import { folderKeys, isHost } from './folders';
import { dataNames, memberKeys, nameKey } from './names';
import { candidatesOf, ruled, type Ruled } from './uses';

/** Where a new member can be written, and what parts it from its neighbour. */
export interface Insertion {
  readonly offset: number;
  readonly separator: string;
}

/** A struct or a block, at its name. */
export interface RecordEnd extends End, NamedEnd, Ruled {
  /** Its members are marked as a stage's inputs or outputs. */
  readonly isInterface: boolean;
  /** The members that its own text declares, by name. */
  readonly members: ReadonlyMap<string, { readonly place: Place; readonly before?: Insertion }>;
  readonly afterLast?: Insertion;
  /** In host code: the variables and aliases that its own file declares with it. */
  readonly instances: readonly string[];
  readonly reading: Reading;
}

const HEADER = /\.(?:h|hh|hpp|hxx|inl|inc|hlsli|glsli|slangh|fxh|cginc|ush|wesl)$/;

const BIT_CAST =
  /\b(?:as(?:float|u?int)|\w+BitsTo\w+|(?:bitcast|as_type|reinterpret)<[\w<>]+>)\s*\(\s*(?:\w+(?:\[[^\]]*\])?\.)*(\w+)/g;

/** For all the names of a shader. One that stands only once is never read, if no other file includes this one. */
function readingIn({ source: { id, text }, options }: Module): Reading {
  const words = options.view || HEADER.test(id) ? [] : groupBy(text.match(/[\w$]+/g) ?? [], (word) => word);
  return {
    unread: words.flatMap((same) => (same.length === 1 ? same : [])),
    recast: Array.from(text.matchAll(BIT_CAST), ([, name]) => name),
  };
}

function readingOf(names: readonly string[], { unread, recast }: Reading): Reading {
  return {
    unread: names.filter((name) => unread.includes(name)),
    recast: names.filter((name) => recast.includes(name)),
  };
}

/** The names that a file declares with each type. */
function instancesIn({ text }: Source): Map<string, string[]> {
  const instances = new Map<string, string[]>();
  for (const [, type, name] of text.matchAll(/\b(\w+)>?[ \t]+(\w+)\s*[;={[]/g)) addTo(instances, type, name);
  return instances;
}

function separatorAt({ text }: Source, start: number): string {
  const line = lineAt(text, start).start;
  const before = text.slice(line, start);
  return /^[ \t]*$/.test(before) ? (text[line - 2] === '\r' ? '\r\n' : '\n') + before : ' ';
}

/** Undefined for a name that shares its declaration, as `b` does in `float a, b`. */
function insertionBefore(source: Source, { declaration, span }: DeclaredMember): Insertion | undefined {
  if (
    !declaration ||
    !span ||
    declaration.start >= span.start ||
    /,\s*$/.test(source.text.slice(declaration.start - 40, declaration.start))
  )
    return undefined;
  return {
    offset: declaration.start + (source.offset ?? 0),
    separator: separatorAt(source, declaration.start),
  };
}

function insertionAfter(source: Source, { declaration }: DeclaredMember): Insertion | undefined {
  const rest =
    declaration &&
    /^\s*;(?:[ \t]*\/\/[^\r\n]*)?/.exec(source.text.slice(declaration.end, declaration.end + 400))?.[0];
  if (!declaration || !rest) return undefined;
  const separator = separatorAt(source, declaration.start);
  const length = separator === ' ' ? rest.indexOf(';') + 1 : rest.length;
  return { offset: declaration.end + length + (source.offset ?? 0), separator };
}

export function* recordEndsIn({ module, placeOf }: Analysed): Iterable<RecordEnd | undefined> {
  const { source } = module;
  const records = recordsOf(module);
  const host = isHost(source);
  const around = folderKeys(source);
  let instances: Map<string, string[]> | undefined;
  let used: Reading | undefined;
  for (const written of records?.summarised() ?? []) {
    for (const { declared, span, aliases, isInterface } of written) {
      const named = { name: declared.name, place: placeOf(span) };
      const own = namedMembers(declared).filter((member) => member.span && member.file === source.id);
      const last = declared.members.at(-1)!;
      yield {
        ...ruled(module, declared),
        ...named,
        // One end stands for the file where only its folder matters.
        keys: [
          declared.id,
          ...commentKeys(named),
          nameKey(host, named),
          ...memberKeys(host, dataNames({ declared })).flat(),
          ...around.splice(0),
        ],
        isInterface,
        instances: host
          ? [
              ...aliases.map(({ name }) => name),
              ...new Set((instances ??= instancesIn(source)).get(declared.name)),
            ]
          : [],
        reading: host ? NO_READING : readingOf(dataNames({ declared }), (used ??= readingIn(module))),
        members: new Map(
          own.map((member) => {
            const before = declared.members.includes(member) ? insertionBefore(source, member) : undefined;
            return [member.name, { place: placeOf(member.span!), before }];
          }),
        ),
        afterLast: own.includes(last) ? insertionAfter(source, last) : undefined,
      };
    }
  }
}

/** A record whose words have the layouts that the workspace reads and writes them in. */
export function withWordLayouts(record: RecordShape, declared: DeclaredStruct, ends: Ends): RecordShape {
  const owners = new Map(structsWithin(declared).map((struct) => [struct.name, struct]));
  return withLayouts(record, (owner, name, lane, scalar) => {
    const struct = owners.get(owner) ?? declared;
    const fellows = namedMembers(struct).map((member) => member.name);
    return memberLayout(ends, { owner, name, file: struct.file, fellows }, lane, scalar);
  });
}

/** An end under its likeliest rule. Undefined if it can't be laid out whole. */
export function recordOf(end: RecordEnd, ends: Ends): RecordShape | undefined {
  const rule = candidatesOf(end, ends).at(0)?.rule;
  const placed = rule && place(end.declared, rule);
  return placed && !placed.obstacle ? withWordLayouts(placed.shape, end.declared, ends) : undefined;
}
