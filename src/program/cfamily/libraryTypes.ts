import type { Expression, Name, TypeNode } from '../../syntax/cfamily/tree';
import { BOOL, DOUBLE, FLOAT, HALF, intType, U32, type ScalarType } from '../../syntax/scalarType';
import type { Site } from '../../syntax/source';
import { namedType } from '../../syntax/typeNames';
import { isScalar, sameType, scalarOf, UNKNOWN, vectorOf, type Type } from '../types';
import { templateArgument } from './lookup';
import type { Rules } from './rules';
import type { Scope } from './scope';
import {
  lanesOf,
  matrixOf,
  pointerTo,
  STREAM,
  withScalar,
  type Container,
  type PackedVector,
  type Tuple,
} from './shapes';

// The types that languages and their standard libraries provide.

const KEYWORDS = /^(?:(?:unsigned|signed|short|long|int|char)(?: |$))+$/;
const MATRIX = /^(d|f|f16|f32|f64|)mat([234])(?:x([234]))?([fh]?)$/;
const NUMBERED_MATRIX = /^(\w+?)([1-4])x([1-4])$/;
const WRAPPER = /^(?:atomic|_Atomic|ConstantBuffer|ParameterBlock)$/;
const BUFFER = /^(RW|RasterizerOrdered|Append|Consume|)(Structured|ByteAddress|)Buffer$/;
const HLSL_TEXTURE = /^(RW|RasterizerOrdered|)(?:Texture|Sampler)(?:\dD|Cube)\w*$/;
const GLSL_TEXTURE = /^([iu]?)(sampler|texture|image|subpassInput)(?:\dD|Cube|Buffer|MS|$)\w*$/;
const TEMPLATE_TEXTURE = /^(?:texture_?(?!depth)(storage_)?(?:multisampled_)?(?:\dd|cube|buffer)\w*)$/;
const STREAMS = /^(?:i|o|io|)(?:f|string|)stream$/;

function keywordType(words: string, abi: Rules['abi']): ScalarType {
  const isWide = abi === 'msvc' ? /long.*long/.test(words) : words.includes('long');
  const width = words.includes('char') ? 8 : words.includes('short') ? 16 : isWide ? 64 : 32;
  return intType(width, !words.includes('unsigned'));
}

function scalarOrVector(name: string, { language, abi }: Rules): Type | undefined {
  if (name === '_Bool') return BOOL;
  if (KEYWORDS.test(name)) return keywordType(name, abi);
  const found = namedType(name) ?? (/[a-z]1$/.test(name) ? namedType(name.slice(0, -1)) : undefined);
  if (!found) return undefined;
  // HLSL's `half` has 32 bits unless the compiler is told otherwise.
  const scalar = language === 'hlsl' && name.startsWith('half') ? FLOAT : found.scalar;
  const packed: PackedVector = { ...vectorOf(scalar, found.size), packed: true };
  return name.startsWith('packed_') ? packed : lanesOf(scalar, found.size);
}

function matrixType(name: string, rules: Rules): Type | undefined {
  const [, prefix, columns, rows = columns, suffix] = MATRIX.exec(name) ?? [];
  if (columns) {
    const scalar = /d|64/.test(prefix) ? DOUBLE : prefix === 'f16' || suffix === 'h' ? HALF : FLOAT;
    return matrixOf(scalar, Number(columns), Number(rows));
  }
  // C++ libraries with these names differ on whether rows or columns come first.
  const [, element, parts, lanes] = (rules.language !== 'cpp' && NUMBERED_MATRIX.exec(name)) || [];
  const scalar = element ? scalarOrVector(element, rules) : undefined;
  return scalar && isScalar(scalar) ? matrixOf(scalar, Number(parts), Number(lanes)) : undefined;
}

function container(
  kind: Container['container'],
  element: Type,
  writable: boolean = false,
  length?: number,
): Container {
  return { kind: 'array', container: kind, element, writable, length };
}

function writtenName(node: TypeNode | Expression | undefined): string {
  return node?.kind === 'namedType' ? node.name.name : node?.kind === 'name' ? node.name : '';
}

/** The types and the counts among a name's template arguments, each in order. */
function argumentsOf(scope: Scope, name: Name): { types: Type[]; counts: (number | undefined)[] } {
  const args = name.templateArguments?.map((node) => templateArgument(scope, node)) ?? [];
  return {
    types: args.flatMap((each) => (each.kind === 'type' ? [each.type] : [])),
    counts: args.flatMap((each) =>
      each.kind === 'type' ? [] : [each.known === undefined ? undefined : Number(each.known)],
    ),
  };
}

