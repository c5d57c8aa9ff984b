import type { Language } from '../language';
import { LimitError } from '../limits';
import { Kind } from '../scanner';
import type { Source } from '../source';
import { LONGEST_TEST, settle } from './conditions';
import { Expander } from './expand';
import {
  answerIn,
  conditionsOf,
  definitionsIn,
  Macro,
  type MacroTable,
  type Meaning,
  type Region,
} from './macros';
import { parseWholeExpression } from './parse';
import { originOf, spell, tokenize, type Token } from './tokens';
import type { SourceTree } from './translation';
import type { Condition } from './tree';
import type { Line } from './visits';

export function opposite(answer: boolean | Condition): boolean | Condition {
  return typeof answer === 'boolean' ? !answer : { key: answer.key, holds: !answer.holds };
}

/** Answers each `#if` from the macros that are defined so far, or else gives the question that it asks. */
export class Questions {
  /** For each name that an `#if` has asked about, the versions of it that were meant. */
  private readonly asked = new Map<string, number[]>();

  constructor(
    private readonly macros: MacroTable,
    private readonly language: Language,
  ) {}

  test(line: Line, { source, outline }: SourceTree, region: Region): boolean | Condition {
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
    return this.macros.cases(name, Infinity, assumed)?.map(({ meaning }) => meaning) ?? ['unknown'];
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
        const cases = this.macros.cases(name, Infinity, assumed);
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
export function absenceTested({ directive, start, end }: Line, { text }: Source): string | undefined {
  if (directive.word === 'ifndef') return directive.name;
  return /^\s*!\s*defined[\s(]+(\w+)[\s)]*(?:$|\/[/*])/.exec(text.slice(start, end))?.[1];
}
