import { FLOAT, I32, intType, U32, U64, type ScalarType } from '../../../syntax/scalarType';
import { implicitAt } from '../../../syntax/source';
import type { Expression, Primitive, Statement } from '../../operations';
import { UNKNOWN, vectorOf } from '../../types';
import { assign } from '../assignments';
import { choose, construct, keep, load, placeOf, primitive, sequence, supplied, zero } from '../build';
import { convert, convertLanes, partAt, swizzleAt } from '../conversions';
import { binary } from '../operators';
import { matrixOf } from '../shapes';
import { filled, lanes, step, type Builtin, type Lanes, type Make, type Row, type Use } from './builtin';

// Built-ins that are a few steps of other ones.

/** Each argument is evaluated once, however often `make` uses it. */
function composed(kind: Parameters<typeof lanes>[0], make: Make): Builtin {
  return lanes(kind, (use) => {
    const steps: Statement[] = [];
    const made = make({ ...use, args: use.args.map((each) => load(keep(each, steps))) });
    return made && sequence(steps, made);
  });
}

/** A function of one integer, which is first converted to `forced` if that is given. */
function ofWord(make: (use: Lanes, word: Expression) => Expression, forced?: ScalarType): Builtin {
  const builtin = composed('number', (use) => (use.type.kind === 'int' ? make(use, use.args[0]) : undefined));
  return (use) => builtin(forced ? { ...use, args: [convert(use.scope, use.args[0], forced)] } : use);
}

function counted({ inner }: Lanes, name: Primitive, word: Expression): Expression {
  return primitive(name, 'wrap', [word], I32, inner);
}

function apply({ scope, inner }: Lanes, left: Expression, operator: string, right: number): Expression {
  return binary(scope, operator, left, supplied(right, I32, inner), inner);
}

function power(use: Lanes, exponent: Expression): Expression {
  return primitive('shiftLeft', 'undefined', [filled(use, 1), exponent], use.type, use.inner);
}

function bitFloor(use: Lanes, word: Expression): Expression {
  return choose(apply(use, word, '==', 0), word, power(use, counted(use, 'highestBit', word)), use.inner);
}

function bitCeiling(use: Lanes, word: Expression): Expression {
  const below = counted(use, 'highestBit', step(use, 'subtract', [word, filled(use, 1)]));
  return choose(apply(use, word, '<=', 1), filled(use, 1), power(use, apply(use, below, '+', 1)), use.inner);
}

function median(use: Lanes): Expression {
  const [a, b, c] = use.args;
  return step(
    use,
    'max',
    [step(use, 'min', [a, b]), step(use, 'min', [step(use, 'max', [a, b]), c])],
    use.site,
  );
}

/** The result is unsigned, and so never overflows. */
function difference(use: Lanes): Expression | undefined {
  if (use.scalar.kind !== 'int') return undefined;
  const ends = (['max', 'min'] as const).map((name) => step(use, name, use.args));
  return convertLanes(
    use.scope,
    primitive('subtract', 'wrap', ends, use.type, use.inner),
    intType(use.scalar.width, false),
    use.site,
  );
}

/** HLSL gives both through arguments. Metal returns the sine. */
function sineAndCosine(use: Use): Expression | undefined {
  const { scope, site } = use;
  const [angle, ...targets] = use.args;
  if (!targets.length || targets.length > 2 || targets.some(({ type }) => type.kind === 'pointer'))
    return undefined;
  return composed('float', (given) => {
    const results = (['sin', 'cos'] as const).map((name) => step(given, name, given.args));
    const stores = targets.map((target, at) =>
      assign(scope, target, results[at + 2 - targets.length], given.inner),
    );
    return sequence(stores, targets.length === 1 ? results[0] : zero(UNKNOWN, site));
  })({ ...use, args: [angle] });
}

/** The scale is the one that Direct3D's compilers use. */
function colourToBytes({ scope, args, site }: Use): Expression {
  const inner = implicitAt(site);
  const swapped = load(swizzleAt(placeOf(convert(scope, args[0], vectorOf(FLOAT, 4))), [2, 1, 0, 3], inner));
  return convertLanes(
    scope,
    binary(scope, '*', swapped, supplied(Math.fround(255.001953), FLOAT, inner), inner),
    I32,
    site,
  );
}

function outerProduct({ scope, args, site }: Use): Expression | undefined {
  const [{ type: column }, { type: row }] = args;
  if (column.kind !== 'vector' || row.kind !== 'vector' || column.element !== row.element) return undefined;
  const steps: Statement[] = [];
  const [left, right] = args.map((each) => keep(each, steps));
  const columns = Array.from({ length: row.length }, (_, at) =>
    binary(scope, '*', load(left), load(partAt(right, at)), implicitAt(site)),
  );
  return sequence(steps, construct(columns, matrixOf(column.element, row.length, column.length), site));
}

/** HLSL's sum of the products of two words' bytes, and of a third word. */
function dotOfBytes(type: ScalarType): Builtin {
  return ({ scope, args, site }) => {
    const inner = implicitAt(site);
    const steps: Statement[] = [];
    const [a, b, sum] = args.map((each) => load(keep(convert(scope, each, type), steps)));
    const byte = (word: Expression, offset: number): Expression =>
      primitive(
        'extract',
        'wrap',
        [word, supplied(offset, I32, inner), supplied(8, I32, inner)],
        type,
        inner,
      );
    const products = [0, 8, 16, 24].map((offset) =>
      binary(scope, '*', byte(a, offset), byte(b, offset), inner),
    );
    return sequence(
      steps,
      products.reduce((total, each) => binary(scope, '+', total, each, inner), sum),
    );
  };
}

const firstSet = (use: Lanes, word: Expression): Expression =>
  apply(use, counted(use, 'lowestBit', word), '+', 1);
const parity = (use: Lanes, word: Expression): Expression =>
  apply(use, counted(use, 'countOnes', word), '&', 1);

export const RARE: readonly Row[] = [
  ['bit_floor', 1, ofWord(bitFloor)],
  ['bit_ceil', 1, ofWord(bitCeiling)],
  ['has_single_bit', 1, ofWord((use, word) => apply(use, counted(use, 'countOnes', word), '==', 1))],
  ['countl_one', 1, ofWord((use, word) => counted(use, 'leadingZeros', step(use, 'not', [word])))],
  ['countr_one', 1, ofWord((use, word) => counted(use, 'trailingZeros', step(use, 'not', [word])))],
  ['__builtin_ffs', 1, ofWord(firstSet, U32)],
  ['__builtin_ffsll', 1, ofWord(firstSet, U64)],
  ['__builtin_parity', 1, ofWord(parity, U32)],
  ['__builtin_parityll', 1, ofWord(parity, U64)],
  ['median3', 3, composed('number', median)],
  ['absdiff', 2, composed('number', difference)],
  ['sincos', 'any', sineAndCosine],
  ['D3DCOLORtoUBYTE4', 1, colourToBytes],
  ['outerProduct', 2, outerProduct],
  ['dot4add_u8packed', 3, dotOfBytes(U32)],
  ['dot4add_i8packed', 3, dotOfBytes(I32)],
];
