import type { Scalar } from '../../program/operations';
import { asType, resultOf, type Operation } from '../../run/compute';
import { bottomUp, repeated, type Term } from '../../run/terms';
import type { Span } from '../../syntax/language';

/** A number as the function's own text spells it. */
export interface Literal extends Span {
  readonly text: string;
}

/** One operation of a function, with nothing that would keep its file's trees or traces alive. */
export interface Gate extends Operation {
  /** Its place in its circuit, which is after those of its operands. */
  readonly index: number;
  readonly args: readonly Gate[];
  /** Absent if it depends on an input. */
  readonly value?: Scalar;
  readonly literal?: Literal;
}

/** The operations that a function's results depend on. */
export type Circuit = readonly Gate[];

/** The value of each gate, by its index. */
export type Run = readonly (Scalar | undefined)[];

const NONE: readonly never[] = [];

/** The operand that a term stands for. A script's parameter is taken to be given, and not to take its default. */
function passedOn(term: Term): Term | undefined {
  const [test, ...sides] = term.op === 'select' ? term.args : [];
  const asked = sides.length ? test.plain.origin : undefined;
  const given = asked && sides.some(({ value }) => value !== undefined);
  return (
    repeated(term) ??
    (given ? sides.find(({ plain }) => plain.origin === asked && plain !== test.plain) : undefined)
  );
}

/** Copies terms into a circuit. Equal operations on equal operands become one gate. */
export class Cutter {
  readonly gates: Gate[] = [];
  private readonly byTerm = new Map<Term, Gate>();
  private readonly byKey = new Map<string, Gate>();

  /** A constant keeps its working only where that holds a literal which a fix could change. */
  constructor(private readonly literalOf: (term: Term) => Literal | undefined) {}

  known(term: Term): Gate | undefined {
    return this.byTerm.get(term.plain);
  }

  cut(root: Term): Gate {
    return bottomUp(
      this.byTerm,
      root,
      (term) => this.operandsOf(term),
      (term) => this.gateFor(term),
    );
  }

  private operandsOf(term: Term): readonly Term[] {
    const same = passedOn(term);
    if (same) return [same];
    return term.value !== undefined && (term.frame || term.site.expansion) ? NONE : term.args;
  }

  private gateFor(term: Term): Gate {
    const args = this.operandsOf(term).map((arg) => this.byTerm.get(arg)!);
    if (passedOn(term)) return args[0];
    const { type, value, coding, lane, id } = term;
    const op = value !== undefined && !args.length ? 'constant' : term.op;
    // A float past an integer's range is outside the writer's range, whatever the language makes of it.
    const edge = op === 'convert' && term.edge.startsWith('clamp') ? 'undefined' : term.edge;
    const literal = op === 'constant' ? this.literalOf(term) : undefined;
    const operands = op === 'input' ? id : args.map(({ index }) => index).join();
    const key = [
      op,
      type.kind,
      type.width,
      type.signed,
      edge,
      lane,
      coding && id,
      value,
      literal?.start,
      operands,
    ].join(' ');
    if (!this.byKey.has(key)) {
      const gate = {
        index: this.gates.length,
        op,
        type,
        edge,
        args: args.length ? args : NONE,
        coding,
        lane,
        value,
        literal,
      };
      this.byKey.set(key, gate);
      this.gates.push(gate);
    }
    return this.byKey.get(key)!;
  }
}

/** How many gates one side may visit, over all its runs for one verdict. */
const MOST_VISITS = 6_000_000;

/** Ends a search that has used up its runs. */
class OutOfRuns extends Error {}

/** Runs a circuit by the interpreter's own primitives. Most runs change few inputs, so it reuses its last one. */
export class Runner {
  private visits = 0;
  private last: Run | undefined;
  private lastSet: readonly (Scalar | undefined)[] = [];

  constructor(private readonly circuit: Circuit) {}

  /** `set` gives the inputs by their indexes, and may force any other gate. */
  run(set: readonly (Scalar | undefined)[]): Run {
    if ((this.visits += this.circuit.length) > MOST_VISITS) throw new OutOfRuns();
    const { last, lastSet } = this;
    const values: (Scalar | undefined)[] = [];
    const valueOf = ({ index }: Gate): Scalar | undefined => values[index];
    const hasChanged = ({ index }: Gate): boolean => !Object.is(values[index], last![index]);
    for (const gate of this.circuit) {
      const { index, args } = gate;
      const given = set[index];
      if (last && Object.is(given, lastSet[index]) && !args.some(hasChanged)) values.push(last[index]);
      else if (given !== undefined) values.push(asType(given, gate.type));
      else values.push(args.length ? resultOf(gate, args.map(valueOf)) : gate.value);
    }
    [this.last, this.lastSet] = [values, set];
    return values;
  }
}

/** Undefined if the search uses up its runs. */
export function withinRuns<Result>(search: () => Result): Result | undefined {
  try {
    return search();
  } catch (error) {
    if (error instanceof OutOfRuns) return undefined;
    throw error;
  }
}

export function varying({ args }: Gate): Gate[] {
  return args.filter(({ value }) => value === undefined);
}

/** Some gates, and all that vary and that they depend on. */
export function coneOf(roots: readonly Gate[]): Set<Gate> {
  const cone = new Set(roots);
  for (const gate of cone) for (const operand of varying(gate)) cone.add(operand);
  return cone;
}
