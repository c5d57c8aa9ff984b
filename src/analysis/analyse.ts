import { languageOfHeader, type Language, type Span } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { outline, type Outline } from '../syntax/outline';
import { allFaults, allFindings } from './document/collect';
import { Budget, type Context } from './document/context';
import { declarationIn } from './document/declarations';
import { runAll, runAround, type Steps } from './document/explore';
import { signOf } from './document/hot';
import { includedModules } from './document/includes';
import { findingAt } from './document/lookup';
import { Module } from './document/module';
import { covers, inOrder, moved, movedChange, movedFinding } from './document/spans';
import type { Analysis, Change, Fault, Finding, Snapshot } from './findings';
import { refactoringsAt } from './layouts/refactor';

function isMinified(text: string): boolean {
  const lines = Math.floor(text.length / LIMITS.averageLine);
  return lines > 50 && text.split('\n', lines).length < lines;
}

class DocumentAnalysis implements Analysis {
  /** Hovers and the full analysis each have their own, so that no lens depends on what was hovered. */
  private readonly roots: { hover?: Module; full?: Module } = {};
  private language: Language | null | undefined;
  private note: string | undefined;
  private steps: Steps | undefined;
  private analysed: readonly Module[] = [];
  private everyFinding: Finding[] | undefined;
  private everyFault: Fault[] | undefined;
  private readonly hovered = new Map<number, Finding | undefined>();

  constructor(
    private readonly snapshot: Snapshot,
    /** The latest outline: until this text is scanned, that of an earlier version. */
    public outline: Outline | undefined,
  ) {
    if (snapshot.text.length > LIMITS.fileCharacters) {
      this.note = `A file of more than ${LIMITS.fileCharacters.toLocaleString('en')} characters is not analysed.`;
      this.language = null;
    }
  }

  private root(purpose: 'hover' | 'full'): Module | undefined {
    const { snapshot } = this;
    const { text, layouts } = snapshot;
    if (this.language === undefined) {
      this.language =
        (text && (snapshot.language === 'cpp' ? languageOfHeader(text) : snapshot.language)) || null;
      if (this.language) this.outline = outline(text, this.language, signOf, this.outline);
    }
    if (!this.language || this.roots[purpose]) return this.roots[purpose];
    const context: Context = { layouts, budget: new Budget() };
    const included = includedModules(context, snapshot, this.language);
    return (this.roots[purpose] = new Module(context, this.outline!, { included }));
  }

  /** The module at an offset, with the code around that offset run. */
  private enter(offset: number): Module | undefined {
    const root = this.root('hover');
    if (!root) return undefined;
    runAround(root, offset);
    for (const string of root.strings.values()) {
      const shader =
        covers(string.node, offset) &&
        string.node.pieces.some((piece) => covers(piece, offset)) &&
        string.shader();
      if (!shader) continue;
      runAround(shader, offset - shader.base);
      return shader;
    }
    return root;
  }

  private *runEverything(): Steps {
    if (this.snapshot.language === 'script' && this.language !== null && isMinified(this.snapshot.text)) {
      this.note = `A minified script, whose lines average more than ${LIMITS.averageLine.toLocaleString('en')} characters, has hovers but no lenses or diagnostics.`;
      return;
    }
    const root = this.root('full');
    if (root) this.analysed = yield* runAll(root);
  }

  private modules(): readonly Module[] {
    while (this.advance());
    return this.analysed;
  }

  advance(): boolean {
    return !(this.steps ??= this.runEverything()).next().done;
  }

  at(offset: number): Finding | undefined {
    if (this.hovered.has(offset)) return this.hovered.get(offset);
    const module = this.enter(offset);
    // A cursor just after a literal is still on it.
    const before =
      /^[\p{L}\w](?![\p{L}\w])/u.test(this.snapshot.text.slice(Math.max(0, offset - 1), offset + 1)) &&
      offset > 0;
    const found =
      module &&
      (findingAt(module, offset - module.base) ??
        (before ? findingAt(module, offset - 1 - module.base) : undefined));
    const finding = found && movedFinding(found, module.base);
    this.hovered.set(offset, finding);
    return finding;
  }

  findings(): readonly Finding[] {
    return (this.everyFinding ??= inOrder(this.modules().flatMap(allFindings)));
  }

  faults(): readonly Fault[] {
    return (this.everyFault ??= inOrder(this.modules().flatMap(allFaults)));
  }

  refactorings(offset: number): readonly Change[] {
    const module = this.enter(offset);
    if (!module) return [];
    return refactoringsAt(module, offset - module.base).map((change) => movedChange(change, module.base));
  }

  languageAt(offset: number): Language {
    return (
      (this.snapshot.language === 'script' ? this.enter(offset) : this.root('hover'))?.language ??
      this.snapshot.language
    );
  }

  declarationAt(offset: number): Span | undefined {
    const module = this.enter(offset);
    if (!module) return undefined;
    const { base, language } = module;
    if (!module.string || this.snapshot.text[base] !== '`') return declarationIn(this.outline!, offset);
    const span = declarationIn(outline(module.outline.text, language, signOf), offset - base);
    // The shader's text has a space in place of the backtick.
    return span && moved({ start: Math.max(span.start, 1), end: span.end }, base);
  }

  limitNote(): string | undefined {
    return this.note ?? this.roots.full?.budget.note ?? this.roots.hover?.budget.note;
  }
}

/** Analyses a snapshot lazily. Given the analysis of an earlier version, it scans only what has changed. */
export function analyse(snapshot: Snapshot, previous?: Analysis): Analysis {
  return new DocumentAnalysis(snapshot, previous instanceof DocumentAnalysis ? previous.outline : undefined);
}

/** The paths in a file's `#include` lines, as written. */
export function includePaths(text: string): string[] {
  const paths = text.matchAll(/^[ \t\uFEFF]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]/gm);
  return [...new Set([...paths].map(([, path]) => path))];
}
