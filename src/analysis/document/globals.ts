import { isHot, type Outline, type Unit } from '../../syntax/outline';
import { hashName } from '../../syntax/scanner';
import type { NameNode } from '../../syntax/tree';
import type { DeclaredType, Variable } from '../evaluator/scope';
import { join } from '../values/join';
import type { Module } from './module';

/** What the small functions and types that packing code leans on have in them. */
const HELPER =
  /[^&]&[^&]|<<|>>|\b(?:round|floor|Math\.min|struct|typedef|alias|using|define)\b|(?:int|[iu]32|[iu]vec)\d?[(_]|0?\.5\b.*0?\.5\b/;
/** In names. */
const LONGEST_HELPER = 60;
const MOST_DECLARATIONS = 16;

type Declaration = readonly [Module, Unit];

/** Where a name is used, and what stands before its `::`. */
interface Use {
  readonly at: number;
  readonly qualifier?: string;
}

function indexOf(outline: Outline): Map<number, Unit[]> {
  if (outline.declarers) return outline.declarers;
  const index = (outline.declarers = new Map<number, Unit[]>());
  for (const unit of outline.units) {
    for (const hash of unit.declares) {
      const units = index.get(hash);
      if (!units) index.set(hash, [unit]);
      else if (units[units.length - 1] !== unit) units.push(unit);
    }
  }
  return index;
}

/** The top-level names that a module can see. Looking one up runs the units that may declare it. */
export class Globals {
  private readonly variables = new Map<string, Variable | undefined>();
  private readonly types = new Map<string, DeclaredType | undefined>();
  private readonly worthCalling = new Map<string, boolean>();
  private undefs: RegExpExecArray[] | undefined;
  private namespaces: RegExpExecArray[] | undefined;
  private arrayTypes: Map<string, string> | undefined;
  private classes: Set<string> | undefined;

  constructor(private readonly module: Module) {}

  private declarations(name: string): Declaration[] {
    const hash = hashName(name[0] === '.' ? name.slice(1) : name);
    const found: Declaration[] = [];
    for (const module of this.module.visibleModules()) {
      for (const unit of indexOf(module.outline).get(hash) ?? []) {
        if (found.push([module, unit]) === MOST_DECLARATIONS) return found;
      }
    }
    return found;
  }

  /** Whether a function may have to do with packing, judged without parsing it. */
  isWorthCalling(name: string): boolean {
    let worth = this.worthCalling.get(name);
    if (worth === undefined) {
      worth = this.declarations(name).some(
        ([{ outline }, { signs, names, start, end }]) =>
          isHot(signs) || (names.length <= LONGEST_HELPER && HELPER.test(outline.text.slice(start, end))),
      );
      this.worthCalling.set(name, worth);
    }
    return worth;
  }

  private undefinitions(name: string): number[] {
    this.undefs ??= [...this.module.source.matchAll(/#[ \t]*undef[ \t]+(\w+)/g)];
    return this.undefs.filter((match) => match[1] === name).map(({ index }) => index);
  }

  /** The namespace that was last opened before an offset. */
  private namespaceAt(offset: number): string | undefined {
    this.namespaces ??= [...this.module.source.matchAll(/namespace\s+(?:\w+::)*(\w+)\s*\{/g)];
    return this.namespaces.findLast(({ index }) => index < offset)?.[1];
  }

  private dependsOnPlace(name: string, all: readonly Declaration[]): boolean {
    if (this.module.language === 'script' || all.some(([module]) => module !== this.module)) return false;
    return (
      this.undefinitions(name).length > 0 ||
      new Set(all.map(([, { start }]) => this.namespaceAt(start))).size > 1
    );
  }

  /** Those that no `#undef` parts from the use, and that are in its namespace if any is. */
  private inForce(name: string, all: readonly Declaration[], { at, qualifier }: Use): readonly Declaration[] {
    const ends = this.undefinitions(name);
    const defined = all.filter(
      ([, { end }]) => !ends.some((offset) => offset > Math.min(at, end) && offset < Math.max(at, end)),
    );
    const near = defined.filter(
      ([, { start }]) => this.namespaceAt(start) === (qualifier ?? this.namespaceAt(at)),
    );
    return near.length ? near : defined;
  }

  /** A name declared more than once, as on both sides of an `#ifdef`, may have any of those values. */
  variable(name: string, use?: Use): Variable | undefined {
    if (this.variables.has(name)) return this.variables.get(name);
    const all = this.declarations(name);
    const contested = all.length > 1 && this.dependsOnPlace(name, all);
    let found: Variable | undefined;
    let complete = !contested;
    for (const [module, unit] of contested && use ? this.inForce(name, all, use) : all) {
      const { scope, running } = module.run(unit);
      const variable = scope.variables.get(name);
      complete &&= !running;
      if (!variable) continue;
      const where: NameNode = { kind: 'name', start: unit.start, end: unit.start, name };
      found = found
        ? { ...found, type: undefined, value: join(found.value, variable.value, where) }
        : variable;
    }
    if (complete) this.variables.set(name, found);
    return found;
  }

  /** A type declared more than once is unknown. */
  type(name: string): DeclaredType | undefined {
    if (!this.types.has(name)) {
      const declared = this.declarations(name).flatMap(
        ([module, unit]) => module.run(unit).scope.types?.get(name) ?? [],
      );
      this.types.set(name, declared.length === 1 ? declared[0] : undefined);
    }
    return this.types.get(name);
  }

  /** The one type of typed array that a script makes or declares under a member's name. */
  arrayTypeOf(member: string): string | undefined {
    if (!this.arrayTypes) {
      this.arrayTypes = new Map();
      const { source } = this.module;
      for (const { 0: suffix, index } of source.matchAll(/\dArray\b|ArrayBuffer\b/g)) {
        const [, name, type] =
          /([\w$#]+)[?!]?\s*(?:=\s*new|:)\s*(\w+)$/.exec(
            source.slice(Math.max(0, index - 60), index + suffix.length),
          ) ?? [];
        if (name) this.arrayTypes.set(name, (this.arrayTypes.get(name) ?? type) === type ? type : '');
      }
    }
    return this.arrayTypes.get(member) || undefined;
  }

  isClass(name: string): boolean {
    return (
      /^[A-Z]/.test(name) &&
      (this.classes ??= new Set(
        this.module.source.match(/class\s+\w+/g)?.map((words) => words.slice(5).trim()),
      )).has(name)
    );
  }
}
