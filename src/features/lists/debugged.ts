import { printCount } from '../../codec/print';
import { elementTypeOf } from './elementType';
import { MAX_WORDS, TOO_MANY_WORDS } from './limits';

/** As in the Debug Adapter Protocol. */
export interface Variable {
  readonly name: string;
  readonly value: string;
  readonly type?: string;
  readonly variablesReference?: number;
  readonly indexedVariables?: number;
}

/** What the Variables view passes to a command. It never gives `indexedVariables`, and older editors no `type`. */
export interface MenuArgument {
  readonly variable: Variable;
  /** The scope or variable above it. A watch gives only its expression. */
  readonly container?: Partial<Variable>;
}

export interface VariablesRequest {
  readonly variablesReference: number;
  readonly filter?: 'indexed' | 'named';
  readonly start?: number;
  readonly count?: number;
}

export interface Debugger {
  readonly variables: (request: VariablesRequest) => Promise<readonly Variable[]>;
  /** The user has asked to see what there is so far. */
  readonly isCancelled: () => boolean;
}

export interface Elements {
  /** As the debugger prints them. Arrays and vectors within the array are flattened. */
  readonly values: readonly string[];
  /** The debugger's name for a type that tells the elements' size. */
  readonly declared?: string;
  readonly notes: readonly string[];
}

type Range = { readonly start: number; readonly count: number };

const PAGE_SIZE = 10_000;
/** Pointers can lead back to the array. */
const MAX_DEPTH = 3;
const INDEX = /^\[?\d+\]?$/;
/** What debuggers put in place of the elements that they hold back. */
const HELD_BACK = /^\W*(?:more\b.*|\.\.\.|…)\W*$/i;

/** C debuggers print a byte as `255 'ÿ'`. */
export function numberText({ value }: Variable): string {
  return value.replace(/ '.*'$/, '');
}

/** The editor parts a long array into nodes such as `[100..199]`, which share the array's reference. */
function rangeOf({ name = '', value }: Partial<Variable>): Range | undefined {
  const [, first, last] = /^\[(\d+)\.\.(\d+)\]$/.exec(name) ?? [];
  return first && !value ? { start: Number(first), count: Number(last) - Number(first) + 1 } : undefined;
}

/** Asks the container for the variable again, to learn what the menu left out. */
export async function completed({ variable, container }: MenuArgument, adapter: Debugger): Promise<Variable> {
  const { variablesReference } = container ?? {};
  if (!container || !variablesReference) return variable;
  if (rangeOf(variable)) return { ...variable, type: container.type };
  const range = rangeOf(container);
  // Without a filter, a member of a long array would bring all the elements with it.
  const filters: Partial<VariablesRequest>[] = range
    ? [{ filter: 'indexed', ...range }]
    : INDEX.test(variable.name)
      ? [{}]
      : [{ filter: 'named' }, {}];
  for (const filter of filters) {
    const namesakes = (await adapter.variables({ variablesReference, ...filter })).filter(
      ({ name }) => name === variable.name,
    );
    // An inner block may shadow the name.
    const found = namesakes.find(({ value }) => value === variable.value) ?? namesakes[0];
    if (found)
      return { ...variable, type: variable.type ?? found.type, indexedVariables: found.indexedVariables };
  }
  return variable;
}

async function childrenOf(variable: Variable, adapter: Debugger): Promise<readonly Variable[]> {
  const { variablesReference = 0, indexedVariables = 0 } = variable;
  const { start, count } = rangeOf(variable) ?? { start: 0, count: indexedVariables };
  if (lengthOf(variable) > MAX_WORDS) throw new Error(TOO_MANY_WORDS);
  if (count === 0) return adapter.variables({ variablesReference });
  const pages: (readonly Variable[])[] = [];
  for (let done = 0; done < count && (done === 0 || !adapter.isCancelled()); done += PAGE_SIZE) {
    const wanted = Math.min(PAGE_SIZE, count - done);
    const page = await adapter.variables({
      variablesReference,
      filter: 'indexed',
      start: start + done,
      count: wanted,
    });
    // The JavaScript debugger adds a prototype to each page, and an adapter that does not page sends everything.
    const elements = page.filter(({ name }) => INDEX.test(name));
    if (elements.length > wanted) return elements.slice(start, start + count);
    pages.push(elements);
    if (elements.length < wanted) break;
  }
  return pages.flat();
}

