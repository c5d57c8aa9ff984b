import type { Coding, Edge, Primitive, Routine, Scalar } from '../program/operations';
import type { Qualified } from '../program/precision';
import type { Member, StructType, Type } from '../program/types';
import type { ScalarType } from '../syntax/scalarType';
import type { Site } from '../syntax/source';

/** A call that was followed into its callee. */
export interface Frame {
  /** Absent for the initial value of a variable that is declared elsewhere. */
  readonly callee?: Routine;
  readonly site: Site;
  readonly caller?: Frame;
}

/** The tests that lead to a piece of code, the latest first. */
export interface Guard {
  readonly test: Term;
  readonly holds: boolean;
  readonly outer?: Guard;
  readonly depth: number;
  /** A constant test rules this code out. It is traced only so that it can be explained. */
  readonly unreachable: boolean;
}

/** A value's place among its fellows in a vector, an array or a struct. */
export interface Slot {
  readonly group: object;
  /** Absent where the fellows have names and no order. */
  readonly index?: number;
  /** For an element of an array: its index as the code computes it. */
  readonly at?: Term | number;
}

/** A buffer element, global or struct member, by which separate functions can mean the same word. */
export interface StorageKey {
  readonly key: string;
  readonly index?: Term;
  /** The member or global that the key begins with. Scripts have none. */
  readonly declared?: {
    readonly name: string;
    readonly type: Type;
    readonly site: Site;
    readonly struct?: StructType;
  };
}

/** The declaration of a variable or a member, or that of a function for its result. */
export interface Holder extends Qualified, Partial<Pick<Member, 'type' | 'bits'>> {}

/** What the code does with a value, short of computing with it. */
export interface Label {
  /**
   * A `copy` is a `read` of a place, a `write` to one, a `part` of something being built, an `argument` of a
   * followed call, a call's `result` or a `macro`'s value. A `use` is an `index`, the `test` of a branch, a value
   * `returned` from the traced function, or one `passed` to code that is not followed.
   */
  readonly how:
    'read' | 'write' | 'part' | 'argument' | 'result' | 'macro' | 'index' | 'test' | 'returned' | 'passed';
  /** The variable, member, lane, parameter, macro or function. */
  readonly name?: string;
  /** The name of what a member or lane belongs to. */
  readonly owner?: string;
  readonly slot?: Slot;
  readonly storage?: StorageKey;
  readonly holder?: Holder;
  /** The place is memory that a cast gives a type to. */
  readonly cast?: boolean;
  /** The place is a declaration, and can't be assigned again. */
  readonly fixed?: boolean;
  /** The least and greatest value that a library function can give. */
  readonly bounds?: readonly [number, number];
  /** The other operands of a `passed` value, such as the radix of `toString`. */
  readonly fellows?: readonly Term[];
}

/** Why a value is unknown. */
export interface Origin {
  /** Completes "Running stops here: …". */
  readonly reason: string;
  readonly site: Site;
  readonly name?: string;
  readonly owner?: string;
  readonly slot?: Slot;
  /** Which argument of the traced function it is, or is a part of. */
  readonly parameter?: number;
  /** It is a variable that has not been given a value. */
  readonly unset?: boolean;
  /** Its one candidate is the value that it has unless it is set from outside. */
  readonly overridable?: boolean;
  /** The test of the `#if` that it is the answer to. */
  readonly configuration?: string;
  /** The name that it stands for, which nothing declares. */
  readonly undeclared?: string;
  /** The texture that it is read from. */
  readonly texture?: Holder;
}

/** One scalar of a run. Terms form a graph without cycles, in which operands have lower ids. */
export interface Term {
  readonly kind: 'term';
  readonly id: number;
  /** An `input` is unknown. A `copy` and a `use` have the value of their operand, and a label. */
  readonly op: Primitive | 'constant' | 'input' | 'copy' | 'use' | 'encode' | 'decode';
  readonly type: ScalarType;
  readonly args: readonly Term[];
  /** Absent if it depends on an input, or if the language gives it no value. */
  readonly value: Scalar | undefined;
  readonly edge: Edge;
  readonly site: Site;
  /** Absent in the traced function's own code. */
  readonly frame: Frame | undefined;
  readonly guard: Guard | undefined;
  /** Itself, or what it is a copy of. */
  readonly plain: Term;
  readonly label?: Label;
  readonly coding?: Coding;
  /** The component that a `decode` gives. */
  readonly lane?: number;
  readonly origin?: Origin;
  /** Values that an input may be, among others. */
  readonly candidates?: readonly Term[];
  /** The source does not show an input's type. */
  readonly guessed?: boolean;
}

/** Its operands are known, but the language gives it no value. */
export function isUndefined({ op, value, args }: Term): boolean {
  return value === undefined && op !== 'input' && args.every((arg) => arg.value !== undefined);
}

/** The operand that a term repeats: that of a copy, or the side that a known test selects. */
export function repeated({ op, args }: Term): Term | undefined {
  if (op === 'copy' || op === 'use') return args[0];
  return op === 'select' && args[0].value !== undefined ? args[args[0].value ? 1 : 2] : undefined;
}

/** The call in the traced function's own code that led to a term. */
export function outermostFrame(frame: Frame): Frame {
  while (frame.caller) frame = frame.caller;
  return frame;
}

const DEEPEST_COMPARED = 12;

/** A macro repeats its argument, and each copy of a literal in it is a term of its own. */
export function placeOf({ plain: { site } }: Term): string {
  return `${site.file.id}:${site.start}-${site.end}`;
}

function describe(term: Term, depth: number): string {
  const { op, type, args, value, id, lane, coding } = term.plain;
  if (value !== undefined) return `${value}`;
  if (op === 'input' || depth <= 0) return `#${id}`;
  const operands = args.map((arg) => describe(arg, depth - args.length * 2));
  return `${op}${type.kind[0]}${type.width}${type.signed ? 's' : ''}${coding?.name ?? ''}${lane ?? ''}(${operands.join()})`;
}

/** Terms with the same identity have the same value, as `i + 1` has wherever it is written. */
export function identityOf(term: Term): string {
  return describe(term, DEEPEST_COMPARED);
}

/** Computes a fact of a term from those of its operands, without recursion. */
export function bottomUp<Fact>(
  known: Map<Term, Fact>,
  root: Term,
  operandsOf: (term: Term) => readonly Term[],
  compute: (term: Term) => Fact,
): Fact {
  if (known.has(root)) return known.get(root)!;
  const pending = [root];
  while (pending.length) {
    const term = pending[pending.length - 1];
    const size = pending.length;
    if (!known.has(term)) {
      for (const operand of operandsOf(term)) if (!known.has(operand)) pending.push(operand);
      if (pending.length > size) continue;
      known.set(term, compute(term));
    }
    pending.pop();
  }
  return known.get(root)!;
}
