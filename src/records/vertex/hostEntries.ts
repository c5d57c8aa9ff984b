import type { Scope } from '../../program/cfamily/scope';
import type { CallNode, Expression, Statement } from '../../syntax/cfamily/tree';
import { childrenOf } from '../../syntax/cfamily/walk';
import { textOf, type Site } from '../../syntax/source';
import { bare } from './hostValues';

// The ways in which C and C++ code fills the API's structs for vertex attributes and bindings.

/** The fields of one such struct, by their names in lower case and without underscores. */
export type Entry = ReadonlyMap<string, Expression>;

/** Entries that are written together, as one array. */
export interface Group {
  readonly kind: 'attributes' | 'bindings';
  readonly name?: string;
  readonly site: Site;
  readonly entries: readonly Entry[];
  /** Entries may be missing, since the array is not written in one piece. */
  readonly isPartial?: boolean;
}

const DIRECT3D = ['semanticname', 'semanticindex', 'format', 'inputslot', 'alignedbyteoffset'];
const ATTRIBUTE = ['location', 'binding', 'format', 'offset'];
const BINDING = ['binding', 'stride', 'inputrate'];

function fieldName(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

function kindOf(entry: Entry): Group['kind'] | undefined {
  if (entry.has('format') && ['location', 'shaderlocation', 'semanticname'].some((field) => entry.has(field)))
    return 'attributes';
  return (entry.has('stride') && entry.has('inputrate')) || entry.has('arraystride') ? 'bindings' : undefined;
}

function isNamed(node: Expression | undefined, pattern: RegExp): boolean {
  const inner = node && bare(node);
  return (
    inner?.kind === 'name' && pattern.test([...inner.qualifiers, inner].map(({ name }) => name).join('::'))
  );
}

/** The API's own order of fields, told by the value that only one of its structs has there. */
function fieldsInOrder(values: readonly Expression[]): readonly string[] {
  const third = values.at(2);
  if (isNamed(third, /^DXGI_FORMAT_/)) return bare(values[0]).kind === 'string' ? DIRECT3D : [];
  if (isNamed(third, /VERTEX_INPUT_RATE|VertexInputRate/)) return BINDING;
  if (isNamed(values.at(0), /VERTEX_INPUT_ATTRIBUTE_DESCRIPTION/)) return ['stype', 'pnext', ...ATTRIBUTE];
  if (isNamed(values.at(0), /VERTEX_INPUT_BINDING_DESCRIPTION/)) return ['stype', 'pnext', ...BINDING];
  return values.length === 4 && isNamed(third, /^VK_FORMAT_|Format::e/) ? ATTRIBUTE : [];
}

/** A helper's parameters say what its arguments are. With none in sight, only the API's own constructors are known. */
function fieldsOfCall({ lowering }: Scope, { callee, args }: CallNode): readonly string[] {
  if (callee.kind === 'member') return callee.member.name === 'emplace_back' ? fieldsInOrder(args) : [];
  if (callee.kind !== 'name' || !args.some((arg) => isNamed(arg, /FORMAT_|Format::|_RATE_|Rate::/)))
    return [];
  if (/^(?:Vk)?VertexInput\w+Description/.test(callee.name)) return fieldsInOrder(args);
  const helper = lowering.host
    .declaring(callee.name)
    .map(({ node }) => node)
    .find((node) => node.kind === 'function' && node.parameters.length === args.length);
  const names =
    helper?.kind === 'function' ? helper.parameters.map(({ name }) => fieldName(name?.name ?? '')) : [];
  return names.map((name) => (name === 'rate' ? 'inputrate' : name));
}

function entryOf(scope: Scope, written: Expression): Entry | undefined {
  const node = bare(written);
  if (node.kind !== 'list' && node.kind !== 'call') return undefined;
  const values = node.kind === 'list' ? node.items.map(({ value }) => value) : node.args;
  const fields =
    node.kind === 'call'
      ? fieldsOfCall(scope, node)
      : node.items.every(({ name }) => name)
        ? node.items.map(({ name }) => fieldName(name!))
        : fieldsInOrder(values);
  const entry = new Map(fields.slice(0, values.length).map((field, index) => [field, values[index]]));
  return kindOf(entry) && entry;
}

/** Entries that a block gives one by one: whole or field by field, to an element of an array or to its end. */
class Run {
  readonly groups: Group[] = [];
  private readonly open = new Map<
    string,
    { site: Site; entries: Map<string | number, Map<string, Expression>> }
  >();

  private close(name: string): void {
    const { site, entries } = this.open.get(name)!;
    this.open.delete(name);
    const all = [...entries.values()];
    const kind = kindOf(all[0]);
    if (kind && all.every((entry) => kindOf(entry) === kind))
      this.groups.push({ kind, name, site, entries: all, isPartial: true });
  }

  /** With no index, the fields make a new entry. */
  set(array: Expression, index: string | undefined, fields: Entry): void {
    const name = textOf(array.site);
    // A field that is set again belongs to another pipeline.
    const old = index === undefined ? undefined : this.open.get(name)?.entries.get(index);
    if (old && [...fields.keys()].some((field) => old.has(field))) this.close(name);
    if (!this.open.has(name)) this.open.set(name, { site: array.site, entries: new Map() });
    const { entries } = this.open.get(name)!;
    const key = index ?? entries.size;
    entries.set(key, new Map([...(entries.get(key) ?? []), ...fields]));
  }

  /** Code that we don't follow may add entries or drop them, so those after it start afresh. */
  interrupt(text: string): void {
    for (const name of this.open.keys()) if (text.includes(name)) this.close(name);
  }

  finish(): Group[] {
    for (const name of this.open.keys()) this.close(name);
    return this.groups;
  }
}

/** Whether a statement is a step of a run. */
function addStep(scope: Scope, run: Run, node: Statement): boolean {
  if (
    node.kind === 'call' &&
    node.callee.kind === 'member' &&
    /^(?:push|emplace)_back$/.test(node.callee.member.name)
  ) {
    const entry = entryOf(scope, node.args.length === 1 ? node.args[0] : node);
    if (entry) run.set(node.callee.object, undefined, entry);
    return entry !== undefined;
  }
  if (node.kind !== 'assign' || node.operator !== '=') return false;
  const { left, right } = node;
  const target = left.kind === 'member' ? left.object : left;
  const fields =
    left.kind === 'member' ? new Map([[fieldName(left.member.name), right]]) : entryOf(scope, right);
  if (!fields || bare(right).kind === (left.kind === 'member' ? 'list' : '')) return false;
  if (target.kind === 'index') run.set(target.object, textOf(target.index.site), fields);
  else run.set(target, '', fields);
  return true;
}

/** The groups in some statements and in all that they hold. `holder` is the name that they are the value of. */
export function groupsIn(scope: Scope, nodes: readonly Statement[], holder?: Expression): Group[] {
  const run = new Run();
  const inner = nodes.flatMap((node): Group[] => {
    if (addStep(scope, run, node)) return [];
    run.interrupt(textOf(node.site));
    const own = node.kind === 'list' || node.kind === 'call' ? entryOf(scope, node) : undefined;
    const entries = own
      ? [own]
      : node.kind === 'list'
        ? node.items.map(({ value }) => entryOf(scope, value))
        : [];
    const known = entries.filter((entry) => entry !== undefined);
    if (known.length) {
      const isPartial = own !== undefined || known.length < entries.length;
      const name = holder && textOf(holder.site);
      // An entry that is not understood may lie between the others.
      return known.length < entries.length
        ? []
        : [{ kind: kindOf(known[0])!, name, site: (holder ?? node).site, entries: known, isPartial }];
    }
    const named =
      node.kind === 'variable'
        ? node.name
        : node.kind === 'assign'
          ? node.left
          : node.kind === 'list'
            ? holder
            : undefined;
    const parts =
      node.kind === 'if'
        ? [node.first, node.whenTrue, node.whenFalse]
        : node.kind === 'configured'
          ? [node.whenTrue, node.whenFalse]
          : node.kind === 'switch'
            ? node.cases.map(({ body }) => body)
            : [childrenOf(node)];
    return parts.flatMap((part) => scope.lowering.deeper(() => groupsIn(scope, part, named)));
  });
  return [...inner, ...run.finish()].sort((a, b) => a.site.start - b.site.start);
}
