import { ANY, intType } from '../../syntax/scalarType';
import type { Expression, StructNode, TypeName } from '../../syntax/tree';
import { namedType, type NumericType } from '../../syntax/typeNames';
import { lanesOf, sizeOf, vectorOf } from '../values/parts';
import { unknown, type Lanes, type Scalar, type Value } from '../values/value';
import { noteCellStore } from './cells';
import { convert } from './convert';
import type { Evaluation } from './evaluation';
import { noteSiblings } from './slices';

export type ResolvedType = NumericType | StructNode | { readonly element: TypeName } | undefined;

const WRAPPER = /^(?:atomic|ConstantBuffer)$/;
const CONTAINER = /^(?:array|vector|span|(?:RW)?(?:Structured)?Buffer|RWTexture\dD)$/;

export function resolveType(run: Evaluation, type: TypeName | undefined, depth: number = 0): ResolvedType {
  if (!type?.words.length || run.language === 'script' || depth > 8) return undefined;
  const { words, array } = type;
  if (array) return { element: { words, array: false } };
  const numeric = namedType(words);
  if (numeric) return numeric;
  const inner = words[0] === 'ptr' ? 2 : 1;
  if (CONTAINER.test(words[0])) return { element: { words: words.slice(1), array: false } };
  if (inner === 2 || WRAPPER.test(words[0]))
    return resolveType(run, { words: words.slice(inner), array: false }, depth + 1);
  const declared = run.scope.findType(words[0]) ?? run.module.globals.type(words[0]);
  return !declared || 'kind' in declared ? declared : resolveType(run, declared, depth + 1);
}

export function isNumeric(type: ResolvedType): type is NumericType {
  return type !== undefined && 'scalar' in type;
}

/** A value of which only the declared type is known. Structs and arrays are looked into when needed. */
export function unknownOf(type: TypeName | undefined, node: Expression, run: Evaluation): Scalar {
  const numeric = type && !type.array && run.language !== 'script' ? namedType(type.words) : undefined;
  // In C a plain `char` is text, as in a four-character code, and need not be signed.
  if (numeric && run.language === 'cpp' && type?.words[0] === 'char') return unknown(intType(8, false), node);
  if (numeric) return unknown(numeric.scalar, node, numeric.size);
  const aliased =
    type && !type.array && /_t$|^[a-z]/.test(type.words[0] ?? '') ? resolveType(run, type) : undefined;
  if (isNumeric(aliased)) return unknown(aliased.scalar, node, aliased.size);
  return type ? unknown(ANY, node).with({ shape: type }) : unknown(ANY, node);
}

export function fieldsOf(struct: StructNode): { name: string; type: TypeName | undefined }[] {
  return struct.body.flatMap((statement) =>
    statement.kind === 'declare'
      ? statement.declarators
          .filter(({ binding }) => binding !== 'constant')
          .map(({ name, type }) => ({ name: name.name, type }))
      : [],
  );
}

export function structOf(
  run: Evaluation,
  struct: StructNode,
  items: readonly Value[],
  node: Expression,
): Lanes {
  const fields = fieldsOf(struct).slice(0, items.length);
  const values = fields.map(({ type }, index) => coerce(run, items[index], type, node));
  fields.forEach(({ name }, index) =>
    noteCellStore(run, `struct ${struct.name?.name}.${name}`, values[index]),
  );
  return noteSiblings(run, { kind: 'lanes', items: values, keys: fields.map(({ name }) => name) }, node);
}

/** A constructor such as `vec4(rgb, 1.0)`, or a conversion of one value. */
export function construct(
  run: Evaluation,
  { scalar, size }: NumericType,
  args: readonly Value[],
  node: Expression,
): Value {
  const [first] = args;
  if (args.length === 0) return unknown(scalar, node, size);
  if (args.length === 1 && first.kind === 'scalar' && first.size === size)
    return convert(run, first, scalar, node);
  if (size === 1) {
    const whole = first.kind === 'scalar' && first.size === 0;
    const value = convert(run, whole ? first : lanesOf(first, 1, node)[0], scalar, node);
    return value.size === 1 ? value : Object.assign(value.copy(), { size: 1 });
  }
  const sizes = args.map(sizeOf);
  const unsized = sizes.filter((each) => each === 0).length;
  const missing = size - sizes.reduce((sum, each) => sum + each, 0);
  if (unsized > 1 && missing !== unsized) return unknown(scalar, node, size);
  const lanes = args.flatMap((argument, index) => {
    const count = args.length === 1 ? size : sizes[index] || missing / unsized;
    return count === 1 && argument.kind === 'scalar'
      ? [argument]
      : lanesOf(argument, Math.min(count, 4), node);
  });
  if (lanes.length < size) return unknown(scalar, node, size);
  const items = lanes.slice(0, size).map((lane) => convert(run, lane, scalar, node));
  const repeated = args.length === 1 && first.kind === 'scalar' && first.size === 0 ? first : undefined;
  return noteSiblings(
    run,
    { ...vectorOf(items), repeated, doubt: first.kind === 'lanes' ? first.doubt : undefined },
    node,
  );
}

/** The implicit conversion on storing a value in a place of a declared type. */
export function coerce(
  run: Evaluation,
  value: Value,
  typeName: TypeName | undefined,
  node: Expression,
): Value {
  if (!typeName || (value.kind !== 'scalar' && value.kind !== 'lanes')) return value;
  if (value.kind === 'scalar' && value.traits.shape) return value;
  const type = resolveType(run, typeName);
  if (isNumeric(type)) {
    if (value.kind === 'lanes' && value.keys) return value;
    if (value.kind === 'scalar' && value.size === 0)
      return Object.assign(convert(run, value, type.scalar, node).copy(), { size: type.size });
    const same =
      value.kind === 'lanes' &&
      value.vector &&
      value.items.length === type.size &&
      value.items.every((item) => item.kind === 'scalar' && item.type === type.scalar);
    return same
      ? value
      : construct(run, type, value.kind === 'lanes' && !value.vector ? value.items : [value], node);
  }
  if (
    value.kind === 'scalar' &&
    !type &&
    value.type.kind === 'int' &&
    !value.type.abstract &&
    run.language !== 'script' &&
    typeName.words[0] !== 'auto'
  )
    return value.copy().with({ retyped: true });
  if (value.kind === 'scalar')
    return type && value.type === ANY ? value.copy().with({ shape: typeName }) : value;
  if (!type || value.keys) return value;
  if ('element' in type)
    return {
      ...value,
      vector: false,
      items: value.items.map((item) => coerce(run, item, type.element, node)),
    };
  return structOf(run, type, value.items, node);
}
