import { rootVariable, walk } from '../../program/effects';
import type { Routine, Statement, Variable } from '../../program/operations';
import { UNKNOWN } from '../../program/types';
import { runBody } from '../../run/calls';
import type { Globals } from '../../run/globals';
import { Interpreter } from '../../run/interpreter';
import { unknownValue } from '../../run/parts';
import { elementOf } from '../../run/script/views';
import type { Epoch, State } from '../../run/state';
import type { Term } from '../../run/terms';
import type { Snapshot } from '../../run/trace';
import type { Value } from '../../run/values';
import { BIGINT, BOOL, DOUBLE } from '../../syntax/scalarType';
import { LONGEST_LIST, sampleLanes, type Given } from './inputs';

/** What a script's argument is made of: one input, or an array or object with inputs in it. */
export type Shape = Given | Map<number | string, Shape>;

const USUAL_LENGTH = 4;
const DEEPEST = 6;
export const MISSING: Given = { type: DOUBLE, lanes: [] };

function isNumber(shape: Shape): shape is Given {
  return !(shape instanceof Map) && shape.lanes.length === 1 && !shape.holder && !shape.names;
}

/** Parts that are all numbers of one type make one input. */
function gathered(parts: Map<number | string, Shape>, isArray: boolean, holder: string = 'Array'): Shape {
  const all = [...parts.values()];
  const numbers = all.filter(isNumber);
  const type = numbers.at(0)?.type ?? DOUBLE;
  if (numbers.length < all.length || numbers.some((each) => each.type !== type)) return parts;
  const lanes = numbers.map(({ lanes: [lane] }) => lane);
  return isArray ? { type, lanes, holder } : { type, lanes, names: [...parts.keys()].map(String) };
}

/** The shape of a call's argument, if it is constant. */
export function shapeOfConstant(snapshot: Snapshot, holder?: string): Shape | undefined {
  if (snapshot.kind === 'nothing') return MISSING;
  if (snapshot.kind === 'unknown') return undefined;
  if (snapshot.kind === 'term') {
    const { type, value } = snapshot;
    if (value === undefined) return undefined;
    return type === BIGINT || type === BOOL
      ? { type, lanes: [value] }
      : { type: DOUBLE, lanes: [Number(value)] };
  }
  const parts = snapshot.parts.map(
    (part, index) => [snapshot.names?.[index] ?? index, shapeOfConstant(part)!] as const,
  );
  return parts.every(([, part]) => part) ? gathered(new Map(parts), !snapshot.names, holder) : undefined;
}

function listOf(count: number, holder: string = 'Array'): Given {
  if (holder === 'Array' || elementOf(holder)?.kind === 'float')
    return { type: DOUBLE, lanes: sampleLanes(DOUBLE, count), holder };
  const big = holder.startsWith('Big');
  const length = elementOf(holder) ? count : LONGEST_LIST;
  return { type: big ? BIGINT : DOUBLE, lanes: Array.from({ length }, () => (big ? 0n : 0)), holder };
}

/** What a run on unknown arguments has done with them. */
interface Uses {
  /** What the objects among them were found to hold. */
  readonly epoch: Epoch;
  /** What it left in them. */
  readonly left: State['cells'];
  /** The numbers that it turns into integers as they are, or that an index is made from. */
  readonly words: ReadonlySet<Term>;
}

