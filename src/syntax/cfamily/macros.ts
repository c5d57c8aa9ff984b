import type { Language, Span } from '../language';
import { indexAt } from '../outline';
import { Kind } from '../scanner';
import type { Source } from '../source';
import { originOf, spell, tokenize, type Token } from './tokens';
import type { Condition } from './tree';

export interface MacroText {
  readonly name: Token;
  /** Absent for an object-like macro. A bare `...` is named `__VA_ARGS__`. */
  readonly parameters?: readonly Token[];
  /** Which parameter each name is. */
  readonly positions: ReadonlyMap<string, number>;
  readonly variadic: boolean;
  readonly body: readonly Token[];
}

/** One `#define`, which is read when it is first needed. */
export class Macro {
  /** A use of it has been seen to make at least this many tokens, so the limit need not be reached again. */
  leastSize = 0;
  private read?: MacroText;
  private spelled?: string;

  /** `span` is the line after the word `define`. */
  constructor(
    readonly name: string,
    readonly file: Source,
    readonly span: Span,
    private readonly language: Language,
  ) {}

  get text(): MacroText {
    return (this.read ??= this.split());
  }

  /** Equal for identical definitions. */
  get spelling(): string {
    const { parameters, body } = this.text;
    return (this.spelled ??= `${parameters ? `(${spell(parameters)})` : ''} ${body.map(({ text }) => text).join(' ')}`);
  }

  private split(): MacroText {
    const [name, ...rest] = tokenize(originOf(this.file, this.span), this.span, true, this.language);
    if (rest.at(0)?.text !== '(' || rest[0].spaced)
      return { name, positions: new Map(), variadic: false, body: rest };
    const closer = rest.findIndex(({ text }) => text === ')');
    const list = closer < 0 ? rest : rest.slice(0, closer);
    const variadic = list.at(-1)?.text === '...';
    const parameters = list.filter(({ kind }) => kind === Kind.Name);
    if (variadic && list.at(-2)?.kind !== Kind.Name)
      parameters.push({ ...list[list.length - 1], kind: Kind.Name, text: '__VA_ARGS__' });
    const positions = new Map(parameters.map(({ text }, index) => [text, index]));
    return { name, parameters, positions, variadic, body: rest.slice(list.length + 1) };
  }
}

/** `opaque` is defined by the compiler, to a value that we don't know. `unknown` is never defined or undefined. */
export type Meaning = Macro | 'undefined' | 'opaque' | 'unknown';

export interface Case {
  readonly conditions: readonly Condition[];
  readonly meaning: Meaning;
}

/** A stretch of code between two conditional directives. */
export interface Region {
  parent?: Region;
  readonly condition?: Condition;
  readonly dead: boolean;
  /** How many `#if`s and `#elif`s lead to it. */
  readonly depth: number;
}

export function conditionsOf(region: Region): Condition[] {
  const conditions: Condition[] = [];
  for (let at: Region | undefined = region; at; at = at.parent)
    if (at.condition) conditions.push(at.condition);
  return conditions.toReversed();
}

export function answerIn(conditions: readonly Condition[], key: string): boolean | undefined {
  return conditions.find((each) => each.key === key)?.holds;
}

/** Its span counts the directives before it, in all files. */
interface Change extends Span {
  readonly region: Region;
  readonly meaning: Meaning;
  /** It applies only where nothing else has defined the name. */
  readonly isDefault: boolean;
}

const MOST_CASES = 64;

/** What each macro's name means at each point of a translation. */
export class MacroTable {
  readonly changes = new Map<string, Change[]>();

  has(name: string): boolean {
    return this.changes.has(name);
  }

  /** How often a name has been defined or undefined so far. */
  version(name: string): number {
    return this.changes.get(name)?.length ?? 0;
  }

  add(name: string, meaning: Meaning, time: number, region: Region, isDefault: boolean = false): void {
    const change = { start: time, end: time, region, meaning, isDefault };
    if (!this.changes.get(name)?.push(change)) this.changes.set(name, [change]);
  }

  /** The meanings that a name may have, under conditions that exclude each other. Undefined if there are too many. */
  cases(name: string, time: number, assumed: readonly Condition[]): Case[] | undefined {
    const changes = this.changes.get(name) ?? [];
    const absent = assumed.length > 0 && answerIn(assumed, `defined(${name})`) === false;
    const live: Case[] = [];
    const defaults: Case[] = [];
    for (let index = changes.length ? indexAt(changes, time) : -1; index >= 0; index--) {
      const { start, region, meaning, isDefault } = changes[index];
      const all = conditionsOf(region);
      if (start > time || all.some(({ key, holds }) => answerIn(assumed, key) === !holds)) continue;
      // Where an `#if` found the name undefined, no definition from before it holds.
      if (absent && answerIn(all, `defined(${name})`) !== false) continue;
      const conditions = all.filter(({ key }) => answerIn(assumed, key) === undefined);
      if (!isDefault && !conditions.length && !live.length && !defaults.length)
        return [{ conditions, meaning }];
      if (isDefault) defaults.unshift({ conditions, meaning });
      else live.push({ conditions, meaning });
      if (live.length + defaults.length > MOST_CASES) return undefined;
      if (isDefault || conditions.length) continue;
      if (meaning === 'undefined') defaults.push(live.pop()!);
      break;
    }
    const cases: Case[] = [];
    return separate([...live, ...defaults], [], cases) ? cases : undefined;
  }
}

/** Turns cases of which the first that holds wins into cases that exclude each other. */
function separate(ranked: readonly Case[], path: readonly Condition[], cases: Case[]): boolean {
  const winner = ranked.find(({ conditions }) =>
    conditions.every(({ key, holds }) => answerIn(path, key) !== !holds),
  );
  const open = winner?.conditions.find(({ key }) => answerIn(path, key) === undefined);
  if (!open) return cases.push({ conditions: path, meaning: winner?.meaning ?? 'unknown' }) <= MOST_CASES;
  return (
    path.length < MOST_CASES &&
    [true, false].every((holds) => separate(ranked, [...path, { key: open.key, holds }], cases))
  );
}

/** The different definitions among these cases. */
export function definitionsIn(cases: readonly Case[]): Macro[] {
  const macros = cases.map(({ meaning }) => meaning).filter((meaning) => meaning instanceof Macro);
  if (macros.length < 2) return macros;
  return macros.filter(
    (macro, index) => macros.findIndex(({ spelling }) => spelling === macro.spelling) === index,
  );
}
