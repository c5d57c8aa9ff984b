import { Edge, PASTES, type Outline, type Unit } from '../outline';
import { hashName } from '../scanner';
import { isBuiltInType } from './cursor';
import type { Directives } from './directives';
import type { Statement, TopLevel } from './tree';
import type { Visit } from './visits';

/** A unit of one of a translation's files. */
export interface Located {
  readonly visit: Visit;
  readonly unit: Unit;
}

interface Generator extends Located {
  /** Its only such macro is its first word, which has no arguments. */
  readonly onlyStarts: boolean;
}

interface OutlineIndex {
  readonly declarers: Map<number, Unit[]>;
  readonly types: Set<number>;
  readonly edges: readonly Unit[];
}

const indexes = new WeakMap<Outline, OutlineIndex>();

function addTo<T>(map: Map<number, T[]>, key: number, item: T): void {
  const items = map.get(key);
  if (!items) map.set(key, [item]);
  else if (items.at(-1) !== item) items.push(item);
}

/** Made on first use, and kept for an unchanged include. */
export function indexOf(outline: Outline): OutlineIndex {
  let index = indexes.get(outline);
  if (index) return index;
  index = {
    declarers: new Map(),
    types: new Set(),
    edges: outline.units.filter(({ edge }) => edge !== Edge.None),
  };
  for (const unit of outline.units) {
    for (const hash of unit.declares) addTo(index.declarers, hash, unit);
    for (const hash of unit.types) index.types.add(hash);
  }
  indexes.set(outline, index);
  return index;
}

/** The hash that the outline has for a declared name. */
function hashOf(name: string): number {
  return hashName(
    /^(?:operator\b|using(?= ))/.exec(name)?.[0] ?? name.replace(/^(?:namespace|precision) /, ''),
  );
}

const wordsByUnit = new WeakMap<Unit, readonly string[]>();

/** The words that end an argument, which a macro may paste into a name. */
function argumentWords(text: string, unit: Unit): readonly string[] {
  if (!wordsByUnit.has(unit))
    wordsByUnit.set(unit, [...new Set(text.slice(unit.start, unit.end).match(/\b\w+(?=\s*[,)])/g))]);
  return wordsByUnit.get(unit)!;
}

/** Finds, through the outlines alone, the units that may declare or use a name. */
export class Lookup {
  /** For each name, the macros whose bodies have it. */
  private users?: Map<number, number[]>;
  private generators?: readonly Generator[];
  private pasting?: ReadonlySet<number>;
  private readonly types = new Map<string, boolean>();

  constructor(
    private readonly directives: Directives,
    private readonly isImportedType: (name: string) => boolean = () => false,
  ) {}

  isType(name: string): boolean {
    let known = this.types.get(name);
    if (known === undefined) {
      const hash = hashName(name);
      known =
        this.directives.visits.some(({ tree }) => indexOf(tree.outline).types.has(hash)) ||
        this.isImportedType(name);
      this.types.set(name, known);
    }
    return known;
  }

  isDeclared(name: string): boolean {
    return this.declarers(hashName(name)).length > 0;
  }

  private declarers(hash: number): Located[] {
    const { visits } = this.directives;
    return (this.directives.isDisputed(hash) ? visits.filter(({ own }) => own) : visits).flatMap(
      (visit) =>
        indexOf(visit.tree.outline)
          .declarers.get(hash)
          ?.map((unit) => ({ visit, unit })) ?? [],
    );
  }

  /** A name, and the macros that lead to it. */
  private leadingTo(hash: number): Set<number> {
    if (!this.users) {
      this.users = new Map();
      for (const { unit, names } of this.directives.definitions) {
        for (let at = names.start + 1; at < names.end; at++)
          addTo(this.users, unit.names[at], unit.names[names.start]);
      }
    }
    const found = new Set([hash]);
    for (const each of found) for (const user of this.users.get(each) ?? []) found.add(user);
    return found;
  }

