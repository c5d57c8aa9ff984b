import { decode, decodeField, fieldCode, withFieldBits } from '../codec/decode';
import { encode } from '../codec/encode';
import { largestValue } from '../codec/floats';
import { isPlainInteger } from '../codec/integers';
import type { Coding, Edge, Scalar } from '../program/operations';
import { BIGINT, type ScalarType } from '../syntax/scalarType';
import { primitiveResult, roundFloat } from './primitives';
import { bottomUp, isUndefined, type Origin, type Term } from './terms';

function encoded(
  { layout, rounding, wraps, encode: own }: Coding,
  values: readonly Scalar[],
  edge: Edge,
): bigint | undefined {
  // No language says which word a NaN becomes.
  if (values.some((value) => Number.isNaN(value))) return undefined;
  if (own) return own(values.map(Number));
  const tooLarge = layout.fields.some(
    (field, lane) => field.kind === 'float' && Math.abs(Number(values[lane])) > largestValue(field.float),
  );
  if (tooLarge && (edge === 'rejected' || edge === 'undefined')) return undefined;
  const word = encode(layout, values, rounding);
  if (!wraps) return word;
  return layout.fields.reduce((result, field, lane) => {
    const value = values[lane];
    return typeof value === 'bigint' && isPlainInteger(field) ? withFieldBits(field, result, value) : result;
  }, word);
}

function decoded(
  { layout, decode: own }: Coding,
  word: bigint,
  lane: number,
  type: ScalarType,
  edge: Edge,
): Scalar | undefined {
  const bits = BigInt.asUintN(layout.width, word);
  if (type.kind !== 'float') return fieldCode(layout.fields[lane], bits);
  const field = own || layout.step ? undefined : layout.fields.at(lane);
  const value = field ? decodeField(field, bits) : (own ? own(bits) : decode(layout, bits)).at(lane);
  return value === undefined || (edge === 'rejected' && !Number.isFinite(value))
    ? undefined
    : roundFloat(value, type);
}

export interface Operation extends Pick<Term, 'op' | 'type' | 'edge' | 'coding' | 'lane'> {
  readonly args: readonly Pick<Term, 'type'>[];
}

/** The value of an operation, given those of its operands. */
export function resultOf(
  { op, type, args, edge, coding, lane }: Operation,
  values: readonly (Scalar | undefined)[],
): Scalar | undefined {
  if (op === 'select')
    return values[0] === undefined
      ? Object.is(values[1], values[2])
        ? values[1]
        : undefined
      : values[values[0] ? 1 : 2];
  if (op === 'input' || op === 'constant' || values.includes(undefined)) return undefined;
  const known = values as readonly Scalar[];
  if (op === 'copy' || op === 'use') return known[0];
  if (op === 'decode')
    return typeof known[0] === 'bigint' ? decoded(coding!, known[0], lane!, type, edge) : undefined;
  if (op !== 'encode') return primitiveResult(op, known, args[0].type, type, edge);
  const word = encoded(coding!, known, edge);
  return word === undefined ? undefined : primitiveResult('convert', [word], BIGINT, type, 'wrap');
}

/** A number as a value of a type, wrapped or rounded to fit. */
export function asType(value: Scalar, type: ScalarType): Scalar | undefined {
  return primitiveResult('convert', [value], BIGINT, type, 'wrap');
}

/**
 * Runs the terms that a result depends on again. `given` cuts the graph: a term that it has a value for is a
 * free input, whatever it was made from.
 */
export function replayer(given: (term: Term) => Scalar | undefined): (term: Term) => Scalar | undefined {
  const values = new Map<Term, Scalar | undefined>();
  const operandsOf = (term: Term): readonly Term[] => (given(term) === undefined ? term.args : []);
  const compute = (term: Term): Scalar | undefined => {
    const set = given(term);
    if (set !== undefined) return asType(set, term.type);
    return term.args.length
      ? resultOf(
          term,
          term.args.map((arg) => values.get(arg)),
        )
      : term.value;
  };
  return (term) => bottomUp(values, term, operandsOf, compute);
}

/** One term's value when some others are set. */
export function replay(term: Term, inputs: ReadonlyMap<Term, Scalar>): Scalar | undefined {
  return replayer((each) => inputs.get(each))(term);
}

function whyUndefined({ op, args, type }: Term): string {
  const values = args.map(({ value }) => value);
  if (op === 'shiftLeft' || op === 'shiftRight')
    return `shifting the ${type.width}-bit value ${values[0]} by ${values[1]} has no defined result`;
  if ((op === 'divide' || op === 'remainder') && !values[1]) return 'dividing by zero has no defined result';
  if (op === 'convert' || op === 'encode')
    return `${values.join(', ')} does not fit the type that it is converted to`;
  if (op.startsWith('round')) return `the language does not say which way ${values[0]} is rounded`;
  return `this has no defined result for ${values.join(' and ')}`;
}

/** The first thing that keeps a term from having a value. */
export function whyUnknown(start: Term): Origin {
  let term = start;
  while (!term.origin && !isUndefined(term)) {
    const [test] = term.args;
    const taken =
      term.op === 'select' && test.value !== undefined ? term.args[test.value ? 1 : 2] : undefined;
    term = taken ?? term.args.find(({ value }) => value === undefined)!;
  }
  return term.origin ?? { reason: whyUndefined(term), site: term.site };
}
