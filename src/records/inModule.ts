import { flattened } from '../program/cfamily/alternatives';
import { anonymousIn } from '../program/cfamily/members';
import type { LoweredTranslation } from '../program/cfamily/program';
import type { Struct } from '../program/cfamily/scope';
import { coreOf } from '../program/cfamily/typeNodes';
import type { Attribute, Condition, Name, StructNode } from '../syntax/cfamily/tree';
import { nodesWithin } from '../syntax/cfamily/walk';
import type { Span } from '../syntax/language';
import type { Unit } from '../syntax/outline';
import { covers } from '../syntax/source';
import type { Module } from '../workspace/module';
import { namedMembers, type DeclaredStruct } from './declared';
import { Describer, spanIn } from './describe';
import { looksHostOnly } from './spelling';
import { unityBlocks } from './unity';
import { UseFinder, type Use } from './uses';

/** A struct or a block that a module's own text declares. */
export interface Written {
  readonly declared: DeclaredStruct;
  /** Its name, or else its keyword. */
  readonly span: Span;
  /** The names of its instances and aliases. */
  readonly aliases: readonly (Span & { readonly name: string })[];
  /** Its members are marked as a stage's inputs or outputs. */
  readonly isInterface: boolean;
  /** The `#if`s that hold the member at an offset, and the struct as it is under them. */
  around(offset: number): { readonly conditions: readonly Condition[]; readonly declared: DeclaredStruct };
}

/** How many of a file's structs, and of its buffers, its summary holds. */
const MOST_RECORDS = 2000;