/** The shape that an unknown argument must have. */
function shapeInUse(value: Value, uses: Uses, depth: number): Shape {
  const secret = value.kind === 'unknown' ? value.secret : undefined;
  if (!secret?.pointee || depth > DEEPEST) {
    if (secret?.scalars?.has(BIGINT)) return { type: BIGINT, lanes: [0n] };
    const isWord = [...(secret?.scalars?.values() ?? [])].some((term) => uses.words.has(term));
    return { type: DOUBLE, lanes: isWord ? [0] : sampleLanes(DOUBLE, 1) };
  }
  const content = uses.epoch.found.get(secret.pointee);
  const stored = uses.left.get(secret.pointee);
  const written = stored?.kind === 'members' ? stored.parts : [];
  const used = [...new Map([...written, ...((content?.kind === 'unknown' && content.secret.parts) || [])])];
  const isOfArray = ([key, part]: (typeof used)[number]): boolean =>
    /^(?:[@\d]|length$)/.test(`${key}`) ||
    (key in Array.prototype && part.kind === 'unknown' && !part.secret.pointee && !part.secret.scalars);
  const members = used.filter((each) => !isOfArray(each));
  if (members.length) {
    const shape = gathered(
      new Map(members.map(([key, part]) => [key, shapeInUse(part, uses, depth + 1)])),
      false,
    );
    const fractional = !(shape instanceof Map) && shape.lanes.every((lane) => lane);
    return fractional ? { ...shape, lanes: sampleLanes(DOUBLE, members.length) } : shape;
  }
  const indexes = used.flatMap(([key]) => (typeof key === 'number' && key < LONGEST_LIST ? key : []));
  const list = listOf(indexes.length ? Math.max(...indexes) + 1 : USUAL_LENGTH);
  const first = used.length ? shapeInUse(used[0][1], uses, depth + 1) : undefined;
  return first && isNumber(first) && !first.lanes[0]
    ? { ...list, type: first.type, lanes: list.lanes.map(() => first.lanes[0]) }
    : list;
}

/** The variable that an expression gives the value of. */
function variableIn(node: Statement | undefined): Variable | undefined {
  if (node?.op === 'dynamic' && node.name === 'annotated') return variableIn(node.operands[0]);
  return node?.op === 'load' ? rootVariable(node.place) : undefined;
}

/** Shapes that a parameter's declaration gives it: by its type, or by its default value. */
function declaredShapes(routine: Routine): Map<Variable | undefined, Given> {
  const shapes = new Map<Variable | undefined, Given>();
  const optional = new Set<Variable | undefined>();
  const copies = new Map<Variable | undefined, Variable | undefined>();
  walk(routine.body().statements, (node) => {
    if (node.op === 'declare') copies.set(node.variable, variableIn(node.value));
    if (node.op !== 'dynamic') return;
    if (node.name === 'missing') optional.add(variableIn(node.operands[0]));
    if (node.name === 'annotated')
      shapes.set(
        variableIn(node),
        node.text === 'bigint' ? { type: BIGINT, lanes: [0n] } : listOf(USUAL_LENGTH, node.text),
      );
  });
  for (const variable of optional) shapes.set(copies.get(variable) ?? variable, MISSING);
  return shapes;
}

/** A script declares few types, so its function is run on unknown arguments to see what it takes them for. */
export function shapesOf(routine: Routine, globals: Globals): Shape[] {
  const { parameters } = routine.body();
  const machine = new Interpreter(globals);
  const { epoch } = machine.state;
  const args = parameters.map(({ variable: { site } }) => unknownValue(UNKNOWN, { reason: '', site }));
  runBody(machine, routine, args, undefined, routine.site, args.at(-1));
  const converted = machine.terms.filter(({ op, type }) => op === 'convert' && type.kind === 'int');
  const indexes = new Set(
    machine.terms.filter(({ label }) => label?.how === 'index').map(({ plain }) => plain),
  );
  for (const { op, args: operands } of indexes)
    if (op === 'add' || op === 'multiply') for (const { plain } of operands) indexes.add(plain);
  const uses = {
    epoch,
    left: machine.state.cells,
    words: new Set([...converted.map(({ args: [from] }) => from.plain), ...indexes]),
  };
  const declared = declaredShapes(routine);
  return parameters.map(
    ({ variable, rest }, index) =>
      declared.get(variable) ?? (rest ? listOf(USUAL_LENGTH) : shapeInUse(args[index], uses, 0)),
  );
}
