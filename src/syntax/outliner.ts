import type { Language } from './language';
import { Char, hashName, Kind, Scanner } from './scanner';
import { Edge, PASTES, type Directive, type SignTest, type Unit } from './unit';

const enum Keyword {
  Container = 1,
  Separator,
  Enum,
  Class,
  Declarer,
  Struct,
  /** The members of a block may be globals. */
  Block,
  Alias,
  Typedef,
  Template,
  Operator,
}

/** Scripts' plain statements share a unit up to this many names, so that values flow between them. */
const STATEMENT_RUN = 400;
/** Their brackets are not a function's. */
const DECORATORS = new Set(['register', 'alignas', '__attribute__', '__declspec', '__align__'].map(hashName));
const [FOR, ELSE, DO, WHILE, USING] = ['for', 'else', 'do', 'while', 'using'].map(hashName);
const keywordTables = new Map<Language, Map<number, Keyword>>();

function keywordsOf(language: Language): Map<number, Keyword> {
  let table = keywordTables.get(language);
  if (table) return table;
  const rows: [Keyword, string][] =
    language === 'script'
      ? [
          [Keyword.Class, 'class'],
          [Keyword.Declarer, 'const let var function export import static'],
        ]
      : [
          [Keyword.Container, 'namespace extern Shader SubShader Pass Category'],
          [
            Keyword.Separator,
            'CGPROGRAM CGINCLUDE ENDCG HLSLPROGRAM HLSLINCLUDE ENDHLSL GLSLPROGRAM ENDGLSL',
          ],
          [Keyword.Struct, 'struct class union'],
          [Keyword.Block, `uniform buffer cbuffer tbuffer${language === 'glsl' ? ' in out' : ''}`],
          [Keyword.Alias, 'using alias typealias typename interface'],
          [Keyword.Typedef, 'typedef'],
          [Keyword.Template, 'template'],
          [Keyword.Operator, 'operator'],
        ];
  table = new Map([[hashName('enum'), Keyword.Enum]]);
  for (const [word, names] of rows) for (const name of names.split(' ')) table.set(hashName(name), word);
  keywordTables.set(language, table);
  return table;
}

/** Reads units one at a time. Between two units its only state is `member`. */
export class Outliner {
  private readonly scanner: Scanner;
  private readonly keywords: Map<number, Keyword>;
  private readonly script: boolean;

  constructor(
    private readonly text: string,
    private readonly language: Language,
    private readonly signOf: SignTest,
    public position: number,
    public member: boolean,
  ) {
    this.scanner = new Scanner(text, language, position, true);
    this.keywords = keywordsOf(language);
    this.script = language === 'script';
    this.scanner.next();
  }

