import type { Routine, Variable } from '../program/operations';
import type { Type } from '../program/types';
import type { ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import type { Label, Origin, Term } from './terms';

// Values never change. A store puts a new one in a cell.

/** A part's index or name, or an index that is not known. */
export type Key = number | string | Term;

/** A vector, matrix, struct or array with all its parts. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly type: Type;
  readonly parts: readonly Value[];
}

/** Parts by key: a script's object, or something unknown of which some parts have been set. */
export interface Members {
  readonly kind: 'members';
  readonly type: Type;
  readonly parts: ReadonlyMap<number | string, Value>;
  /** Gives the parts that are not listed. Without it, there are no others. */
  readonly rest?: Unknown;
}

/** What all mentions of one unknown value share. Its parts are made as they are asked for. */
export interface Secret {
  readonly origin: Origin;
  /** Values that it may be, and values that any of its parts may be. */
  readonly candidates: readonly Value[];
  readonly partCandidates: readonly Value[];
  /** The known value that it was converted from, to a type that is not known. */
  readonly converted?: Value;
  parts?: Map<number | string, Value>;
  scalars?: Map<ScalarType, Term>;
  pointee?: Cell;
}

/** A label that waits for an unknown value to be used as a number. */
export interface Trail {
  readonly site: Site;
  readonly label: Label;
  readonly earlier?: Trail;
}

/** A value that is not known, nor known to be a scalar or a vector. */
export interface Unknown {
  readonly kind: 'unknown';
  readonly type: Type;
  readonly secret: Secret;
  readonly trail?: Trail;
}

/** Also a script's reference to an object, which has an empty path. */
export interface Pointer {
  readonly kind: 'pointer';
  readonly cell: Cell;
  readonly path: readonly Key[];
  /** The type of what the path leads to, and of what that is a part of. */
  readonly type: Type;
  readonly container?: Type;
  /** It points this many bytes into what the path leads to. */
  readonly offset?: number;
  /** Where that offset is not known: what it is computed from. */
  readonly address?: string;
}

export interface Scope {
  readonly cells: Map<Variable, Cell>;
  readonly outer?: Scope;
  /** It is the outermost scope of a call. */
  readonly call?: boolean;
  /** A closure holds it, so its cells outlive their call. */
  captured: boolean;
}

export interface Closure {
  readonly kind: 'closure';
  readonly routine: Routine;
  readonly scope?: Scope;
}

/** A scalar in memory. */
export interface Piece {
  readonly term: Term;
  readonly bigEndian?: boolean;
}

/** Memory that may be read as another type than it was written in: a union or an `ArrayBuffer`. */
export interface Bytes {
  readonly kind: 'bytes';
  readonly type: Type;
  /** By offset, and none overlaps another. A string is the identity of an offset that is not known. */
  readonly pieces: ReadonlyMap<number | string, Piece>;
  /** Gives the bytes that no piece holds. Without it, they are 0. */
  readonly rest?: Unknown;
}

/** A script's value that has no parts of its own: `undefined`, a string, a typed array. Compared by identity. */
export interface Handle {
  readonly kind: 'handle';
  /** The cells that code can change through it, and the values that it keeps. */
  readonly cells?: readonly Cell[];
  readonly values?: readonly Value[];
}

export type Value = Term | Aggregate | Members | Unknown | Pointer | Closure | Bytes | Handle;

/** The result of a function that returns nothing, and a script's `undefined`. */
export const NOTHING: Handle = { kind: 'handle' };

/** Somewhere that holds a value. What it holds is kept in a `State`. */
export interface Cell {
  readonly name: string;
  readonly type: Type;
  readonly site: Site;
  /**
   * `local`: a variable of a call. `heap`: an object made during the run. `outer`: it was there before the run,
   * and any unknown code may change it. `steady`: it was there before, and nothing changes it.
   */
  lifetime: 'local' | 'heap' | 'outer' | 'steady';
  /** What a steady cell holds, or what an outer one held at first. */
  initial?: Value;
  /** Its variable is never assigned again. */
  readonly fixed?: boolean;
  /** It refers to an object that some code changes, even if the cell itself is steady. */
  holdsChanging?: boolean;
  /** Nothing declares its variable. */
  readonly undeclared?: boolean;
  /** An entry point finds `initial` there. */
  readonly perInvocation?: boolean;
  /** The unknown pointer or object that it stands behind. */
  readonly behind?: Origin;
  /** That pointer was made from others, so the memory may also be theirs. */
  readonly derived?: boolean;
  /** A pointer or closure refers to it; and such a reference has reached code or memory that we don't follow. */
  addressed?: boolean;
  escaped?: boolean;
}

/** The values directly inside a value. */
export function partsIn(value: Value): Iterable<Value> {
  switch (value.kind) {
    case 'aggregate':
    case 'members':
      return value.parts.values();
    case 'bytes':
      return [...value.pieces.values()].map(({ term }) => term);
    case 'handle':
      return value.values ?? [];
    default:
      return [];
  }
}

/** The scalars in a value, in order, without following pointers. Shared parts are visited once. */
export function termsIn(value: Value): Term[] {
  if (value.kind === 'term') return [value];
  const terms: Term[] = [];
  const seen = new Set<Value>();
  for (const pending: Value[] = [value]; pending.length;) {
    const next = pending.pop()!;
    if (next.kind === 'term') terms.push(next);
    else if (!seen.has(next))
      for (const part of [...partsIn((seen.add(next), next))].reverse()) pending.push(part);
  }
  return terms;
}
