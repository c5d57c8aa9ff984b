import type { Body, Expression, Place, Routine, Statement, Variable } from './operations';
import { scalarOf } from './types';

/** The expressions that finding a place evaluates. */
function operandsOfPlace(start: Place): Expression[] {
  const operands: Expression[] = [];
  for (let place = start; ; place = place.of) {
    if (place.at === 'variable') return operands;
    if (place.at === 'value') return [...operands, place.value];
    if (place.at === 'pointee') return [...operands, place.pointer, ...(place.index ? [place.index] : [])];
    if (place.at === 'element') operands.push(place.index);
  }
}

function present(...items: (Statement | undefined)[]): Statement[] {
  return items.filter((item) => item !== undefined);
}

export function childrenOf(node: Statement): readonly Statement[] {
  switch (node.op) {
    case 'load':
    case 'address':
      return operandsOfPlace(node.place);
    case 'store':
      return [node.value, ...operandsOfPlace(node.place)];
    case 'choose':
      return [node.test, node.whenTrue, node.whenFalse];
    case 'sequence':
      return [...node.steps, node.result];
    case 'declare':
    case 'return':
      return present(node.value);
    case 'if':
      return [node.test, ...node.whenTrue, ...node.whenFalse];
    case 'block':
      return node.body;
    case 'loop':
      return [...present(node.test), ...node.body, ...node.step];
    case 'switch':
      return node.cases.flatMap(({ tests, body }) => [...tests, ...body]);
    default:
      return 'operands' in node ? node.operands : 'operand' in node ? [node.operand] : [];
  }
}

/** Visits every operation, parents first, without entering closures. */
export function walk(
  statements: readonly Statement[],
  visit: (node: Statement, parent: Statement | undefined) => void,
): void {
  const pending = statements.map((node): [Statement, Statement | undefined] => [node, undefined]);
  while (pending.length) {
    const [node, parent] = pending.pop()!;
    visit(node, parent);
    for (const child of childrenOf(node)) pending.push([child, node]);
  }
}

/** The variable that a place lies in, unless a pointer leads to it. */
export function rootVariable(place: Place): Variable | undefined {
  while ('of' in place) place = place.of;
  return place.at === 'variable' ? place.variable : undefined;
}

export interface Effects {
  readonly size: number;
  readonly used: ReadonlySet<Variable>;
  /** Those that it stores to, or takes the address of for anything but reading. */
  readonly changed: ReadonlySet<Variable>;
  readonly declared: ReadonlySet<Variable>;
  /** It has a bit operator, a packing built-in or a bit cast of its own. */
  readonly packs: boolean;
  /** It stores through a pointer or into an object, or runs other code. */
  readonly indirect: boolean;
}

function isOnlyRead(address: Statement, parent: Statement | undefined): boolean {
  if (parent?.op === 'copyBytes') return parent.operands[1] === address;
  if (parent?.op !== 'call') return parent?.op === 'opaque' && parent.effects === 'pure';
  return (
    parent.callee.body().parameters.at(parent.operands.indexOf(address as Expression))?.passing === 'readOnly'
  );
}

const BIT_OPERATORS = new Set([
  'and',
  'or',
  'xor',
  'shiftLeft',
  'shiftRight',
  'extract',
  'insert',
  '&',
  '|',
  '^',
  '<<',
  '>>',
  '>>>',
]);

function worksOnBits(node: Statement): boolean {
  if (node.op === 'primitive' || node.op === 'dynamic')
    return BIT_OPERATORS.has(node.name) && scalarOf(node.type)?.kind !== 'bool';
  return node.op === 'encode' || node.op === 'decode' || node.op === 'reinterpret' || node.op === 'copyBytes';
}

function isIndirect(node: Statement): boolean {
  if (node.op === 'store') return !rootVariable(node.place);
  if (node.op === 'opaque') return node.effects !== 'pure';
  if (node.op === 'dynamic') return node.changes === 'target' || node.changes === 'anything';
  return node.op === 'call' || node.op === 'invoke' || node.op === 'copyBytes' || node.op === 'closure';
}

export function effectsOf(statements: readonly Statement[]): Effects {
  const used = new Set<Variable>();
  const changed = new Set<Variable>();
  const declared = new Set<Variable>();
  let size = 0;
  let indirect = false;
  let packs = false;
  walk(statements, (node, parent) => {
    size++;
    indirect ||= isIndirect(node);
    packs ||= worksOnBits(node);
    if (node.op === 'declare') declared.add(node.variable);
    if (node.op === 'closure') {
      const inner = variablesOf(node.routine);
      for (const variable of inner.declared) declared.add(variable);
      for (const variable of inner.used) used.add(variable);
      for (const variable of inner.changed) changed.add(variable);
    }
    const variable = 'place' in node && rootVariable(node.place);
    if (!variable) return;
    used.add(variable);
    if (node.op === 'store' || (node.op === 'address' && !isOnlyRead(node, parent))) changed.add(variable);
  });
  return { size, used, changed, declared, indirect, packs };
}

function effectsOfBody({ parameters, statements }: Body): Effects {
  const effects = effectsOf(statements);
  return {
    ...effects,
    declared: new Set([...effects.declared, ...parameters.map(({ variable }) => variable)]),
  };
}

const routineEffects = new WeakMap<Routine, Effects>();

/** The effects of a routine and of the closures in it. */
export function variablesOf(routine: Routine): Effects {
  let effects = routineEffects.get(routine);
  if (!effects) {
    // A routine that makes a closure of itself finds this entry, and adds nothing to it.
    routineEffects.set(routine, {
      size: 0,
      used: new Set(),
      changed: new Set(),
      declared: new Set(),
      indirect: true,
      packs: false,
    });
    routineEffects.set(routine, (effects = effectsOfBody(routine.body())));
  }
  return effects;
}

/**
 * The least depth at which a routine may change the objects that a script's variable refers to: 0 for the object
 * itself, 1 for the objects inside it, and Infinity for none. Handing an object on counts as changing it.
 */
export function depthOfChange(routine: Routine, variable: Variable): number {
  if (!variablesOf(routine).used.has(variable)) return Infinity;
  const parents = new Map<Statement, Statement | undefined>();
  let least = Infinity;
  walk(routine.body().statements, (node, parent) => {
    parents.set(node, parent);
    if (node.op === 'closure') least = Math.min(least, depthOfChange(node.routine, variable));
    if (node.op !== 'load' || rootVariable(node.place) !== variable) return;
    let depth = 0;
    let value: Statement = node;
    let user = parent;
    for (
      ;
      user?.op === 'dynamic' &&
      (user.changes === 'part' || user.changes === 'same') &&
      user.operands[0] === value;
      user = parents.get(user)
    ) {
      value = user;
      if (user.changes === 'part') depth++;
    }
    const looks =
      user?.op === 'dynamic' ? user.changes === 'nothing' || user.changes === 'part' : user?.op === 'text';
    // Looking at an object may still hand on the objects in it, as spreading does.
    least = Math.min(least, looks ? depth + 1 : depth);
  });
  return least;
}
