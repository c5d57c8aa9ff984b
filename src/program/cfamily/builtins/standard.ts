import { I32, intType, U32, U64, type ScalarType } from '../../../syntax/scalarType';
import { implicitAt, type Site } from '../../../syntax/source';
import type { Expression, Statement } from '../../operations';
import { isScalar, partCount, UNKNOWN } from '../../types';
import { dereference } from '../access';
import { assign, increment } from '../assignments';
import { construct, keep, load, opaque, placeOf, sequence, store, supplied, zero } from '../build';
import { convert, decayed, partAt, truth } from '../conversions';
import { mayHaveEffects, withoutMacros } from '../inspect';
import { tupleOf } from '../libraryTypes';
import { templateArguments } from '../lookup';
import { binary } from '../operators';
import { measure } from '../placement';
import { addressOf, lvalueOf, settled } from '../places';
import { isTuple, pointerTo } from '../shapes';
import { typeArgument, type Builtin, type Row, type Use } from './builtin';
import { firstAddress, pastEnd, pointerArgument, swap } from './memory';

// C++'s tuples and algorithms. Their names are common ones, so a function of the code's own always comes first.

function makeTuple(name: 'pair' | 'tuple' | 'tie'): Builtin {
  return ({ scope, args, written, site }) => {
    if (written?.templateArguments) return undefined;
    const parts = args.map((each) => (name === 'tie' ? addressOf(each) : scope.copy(decayed(scope, each))));
    return construct(
      parts,
      tupleOf(
        scope,
        name,
        parts.map(({ type }) => type),
        site,
      ),
      site,
    );
  };
}

function getPart({ scope, written, args: [whole], site }: Use): Expression | undefined {
  const index = written && templateArguments(scope, written).at(0);
  const at = index?.kind === 'variable' ? Number(index.known) : NaN;
  const indexed = isTuple(whole.type) ? !whole.type.tied : whole.type.kind === 'array';
  return indexed && at < (partCount(whole.type) ?? 0)
    ? load({ ...partAt(placeOf(whole), at), site })
    : undefined;
}

function exchange({ scope, args: [target, value], site }: Use): Expression | undefined {
  const found = isScalar(target.type) ? lvalueOf(target) : undefined;
  if (!found) return undefined;
  const steps: Statement[] = [];
  const place = load(settled(found, steps, true));
  const [next, earlier] = [value, place].map((each) => load(keep(each, steps)));
  return sequence([...steps, assign(scope, place, next, implicitAt(site))], earlier);
}

/** The variables of an algorithm's loop, which start as its arguments. */
interface Walk {
  readonly use: Use;
  readonly site: Site;
  readonly values: readonly Expression[];
  /** What one of them points to, and the step that moves it. */
  at(index: number): Expression;
  move(index: number, operator?: string): Expression;
}

/** `pointers` says which arguments must be pointers to numbers. `last` is the one that it gives back. */
function algorithm(
  pointers: readonly number[],
  last: number,
  round: (walk: Walk) => [test: Expression, ...body: Statement[]],
): Builtin {
  return (use) => {
    const { scope } = use;
    const site = implicitAt(use.site);
    const given = use.args.map((each) => decayed(scope, each));
    if (!pointers.every((at) => given[at].type.kind === 'pointer' && isScalar(given[at].type.target)))
      return undefined;
    const steps: Statement[] = [];
    const values = given.map((each) => load(keep(each, steps)));
    const [test, ...body] = round({
      use,
      site,
      values,
      at: (index) => dereference(scope, values[index], site),
      move: (index, operator = '++') => increment(scope, operator, values[index], site, false, false),
    });
    steps.push({
      op: 'loop',
      label: Symbol(),
      test: truth(scope, test),
      testsLast: false,
      body,
      step: [],
      site,
    });
    return sequence(steps, values[last]);
  };
}

function less({ use, values, site }: Walk, first: number, second: number): Expression {
  return binary(use.scope, '<', values[first], values[second], site);
}

function positive({ use, values, site }: Walk, count: number): Expression {
  return binary(use.scope, '>', values[count], supplied(0, I32, site), site);
}

function put({ use, site }: Walk, target: Expression, value: Expression): Expression {
  return assign(use.scope, target, value, site);
}

