import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { lowerScript } from '../../../src/program/script/program';
import type { Routine } from '../../../src/program/operations';
import { Globals } from '../../../src/run/globals';
import { runRoutine } from '../../../src/run/run';
import { gapIn } from '../../../src/run/snapshot';
import type { Snapshot, Trace } from '../../../src/run/trace';
import { outline } from '../../../src/syntax/outline';
import { BIGINT, BOOL } from '../../../src/syntax/scalarType';
import { linkFiles } from '../../../src/workspace/imports/links';
import { sourceTrees } from '../../../src/workspace/sources';

/** Each routine of a script, nested ones included, with a way to trace it. */
export function routinesOf(text: string, id = 'test.ts') {
  const split = outline(text, 'script', () => false);
  const program = lowerScript(
    linkFiles(sourceTrees({ id, text, language: 'script' }, split, new Map()), new Map(), () => {}),
  );
  const globals = new Globals(program);
  function* all(routines: readonly Routine[]): Generator<Routine> {
    for (const routine of routines) {
      yield routine;
      yield* all(routine.body().nested);
    }
  }
  return {
    program,
    units: split.units,
    routines: () => all(split.units.flatMap((unit) => program.routinesIn(unit))),
    trace: (routine: Routine) => runRoutine(routine, globals),
  };
}

export function tracesOf(text: string, id?: string): Trace[] {
  const { routines, trace } = routinesOf(text, id);
  return [...routines()].map(trace);
}

function plain(snapshot: Snapshot): unknown {
  if (snapshot.kind === 'term') {
    const { type, value } = snapshot;
    return type === BIGINT ? value : type === BOOL ? Boolean(value) : Number(value);
  }
  if (snapshot.kind !== 'list') return undefined;
  const parts = snapshot.parts.map(plain);
  return snapshot.names ? Object.fromEntries(snapshot.names.map((name, at) => [name, parts[at]])) : parts;
}

export class Stopped {
  constructor(readonly reason: string) {}
}

/** What the call that starts at `§` returns, or why running it stops. */
export function resultOf(marked: string, id?: string): unknown {
  const at = marked.indexOf('§');
  const { program, units, trace } = routinesOf(marked.replace('§', ''), id);
  const routines = program.routinesIn(units.findLast(({ start }) => start <= at)!);
  const call = routines.flatMap((routine) => trace(routine).calls).findLast(({ site }) => site.start === at);
  if (!call?.outputs) return new Stopped('the call is not run');
  const stop = call.halted ?? gapIn(call.outputs[0].value);
  return stop ? new Stopped(stop.reason) : plain(call.outputs[0].value);
}

function ofThisRealm(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], ofThisRealm);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, ofThisRealm(part)]));
}

/** What Node gives for an expression, after a piece of TypeScript has run. */
export function nodeResult(source: string, expression: string, loader: 'ts' | 'js' = 'ts'): unknown {
  const { code } = transformSync(`'use strict';${source};\n(${expression});`, { loader });
  return ofThisRealm(runInNewContext(code, { Buffer }));
}
