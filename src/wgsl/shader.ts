import type { Layout } from '../codec/layout';
import { printCount } from '../codec/print';
import { generate, type Generated } from '../codegen/generate';
import { kindName } from '../codegen/signature';
import {
  isScalar,
  partType,
  type ArrayType,
  type MatrixType,
  type VectorType,
  type StructType,
  type Type,
} from '../program/types';
import type { ScalarType } from '../syntax/scalarType';
import { braced, Untranslatable } from './code';
import { HELPERS } from './helpers';
import { memberNames, Names } from './names';

/** WGSL promises no room for a variable of more than 8,192 bytes. */
export const LONGEST_ARRAY = 2048;

/** Narrow integers and halves are held in 32 bits, and a 64-bit integer as two words. */
export function scalarName(type: ScalarType): string {
  if (type.kind === 'bool') return 'bool';
  if (type.kind === 'int') return isWide(type) ? 'vec2u' : type.signed ? 'i32' : 'u32';
  if (type.width === 64 && !type.abstract) throw new Untranslatable('WGSL has no 64-bit float');
  return 'f32';
}

export function isWide(type: Type): boolean {
  return type.kind === 'int' && type.width === 64 && !type.abstract;
}

/** Whether WGSL has a vector or a matrix for a type. The others are held as arrays. */
export function isBuiltIn(type: Type): boolean {
  if (type.kind !== 'vector' && type.kind !== 'matrix') return false;
  if (type.length < 2 || type.length > 4) return false;
  return type.kind === 'vector'
    ? !isWide(type.element)
    : isBuiltIn(type.element) && type.element.element.kind === 'float';
}

/** A union is held as its words. */
export function wordsInUnion({ name, size }: StructType): number {
  if (!size) throw new Untranslatable(`the size of ${name || 'a union'} is not known`);
  return Math.ceil(size / 4);
}

interface Struct {
  readonly name: string;
  /** A member that WGSL can't hold has no name. It matters only to code that uses it. */
  readonly members: readonly (string | undefined)[];
}

/** The declarations of one shader, each printed when it is first needed. */
export class Shader {
  readonly names = new Names();
  /** Types, constants and variables; the source's functions; and ours. */
  readonly globals: string[] = [];
  readonly functions: string[] = [];
  private readonly support = new Map<string, string>();
  private readonly structs = new Map<StructType, Struct>();
  private readonly bufferLengths = new Map<Type, number>();
  private readonly formats = new Map<string, Generated>();

  lengthOf(type: ArrayType | MatrixType | VectorType): number | undefined {
    return this.bufferLengths.get(type) ?? type.length;
  }

  /** Makes each buffer on the way to a scalar long enough to hold it. `cutsLong` takes a long array for a buffer. */
  makeRoom(whole: Type, keys: readonly number[], cutsLong: boolean): void {
    keys.reduce((type, key) => {
      if (type.kind === 'array' && (!type.length || (cutsLong && type.length > LONGEST_ARRAY)))
        this.bufferLengths.set(type, Math.max(this.bufferLengths.get(type) ?? 0, key + 1));
      return partType(type, key);
    }, whole);
  }

  typeName(type: Type): string {
    if (isScalar(type)) return scalarName(type);
    if (type.kind === 'pointer') throw new Untranslatable('WGSL cannot keep a pointer in memory');
    if (type.kind === 'unknown') throw new Untranslatable('a type is not known');
    if (type.kind === 'struct')
      return type.union ? `array<u32, ${wordsInUnion(type)}>` : this.struct(type).name;
    const element = this.typeName(type.element);
    if (isBuiltIn(type) && type.kind === 'matrix') return `mat${type.length}x${type.element.length}f`;
    if (isBuiltIn(type)) return `vec${type.length}${element === 'bool' ? '<bool>' : element[0]}`;
    const length = this.lengthOf(type);
    if (!length) throw new Untranslatable('the length of an array is not known');
    if (length > LONGEST_ARRAY)
      throw new Untranslatable(`it needs more than ${printCount(LONGEST_ARRAY)} elements of an array`);
    return `array<${element}, ${length}>`;
  }

  canHold(type: Type): boolean {
    try {
      return Boolean(this.typeName(type));
    } catch (error) {
      if (error instanceof Untranslatable) return false;
      throw error;
    }
  }

  struct(type: StructType): Struct {
    let struct = this.structs.get(type);
    if (!struct) {
      const names = memberNames(type.members.map(({ name }) => name));
      const members = type.members.map((member, at) => (this.canHold(member.type) ? names[at] : undefined));
      this.structs.set(type, (struct = { name: this.names.global(type.name, 'Struct'), members }));
      const lines = members.flatMap((name, at) =>
        name ? `${name}: ${this.typeName(type.members[at].type)},` : [],
      );
      this.globals.push(braced(`struct ${struct.name}`, lines.length ? lines : ['unused: u32,']).join('\n'));
    }
    return struct;
  }

  /** Declares one of `HELPERS`, with those that it uses. */
  helper(name: string): string {
    if (!this.support.has(name)) {
      const declaration = HELPERS.get(name)!;
      this.support.set(name, declaration);
      for (const [word] of declaration.matchAll(/\w+/g)) if (HELPERS.has(word)) this.helper(word);
    }
    return name;
  }

  uses(helper: string): boolean {
    return this.support.has(helper);
  }

  /** Declares the functions that pack and unpack one field, or a shared exponent. They leave no choice of rounding. */
  format(layout: Layout): Generated {
    const name = `${layout.step ?? kindName(layout.fields[0])} format`;
    if (!this.formats.has(name)) {
      const generated = generate(layout, 'wgsl', { name, spelledOut: true });
      this.formats.set(name, generated);
      this.support.set(name, generated.code.trimEnd());
    }
    return this.formats.get(name)!;
  }

  text(): string {
    return `${[...this.globals, ...this.functions, ...this.support.values()].join('\n\n')}\n`;
  }
}
