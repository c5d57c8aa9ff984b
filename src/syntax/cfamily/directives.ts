import type { Span } from '../language';
import { LIMITS } from '../limits';
import type { Outline, Unit } from '../outline';
import { hashName } from '../scanner';
import type { Source } from '../source';
import { closureOf, type Inclusion } from './inclusion';
import { conditionsOf, Macro, MacroTable, type Region } from './macros';
import { absenceTested, opposite, Questions } from './questions';
import type { Defines, SourceTree } from './translation';
import type { Condition } from './tree';
import { isGuarded, linesOf, PROGRAM, PROGRAM_END, type Line, type Visit } from './visits';

/** The latest reading of a file. */
interface Reading {
  readonly region: Region;
  readonly spliced: boolean;
  /** How often macros had changed by its end. Absent while it is under way. */
  changes?: number;
  guarded?: boolean;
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

const INCLUDE = /#\s*include\w*\s*["<]([^">\n]+)[">]/g;
const namedPaths = new WeakMap<Outline, Set<string>>();

function pathsNamedIn(outline: Outline): Set<string> {
  if (!namedPaths.has(outline))
    namedPaths.set(outline, new Set(Array.from(outline.text.matchAll(INCLUDE), (match) => match[1])));
  return namedPaths.get(outline)!;
}

/**
 * Reads the directives of a file and of what it includes, in order. No code and no macro's body is read.
 * With an inclusion, it starts at the includer, and stops at the end of the file.
 */
export class Directives {
  readonly macros = new MacroTable();
  /** In the order in which they end. */
  readonly visits: Visit[] = [];
  /** Each `#define`, with the hashes of the names on its line. */
  readonly definitions: { readonly macro: Macro; readonly unit: Unit; readonly names: Span }[] = [];
  private seen = new Map<Source, Reading>();
  /** The hash of the name in each `#define` and `#undef` so far. */
  private readonly changed: number[] = [];
  private repeats = 0;
  private readonly packings: (number | undefined)[] = [];
  private readonly questions: Questions;
  private packing: number | undefined;
  private readonly own: ReadonlySet<SourceTree> | undefined;
  private readonly top: Region = { dead: false, depth: 0 };
  private toSkip: number;
  /** How many directives have been read. */
  time = 0;
  /** Absent if the includer never comes to the file. */
  main: Visit | undefined;
  /** The includer comes to the file under an `#if` that could go either way. */
  isConditional = false;

  constructor(
    private readonly file: SourceTree,
    defines: Defines,
    private readonly inclusion?: Inclusion,
  ) {
    const tree = inclusion?.root ?? file;
    this.own = inclusion && closureOf(file);
    this.toSkip = inclusion?.skipped ?? 0;
    const { language } = tree.source;
    this.questions = new Questions(this.macros, language);
    const region = this.top;
    for (const [name, defined] of Object.entries(builtIns(tree.source)))
      if (!this.isDisputed(hashName(name)))
        this.macros.add(name, defined ? 'opaque' : 'undefined', 0, region);
    for (const [head, value] of Object.entries(defines)) {
      const text = `${head} ${value}`;
      const name = head.split('(')[0];
      const macro = new Macro(name, { id: '', text, language }, { start: 0, end: text.length }, language);
      this.macros.add(name, value === false ? 'undefined' : macro, 0, region);
    }
    this.enter(tree, region, 0);
  }

  isDisputed(hash: number): boolean {
    return this.inclusion?.disputed?.has(hash) ?? false;
  }

  /** Includes a file. The main file is read as a whole, and under no conditions: other includers need not share them. */
  private enter(
    tree: SourceTree,
    region: Region,
    depth: number,
    from?: Visit['from'],
    spliced: boolean = false,
  ): Visit | undefined {
    if (this.main) return undefined;
    if (tree !== this.file || this.seen.has(tree.source))
      return this.include(tree, region, depth, from, spliced);
    if (this.toSkip-- > 0) return undefined;
    this.isConditional = conditionsOf(region).length > 0;
    this.packing = undefined;
    this.main = this.include(tree, this.top, 0, from);
    return undefined;
  }

  /** Whether a header that was read before may now say something else. */
  private mayDiffer({ outline }: SourceTree, { changes }: Reading): boolean {
    const changed = new Set(this.changed.slice(changes));
    return changed.size > 0 && outline.units.some(({ names }) => names.some((hash) => changed.has(hash)));
  }

