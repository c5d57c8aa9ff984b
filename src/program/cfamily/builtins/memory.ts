import { I32, U32, U64 } from '../../../syntax/scalarType';
import { implicitAt } from '../../../syntax/source';
import type { Expression, Statement } from '../../operations';
import { UNKNOWN, vectorOf } from '../../types';
import { dereference, lengthOf, subscript } from '../access';
import { assign } from '../assignments';
import { address, construct, keep, load, opaque, sequence, supplied, zero } from '../build';
import { convert, decayed, partAt, reusable } from '../conversions';
import { binary } from '../operators';
import { addressOf, lvalueOf, settled } from '../places';
import { isContainer, pointerTo } from '../shapes';
import { exposed } from '../userCalls';
import { typeArgument, type Builtin, type Row, type Use } from './builtin';

const ATOMIC =
  /^(?:atomic_?|Interlocked|imageAtomic)(?:fetch_)?(load|store|add|sub|and|or|xor|min|max|exchange|comp\w+?)(?:_explicit|F?\d\d)?$/i;
const ATOMIC_OPERATORS = new Map([
  ['and', '&'],
  ['or', '|'],
  ['xor', '^'],
]);

export function pointerArgument({ scope }: Use, value: Expression): Expression {
  const pointer = decayed(scope, value);
  return pointer.type.kind === 'pointer' ? pointer : convert(scope, pointer, pointerTo(UNKNOWN));
}

function copyBytes(use: Use): Expression {
  const { scope, name, args, site } = use;
  const operands = [
    pointerArgument(use, args[0]),
    pointerArgument(use, args[1]),
    convert(scope, args[2], U64),
  ];
  return { op: 'copyBytes', name, operands, type: UNKNOWN, site };
}

export function swap({ scope, args, site }: Use): Expression | undefined {
  const steps: Statement[] = [];
  const places = args.flatMap((each) => lvalueOf(each) ?? []);
  if (places.length < 2) return undefined;
  const [a, b] = places.map((place) => load(settled(place, steps, true)));
  const first = load(keep(scope.copy(a), steps));
  steps.push(assign(scope, a, b, implicitAt(site)), assign(scope, b, first, implicitAt(site)));
  return sequence(steps, zero(UNKNOWN, site));
}

export function isAtomic(name: string): boolean {
  return ATOMIC.test(name);
}

/** Other threads change the cell too, so the result and what it then holds are unknown. */
export function callAtomic(use: Use, byIndex: boolean = false): Expression | undefined {
  const { scope, name, site } = use;
  const verb = ATOMIC.exec(name)?.[1].toLowerCase();
  const [first] = use.args;
  if (!verb || !first) return undefined;
  const indexed = use.args.length > 2 && (byIndex || name.startsWith('image'));
  const byPointer = first.type.kind === 'pointer' || (first.type === UNKNOWN && !scope.rules.hiddenWrites);
  const inner = implicitAt(first.site);
  const target = indexed
    ? subscript(scope, first, use.args[1], inner)
    : byPointer
      ? dereference(scope, first, inner)
      : first;
  const rest = use.args.slice(indexed ? 2 : 1);
  if (verb === 'load') return target;
  if (verb === 'store' && rest.length) return assign(scope, target, rest[0], site);
  const steps: Statement[] = [];
  const found = lvalueOf(target);
  const cell = found ? load(settled(found, steps)) : target;
  const operator = ATOMIC_OPERATORS.get(verb);
  const masks = operator !== undefined && rest.length > 0;
  if (masks) steps.push(binary(scope, operator, cell, rest[0], site));
  // HLSL gives the earlier value through a last argument, and C++ rewrites the one that it compares with.
  const written = (at: number): boolean =>
    scope.rules.likeHlsl ? at > 0 && at === rest.length - 1 : at === 0 && verb.startsWith('compare_');
  const operands = rest.flatMap((each, at) => (masks && at === 0 ? [] : [exposed(scope, each, written(at))]));
  const type = /compare_?exchange/.test(verb) ? UNKNOWN : cell.type;
  return sequence(
    steps,
    opaque(
      'other threads may change an atomic',
      'operands',
      [addressOf(cell), ...operands],
      type,
      masks ? implicitAt(site) : site,
      name,
    ),
  );
}

