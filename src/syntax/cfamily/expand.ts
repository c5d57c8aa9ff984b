import { LimitError, LIMITS, tooDeep } from '../limits';
import { Kind } from '../scanner';
import { definitionsIn, Macro, type Case } from './macros';
import { closerOf, substitute, useOf, type Invocation } from './substitute';
import { changeGuards, isGuard, sizeOf, type Alternative, type Token } from './tokens';
import type { Condition } from './tree';

export interface MacroScope {
  has(name: string): boolean;
  /** What a name may mean at a token of the text that is being expanded. */
  cases(name: string, at: Token, assumed: readonly Condition[]): readonly Case[] | undefined;
  isType(name: string): boolean;
}

interface Frame {
  readonly tokens: readonly Token[];
  index: number;
  /** The macro that these tokens came from, which is not expanded again inside them. */
  readonly macro?: string;
}

const BEFORE_VALUE = new Set(['return', 'case', 'else', 'if', 'while', 'switch']);

/** Expands the macros in one unit. */
export class Expander {
  /** The macros being expanded, with the tokens spent before each. */
  private readonly active = new Map<string, { readonly macro: Macro; readonly spent: number }>();
  /** False inside a use that stands where no expression may. */
  private allowsOptions = true;
  private assumed: readonly Condition[] = [];
  private frames: Frame[] = [];
  /** The latest token that a file spells, and no macro made. */
  private written?: Token;
  private runs = 0;
  private spent = 0;

  constructor(private readonly scope: MacroScope) {}

  expand(tokens: readonly Token[]): readonly Token[] {
    if (!tokens.some((token) => this.mayExpand(token))) return tokens;
    if (++this.runs > LIMITS.nesting) throw tooDeep();
    const outer = this.frames;
    this.frames = [{ tokens, index: 0 }];
    const output: Token[] = [];
    for (let token; (token = this.take());) {
      if (!this.mayExpand(token) || !this.replace(token, output)) output.push(token);
    }
    this.frames = outer;
    this.runs--;
    return output;
  }

  private mayExpand({ kind, text, inert }: Token): boolean {
    return kind === Kind.Name && !inert && this.scope.has(text);
  }

  private spend(tokens: number): void {
    if ((this.spent += tokens) <= LIMITS.macroTokens) return;
    for (const { macro, spent } of this.active.values())
      macro.leastSize = Math.max(macro.leastSize, this.spent - spent);
    const limit = LIMITS.macroTokens.toLocaleString('en-US');
    throw new LimitError(
      `Macros that expand to more than ${limit} tokens in one declaration are not analysed.`,
    );
  }

  private peek(): Token | undefined {
    const frame = this.frames.findLast(({ tokens, index }) => index < tokens.length);
    return frame?.tokens[frame.index];
  }

  private take(): Token | undefined {
    for (let frame; (frame = this.frames.at(-1)); this.frames.pop()) {
      if (frame.index < frame.tokens.length) {
        const token = frame.tokens[frame.index++];
        if (this.runs === 1 && token.origin.visit) this.written = token;
        return this.active.size && this.active.has(token.text) ? { ...token, inert: true } : token;
      }
      if (frame.macro) this.active.delete(frame.macro);
    }
    return undefined;
  }

  /** Takes the bracketed tokens that come next. Takes nothing if the bracket is not closed. */
  private takeBrackets(): Token[] | undefined {
    if (this.peek()?.text !== '(') return undefined;
    const tokens: Token[] = [];
    for (let depth = 0, token; (token = this.take());) {
      tokens.push(token);
      if (token.text === '(') depth++;
      else if (token.text === ')' && --depth === 0) return tokens;
    }
    this.putBack(tokens);
    return undefined;
  }

  private putBack(tokens: readonly Token[]): void {
    this.spend(tokens.length);
    this.frames.push({ tokens, index: 0 });
  }