// Only units with one of these are parsed. A macro in capitals may stand for any of them.
const DECLARES =
  /\b(?:struct|class|union|[ct]buffer|uniform|buffer)\b[^;(){}]{0,400}(?:\([^;{}]{0,400})?\{|\b[A-Z][A-Z\d_]+\b(?:\([^;{}]{0,400}\))?[\s\w]{0,200}\{/;
const HOST_DECLARES = /\b(?:struct|class|union)\b[^;{}]{0,400}\{/;
const HOST_STRUCT = /\bstruct\b[^;{}]{0,400}\{/;
const HOST_ONLY = /\b(?:virtual|override|std::(?:vector|string|\w+_ptr|\w*map|function|mutex))\b/;
const USES =
  /Buffer|Load\w*\s*<|Store\s*<|\b(?:[ct]?buffer|uniform|storage|push_constant|immediate|device|constant|ParameterBlock)\b|\*\s*\w+\s*;|^[ \t]*[A-Z][A-Z\d_]+\b/m;
const STAGE_ATTRIBUTE =
  /^(?:location|builtin|position|attribute|color|user|point_size|SV_\w+|[A-Z][A-Z_\d]+)$/;

function isStageAttribute({ name }: Attribute): boolean {
  return STAGE_ATTRIBUTE.test(name) || /^sv_/i.test(name);
}

/** The structs of a module's text, and the buffers that it declares. Each unit is read when it is first asked for. */
export class ModuleRecords {
  readonly describer: Describer;
  readonly finder: UseFinder;
  private readonly written = new Map<Unit, readonly Written[]>();
  private readonly data = new Map<Unit, readonly Written[]>();
  private unity: readonly Struct[] | undefined;
  private allUses: readonly Use[] | undefined;

  constructor(
    private readonly module: Module,
    readonly program: LoweredTranslation,
  ) {
    this.describer = new Describer(module);
    this.finder = new UseFinder(module, this.describer);
  }

  private matches(unit: Unit, pattern: RegExp): boolean {
    return pattern.test(this.module.source.text.slice(unit.start, unit.end));
  }

  /** What each unit gives in turn, up to the limit. */
  private *upToLimit<Item>(itemsIn: (unit: Unit) => readonly Item[]): Generator<readonly Item[]> {
    let count = 0;
    for (const unit of this.module.outline.units) {
      if (count >= MOST_RECORDS)
        return this.module.options.onLimit(
          `Lenses and checks of records stop after ${MOST_RECORDS.toLocaleString('en')} structs or buffers in one file.`,
        );
      const items = itemsIn(unit);
      count += items.length;
      if (items.length) yield items;
    }
  }

  /** The records for a summary, one unit's at a time. */
  summarised(): Iterable<readonly Written[]> {
    return this.upToLimit((unit) => this.dataIn(unit));
  }

  /** Those that may be copied to a GPU. Host code's other classes are passed over before their types are looked up. */
  private dataIn(unit: Unit): readonly Written[] {
    if (this.module.source.language !== 'cpp') return this.writtenIn(unit);
    if (!this.data.has(unit)) {
      const mayHold =
        this.matches(unit, HOST_STRUCT) ||
        (this.matches(unit, HOST_DECLARES) && !this.matches(unit, HOST_ONLY));
      const found = mayHold
        ? this.module.withinLimits(() => this.read(unit, ({ node }) => !looksHostOnly(node)))
        : [];
      this.data.set(unit, found?.filter(({ declared }) => !declared.hostOnly) ?? []);
    }
    return this.data.get(unit)!;
  }

  writtenIn(unit: Unit): readonly Written[] {
    if (!this.written.has(unit)) {
      const pattern = this.module.source.language === 'cpp' ? HOST_DECLARES : DECLARES;
      const own = this.matches(unit, pattern) && this.module.withinLimits(() => this.read(unit));
      const opened = this.unityBlocks().filter(({ node }) => covers(unit, node.name!.site.start));
      const blocks = this.module.withinLimits(() =>
        opened.flatMap((block) => this.present(unit, block) ?? []),
      );
      if (!own && !opened.length) return [];
      this.written.set(unit, [...(own || []), ...(blocks ?? [])]);
    }
    return this.written.get(unit)!;
  }

  /** Those that may hold an offset. */
  writtenAround(offset: number): readonly Written[] {
    const block = this.unityBlocks().find(({ node }) => covers(node.site, offset));
    return this.writtenIn(this.module.unitAt(block?.node.name!.site.start ?? offset));
  }

  private unityBlocks(): readonly Struct[] {
    return (this.unity ??= this.module.withinLimits(() => unityBlocks(this.module, this.program)) ?? []);
  }

  uses(): readonly Use[] {
    const { module, program } = this;
    const usesIn = (unit: Unit): Use[] =>
      program.topsIn(unit).flatMap((top) => this.finder.usesIn(program.lowering.host.scopeOf(top), top.node));
    if (module.source.language === 'cpp') return [];
    return (this.allUses ??= [
      ...[
        ...this.upToLimit(
          (unit) => (this.matches(unit, USES) && module.withinLimits(() => usesIn(unit))) || [],
        ),
      ].flat(),
      ...this.unityBlocks().flatMap(
        ({ scope, node }) => module.withinLimits(() => this.finder.usesIn(scope.parent!, node)) ?? [],
      ),
    ]);
  }

  private read(unit: Unit, wanted: (struct: Struct) => boolean = () => true): Written[] {
    const structs = [...new Map(this.program.structsIn(unit).map((each) => [each.node, each])).values()];
    const inner = new Set(structs.flatMap(({ node }) => anonymousIn(node)));
    const holdsData = ({ node }: Struct): boolean =>
      !inner.has(node) &&
      !node.specifiers.some((word) => /^(?:incomplete|interface|extension)$/.test(word)) &&
      (node.keyword !== 'block' || this.finder.blockUsage(node) !== undefined);
    return structs
      .filter((struct) => holdsData(struct) && wanted(struct))
      .flatMap((struct) => this.present(unit, struct) ?? []);
  }

  /** The variables and aliases that are declared along with a struct. */
  private instancesOf(unit: Unit, node: StructNode): Name[] {
    if (/^\s*;/.test(node.site.file.text.slice(node.site.end, node.site.end + 20))) return [];
    return nodesWithin(this.program.topsIn(unit).map((top) => top.node)).flatMap((each) => {
      const core = (each.kind === 'variable' || each.kind === 'alias') && each.type && coreOf(each.type);
      return core && core.kind === 'inlineType' && core.declaration === node ? (each.name ?? []) : [];
    });
  }

  private present(unit: Unit, struct: Struct): Written | undefined {
    const { node } = struct;
    const described = this.describer.struct(struct);
    const whole = node.site.expansion ?? node.site;
    if (described.kind !== 'struct' || whole.file !== this.module.source || !namedMembers(described).length)
      return undefined;
    const aliases = this.instancesOf(unit, node).flatMap(({ name, site }) => {
      const span = spanIn(node, site);
      return span ? [{ ...span, name }] : [];
    });
    const named = (declared: DeclaredStruct): DeclaredStruct =>
      declared.name ? declared : { ...declared, name: aliases.at(0)?.name ?? node.keyword };
    const declared = named(described);
    const keyword = /\w*/.exec(whole.file.text.slice(whole.start, whole.start + 20))![0];
    const members = flattened(node.members);
    return {
      declared,
      span: (node.name && spanIn(node, node.name.site)) ?? {
        start: whole.start,
        end: whole.start + keyword.length,
      },
      aliases,
      isInterface:
        struct.scope.rules.language !== 'cpp' &&
        members.some((each) => each.node.kind === 'variable' && each.node.attributes.some(isStageAttribute)),
      around: (offset) => {
        const holders = members.filter((each) =>
          covers(spanIn(node, each.node.site) ?? { start: 0, end: 0 }, offset),
        );
        // A macro with several definitions repeats one declaration in each branch.
        const conditions = holders.length === 1 ? holders[0].conditions : [];
        return {
          conditions,
          declared: conditions.length ? named(this.describer.assuming(struct, conditions)) : declared,
        };
      },
    };
  }
}

const known = new WeakMap<Module, ModuleRecords>();

/** Undefined for a script. */
export function recordsOf(module: Module): ModuleRecords | undefined {
  const { program } = module;
  if (!('lowering' in program)) return undefined;
  return (
    known.get(module) ??
    known.set(module, new ModuleRecords(module, program as LoweredTranslation)).get(module)
  );
}
