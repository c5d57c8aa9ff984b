import type { Scalar } from '../../program/operations';
import { Tape, type Recording } from '../../run/tape';
import type { Label, Term } from '../../run/terms';
import type { Value } from '../../run/values';
import type { ScalarType } from '../../syntax/scalarType';
import type { Site } from '../../syntax/source';
import type { UserFunction } from './find';
import type { Filled, GivenOf, Input } from './inputs';
import { FunctionMachine } from './machine';
import { lanesOfOutputs, type Lane } from './outputs';
import { callWith, runFunction, settled, type Stop } from './run';

/** The numbers of all outputs in a row, and what each is. Calls that take one path share their `lanes`. */
export interface Called {
  readonly lanes: readonly Lane[];
  readonly values: readonly Scalar[];
}

/** How a path ends. Without registers, it has to be interpreted each time. */
interface End {
  readonly lanes: readonly Lane[];
  readonly registers?: readonly number[];
}

/** Runs on unknown inputs, but takes the one path that their present values take. */
class Recorder extends FunctionMachine {
  /** A value has been handed to code whose checks of it are not recorded. */
  hasLeaked = false;

  constructor(
    fn: UserFunction,
    givenOf: GivenOf,
    private readonly starts: ReadonlyMap<string, number>,
    private readonly recording: Recording<End>,
  ) {
    super(fn, givenOf);
  }

  protected override lane(input: Input, index: number, value: Scalar, type: ScalarType, site: Site): Term {
    const start = this.starts.get(input.id);
    if (start === undefined) return super.lane(input, index, value, type, site);
    const term = this.input(type, { reason: `${input.name} varies`, site });
    this.recording.bind(term, start + index);
    return term;
  }

  override settled(term: Term): Term {
    const value = term.value === undefined ? this.recording.decide(term) : undefined;
    return value === undefined ? term : this.supplied(value, term.type, term.site);
  }

  override answerTo(test: Term): boolean | undefined {
    return super.answerTo(this.settled(test));
  }

  override use(value: Value, site: Site, label: Label): void {
    this.hasLeaked ||= label.how === 'passed';
    super.use(value, site, label);
  }
}

/** Calls one function many times. The inputs in `varied` are given to each call, and the others stay as they are. */
export class Caller {
  private readonly tape = new Tape<End>();
  /** Where each varied input's lanes begin among the arguments of `call`. */
  private readonly starts = new Map<string, number>();

  constructor(
    private readonly fn: UserFunction,
    private readonly fixed: GivenOf,
    varied: readonly Filled[],
  ) {
    let start = 0;
    for (const { input, given } of varied) {
      this.starts.set(input.id, start);
      start += given.lanes.length;
    }
  }

  /** All inputs, as they are in the call with these arguments. */
  givenWith(args: readonly Scalar[]): GivenOf {
    return (input) => {
      const given = this.fixed(input);
      const start = this.starts.get(input.id);
      return start === undefined ? given : { ...given, lanes: args.slice(start, start + given.lanes.length) };
    };
  }

  /** `args` has the lanes of the varied inputs in a row, each in its input's type. */
  call(args: readonly Scalar[]): Called | Stop {
    const { tape } = this;
    const end = tape.play(args) ?? (tape.isFull ? undefined : this.record(args));
    if (!end?.registers) return this.interpret(args);
    const values = end.registers.map((register) => tape.registers[register]);
    return values.includes(undefined)
      ? this.interpret(args)
      : { lanes: end.lanes, values: values as Scalar[] };
  }

  /** The same call with no tape, which is slower but can say why there is no result. */
  interpret(args: readonly Scalar[]): Called | Stop {
    const { outputs, stop } = settled(callWith(new FunctionMachine(this.fn, this.givenWith(args))));
    if (stop) return stop.endless ? runFunction(this.fn, this.givenWith(args)).stop! : stop;
    const { lanes, terms } = lanesOfOutputs(outputs);
    return { lanes, values: terms.map(({ value }) => value!) };
  }

  private record(args: readonly Scalar[]): End {
    const recording = this.tape.record();
    const machine = new Recorder(this.fn, this.givenWith(args), this.starts, recording);
    const { outputs, stop } = callWith(machine);
    const { lanes, terms, isWhole } = lanesOfOutputs(outputs);
    const isExact = isWhole && !stop && !machine.undecided && !machine.hasLeaked;
    const end = { lanes, registers: isExact ? terms.map((term) => recording.registerOf(term)) : undefined };
    recording.finish(end);
    return end;
  }
}
