import { tokenize, type Token } from '../../syntax/cursor';
import type { Language, Span } from '../../syntax/language';
import { LimitError, LIMITS } from '../../syntax/limits';
import { indexAt, isHot, outline, type Outline, type Unit } from '../../syntax/outline';
import { parse } from '../../syntax/parse';
import type { FunctionNode, StructNode } from '../../syntax/tree';
import type { Cell } from '../evaluator/cells';
import { runFunction, runTopLevel } from '../evaluator/functions';
import { Scope } from '../evaluator/scope';
import type { FormatRead } from '../faults/formats';
import type { Report } from '../faults/report';
import type { Change, Finding, LayoutFinding } from '../findings';
import type { Origin } from '../values/origin';
import { eachScalar, type Closure, type Value } from '../values/value';
import { Annotations } from './annotations';
import type { Budget, Context } from './context';
import type { ScriptString } from './embedding';
import { Globals } from './globals';
import { signOf } from './hot';
import { Literals } from './literals';

export interface Placement {
  /** An included file's findings are never shown. */
  readonly hidden?: boolean;
  /** Every file that it includes, however indirectly. */
  readonly included?: () => readonly Module[];
  /** For an embedded shader: where it starts in the script, and its text as written. */
  readonly base?: number;
  readonly source?: string;
  readonly string?: ScriptString;
}

export interface LayoutNote {
  readonly finding: Omit<LayoutFinding, 'role' | 'start' | 'end' | 'language'>;
  /** The operators or members that make it up, in order. Each has its hover. */
  readonly spans: readonly Span[];
  readonly owner?: FunctionNode;
  readonly rewrite?: () => Change | undefined;
}

interface Measure {
  readonly tokens: number;
  readonly hot: boolean;
}

/** A unit whose top level has been run. */
interface RunUnit {
  readonly tokens: readonly Token[];
  readonly scope: Scope;
  readonly functions: Closure[];
  /** How many exports the module had before it. */
  readonly firstExport: number;
  running: boolean;
}

/** An embedded shader with fewer names may be bare statements, so it is run as one piece. */
const FRAGMENT_NAMES = 300;

function asOneUnit({ text, language, units }: Outline): Outline {
  const whole = {
    start: 0,
    end: text.length,
    signs: 0,
    member: false,
    names: [] as number[],
    declares: [] as number[],
    annotations: [] as number[],
  };
  for (const { start, signs, names, declares, annotations } of units) {
    whole.signs |= signs;
    whole.names.push(...names);
    whole.declares.push(...declares);
    for (const at of annotations) whole.annotations.push(start + at);
  }
  return { text, language, units: [whole] };
}

