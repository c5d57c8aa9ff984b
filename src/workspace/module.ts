import { Facts } from '../infer/facts';
import { markMasks } from '../infer/masks';
import { markReadings } from '../infer/readings';
import { Roles } from '../infer/roles';
import { markUses } from '../infer/uses';
import { lowerModules } from '../program/cfamily/modules';
import type { Routine } from '../program/operations';
import type { Program } from '../program/program';
import { lowerScript } from '../program/script/program';
import { Globals } from '../run/globals';
import { foldConstant, runRoutine } from '../run/run';
import { ShaderModules } from '../syntax/cfamily/modules';
import type { LinkedFile } from '../syntax/imports/linked';
import type { Span } from '../syntax/language';
import { LimitError } from '../syntax/limits';
import type { Literal } from '../syntax/literal';
import { indexAt, type Outline, type Unit } from '../syntax/outline';
import { contains, type Site, type Source } from '../syntax/source';
import { Annotations, type Annotation } from './annotations';
import { markCommented } from './commented';
import { linkFiles, type Imports } from './imports/links';
import type { View } from './includers';
import type { Settings } from './settings';
import { sourceTrees, treeOf, type IncludedFile } from './sources';

export interface ModuleOptions extends Settings {
  readonly includes?: IncludedFile['includes'];
  readonly imports?: Imports;
  /** For a header: how its includers see it. */
  readonly view?: View;
  /** For a shader in a string: the number that a `${}` at this span stands for. */
  readonly hole?: (span: Span) => Literal | undefined;
  /** Is told of each limit that is reached. */
  readonly onLimit: (note: string) => void;
}

/** One file or embedded shader, with what it includes. What is known of a routine depends on nothing but the text. */
export class Module {
  /** Itself, and then what it imports. */
  readonly files: readonly LinkedFile[];
  readonly program: Program;
  readonly globals: Globals;
  private readonly facts = new Map<Routine, Facts | undefined>();
  private readonly roles = new Map<Routine, Roles | undefined>();
  private readonly parameters = new Map<Routine, Roles | undefined>();
  private readonly comments = new Map<Source, Annotations>();

  constructor(
    readonly source: Source,
    readonly outline: Outline,
    readonly options: ModuleOptions,
  ) {
    const { includes = new Map(), imports = new Map(), onLimit, hole, defines = {}, cppAbi, view } = options;
    const trees = sourceTrees(source, outline, includes, view?.root);
    const inclusion = view && { root: treeOf(view.root, trees), disputed: view.disputed };
    this.files = linkFiles(trees, imports, onLimit);
    this.program =
      source.language === 'script'
        ? lowerScript(this.files)
        : lowerModules(new ShaderModules(this.files, defines, inclusion), {
            abi: cppAbi,
            fold: foldConstant,
            hole: hole && (({ site }) => hole(site)),
          });
    this.globals = new Globals(this.program);
  }

  /** Does some work, or notes the limit that stops it. */
  withinLimits<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.options.onLimit(error.message);
      return undefined;
    }
  }

  unitAt(offset: number): Unit {
    return this.outline.units[indexAt(this.outline.units, offset)];
  }

  routinesIn(unit: Unit): readonly Routine[] {
    return this.withinLimits(() => this.program.routinesIn(unit)) ?? [];
  }

  nestedIn(routine: Routine): readonly Routine[] {
    return this.withinLimits(() => routine.body().nested) ?? [];
  }

  /** The routines that hold a span, the innermost first. */
  routinesAround(span: Span): Routine[] {
    const holds = ({ kind, site }: Routine): boolean => kind === 'topLevel' || contains(site, span);
    const around = new Set(this.routinesIn(this.unitAt(span.start)).filter(holds));
    for (const routine of around)
      for (const inner of this.nestedIn(routine)) if (contains(inner.site, span)) around.add(inner);
    const size = ({ kind, site }: Routine): number =>
      kind === 'topLevel' ? Infinity : site.end - site.start;
    return [...around].sort((a, b) => size(a) - size(b) || 0);
  }

  factsOf(routine: Routine): Facts | undefined {
    if (!this.facts.has(routine))
      this.facts.set(
        routine,
        this.withinLimits(() => new Facts(runRoutine(routine, this.globals))),
      );
    return this.facts.get(routine);
  }

  private readingsOf(
    routine: Routine,
    calleeRoles: (callee: Routine) => Roles | undefined,
  ): Roles | undefined {
    const facts = this.factsOf(routine);
    if (!facts) return undefined;
    const roles = new Roles();
    markCommented(roles, facts, (site) => this.commentAt(site));
    markReadings(roles, facts, calleeRoles);
    return roles;
  }

  /** How a routine reads its parameters, in its own code and in the calls that its trace follows. */
  readonly parameterRoles = (routine: Routine): Roles | undefined => {
    if (!this.parameters.has(routine))
      this.parameters.set(
        routine,
        this.readingsOf(routine, () => undefined),
      );
    return this.parameters.get(routine);
  };

  rolesOf(routine: Routine): Roles | undefined {
    if (this.roles.has(routine)) return this.roles.get(routine);
    const roles = this.readingsOf(routine, this.parameterRoles);
    if (roles) {
      const facts = this.factsOf(routine)!;
      markMasks(roles, facts, (site) => this.commentAt(site)?.layout);
      markUses(roles, facts.graph);
    }
    this.roles.set(routine, roles);
    return roles;
  }

  annotationsOf(file: Source = this.source): Annotations {
    if (!this.comments.has(file)) {
      const outlineIn = (each: LinkedFile): Outline | undefined =>
        each.trees().find(({ source }) => source === file)?.outline;
      const holder = this.files.find(({ source }) => source === file) ?? this.files.find(outlineIn);
      const outline = (holder && outlineIn(holder)) ?? this.outline;
      this.comments.set(file, new Annotations(outline, this.options.layouts));
    }
    return this.comments.get(file)!;
  }

  /** The `@bits` comment that gives a layout to the line of a site. */
  commentAt({ file, start }: Site): Annotation | undefined {
    return this.annotationsOf(file).layoutFor(start);
  }
}