/** The members x, y, z and w, or r, g, b and a, in that order. */
function lanesOf(children: readonly Variable[]): Variable[] {
  const named = (lanes: string): Variable[] =>
    lanes.split('').flatMap((lane) => children.filter(({ name }) => name.toLowerCase() === lane));
  const [xyzw, rgba] = [named('xyzw'), named('rgba')];
  const lanes = xyzw[0]?.name.toLowerCase() === 'x' ? xyzw : rgba;
  return lanes.length > 1 ? lanes : [];
}

/** From the protocol, or else from `float [4]`, `size=4` or `Float32Array(4)`. */
function lengthOf(variable: Variable): number {
  const { type = '', value, indexedVariables } = variable;
  const stated = /\[(\d+)\]/.exec(type) ?? /^\W*(?:(?:size|len|length) ?[=:] ?|\w*Array\()(\d+)/.exec(value);
  return rangeOf(variable)?.count ?? (indexedVariables || Number(stated?.[1] ?? 0));
}

function gapNote(variable: Variable, given: number, isHeldBack: boolean): string[] {
  const length = lengthOf(variable);
  if (length > given)
    return [
      `The debugger gave ${printCount(given)} of the ${printCount(length)} elements of ${variable.name}.`,
    ];
  return isHeldBack
    ? [`The debugger gave only the first ${printCount(given)} elements of ${variable.name}.`]
    : [];
}

/** A vector's components, an array's elements, or nothing for any other variable. */
export async function contentsOf(
  variable: Variable,
  adapter: Debugger,
): Promise<{ components: string[] } | Elements | undefined> {
  const values: string[] = [];
  const notes: string[] = [];
  const types = new Set<string | undefined>();

  async function gather(parent: Variable, children: readonly Variable[], depth: number): Promise<void> {
    const elements = children.filter(({ name }) => INDEX.test(name));
    const members = elements.length > 0 ? elements : lanesOf(children);
    if (members.length === 0) return void values.push(parent.value);
    const first = rangeOf(parent)?.start ?? 0;
    if (elements.some(({ name }, at) => Number(name.replace(/\D/g, '')) !== first + at))
      notes.push(`The indices of ${parent.name} have gaps. Its elements were joined without them.`);
    let given = 0;
    for (const member of members) {
      if (values.length > MAX_WORDS) throw new Error(TOO_MANY_WORDS);
      if (member.variablesReference && depth < MAX_DEPTH && !/^-?\d/.test(member.value)) {
        if (given > 0 && adapter.isCancelled()) break;
        await gather(member, await childrenOf(member, adapter), depth + 1);
      } else {
        values.push(numberText(member));
        // JavaScript's elements are all of the type `number`, so there the array's type tells.
        if (given === 0) types.add([member.type, parent.type].find((type) => elementTypeOf(type ?? '')));
      }
      given++;
    }
    const isHeldBack = given < members.length || children.some(({ name }) => HELD_BACK.test(name));
    if (elements.length > 0) notes.push(...gapNote(parent, given, isHeldBack));
  }

  const children = await childrenOf(variable, adapter);
  if (!children.some(({ name }) => INDEX.test(name))) {
    const components = lanesOf(children).map(numberText);
    return components.length > 0 ? { components } : undefined;
  }
  await gather(variable, children, 0);
  // Every row of a matrix may have the same note. The last ones are about the whole.
  return { values, declared: types.size === 1 ? [...types][0] : undefined, notes: notes.slice(-3) };
}
