import { format, type FormatId } from '../codec/catalogue';
import type { Name } from '../syntax/cfamily/tree';
import type { ScalarType } from '../syntax/scalarType';
import { namedType } from '../syntax/typeNames';
import type { DeclaredMatrix, DeclaredScalar, DeclaredType, LibraryStyle } from './declared';

// The types of the maths and graphics libraries that C and C++ code fills buffers with.

export function declaredScalar({ kind, width, signed }: ScalarType): DeclaredScalar {
  return { kind: 'scalar', scalar: kind === 'int' ? (signed ? 'sint' : 'uint') : kind, size: width / 8 };
}

function scalarNamed(name: string): DeclaredScalar | undefined {
  const found = namedType(name);
  return found?.size === 1 ? declaredScalar(found.scalar) : undefined;
}

function vector(
  element: DeclaredScalar | undefined,
  length: number,
  style: LibraryStyle,
): DeclaredType | undefined {
  return element && (length === 1 ? element : { kind: 'vector', element, length, ...style });
}

function matrix(
  element: DeclaredScalar | undefined,
  columns: number,
  rows: number,
  style: LibraryStyle & Pick<DeclaredMatrix, 'rowMajor'>,
): DeclaredType | undefined {
  return element && { kind: 'matrix', element, columns, rows, rowMajor: false, ...style };
}

const SCALARS: Readonly<Record<string, string>> = {
  __int8: 'char',
  __int16: 'short',
  __int32: 'int',
  __int64: 'long',
  BOOL: 'int',
  LONG: 'int',
  ULONG: 'uint',
  SHORT: 'short',
  USHORT: 'ushort',
  HALF: 'half',
  __fp16: 'half',
  GLhalf: 'half',
  GLboolean: 'uchar',
  GLsizei: 'int',
  GLint64: 'long',
  VkBool32: 'uint',
  Bool32: 'uint',
  VkDeviceAddress: 'ulong',
  DeviceAddress: 'ulong',
  DeviceSize: 'ulong',
  D3D12_GPU_VIRTUAL_ADDRESS: 'ulong',
};

const PACKED_VECTORS: Readonly<Record<string, FormatId>> = {
  XMHALF2: 'half2x16',
  XMUBYTEN4: 'unorm4x8',
  XMBYTEN4: 'snorm4x8',
  XMUBYTE4: 'uint4x8',
  XMBYTE4: 'sint4x8',
  XMUSHORTN2: 'unorm2x16',
  XMSHORTN2: 'snorm2x16',
};

function directXType(name: string): DeclaredType | undefined {
  if (Object.hasOwn(PACKED_VECTORS, name))
    return { ...scalarNamed('uint')!, layout: format(PACKED_VECTORS[name]) };
  const spelt = name
    .replace(/^(?:XMVECTOR(?:F32)?|__m128)$/, 'XMFLOAT4A')
    .replace(/^(?:XMVECTORI32|__m128i)$/, 'XMINT4A')
    .replace(/^XMVECTORU32$/, 'XMUINT4A')
    .replace(/^XMMATRIX$/, 'XMFLOAT4X4A');
  const [, kind, first, second, aligned] = /^XM(FLOAT|INT|UINT)([234])(?:X([34]))?(A?)$/.exec(spelt) ?? [];
  if (!kind) return undefined;
  const style = { style: 'tight', boundary: aligned ? 16 : 1 } as const;
  const element = scalarNamed(kind);
  return second
    ? matrix(element, +second, +first, { ...style, rowMajor: true })
    : vector(element, +first, style);
}

const GLM =
  /^(aligned_|packed_|)(?:(?:high|medium|low)p_)?(|[bdfiu]|[fiu](?:8|16|32|64))(?:vec([1-4])|mat([234])(?:x([234]))?|(quat))$/;
const GLM_ELEMENTS: Readonly<Record<string, string>> = {
  '': 'float',
  b: 'bool',
  d: 'double',
  f: 'float',
  i: 'int',
  u: 'uint',
};

function glmType(name: string, usual: LibraryStyle['style']): DeclaredType | undefined {
  const [matched, qualifier, prefix, length, columns, rows = columns] = GLM.exec(name) ?? [];
  if (!matched) return undefined;
  const element = scalarNamed(GLM_ELEMENTS[prefix] ?? prefix);
  const style = { style: qualifier === 'aligned_' ? 'padded' : qualifier ? 'tight' : usual } as const;
  return columns ? matrix(element, +columns, +rows, style) : vector(element, length ? +length : 4, style);
}

/** `float3` and `float4x3`, as Apple's simd and its imitators name them. */
function numberedType(name: string, style: LibraryStyle): DeclaredType | undefined {
  const [, element, first, second] = /^([a-z]+)([1-4]|8|16)(?:x([234]))?$/.exec(name) ?? [];
  if (!element) return undefined;
  const scalar = scalarNamed(element);
  return second ? matrix(scalar, +first, +second, style) : vector(scalar, +first, style);
}

function simdType(name: string): DeclaredType | undefined {
  if (name.startsWith('packed_')) return numberedType(name.slice(7), { style: 'tight' });
  return numberedType(name.replace(/^quatf$/, 'float4').replace(/^quatd$/, 'double4'), { style: 'padded' });
}

/** What a file's macros and includes say of the libraries. */
export interface Libraries {
  readonly glm: LibraryStyle['style'];
  /** Whose a `float3` with no prefix is. */
  readonly bare?: 'simd' | 'cuda';
}

/** A type whose name, or whose namespace, says which library it is from. It needs no definition. */
export function libraryNamed(name: string, namespace: string, { glm }: Libraries): DeclaredType | undefined {
  if (namespace === 'glm') return glmType(name, glm) ?? scalarNamed(name.replace(/^float(32|64)$/, 'f$1'));
  if (namespace === 'simd') return simdType(name);
  if (/^MTLPackedFloat3$/.test(name)) return simdType('packed_float3');
  const [, simd] = /^(?:simd|vector|matrix)_(\w+)$/.exec(name) ?? [];
  return simd ? simdType(simd) : directXType(name);
}

/** What a name with no definition in sight most likely is. */
export function undeclaredType(
  { name, qualifiers }: Name,
  { glm, bare }: Libraries,
): DeclaredType | undefined {
  if (Object.hasOwn(SCALARS, name)) return scalarNamed(SCALARS[name]);
  if (qualifiers.length || namedType(name)?.size === 1) return undefined;
  if (bare === 'simd') return simdType(name);
  const style = bare === 'cuda' && !name.endsWith('3') ? 'padded' : 'tight';
  return glmType(name, glm) ?? numberedType(name, { style, assumed: !bare });
}
