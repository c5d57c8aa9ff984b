import assert from 'node:assert/strict';
import { nodeResult, tracesOf } from '../script/running';
import { CPP } from './dialects';
import { runByCompiler } from './oracle';
import { inferred, type Run } from './ours';

// Model-written bodies of `run(a, b)`. `x` and `y` begin as 1 and 2, and `p` as `&x`.
const BODIES = {
  'a test ends where its two sides join': 'x = a & 1 ? 3 : 4; if (a & 1) x = 9; WATCH(x)',
  'a pointer that may be to a global': 'g0 = 5; if (a & 1) p = &g0; *p = 7; WATCH(g0)',
  'a variable is changed under a pointer that may be to it': 'if (a & 1) p = &y; *p = 7; y = 8; WATCH(*p)',
  'a global is changed under a pointer that may be to it': 'if (a & 1) p = &g0; *p = 7; g0 = 8; WATCH(*p)',
  'a loop changes a variable under a pointer':
    'if (a & 1) p = &y; *p = 7; for (uint32_t i = 0; i < (b & 3); i++) y++; WATCH(*p)',
  'two pointers that may be to one variable':
    'uint32_t *q = b & 1 ? &x : &y; if (a & 1) p = &y; *p = 7; *q = 8; WATCH(*p)',
  'a pointer is kept in an earlier pass':
    'for (uint32_t i = 0; i < (b & 3); i++) { y = 5; poke(); WATCH(y) keep(&y); }',
  'a pointer is moved in an earlier pass':
    'for (uint32_t i = 0; i < (b & 3); i++) { y = 5; *p = 6; WATCH(y) p = &y; }',
  'a pointer is moved to a global in an earlier pass':
    'for (uint32_t i = 0; i < (b & 3); i++) { g0 = 5; *p = 6; WATCH(g0) p = &g0; }',
  'a static variable in a loop':
    'for (int pass = 0; pass < 2; pass++) for (uint32_t i = 0; i < (pass ? b & 3 : 1); i++) { static uint32_t n; if (!pass) n = 0; n++; WATCH(n) }',
  'a pointer in a struct': 'struct { uint32_t *to; } s = {&y}; keep(s.to); y = 5; poke(); WATCH(y)',
  'a pointer in an array, at an unknown index': 'uint32_t *all[2] = {&x, &y}; *all[a & 1] = 7; WATCH(y)',
  'a pointer stored at an unknown index':
    'uint32_t *all[2] = {&x, &x}; all[a & 1] = &y; *all[1] = 7; WATCH(y)',
  'a pointer to a pointer': 'uint32_t *q = &y, **r = a & 1 ? &p : &q; **r = 7; WATCH(x) WATCH(y)',
  'a pointer that is made an integer': 'uintptr_t at = (uintptr_t)&y; *(uint32_t *)at = 7; WATCH(y)',
  'a pointer that is copied as bytes':
    'uint32_t *q = &y; std::memcpy(&p, &q, sizeof p); *p = 7; WATCH(x) WATCH(y)',
  'a pointer in a union': 'union { uint32_t *to; void *any; } u; u.to = &y; *u.to = 7; WATCH(y)',
  'a pointer to void': 'void *any = &y; *(uint32_t *)any = 7; WATCH(y)',
  'a reference to one of two variables': 'uint32_t &r = a & 1 ? x : y; r = 7; WATCH(x) WATCH(y)',
  'an assignment to one of two variables': '(a & 1 ? x : y) = 7; WATCH(x) WATCH(y)',
  'one of two variables is passed on': 'bump(a & 1 ? x : y); WATCH(x) WATCH(y)',
  'a lambda': 'auto set = [&] { y = 7; }; if (a & 1) set(); WATCH(y)',
  'a lambda in a loop':
    'auto set = [&] { y++; }; for (uint32_t i = 0; i < (b & 3); i++) { WATCH(y) set(); } WATCH(y)',
  'a lambda with its own copy': 'auto get = [=] { return y; }; y = 7; WATCH(get())',
  'one of two functions': 'void (*call)(uint32_t *) = a & 1 ? fill : keep; call(&y); WATCH(y)',
  'the neighbours of an element that is passed on':
    'uint32_t all[2] = {1, 2}; std::fill_n(&all[0], 2, 9u); WATCH(all[1])',
  memset: 'uint32_t all[2] = {1, 2}; std::memset(all, 0xFF, sizeof all); WATCH(all[1])',
  'memcpy of an unknown length':
    'uint32_t all[2] = {1, 2}, from[2] = {8, 9}; std::memcpy(all, from, a & 8); WATCH(all[1])',
  'a swap': 'std::swap(x, y); WATCH(x)',
  'a range loop by reference': 'uint32_t all[2] = {1, 2}; for (auto &each : all) each += a; WATCH(all[1])',
  'a jump backward': 'again: y++; if (y < (b & 7)) goto again; WATCH(y)',
  'a jump in a callee':
    'auto f = [](uint32_t v) -> uint32_t { if (v & 1) goto odd; return 1; odd: return 2; }; WATCH(f(a))',
  'an exception in a callee':
    'auto f = [](uint32_t v) { try { if (v & 1) throw 1; return 1u; } catch (int) { return 2u; } }; WATCH(f(a))',
  'a jump forward': 'if (a & 1) goto done; y = 7; done: WATCH(y)',
  'an exception': 'try { y = 5; if (a & 1) throw 1; y = 6; } catch (int) { x = 9; } WATCH(x) WATCH(y)',
  'a destructor': '{ struct Setter { uint32_t &to; ~Setter() { to = 7; } } setter{y}; } WATCH(y)',
  'a structured binding': 'uint32_t all[2] = {1, 2}; auto &[first, second] = all; second = 7; WATCH(all[1])',
  'an effect in the test of a loop': 'while (y++ < (b & 7)) x += 2; WATCH(x) WATCH(y)',
  'a cast that drops const': 'const uint32_t *q = &y; fill(const_cast<uint32_t *>(q)); WATCH(y)',
};

