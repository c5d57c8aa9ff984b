import { encodeFloat, F32 } from '../codec/floats';
import { hex, shortest } from '../codec/print';
import type { Scalar } from '../program/operations';
import { isScalar, partType, type Type } from '../program/types';
import { I32, U32, type ScalarType } from '../syntax/scalarType';
import { called, suffixed, Untranslatable, type Code } from './code';
import { isBuiltIn, isWide, scalarName, type Shader } from './shader';

/** A longer expression is named, which also keeps it within WGSL's limits on nesting. */
const LONGEST_EXPRESSION = 90;

/** Masks and large words read best in hex. */
function unsignedText(value: bigint): string {
  const isMask = value > 31n && (value & (value + 1n)) === 0n;
  return isMask || value > 0xffffn ? `0x${value.toString(16).toUpperCase()}u` : `${value}u`;
}

function floatText(value: number): string {
  // The shortest digits of the largest f32 lie beyond it, which WGSL rejects.
  const digits = Math.abs(value) > 3e38 ? String(value) : shortest(value);
  return /[.e]/.test(digits) ? digits : `${digits}.0`;
}

/** Writes the lines of one function, and the expressions that need no knowledge of the source. */
export class Writer {
  lines: string[] = [];
  private readonly locals = new Set<string>();

  constructor(readonly shader: Shader) {}

  name(text: string): string {
    return this.shader.names.local(text, this.locals);
  }

  add(lines: readonly string[]): void {
    for (const line of lines) this.lines.push(line);
  }

  /** Gives the lines that `write` writes, in place of adding them. */
  captured(write: () => void): string[] {
    const outer = this.lines;
    const lines = (this.lines = []);
    try {
      write();
      return lines;
    } finally {
      this.lines = outer;
    }
  }

  /** Declares a `let` before the line at `position`. That is never a constant to WGSL, whatever it holds. */
  named(code: Code, text: string = '', position: number = this.lines.length): Code {
    const name = this.name(text);
    this.lines.splice(position, 0, `let ${name} = ${code.text};`);
    return { text: name, type: code.type, settled: true };
  }

  settled(code: Code): Code {
    return code.settled ? code : this.named(code);
  }

  shortened(code: Code): Code {
    return code.text.length > LONGEST_EXPRESSION ? this.named(code) : code;
  }

  /** Hides a constant from WGSL's checks, unless all its numbers are known to pass them. */
  unchecked(code: Code, passes: (scalar: number) => boolean): Code {
    return !code.constant || code.scalars?.map(Number).every(passes) ? code : this.named(code);
  }

  helped(name: string, operands: readonly Code[], type: Type): Code {
    return { ...called(this.shader.helper(name), operands, type), constant: false };
  }

  literal(value: Scalar, type: ScalarType): Code {
    const name = scalarName(type);
    let text: string;
    if (type.kind === 'bool') text = value ? 'true' : 'false';
    else if (type.kind === 'float') {
      const single = Math.fround(Number(value));
      if (!Number.isFinite(single))
        return { text: `${this.shader.helper('fromBits')}(${hex(encodeFloat(single, F32), 32)}u)`, type };
      text = floatText(single);
    } else if (isWide(type)) {
      const words = [0n, 32n].map((shift) => unsignedText(BigInt.asUintN(32, BigInt(value) >> shift)));
      text = `${name}(${words.join(', ')})`;
    } else if (!type.signed) text = unsignedText(BigInt(value));
    else if (BigInt.asIntN(32, BigInt(value)) === value) text = `${value}`;
    else throw new Untranslatable(`${value} does not fit an i32`);
    return { text, type, compound: text[0] === '-', settled: true, constant: true, scalars: [value] };
  }

  unsigned(value: number | bigint): Code {
    return this.literal(BigInt(value), U32);
  }

  signed(value: number | bigint): Code {
    return this.literal(BigInt(value), I32);
  }

  /** A value from all its parts. With none it is zero, and a single scalar fills a vector. */
  made(type: Type, parts: readonly Code[] = []): Code {
    if (isScalar(type) && !parts.length) return this.literal(0n, type);
    const fills =
      type.kind === 'vector' && isBuiltIn(type) && parts.every(({ text }) => text === parts[0].text);
    const given = fills && parts.length === type.length ? parts.slice(0, 1) : parts;
    const code = called(this.shader.typeName(type), given, type);
    const known = parts.length && parts.every(({ scalars }) => scalars);
    return { ...code, scalars: known ? parts.flatMap(({ scalars }) => scalars!) : undefined };
  }

  /** A scalar in every lane of a vector. Any other value is left as it is. */
  spread(code: Code, shape: Type): Code {
    return isScalar(code.type) && shape.kind === 'vector'
      ? this.made({ ...shape, element: code.type }, [code])
      : code;
  }

  part(whole: Code, key: number | Code): Code {
    const { type } = whole;
    if (typeof key !== 'number') {
      const code = suffixed(whole, `[${key.text}]`, partType(type, 0));
      return { ...code, settled: whole.settled && key.settled, constant: whole.constant && key.constant };
    }
    const part = partType(type, key);
    if (type.kind === 'struct') {
      // This throws the reason if the member was left out.
      this.shader.typeName(part);
      return suffixed(whole, `.${this.shader.struct(type).members[key]}`, part);
    }
    if (!('element' in type) || key < 0 || key >= (this.shader.lengthOf(type) ?? 0))
      throw new Untranslatable(`there is no element ${key}`);
    return suffixed(whole, type.kind === 'vector' && isBuiltIn(type) ? `.${'xyzw'[key]}` : `[${key}]`, part);
  }
}
