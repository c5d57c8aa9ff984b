import type { Layout } from '../../codec/layout';
import { tokenize, type Token } from '../../syntax/cursor';
import type { Language, Span } from '../../syntax/language';
import { LimitError } from '../../syntax/limits';
import { readLiteral, type Literal } from '../../syntax/literal';
import { isHot, outline, indexAt, type Outline, type Unit } from '../../syntax/outline';
import { parse } from '../../syntax/parse';
import { hashName, Kind } from '../../syntax/scanner';
import type { FunctionNode, NameNode, NumberNode } from '../../syntax/tree';
import type { Cell } from '../evaluator/cells';
import { runFunction, runTopLevel } from '../evaluator/functions';
import { Scope, type DeclaredType, type Variable } from '../evaluator/scope';
import type { FormatRead } from '../faults/formats';
import type { Report } from '../faults/report';
import { reportWideLiteral } from '../faults/wgsl';
import type { Change, Finding, LayoutFinding } from '../findings';
import { recoverPacked } from '../layouts/packed';
import { join } from '../values/join';
import { Origin } from '../values/origin';
import { constant, eachScalar, type Closure, type Lanes, type Scalar, type Value } from '../values/value';
import { readAnnotation, type Annotation } from './annotations';
import type { ScriptString } from './embedding';
import { signOf } from './hot';

/** What the modules of one analysis share. */
export interface Context {
  readonly layouts: Readonly<Record<string, string>>;
  readonly budget: { depth: number; note?: string };
  /** Replaces the language's own rules for literals. */
  readonly readLiteral?: (text: string) => Literal;
}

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

/** A unit whose top level has been run. */
interface RunUnit {
  readonly tokens: readonly Token[];
  readonly scope: Scope;
  readonly functions: Closure[];
  running: boolean;
}

/** A short embedded shader may be bare statements, so it is run as one piece. */
const FRAGMENT_LENGTH = 3000;

