import type { Name } from '../../syntax/cfamily/tree';
import { BOOL, intType } from '../../syntax/scalarType';
import { isScalar, type Type } from '../types';
import type { Known } from './libraryValues';
import { isLibraryName, templateArguments, UNKNOWN_TYPE } from './lookup';
import type { Scope, TemplateArgument, TypeEntity } from './scope';
import { isSettled, sameArgument } from './templates';

// C++'s `<type_traits>`.

const TESTS = new Map<string, (type: Type) => boolean>([
  ['is_integral', ({ kind }) => kind === 'int' || kind === 'bool'],
  ['is_floating_point', ({ kind }) => kind === 'float'],
  ['is_arithmetic', isScalar],
  ['is_signed', (type) => isScalar(type) && type.signed],
  ['is_unsigned', (type) => isScalar(type) && !type.signed],
]);

/** Whether a type meets one of the standard concepts for numbers. */
export function conceptHolds(name: string, { type, enumerators }: TypeEntity): boolean | undefined {
  const [, sign, kind] = /^(?:((?:un)?signed)_)?(integral|floating_point)$/.exec(name) ?? [];
  if (!kind || type.kind === 'unknown') return undefined;
  return !enumerators && [kind, sign || kind].every((each) => TESTS.get(`is_${each}`)!(type));
}

/** The trait in `trait_t<…>` and `trait<…>::type`, or in the two like forms for a value. */
function traitIn(
  scope: Scope,
  name: Name,
  member: 'type' | 'value',
): [string, TemplateArgument[]] | undefined {
  const long = name.name === member;
  const trait = long ? name.qualifiers.at(-1) : name;
  const qualifiers = name.qualifiers.slice(0, long ? -1 : undefined);
  if (!trait?.templateArguments || !isLibraryName({ ...trait, qualifiers })) return undefined;
  if (!long && !trait.name.endsWith(`_${member[0]}`)) return undefined;
  return [long ? trait.name : trait.name.slice(0, -2), templateArguments(scope, trait)];
}

export function traitValue(scope: Scope, name: Name): Known | undefined {
  const [trait, args] = traitIn(scope, name, 'value') ?? [''];
  const first = args?.at(0);
  if (first?.kind !== 'type' || !args!.every(isSettled)) return undefined;
  const isEnum = first.enumerators !== undefined;
  const test = TESTS.get(trait);
  const holds =
    trait === 'is_same'
      ? sameArgument(first, args![1])
      : trait === 'is_enum'
        ? isEnum
        : test && !isEnum && test(first.type);
  return holds === undefined ? undefined : { value: BigInt(holds), type: BOOL };
}

export function transformedType(scope: Scope, name: Name): TypeEntity | undefined {
  const [trait, args] = traitIn(scope, name, 'type') ?? ['', []];
  const typeAt = (index: number): TypeEntity => {
    const argument = args.at(index);
    return argument?.kind === 'type' ? argument : UNKNOWN_TYPE;
  };
  const { type, storedAs } = typeAt(0);
  const test = args.at(0);
  const known = test?.kind === 'variable' ? test.known : undefined;
  switch (trait) {
    case 'conditional':
      return known === undefined ? UNKNOWN_TYPE : typeAt(known ? 1 : 2);
    case 'enable_if':
      return typeAt(1);
    case 'make_signed':
    case 'make_unsigned':
      return type.kind === 'int'
        ? { kind: 'type', type: intType(type.width, trait === 'make_signed') }
        : UNKNOWN_TYPE;
    case 'underlying_type':
      return { kind: 'type', type: storedAs ?? type };
    default:
      return /^(?:remove_(?:cv|cvref|const|reference)|type_identity)$/.test(trait) ||
        (trait === 'decay' && type.kind !== 'array')
        ? typeAt(0)
        : undefined;
  }
}