/** The code after a label is taken to run only on the paths that reach it with no jump. */
const STILL_FAILING = ['a jump forward'];

describe('a value does not outlive what overwrites it, by g++', () => {
  const programs = Object.values(BODIES).map((body) => {
    let count = 0;
    const watched = body.replace(/WATCH\((.*?\)?)\)/g, (_, value) => `uint32_t seen${count++} = ${value};`);
    const text = `uint32_t g0, g1;
uint32_t run(uint32_t a, uint32_t b) { uint32_t x = 1, y = 2, *p = &x; ${watched} return 0; }\n`;
    return { text, entry: 'run' };
  });
  let runs: Run[][];
  before(() => (runs = runByCompiler(programs)));

  for (const [index, name] of Object.keys(BODIES).entries())
    it(STILL_FAILING.includes(name) ? `${name} (an expected failure)` : name, () => {
      assert.ok(runs[index].some(({ seen }) => seen!.length));
      const { wrong } = inferred(CPP, programs[index], runs[index]);
      assert.equal(wrong.length > 0, STILL_FAILING.includes(name), wrong.join('\n'));
    });
});

// Bodies of `f(n)`, in which `a` and `b` begin as `{ v: 1 }` and `{ v: 2 }`.
const SCRIPTS = [
  '[a, b][n & 1].v = 7; return b.v;',
  'const all = [b, b]; all[n & 1] = a; all[0].v = 7; return a.v;',
  'const o = n ? a : b; o.v = 7; b.v = 8; return o.v;',
  'const o = n ? a : b, p = n > 1 ? a : b; o.v = 7; p.v = 8; return o.v;',
  'let o = a; for (let i = 0; ; i++) { b.v = 5; o.v = 6; if (i >= n) return b.v; o = b; }',
  'for (let i = 0; ; i++) { a.v = 5; poke(); if (i >= n) return a.v; keep(a); }',
  'keep(a); const o = n ? kept : b; o.v = 7; a.v = 8; return o.v;',
  'return (() => { try { if (n) throw 1; return 1; } catch { return 2; } })();',
];

describe("a script's result that depends on what was overwritten, by Node", () => {
  const definitions = 'let kept = {}; function keep(o) { kept = o; } function poke() { kept.v = 9; }';
  const sourceOf = (body: string) => `function f(n) { const a = { v: 1 }, b = { v: 2 }; ${body} }`;
  const constantOf = (body: string) => {
    const { value } = tracesOf(sourceOf(body))
      .find(({ routine }) => routine?.name === 'f')!
      .exports.at(-1)!;
    return value.kind === 'term' ? value.value : undefined;
  };

  it('is constant where nothing was', () =>
    assert.equal(Number(constantOf('(n ? [] : {}).v = 7; return b.v;')), 2));

  for (const body of SCRIPTS)
    it(`is no constant: ${body}`, () => {
      const results = [0, 1, 2].map((n) => nodeResult(definitions + sourceOf(body), `f(${n})`));
      assert.ok(new Set(results).size > 1);
      assert.equal(constantOf(body), undefined);
    });
});
