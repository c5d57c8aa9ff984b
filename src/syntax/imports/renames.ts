import type { Outline } from '../outline';
import { exportsOf, importsOf } from './script';
import { wgslImportsOf } from './wgsl';

/** A name that an import or an export gives to what has another. */
export type Rename = readonly [alias: string, name: string];

function namings(outline: Outline): Rename[] {
  if (outline.language === 'wgsl')
    return [...wgslImportsOf(outline).names].flatMap(([alias, paths]) =>
      paths.map((path): Rename => [alias, path.split('::').at(-1)!]),
    );
  if (outline.language !== 'script') return [];
  const { locals, forwarded } = exportsOf(outline);
  return [
    ...locals,
    ...[...importsOf(outline), ...forwarded].map(([alias, { name }]): Rename => [alias, name]),
  ];
}

export function renamesIn(outlines: readonly Outline[]): Rename[] {
  return outlines.flatMap(namings).filter(([alias, name]) => alias !== name);
}

/** A name, and all that it may go by. */
export function aliasesOf(name: string, renames: readonly Rename[]): Set<string> {
  const names = new Set([name]);
  for (const known of names) for (const [alias, each] of renames) if (each === known) names.add(alias);
  return names;
}
