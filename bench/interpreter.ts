import assert from 'node:assert/strict';
import fc from 'fast-check';
import { WgslExec, WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';
import { Caller, type Called } from '../src/features/function/caller';
import { functionAt, moduleAt } from '../src/features/function/find';
import { lanesOfOutputs } from '../src/features/function/outputs';
import { runFunction } from '../src/features/function/run';
import { USUAL_SAMPLES } from '../src/features/function/sweep';
import cases from '../test/data/run-cases.json';
import { report, time } from './support/measure';

/** We make as many calls as a sweep does. The slower rivals make the first few of them. */
const SWEEP = USUAL_SAMPLES;
const CALLS = 1024;

const UNPACKER = `fn §unpack_normal(p: u32) -> vec3f {
  return vec3f(f32(p & 1023u), f32((p >> 10u) & 1023u), f32((p >> 20u) & 1023u)) / 511.5 - 1.0;
}`;

const BUILT_IN = `fn §unpack_colour(p: u32) -> vec3f {
  let c = unpack4x8unorm(p);
  return c.rgb * c.rgb * c.a * 16.0;
}`;

/** Each rival is given its code parsed, and makes all the calls in one go. The timed work includes our recording. */
async function compare(name: string, marked: string): Promise<void> {
  const at = marked.indexOf('§');
  const text = marked.replace('§', '');
  const fn = functionAt(moduleAt({ text, language: 'wgsl', includes: new Map(), layouts: {} }, at)!, at)!;
  const run = runFunction(fn, ({ usual }) => usual);
  const varied = run.inputs.filter(({ input }) => input.role === 'parameter');
  const types = varied.flatMap(({ given }) => given.lanes.map(() => given.type));
  const seeds = fc.sample(fc.nat(2 ** 32 - 1), { seed: 1, numRuns: SWEEP * types.length, unbiased: true });
  const floats = Float32Array.from(seeds, (seed) => seed / 2 ** 31 - 1);
  const words = Uint32Array.from(seeds);
  const calls = Array.from({ length: SWEEP }, (_, call) =>
    types.map(({ kind, signed }, lane) => {
      const index = call * types.length + lane;
      return kind === 'float' ? floats[index] : BigInt(signed ? words[index] | 0 : words[index]);
    }),
  );

  let lane = 0;
  const args = varied.map(({ given: { type, lanes } }) => {
    const scalar = type.kind === 'float' ? 'f32' : type.signed ? 'i32' : 'u32';
    const parts = lanes.map(
      () => `${scalar}(${type.kind === 'float' ? 'floats' : 'words'}[at + ${lane++}u])`,
    );
    return lanes.length > 1 ? `vec${lanes.length}<${scalar}>(${parts.join()})` : parts[0];
  });
  const [first] = lanesOfOutputs(run.outputs).lanes;
  const kernel = (result: string) =>
    WgslParser.Parse(`${text.replace(/@compute[^]*/, '')}
      @group(0) @binding(0) var<storage> floats: array<f32>;
      @group(0) @binding(1) var<storage> words: array<u32>;
      @group(0) @binding(2) var<storage, read_write> results: array<${first.type.kind === 'float' ? 'f32' : 'u32'}>;
      @compute @workgroup_size(1) fn main() {
        for (var i = 0u; i < ${CALLS}u; i++) { let at = i * ${types.length}u; ${result} }
      }`);
  const results = first.type.kind === 'float' ? new Float32Array(CALLS) : new Uint32Array(CALLS);
  const dispatch = (code: ReturnType<typeof kernel>) => () =>
    new WgslExec(code).dispatchWorkgroups('main', 1, { 0: { 0: floats, 1: words, 2: results } });
  const theirs = dispatch(
    kernel(`let r = ${fn.routine.name}(${args.join()}); results[i] = r${first.label ? '.x' : ''};`),
  );
  const harness = dispatch(
    kernel(`${args.map((each, index) => `let a${index} = ${each};`).join('')} results[i] = 0;`),
  );
  const firsts = new Float64Array(SWEEP);
  const ours = (how: 'call' | 'interpret', count: number) => () => {
    const caller = new Caller(fn, run.givenOf, varied);
    for (let call = 0; call < count; call++)
      firsts[call] = Number((caller[how](calls[call]) as Called).values[0]);
  };

  theirs();
  ours('call', CALLS)();
  const agreeing = results.filter((result, call) => Math.abs(firsts[call] - result) < 1e-5).length;
  assert.ok(results.some(Boolean), `WgslExec gave nothing for ${name}`);
  const [sweep, untaped, rival, overhead] = await time(
    { name: 'ours', run: ours('call', SWEEP) },
    { name: 'untaped', run: ours('interpret', CALLS) },
    { name: 'WgslExec', run: theirs },
    { name: 'harness', run: harness },
  );
  const own = (sweep * CALLS) / SWEEP;
  const rate = (ms: number) => Math.round((CALLS / ms) * 1000).toLocaleString('en-US');
  // WgslExec can only run a kernel, so the time that it takes to feed the function is not counted.
  const detail = `${rate(own)} calls a second, ${rate(untaped)} with no tape; WgslExec ${rate(rival - overhead)}; ${agreeing} of ${CALLS} results agree`;
  report(`Calls of ${name}`, (rival - overhead) / own, '× as many', { atLeast: 20 }, detail);
}

export default async function (): Promise<void> {
  await compare('a 10-bit unpacker', UNPACKER);
  await compare('an RGBM decoder', BUILT_IN);
  for (const { name, extension, source } of cases) if (extension === 'wgsl') await compare(name, source);
}