  read(): Unit {
    const { scanner, script, member, position: start } = this;
    const names: number[] = [];
    const declares: number[] = [];
    const depthsAtIf: [braces: number, parens: number][] = [];
    const types: number[] = [];
    const directives: Directive[] = [];
    const directive = scanner.kind === Kind.Directive;
    let end = this.text.length;
    let mayPack = false;
    let braces = 0;
    let parens = 0;
    let keyword: Keyword | undefined;
    let initialiser = false;
    let hasBody = false;
    let edge = Edge.None;
    let typedef = false;
    /** The `;`s still to come in the brackets of a `for`. */
    let clauses = 0;
    /** Open `<`s of a template's parameters, whose `=` starts no initialiser. */
    let angles = 0;
    let lastWord: Keyword | undefined;
    let lastName = -1;
    let last = 0;
    let annotationCount = scanner.annotations.length;
    for (let kind = scanner.kind; kind !== Kind.End; kind = scanner.kind) {
      const code = scanner.code;
      let done = false;
      mayPack ||= this.signOf(scanner);
      if (kind === Kind.Name) {
        const top = braces === 0 && parens === 0;
        const word = top || !script ? this.keywords.get(code) : undefined;
        const namesType =
          lastWord === Keyword.Struct || lastWord === Keyword.Enum || lastWord === Keyword.Alias;
        if (namesType && last === -1 && !script) types.push(code);
        lastWord = word;
        names.push(code);
        if (top) {
          // Without semicolons, a declaration on a new line is the only sign that a statement has ended.
          if (
            word === Keyword.Declarer &&
            scanner.newline &&
            (hasBody || names.length > STATEMENT_RUN) &&
            names.length > 1
          ) {
            if (!scanner.inHole)
              return this.finish(
                { start, end, mayPack, member, names, declares, types, directives, edge },
                annotationCount,
              );
          }
          if ((keyword === Keyword.Struct || keyword === Keyword.Block) && last === -1) declares.push(code);
          if (code === USING && !script) declares.push(code);
          if (word === Keyword.Declarer) initialiser = false;
          else if (word === Keyword.Typedef) typedef = true;
          else if (word && word < Keyword.Alias && last !== Char.Dot && keyword !== Keyword.Enum && !angles)
            keyword = word;
          done = word === Keyword.Separator;
          if (done) edge = Edge.Program;
        } else if (keyword === Keyword.Enum && braces === 1) declares.push(code);
        if (kind === Kind.Name && last === -1 && script && braces === 0) initialiser &&= !scanner.newline;
      } else if (kind === Kind.Punctuation) {
        const top = braces === 0 && parens === 0 && !scanner.inHole;
        if (last === -1 && (top ? !initialiser : braces === 1 && keyword === Keyword.Block)) {
          declares.push(lastName);
          if (typedef) types.push(lastName);
        }
        if (
          top &&
          (angles > 0 || (last === -1 && (lastWord === Keyword.Template || keyword === Keyword.Class)))
        ) {
          if (code === Char.Less) angles++;
          else if (code === Char.Greater) angles = Math.max(0, angles - (scanner.end - scanner.start));
        }
        if (code === Char.OpenParen || code === Char.OpenBracket) {
          if (braces === 0) parens++;
          if (top) clauses = lastName === FOR ? 2 : 0;
          const keeps = keyword === Keyword.Class || DECORATORS.has(lastName);
          if (top && code === Char.OpenParen && !keeps) keyword = undefined;
        } else if (code === Char.CloseParen || code === Char.CloseBracket) {
          if (braces === 0 && parens > 0) parens--;
        } else if (code === Char.OpenBrace) {
          done =
            top && !initialiser && !angles && (keyword === Keyword.Container || keyword === Keyword.Class);
          if (done) this.member = script;
          if (done) edge = Edge.Open;
          hasBody ||=
            last === Char.CloseParen ||
            last === Char.Equals + Char.Greater ||
            (top && !initialiser && last === -1);
          braces++;
        } else if (code === Char.CloseBrace) {
          if (braces === 0) this.member = false;
          if (braces === 0) edge = Edge.Close;
          done =
            braces === 0 ||
            (braces === 1 &&
              parens === 0 &&
              !initialiser &&
              !(script && angles) &&
              !scanner.inHole &&
              this.endsAtBrace(keyword, hasBody));
          if (braces > 0) braces--;
        } else if (code === Char.Semicolon && braces === 0 && (top || (!script && clauses-- <= 0))) {
          done = !script || member || hasBody || names.length > STATEMENT_RUN;
          initialiser = false;
          keyword = undefined;
        } else if (top && (code === Char.Comma || code === Char.Equals)) {
          initialiser = code === Char.Equals && !angles && lastWord !== Keyword.Operator;
        }
      } else if (kind === Kind.Directive) {
        const word = scanner.directive;
        const from = scanner.end - start;
        const first = names.length;
        let name = '';
        while (scanner.next() !== Kind.DirectiveEnd) {
          mayPack ||= this.signOf(scanner);
          if (scanner.kind === Kind.Name) {
            name ||= this.text.slice(scanner.start, scanner.end);
            names.push(scanner.code);
          } else if (scanner.code === Char.Hash) names.push(PASTES);
        }
        directives.push({
          start: from,
          end: scanner.end - start,
          word,
          name,
          nested: braces + parens > 0,
          names: { start: first, end: names.length },
        });
        done = directive;
        // Both sides of a conditional may open the same brace.
        if (word.startsWith('if')) depthsAtIf.push([braces, parens]);
        else if (word.startsWith('el')) [braces, parens] = depthsAtIf.at(-1) ?? [0, 0];
        else if (word === 'endif') depthsAtIf.pop();
        else if (word === 'define' && name) declares.push(hashName(name));
      }
      if (kind === Kind.Name) lastName = code;
      last =
        kind === Kind.Name
          ? -1
          : code === Char.Equals && scanner.end - scanner.start > 1
            ? code + Char.Greater
            : code;
      end = scanner.end;
      annotationCount = scanner.annotations.length;
      scanner.next();
      // An `#if` that began inside a declaration may end it again in its next branch.
      if (
        depthsAtIf.length &&
        edge === Edge.None &&
        scanner.code === Char.Hash &&
        scanner.directive.startsWith('el')
      )
        done = directive;
      if (done && !script && !directive && edge === Edge.None && this.goesOn(names[0], last))
        initialiser = false;
      else if (done) {
        return this.finish(
          { start, end, mayPack, member, names, declares, types, directives, edge },
          annotationCount,
        );
      }
    }
    return this.finish(
      { start, end: this.text.length, mayPack, member, names, declares, types, directives, edge },
      scanner.annotations.length,
    );
  }

  private endsAtBrace(keyword: Keyword | undefined, hasBody: boolean): boolean {
    if (this.language === 'wgsl') return true;
    if (!this.script) {
      // A constructor goes on after `member{value}`.
      if (this.isFollowedBy(/^(?:,|\s*\{)/) && this.language !== 'glsl') return false;
      // A `cbuffer` needs no `;`.
      if (keyword === Keyword.Block && this.language !== 'glsl') return !this.isFollowedBy(/^\s*\w+\s*[;[]/);
      return keyword !== Keyword.Struct && keyword !== Keyword.Block && keyword !== Keyword.Enum;
    }
    // What follows on the same line, such as `else` or the body after a return type, belongs to it.
    return hasBody && this.isFollowedBy(/^[ \t]*(?:\r?\n|\/\/|function\b)(?!\s*(?:else|catch|finally)\b)/);
  }

  private isFollowedBy(pattern: RegExp): boolean {
    return pattern.test(this.text.slice(this.scanner.end, this.scanner.end + 40));
  }

  /** Whether the current token belongs to the statement before it, as in a shader chunk or after WESL's `@if`. */
  private goesOn(firstName: number, last: Char): boolean {
    const { kind, code, start } = this.scanner;
    if (kind !== Kind.Name) return this.text.startsWith('@el', start);
    return code === ELSE || (code === WHILE && firstName === DO && last === Char.CloseBrace);
  }

  private finish(unit: Omit<Unit, 'annotations'>, annotationCount: number): Unit {
    const { start, end, mayPack, member, names, declares, edge } = unit;
    const types = unit.types.length ? unit.types : NONE;
    const directives = unit.directives.length ? unit.directives : NONE;
    const annotations = annotationCount
      ? this.scanner.annotations.splice(0, annotationCount).map((at) => at - start)
      : NONE;
    this.position = end;
    return { start, end, mayPack, member, names, declares, annotations, types, directives, edge };
  }
}

const NONE: readonly never[] = [];
