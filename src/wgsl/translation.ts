import type { Routine, Variable } from '../program/operations';
import { concreteType } from '../program/cfamily/shapes';
import { scalarOf, type Type } from '../program/types';
import type { Machine } from '../run/machine';
import type { Site } from '../syntax/source';
import { printCount } from '../codec/print';
import { Untranslatable } from './code';
import { Constants } from './constants';
import { expanded } from './expansion';
import { MOST_PASSES } from './helpers';
import type { Location, Root } from './locations';
import { Shader } from './shader';
import { Writer } from './writer';

/** One scalar of a parameter, of a global or, with no holder, of what is returned. */
export interface Slot {
  readonly holder?: Variable;
  /** The members, elements and lanes that lead to it. */
  readonly keys: readonly number[];
}

/** A function, with the scalars that are to be read from one buffer and those to be written to another. */
export interface Request {
  readonly routine: Routine;
  readonly inputs: readonly Slot[];
  readonly outputs: readonly Slot[];
  /** What each pointer parameter leads into, by its index: one value, or an array of them. */
  readonly pointees: ReadonlyMap<number | undefined, Type>;
  /** Gives the values of constants, and the answer to each `#if`. */
  readonly machine: Machine;
  /** Whether a global is set from outside. Any other keeps its initial value. */
  isInput(variable: Variable): boolean;
}

/** Why a run on the GPU may have no result. `reason` is as for an `Untranslatable`. */
export interface Stop {
  readonly reason: string;
  readonly site?: Site;
}

export interface PrintedFunction {
  readonly name: string;
  readonly returns?: Type;
  /** Where a pointer that it returns points, in terms of its own `roots`. What it really returns is the index. */
  readonly target?: Location;
  readonly roots: readonly Root[];
  /** In lines, with its calls inlined. */
  readonly size: number;
  readonly impure: boolean;
}

/** What all the functions of one shader share while it is printed. */
export class Translation {
  readonly shader = new Shader();
  readonly constants: Constants;
  readonly stops: Stop[] = [
    { reason: `its loops have made ${printCount(MOST_PASSES)} passes, which is the limit on the GPU` },
  ];
  depth = 0;
  operations = 0;
  private readonly roots = new Map<Variable, Root>();
  private readonly functions = new Map<Routine, Map<string, PrintedFunction>>();
  private readonly printing = new Set<Routine>();

  constructor(readonly request: Request) {
    this.constants = new Constants(request.machine);
  }

  functionFor(routine: Routine, key: string, print: () => PrintedFunction): PrintedFunction {
    if (this.printing.has(routine))
      throw new Untranslatable(`${routine.name} calls itself, and WGSL has no recursion`);
    const forms = this.functions.get(routine) ?? new Map<string, PrintedFunction>();
    this.functions.set(routine, forms);
    try {
      this.printing.add(routine);
      if (!forms.has(key)) forms.set(key, print());
      return forms.get(key)!;
    } finally {
      this.printing.delete(routine);
    }
  }

  /** A variable that no function declares. */
  globalRoot(variable: Variable): Root {
    if (!this.roots.has(variable)) this.roots.set(variable, this.declareGlobal(variable));
    return this.roots.get(variable)!;
  }

  private declareGlobal(variable: Variable): Root {
    const { shader, request } = this;
    const { name, site, storage, undeclared } = variable;
    if (undeclared) throw new Untranslatable(`${name} is not declared`);
    if (storage === 'local' && !this.constants.has(variable))
      throw new Untranslatable(`${name} belongs to another function`);
    const isInput = request.isInput(variable);
    const type = concreteType(variable.type);
    const typeName = shader.typeName(type);
    const declared = (keyword: string, value: string): string => {
      const text = shader.names.global(name, 'global');
      shader.globals.push(`${keyword} ${text}: ${typeName}${value};`);
      return text;
    };
    if (isInput) return { code: { text: declared('var<private>', ''), type }, space: 'private', outer: true };
    const { machine } = request;
    const value = expanded(new Writer(shader), { type, site }, [], () =>
      machine.read(machine.outerCell(variable)),
    );
    // WGSL has no constant that is not finite.
    if (!value.constant) return { code: { ...value, settled: true }, outer: true };
    // Not every browser can index a constant with a variable.
    const keyword = scalarOf(type) ? 'const' : 'var<private>';
    const text = declared(keyword, ` = ${value.text}`);
    return {
      code: { ...value, text, compound: false, settled: true, constant: keyword === 'const' },
      outer: true,
    };
  }
}
