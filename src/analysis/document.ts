import type { Ends, Link, Summary } from '../contracts/contract';
import type { Summaries } from '../contracts/summaries';
import type { Facts } from '../infer/facts';
import { isConfirmed } from '../rules/confirm';
import { languageOfHeader, type Language, type Span } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { outline, type Outline } from '../syntax/outline';
import { positionsIn } from '../syntax/positions';
import { Module } from '../workspace/module';
import { signOf } from '../workspace/signs';
import { Agreements } from './agreements';
import { declarationIn } from './declarations';
import type { Reported } from './faults';
import type { Analysis, Change, Fault, Finding, Glance, Obstacle, Snapshot, TextEdit } from './findings';
import { findingInContext, type Context } from './inContext';
import { SharedHeaderAnalysis } from './languages';
import { bitFieldsIn } from './layouts';
import { obstacleAt } from './obstacles';
import { inOrder, moved, movedChange, movedFinding } from './places';
import { recordLenses } from './records';
import { commentsAt, refactoringsAt } from './refactorings';
import { shaderAt } from './shaders';
import { WholeDocument, type Steps } from './whole';

export interface AnalysisOptions {
  /** Off, no code is skipped for having no sign of packing. */
  readonly speedFilter?: boolean;
  /** The summaries of the other files. They may change while the analysis is in use. */
  readonly workspace?: Summaries;
  /** The ends of contracts are gathered, but are left for the caller to check. */
  readonly alone?: boolean;
}

function isMinified(text: string): boolean {
  const lines = Math.floor(text.length / LIMITS.averageLine);
  return lines > 50 && text.split('\n', lines).length < lines;
}

function languageIn({ language, text, views, hasShaders }: Snapshot): Language | undefined {
  if (language !== 'cpp') return language;
  return views?.at(0)?.language ?? languageOfHeader(text) ?? (hasShaders ? language : undefined);
}

/** `earlier` is the outline of an earlier version of the text. */
export function openModule(
  snapshot: Snapshot,
  onLimit: (note: string) => void = () => undefined,
  earlier?: Outline,
): Module | undefined {
  const { id = '', text, views } = snapshot;
  const language = languageIn(snapshot);
  if (!text || !language) return undefined;
  const scanned = outline(text, language, signOf, earlier);
  return new Module({ id, text, language }, scanned, { ...snapshot, view: views?.at(0), onLimit });
}