  private replace(name: Token, output: Token[]): boolean {
    const cases = this.scope.cases(name.text, this.written ?? name, this.assumed) ?? [];
    const macros = definitionsIn(cases);
    if (macros.length !== 1) return macros.length > 0 && this.replaceEach(name, cases, macros, output);
    const [macro] = macros;
    let invocation: Invocation = { name, last: name, args: [] };
    if (macro.text.parameters) {
      const brackets = this.takeBrackets();
      if (!brackets) return false;
      const args = argumentsIn(brackets, macro);
      if (!args) {
        this.putBack(brackets);
        return false;
      }
      invocation = { name, last: brackets[brackets.length - 1], args };
    }
    // Only a use with the smallest arguments shows how big the macro itself is.
    const plain = invocation.args.every(
      (tokens) => tokens.length <= 1 && !tokens.some((token) => this.mayExpand(token)),
    );
    const spent = plain ? this.spent : Infinity;
    if (this.spent + macro.leastSize > LIMITS.macroTokens) this.spend(macro.leastSize);
    const tokens = substitute(
      macro,
      invocation,
      (argument) => this.expand(argument),
      (count) => this.spend(count),
    );
    if (this.active.size >= LIMITS.nesting || name.origin.depth > 2 * LIMITS.nesting) throw tooDeep();
    this.active.set(macro.name, { macro, spent });
    this.frames.push({ tokens, index: 0, macro: macro.name });
    return true;
  }

  /** Expands a macro once for each of its definitions. */
  private replaceEach(
    name: Token,
    cases: readonly Case[],
    macros: readonly Macro[],
    output: Token[],
  ): boolean {
    const called = macros.some(({ text }) => text.parameters || text.body.at(-1)?.kind === Kind.Name);
    const written = [name, ...((called && this.takeBrackets()) || [])];
    const { assumed: outer, allowsOptions } = this;
    const isValue = (this.allowsOptions = allowsOptions && this.expectsValue(output.at(-1)));
    const alternatives = cases.map(({ conditions, meaning }) => {
      this.spend(written.length);
      this.assumed = [...outer, ...conditions];
      const defined = meaning instanceof Macro;
      return { conditions, defined, tokens: this.expand(written.with(0, { ...name, inert: !defined })) };
    });
    this.assumed = outer;
    this.allowsOptions = allowsOptions;
    const defined = alternatives.filter((each) => each.defined);
    if (isValue && defined.every((each) => this.isSelfContained(each))) {
      const { parent, use } = useOf({ name, last: written[written.length - 1], args: [] });
      const { start, end } = use.site;
      const size = defined.reduce((sum, { tokens }) => sum + sizeOf(tokens), 0);
      output.push({
        ...name,
        kind: Kind.String,
        start,
        end,
        origin: parent,
        options: { use, alternatives: defined, size },
      });
    } else if (alternatives.length <= LIMITS.combinations) {
      let open: readonly Condition[] = [];
      for (const { conditions, tokens } of alternatives) {
        changeGuards(output, name, open, conditions);
        for (const token of tokens) output.push(token);
        open = conditions;
      }
      changeGuards(output, name, open, []);
    } else {
      this.putBack(written.slice(1));
      return false;
    }
    return true;
  }

  /** Whether the tokens on both sides allow an expression, and not only a type or a new name. */
  private expectsValue(before: Token | undefined): boolean {
    const after = this.peek();
    if (after?.kind === Kind.Name || after?.text === '::') return false;
    return before?.kind === Kind.Name
      ? BEFORE_VALUE.has(before.text)
      : !/^(?:\.|->|::)$/.test(before?.text ?? '');
  }

  private isSelfContained({ tokens }: Alternative): boolean {
    if (!tokens.length || tokens.some(isGuard)) return false;
    const [{ kind, text }] = tokens;
    if (tokens.length === 1) return kind !== Kind.Punctuation && !this.scope.isType(text);
    const opener = kind === Kind.Name && !BEFORE_VALUE.has(text) ? 1 : 0;
    return tokens[opener].text === '(' && closerOf(tokens, opener) === tokens.length - 1;
  }
}

/** Undefined if they don't suit the macro, or if an `#if` cuts across them. */
function argumentsIn(brackets: readonly Token[], macro: Macro): Token[][] | undefined {
  const { parameters = [], variadic } = macro.text;
  const args: Token[][] = [[]];
  let depth = 0;
  let guards = 0;
  for (const token of brackets.slice(1, -1)) {
    if (token.text === '(') depth++;
    else if (token.text === ')') depth--;
    else if (isGuard(token) && (guards += token.guard ? 1 : -1) < 0) return undefined;
    if (token.text !== ',' || depth > 0 || (variadic && args.length === parameters.length))
      args[args.length - 1].push(token);
    else if (guards) return undefined;
    else args.push([]);
  }
  const missing = parameters.length - args.length;
  const suits = missing === 0 || (missing === 1 && variadic) || (!parameters.length && brackets.length === 2);
  return suits && !guards ? args : undefined;
}
