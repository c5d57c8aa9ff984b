import type { Layout } from '../codec/layout';
import type { ScalarShape } from '../codec/record';
import type { Span } from '../syntax/language';

// A struct as its source declares it, before any rule has placed it. It holds no tree and no text, so a summary can keep it.

export interface DeclaredScalar {
  readonly kind: 'scalar';
  readonly scalar: ScalarShape['scalar'];
  readonly size: number;
  /** The rule decides its size: HLSL's `half` and minimum precisions, and C's `long`. A boolean's always does. */
  readonly varies?: 'half' | 'minimum' | 'long';
  readonly layout?: Layout;
}

/** A vector aligns as its lanes do, to a power of two, or to that and fills it too. */
export type VectorStyle = 'tight' | 'aligned' | 'padded';

/** What a library says of its vectors and matrices, whatever the rule. */
export interface LibraryStyle {
  /** GLM's aligned types need SIMD to be on, except under MSVC. */
  readonly style?: VectorStyle | 'paddedInMsvc';
  /** It starts on a multiple of this, and its size is rounded to one. */
  readonly boundary?: number;
  /** The name has no definition in sight, and libraries differ on it. */
  readonly assumed?: boolean;
}

export interface DeclaredVector extends LibraryStyle {
  readonly kind: 'vector';
  readonly element: DeclaredScalar;
  readonly length: number;
}

export interface DeclaredMatrix extends LibraryStyle {
  readonly kind: 'matrix';
  readonly element: DeclaredScalar;
  readonly columns: number;
  readonly rows: number;
  readonly rowMajor?: boolean;
}

export interface DeclaredArray {
  readonly kind: 'array';
  readonly element: DeclaredType;
  /** Absent for a run-time array. */
  readonly count?: number | Unknown;
}

export interface Unknown {
  readonly kind: 'unknown';
  /** A clause, such as "the type Light is not known". */
  readonly why: string;
  /** The source is wrong, where otherwise it only lacks something. */
  readonly invalid?: boolean;
  /** The `defines` or `includePaths` setting could settle it. */
  readonly configurable?: boolean;
}

export interface DeclaredMember {
  /** Empty for a base, an anonymous struct or an unnamed bit-field. */
  readonly name: string;
  readonly type: DeclaredType;
  readonly typeName: string;
  /** Its name and its whole declaration, if they are written in its struct's own text. */
  readonly span?: Span;
  /** The id of that text's file. */
  readonly file?: string;
  readonly declaration?: Span;
  /** `least` can only raise an alignment, and WGSL's `exact` replaces it. */
  readonly alignment?: { readonly least: number } | { readonly exact: number };
  readonly size?: number;
  readonly offset?: number;
  /** The width of a bit-field. */
  readonly bits?: number;
  readonly rowMajor?: boolean;
  /** It has a `packed` attribute of its own. */
  readonly packed?: boolean;
  /** A base class whose tail padding the Itanium ABI gives to later members. */
  readonly lendsTail?: boolean;
  /** From a `@bits` comment. */
  readonly layout?: Layout;
}

export interface DeclaredStruct {
  readonly kind: 'struct';
  /** Tells it from every other struct of the workspace, and survives edits. */
  readonly id: string;
  readonly file: string;
  readonly name: string;
  readonly form: 'struct' | 'union' | 'block';
  readonly members: readonly DeclaredMember[];
  readonly alignment?: number;
  /** The cap on its members' alignments. `packedByAttribute` says that `alignas` is free of it in every ABI. */
  readonly packing?: number;
  readonly packedByAttribute?: boolean;
  /** `packoffset` places its members in any order. */
  readonly unordered?: boolean;
  /** It holds a pointer, a container or the like, and so is not copied to a GPU. */
  readonly hostOnly?: boolean;
}

export type DeclaredType =
  DeclaredScalar | DeclaredVector | DeclaredMatrix | DeclaredArray | DeclaredStruct | Unknown;

export function unknown(why: string, more?: Pick<Unknown, 'invalid' | 'configurable'>): Unknown {
  return { kind: 'unknown', why, ...more };
}

export function withoutArrays(type: DeclaredType): Exclude<DeclaredType, DeclaredArray> {
  return type.kind === 'array' ? withoutArrays(type.element) : type;
}

/** The structs that a type is or holds, at any depth. */
export function structsWithin(type: DeclaredType): DeclaredStruct[] {
  const found = new Set([withoutArrays(type)]);
  for (const each of found)
    if (each.kind === 'struct') for (const member of each.members) found.add(withoutArrays(member.type));
  return [...found].filter((each) => each.kind === 'struct');
}

/** The types of a struct's members at any depth, without their arrays. */
export function typesWithin(struct: DeclaredStruct): Exclude<DeclaredType, DeclaredArray>[] {
  return structsWithin(struct).flatMap(({ members }) => members.map(({ type }) => withoutArrays(type)));
}

export function variationOf(type: DeclaredType): DeclaredScalar['varies'] {
  return type.kind === 'scalar' ? type.varies : 'element' in type ? variationOf(type.element) : undefined;
}

/** Its members by name, with those of its bases and anonymous structs. */
export function namedMembers({ members }: DeclaredStruct): DeclaredMember[] {
  return members.flatMap((member) =>
    member.name ? [member] : member.type.kind === 'struct' ? namedMembers(member.type) : [],
  );
}
