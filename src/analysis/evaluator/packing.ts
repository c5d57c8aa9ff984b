import { ROUNDING, type Builtin, type BuiltinLanguage } from '../../codec/builtins';
import type { Layout, Rounding } from '../../codec/layout';
import { parseLayout } from '../../codec/layoutText';
import type { Expression, NameNode } from '../../syntax/tree';
import type { Evidence } from '../findings';
import type { Reading } from '../values/origin';
import type { Scalar } from '../values/value';
import type { Evaluation } from './evaluation';
import { place } from './roles';

/** One use of a built-in, a cast or a view that packs or unpacks. */
export interface Packer {
  readonly name: NameNode;
  readonly node: Expression;
  readonly layout: Layout;
  readonly rounding: Rounding;
  readonly evidence: Evidence;
  readonly wraps?: boolean;
  /** It converts a vector lane by lane, so no one word is the call's result. */
  readonly vector?: boolean;
}

const layouts = new Map<string, Layout>();

export function layoutNamed(text: string): Layout {
  if (!layouts.has(text)) layouts.set(text, (parseLayout(text) as { layouts: Layout[] }).layouts[0]);
  return layouts.get(text)!;
}

export function dialectOf({ language }: Evaluation): BuiltinLanguage | undefined {
  return language === 'script' ? undefined : language === 'cpp' ? 'glm' : language;
}

export function roundingOf(run: Evaluation): Rounding {
  return ROUNDING[dialectOf(run) ?? 'glsl'];
}

/** Gives the call's name its hover: the result for constant arguments, and the layout otherwise. */
export function noteCall(
  run: Evaluation,
  packer: Packer,
  direction: Builtin['direction'],
  word: Scalar | undefined,
  reading: Partial<Reading>,
): void {
  const { name, layout, evidence } = packer;
  if (word)
    Object.assign(place(run, word, name, packer.vector ? 'join' : 'call'), {
      bitwise: true,
      readings: [{ layout, evidence, ...reading }],
    });
  if ((!word || packer.vector) && run.general && evidence.kind === 'builtin') {
    run.module.notes.push({
      role: 'builtin',
      start: name.start,
      end: name.end,
      language: run.language,
      name: name.name,
      direction,
      layout,
    });
  }
}
