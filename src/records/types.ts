import { fullName, isTypeLike, isTypeNode, lookUp, templateArgument } from '../program/cfamily/lookup';
import type { Entity, Scope, Struct } from '../program/cfamily/scope';
import { isContainer } from '../program/cfamily/shapes';
import { isScalar, type Type } from '../program/types';
import type { Expression, Name, TypeNode } from '../syntax/cfamily/tree';
import { namedTypeOf } from '../syntax/cfamily/types';
import { textOf } from '../syntax/source';
import {
  unknown,
  type DeclaredScalar,
  type DeclaredStruct,
  type DeclaredType,
  type Unknown,
} from './declared';
import { declaredScalar, libraryNamed, undeclaredType, type Libraries } from './hostTypes';

// From a type as it is written to what it holds. Lowering forgets what only layout needs, such as `half` or a
// library's alignment, so names are followed here.

export interface TypeContext {
  readonly libraries: Libraries;
  struct(struct: Struct): DeclaredStruct | Unknown;
}

export const ADDRESS: DeclaredScalar = { kind: 'scalar', scalar: 'uint', size: 8 };

const RESOURCE =
  /^(?:RW|RasterizerOrdered|Append|Consume|Feedback|)(?:Texture(?:\dD|Cube)\w*|Sampler(?:\dD|Cube|State|Comparison)\w*|(?:Structured|ByteAddress|Constant|Texture|)Buffer)$|^(?:ParameterBlock|RaytracingAccelerationStructure)$/;

/** HLSL and Slang bind these apart from the bytes of the struct that holds them. */
export function isResource({ rules }: Scope, node: TypeNode): boolean {
  while (node.kind === 'arrayType') node = node.element;
  return rules.likeHlsl && node.kind === 'namedType' && RESOURCE.test(node.name.name);
}

export function asTypeNode(node: TypeNode | Expression): TypeNode | undefined {
  return isTypeNode(node) ? node : node.kind === 'name' ? namedTypeOf(node) : undefined;
}

function written(node: TypeNode | Expression): string {
  return textOf(node.site.expansion ?? node.site).replace(/\s+/g, ' ');
}

function countOf(scope: Scope, node: TypeNode | Expression): number | Unknown {
  const count =
    node.kind === 'namedType' ? scope.count(node.name) : isTypeNode(node) ? undefined : scope.count(node);
  if (count === undefined) return unknown(`the length ${written(node)} is not known`, { configurable: true });
  // C code has long written a flexible array with the length 0.
  const valid = count > 0 || (count === 0 && scope.rules.likeC);
  return valid ? count : unknown(`an array can't have ${count} elements`, { invalid: true });
}

function variation(scope: Scope, name: string): DeclaredScalar['varies'] {
  const { language, abi } = scope.rules;
  if (language === 'cpp')
    return !abi && /^(?!.*(?:long long|double)).*\blong\b/.test(name) ? 'long' : undefined;
  if (language !== 'hlsl') return undefined;
  return /^min\d\d/.test(name) ? 'minimum' : /^(?:half|fixed|real)/.test(name) ? 'half' : undefined;
}

function fromLowered(
  context: TypeContext,
  scope: Scope,
  type: Type,
  element?: DeclaredScalar,
): DeclaredType | undefined {
  if (isScalar(type)) return type.abstract ? undefined : (element ?? declaredScalar(type));
  const { likeHlsl } = scope.rules;
  switch (type.kind) {
    case 'vector':
      return {
        kind: 'vector',
        element: element ?? declaredScalar(type.element),
        length: type.length,
        ...('packed' in type && { style: 'tight' }),
      };
    case 'matrix': {
      const [parts, lanes] = [type.length, type.element.length];
      const [columns, rows] = likeHlsl ? [lanes, parts] : [parts, lanes];
      return { kind: 'matrix', element: element ?? declaredScalar(type.element.element), columns, rows };
    }
    case 'array': {
      const inner = type.length && fromLowered(context, scope, type.element);
      return inner ? { kind: 'array', element: inner, count: type.length } : undefined;
    }
    case 'pointer':
      return ADDRESS;
    case 'struct': {
      const struct = scope.lowering.structs.get(type);
      // A block is a type only as a buffer reference.
      return struct && (struct.node.keyword === 'block' ? ADDRESS : context.struct(struct));
    }
    case 'unknown':
      return undefined;
  }
}

function builtInType(context: TypeContext, scope: Scope, name: Name): DeclaredType | undefined {
  const { language, likeHlsl } = scope.rules;
  const [first, second] = name.templateArguments ?? [];
  const inner = first && asTypeNode(first);
  if (inner && /^(?:array|Array)$/.test(name.name))
    return {
      kind: 'array',
      element: declaredType(context, scope, inner),
      count: second && countOf(scope, second),
    };
  if (inner && /^(?:[aA]tomic|_Atomic)$/.test(name.name)) return declaredType(context, scope, inner);
  if (/^(?:Ptr|BufferPointer)$/.test(name.name) && likeHlsl) return ADDRESS;
  if (name.name === 'long double' || name.name === 'span') return undefined;
  const guessed = language === 'cpp' && !first ? undeclaredType(name, context.libraries) : undefined;
  if (guessed) return guessed;
  const bare = likeHlsl && !first && { matrix: 'float4x4', vector: 'float4' }[name.name];
  const spelt = bare || (language === 'metal' ? name.name.replace(/^(?:matrix|atomic)_/, '') : name.name);
  const type = scope.type(namedTypeOf({ ...name, name: spelt }));
  if (isContainer(type)) return undefined;
  const argument = inner && !isScalar(type) ? declaredType(context, scope, inner) : undefined;
  const plain = fromLowered(context, scope, type, argument?.kind === 'scalar' ? argument : undefined);
  const varies = variation(scope, name.name);
  if (!varies || !plain || plain.kind === 'array') return plain;
  if (plain.kind === 'scalar') return { ...plain, varies };
  return 'element' in plain ? { ...plain, element: { ...plain.element, varies } } : plain;
}

