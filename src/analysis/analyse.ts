import { languageOfHeader, type Language } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { outline, type Outline } from '../syntax/outline';
import { allFaults, allFindings } from './document/collect';
import { Budget, type Context } from './document/context';
import { runAll, runAround } from './document/explore';
import { signOf } from './document/hot';
import { includedModules } from './document/includes';
import { findingAt } from './document/lookup';
import { Module } from './document/module';
import { covers, inOrder, movedChange, movedFinding } from './document/spans';
import type { Analysis, Change, Fault, Finding, Snapshot } from './findings';
import { refactoringsAt } from './layouts/refactor';

function isMinified(text: string): boolean {
  const lines = Math.floor(text.length / LIMITS.averageLine);
  return lines > 50 && text.split('\n', lines).length < lines;
}

class DocumentAnalysis implements Analysis {
  private readonly context: Context;
  private root: Module | null | undefined;
  private everyFinding: Finding[] | undefined;
  private everyFault: Fault[] | undefined;
  private readonly hovered = new Map<number, Finding | undefined>();

  constructor(
    private readonly snapshot: Snapshot,
    /** The latest outline: until this text is scanned, that of an earlier version. */
    public outline: Outline | undefined,
  ) {
    this.context = { layouts: snapshot.layouts, budget: new Budget() };
    if (snapshot.text.length > LIMITS.fileCharacters) {
      this.context.budget.note = `A file of more than ${LIMITS.fileCharacters.toLocaleString('en')} characters is not analysed.`;
      this.root = null;
    }
  }

  private module(): Module | null {
    if (this.root !== undefined) return this.root;
    const { snapshot, context } = this;
    const language = snapshot.language === 'cpp' ? languageOfHeader(snapshot.text) : snapshot.language;
    if (!language || !snapshot.text) return (this.root = null);
    this.outline = outline(snapshot.text, language, signOf, this.outline);
    return (this.root = new Module(context, this.outline, {
      included: includedModules(context, snapshot, language),
    }));
  }

  /** The module at an offset, with the code around that offset run. */
  private enter(offset: number): Module | undefined {
    const root = this.module();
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

  private modules(): Module[] {
    const root = this.module();
    if (root?.language !== 'script' || !isMinified(root.source)) return root ? runAll(root) : [];
    root.budget.note = `A minified script, whose lines average more than ${LIMITS.averageLine.toLocaleString('en')} characters, has hovers but no lenses or diagnostics.`;
    return [];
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
      (this.snapshot.language === 'script' ? this.enter(offset) : this.module())?.language ??
      this.snapshot.language
    );
  }

  limitNote(): string | undefined {
    return this.context.budget.note;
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
