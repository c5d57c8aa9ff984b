import type { Routine, TextOperation } from '../program/operations';
import type { Site } from '../syntax/source';
import type { Guard, Origin, Term } from './terms';
import type { Value } from './values';

/** A value with its pointers followed, so that it can be read once the run is over. */
export type Snapshot =
  | Term
  | { readonly kind: 'list'; readonly parts: readonly Snapshot[]; readonly names?: readonly string[] }
  | { readonly kind: 'unknown'; readonly origin: Origin }
  | { readonly kind: 'nothing' };

export interface Output {
  /** An out parameter's name. The returned value has none. */
  readonly name?: string;
  readonly value: Snapshot;
}

/** A call in the traced function's own code. */
export interface CallRecord {
  readonly callee: Routine;
  readonly site: Site;
  readonly guard: Guard | undefined;
  /** One for each parameter. That of a pointer is what it points to. */
  readonly args: readonly Value[];
  /** What it gives back, if its arguments are all constant. */
  readonly outputs?: readonly Output[];
  /** Why it does not return. */
  readonly halted?: Origin;
}

/** A vector that the routine's own code builds or names, or a table that it stores. */
export interface ListRecord {
  readonly kind: 'vector' | 'table';
  readonly site: Site;
  readonly name?: string;
  readonly terms: readonly Term[];
}

export interface Export {
  /** The routine's or the global's. */
  readonly name: string;
  readonly value: Value;
  /** The pointer parameter that it is left behind. */
  readonly parameter?: string;
}

/** All that happened when one routine was run. */
export interface Trace {
  readonly routine: Routine | undefined;
  /** In order. Inputs, and terms from the initial values of globals, are reached through their users. */
  readonly terms: readonly Term[];
  readonly calls: readonly CallRecord[];
  readonly texts: readonly {
    readonly operation: TextOperation & { readonly site: Site };
    readonly holes: readonly Value[];
  }[];
  readonly lists: readonly ListRecord[];
  /** What the routine returns, and leaves behind its pointer parameters and in its globals. */
  readonly exports: readonly Export[];
  /** What it was given. For a pointer, that is what it pointed to at first. */
  readonly parameters: readonly { readonly name: string; readonly value: Value }[];
}