/** What the small functions and types that packing code leans on have in them. */
const HELPER =
  /[^&]&[^&]|<<|>>|\b(?:round|floor|Math\.min|struct|typedef|alias|using|define)\b|(?:int|[iu]32|[iu]vec)\d?[(_]|0?\.5\b.*0?\.5\b/;

function asOneUnit({ text, language, units }: Outline): Outline {
  const annotations = units.flatMap((unit) => unit.annotations.map((at) => unit.start + at));
  const whole = { start: 0, end: text.length, hot: units.some(({ hot }) => hot), member: false, annotations };
  return {
    text,
    language,
    units: [
      {
        ...whole,
        names: units.flatMap(({ names }) => names),
        declares: units.flatMap(({ declares }) => declares),
      },
    ],
  };
}

/** One file or embedded shader. Its units are parsed and run on demand, and leave their notes here. */
export class Module {
  readonly outline: Outline;
  readonly language: Language;
  readonly source: string;
  readonly base: number;
  readonly visible: boolean;
  readonly string: ScriptString | undefined;
  readonly budget: Context['budget'];

  readonly places: Origin[] = [];
  readonly notes: Finding[] = [];
  readonly layouts: LayoutNote[] = [];
  readonly reports: Report[] = [];
  readonly formatReads: FormatRead[] = [];
  readonly cells = new Map<string, Cell>();
  readonly strings = new Map<number, ScriptString>();
  /** Names through which constants leave the unit that wrote them. */
  readonly exports: { readonly name: string; readonly origins: readonly Origin[] }[] = [];

  private readonly runUnits = new Map<Unit, RunUnit>();
  private readonly results = new Map<FunctionNode, Value | undefined>();
  private readonly literals = new Map<number, Scalar | undefined>();
  private readonly literalsByText = new Map<string, Literal>();
  private readonly variables = new Map<string, Variable | undefined>();
  private readonly types = new Map<string, DeclaredType | undefined>();
  private readonly worthCalling = new Map<string, boolean>();
  private declarers: Map<number, Unit[]> | undefined;
  private classes: Set<string> | undefined;
  private annotatedLines: Span[] | undefined;
  private parsedAnnotations: Annotation[] | undefined;

  constructor(
    readonly context: Context,
    text: Outline | { readonly text: string; readonly language: Language },
    private readonly placement: Placement = {},
  ) {
    this.outline = 'units' in text ? text : outline(text.text, text.language, signOf);
    if (placement.string && text.text.length < FRAGMENT_LENGTH) this.outline = asOneUnit(this.outline);
    this.language = text.language;
    this.source = placement.source ?? text.text;
    this.base = placement.base ?? 0;
    this.visible = !placement.hidden;
    this.string = placement.string;
    this.budget = context.budget;
  }

  included(): readonly Module[] {
    return this.placement.included?.() ?? [];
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
    const tokens = tokenize(this.outline.text, this.language, unit, signOf);
    const started: RunUnit = { tokens, scope: new Scope(), functions: [], running: true };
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

  returnedLayout(closure: Closure): Layout | undefined {
    const result = this.resultOf(closure);
    if (result?.kind !== 'scalar') return undefined;
    return (result.traits.packed?.fields.length ?? 0) > 1
      ? result.traits.packed
      : result.word?.firm
        ? recoverPacked(result)?.layout
        : undefined;
  }

  /** The tokens of a span, which lies in one unit. */
  tokensIn({ start, end }: Span): readonly Token[] {
    const { tokens } = this.run(this.unitAt(start));
    return tokens.slice(indexAt(tokens, start), indexAt(tokens, end - 1) + 1);
  }

  isHot(node: Span): boolean {
    return isHot(this.tokensIn(node).reduce((signs, { sign }) => signs | sign, 0));
  }

  /** The number written in or shortly before `span` that `matches`. */
  numberNear(span: Span, matches: (value: number) => boolean): Token | undefined {
    if (span.end > this.source.length) return undefined;
    const isIt = ({ kind, text }: Token): boolean => kind === Kind.Number && matches(Number.parseFloat(text));
    return (
      this.tokensIn(span).find(isIt) ??
      this.run(this.unitAt(span.start)).tokens.findLast((token) => token.start < span.end && isIt(token))
    );
  }

  private declaring(name: string): readonly Unit[] {
    if (!this.declarers) {
      this.declarers = new Map();
      for (const unit of this.outline.units) {
        for (const hash of unit.declares) {
          const units = this.declarers.get(hash);
          if (!units) this.declarers.set(hash, [unit]);
          else if (units[units.length - 1] !== unit) units.push(unit);
        }
      }
    }
    return this.declarers.get(hashName(name[0] === '.' ? name.slice(1) : name)) ?? [];
  }

  /** The units that may declare a name, here or else in an included file. */
  private declarations(name: string): (readonly [Module, Unit])[] {
    const own = this.declaring(name).map((unit) => [this, unit] as const);
    const included = this.included();
    return [
      ...own,
      ...included.flatMap((module) => module.declaring(name).map((unit) => [module, unit] as const)),
    ].slice(0, 16);
  }

  /** Whether a function may have to do with packing, judged without parsing it. */
  isWorthCalling(name: string, longestPlain: number): boolean {
    let worth = this.worthCalling.get(name);
    if (worth === undefined) {
      const declarations = this.declarations(name);
      const isHelper = ([module, { start, end }]: (typeof declarations)[number]): boolean =>
        end - start <= longestPlain + 200 && HELPER.test(module.outline.text.slice(start, end));
      worth = declarations.some((declaration) => declaration[1].hot || isHelper(declaration));
      this.worthCalling.set(name, worth);
    }
    return worth;
  }

  findVariable(name: string): Variable | undefined {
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

  findType(name: string): DeclaredType | undefined {
    if (!this.types.has(name)) {
      const declared = this.declarations(name).flatMap(
        ([module, unit]) => module.run(unit).scope.types?.get(name) ?? [],
      );
      // Declared on both sides of an `#ifdef`, it could be either.
      this.types.set(name, declared.length === 1 ? declared[0] : undefined);
    }
    return this.types.get(name);
  }

  declaresClass(name: string): boolean {
    if (!/^[A-Z]/.test(name)) return false;
    return (this.classes ??= new Set(this.source.match(/(?<=\bclass )\w+/g))).has(name);
  }

  readLiteral(text: string): Literal {
    let literal = this.literalsByText.get(text);
    if (!literal)
      this.literalsByText.set(
        text,
        (literal = this.context.readLiteral?.(text) ?? readLiteral(text, this.language)),
      );
    return literal;
  }

  /** The one value of a literal, however often its code is run. Undefined if the language rejects it. */
  literalAt(node: NumberNode): Scalar | undefined {
    if (this.literals.has(node.start)) return this.literals.get(node.start);
    const literal = this.readLiteral(node.text);
    if ('error' in literal) {
      if (literal.tooWide && this.language === 'wgsl') reportWideLiteral(this, node, literal.error);
      this.literals.set(node.start, undefined);
      return undefined;
    }
    const value = constant(literal.value, literal.type, node);
    if (typeof literal.value === 'number') return value;
    value.origin = new Origin(this, node, 'literal', value);
    value.origin.bitwise = /^0[xb]/i.test(node.text) || Math.abs(value.max) > 2 ** 24;
    this.literals.set(node.start, value);
    return value;
  }

  literalOrigins(): Origin[] {
    return [...this.literals.values()].flatMap((value) => value?.origin ?? []);
  }

  get annotations(): readonly Annotation[] {
    const { text, units } = this.outline;
    return (this.parsedAnnotations ??= units.flatMap(({ start, annotations }) =>
      annotations.length
        ? annotations.flatMap((at) => readAnnotation(text, start + at, this.context.layouts) ?? [])
        : [],
    ));
  }

  /** The comments whose lines meet a span. */
  annotationsIn({ start, end }: Span): Annotation[] {
    const { annotations } = this;
    const found: Annotation[] = [];
    this.annotatedLines ??= annotations.map(({ target }) => target);
    for (
      let index = indexAt(this.annotatedLines, end - 1);
      annotations.at(index) && index >= 0 && found.length < 8;
      index--
    ) {
      const { target } = annotations[index];
      if (target.start >= end || target.end <= start) break;
      found.unshift(annotations[index]);
    }
    return found;
  }

  /** The `@bits` comment that gives a layout to the line of `offset`. */
  annotationFor(offset: number): Annotation | undefined {
    return this.annotationsIn({ start: offset, end: offset + 1 }).findLast(({ layout }) => layout);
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

  /** A named vector that constant unpacking gave. */
  noteVector({ start, end }: NameNode, { items }: Lanes): void {
    if (
      !items.every((item): item is Scalar => item.kind === 'scalar' && item.known !== undefined) ||
      !items.some(({ origin, slice }) => origin?.bitwise || slice)
    )
      return;
    if (items[0].type.kind === 'float')
      this.notes.push({
        role: 'floats',
        start,
        end,
        language: this.language,
        values: items.map(({ known }) => Number(known)),
        double: items[0].type.width === 64,
      });
  }
}
