import type { Span } from './language';
import { Edge, type Outline, type Unit } from './outline';
import { hashName, Kind, Scanner } from './scanner';

/** What constants are declared in: an enum, a script's object, a class or namespace, a function, or the file. */
export interface Holder {
  readonly kind: 'enum' | 'object' | 'scope' | 'body';
  name?: string;
  /** Its opening brace. */
  readonly start: number;
  /** Its members can't be assigned: it is an enum, or an object that is frozen or `as const`. */
  frozen?: boolean;
}

/** A name whose declaration looks like that of an integer constant. Only running it tells whether it is one. */
export interface DeclaredConstant {
  readonly name: string;
  readonly span: Span;
  /** Absent for an enumerator that counts on from the one before. */
  readonly value?: Span;
  readonly holder: Holder;
}

interface Token extends Span {
  readonly kind: Kind;
  readonly text: string;
  readonly newline: boolean;
}

const KEYWORDS = /^(?:const|constexpr|constant|readonly)$/;
const SIGNS = new Set('const constexpr constant readonly static enum var let'.split(' ').map(hashName));
/** The value is only a default. */
const SET_FROM_OUTSIDE = /^(?:uniform|extern|constant_id|SpecializationConstant|template)$/;
/** Shaders for WebGL 1 write an enum's values as floats. */
const INTEGER = /^(?:0x[\da-f_']+|0[bo]?[\d_']+|[\d_']+)[uilnz]*$|^\d\d?\.0?f?$/i;
const OPERATOR = /^(?:[-+*/~|&^().]|<<?|>>?>?|::)$/;
const LONGEST_VALUE = 200;

/** `MAT_WET` or `kWet`. */
export function isConstantStyle(name: string): boolean {
  return /^_*(?:[A-Z][A-Z\d_]+$|k[A-Z])/.test(name);
}

function tokensOf({ text, language }: Outline, unit: Unit): Token[] {
  const scanner = new Scanner(text, language, unit.start, false);
  const tokens: Token[] = [];
  while (scanner.next() !== Kind.End && (scanner.start < unit.end || scanner.kind === Kind.DirectiveEnd)) {
    const { kind, start, end, newline } = scanner;
    tokens.push({ kind, start, end, newline, text: kind === Kind.String ? '"' : text.slice(start, end) });
  }
  return tokens;
}

/** Reads one unit's tokens. `holders` has those that are open round it, and gains any that it leaves open. */
class UnitReader {
  readonly found: DeclaredConstant[] = [];
  /** The tokens of the statement or member so far. */
  private head: string[] = [];
  private at = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly holders: Holder[],
    private readonly isScript: boolean,
    private readonly previousDirective: string,
  ) {}

  private textAt(index: number): string {
    return this.tokens.at(index)?.text ?? '';
  }

  private get holder(): Holder {
    return this.holders.at(-1)!;
  }

  /** A script's statement may end with its line. */
  private startsStatement(index: number): boolean {
    const { kind, newline } = this.tokens[index];
    return this.isScript && newline && kind === Kind.Name && /^[\w$)"}\]]/.test(this.textAt(index - 1));
  }

  /** The expression that starts at a token, if it has only what an integer constant may have. */
  private valueFrom(first: number): Span | undefined {
    const { tokens, isScript } = this;
    let [index, depth, isTelling] = [first, 0, !isScript];
    for (; index < tokens.length && index < first + LONGEST_VALUE; index++) {
      const { kind, text } = tokens[index];
      if (kind === Kind.DirectiveEnd || kind === Kind.Directive || (!depth && /^(?:[,;}]|as)$/.test(text)))
        break;
      if (index > first && this.startsStatement(index)) break;
      depth += Number(text === '(') - Number(text === ')');
      if (kind !== Kind.Name && !(kind === Kind.Number ? INTEGER.test(text) : OPERATOR.test(text)))
        return undefined;
      if (depth < 0 || text === 'new' || text === 'function') return undefined;
      isTelling ||= kind === Kind.Number || /^[A-Z]|^k[A-Z]/.test(text);
    }
    return index > first && isTelling
      ? { start: tokens[first].start, end: tokens[index - 1].end }
      : undefined;
  }

  private declare({ text: name, start, end }: Token, value: Span | undefined, holder = this.holder): void {
    if (holder.kind !== 'body' || isConstantStyle(name))
      this.found.push({ name, span: { start, end }, value, holder });
  }

  private readDirective(): void {
    const { tokens, at } = this;
    const name = tokens.at(at + 1);
    const takesArguments = this.textAt(at + 2) === '(' && tokens[at + 2].start === name!.end;
    const defines = this.textAt(at).endsWith('define') && name?.kind === Kind.Name && !takesArguments;
    const value = defines && this.previousDirective !== `ifndef ${name.text}` && this.valueFrom(at + 2);
    if (value) this.declare(name, value, this.holders[0]);
    while (this.at < tokens.length && tokens[this.at].kind !== Kind.DirectiveEnd) this.at++;
  }

  private opened({ start }: Token): Holder {
    const head = this.head.join(' ');
    const enumerated = /\benum\b(?: class\b| struct\b)?(?: ([\w$]+))?[^()=]*$/.exec(head);
    if (enumerated) return { kind: 'enum', name: enumerated[1], start, frozen: true };
    const scope = /\b(?:struct|class|namespace|module|extern)\b(?: ([\w$]+))?[^()=]*$/.exec(head);
    if (scope) return { kind: 'scope', name: scope[1], start };
    const object = this.isScript && /([\w$]+) (?::[^=]* )?[=:]( Object \. freeze \()?$/.exec(head);
    return object
      ? { kind: 'object', name: object[1], start, frozen: Boolean(object[2]) }
      : { kind: 'body', start };
  }

  private close(): void {
    const closed = this.holders.length > 1 ? this.holders.pop()! : undefined;
    const next = this.tokens.at(this.at + 1);
    if (closed?.kind === 'object' && next?.text === 'as') closed.frozen = true;
    // In C, `typedef enum { … } Name`.
    if (closed?.kind === 'enum' && !this.isScript && next?.kind === Kind.Name) closed.name ??= next.text;
  }

  private readMember(token: Token): void {
    const { at, holder } = this;
    const next = this.textAt(at + 1);
    const value = next === (holder.kind === 'enum' ? '=' : ':') ? this.valueFrom(at + 2) : undefined;
    if (value || (holder.kind === 'enum' && next !== '=')) this.declare(token, value);
  }

  private declaresConstant(): boolean {
    const { head } = this;
    const isFixed = (word: string): boolean =>
      KEYWORDS.test(word) || (this.isScript ? /^(?:static|var|let)$/.test(word) : word === 'let');
    const isOpen = head.filter((word) => word === '(').length > head.filter((word) => word === ')').length;
    return !isOpen && head.some(isFixed) && !head.some((word) => SET_FROM_OUTSIDE.test(word));
  }

  private readName(token: Token): void {
    const { at, head, holder } = this;
    if (holder.kind === 'enum' || holder.kind === 'object')
      return head.length ? undefined : this.readMember(token);
    if (/^(?::|\.|::)$/.test(head.at(-1) ?? '')) return;
    const sign = this.textAt(at + 1) === ':' ? at + 3 : at + 1;
    const assigns = this.textAt(sign) === '=' || (this.textAt(sign) === '{' && head.includes('constexpr'));
    const value = assigns && this.declaresConstant() && this.valueFrom(sign + 1);
    if (value) this.declare(token, value);
  }

  read(): DeclaredConstant[] {
    for (const { tokens } = this; this.at < tokens.length; this.at++) {
      const token = tokens[this.at];
      const { kind, text } = token;
      if (kind === Kind.Directive) {
        this.readDirective();
        continue;
      }
      const isList = this.holder.kind === 'enum' || this.holder.kind === 'object';
      if (!isList && this.startsStatement(this.at)) this.head = [];
      if (kind === Kind.Name) this.readName(token);
      if (text === '{') this.holders.push(this.opened(token));
      else if (text === '}') this.close();
      if (/^[{};]$/.test(text) || (isList && text === ',')) this.head = [];
      else if (this.head.length < LONGEST_VALUE) this.head.push(text);
    }
    return this.found;
  }
}

/** The constants that a file may declare, a list for each unit that was read. It needs no parse. */
export function* declaredConstants(outline: Outline): Iterable<readonly DeclaredConstant[]> {
  const open: Holder[] = [{ kind: 'scope', start: 0 }];
  let previousDirective = '';
  for (const unit of outline.units) {
    const { edge, names, directives } = unit;
    const holders = [...open];
    if (
      edge === Edge.Open ||
      directives.some(({ word }) => word === 'define') ||
      names.some((name) => SIGNS.has(name))
    )
      yield new UnitReader(
        tokensOf(outline, unit),
        holders,
        outline.language === 'script',
        previousDirective,
      ).read();
    if (edge === Edge.Open) open.push(holders.at(-1)!);
    else if (edge === Edge.Close && open.length > 1) open.pop();
    previousDirective = directives.map(({ word, name }) => `${word} ${name}`).join();
  }
}
