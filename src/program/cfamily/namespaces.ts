import type { Name, UsingNode } from '../../syntax/cfamily/tree';
import { USING_NAMESPACE } from '../../syntax/cfamily/words';
import type { Scope } from './scope';

// Which namespaces a place in the code can see into. A path is a namespace's names joined by `::`.

/** A `using namespace` or an alias, with the path of the namespace that it stands in. */
interface Using {
  readonly from: string;
  readonly written: string;
}

export function pathIn(names: readonly Pick<Name, 'name'>[]): string {
  return names.flatMap(({ name }) => name || []).join('::');
}

function encloses(outer: string, inner: string): boolean {
  return !outer || `${inner}::`.startsWith(`${outer}::`);
}

/** What stands before `ending` in a path that ends so. */
function before(path: string, ending: string): string | undefined {
  return `::${path}`.endsWith(`::${ending}`)
    ? path.slice(0, Math.max(0, path.length - ending.length - 2))
    : undefined;
}

/** Those of the function round `scope`, and then those at the top level. */
function usingsOf(scope: Scope, declares: string): Using[] {
  const found: Using[] = [];
  const add = ({ target }: UsingNode, namespaces: readonly string[]): number =>
    found.push({ from: namespaces.join('::'), written: pathIn([...target.qualifiers, target]) });
  for (let outer: Scope | undefined = scope; outer; outer = outer.parent)
    for (const node of outer.usings ?? []) if (node.declares === declares) add(node, outer.namespaces);
  for (const { node, namespaces } of scope.lowering.host.declaring(declares))
    if (node.kind === 'using') add(node, namespaces);
  return found;
}

/** The path that qualifiers spell, once an alias at their start is replaced. */
export function writtenPath(scope: Scope, qualifiers: readonly Name[]): string {
  const here = scope.namespaces.join('::');
  const [first, ...rest] = qualifiers.filter(({ name }) => name);
  const alias = first && usingsOf(scope, `namespace ${first.name}`).find(({ from }) => encloses(from, here));
  return pathIn(alias ? [{ name: alias.written }, ...rest] : qualifiers);
}

/** Whether a chain of `using namespace` leads to `path` from `start`, which is by default all that is round `scope`. */
export function isInUse(scope: Scope, path: string, start?: string): boolean {
  const usings = usingsOf(scope, USING_NAMESPACE);
  const here = scope.namespaces.join('::');
  const answers = new Map<string, boolean>();
  const reaches = (wanted: string): boolean => {
    if (answers.has(wanted)) return answers.get(wanted)!;
    answers.set(wanted, false);
    const answer = scope.lowering.deeper(() =>
      usings.some(({ from, written }) => {
        const base = before(wanted, written);
        if (base === undefined || !(encloses(base, from) || reaches(base))) return false;
        return (start === undefined ? encloses(from, here) : from === start) || reaches(from);
      }),
    );
    answers.set(wanted, answer);
    return answer;
  };
  return reaches(path);
}

/** Whether `written`, as a qualifier, names `path` by way of a namespace that is in use. */
export function isNamedThroughUse(scope: Scope, path: string, written: string): boolean {
  const base = before(path, written);
  return Boolean(base) && isInUse(scope, base!);
}

/** The names of a namespace that is in use appear in the nearest one that holds both it and `scope`. */
export function appearsIn(scope: Scope, path: string, level: readonly string[]): boolean {
  const nearer = scope.namespaces.slice(0, level.length + 1);
  return (
    encloses(level.join('::'), path) &&
    (nearer.length === level.length || !encloses(nearer.join('::'), path)) &&
    path !== level.join('::') &&
    isInUse(scope, path)
  );
}
