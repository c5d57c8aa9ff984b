import { languageOfHeader, type Language, type Span } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { hexDigits } from '../syntax/literal';
import { outline, type Outline } from '../syntax/outline';
import { Kind } from '../syntax/scanner';
import { followOrigin, runAll, runAround } from './document/explore';
import { signOf } from './document/hot';
import { includedModules } from './document/includes';
import { Module, type Context, type LayoutNote } from './document/module';
import { presentLayout, presentLiteral, presentOrigin } from './document/present';
import { formatFaults } from './faults/formats';
import type { Analysis, Change, Fault, Finding, Snapshot } from './findings';
import { describeInComment } from './layouts/refactor';

function covers({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

/** From an embedded shader's offsets to the document's. */
function moved<T extends Span>(item: T, base: number): T {
  return base ? { ...item, start: item.start + base, end: item.end + base } : item;
}

function movedFinding(finding: Finding, base: number): Finding {
  return moved(
    finding.role === 'value' && finding.table ? { ...finding, table: moved(finding.table, base) } : finding,
    base,
  );
}

function movedChange({ title, edits }: Change, base: number): Change {
  return { title, edits: edits.map((edit) => moved(edit, base)) };
}

function annotationFinding(
  module: Module,
  { start, end, layout, error }: Module['annotations'][number],
): Finding | undefined {
  const located = { start, end, language: module.language };
  return layout
    ? { role: 'layout', ...located, layout, origin: 'comment', notable: false }
    : error
      ? { role: 'invalid', ...located, message: error }
      : undefined;
}

/** The layout whose operator is at `offset`, or else the only layout of the function named there. */
function layoutAt(module: Module, offset: number): readonly [LayoutNote, Span] | undefined {
  for (const note of module.layouts) {
    const span = note.spans.find((each) => covers(each, offset));
    if (span) return [note, span];
  }
  const owned = module.layouts.filter(
    ({ owner, finding }) => owner?.name && covers(owner.name, offset) && finding.notable,
  );
  return owned.length === 1 ? [owned[0], owned[0].owner!.name!] : undefined;
}

function findingAt(module: Module, offset: number): Finding | undefined {
  const annotation = module.annotations.find((each) => covers(each, offset));
  if (annotation) return annotationFinding(module, annotation);
  const token = module.tokensIn({ start: offset, end: offset + 1 }).find((each) => covers(each, offset));
  if (!token || token.kind === Kind.String) return undefined;
  const literal =
    token.kind === Kind.Number
      ? ({ kind: 'number', start: token.start, end: token.end, text: token.text } as const)
      : undefined;
  // A vector's lanes each leave a place at one operator, and none of them speaks for the rest.
  const places = literal ? [] : module.places.filter(({ span }) => covers(span, offset));
  const origin = literal ? module.literalAt(literal)?.origin : places.findLast(({ on }) => on !== 'join');
  if (origin && origin.on !== 'call') followOrigin(module, origin);
  if (literal) return presentLiteral(module, literal);
  const layout = layoutAt(module, offset);
  const single = places.every(
    ({ on, value }) => on === 'join' || on === 'call' || value?.known === origin?.value?.known,
  );
  const constant = origin && single ? presentOrigin(origin) : undefined;
  if (layout && (!constant || (origin?.on === 'operator' && token.kind !== Kind.Name)))
    return presentLayout(module, ...layout);
  return constant ?? module.notes.find((note) => covers(note, offset));
}

function allFindings(module: Module): Finding[] {
  const findings: (Finding | undefined)[] = module.layouts.map((note) =>
    presentLayout(module, note, note.spans[0]),
  );
  for (const origin of module.literalOrigins()) {
    const wordSized = hexDigits(module.textOf(origin.span)) >= 6;
    if (wordSized || origin.readings.length) findings.push(presentOrigin(origin));
  }
  for (const origin of module.places) {
    // A constant expression under a `@bits` comment has no one literal to carry its lens.
    const commented =
      origin.on === 'operator' && origin.readings.some(({ evidence }) => evidence.kind === 'comment');
    const finding = origin.on === 'call' || commented ? presentOrigin(origin) : undefined;
    findings.push(finding?.role === 'value' && commented ? { ...finding, on: 'call' } : finding);
  }
  return findings.flatMap((finding) => (finding ? movedFinding(finding, module.base) : []));
}

function allFaults(module: Module): Fault[] {
  const { annotations, base } = module;
  const reports = module.reports.filter(({ withdrawn }) => !withdrawn);
  const own = new Set(reports.filter(({ atCall }) => !atCall).map(({ message }) => message));
  const badLayouts = annotations.flatMap(({ start, end, error }): Fault[] =>
    error ? [{ kind: 'bad-layout', start, end, message: error }] : [],
  );
  const found = [
    ...reports.filter(({ atCall, message }) => !atCall || !own.has(message)),
    ...formatFaults(module),
    ...badLayouts,
  ];
  const ignored = ({ kind, start }: Fault): boolean =>
    module
      .annotationsIn({ start, end: start + 1 })
      .some(({ ignores }) => ignores && (!ignores.length || ignores.includes(kind)));
  const distinct = new Map(found.reverse().map((fault) => [`${fault.kind}${fault.start}`, fault]));
  return [...distinct.values()]
    .filter((fault) => !ignored(fault))
    .map(({ kind, start, end, message, fix }) =>
      moved({ kind, start, end, message, fix: fix && movedChange(fix, base) }, base),
    );
}

function inOrder<T extends Span>(items: T[]): T[] {
  return items.sort((a, b) => a.start - b.start);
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
    this.context = { layouts: snapshot.layouts, budget: { depth: 0 } };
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
    return root ? runAll(root) : [];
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
    const { source, base } = module;
    const lineStart = source.lastIndexOf('\n', offset - base - 1) + 1;
    const line = {
      start: lineStart,
      end: lineStart + source.slice(lineStart, lineStart + 4000).split('\n', 1)[0].length,
    };
    return module.layouts
      .filter(({ spans, finding }) => finding.notable && spans.some(({ start }) => covers(line, start)))
      .flatMap((note) => {
        const finding = presentLayout(module, note, note.spans[0]);
        // A comment needs a line of its own, which the first line of a string or a macro's later lines can't give.
        const above = source.lastIndexOf('\n', finding.start);
        const commentable =
          finding.origin !== 'comment' &&
          (!module.string || (above >= 0 && source[0] === '`')) &&
          !/\\\r?$/.test(source.slice(Math.max(0, above - 2), Math.max(0, above)));
        return [note.rewrite?.(), commentable ? describeInComment(module, finding) : undefined];
      })
      .flatMap((change) => (change ? movedChange(change, base) : []));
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
