import { decodeFloat, encodeFloat, F32 } from '../../codec/floats';
import { FunctionMachine } from '../../features/function/machine';
import type { Run } from '../../features/function/run';
import type { Scalar } from '../../program/operations';
import { LimitError } from '../../syntax/limits';
import type { ScalarType } from '../../syntax/scalarType';
import { Untranslatable } from '../../wgsl/code';
import { STOPPED } from '../../wgsl/helpers';
import { translate, wordsIn, type Translated } from '../../wgsl/translate';
import type { Stop } from '../../wgsl/translation';
import type { Gpu } from '../device';
import type { Words } from '../lanes';
import { worstVerdict, type AdapterSummary, type Unavailable, type Verdict } from '../results';
import type { GpuSession } from '../session';
import { judge, type Judged } from './judge';
import type { Supplied } from './scalars';
import { FAR, NEAR, spreadOf, type Spread } from './spread';

export interface FunctionCheck {
  readonly verdict: Verdict;
  readonly adapter: AdapterSummary;

  readonly results: readonly Judged[];
  /** The word that says how the run ended is none that the shader writes. */
  readonly isDamaged: boolean;
}

/** The function can't be run on any GPU, or not with these inputs. `reason` completes "It can't run on the GPU: …". */
export interface Obstacle extends Stop {
  readonly verdict: 'unavailable';
}

/** A call that is ready for the GPU. */
export interface Prepared extends Translated {
  readonly run: Run;
  readonly spread: Spread;
}

function obstacle({ reason, site }: Stop): Obstacle {
  return { verdict: 'unavailable', reason, site };
}

export function prepare(run: Run): Prepared | Obstacle {
  const { fn, givenOf, stop } = run;
  const { routine } = fn;
  if (fn.shapes) return obstacle({ reason: "a script's numbers are 64-bit floats, which WGSL lacks" });
  if (!run.outputs.length)
    return obstacle({
      reason: `it ${stop ? 'has no result' : 'gives no numbers'} on the CPU to compare with`,
    });
  const machine = new FunctionMachine(fn, givenOf);
  Object.assign(machine, { exactSince: undefined, frame: { site: routine.site } });
  try {
    const spread = spreadOf(run, NEAR);
    if (!spread.results.length) return obstacle({ reason: 'it has no result on the CPU to compare with' });
    const translated = translate({
      routine,
      machine,
      inputs: spread.inputs,
      outputs: spread.results,
      pointees: new Map(run.watched.map(({ parameter, cell }) => [parameter, cell.type])),
      isInput: (variable) => {
        const cell = machine.outerCell(variable);
        return machine.watched.some((watched) => watched.cell === cell);
      },
    });
    return { ...translated, run, spread };
  } catch (error) {
    if (error instanceof Untranslatable) return obstacle({ reason: error.message, site: error.site });
    if (error instanceof LimitError) return obstacle({ reason: 'the code is too long or too deeply nested' });
    throw error;
  }
}

function wordsOf({ value, type }: Supplied): number[] {
  const bits = typeof value === 'number' ? encodeFloat(value, F32) : value;
  return [0n, 32n].slice(0, wordsIn(type)).map((shift) => Number(BigInt.asUintN(32, bits >> shift)));
}

/** A narrow type is read as the 32 bits that hold it, so that nothing wrong in them is lost. */
function scalarOf([low, high = 0]: Words, type: ScalarType): Scalar {
  const bits = BigInt(low) | (BigInt(high) << 32n);
  if (type.kind === 'float') return decodeFloat(bits, F32);
  return type.signed ? BigInt.asIntN(32 * wordsIn(type), bits) : bits;
}

async function runOn(gpu: Gpu, { code, spread }: Prepared): Promise<[status: number, values: Scalar[]]> {
  const pipeline = await gpu.computePipeline(code);
  // A buffer can't be empty.
  const inputs = Uint32Array.from([...spread.inputs.flatMap(wordsOf), 0]);
  const length = spread.results.reduce((sum, { type }) => sum + wordsIn(type), 1);
  const words = await gpu.run(length * Uint32Array.BYTES_PER_ELEMENT, (job, readBack) => {
    job.dispatchInto(readBack, pipeline, { buffer: job.upload(inputs, GPUBufferUsage.STORAGE) }, 1);
  });
  let next = 1;
  return [
    words[0],
    spread.results.map(({ type }) => scalarOf(words.subarray(next, (next += wordsIn(type))), type)),
  ];
}

/** Runs on the GPU the call that the CPU has run, and compares the two. */
export async function checkFunction(
  session: GpuSession,
  prepared: Prepared,
): Promise<FunctionCheck | Obstacle | Unavailable> {
  const { stops, spread, run } = prepared;
  return session.use(async (gpu) => {
    const [status, values] = await runOn(gpu, prepared);
    const stop = stops[status - STOPPED] as Stop | undefined;
    if (stop) return obstacle(stop);
    const results = judge(spread, values, () => spreadOf(run, FAR));
    const isDamaged = status !== 0;
    const verdict = isDamaged ? 'mismatch' : worstVerdict(results.map((result) => result.verdict));
    return { verdict, adapter: gpu.adapter, results, isDamaged };
  });
}
