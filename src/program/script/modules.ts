import type { ImportedName, LinkedFile } from '../../syntax/imports/linked';
import { exportsOf, importsOf, NAMESPACE } from '../../syntax/imports/script';
import { aliasesOf, renamesIn } from '../../syntax/imports/renames';
import type { Outline } from '../../syntax/outline';
import type { Node } from '../../syntax/script/node';
import { variablesOf } from '../effects';
import type { Routine, Variable } from '../operations';
import type { Program } from '../program';
import { UNKNOWN } from '../types';
import { load, once, opaque } from './build';
import type { Binding, Script } from './scope';

/** What linking asks of one script. */
export interface ScriptModule extends Program, Script {
  /** What it declares with `export` in front, or as a default that has no name. */
  declaredExport(name: string): Binding | undefined;
}

function outlineOf(file: LinkedFile): Outline {
  return file.trees()[0].outline;
}

/** Scripts that import one another. Each is lowered when a name first leads to it. */
export class Modules {
  readonly routines = new Map<Node, Routine>();
  private readonly modules = new Map<LinkedFile, ScriptModule>();
  private readonly namespaces = new Map<LinkedFile, Binding>();
  private readonly exports = new Map<LinkedFile, Map<string, Binding | undefined>>();
  private readonly renames = once(() => (this.isAlone ? [] : renamesIn(this.files.map(outlineOf))));

  constructor(
    private readonly files: readonly LinkedFile[],
    private readonly lower: (file: LinkedFile, modules: Modules) => ScriptModule,
  ) {}

  private get isAlone(): boolean {
    return this.files.length === 1;
  }

  of(file: LinkedFile): ScriptModule {
    if (!this.modules.has(file)) this.modules.set(file, this.lower(file, this));
    return this.modules.get(file)!;
  }

  /** The modules whose text has a word. */
  having(word: string): ScriptModule[] {
    return this.files.filter(({ source }) => source.text.includes(word)).map((file) => this.of(file));
  }

  /** What a name that a file imports stands for. */
  imported(file: LinkedFile, local: string): Binding | undefined {
    const link = this.isAlone ? undefined : importsOf(outlineOf(file)).get(local);
    return link && this.follow(file, link);
  }

  private follow(from: LinkedFile, { path, name }: ImportedName): Binding | undefined {
    const file = from.imported(path);
    if (file?.source.language !== 'script') return undefined;
    return name === NAMESPACE ? this.namespaceOf(file) : this.exported(file, name);
  }

  private namespaceOf(file: LinkedFile): Binding {
    const site = { file: file.source, start: 0, end: 0, implicit: true };
    if (!this.namespaces.has(file))
      this.namespaces.set(file, {
        variable: { name: 'the module', type: UNKNOWN, site, storage: 'shared', fixed: false },
        statics: (key) => this.exported(file, key),
      });
    return this.namespaces.get(file)!;
  }

  private exported(file: LinkedFile, name: string): Binding | undefined {
    const known = this.exports.get(file) ?? new Map<string, Binding | undefined>();
    this.exports.set(file, known);
    if (!known.has(name)) {
      // Exports that lead back to themselves find this entry.
      known.set(name, undefined);
      const binding = this.search(file, name);
      known.set(name, binding?.isLet ? undefined : binding);
    }
    return known.get(name);
  }

  private search(start: LinkedFile, name: string): Binding | undefined {
    const reached = new Set([start]);
    for (const file of reached) {
      const { locals, forwarded, stars } = exportsOf(outlineOf(file));
      if (forwarded.has(name)) return this.follow(file, forwarded.get(name)!);
      const own = locals.has(name)
        ? this.of(file).global(locals.get(name)!)
        : this.of(file).declaredExport(name);
      if (own) return own.variable.undeclared ? undefined : own;
      for (const path of name === 'default' ? [] : stars) {
        const next = file.imported(path);
        if (next?.source.language === 'script') reached.add(next);
      }
    }
    return undefined;
  }

  /** The routines, in any of the modules, that may use a variable under any of its names. */
  *routinesUsing(variable: Variable): Iterable<Routine> {
    const names = aliasesOf(variable.name, this.renames());
    for (const file of this.files) {
      const isOwner = file.source === variable.site.file;
      if (isOwner) yield* this.of(file).routinesMentioning(variable.name);
      else for (const name of names) if (file.source.text.includes(name)) yield* this.usesIn(file, name);
    }
    if (!this.isAlone && this.files.some((file) => this.handsOnNamespace(file, variable, names)))
      yield handingOn(variable);
  }

  private usesIn(file: LinkedFile, name: string): Iterable<Routine> {
    return importsOf(outlineOf(file)).size ? this.of(file).routinesMentioning(name) : [];
  }

  /** Whether a file uses a namespace that holds a variable as a value, and so may do anything to that. */
  private handsOnNamespace(file: LinkedFile, variable: Variable, names: ReadonlySet<string>): boolean {
    const wholes = this.renames().flatMap(([alias, name]) => (name === NAMESPACE ? alias : []));
    return [...importsOf(outlineOf(file))].some(([local, { name }]) => {
      const whole = (name === NAMESPACE || wholes.includes(name)) && this.imported(file, local);
      if (!whole || ![...names].some((each) => whole.statics?.(each)?.variable === variable)) return false;
      const routines = [...this.of(file).routinesMentioning(local)];
      return routines.some((routine) => variablesOf(routine).used.has(whole.variable));
    });
  }
}

/** Stands for unseen code that is given a variable's value. */
function handingOn(variable: Variable): Routine {
  const { site } = variable;
  const statements = [opaque('its module is handed on', site, [load(variable, site)])];
  return { kind: 'topLevel', name: '', site, body: () => ({ parameters: [], statements, nested: [] }) };
}
