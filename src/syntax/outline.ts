import type { Language, Span } from './language';
import { Char, hashName, Kind, Scanner } from './scanner';

/** One top-level declaration, directive or run of statements, with the comments before it. */
export interface Unit extends Span {
  /** The `Sign`s of all its tokens. */
  readonly signs: number;
  /** It stands directly inside a script's class. */
  readonly member: boolean;
  /** Hashes of the names that it mentions, and of those that it may declare. */
  readonly names: readonly number[];
  readonly declares: readonly number[];
  /** Offsets of `@bits` in its comments, from its start. */
  readonly annotations: readonly number[];
  /** Hashes of the names that it declares as types, at any depth. */
  readonly types: readonly number[];
  readonly directives: readonly Directive[];
  readonly edge: Edge;
}

/** One line for the preprocessor. Its offsets count from the start of its unit, and `start` is after its word. */
export interface Directive extends Span {
  readonly word: string;
  /** Its first name, or the empty string. */
  readonly name: string;
  /** Which of the unit's `names` are in it. */
  readonly names: Span;
}

/** What a unit's last token opens or closes. */
export const enum Edge {
  None,
  /** A namespace, an `extern` block or one of ShaderLab's blocks. */
  Open,
  Close,
  /** A word such as `CGPROGRAM` or `ENDCG`. */
  Program,
}

/** Signs of packing code, as bits. `Packing` and `Word` are each enough by themselves. */
export const enum Sign {
  None = 0,
  Packing = 1,
  Shift = 2,
  Mask = 4,
  Or = 8,
  Scale = 16,
  /** A literal that may be a packed word, or a string that may hold a shader which packs. */
  Word = 32,
}

/** The sign that the scanner's current token gives. */
export type SignTest = (scanner: Scanner) => Sign;

/** Whether code with these signs could have a layout or a fault. */
export function isHot(signs: number): boolean {
  if (signs & (Sign.Packing | Sign.Word)) return true;
  if (signs & Sign.Shift) return (signs & (Sign.Mask | Sign.Or | Sign.Scale)) !== 0;
  return (signs & Sign.Mask) !== 0 && (signs & Sign.Scale) !== 0;
}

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
/** Stands among the `names` of a directive for each `#` or `##` in it. */
export const PASTES = hashName('##');
/** Their brackets are not a function's. */
const DECORATORS = new Set(['register', 'alignas', '__attribute__', '__declspec', '__align__'].map(hashName));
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
class Outliner {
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
    const depthsAtIf: number[] = [];
    const types: number[] = [];
    const directives: Directive[] = [];
    const directive = scanner.kind === Kind.Directive;
    let end = this.text.length;
    let signs = 0;
    let braces = 0;
    let parens = 0;
    let keyword: Keyword | undefined;
    let initialiser = false;
    let hasBody = false;
    let edge = Edge.None;
    let typedef = false;
    /** Open `<`s of a template's parameters, whose `=` starts no initialiser. */
    let angles = 0;
    let lastWord: Keyword | undefined;
    let lastName = -1;
    let last = 0;
    let annotationCount = scanner.annotations.length;
    for (let kind = scanner.kind, done = false; !done && kind !== Kind.End; kind = scanner.next()) {
      const code = scanner.code;
      signs |= this.signOf(scanner);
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
                { start, end, signs, member, names, declares, types, directives, edge },
                annotationCount,
              );
          }
          if ((keyword === Keyword.Struct || keyword === Keyword.Block) && last === -1) declares.push(code);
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
        if (top && (angles > 0 || (last === -1 && lastWord === Keyword.Template))) {
          if (code === Char.Less) angles++;
          else if (code === Char.Greater) angles = Math.max(0, angles - (scanner.end - scanner.start));
        }
        if (code === Char.OpenParen || code === Char.OpenBracket) {
          if (braces === 0) parens++;
          const keeps = keyword === Keyword.Class || DECORATORS.has(lastName);
          if (top && code === Char.OpenParen && !keeps) keyword = undefined;
        } else if (code === Char.CloseParen || code === Char.CloseBracket) {
          if (braces === 0 && parens > 0) parens--;
        } else if (code === Char.OpenBrace) {
          done = top && !initialiser && (keyword === Keyword.Container || keyword === Keyword.Class);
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
              !scanner.inHole &&
              this.endsAtBrace(keyword, hasBody));
          if (braces > 0) braces--;
        } else if (code === Char.Semicolon && braces === 0 && (top || !script)) {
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
          signs |= this.signOf(scanner);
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
          names: { start: first, end: names.length },
        });
        done = directive;
        // Both sides of a conditional may open the same brace.
        if (word.startsWith('if')) depthsAtIf.push(braces);
        else if (word.startsWith('el')) braces = depthsAtIf.at(-1) ?? 0;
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
      if (done) {
        // WESL's `@else` belongs with the declaration before it.
        if (!directive && this.language === 'wgsl' && this.beforeElse()) {
          done = initialiser = false;
          continue;
        }
        scanner.next();
        return this.finish(
          { start, end, signs, member, names, declares, types, directives, edge },
          annotationCount,
        );
      }
    }
    return this.finish(
      { start, end: this.text.length, signs, member, names, declares, types, directives, edge },
      scanner.annotations.length,
    );
  }

  private endsAtBrace(keyword: Keyword | undefined, hasBody: boolean): boolean {
    if (this.language === 'wgsl') return true;
    if (!this.script) {
      // A constructor goes on after `member{value}`.
      if (this.isFollowedBy(/^(?:,|\s*\{)/) && this.language !== 'glsl') return false;
      if (keyword === Keyword.Block && this.language !== 'glsl') return true;
      return keyword !== Keyword.Struct && keyword !== Keyword.Block && keyword !== Keyword.Enum;
    }
    // What follows on the same line, such as `else` or the body after a return type, belongs to it.
    return hasBody && this.isFollowedBy(/^[ \t]*(?:\r?\n|\/\/|function\b)(?!\s*(?:else|catch|finally)\b)/);
  }

  private isFollowedBy(pattern: RegExp): boolean {
    return pattern.test(this.text.slice(this.scanner.end, this.scanner.end + 40));
  }

  private beforeElse(): boolean {
    const ahead = new Scanner(this.text, this.language, this.scanner.end, false);
    ahead.next();
    return this.text.startsWith('@el', ahead.start);
  }

  private finish(unit: Omit<Unit, 'annotations'>, annotationCount: number): Unit {
    const { start, end, signs, member, names, declares, edge } = unit;
    const types = unit.types.length ? unit.types : NONE;
    const directives = unit.directives.length ? unit.directives : NONE;
    const annotations = annotationCount
      ? this.scanner.annotations.splice(0, annotationCount).map((at) => at - start)
      : NONE;
    this.position = end;
    return { start, end, signs, member, names, declares, annotations, types, directives, edge };
  }
}

