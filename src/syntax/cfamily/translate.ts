import { LimitError, once } from '../limits';
import { indexAt, type Unit } from '../outline';
import type { Source } from '../source';
import { isBuiltInType, nameOf, type Surroundings } from './cursor';
import { Directives } from './directives';
import { Expander } from './expand';
import type { Inclusion } from './inclusion';
import { liveTokens } from './live';
import { declarationsOf, Lookup } from './lookup';
import { conditionsOf, definitionsIn, type Macro } from './macros';
import { parseMacroBody, parseTopLevel, parseWholeExpression } from './parse';
import { enclosuresOf, type Enclosure } from './enclosures';
import { collectNames } from './recovery';
import { bracketStep, originOf, tokenize, type Token } from './tokens';
import type { Defines, SourceTree, Translation } from './translation';
import type { Condition, Expression, FunctionNode, Statement, TopLevel } from './tree';
import { markAt, type Mark, type Visit } from './visits';

class FileTranslation implements Translation {
  readonly source: Source;
  private readonly directives: Directives;
  private readonly lookup: Lookup;
  private readonly parsed = new Map<Visit, Map<Unit, () => readonly TopLevel[]>>();
  private readonly declared = new Map<string, readonly TopLevel[]>();
  private readonly enclosures = new Map<Visit, readonly Enclosure[]>();

  constructor(
    tree: SourceTree,
    private readonly defines: Defines,
    isImportedType?: (name: string) => boolean,
    inclusion?: Inclusion,
  ) {
    this.source = tree.source;
    const included = new Directives(tree, defines, inclusion);
    this.directives = included.main ? included : new Directives(tree, defines);
    this.lookup = new Lookup(this.directives, isImportedType);
  }

  parse(unit: Unit): readonly TopLevel[] {
    return this.parseIn(this.directives.main!, unit);
  }

  declaring(name: string): readonly TopLevel[] {
    let found = this.declared.get(name);
    if (!found) {
      found = this.lookup
        .mayDeclare(name)
        .flatMap(({ visit, unit, generated }) =>
          declarationsOf(name, generated ? this.parseOrUnknown(visit, unit) : this.parseIn(visit, unit)),
        );
      this.declared.set(name, found);
    }
    return found;
  }

  *mentioning(name: string): Iterable<TopLevel> {
    for (const { visit, unit } of this.lookup.mayMention(name)) yield* this.parseOrUnknown(visit, unit);
  }

  private parseIn(visit: Visit, unit: Unit): readonly TopLevel[] {
    if (!this.parsed.has(visit)) this.parsed.set(visit, new Map());
    const units = this.parsed.get(visit)!;
    if (!units.has(unit))
      units.set(
        unit,
        once(() => this.read(visit, unit)),
      );
    return units.get(unit)!();
  }

  /** A unit past a limit must not stop work on code that only shares a name with it. */
  private parseOrUnknown(visit: Visit, unit: Unit): readonly TopLevel[] {
    try {
      return this.parseIn(visit, unit);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const { source: file, outline } = visit.tree;
      const names = collectNames(tokenize(originOf(file, unit), unit, false, outline.language), []);
      const site = { file, start: unit.start, end: unit.end };
      return [{ node: { kind: 'unknown', site, parts: [], names }, namespaces: [], conditions: [] }];
    }
  }

  private enclosureAt(visit: Visit, offset: number): Enclosure {
    if (!this.enclosures.has(visit)) {
      const { from } = visit;
      this.enclosures.set(
        visit,
        enclosuresOf(visit, from ? this.enclosureAt(from.visit, from.offset).namespaces : []),
      );
    }
    const enclosures = this.enclosures.get(visit)!;
    return enclosures[indexAt(enclosures, offset)];
  }

  private read(visit: Visit, unit: Unit): TopLevel[] {
    const { namespaces, isCode } = this.enclosureAt(visit, unit.start);
    if (!isCode) return [];
    const statements: TopLevel[] = [];
    const add = (nodes: readonly Statement[], conditions: readonly Condition[]): void => {
      for (const node of nodes) {
        if (node.kind !== 'configured') statements.push({ node, namespaces, conditions });
        else {
          add(node.whenTrue, [...conditions, { key: node.key, holds: true }]);
          add(node.whenFalse, [...conditions, { key: node.key, holds: false }]);
        }
      }
    };
    const expander = this.expander(({ origin, start }) => markAt(origin.visit ?? visit, start), false);
    add(
      parseTopLevel(expander.expand(liveTokens(visit, unit)), this.surroundings(markAt(visit, unit.start))),
      [],
    );
    for (const { word, end } of unit.directives) {
      const mark = markAt(visit, unit.start + end);
      if (word === 'define' && mark.macro && mark.start === unit.start + end)
        add([this.macroFunction(mark.macro, mark)], conditionsOf(mark.region));
    }
    return statements;
  }

  /** With `looksAhead`, a name that is not defined yet has the meaning that it ends up with. */
  private expander(markFor: (token: Token) => Mark, looksAhead: boolean): Expander {
    const { macros } = this.directives;
    return new Expander({
      has: (name) => macros.has(name),
      isType: (name) => isBuiltInType(name) || this.lookup.isType(name),
      cases: (name, at, assumed) => {
        const { time, region } = markFor(at);
        const conditions = [...conditionsOf(region), ...assumed];
        const cases = macros.cases(name, time, conditions);
        return looksAhead && cases && !definitionsIn(cases).length
          ? macros.cases(name, Infinity, conditions)
          : cases;
      },
    });
  }

  private surroundings({ packing }: Mark): Surroundings {
    return {
      language: this.source.language,
      isType: (name) => this.lookup.isType(name),
      isDeclared: (name) => this.lookup.isDeclared(name),
      feature: (name) =>
        Object.hasOwn(this.defines, name) ? !/^(?:0|false)$/.test(`${this.defines[name]}`) : undefined,
      packing,
    };
  }

  private macroFunction(macro: Macro, mark: Mark): FunctionNode {
    const { name, parameters, positions, body } = macro.text;
    const parseBody = (): Statement[] => {
      const tokens = body.map((token) =>
        token.text === macro.name || positions.has(token.text) ? { ...token, inert: true } : token,
      );
      return parseMacroBody(this.expander(() => mark, true).expand(tokens), this.surroundings(mark), [
        ...positions.keys(),
      ]);
    };
    const { file, span } = macro;
    return {
      kind: 'function',
      site: { file, start: file.text.lastIndexOf('#', span.start), end: body.at(-1)?.end ?? span.end },
      name: nameOf(name),
      form: 'macro',
      takesArguments: parameters !== undefined,
      specifiers: [],
      attributes: [],
      parameters: (parameters ?? [])
        .map(nameOf)
        .map((each) => ({ kind: 'variable', site: each.site, name: each, specifiers: [], attributes: [] })),
      body: once(parseBody),
    };
  }
}

export function translate(
  tree: SourceTree,
  defines: Defines = {},
  isImportedType?: (name: string) => boolean,
  inclusion?: Inclusion,
): Translation {
  return new FileTranslation(tree, defines, isImportedType, inclusion);
}

/** Undefined unless the whole text is one expression. */
export function parseLoneExpression(source: Source): Expression | undefined {
  const span = { start: 0, end: source.text.length };
  const tokens = tokenize(originOf(source, span), span, false);
  const unfinished = tokens.reduce((depth, token) => depth + bracketStep(token), 0) !== 0;
  return unfinished ? undefined : parseWholeExpression(tokens, source.language);
}