export const MEMORY: readonly Row[] = [
  ['memcpy memmove __builtin_memcpy', 3, copyBytes],
  ['swap', 2, swap],
  ['move forward to_underlying NonUniformResourceIndex nonuniformEXT', 1, ({ args }) => args[0]],
  ['arrayLength', 1, ({ scope, args, site }) => lengthOf(dereference(scope, args[0], site), site)],
  ['size', 1, ({ args, site }) => (args[0].type.kind === 'array' ? lengthOf(args[0], site, U64) : undefined)],
  ['value_ptr', 1, ({ args }) => (args[0].type.kind === 'vector' ? firstAddress(args[0]) : undefined)],
];

export function firstAddress(value: Expression): Expression | undefined {
  const place = lvalueOf(value);
  return place && address(partAt(place, 0));
}

/** The words of `Load2` or `Store3`, which are elements at byte addresses four apart. */
function wordsAt({ scope, name, args: [buffer, offset], site }: Use, steps: Statement[]): Expression[] {
  const count = Number(/\d$/.exec(name)?.[0] ?? 1);
  const inner = implicitAt(site);
  const first = count > 1 ? load(reusable(convert(scope, offset, U32), steps)) : offset;
  return Array.from({ length: count }, (_, at) =>
    subscript(
      scope,
      buffer,
      at ? binary(scope, '+', first, supplied(4 * at, U32, inner), inner) : first,
      count > 1 ? inner : site,
    ),
  );
}

function holdsWords(use: Use): boolean {
  const { type } = use.args[0];
  return isContainer(type) && type.container === 'bytes' && (typeArgument(use) ?? U32) === U32;
}

const loadWords: Builtin = (use) => {
  const { scope, args, site } = use;
  const { type } = args[0];
  if (isContainer(type) && type.container === 'buffer') return subscript(scope, args[0], args[1], site);
  if (!holdsWords(use)) return undefined;
  const steps: Statement[] = [];
  const words = wordsAt(use, steps);
  return sequence(steps, words.length > 1 ? construct(words, vectorOf(U32, words.length), site) : words[0]);
};

const storeWords: Builtin = (use) => {
  const { scope, args, site } = use;
  // With no count in its name, `Store` takes a value of any type.
  if (
    !holdsWords(use) ||
    (use.name === 'Store' &&
      args[2].type.kind !== 'unknown' &&
      (args[2].type.kind !== 'int' || args[2].type.width !== 32))
  )
    return undefined;
  const steps: Statement[] = [];
  const words = wordsAt(use, steps);
  if (words.length === 1) return assign(scope, words[0], args[2], site);
  const value = keep(convert(scope, args[2], vectorOf(U32, words.length)), steps);
  words.forEach((word, at) => steps.push(assign(scope, word, load(partAt(value, at)), implicitAt(site))));
  return sequence(steps, zero(UNKNOWN, site));
};

function ofArray(make: Builtin): Builtin {
  return (use) => ('element' in use.args[0].type ? make(use) : undefined);
}

export function pastEnd({ scope, args: [array], site }: Use): Expression | undefined {
  const first = firstAddress(array);
  return first && binary(scope, '+', first, lengthOf(array, site), site);
}

export const MEMORY_METHODS: readonly Row[] = [
  ['Load Load2 Load3 Load4', 2, loadWords],
  ['Store Store2 Store3 Store4', 3, storeWords],
  ['length getCount', 1, ofArray(({ args, site }) => lengthOf(args[0], site, I32))],
  ['size', 1, ofArray(({ args, site }) => lengthOf(args[0], site, U64))],
  ['at', 2, ofArray(({ scope, args, site }) => subscript(scope, args[0], args[1], site))],
  [
    'data begin cbegin',
    1,
    ({ args }) =>
      args[0].type.kind === 'pointer'
        ? args[0]
        : 'element' in args[0].type
          ? firstAddress(args[0])
          : undefined,
  ],
  ['end cend', 1, ofArray(pastEnd)],
  ['front', 1, ofArray(({ scope, args, site }) => subscript(scope, args[0], supplied(0, I32, site), site))],
  [
    'back',
    1,
    ofArray(({ scope, args: [array], site }) =>
      subscript(
        scope,
        array,
        binary(scope, '-', lengthOf(array, site), supplied(1, U32, site), implicitAt(site)),
        site,
      ),
    ),
  ],
];