const NONE: readonly never[] = [];

export interface Outline {
  readonly text: string;
  readonly language: Language;
  /** They cover the text without gaps. */
  readonly units: readonly Unit[];
  /** The units that may declare each name's hash. Made on first use, and kept for an unchanged include. */
  declarers?: Map<number, Unit[]>;
}

/** The longest length, up to `limit`, for which `same(from, to)` holds on every stretch below it. */
function commonLength(limit: number, same: (from: number, to: number) => boolean): number {
  let low = 0;
  for (let high = limit; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (same(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The index of the last of these ordered spans that starts at or before `offset`, or else 0. */
export function indexAt(spans: readonly Span[], offset: number): number {
  let low = 0;
  for (let high = spans.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (spans[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Splits a text into units. Given the outline of an earlier version, it scans only what changed. */
export function outline(text: string, language: Language, signOf: SignTest, previous?: Outline): Outline {
  const old = previous?.language === language ? previous : { text: '', units: [] };
  const shortest = Math.min(text.length, old.text.length);
  const prefix = commonLength(shortest, (from, to) => text.slice(from, to) === old.text.slice(from, to));
  const tail = (of: string, from: number, to: number): string => of.slice(of.length - to, of.length - from);
  const suffix = commonLength(
    shortest - prefix,
    (from, to) => tail(text, from, to) === tail(old.text, from, to),
  );
  const growth = text.length - old.text.length;

  // Where a unit ends can depend on the text just after it, so the rescan begins a little earlier.
  let reusable = indexAt(old.units, prefix - 64);
  reusable = Math.max(0, reusable - 1);
  const units = old.units.slice(0, reusable);
  const first = old.units.at(reusable);
  const outliner = new Outliner(text, language, signOf, first?.start ?? 0, first?.member ?? false);
  while (outliner.position < text.length) {
    units.push(outliner.read());
    if (outliner.position <= text.length - suffix) continue;
    while (reusable < old.units.length && old.units[reusable].start + growth < outliner.position) reusable++;
    const next = old.units.at(reusable);
    if (!next || next.start + growth !== outliner.position || next.member !== outliner.member) continue;
    for (; reusable < old.units.length; reusable++) {
      const { start, end, signs, member, names, declares, annotations, types, directives, edge } =
        old.units[reusable];
      units.push({
        start: start + growth,
        end: end + growth,
        signs,
        member,
        names,
        declares,
        annotations,
        types,
        directives,
        edge,
      });
    }
    break;
  }
  return { text, language, units };
}