function isData(text: string, { start, end, names }: Unit): boolean {
  return (
    end - start > LIMITS.dataCharacters &&
    names.length < 20 &&
    /[[{][\s\d.,{}fux+-]{200}/i.test(text.slice(start, start + 4000).replace(/0x\w\w?\b/gi, '0')) &&
    !/0x\w{3}/i.test(text.slice(start, end))
  );
}

/** One file or embedded shader. Its units are parsed and run on demand, and leave their notes here. */
export class Module {
  readonly outline: Outline;
  readonly language: Language;
  readonly source: string;
  readonly base: number;
  readonly visible: boolean;
  readonly string: ScriptString | undefined;
  readonly budget: Budget;
  readonly globals = new Globals(this);
  readonly literals = new Literals(this);
  readonly annotations: Annotations;

  readonly places: Origin[] = [];
  readonly notes: Finding[] = [];
  readonly layouts: LayoutNote[] = [];
  readonly reports: Report[] = [];
  readonly formatReads: FormatRead[] = [];
  /** Where each struct's constants and functions are declared. */
  readonly structScopes = new Map<StructNode, Scope>();
  readonly cells = new Map<string, Cell>();
  readonly strings = new Map<number, ScriptString>();
  /** Names through which constants leave the unit that wrote them. */
  readonly exports: { readonly name: string; readonly origins: readonly Origin[] }[] = [];

  private seen: readonly Module[] | undefined;
  private readonly runUnits = new Map<Unit, RunUnit>();
  private readonly results = new Map<FunctionNode, Value | undefined>();
  private readonly measures = new Map<Span, Measure>();

  constructor(
    readonly context: Context,
    text: Outline | { readonly text: string; readonly language: Language },
    private readonly placement: Placement = {},
  ) {
    this.outline = 'units' in text ? text : outline(text.text, text.language, signOf);
    if (
      placement.string &&
      this.outline.units.reduce((sum, { names }) => sum + names.length, 0) < FRAGMENT_NAMES
    )
      this.outline = asOneUnit(this.outline);
    this.language = text.language;
    this.source = placement.source ?? text.text;
    this.base = placement.base ?? 0;
    this.visible = !placement.hidden;
    this.string = placement.string;
    this.budget = context.budget;
    this.annotations = new Annotations(this.outline, context.layouts);
  }

  /** This module, and then every file that it includes. */
  visibleModules(): readonly Module[] {
    return (this.seen ??= [...new Set([this, ...(this.placement.included?.() ?? [])])]);
  }

  textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  unitAt(offset: number): Unit {
    return this.outline.units[indexAt(this.outline.units, offset)];
  }

  /** Past a limit, that one piece of code is given up and the rest goes on. */
  private guarded(work: () => void): void {
    const { depth } = this.budget;
    // Resolving a name may run another unit, and the stack must have room for a long chain of those.
    this.budget.depth++;
    try {
      work();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.budget.note = error.message;
    }
    this.budget.depth = depth;
  }

  run(unit: Unit): RunUnit {
    const done = this.runUnits.get(unit);
    if (done) return done;
    const { text } = this.outline;
    const tokens = tokenize(
      text,
      this.language,
      isData(text, unit) ? { start: unit.end, end: unit.end } : unit,
      signOf,
    );
    const started: RunUnit = {
      tokens,
      scope: new Scope(),
      functions: [],
      firstExport: this.exports.length,
      running: true,
    };
    this.runUnits.set(unit, started);
    this.guarded(() => runTopLevel(this, parse(tokens, this.language, unit.member), started.scope));
    started.running = false;
    return started;
  }

  /** Runs a function by itself, once. */
  resultOf(closure: Closure): Value | undefined {
    const { node } = closure;
    if (!this.results.has(node)) {
      this.results.set(node, undefined);
      this.guarded(() => this.results.set(node, runFunction(closure)));
    }
    return this.results.get(node);
  }

  /** The tokens of a span, which lies in one unit. */
  tokensIn({ start, end }: Span): readonly Token[] {
    const { tokens } = this.run(this.unitAt(start));
    return tokens.slice(indexAt(tokens, start), indexAt(tokens, end - 1) + 1);
  }

  /** A size that comments and spacing do not change, and whether the code may pack or unpack. */
  measure(node: Span): Measure {
    let measure = this.measures.get(node);
    if (!measure) {
      const tokens = this.tokensIn(node);
      measure = { tokens: tokens.length, hot: isHot(tokens.reduce((signs, { sign }) => signs | sign, 0)) };
      this.measures.set(node, measure);
    }
    return measure;
  }

  noteFunction(closure: Closure): void {
    this.run(this.unitAt(closure.node.start)).functions.push(closure);
  }

  noteExport(name: string, value: Value): void {
    const origins: Origin[] = [];
    eachScalar(value, ({ origin }) => origin && origins.push(origin));
    if (origins.length) this.exports.push({ name: name.replace(/^\./, ''), origins });
  }

  noteLayout(
    finding: LayoutNote['finding'],
    spans: readonly Span[],
    owner?: FunctionNode,
    rewrite?: LayoutNote['rewrite'],
  ): void {
    this.layouts.push({ finding, spans: [...spans].sort((a, b) => a.start - b.start), owner, rewrite });
  }
}