  /** Whether a unit has a name, or a macro that leads to it or that may paste it together. */
  private mentions(name: string): (located: Located) => boolean {
    const leading = this.leadingTo(hashOf(name));
    const pasting = (this.pasting ??= this.leadingTo(PASTES));
    return ({ visit, unit }) => {
      if (visit.splicing.has(unit) || unit.names.some((hash) => leading.has(hash))) return true;
      if (pasting.size === 1 || !unit.names.some((hash) => pasting.has(hash))) return false;
      return argumentWords(visit.tree.source.text, unit).some((word) => name.includes(word));
    };
  }

  /** The units that have a macro or an `#include` where a declaration, or its name, would be. */
  private findGenerators(): Generator[] {
    const macros = new Set(this.directives.definitions.map(({ unit, names }) => unit.names[names.start]));
    if (!macros.size && !this.directives.visits.some(({ splicing }) => splicing.size)) return [];
    return this.directives.visits.flatMap((visit) =>
      visit.tree.outline.units
        .filter((unit) => {
          const { directives, names, declares } = unit;
          if (visit.splicing.has(unit)) return true;
          if (directives.at(0)?.names.start === 0 && directives[0].names.end === names.length) return false;
          return macros.has(names[0]) || declares.some((hash) => macros.has(hash));
        })
        .map((unit) => ({
          visit,
          unit,
          onlyStarts: !visit.splicing.has(unit) && !unit.declares.some((hash) => macros.has(hash)),
        })),
    );
  }

  /** Those that may do so only by way of a macro are `generated`. */
  mayDeclare(name: string): (Located & { readonly generated?: boolean })[] {
    const written = this.declarers(hashOf(name));
    this.generators ??= this.findGenerators();
    if (!this.generators.length || isBuiltInType(name)) return written;
    const leading = this.leadingTo(hashOf(name));
    leading.delete(hashOf(name));
    const mentions = this.mentions(name);
    const units = new Set(written.map(({ unit }) => unit));
    const generated = this.generators.filter(
      (each) => !units.has(each.unit) && (each.onlyStarts ? leading.has(each.unit.names[0]) : mentions(each)),
    );
    const { visits } = this.directives;
    return [...written, ...generated.map((each) => ({ ...each, generated: true }))].toSorted(
      (a, b) => visits.indexOf(a.visit) - visits.indexOf(b.visit) || a.unit.start - b.unit.start,
    );
  }

  *mayMention(name: string): Iterable<Located> {
    const mentions = this.mentions(name);
    for (const visit of this.directives.visits) {
      for (const unit of visit.tree.outline.units) if (mentions({ visit, unit })) yield { visit, unit };
    }
  }
}

function declaresName(node: Statement, name: string, hasInstance: (node: Statement) => boolean): boolean {
  const among = (members: readonly Statement[]): boolean =>
    members.some((each) => declaresName(each, name, hasInstance));
  switch (node.kind) {
    case 'configured':
      return among(node.whenTrue) || among(node.whenFalse);
    case 'enum':
      return node.name?.name === name || among(node.members);
    case 'struct': {
      const open = node.keyword === 'block' || (node.keyword === 'union' && !node.name);
      return node.name?.name === name || (open && among(node.members) && !hasInstance(node));
    }
    case 'using':
      return node.declares === name;
    case 'variable':
    case 'function':
    case 'alias':
      return node.name?.name === name;
    default:
      return false;
  }
}

/** Those of one unit's statements that declare a name. */
export function declarationsOf(name: string, statements: readonly TopLevel[]): TopLevel[] {
  const hasInstance = (block: Statement): boolean =>
    statements.some(({ node }) => {
      let type = node.kind === 'variable' ? node.type : undefined;
      while (type?.kind === 'arrayType') type = type.element;
      return type?.kind === 'inlineType' && type.declaration === block;
    });
  return statements.filter(({ node }) => declaresName(node, name, hasInstance));
}
