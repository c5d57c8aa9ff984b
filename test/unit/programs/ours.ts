import { Facts } from '../../../src/infer/facts';
import type { Bounds } from '../../../src/infer/bounds';
import type { Scalar } from '../../../src/program/operations';
import { replayer } from '../../../src/run/compute';
import { Globals } from '../../../src/run/globals';
import { runRoutine } from '../../../src/run/run';
import type { Term } from '../../../src/run/terms';
import { analysed } from '../analysis/check';
import { RUNS } from '../paste/fuzz';
import { lowered } from '../program/lowered';
import type { Dialect } from './dialects';
import type { RandomProgram } from './generator';

/** C++ is read only where it has to do with graphics. */
export const GRAPHICS = '#include <glm/glm.hpp>\n';

export const INPUTS = [
  [0, 0],
  [0xffffffff, 0x80000001],
  [0x12345677, 0x9abcdef2],
  [6, 13],
  [0xdeadbee9, 0x7fff00fb],
];

/** One seed for every `share` runs that other property tests make. */
export function seeds(share: number) {
  return Array.from({ length: Math.ceil(RUNS.numRuns / share) }, (_, index) => RUNS.seed + index);
}

/** What really happened on one input. */
export interface Run {
  readonly result: number;
  /** Each value that a watched variable was given. */
  readonly seen?: readonly (readonly [name: string, value: Scalar])[];
}

/** For each input, the word that a hover on a call shows, or why it shows none. */
export function hovered({ id, head, types, local }: Dialect, { text, entry }: RandomProgram) {
  const word = types.u32!;
  const callers = INPUTS.map(
    ([a, b], index) =>
      `${head(`caller${index}`, word, [])} { ${local(word, 'w', `${entry}(${a}u, ${b}u)`)} return w; }\n`,
  );
  const source = (id === 'cpp' ? GRAPHICS : '') + text + callers.join('');
  const analysis = analysed(id, source);
  return callers.map((caller) => {
    const finding = analysis.at(source.indexOf(caller) + caller.indexOf(entry));
    if (finding?.role !== 'call') return `no call, but ${finding?.role}`;
    const value = finding.outputs.at(0)?.value;
    const { reason, at } = finding.stop ?? {};
    return value?.kind === 'integer'
      ? Number(value.value)
      : `${reason} at ${source.slice(at).split('\n')[0]}`;
  });
}

function holds({ min, max, bits }: Bounds, value: Scalar) {
  if (Number(value) < min || Number(value) > max) return false;
  return !bits || typeof value !== 'bigint' || (!(value & bits.zeros) && (value & bits.ones) === bits.ones);
}

function windowHolds(facts: Facts, term: Term, valueOf: (term: Term) => Scalar | undefined) {
  const { word, shift, data, sign } = facts.windowOf(term);
  const [value, whole] = [valueOf(term), valueOf(word)];
  if (typeof value !== 'bigint' || typeof whole !== 'bigint') return true;
  const moved = whole >> BigInt(shift);
  // Where the mask has taken the sign bit itself away, its copies are those of the word's own sign.
  const top = data ? (moved >> BigInt(data.toString(2).length - 1)) & 1n : 0n;
  return (
    (value & ~sign) === (moved & data) && ((value & sign) === (top ? sign : 0n) || !(data & (sign >> 1n)))
  );
}

/**
 * Traces a program's entry with unknown arguments, and holds what is inferred against real runs. `known` counts
 * the real values that the trace gave, so that a trace which knows nothing does not pass.
 */
export function inferred({ id }: Dialect, { text, entry }: RandomProgram, runs: readonly Run[]) {
  const { program, routines } = lowered(text, id);
  const routine = routines.find(({ name }) => name === entry)!;
  const facts = new Facts(runRoutine(routine, new Globals(program)));
  const { terms, exports } = facts.trace;
  const { boundsOf } = facts.graph;
  const wrong: string[] = [];
  let known = 0;
  for (const [index, { result, seen = [] }] of runs.entries()) {
    const input = INPUTS[index];
    const complain = (what: string) => wrong.push(`On ${input.join(', ')}: ${what}`);
    const valueOf = replayer(({ op, origin }) =>
      op === 'input' && origin?.parameter !== undefined ? BigInt(input[origin.parameter]) : undefined,
    );
    const mayRun = ({ guard }: Term) => {
      for (let each = guard; each; each = each.outer)
        if (valueOf(each.test) === (each.holds ? 0n : 1n)) return false;
      return true;
    };
    const mayBe = (term: Term, value: Scalar) =>
      (valueOf(term) ?? value) === value && holds(boundsOf(term), value);
    for (const term of terms) {
      const value = valueOf(term);
      const source = () => `${term.op} in ${text.slice(term.site.start, term.site.end)}`;
      if (value !== undefined && !holds(boundsOf(term), value))
        complain(`${value} is out of bounds for ${source()}`);
      if (!windowHolds(facts, term, valueOf)) complain(`${value} is not the window of ${source()}`);
    }
    const returned = exports.at(-1)!.value;
    if (returned.kind !== 'term' || !mayBe(returned, BigInt(result))) complain(`it returns ${result}`);
    else if (valueOf(returned) !== undefined) known++;
    // An unrolled loop has a term for each pass.
    const writes = terms.filter(({ label }) => label?.how === 'write').filter(mayRun);
    for (const [name, value] of seen) {
      const own = writes.filter(({ label }) => label!.name === name);
      if (!own.some((term) => mayBe(term, value)))
        complain(`${name} is ${value}, not ${own.map(valueOf).join(' or ')}`);
      else if (own.every((term) => valueOf(term) !== undefined)) known++;
    }
  }
  return { wrong, known };
}