  /** `spliced` says that the line is inside a declaration, of which the file's text becomes a part. */
  private include(
    tree: SourceTree,
    region: Region,
    depth: number,
    from?: Visit['from'],
    spliced: boolean = false,
  ): Visit | undefined {
    const earlier = this.seen.get(tree.source);
    const again =
      earlier?.changes !== undefined &&
      !(earlier.guarded ??= isGuarded(tree.outline)) &&
      this.repeats < LIMITS.repeatedIncludes &&
      (spliced || earlier.spliced || this.mayDiffer(tree, earlier));
    if (earlier && !again) {
      // It is there under whatever conditions both inclusions share.
      const around = new Set<Region | undefined>([undefined]);
      for (let at: Region | undefined = region; at; at = at.parent) around.add(at);
      while (!around.has(earlier.region.parent)) earlier.region.parent = earlier.region.parent!.parent;
      return undefined;
    }
    if (depth > LIMITS.nesting) return undefined;
    if (again) this.repeats++;
    const visit: Visit = {
      tree,
      region: { parent: region, dead: false, depth: 0 },
      marks: [],
      own: this.own?.has(tree) ?? true,
      from,
      splicing: new Set(),
    };
    const reading: Reading = { region: visit.region, spliced };
    this.seen.set(tree.source, reading);
    if (tree.includes.size) {
      const named = pathsNamedIn(tree.outline);
      for (const [path, file] of tree.includes)
        if (!named.has(path)) this.enter(file, visit.region, depth + 1);
    }
    this.read(visit, depth, spliced);
    reading.changes = this.changed.length;
    if (!spliced) this.visits.push(visit);
    return visit;
  }

  private read(visit: Visit, depth: number, spliced: boolean): void {
    const { tree, marks, region: top, own } = visit;
    const { source, outline } = tree;
    const lines = linesOf(tree);
    const groups: Group[] = [];
    let region = top;
    let defaulted: Line | undefined;
    // ShaderLab compiles each program by itself, so they are like the branches of one `#if`.
    let laterPrograms = top;
    let beforeProgram: Map<Source, Reading> | undefined;
    marks.push({ start: 0, end: 0, time: this.time, region, packing: this.packing });
    lines.forEach((line, index) => {
      if (this.main) return;
      const { word, name, names, nested } = line.directive;
      const opens = word.startsWith('if');
      let macro: Macro | undefined;
      let inner: Visit | undefined;
      this.time++;
      if (opens) groups.push({ outer: region, rest: region });
      const group = groups.at(-1);
      if (word === PROGRAM) {
        const key = `program ${laterPrograms.depth + 1}`;
        region = within(laterPrograms, { key, holds: true });
        laterPrograms = within(laterPrograms, { key, holds: false });
        beforeProgram = new Map(this.seen);
      } else if (word === PROGRAM_END) {
        region = top;
        groups.length = 0;
        this.seen = beforeProgram ?? this.seen;
        beforeProgram = undefined;
      } else if (group && (opens || /^el(?:se|if)/.test(word))) {
        const next = lines.at(index + 1);
        const tested = opens && next?.directive.word === 'define' ? absenceTested(line, source) : undefined;
        const skipped = group.rest.dead || group.rest.depth > LIMITS.nesting;
        let answer = skipped || this.questions.test(line, tree, group.rest);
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
        // An includer may outrank a default, or decide a condition.
        if (!this.isDisputed(hashName(name)) || (own && line !== defaulted && !conditionsOf(region).length))
          this.macros.add(name, macro, this.time, region, line === defaulted);
        this.definitions.push({ macro, unit: line.unit, names });
        this.changed.push(hashName(name));
      } else if (word === 'undef') {
        if (own || !this.isDisputed(hashName(name))) this.macros.add(name, 'undefined', this.time, region);
        this.changed.push(hashName(name));
      } else if (word === 'pragma' && name === 'pack') this.pack(source.text.slice(line.start, line.end));
      else if (word.startsWith('include')) {
        const file = tree.includes.get(
          /["<]([^">]+)/.exec(source.text.slice(line.start, line.end))?.[1] ?? '',
        );
        const included =
          file && this.enter(file, region, depth + 1, { visit, offset: line.start }, nested || spliced);
        if (this.main) region = within(region, false);
        if (included && (nested || spliced)) {
          inner = included;
          visit.splicing.add(line.unit);
        }
      }
      marks.push({
        start: line.end,
        end: line.end,
        time: this.time,
        region,
        packing: this.packing,
        macro,
        spliced: inner,
      });
    });
  }

  private pack(line: string): void {
    const list = /\(([^)]*)/.exec(line)?.[1] ?? '';
    const size = /\b\d+/.exec(list)?.[0];
    if (/\bpush\b/.test(list)) this.packings.push(this.packing);
    else this.packing = /\bpop\b/.test(list) ? this.packings.pop() : undefined;
    if (size) this.packing = Number(size);
  }
}
