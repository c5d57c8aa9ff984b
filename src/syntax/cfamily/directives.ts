import type { Language, Span } from '../language';
import { LimitError, LIMITS } from '../limits';
import { indexAt, type Directive, type Unit } from '../outline';
import { Kind } from '../scanner';
import type { Source } from '../source';
import { LONGEST_TEST, settle } from './conditions';
import { Expander } from './expand';
import {
  answerIn,
  conditionsOf,
  definitionsIn,
  Macro,
  MacroTable,
  type Meaning,
  type Region,
} from './macros';
import { parseWholeExpression } from './parse';
import { originOf, spell, tokenize, type Token } from './tokens';
import type { SourceTree } from './translation';
import type { Condition } from './tree';

/** The preprocessor's state from an offset on. */
export interface Mark extends Span {
  readonly time: number;
  readonly region: Region;
  readonly packing?: number;
  /** What the directive that ends here defines. */
  readonly macro?: Macro;
}

/** A file of the translation. It is read once, however often it is included. */
export interface Visit {
  readonly tree: SourceTree;
  readonly region: Region;
  readonly marks: Mark[];
}

export function markAt({ marks }: Visit, offset: number): Mark {
  return marks[indexAt(marks, offset)];
}

interface Line extends Span {
  readonly directive: Directive;
  readonly unit: Unit;
}

/** An open `#if`. `rest` is where its next branch would stand. */
interface Group {
  readonly outer: Region;
  rest: Region;
}

function builtIns({ id, language }: Source): Record<string, boolean> {
  const hlsl = language === 'hlsl' || language === 'slang';
  return {
    __cplusplus: language === 'metal' || (language === 'cpp' && !id.endsWith('.c')),
    __METAL_VERSION__: language === 'metal',
    ...(language === 'slang' ? { __SLANG__: true } : !hlsl && { __SLANG__: false, __HLSL_VERSION: false }),
  };
}

function within(parent: Region, answer: boolean | Condition): Region {
  const condition = typeof answer === 'boolean' ? undefined : answer;
  return { parent, condition, dead: parent.dead || answer === false, depth: parent.depth + 1 };
}

function opposite(answer: boolean | Condition): boolean | Condition {
  return typeof answer === 'boolean' ? !answer : { key: answer.key, holds: !answer.holds };
}

const INCLUDE = /#\s*include\w*\s*["<]([^">\n]+)[">]/g;

/** Reads the directives of a file and of what it includes, in order. No code and no macro's body is read. */
export class Directives {
  readonly macros = new MacroTable();
  /** In the order in which they end, so the main file is last. */
  readonly visits: Visit[] = [];
  /** Each `#define`, with the hashes of the names on its line. */
  readonly definitions: { readonly macro: Macro; readonly unit: Unit; readonly names: Span }[] = [];
  private readonly seen = new Map<Source, Visit>();
  /** For each name that an `#if` has asked about, the versions of it that were meant. */
  private readonly asked = new Map<string, number[]>();
  private readonly packings: (number | undefined)[] = [];
  private readonly language: Language;
  private packing: number | undefined;
  private time = 0;

  constructor(tree: SourceTree, defines: Readonly<Record<string, string>>) {
    const language = (this.language = tree.source.language);
    const region: Region = { dead: false, depth: 0 };
    for (const [name, defined] of Object.entries(builtIns(tree.source)))
      this.macros.add(name, defined ? 'opaque' : 'undefined', 0, region);
    for (const [head, value] of Object.entries(defines)) {
      const text = `${head} ${value}`;
      const name = head.split('(')[0];
      const macro = new Macro(name, { id: '', text, language }, { start: 0, end: text.length }, language);
      this.macros.add(name, macro, 0, region);
    }
    this.include(tree, region, 0);
  }

  private include(tree: SourceTree, from: Region, depth: number): void {
    const earlier = this.seen.get(tree.source);
    if (earlier) {
      // It is there under whatever conditions both inclusions share.
      const around = new Set<Region | undefined>([undefined]);
      for (let at: Region | undefined = from; at; at = at.parent) around.add(at);
      while (!around.has(earlier.region.parent)) earlier.region.parent = earlier.region.parent!.parent;
    }
    if (earlier || depth > LIMITS.nesting) return;
    const visit: Visit = { tree, region: { parent: from, dead: false, depth: 0 }, marks: [] };
    this.seen.set(tree.source, visit);
    if (tree.includes.size) {
      const named = new Set(Array.from(tree.source.text.matchAll(INCLUDE), (match) => match[1]));
      for (const [path, file] of tree.includes)
        if (!named.has(path)) this.include(file, visit.region, depth + 1);
    }
    this.read(visit, depth);
    this.visits.push(visit);
  }

