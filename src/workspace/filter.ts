import { addTo } from '../infer/graph';
import { indexOf } from '../syntax/cfamily/lookup';
import type { LinkedFile } from '../syntax/imports/linked';
import { renamesIn } from '../syntax/imports/renames';
import { importsOf } from '../syntax/imports/script';
import type { Outline, Unit } from '../syntax/outline';
import { hashName } from '../syntax/scanner';

type Part = Pick<Unit, 'mayPack' | 'names' | 'declares' | 'annotations'>;

const [EXPORT, DEFAULT] = ['export', 'default'].map(hashName);

/** What imports and exports declare, as if each were a unit. */
function linksOf(files: readonly LinkedFile[]): Part[] {
  if (files.length === 1) return [];
  const [root] = files;
  const outlines = files.map((file) => file.trees()[0].outline);
  const link = (alias: string, names: number[], mayPack: boolean): Part => ({
    declares: [hashName(alias)],
    names,
    mayPack,
    annotations: [],
  });
  const renames = renamesIn(outlines).map(([alias, name]) => link(alias, [hashName(name)], false));
  if (root.source.language !== 'script') return renames;
  const defaults = outlines
    .slice(1)
    .flatMap(({ units }) => units)
    .filter(({ names }) => names.some((name, index) => name === DEFAULT && names[index - 1] === EXPORT))
    .map((unit) => ({ ...unit, declares: [DEFAULT] }));
  // A string may call the packers of a shader file that it is joined to.
  const hasShaders = files.some(({ source }) => source.language !== 'script');
  const shaders = [...(hasShaders ? importsOf(outlines[0]) : [])].filter(
    ([, { path }]) => (root.imported(path)?.source.language ?? 'script') !== 'script',
  );
  return [...renames, ...defaults, ...shaders.map(([alias]) => link(alias, [], true))];
}

/**
 * The units of a file that may have a lens or a fault: those with a sign of packing, and those that use such a
 * unit, however indirectly. The file is the first of `files`, and the rest are its imports.
 */
export function unitsThatMayPack(files: readonly LinkedFile[]): Unit[] {
  const outlines: Outline[] = [
    ...new Set(files.flatMap((file) => file.trees().map(({ outline }) => outline))),
  ];
  const [own] = outlines;
  const links = new Map<number, Part[]>();
  for (const link of linksOf(files)) addTo(links, link.declares[0], link);
  const indexes = [...outlines.map((outline) => indexOf(outline).declarers), links];
  const reached = new Set<Part>(own.units);
  const users = new Map<number, Part[]>();
  for (const unit of reached) {
    if (unit.mayPack) continue;
    for (const hash of unit.names) {
      const known = users.get(hash);
      if (known) {
        if (known.at(-1) !== unit) known.push(unit);
      } else if (indexes.some((declarers) => declarers.has(hash))) {
        addTo(users, hash, unit);
        for (const declarers of indexes)
          for (const declarer of declarers.get(hash) ?? []) reached.add(declarer);
      }
    }
  }
  const packing = new Set([...reached].filter(({ mayPack, annotations }) => mayPack || annotations.length));
  // A comment at the end of a declaration's line belongs to the next unit.
  for (const { units } of outlines)
    units.forEach((unit, index) => units.at(index + 1)?.annotations.length && packing.add(unit));
  for (const { declares } of packing) {
    for (const hash of declares) {
      for (const user of users.get(hash) ?? []) packing.add(user);
      users.delete(hash);
    }
  }
  return own.units.filter((unit) => packing.has(unit));
}
