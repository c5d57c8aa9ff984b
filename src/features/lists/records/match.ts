import { componentNames } from '../../../codec/decode';
import type { RecordShape } from '../../../codec/record';
import { isOneValue, joinPath, type Leaf } from '../../../codec/recordParts';
import type { Column, List } from '../list';
import { scalarsOf } from './columns';

/** Where the cells of a column go. */
export interface Target {
  readonly leaf: Leaf;
  /** The name of the decoded column that it fills. */
  readonly path: string;
  /** The cells are one component of the scalar's layout, and not the whole scalar. */
  readonly component?: number;
  /** They are that field's codes, as RenderDoc shows a bit-field, and not its values. */
  readonly isCode?: boolean;
}

/** A column of JSON may hold all the lanes of a vector, or all the elements of an array, in turn. */
export interface Match {
  readonly column: Column;
  readonly targets: readonly Target[];
}

const LANE = /(?:[._]([xyzwrgba])|\[([0-3])\])(?=$|\.)/gi;

/** `base_color.r`, `baseColor[0]` and `BASECOLOR_X` are one name. */
function keyOf(name: string): string {
  const numbered = name.replace(LANE, (_, letter?: string, digit?: string) =>
    letter ? `.${'xyzwrgba'.indexOf(letter.toLowerCase()) % 4}` : `.${digit}`,
  );
  return numbered
    .toLowerCase()
    .replace(/(?<=\d)[^\p{L}\p{N}]+(?=\d)/gu, '.')
    .replace(/[^\p{L}\p{N}.]|(?<!\d)\.|\.(?!\d)/gu, '');
}

function targetsOf(leaf: Leaf): [name: string, target: Target][] {
  const { path, shape } = leaf;
  const { layout } = shape;
  const fields = (layout ? componentNames(layout) : []).flatMap((name, component): [string, Target][] => {
    const full = joinPath(path, name);
    const target = { leaf, path: isOneValue(shape) ? path : full, component };
    return layout?.step
      ? [[full, target]]
      : [
          [full, target],
          [`${full}_code`, { ...target, isCode: true }],
        ];
  });
  return [[path, { leaf, path }], ...fields];
}

/** A tool may put the name of the buffer, or of a variable, before a member's. */
function spellingsOf(name: string): string[] {
  const steps = name.split('.');
  const tails = steps.map((_, first) => steps.slice(first).join('.'));
  // What is left of `uv.x` is no name for a member called x.
  return tails.filter((tail, first) => first === 0 || !/^[xyzwrgba]$/i.test(tail));
}

function matchByName({ columns, together }: List, leaves: readonly Leaf[]): Match[] {
  const named = leaves.flatMap(targetsOf);
  const exact = new Map(named);
  const loose = new Map<string, Target | undefined>();
  for (const [name, target] of named) loose.set(keyOf(name), loose.has(keyOf(name)) ? undefined : target);
  const within = (name: string): Target[] =>
    leaves
      .filter(
        ({ path }) =>
          !together &&
          path.startsWith(name) &&
          /^(?:\[\d+\])*(?:\.(?:row|col)\d+)?(?:\.[xyzw])?$/.test(path.slice(name.length)),
      )
      .map((leaf) => ({ leaf, path: leaf.path }));
  const lookUps = [
    (name: string): Target[] => [exact.get(name) ?? []].flat(),
    (name: string): Target[] => [loose.get(keyOf(name)) ?? []].flat(),
    within,
  ];
  // A closer name wins, wherever its column stands.
  const found = columns.flatMap((column) =>
    spellingsOf(column.name)
      .flatMap((name) => lookUps.map((lookUp) => lookUp(name)))
      .map((targets, rank) => ({ column, targets, rank }))
      .filter(({ targets }) => column.cells && targets.length > 0)
      .slice(0, 1),
  );
  const taken = new Set<string>();
  return found
    .sort((a, b) => a.rank - b.rank)
    .filter(
      ({ targets }) =>
        !targets.some(({ path }) => taken.has(path)) && targets.every(({ path }) => taken.add(path)),
    );
}

/** With no header, a table of as many columns as there are scalars is taken in order, if it isn't all words. */
function matchInOrder({ headerRow, together, columns }: List, leaves: readonly Leaf[]): Match[] {
  const own = columns.filter((column) => together?.([column]));
  const fits = headerRow === 0 && own.length === leaves.length && own.some(({ floats }) => floats);
  return fits
    ? own.map((column, at) => ({ column, targets: [{ leaf: leaves[at], path: leaves[at].path }] }))
    : [];
}

/** The columns that stand for the record's members. Empty unless most columns or most members have a partner. */
export function matchColumns(list: List, record: RecordShape): Match[] {
  const leaves = scalarsOf(record);
  const matches = matchByName(list, leaves);
  const covered = new Set(matches.flatMap(({ targets }) => targets.map(({ leaf }) => leaf)));
  const own = list.columns.filter((column) => !list.together || list.together([column]));
  const isMost = covered.size * 2 > leaves.length || matches.length * 2 > own.length;
  return isMost ? matches : matchInOrder(list, leaves);
}
