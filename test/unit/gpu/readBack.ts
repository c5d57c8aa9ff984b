import assert from 'node:assert/strict';
import type { Component } from '../../../src/codec/encode';
import type { Layout } from '../../../src/codec/layout';
import { VectorList, WordList } from '../../../src/gpu/lanes';
import type { Direction, RouteKind } from '../../../src/gpu/results';
import { routesFor } from '../../../src/gpu/routes';
import { decodingTrial, encodingTrial } from '../../../src/gpu/trial';
import { layoutOf } from '../codec/samples';

/** The f32 so many steps further from zero. */
export function stepped(value: number, steps: number): number {
  const bits = new Int32Array(Float32Array.of(value).buffer);
  bits[0] += steps;
  return new Float32Array(bits.buffer)[0];
}

export function routeOf(layout: Layout, direction: Direction, kind?: RouteKind) {
  const route = routesFor(layout, direction).find(({ summary }) => !kind || summary.kind === kind);
  assert.ok(route, `${layout.id} has no ${kind} route`);
  return route.summary;
}

/** The check's result if the GPU had decoded `word` to `vector`, by the layout's first route of that kind. */
export function decoded(text: string, word: number | bigint, vector: Component[], kind?: RouteKind) {
  const layout = layoutOf(text);
  const words = WordList.of(layout, [BigInt(word)]);
  return decodingTrial(
    layout,
    routeOf(layout, 'decode', kind),
    words,
    VectorList.of(layout, [vector]),
  ).describe(0);
}

/** The check's result if the GPU had encoded `vector` to `word`. */
export function encoded(text: string, vector: Component[], word: number | bigint, kind?: RouteKind) {
  const layout = layoutOf(text);
  const words = WordList.of(layout, [BigInt(word)]);
  return encodingTrial(
    layout,
    routeOf(layout, 'encode', kind),
    VectorList.of(layout, [vector]),
    words,
  ).describe(0);
}
