import { BOOL, I32, intType, U32, U64, type ScalarType } from '../../../syntax/scalarType';
import { implicitAt } from '../../../syntax/source';
import type { Edge, Expression, Primitive, Statement } from '../../operations';
import { scalarOf } from '../../types';
import { assign } from '../assignments';
import { choose, keep, load, primitive, sequence, supplied, unknownValue } from '../build';
import { concrete, convert, convertLanes } from '../conversions';
import { operate } from '../edges';
import { guessWord } from '../operands';
import { withScalar } from '../shapes';
import { lanes, type Builtin, type Lanes, type Row, type Use } from './builtin';

/** A built-in whose first `count` arguments are integers of one type, which is `forced` if that is given. */
function words(
  count: number,
  make: (use: Lanes, rest: readonly Expression[]) => Expression,
  forced?: ScalarType,
): Builtin {
  return (use) => {
    const { scope } = use;
    const own = use.args.slice(0, count);
    const given = own.map((each) =>
      forced
        ? convert(scope, each, forced)
        : guessWord(scope, each, own.find(({ type }) => scalarOf(type))?.type),
    );
    const typed = given.every(({ type }) => scalarOf(type)?.abstract)
      ? given.map((each) => concrete(scope, each))
      : given;
    // What is inserted takes the type of the word.
    const args = scope.rules.checksConstants
      ? typed
      : typed.map((each) => convert(scope, each, typed[0].type));
    const rest = use.args.slice(count).map((each) => guessWord(scope, each));
    const integers = [...args, ...rest].every(({ type }) => scalarOf(type)?.kind === 'int');
    return integers ? lanes('number', (wide) => make(wide, rest))({ ...use, args }) : undefined;
  };
}

/** A step whose result has the operands' shape. */
function wrapping(
  { type, inner }: Lanes,
  name: Primitive,
  operands: readonly Expression[],
  edge: Edge = 'wrap',
): Expression {
  return primitive(name, edge, operands, type, inner);
}

/** `result` is the type of the count, where that is not the word's own. */
function counting(
  name: Primitive,
  result?: (use: Use) => ScalarType | undefined,
  forced?: ScalarType,
): Builtin {
  return words(
    1,
    (use) => primitive(name, 'wrap', use.args, withScalar(use.type, result?.(use) ?? use.scalar), use.site),
    forced,
  );
}

const signedCount = (): ScalarType => I32;
const countInCpp = ({ scope }: Use): ScalarType | undefined =>
  scope.rules.language === 'cpp' ? I32 : undefined;

function bitRange(name: 'extract' | 'insert'): Builtin {
  return words(name === 'insert' ? 2 : 1, ({ scope, args, type, site }, rest) => {
    const positions = rest.map((each) =>
      scalarOf(each.type)!.abstract ? convertLanes(scope, each, U32) : each,
    );
    return operate(scope, name, [...args, ...positions], type, site);
  });
}

/** GCC's `clz` and `ctz` have no result for 0. */
function countOfNonZero(name: Primitive, type: ScalarType): Builtin {
  return words(
    1,
    (use) => {
      const steps: Statement[] = [];
      const value = load(keep(use.args[0], steps));
      const nonZero = primitive('notEqual', 'wrap', [value, supplied(0, type, use.inner)], BOOL, use.inner);
      const undefinedCount = unknownValue(`${use.name} has no result for 0`, [], I32, use.site);
      return sequence(
        steps,
        choose(nonZero, primitive(name, 'wrap', [value], I32, use.site), undefinedCount, use.inner),
      );
    },
    type,
  );
}

function rotation(first: Primitive, second: Primitive, forced?: ScalarType): Builtin {
  return words(
    1,
    (use, [amount]) => {
      const { scope, inner } = use;
      const steps: Statement[] = [];
      const unsigned = { ...use, type: withScalar(use.type, intType(use.scalar.width, false)) };
      const [value, count] = [use.args[0], amount].map((each) =>
        load(keep(convert(scope, each, unsigned.type), steps)),
      );
      const halves = [
        wrapping(unsigned, first, [value, count]),
        wrapping(unsigned, second, [value, wrapping(unsigned, 'negate', [count])]),
      ];
      return sequence(
        steps,
        convertLanes(scope, primitive('or', 'wrap', halves, unsigned.type, inner), use.scalar, use.site),
      );
    },
    forced,
  );
}

function byteSwap(forced?: ScalarType): Builtin {
  return words(
    1,
    (use) => {
      const { scalar, inner, site } = use;
      const steps: Statement[] = [];
      const value = load(keep(use.args[0], steps));
      const at = (number: number): Expression => supplied(number, scalar, inner);
      const bytes = Array.from({ length: scalar.width / 8 }, (_, index) => {
        const byte = wrapping(use, 'and', [
          wrapping(use, 'shiftRight', [value, at(8 * index)]),
          at(scalar.width > 8 || !scalar.signed ? 255 : -1),
        ]);
        return wrapping(use, 'shiftLeft', [byte, at(scalar.width - 8 - 8 * index)]);
      });
      return sequence(steps, { ...bytes.reduce((word, byte) => wrapping(use, 'or', [word, byte])), site });
    },
    forced,
  );
}

