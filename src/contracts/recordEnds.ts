import type { RecordShape } from '../codec/record';
import { namedMembers, structsWithin, type DeclaredStruct } from '../records/declared';
import { recordsOf } from '../records/inModule';
import { withLayouts } from '../records/packed';
import { place } from '../records/place';
import type { Analysed, End, Ends, Place } from './contract';
import { commentKeys, type NamedEnd } from './pairing';
import { candidatesOf, ruled, type Ruled } from './recordUses';
import { wordLayout } from './words';

/** A struct or a block, at its name. */
export interface RecordEnd extends End, NamedEnd, Ruled {
  /** Its instances and aliases. */
  readonly aliases: readonly string[];
  /** Its members are marked as a stage's inputs or outputs. */
  readonly isInterface: boolean;
  /** The names of the members that its own text declares. */
  readonly members: ReadonlyMap<string, Place>;
}

export function* recordEndsIn({ module, placeOf }: Analysed): Iterable<RecordEnd | undefined> {
  const records = recordsOf(module);
  for (const unit of records ? module.outline.units : []) {
    const written = records!.writtenIn(unit);
    for (const { declared, span, aliases, isInterface } of written) {
      if (declared.hostOnly) continue;
      const named = { name: declared.name, place: placeOf(span) };
      const own = namedMembers(declared).filter(({ file }) => file === module.source.id);
      yield {
        ...ruled(module, declared),
        ...named,
        keys: commentKeys(named),
        aliases: aliases.map(({ name }) => name),
        isInterface,
        members: new Map(own.flatMap(({ name, span: at }) => (at ? [[name, placeOf(at)]] : []))),
      };
    }
    if (written.length) yield undefined;
  }
}

/** A record whose words have the layouts that the workspace reads and writes them in. */
export function withWordLayouts(record: RecordShape, declared: DeclaredStruct, ends: Ends): RecordShape {
  const owners = new Map(structsWithin(declared).map((struct) => [struct.name, struct]));
  return withLayouts(record, (owner, name, lane) => {
    const struct = owners.get(owner) ?? declared;
    const fellows = namedMembers(struct).map((member) => member.name);
    return wordLayout(ends, { owner, name, file: struct.file, fellows }, lane)?.layout;
  });
}

/** An end under its likeliest rule. Undefined if it can't be laid out whole. */
export function recordOf(end: RecordEnd, ends: Ends): RecordShape | undefined {
  const rule = candidatesOf(end, ends).at(0)?.rule;
  const placed = rule && place(end.declared, rule);
  return placed && !placed.obstacle ? withWordLayouts(placed.shape, end.declared, ends) : undefined;
}