function resourceType(scope: Scope, name: Name): Type | undefined {
  const first = (fallback: Type): Type => argumentsOf(scope, name).types.at(0) ?? fallback;
  const [, access, form] = BUFFER.exec(name.name) ?? [];
  if (form === 'ByteAddress') return container('bytes', U32, access !== '');
  if (form !== undefined && name.templateArguments) return container('buffer', first(UNKNOWN), access !== '');
  const hlsl = HLSL_TEXTURE.exec(name.name);
  if (hlsl) return container('texture', first(vectorOf(FLOAT, 4)), hlsl[1] !== '');
  const templated = TEMPLATE_TEXTURE.exec(name.name);
  if (templated) {
    const [format, mode] = [0, 1].map((index) => writtenName(name.templateArguments?.[index]));
    const stored = /[us]int$/.test(format)
      ? intType(format.includes('64') ? 64 : 32, format.endsWith('sint'))
      : FLOAT;
    const scalar = templated[1] ? stored : scalarOf(first(UNKNOWN));
    return container('texture', scalar ? vectorOf(scalar, 4) : UNKNOWN, mode.includes('write'));
  }
  const [, sign, kind] = (scope.rules.language === 'glsl' && GLSL_TEXTURE.exec(name.name)) || [];
  if (!kind) return undefined;
  const texel = name.name.endsWith('Shadow')
    ? UNKNOWN
    : vectorOf(sign ? intType(32, sign === 'i') : FLOAT, 4);
  return container('texture', texel, kind === 'image');
}

/** Each is made once, as structs are compared by identity. */
export function tupleOf(
  { lowering }: Scope,
  name: 'pair' | 'tuple' | 'tie',
  types: readonly Type[],
  site: Site,
): Tuple {
  const earlier = lowering.tuples.find(
    (each) =>
      each.name === name &&
      each.members.length === types.length &&
      each.members.every(({ type }, at) => sameType(type, types[at])),
  );
  if (earlier) return earlier;
  const members = types.map((type, at) => ({
    name: name === 'pair' ? ['first', 'second'][at] : `_${at}`,
    type,
    site,
  }));
  lowering.tuples.push({ kind: 'struct', name, union: false, members, tied: name === 'tie' });
  return lowering.tuples.at(-1)!;
}

function genericType(scope: Scope, name: Name): Type | undefined {
  if (name.name === 'ptr') {
    const target = name.templateArguments?.[1] && templateArgument(scope, name.templateArguments[1]);
    return pointerTo(target?.kind === 'type' ? target.type : UNKNOWN);
  }
  const { types, counts } = argumentsOf(scope, name);
  const [element = UNKNOWN] = types;
  const [length, lanes] = counts;
  if (WRAPPER.test(name.name)) return element;
  if (/^(?:pair|[tT]uple)$/.test(name.name)) {
    const plain = !counts.length && !name.templateArguments!.some(({ kind }) => kind === 'referenceType');
    return plain ? tupleOf(scope, name.name === 'pair' ? 'pair' : 'tuple', types, name.site) : undefined;
  }
  if (name.name === 'span') return pointerTo(element);
  if (/^(?:array|Array|binding_array)$/.test(name.name)) return container('array', element, false, length);
  if (/^(?:vector|initializer_list)$/.test(name.name) && scope.rules.language === 'cpp' && !counts.length) {
    return container('list', element);
  }
  const plain = scalarOrVector(name.name, scope.rules) ?? matrixType(name.name, scope.rules);
  if (!isScalar(element)) return undefined;
  if (plain) return withScalar(plain, element);
  if (!length || length > 4) return undefined;
  if (name.name === 'vector' || name.name === 'vec') return lanesOf(element, length);
  return /^mat(?:rix)?$/.test(name.name) && lanes && lanes <= 4
    ? matrixOf(element, length, lanes)
    : undefined;
}

export function libraryType(scope: Scope, name: Name): Type | undefined {
  const { rules } = scope;
  const plain = name.name.replace(/^(?:simd|vector|highp|mediump|lowp)_/, '');
  if (plain === 'byte' && name.qualifiers.length) return intType(8, false);
  if (rules.language === 'cpp' && STREAMS.test(plain)) return STREAM;
  const resource = rules.language === 'cpp' ? undefined : resourceType(scope, name);
  if (resource) return resource;
  return name.templateArguments
    ? genericType(scope, name)
    : (scalarOrVector(plain, rules) ?? matrixType(plain, rules));
}

/** Whether a name is that of a WGSL type whose numbers take their type from the constructor's arguments. */
export function infersElement({ language }: Rules, { name, templateArguments }: Name): boolean {
  return language === 'wgsl' && !templateArguments && /^(?:vec[234]|mat[234]x[234]|array)$/.test(name);
}
