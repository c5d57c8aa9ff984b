import type { Expression, Place } from '../operations';
import type { Scope } from './scope';

// Questions about operations that are already lowered.

/** An expression with more operations than this is taken to have effects, so that no walk is long. */
const WALK = 64;

function expressionsIn(place: Place): Expression[] {
  const found: Expression[] = [];
  for (; 'of' in place; place = place.of) if (place.at === 'element') found.push(place.index);
  if (place.at === 'value') found.push(place.value);
  if (place.at === 'pointee') found.push(place.pointer, ...(place.index ? [place.index] : []));
  return found;
}

function operandsOf(value: Expression): readonly Expression[] {
  if ('operands' in value) return value.operands;
  if ('operand' in value) return [value.operand];
  if (value.op === 'choose') return [value.test, value.whenTrue, value.whenFalse];
  return 'place' in value ? expressionsIn(value.place) : [];
}

export function rootOf(place: Place): Exclude<Place, { of: Place }> {
  while ('of' in place) place = place.of;
  return place;
}

export function withoutMacros(value: Expression): Expression {
  while (value.op === 'named') value = value.operand;
  return value;
}

/** Whether evaluating it twice, or out of turn, could make a difference. */
export function mayHaveEffects(value: Expression): boolean {
  const pending = [value];
  for (let seen = 0; seen < pending.length; seen++) {
    const next = pending[seen];
    if (
      next.op === 'opaque'
        ? next.effects !== 'pure'
        : /^(?:store|call|invoke|sequence|copyBytes)$/.test(next.op)
    )
      return true;
    const operands = operandsOf(next);
    if (pending.length + operands.length > WALK) return true;
    pending.push(...operands);
  }
  return false;
}

function isConstantForm(value: Expression): boolean {
  if (value.op !== 'load')
    return /^(?:constant|zero|primitive|library|encode|decode|reinterpret|construct|choose|configuration|named)$/.test(
      value.op,
    );
  const root = rootOf(value.place);
  return root.at === 'value' || (root.at === 'variable' && root.variable.storage === 'constant');
}

/** Whether WGSL works the value out as it compiles. False in the other languages. */
export function isConstant(scope: Scope, value: Expression): boolean {
  if (!scope.rules.checksConstants) return false;
  const { constants } = scope.frame;
  let answer = constants.get(value);
  if (answer === undefined) {
    answer = isConstantForm(value) && operandsOf(value).every((operand) => isConstant(scope, operand));
    constants.set(value, answer);
  }
  return answer;
}

export function bitFieldWidth(place: Place): number | undefined {
  if (place.at !== 'member' || place.of.type.kind !== 'struct' || typeof place.key !== 'number')
    return undefined;
  return place.of.type.members[place.key].bits?.width;
}

/** The width of the bit-field that a value is read from, also after a comma or as the earlier value of `field++`. */
export function bitFieldWidthOf(given: Expression): number | undefined {
  const value = withoutMacros(given);
  if (value.op === 'load' || value.op === 'store') return bitFieldWidth(value.place);
  if (value.op !== 'sequence') return undefined;
  const last = value.steps.at(-1)!;
  return bitFieldWidthOf(
    last.op === 'store' && value.result.site.implicit && value.result.op === 'load' ? last : value.result,
  );
}