  private read({ tree, marks, region: top }: Visit, depth: number): void {
    const { source, outline } = tree;
    const lines: Line[] = [];
    for (const unit of outline.units) {
      for (const directive of unit.directives)
        lines.push({ start: unit.start + directive.start, end: unit.start + directive.end, directive, unit });
    }
    const groups: Group[] = [];
    let region = top;
    let defaulted: Line | undefined;
    marks.push({ start: 0, end: 0, time: this.time, region, packing: this.packing });
    lines.forEach((line, index) => {
      const { word, name, names } = line.directive;
      const opens = word.startsWith('if');
      let macro: Macro | undefined;
      this.time++;
      if (opens) groups.push({ outer: region, rest: region });
      const group = groups.at(-1);
      if (group && (opens || /^el(?:se|if)/.test(word))) {
        const next = lines.at(index + 1);
        const tested = opens && next?.directive.word === 'define' ? absenceTested(line, source) : undefined;
        const skipped = group.rest.dead || group.rest.depth > LIMITS.nesting;
        let answer = skipped || this.test(line, tree, group.rest);
        if (typeof answer !== 'boolean' && tested && tested === next?.directive.name) {
          answer = true;
          defaulted = next;
        }
        region = skipped ? group.rest : within(group.rest, answer);
        if (!skipped) group.rest = within(group.rest, opposite(answer));
      } else if (word === 'endif') region = groups.pop()?.outer ?? region;
      else if (region.dead) return;
      else if (word === 'define' && name) {
        macro = new Macro(name, source, line, outline.language);
        this.macros.add(name, macro, this.time, region, line === defaulted);
        this.definitions.push({ macro, unit: line.unit, names });
      } else if (word === 'undef') this.macros.add(name, 'undefined', this.time, region);
      else if (word === 'pragma' && name === 'pack') this.pack(source.text.slice(line.start, line.end));
      else if (word.startsWith('include')) {
        const file = tree.includes.get(
          /["<]([^">]+)/.exec(source.text.slice(line.start, line.end))?.[1] ?? '',
        );
        if (file) this.include(file, region, depth + 1);
      }
      marks.push({ start: line.end, end: line.end, time: this.time, region, packing: this.packing, macro });
    });
  }

  private pack(line: string): void {
    const list = /\(([^)]*)/.exec(line)?.[1] ?? '';
    const size = /\b\d+/.exec(list)?.[0];
    if (/\bpush\b/.test(list)) this.packings.push(this.packing);
    else this.packing = /\bpop\b/.test(list) ? this.packings.pop() : undefined;
    if (size) this.packing = Number(size);
  }

  private test(line: Line, { source, outline }: SourceTree, region: Region): boolean | Condition {
    let { word, name } = line.directive;
    const assumed = conditionsOf(region);
    const read = (): Token[] => tokenize(originOf(source, line), line, true, outline.language);
    let tokens: Token[] | undefined;
    if (word === 'else' || word === 'if 1') {
      // naga_oil writes `#else ifdef X`.
      if (!/^if(?:n?def)?$/.test(name)) return true;
      tokens = read().slice(1);
      [word, name] = [name, tokens.at(0)?.text ?? ''];
    }
    if (word.endsWith('def')) {
      const answer = this.isDefined(name, assumed);
      return word.endsWith('ndef') ? opposite(answer) : answer;
    }
    tokens ??= read();
    try {
      const expanded = this.expandTest(tokens, assumed);
      const test =
        expanded.length <= LONGEST_TEST &&
        parseWholeExpression(expanded, this.language === 'wgsl' ? 'wgsl' : 'glsl');
      if (test) return settle(test, { keyOf: (each) => each, answer: (key) => answerIn(assumed, key) });
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
    }
    return { key: spell(tokens), holds: true };
  }

  private meanings(name: string, assumed: readonly Condition[]): Meaning[] {
    return this.macros.cases(name, this.time, assumed)?.map(({ meaning }) => meaning) ?? ['unknown'];
  }

  /** A name asks a new question once it may have been redefined, so it gains a prime. */
  private versioned(name: string): string {
    const versions = this.asked.get(name) ?? [];
    const version = this.macros.version(name);
    if (versions.at(-1) !== version) this.asked.set(name, versions).get(name)!.push(version);
    return versions.length > 1 ? `${name}'${versions.length}` : name;
  }

  private isDefined(name: string, assumed: readonly Condition[]): boolean | Condition {
    const meanings = this.meanings(name, assumed);
    if (meanings.every((meaning) => meaning === 'undefined')) return false;
    if (meanings.every((meaning) => meaning !== 'undefined' && meaning !== 'unknown')) return true;
    const key = `defined(${this.versioned(name)})`;
    return answerIn(assumed, key) ?? { key, holds: true };
  }

  /** Puts numbers for what is certain, and leaves names for the rest. */
  private expandTest(tokens: readonly Token[], assumed: readonly Condition[]): Token[] {
    const expander = new Expander({
      has: (name) => this.macros.has(name),
      isType: () => false,
      cases: (name) => {
        const cases = this.macros.cases(name, this.time, assumed);
        const certain =
          cases?.every(({ meaning }) => meaning instanceof Macro) && definitionsIn(cases).length === 1;
        return certain ? cases : undefined;
      },
    });
    return this.withoutDefined(expander.expand(this.withoutDefined(tokens, assumed)), assumed).map(
      (token) => {
        if (token.kind !== Kind.Name || token.text.startsWith('defined(')) return token;
        if (this.isDefined(token.text, assumed) === false) return { ...token, kind: Kind.Number, text: '0' };
        return { ...token, text: this.versioned(token.text) };
      },
    );
  }

  private withoutDefined(tokens: readonly Token[], assumed: readonly Condition[]): Token[] {
    const result: Token[] = [];
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index];
      const bracketed = tokens.at(index + 1)?.text === '(';
      const name = token.text === 'defined' ? tokens.at(index + (bracketed ? 2 : 1)) : undefined;
      const answer = name && this.isDefined(name.text, assumed);
      if (answer === undefined) result.push(token);
      else if (typeof answer === 'boolean')
        result.push({ ...token, kind: Kind.Number, text: answer ? '1' : '0' });
      else result.push({ ...token, text: answer.key });
      if (name) index += bracketed ? 3 : 1;
    }
    return result;
  }
}

/** The `X` of `#ifndef X` or `#if !defined(X)`. */
function absenceTested({ directive, start, end }: Line, { text }: Source): string | undefined {
  if (directive.word === 'ifndef') return directive.name;
  return /^\s*!\s*defined[\s(]+(\w+)[\s)]*(?:$|\/[/*])/.exec(text.slice(start, end))?.[1];
}
