import type { Primitive, Scalar } from '../program/operations';
import { resultOf } from './compute';
import { kernelOf, type Kernel } from './primitives';
import { bottomUp, type Term } from './terms';

// A run spends most of its time finding out which operations to do, and for one path through the code those are
// always the same. A tape keeps them, so that later calls only compute.

type Registers = (Scalar | undefined)[];

/** One scalar operation, between numbered registers. */
interface Step {
  /** For a primitive of one or two operands, which are in `first` and `second`. */
  readonly kernel: Kernel | undefined;
  readonly first: number;
  readonly second: number;
  readonly operation: Parameters<typeof resultOf>[0];
  readonly from: readonly number[];
  readonly to: number;
}

/** Steps up to a test or an index, whose value picks the next stretch, or up to the end of a path. */
interface Stretch<End> {
  readonly steps: Step[];
  test?: number;
  next?: Map<Scalar | undefined, Stretch<End>>;
  end?: End;
}

/** Past this many registers no more paths are kept. */
const MOST_REGISTERS = 200_000;

/** The paths that runs of one function have taken, as a tree. Registers from 0 up hold the inputs. */
export class Tape<End> {
  readonly registers: Registers = [];
  private readonly root: Stretch<End> = { steps: [] };

  get isFull(): boolean {
    return this.registers.length > MOST_REGISTERS;
  }

  /** Follows the path of these inputs, and gives its end. Undefined if no run has taken that path. */
  play(inputs: readonly Scalar[]): End | undefined {
    const { registers } = this;
    for (let index = 0; index < inputs.length; index++) registers[index] = inputs[index];
    for (let stretch: Stretch<End> | undefined = this.root; stretch;) {
      for (const step of stretch.steps) registers[step.to] = compute(step, registers);
      if (!stretch.next) return stretch.end;
      stretch = stretch.next.get(registers[stretch.test!]);
    }
    return undefined;
  }

  /** Begins to add the path of the inputs that were last played. */
  record(): Recording<End> {
    return new Recording(this.registers, this.root);
  }
}

function compute({ kernel, first, second, operation, from }: Step, registers: Registers): Scalar | undefined {
  const a = registers[first];
  const b = registers[second];
  if (kernel) return a === undefined || b === undefined ? undefined : kernel(a, b);
  return resultOf(
    operation,
    from.map((register) => registers[register]),
  );
}

function stepOf({ op, type, args, edge, coding, lane }: Term, from: number[], registers: Registers): Step {
  const values = from.map((register) => registers[register]);
  const isPlain = !coding && from.length <= 2 && !values.includes(undefined);
  const kernel = isPlain
    ? kernelOf(op as Primitive, values as Scalar[], args[0].type, type, edge)
    : undefined;
  const operation = { op, type, args, edge, coding, lane };
  return { kernel, first: from[0], second: from.at(-1)!, operation, from, to: registers.length };
}

/** Goes along with a run on unknown inputs. That run makes the same terms each time, until a test differs. */
export class Recording<End> {
  private readonly places = new Map<Term, number>();
  /** How many steps of the present stretch this run has met. */
  private met = 0;

  constructor(
    private readonly registers: Registers,
    private stretch: Stretch<End>,
  ) {}

  /** Says which input an unknown term stands for. */
  bind(term: Term, input: number): void {
    this.places.set(term, input);
  }

  /** The register that holds a term's value. One that depends on anything but the inputs holds none. */
  registerOf(term: Term): number {
    const { places, registers } = this;
    const operandsOf = ({ value, args }: Term): Term[] =>
      value === undefined ? args.map(({ plain }) => plain) : [];
    return bottomUp(places, term.plain, operandsOf, (each) => {
      const { op, args, value } = each;
      if (value !== undefined || op === 'input') return registers.push(value) - 1;
      const { steps } = this.stretch;
      if (this.met === steps.length) {
        const from = args.map(({ plain }) => places.get(plain)!);
        const step = stepOf(each, from, registers);
        registers.push(compute(step, registers));
        steps.push(step);
      }
      return steps[this.met++].to;
    });
  }

  /** A term's value on this path. Inputs that give it another take another path. */
  decide(term: Term): Scalar | undefined {
    const { stretch } = this;
    const register = this.registerOf(term);
    const value = this.registers[register];
    stretch.test ??= register;
    stretch.next ??= new Map();
    if (!stretch.next.has(value)) stretch.next.set(value, { steps: [] });
    this.stretch = stretch.next.get(value)!;
    this.met = 0;
    return value;
  }

  finish(end: End): void {
    this.stretch.end = end;
  }
}
