/** `hlsl` includes ShaderLab, `cpp` includes C, and `script` is TypeScript or JavaScript. */
export type Language = 'glsl' | 'wgsl' | 'hlsl' | 'slang' | 'metal' | 'cpp' | 'script';

/** Offsets into a document's text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}
