import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import type { Page } from 'playwright-core';
import { builtins } from '../../src/codec/builtins';
import { componentNames } from '../../src/codec/decode';
import { layoutNamed } from '../../src/program/codings';
import cases from '../data/run-cases.json';
import { openEntry } from '../support/browser';
import { floatProgram } from '../unit/function/floatPrograms';
import { RUNS } from '../unit/paste/fuzz';
import { CPP, GLSL, WGSL } from '../unit/programs/dialects';
import { Expressions } from '../unit/programs/expressions';
import { randomProgram } from '../unit/programs/generator';
import { runByCompiler } from '../unit/programs/oracle';
import { INPUTS, seeds } from '../unit/programs/ours';
import { EDGES, OBSTACLES } from './functionGpuCases';
import type * as Entry from './functionGpuPage';

declare const entry: typeof Entry;
type Texts = Record<string, string>;
type Check = Awaited<ReturnType<typeof Entry.check>>[number];

const AGREES = /^(?:exact|tie|within tolerance)$/;

function described({ wgsl, ...rest }: Check, source = '') {
  return `${inspect(rest, { depth: 3, breakLength: 120 })}\n${source}\n${wgsl}`;
}

describe("the user's function on the GPU", function () {
  this.timeout(RUNS.numRuns * 480);
  let page: Page;
  before(async () => void (page = await openEntry('test/browser/functionGpuPage.ts')));
  after(() => page.close());

  const checkAll = (extension: string, source: string, inputs: Texts[]) =>
    page.evaluate((args) => entry.check(...args), [extension, source, inputs] as const);
  const check = async (extension: string, source: string, texts: Texts = {}) =>
    (await checkAll(extension, source, [texts]))[0];

  describe('calls that were executed elsewhere', () => {
    for (const { name, extension, source, returns, tolerance } of cases)
      it(name, async () => {
        const found = await check(extension, source);
        if (/^[jt]s$/.test(extension)) return assert.match(found.reason!, /64-bit floats/);
        assert.match(found.verdict, AGREES, described(found));
        // A function may also leave values in globals.
        if (returns.words)
          return assert.deepEqual(found.gpu.slice(0, returns.words.length), returns.words.map(BigInt));
        returns.numbers.forEach((expected, at) =>
          assert.ok(
            Math.abs(Number(found.gpu[at]) - expected) <= tolerance * Math.abs(expected),
            described(found),
          ),
        );
      });

    for (const bits of [0x1, 0x400, 0x80000000])
      it(`gives mismatch for each when bits ${bits.toString(16)} of the read-back are flipped`, async () => {
        const restore = await page.evaluateHandle((flipped) => entry.corruptReadBacks(flipped), bits);
        try {
          for (const { name, extension, source } of cases.filter((each) => !/^[jt]s$/.test(each.extension))) {
            const found = await check(extension, source);
            assert.equal(found.verdict, 'mismatch', name);
            // The results alone must show it, without the word that says how the run ended.
            if (bits === 0x80000000)
              assert.ok(
                found.results.some(({ verdict }) => verdict === 'mismatch'),
                described(found),
              );
          }
        } finally {
          await restore.evaluate((undo) => undo());
        }
      });
  });

  describe("each language's own meaning", () => {
    for (const [name, extension, source, texts, expected] of EDGES)
      it(name, async () => {
        const found = await check(extension, source, texts);
        assert.equal(found.gpu.join(', '), expected, described(found));
        assert.notEqual(found.verdict, 'mismatch', described(found));
      });
  });

  describe('what cannot run', () => {
    for (const [name, extension, source, texts, reason, at] of OBSTACLES)
      it(name, async () => {
        const found = await check(extension, source, texts);
        assert.equal(found.verdict, 'unavailable', described(found));
        assert.match(found.reason!, reason);
        if (at) assert.ok(found.at?.includes(at), found.at);
      });
  });

  it('ends loops of every kind that would run on for ever', async () => {
    const restore = await page.evaluateHandle(() => entry.corruptInputs(1));
    try {
      for (const loop of [
        'while (n != 0u) n -= 2u;',
        'do { n -= 2u; if (n != 0u) continue; } while (n != 0u);',
        'for (; (n -= 2u) != 0u;) for (uint i = n; i != 0u; i -= 2u) {}',
      ]) {
        const found = await check('glsl', `uint §f(uint n) { ${loop} return n + 1u; }`, { n: '4' });
        assert.equal(found.verdict, 'unavailable', described(found));
        assert.match(found.reason!, /50,000 passes/);
      }
    } finally {
      await restore.evaluate((undo) => undo());
    }
  });

  it('keeps the inputs out of the shader', async () => {
    const source = 'uniform uint bias; uint §f(uint a) { return a * 3u + bias; }';
    const [first, second] = await checkAll('glsl', source, [
      { a: '0x1234', '::bias': '0x77' },
      { a: '0x5', '::bias': '0x1' },
    ]);
    assert.deepEqual([first.gpu, second.gpu], [[0x1234n * 3n + 0x77n], [16n]]);
    assert.equal(first.wgsl, second.wgsl);
  });

  const random = new Expressions(CPP, RUNS.seed);
  const float = (low: number, high: number) => `${low + ((high - low) * random.below(1 << 24)) / (1 << 24)}`;

  it('agrees with the CPU on every packing built-in', async () => {
    const extensions = {
      glsl: 'glsl',
      wgsl: 'wgsl',
      hlsl: 'hlsl',
      slang: 'slang',
      metal: 'metal',
      glm: 'cpp',
      directXMath: 'cpp',
    };
    let agreed = 0;
    for (const { name, languages, direction, layout: text, form } of builtins()) {
      const layout = layoutNamed(text);
      const [{ kind }] = layout.fields;
      if (text === 'float64' || form === 'dot') continue;
      const count = direction === 'encode' ? componentNames(layout).length : 1;
      const isFloat = direction === 'encode' && (layout.step !== undefined || !/int/.test(kind));
      const isWide = direction === 'decode' && layout.width > 32;
      const [language] = languages;
      const type = isFloat ? 'float' : isWide ? 'uint64_t' : kind === 'sint' && count > 1 ? 'int' : 'uint';
      const stem = language === 'glsl' || language === 'glm' ? `${type[0].replace('f', '')}vec` : type;
      const given = count > 1 ? `${language === 'glm' ? 'glm::' : ''}${stem}${count}` : type;
      const inWgsl = count > 1 ? `vec${count}${type[0]}` : `${type[0]}32`;
      const source =
        language === 'wgsl'
          ? ` fn §f(v: ${inWgsl}) -> ${direction === 'encode' ? 'u32' : `vec${layout.fields.length}${/int/.test(kind) ? kind[0].replace('s', 'i') : 'f'}`} { return ${name}(v); }`
          : `auto §f(${given} v) { return ${language === 'glm' ? 'glm::' : ''}${name}(v); }`;
      const lane = () =>
        isFloat
          ? float(-1.2, 1.2)
          : count > 1
            ? `${random.below(600) - (type === 'int' ? 300 : 0)}`
            : `0x${(random.below(2 ** 32) & 0x3bff3bff).toString(16)}${isWide ? '3bcd8123' : ''}`;
      const inputs = Array.from({ length: 6 }, () => ({
        v: `(${Array.from({ length: count }, lane).join(', ')})`,
      }));
      const checks = await checkAll(extensions[language], source, inputs);
      for (const found of checks)
        assert.match(found.verdict, /exact|tie|within|unspecified/, described(found, source));
      assert.ok(
        checks.some(({ verdict }) => AGREES.test(verdict)),
        described(checks[0], source),
      );
      agreed++;
    }
    assert.ok(agreed > 150, `${agreed}`);
  });

  for (const [type, width] of Object.entries({
    char: 8,
    uchar: 8,
    short: 16,
    ushort: 16,
    int: 32,
    uint: 32,
    long: 64,
    ulong: 64,
  }))
    it(`is exact in every operation on ${type} and its vectors`, async () => {
      const operations = (
        'a+b a-b a*b a/(b|T(1)) a%(b|T(1)) -a ~a a&b a|b a^b a<<T(n) a>>T(n) a<b a<=b a>b a>=b a==b a!=b abs(a) min(a,b) max(a,b) ' +
        'clamp(a,T(3),b) popcount(a) clz(a) ctz(a) reverse_bits(a) extract_bits(a,n%5u,3u) insert_bits(a,b,n%5u,3u) select(a,b,a<b)'
      ).split(' ');
      for (const lanes of ['', '2']) {
        const stores = operations.map((operation, at) => `out[${at}] = T(${operation});`).join(' ');
        const source = `typedef ${type}${lanes} T; void §f(T a, T b, uint n, device T *out) { ${stores} }`;
        const word = () =>
          BigInt.asUintN(
            width,
            random.pick([0n, -1n, BigInt(random.below(2 ** 32)) * 0x9e3779b97f4an]) >>
              BigInt(random.below(width)),
          );
        const value = () =>
          `(${Array.from({ length: Number(lanes) || 1 }, () => BigInt.asIntN(width, word()) >> BigInt(random.below(2) * random.below(width))).join(', ')})`;
        const inputs = Array.from({ length: 16 }, () => ({
          a: value(),
          b: value(),
          n: `0x${random.below(70).toString(16)}`,
        }));
        const names = new Set<string>();
        for (const found of await checkAll('metal', source, inputs)) {
          assert.equal(found.verdict, 'exact', described(found, source));
          for (const { name } of found.results) names.add(name);
        }
        // The CPU has no result where a signed type overflows, but each operation must have had one.
        assert.equal(names.size, operations.length * (Number(lanes) || 1), [...names].join());
      }
    });

  it('translates a long chain of operators, and gives up on a far longer one', async () => {
    const chain = (length: number) => `uint §f(uint a) { return a${' + a'.repeat(length)}; }`;
    assert.deepEqual((await check('glsl', chain(300), { a: '2' })).gpu, [602n]);
    assert.match((await check('glsl', chain(3000), { a: '2' })).reason!, /too long/);
  });

  it('is within the bounds for every float function', async () => {
    const calls = (
      'x/y fmod(x,y) sqrt(y) rsqrt(y) pow(y,x) exp(x) exp2(x) log(y) log2(y) log10(y) sin(x) cos(x) tan(x) asin(x) ' +
      'acos(x) atan(x) atan2(x,y) sinh(x) cosh(x) tanh(x) asinh(x) acosh(y+1) atanh(x) fma(x,y,x) mix(x,y,x) ' +
      'smoothstep(-1.0,1.0,x) smoothstep(x,y+1,0.5) fract(y) step(x,y) length(float2(x,y)) normalize(float3(x,y,1)).y ' +
      'reflect(float2(x,y),float2(y,x)).x refract(float2(x,x),float2(0,1),0.5).y cross(float3(x,y,1),float3(y,2,x)).z ' +
      'determinant(float2x2(x,y,1,x)) copysign(y,x) ldexp(x,int(y*9)) round(y*9) half(x)*half(y) clamp(x,-y,y)'
    ).split(' ');
    const source = `void §f(float x, float y, device float *out) { ${calls.map((call, at) => `out[${at}] = ${call};`).join(' ')} }`;
    const inputs = Array.from({ length: 40 }, () => ({ x: float(-0.95, 0.95), y: float(0.05, 4) }));
    for (const found of await checkAll('metal', source, inputs)) {
      assert.equal(found.results.length, calls.length, described(found));
      for (const [at, result] of found.results.entries())
        assert.match(result.verdict, AGREES, `${calls[at]}: ${inspect(result)}`);
    }
  });

  describe('random programs', () => {
    const inputs = INPUTS.map(([a, b]) => ({ a: `0x${a.toString(16)}`, b: `0x${b.toString(16)}` }));
    const atEntry = ({ text, entry: name }: { text: string; entry: string }) =>
      text.replace(`${name}(`, '§$&');

    for (const dialect of [GLSL, WGSL])
      it(`in ${dialect.id} give exactly the CPU's results`, async () => {
        for (const program of seeds(20).map((seed) => randomProgram(dialect, seed)))
          for (const found of await checkAll(dialect.id, atEntry(program), inputs)) {
            assert.match(found.verdict, AGREES, described(found, program.text));
            assert.equal(found.results[0].verdict, 'exact', described(found, program.text));
          }
      });

    it('of inexact floats are never a mismatch', async () => {
      const verdicts: string[] = [];
      for (const { source, inputs: typed } of seeds(10).map(floatProgram))
        for (const found of await checkAll('glsl', source, typed)) {
          verdicts.push(found.verdict);
          // A constant part may have no result.
          if (found.verdict === 'unavailable')
            assert.match(found.reason!, /no (?:defined )?result|does not fit/, described(found, source));
          assert.notEqual(found.verdict, 'mismatch', described(found, source));
        }
      assert.ok(
        verdicts.filter((verdict) => AGREES.test(verdict)).length > 0.7 * verdicts.length,
        verdicts.join(),
      );
    });

    it('in C++ give what the compiler gives', async () => {
      // WGSL has no doubles, nor pointers that move between variables.
      const { f64: _, ...types } = CPP.types;
      const programs = seeds(12)
        .map((seed) => randomProgram({ ...CPP, types }, seed))
        .map((program) => ({ ...program, text: program.text.replace(/(?<!\*)\bp = [^;]*;/g, '') }));
      const runs = runByCompiler(programs);
      let equal = 0;
      for (const [at, program] of programs.entries())
        for (const [index, found] of (await checkAll('cpp', atEntry(program), inputs)).entries()) {
          assert.match(found.verdict, AGREES, described(found, program.text));
          const { gpu, cpu } = found.results[0];
          assert.equal(cpu, BigInt(runs[at][index].result));
          equal += Number(gpu === cpu);
        }
      assert.ok(equal > 0.9 * programs.length * inputs.length, `${equal}`);
    });
  });
});
