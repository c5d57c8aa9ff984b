import type { Layout } from '../codec/layout';
import type { ShaderTarget } from './dialect';
import { scriptSource } from './script';
import { shaderSource } from './shader';
import { describeFields, signatureOf, type Signature } from './signature';

export type Target = ShaderTarget | 'typescript' | 'javascript';

export const TARGET_NAMES: Readonly<Record<Target, string>> = {
  glsl: 'GLSL',
  wgsl: 'WGSL',
  hlsl: 'HLSL',
  metal: 'Metal',
  typescript: 'TypeScript',
  javascript: 'JavaScript',
};

export interface GenerateOptions {
  /** Shifts, masks and bit casts only: no packing built-in. */
  readonly spelledOut?: boolean;
  /** Any text. The functions are named after it; the default is the layout's id. */
  readonly name?: string;
}

/** `packName(value: valueType): wordType` and `unpackName(word: wordType): valueType`, with their helpers. */
export interface Generated extends Signature {
  readonly code: string;
  /** Past 32 bits: a vector of the low and high word in a shader, and a `bigint` in TypeScript. */
  readonly wordType: string;
  /** A scalar, a vector, or a struct that `code` declares with the members in `components`. */
  readonly valueType: string;
}

export function generate(layout: Layout, target: Target, options: GenerateOptions = {}): Generated {
  const { spelledOut = false, name = layout.id ?? 'Custom' } = options;
  const signature = signatureOf(layout, name, target);
  const { wordType, valueType, remarks, declarations } =
    target === 'typescript' || target === 'javascript'
      ? scriptSource(layout, signature, target === 'typescript')
      : shaderSource(layout, signature, target, spelledOut);
  const comment = [...describeFields(layout, signature), ...remarks.map((remark) => `// ${remark}`)];
  const code = `${[comment.join('\n'), ...declarations].join('\n\n')}\n`;
  return { ...signature, code, wordType, valueType };
}

/** Whether the code differs from its spelled-out form. */
export function hasBuiltinForm(layout: Layout, target: Target): boolean {
  return generate(layout, target).code !== generate(layout, target, { spelledOut: true }).code;
}
