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
  private classes: Set<string> | undefined;

  constructor(private readonly module: Module) {}

  private declarations(name: string): (readonly [Module, Unit])[] {
    const hash = hashName(name[0] === '.' ? name.slice(1) : name);
    const found: (readonly [Module, Unit])[] = [];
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

  /** A name declared more than once, as on both sides of an `#ifdef`, may have any of those values. */
  variable(name: string): Variable | undefined {
    if (this.variables.has(name)) return this.variables.get(name);
    let found: Variable | undefined;
    let complete = true;
    for (const [module, unit] of this.declarations(name)) {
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

  isClass(name: string): boolean {
    return (
      /^[A-Z]/.test(name) &&
      (this.classes ??= new Set(
        this.module.source.match(/class\s+\w+/g)?.map((words) => words.slice(5).trim()),
      )).has(name)
    );
  }
}