function bitWidth(use: Lanes): Expression {
  const highest = primitive('highestBit', 'wrap', use.args, I32, use.inner);
  return primitive('add', 'wrap', [highest, supplied(1, I32, use.inner)], I32, use.site);
}

/** The operation in twice the width, as its low and high halves. */
function inHalves(use: Lanes, name: Primitive, steps: Statement[]): [Expression, Expression] {
  const { scope, scalar, inner } = use;
  const type = withScalar(use.type, intType(2 * scalar.width, scalar.signed));
  const whole = load(
    keep(
      primitive(
        name,
        'wrap',
        use.args.map((each) => convert(scope, each, type)),
        type,
        inner,
      ),
      steps,
    ),
  );
  const high = primitive('shiftRight', 'wrap', [whole, supplied(scalar.width, I32, inner)], type, inner);
  return [convertLanes(scope, whole, scalar), convertLanes(scope, high, scalar)];
}

/** GLSL's functions that give a carry, a borrow or a product's halves through `out` arguments. */
function extended(name: Primitive): Builtin {
  return (given) =>
    words(2, (use) => {
      const steps: Statement[] = [];
      const [low, high] = inHalves(use, name, steps);
      const flag = wrapping(use, 'and', [high, supplied(1, use.scalar, use.inner)]);
      const results = name === 'multiply' ? [high, low] : [flag];
      given.args
        .slice(2)
        .forEach((target, at) => steps.push(assign(use.scope, target, results[at], implicitAt(target.site))));
      return sequence(steps, { ...low, site: use.site });
    })({ ...given, args: given.args.slice(0, 2) });
}

function highProduct(use: Lanes): Expression {
  const steps: Statement[] = [];
  const [, high] = inHalves(use, 'multiply', steps);
  return use.scalar.width > 32
    ? unknownValue(`${use.name} is not run on 64 bits`, use.args, use.type, use.site)
    : sequence(steps, high);
}

export const BITS: readonly Row[] = [
  ['bitfieldExtract extractBits extract_bits BitFieldExtract', 3, bitRange('extract')],
  ['bitfieldInsert insertBits insert_bits', 4, bitRange('insert')],
  ['bitCount', 1, counting('countOnes', signedCount)],
  ['countOneBits popcount', 1, counting('countOnes', countInCpp)],
  ['countbits', 1, counting('countOnes', () => U32)],
  ['__builtin_popcount __popcnt __popc', 1, counting('countOnes', signedCount, U32)],
  ['__builtin_popcountll __builtin_popcountl __popcnt64', 1, counting('countOnes', signedCount, U64)],
  ['bitfieldReverse reverseBits reversebits reverse_bits', 1, counting('reverseBits')],
  ['findLSB', 1, counting('lowestBit', signedCount)],
  ['findMSB', 1, counting('highestBit', signedCount)],
  ['firstTrailingBit', 1, counting('lowestBit')],
  ['firstLeadingBit', 1, counting('highestBit')],
  ['firstbitlow', 1, counting('lowestBit', ({ args }) => intType(32, scalarOf(args[0].type)!.signed))],
  ['firstbithigh', 1, counting('highestBit', ({ args }) => intType(32, scalarOf(args[0].type)!.signed))],
  ['countLeadingZeros clz countl_zero', 1, counting('leadingZeros', countInCpp)],
  ['countTrailingZeros ctz countr_zero', 1, counting('trailingZeros', countInCpp)],
  ['__builtin_clz', 1, countOfNonZero('leadingZeros', U32)],
  ['__builtin_clzll __builtin_clzl', 1, countOfNonZero('leadingZeros', U64)],
  ['__builtin_ctz', 1, countOfNonZero('trailingZeros', U32)],
  ['__builtin_ctzll __builtin_ctzl', 1, countOfNonZero('trailingZeros', U64)],
  ['bit_width', 1, words(1, bitWidth)],
  ['rotl', 2, rotation('shiftLeft', 'shiftRight')],
  ['rotr', 2, rotation('shiftRight', 'shiftLeft')],
  ['_rotl', 2, rotation('shiftLeft', 'shiftRight', U32)],
  ['_rotr', 2, rotation('shiftRight', 'shiftLeft', U32)],
  ['byteswap', 1, byteSwap()],
  ['__builtin_bswap16 _byteswap_ushort', 1, byteSwap(intType(16, false))],
  ['__builtin_bswap32 _byteswap_ulong', 1, byteSwap(U32)],
  ['__builtin_bswap64 _byteswap_uint64', 1, byteSwap(U64)],
  ['uaddCarry', 3, extended('add')],
  ['usubBorrow', 3, extended('subtract')],
  ['umulExtended imulExtended', 4, extended('multiply')],
  ['mulhi', 2, words(2, highProduct)],
];

export const METAL_BITS: readonly Row[] = [['rotate', 2, rotation('shiftLeft', 'shiftRight')]];
