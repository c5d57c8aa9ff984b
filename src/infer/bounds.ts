import { rangeBits } from '../codec/bits';
import { codeRange, codeValue, codingOf } from '../codec/integers';
import type { Field } from '../codec/layout';
import { bottomUp, type Term } from '../run/terms';
import { anyOfType, atMost, exactly, knownBitsOf, wrapped, type KnownBits } from './knownBits';
import { intersection, rangeOf, rangeOfType, type Range } from './ranges';

/** What holds of a term on every input. */
export interface Bounds extends Range {
  /** For an integer. */
  readonly bits?: KnownBits;
}

function rangeOfField(field: Field | undefined): Range | undefined {
  if (!field || field.kind === 'float') return undefined;
  const ends = Object.values(codeRange(field)).map((code) => codeValue(codingOf(field), Number(code)));
  return { min: Math.min(...ends), max: Math.max(...ends) };
}

/** Each domain tells the other what it knows. */
function combined(range: Range, bits: KnownBits): Bounds {
  if (bits.zeros < 0n) range = intersection(range, { min: Number(bits.ones), max: Number(~bits.zeros) });
  return {
    ...range,
    bits: range.min >= 0 && range.max < 2 ** 53 ? atMost(bits, BigInt(Math.floor(range.max))) : bits,
  };
}

/** A lane that is given 0 leaves its bits clear. */
function encodedBits({ coding, args, type }: Term): KnownBits {
  const { fields, step } = coding!.layout;
  const used = fields.reduce(
    (all, field, lane) => (!step && args[lane].value === 0 ? all : all | rangeBits(field)),
    0n,
  );
  return wrapped({ zeros: ~used, ones: 0n }, type);
}

const FRACTION = 0x7fffffn;

/** The word that was made a float, and is now made a word again. */
function wordBehind({ op, coding, args, type }: Term): Term | undefined {
  const float = op === 'encode' && coding!.layout.id === 'float32' ? args[0].plain : undefined;
  return float?.op === 'decode' && float.coding!.layout.id === 'float32' && float.args[0].type === type
    ? float.args[0]
    : undefined;
}

function compute(term: Term, operands: readonly Bounds[]): Bounds {
  const { op, type, value, label, coding, lane } = term;
  const integer = type.kind !== 'float';
  if (value !== undefined && !Number.isNaN(value))
    return {
      min: Number(value),
      max: Number(value),
      bits: typeof value === 'bigint' ? exactly(value) : undefined,
    };
  if (op === 'copy' || op === 'use')
    return label?.bounds
      ? intersection(operands[0], { min: label.bounds[0], max: label.bounds[1] })
      : operands[0];
  // With no fraction it is no NaN, which is all that could change on the way through a float.
  if (wordBehind(term) && !(~operands[0].bits!.zeros & FRACTION)) return operands[0];
  if (op === 'encode') return combined(rangeOfType(type), encodedBits(term));
  if (op === 'input' || op === 'constant' || op === 'decode') {
    const field =
      op === 'decode' && !coding!.layout.step && !coding!.decode ? coding!.layout.fields[lane!] : undefined;
    const range = rangeOfField(field) ?? rangeOfType(type);
    return integer ? combined(range, anyOfType(type)) : range;
  }
  const range = rangeOf(op, operands, type);
  return integer
    ? combined(
        range,
        knownBitsOf(
          op,
          operands.map(({ bits }) => bits),
          type,
        ),
      )
    : range;
}

/** Gives the bounds of terms, and remembers them. */
export function boundsFinder(): (term: Term) => Bounds {
  const known = new Map<Term, Bounds>();
  const operandsOf = (term: Term): readonly Term[] => {
    const word = wordBehind(term);
    return term.value === undefined || Number.isNaN(term.value) ? (word ? [word] : term.args) : [];
  };
  return (root) =>
    bottomUp(known, root, operandsOf, (term) =>
      compute(
        term,
        operandsOf(term).map((arg) => known.get(arg)!),
      ),
    );
}