const fill = algorithm([0, 1], 1, (walk) => [
  less(walk, 0, 1),
  put(walk, walk.at(0), walk.values[2]),
  walk.move(0),
]);
const fillCount = algorithm([0], 0, (walk) => [
  positive(walk, 1),
  put(walk, walk.at(0), walk.values[2]),
  walk.move(0),
  walk.move(1, '--'),
]);
const copy = algorithm([0, 1, 2], 2, (walk) => [
  less(walk, 0, 1),
  put(walk, walk.at(2), walk.at(0)),
  walk.move(0),
  walk.move(2),
]);
const copyCount = algorithm([0, 2], 2, (walk) => [
  positive(walk, 1),
  put(walk, walk.at(2), walk.at(0)),
  walk.move(0),
  walk.move(2),
  walk.move(1, '--'),
]);
const reverse = algorithm([0, 1], 0, (walk) => [
  less(walk, 0, 1),
  walk.move(1, '--'),
  swap({ ...walk.use, args: [walk.at(0), walk.at(1)], site: walk.site })!,
  walk.move(0),
]);

function fillArray(use: Use): Expression | undefined {
  const [array, value] = use.args;
  const [first, end] =
    array.type.kind === 'array' && !mayHaveEffects(array) ? [firstAddress(array), pastEnd(use)] : [];
  return first && end && fill({ ...use, args: [first, end, value] });
}

/** The most bytes that `memset` is followed for, one at a time. */
const LONGEST_SET = 64;

function setFewBytes(use: Use): Expression | undefined {
  const {
    scope,
    args: [target, value, count],
  } = use;
  const size = scope.lowering.host.fold(count);
  if (size === undefined || size > LONGEST_SET || decayed(scope, target).type.kind !== 'pointer')
    return undefined;
  const bytes = convert(scope, target, pointerTo(intType(8, false)));
  const filled = fillCount({ ...use, args: [bytes, count, value] });
  return filled && sequence([filled], zero(UNKNOWN, use.site));
}

export function setBytes(use: Use): Expression {
  const { scope, name, args, site } = use;
  const { fold } = scope.lowering.host;
  const given = withoutMacros(args[0]);
  const whole =
    given.op === 'address' ? given.place : given.type.kind === 'array' ? lvalueOf(given) : undefined;
  const size = whole && measure(scope, whole.type)?.size;
  if (whole && size && fold(args[1]) === 0n && fold(args[2]) === BigInt(size))
    return store(whole, zero(whole.type, site), site);
  return (
    setFewBytes(use) ??
    opaque(
      `${name} is not run`,
      'operands',
      [pointerArgument(use, args[0]), args[1], args[2]],
      UNKNOWN,
      site,
      name,
    )
  );
}

/** `UINT64_C(1)` and its kin. */
function constantOf(type: ScalarType): Builtin {
  return ({ scope, args, site }) => convert(scope, args[0], type, site);
}

export const STANDARD: readonly Row[] = [
  ['make_pair', 2, makeTuple('pair')],
  ['make_tuple makeTuple', 'any', makeTuple('tuple')],
  ['tie', 'any', makeTuple('tie')],
  ['get', 1, getPart],
  ['exchange', 2, exchange],
  ['begin cbegin data', 1, ({ args }) => (args[0].type.kind === 'array' ? firstAddress(args[0]) : undefined)],
  ['end cend', 1, (use) => (use.args[0].type.kind === 'array' ? pastEnd(use) : undefined)],
  ['fill', 3, fill],
  ['fill_n', 3, fillCount],
  ['copy', 3, copy],
  ['copy_n', 3, copyCount],
  ['reverse', 2, reverse],
  ['to_integer', 1, (use) => convert(use.scope, use.args[0], typeArgument(use) ?? UNKNOWN, use.site)],
  ['__builtin_expect', 2, constantOf(intType(64, true))],
  ['UINT64_C UINTMAX_C', 1, constantOf(U64)],
  ['INT64_C INTMAX_C', 1, constantOf(intType(64, true))],
  ['UINT32_C', 1, constantOf(U32)],
  ['INT32_C INT16_C INT8_C UINT16_C UINT8_C', 1, constantOf(I32)],
];

export const STANDARD_METHODS: readonly Row[] = [['fill', 2, fillArray]];