/** GLM's `vec<3, float>` and `mat<4, 3, float>`. */
function glmTemplate(
  context: TypeContext,
  scope: Scope,
  { name, templateArguments = [] }: Name,
): DeclaredType | undefined {
  const args = templateArguments
    .slice(0, name === 'mat' ? 3 : 2)
    .map((node) => templateArgument(scope, node));
  const last = args.pop();
  const [first, second] = args.map((each) => (each.kind === 'variable' ? Number(each.known) : NaN));
  const shaped = libraryNamed(
    name === 'mat' ? `mat${first}x${second}` : `${name}${first}`,
    'glm',
    context.libraries,
  );
  const plain = templateArguments.length === args.length + 1;
  return plain &&
    last?.kind === 'type' &&
    isScalar(last.type) &&
    (shaped?.kind === 'vector' || shaped?.kind === 'matrix')
    ? { ...shaped, element: declaredScalar(last.type) }
    : undefined;
}

/** Tells two readings of one name apart. Structs are told by their ids. */
export function signatureOf(type: DeclaredType): string {
  return JSON.stringify(type, (_, value: Partial<DeclaredStruct>) =>
    value?.kind === 'struct' ? value.id : value,
  );
}

function meantType(context: TypeContext, scope: Scope, name: Name, entity: Entity): DeclaredType | undefined {
  const alias = entity.kind === 'template' ? entity.alias : undefined;
  const home = alias?.scope.namespaces.at(0) ?? '';
  const known = scope.rules.likeC && home ? libraryNamed(name.name, home, context.libraries) : undefined;
  if (known) return known;
  if (!alias || alias.node.template) {
    const type = entity.kind === 'type' ? entity.type : scope.type(namedTypeOf(name));
    return fromLowered(context, scope, type);
  }
  // `typedef struct S S;` names the struct again.
  const { type: target } = alias.node;
  if (target.kind === 'namedType' && fullName(target.name) === name.name)
    return fromLowered(context, scope, scope.type(namedTypeOf(name)));
  const type = declaredType(context, alias.scope, target);
  const order = /\b(row|column)_major\b/.exec(textOf(alias.node.site))?.[1];
  return order && type.kind === 'matrix' ? { ...type, rowMajor: order === 'row' } : type;
}

function namedDeclaredType(context: TypeContext, scope: Scope, name: Name): DeclaredType | undefined {
  const namespace = name.qualifiers.at(-1)?.name ?? '';
  if (scope.rules.likeC) {
    const known =
      namespace === 'glm' && name.templateArguments
        ? glmTemplate(context, scope, name)
        : libraryNamed(name.name, namespace, context.libraries);
    if (known) return known;
  }
  const meanings = lookUp(scope, name, isTypeLike);
  if (!meanings.length) return builtInType(context, scope, name);
  const [type, ...others] = meanings.map(({ entity }) => meantType(context, scope, name, entity));
  if (!type || others.every((other) => other && signatureOf(other) === signatureOf(type))) return type;
  return unknown(`${name.name} has several definitions`, { configurable: true });
}

export function declaredType(context: TypeContext, scope: Scope, node: TypeNode): DeclaredType {
  if (node.kind === 'pointerType' || node.kind === 'referenceType') return ADDRESS;
  const type = scope.lowering.deeper((): DeclaredType | undefined => {
    if (node.kind === 'namedType') return namedDeclaredType(context, scope, node.name);
    if (node.kind !== 'arrayType') return fromLowered(context, scope, scope.type(node));
    const count = node.length && countOf(scope, node.length);
    return { kind: 'array', element: declaredType(context, scope, node.element), count: count || undefined };
  });
  return type ?? unknown(`the type ${typeNameOf(node)} is not known`, { configurable: true });
}

/** As the source spells it, with the lengths of its arrays. */
export function typeNameOf(node: TypeNode, type?: DeclaredType): string {
  let lengths = '';
  for (; node.kind === 'arrayType'; node = node.element) {
    const count = type?.kind === 'array' ? type.count : undefined;
    lengths += `[${typeof count === 'number' ? count : node.length ? written(node.length) : ''}]`;
    type = type?.kind === 'array' ? type.element : undefined;
  }
  if (node.kind === 'inlineType') return `${node.declaration.name?.name ?? node.declaration.kind}${lengths}`;
  if (node.kind === 'pointerType' || node.kind === 'referenceType')
    return `${typeNameOf(node.target)}*${lengths}`;
  const isPlain = node.kind === 'namedType' && (!node.name.templateArguments || node.site.expansion);
  return `${node.kind === 'namedType' && isPlain ? fullName(node.name) : written(node)}${lengths}`;
}