export function edited(text: string, edits: readonly TextEdit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

class DocumentAnalysis implements Analysis {
  private opened: { readonly module: Module | undefined } | undefined;
  private note: string | undefined;
  private readonly whole: WholeDocument;
  private readonly agreements: Agreements;
  private steps: Steps | undefined;
  private isFinished = false;
  private everyFinding: Finding[] | undefined;
  private everyFault: Map<Fault, Reported> | undefined;
  private readonly hovered = new Map<number, Finding | undefined>();

  private foundWith: number | undefined;
  private hoveredWith: number | undefined;

  constructor(
    private readonly snapshot: Snapshot,
    /** The latest outline: until this text is scanned, that of an earlier version. */
    public outline: Outline | undefined,
    { speedFilter = true, workspace, alone }: AnalysisOptions,
    /** For one reading of a shared header: the summary of all of them. */
    fileSummary?: () => Summary,
  ) {
    this.whole = new WholeDocument(speedFilter, positionsIn(snapshot.text));
    const summary = (): Summary => this.summary();
    this.agreements = new Agreements(
      snapshot.id ?? '',
      alone ? () => new Map() : summary,
      fileSummary ?? summary,
      workspace,
    );
    if (snapshot.text.length > LIMITS.fileCharacters) {
      this.note = `A file of more than ${LIMITS.fileCharacters.toLocaleString('en')} characters is not analysed.`;
      this.opened = { module: undefined };
    }
  }

  private open(): Module | undefined {
    const module = openModule(this.snapshot, (note) => (this.note ??= note), this.outline);
    this.outline = module?.outline ?? this.outline;
    return module;
  }

  private get root(): Module | undefined {
    return (this.opened ??= { module: this.open() }).module;
  }

  /** The module at an offset, which in a script may be a shader's, and the offset in that. */
  private enter(offset: number): readonly [Module, number] | undefined {
    const { root } = this;
    const module = root && (shaderAt(root, offset)?.module ?? root);
    return module && [module, offset - (module.source.offset ?? 0)];
  }

  private *analyseWhole(): Steps {
    if (this.snapshot.language === 'script' && !this.note && isMinified(this.snapshot.text))
      this.note = `A minified script, whose lines average more than ${LIMITS.averageLine.toLocaleString('en')} characters, has hovers but no lenses or diagnostics.`;
    else if (this.root) yield* this.whole.analyse(this.root);
  }

  private finished(): WholeDocument {
    while (this.advanceAlone());
    return this.whole;
  }

  advanceAlone(): boolean {
    this.isFinished = (this.steps ??= this.analyseWhole()).next().done!;
    return !this.isFinished;
  }

  advance(): boolean {
    return this.advanceAlone() || this.agreements.advance();
  }

  private find(offset: number, context: Context): Finding | undefined {
    const [module, inner] = this.enter(offset) ?? [];
    // A cursor just after a literal is still on it.
    const justAfter =
      offset > 0 && /^[\p{L}\w](?![\p{L}\w])/u.test(this.snapshot.text.slice(offset - 1, offset + 1));
    const found =
      module &&
      (findingInContext(module, inner!, context) ??
        (justAfter ? findingInContext(module, inner! - 1, context) : undefined));
    return found && movedFinding(found, module.source);
  }

  private remembered(): Map<number, Finding | undefined> {
    if (this.hoveredWith !== this.agreements.workspaceVersion) this.hovered.clear();
    this.hoveredWith = this.agreements.workspaceVersion;
    return this.hovered;
  }

  at(offset: number): Finding | undefined {
    const hovered = this.remembered();
    if (!hovered.has(offset)) hovered.set(offset, this.find(offset, { ends: () => this.ends() }));
    return hovered.get(offset);
  }

  glance(offset: number): Glance {
    if (this.isFinished || this.remembered().has(offset)) return { finding: this.at(offset) };
    const context: Context = {};
    const finding = this.find(offset, context);
    if (!context.lacks) this.hovered.set(offset, finding);
    return { finding, lacks: context.lacks };
  }

  obstacleAt(offset: number): Obstacle | undefined {
    const [module, inner] = this.enter(offset) ?? [];
    const found = module && obstacleAt(module, inner!, this.glance(offset).finding);
    const missingFiles = (module === this.root && this.snapshot.missing) || [];
    return found && { ...moved(found, module.source), missingFiles };
  }

  findings(): readonly Finding[] {
    const { findings, summary } = this.finished();
    if (this.foundWith !== this.agreements.workspaceVersion) this.everyFinding = undefined;
    this.foundWith = this.agreements.workspaceVersion;
    return (this.everyFinding ??= inOrder([...findings, ...recordLenses(summary, () => this.ends())]));
  }

  private reported(): Map<Fault, Reported> {
    const faultOf = ({ kind, start, end, message, module }: Reported): Fault =>
      moved({ kind, start, end, message }, module.source);
    return (this.everyFault ??= new Map(this.finished().reports.map((report) => [faultOf(report), report])));
  }

  faults(): readonly Fault[] {
    return inOrder([...this.reported().keys(), ...this.agreements.faults().keys()]);
  }

  links(): readonly Link[] {
    return this.agreements.links();
  }

  summary(): Summary {
    return this.finished().summary;
  }

  ends(): Ends {
    return this.agreements.ends();
  }

  /** The same routine, traced after some edits of its module. */
  private retraced({ source }: Module, { trace }: Facts, edits: readonly TextEdit[]): Facts | undefined {
    const { site, kind } = trace.routine!;
    const inFile = edits.map((edit) => moved(edit, source));
    const after = new DocumentAnalysis(
      { ...this.snapshot, text: edited(this.snapshot.text, inFile) },
      this.outline,
      {},
    );
    const [module, offset] = after.enter(Math.min(...inFile.map(({ start }) => start))) ?? [];
    const before = edits
      .filter(({ end }) => end <= site.start)
      .reduce((sum, { start, end, text }) => sum + text.length - (end - start), 0);
    const start = kind === 'topLevel' ? offset : site.start + before;
    const routine = module
      ?.routinesAround({ start: start!, end: start! + 1 })
      .find((each) => each.kind === kind && (kind === 'topLevel' || each.site.start === start));
    return routine && module!.factsOf(routine);
  }

  repairs(fault: Fault): readonly Change[] {
    if (fault.related) return this.agreements.faults().get(fault)?.fixes ?? [];
    const { module, facts, repairs } = this.reported().get(fault) ?? {};
    const confirmed = (repairs?.() ?? []).filter((repair) => {
      const after = this.retraced(module!, facts!, repair.edits);
      return after && isConfirmed(repair, facts!, after);
    });
    return confirmed.map((repair) => movedChange(repair, module!.source));
  }

  refactorings(offset: number): readonly Change[] {
    const [module, inner] = this.enter(offset) ?? [];
    const routine = module?.routinesAround({ start: inner!, end: inner! }).at(0);
    const facts = routine && module!.factsOf(routine);
    if (!module) return [];
    const { source } = module;
    const context = {
      hasComment: (at: number): boolean => module.annotationsOf().layoutFor(at) !== undefined,
      inString: source.offset === undefined ? undefined : this.snapshot.text[source.offset],
      retrace: (edits: readonly TextEdit[]): Facts | undefined => this.retraced(module, facts!, edits),
    };
    const changes = [
      ...(facts ? refactoringsAt(facts, inner!, context) : []),
      ...commentsAt(bitFieldsIn(module, module.unitAt(inner!)), source.text, inner!, context),
    ];
    return changes.map((change) => movedChange(change, source));
  }

  languageAt(offset: number): Language {
    return this.enter(offset)?.[0].source.language ?? this.snapshot.language;
  }

  declarationAt(offset: number): Span | undefined {
    const [module, inner] = this.enter(offset) ?? [];
    if (!module) return undefined;
    const { source } = module;
    if (source.offset === undefined || this.snapshot.text[source.offset] !== '`')
      return declarationIn(this.outline!, offset);
    const span = declarationIn(module.outline, inner!);
    // The shader's text has a space in place of the backtick.
    return span && moved({ start: Math.max(span.start, 1), end: span.end }, source);
  }

  limitNote(): string | undefined {
    return this.note;
  }
}

/** Analyses a snapshot lazily. Given the analysis of an earlier version, it scans only what has changed. */
export function analyse(snapshot: Snapshot, previous?: Analysis, options: AnalysisOptions = {}): Analysis {
  const earlier = previous instanceof SharedHeaderAnalysis ? previous.readings : [previous];
  const read = (each: Snapshot, index: number, fileSummary?: () => Summary): Analysis => {
    const before = earlier.at(index);
    return new DocumentAnalysis(
      each,
      before instanceof DocumentAnalysis ? before.outline : undefined,
      options,
      fileSummary,
    );
  };
  const { views = [] } = snapshot;
  if (views.length < 2) return read(snapshot, 0);
  const shared: Analysis = new SharedHeaderAnalysis(
    views.map((view, index) => read({ ...snapshot, views: [view] }, index, () => shared.summary())),
  );
  return shared;
}
