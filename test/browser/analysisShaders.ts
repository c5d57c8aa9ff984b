import type { Page } from 'playwright-core';
import { openEntry } from '../support/browser';
import type * as Entry from './generatedPage';

declare const entry: typeof Entry;

export type Shading = 'wgsl' | 'glsl';

let page: Page;

/** Call inside a `describe`. */
export function useGpu() {
  before(async () => (page = await openEntry('test/browser/generatedPage.ts')));
  after(() => page.close());
}

/**
 * Evaluates each of `calls`, an unsigned expression of the words `a` and `b`, for each pair. Gives a row
 * of results for each pair, and rejects if the shader does not compile.
 */
export async function runShader(language: Shading, source: string, calls: string[], pairs: number[][]) {
  const slots = calls.length;
  const code =
    language === 'wgsl'
      ? `${source}
@group(0) @binding(0) var<storage, read_write> data: array<vec2u>;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
  let row = id.x * ${slots}u; let a = data[row].x; let b = data[row].y;
  ${calls.map((call, slot) => `data[row + ${slot}u].x = ${call};`).join('\n')}
}`
      : `#version 300 es
precision highp float; precision highp int;
uniform highp usampler2D data; out uvec2 result;
${source}
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy); uint a = texelFetch(data, at, 0).x, b = texelFetch(data, at, 0).y;
  ${calls.map((call, slot) => `if (at.x == ${slot}) result = uvec2(${call}, 0u);`).join('\n')}
}`;
  const run = { code, slots, rows: pairs.length, input: pairs.flatMap((pair) => calls.flatMap(() => pair)) };
  const output = await (language === 'wgsl'
    ? page.evaluate((each) => entry.runWgsl(each), run)
    : page.evaluate((each) => entry.runGlsl(each), run));
  return pairs.map((_, row) => calls.map((_call, slot) => output[(row * slots + slot) * 2]));
}

export function asFloat(word: number) {
  return new Float32Array(Uint32Array.of(word).buffer)[0];
}

export function bitsOf(value: number) {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}
