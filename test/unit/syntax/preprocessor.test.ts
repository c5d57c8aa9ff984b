import assert from 'node:assert/strict';
import { translate } from '../../../src/syntax/cfamily/translate';
import type { SourceTree } from '../../../src/syntax/cfamily/translation';
import type { Language } from '../../../src/syntax/language';
import { LimitError } from '../../../src/syntax/limits';
import { textOf } from '../../../src/syntax/source';
import { expanded } from './expanded';
import { nodesIn, parseAll, showTopLevel, treeOf, withoutDefines } from './trees';

const shown = (tree: SourceTree, defines?: Record<string, string>) =>
  withoutDefines(parseAll(tree, defines)).map(showTopLevel);
const read = (text: string, language: Language = 'glsl') => shown(treeOf(text, language));
const inBody = (text: string, language: Language = 'glsl') =>
  read(`void f() {\n${text}\n}`, language)[0].slice('f() -> void {'.length, -1);
const times = (count: number, piece: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => piece(index)).join('');

describe('macro expansion', () => {
  // Each result is what `g++ -E` gives.
  const cases = [
    ['#define A A + B\n#define B A\nA B', 'A + A A + B'],
    ['#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)', '2 * 9 * g'],
    ['#define F(x) x\nF + F(F)(1) F\n(2)', 'F + F ( 1 ) 2'],
    ['#define C(a, b) a ## b\n#define X 1\nC(X, 2) C(0x, FFu) C(, X) C(<, <)', 'X2 0xFFu 1 <<'],
    ['#define C(a, b) a##b\n#define D(a, b) C(a, b)\n#define X 1\nD(X, X)', '11'],
    ['#define T(a, b, c) a ## b ## c\nT(1,,3) T(,,) T(,4,5)', '13 45'],
    ['#define S(x) #x\nS(a  +  "b\\n")', '"a + \\"b\\\\n\\""'],
    ['#define V(a, ...) f(a, ## __VA_ARGS__)\nV(1) V(1, 2, 3)', 'f ( 1 ) f ( 1 , 2 , 3 )'],
    ['#define V(a, ...) a __VA_OPT__(+ g(__VA_ARGS__))\nV(1) V(1, 2)', '1 1 + g ( 2 )'],
    ['#define V(rest...) [rest]\nV(1, (2, 3))', '[ 1 , ( 2 , 3 ) ]'],
    ['#define P 1, 2\n#define G(a, b) a - b\n#define F(x) G(x)\nF(P)', '1 - 2'],
    ['A\n#define A 1\nA\n#undef A\nA\n#define A 2\nA', 'A 1 A 2'],
    ['#define F (x) x\n#define G() 1\nF G()', '( x ) x 1'],
  ];
  for (const [text, expected] of cases)
    it(JSON.stringify(text), () => assert.equal(expanded(text).join(' '), expected));

  it('regroups as the compiler would', () => {
    assert.deepEqual(read('#define M 0xFF << 8\nint a = M + 1, b = M | 1;'), [
      'a: int = (0xFF << (8 + 1))',
      'b: int = (M«(0xFF << 8)» | 1)',
    ]);
  });

  it('stops at a limit, also where options hide the size', () => {
    const doubling = times(40, (n) => `#define M${n + 1}(x) (M${n}(x) | M${n}(x))\n`) + 'int a = M40(1);';
    const hidden = `#if A\n#define F(x) (x+x+x+x)\n#else\n#define F(x) (x*x*x*x)\n#endif\nint a = ${'F('.repeat(9)}1${')'.repeat(9)};`;
    for (const text of [doubling, hidden]) {
      assert.throws(
        () => read(text),
        (error) => error instanceof LimitError && error.message.startsWith('Macros that expand to more than'),
      );
    }
  });

  it('gives a definition as a function', () => {
    const text = '#define M(x) (x << N)\n#define N 8\n#define S(a) a = 1; a++\n#define E';
    assert.deepEqual(parseAll(treeOf(text, 'glsl')).map(showTopLevel), [
      'macro M(x:) {return (x << N«8»)}',
      'macro N() {return 8}',
      'macro S(a:) {(a = 1); (a++)}',
      'macro E() {}',
    ]);
  });
});

describe('sites under macros', () => {
  /** Each operation's own text, and the use that brought it. */
  function sites(text: string) {
    return nodesIn(withoutDefines(parseAll(treeOf(text, 'glsl'))))
      .filter(({ kind }) => kind === 'binary' || kind === 'macro' || kind === 'call')
      .map(
        ({ kind, site }) =>
          `${kind} ${textOf(site)}${site.expansion ? ` from ${textOf(site.expansion)}` : ''}`,
      );
  }

  it('keeps an argument in the text of its user', () => {
    assert.deepEqual(sites('#define F(x) (x >> 8)\nint a = F(b + c) & 1;'), [
      'binary F(b + c) & 1',
      'macro F(b + c)',
      'binary x >> 8 from F(b + c)',
      'binary b + c',
    ]);
  });

  it('names the outermost use', () => {
    assert.deepEqual(sites('#define G(y) (y * 2)\n#define F(x) (G((x | 1)) - 3)\nint a = F(b);'), [
      'macro F(b)',
      'binary G((x | 1)) - 3 from F(b)',
      'macro G((x | 1)) from F(b)',
      'binary y * 2 from F(b)',
      'binary x | 1 from F(b)',
    ]);
  });

  it('stays inside its own text when operands regroup', () => {
    assert.deepEqual(sites('#define M 0xFF << 8\nint a = M + 1;'), [
      'binary 0xFF << 8 from M',
      'binary M + 1',
    ]);
  });

  it('marks the name that the user called, and only the brackets round a node', () => {
    const text = '#define P pack\n#define B(x) (x)\nint a = P((b | c), B(d | e));';
    const nodes = nodesIn(withoutDefines(parseAll(treeOf(text, 'glsl'))));
    const cut = (span?: { start: number; end: number }) => span && text.slice(span.start, span.end);
    const marks = nodes
      .filter(({ kind }) => kind === 'call' || kind === 'binary')
      .map(({ site }) => [cut(site.operator), cut(site.brackets)]);
    assert.deepEqual(marks, [
      ['P', undefined],
      ['|', '(b | c)'],
      ['|', undefined],
    ]);
  });
});

describe('#if', () => {
  const either = (test: string, before = '', language: Language = 'glsl') =>
    read(`${before}\n${test}\nint yes;\n#else\nint no;\n#endif`, language).join(' ').replaceAll(': int', '');
  const cases: [string, string, string?, Language?][] = [
    ['#if 0', 'no'],
    ['#if 0\n#elif 1', 'yes'],
    ['#if N * 2 > 5 && defined N', 'yes', '#define N 3'],
    ['#if F(2) == 4', 'yes', '#define F(x) (1 << x)'],
    ['#if -1 < 0u', 'no'],
    ['#if X', 'no', '#undef X'],
    ['#if 1 || X', 'yes'],
    ['#ifdef __cplusplus', 'no'],
    ['#ifdef __cplusplus', 'yes', '', 'cpp'],
    ['#if defined(__METAL_VERSION__)', 'yes', '', 'metal'],
    ['#ifdef X', '[defined(X)] yes [not defined(X)] no'],
    ['#if (defined X) && 1', '[defined(X)] yes [not defined(X)] no'],
    ['#ifndef X', '[not defined(X)] yes [defined(X)] no'],
    ['#if (X)!=2', '[not X == 2] yes [X == 2] no'],
    ['#if X == 1', 'yes', '#ifndef X\n#define X 1\n#endif'],
    ['#if X', '[X] yes [not X] no', '#ifdef A\n#define X 1\n#endif'],
    ['#ifdef X', 'yes', '#ifdef A\n#define X 1\n#else\n#define X 2\n#endif'],
  ];
  for (const [test, expected, before, language] of cases) {
    it(JSON.stringify([before, test, language].filter(Boolean).join('\n')), () =>
      assert.equal(either(test, before, language), expected),
    );
  }

  it('keeps its place after `#if 0` inside another', () => {
    assert.deepEqual(read("#if A\n#if 0\nit's off\n#else\nint a;\n#endif\nint b;\n#endif\nint c;"), [
      '[A] a: int',
      '[A] b: int',
      'c: int',
    ]);
  });

  it('takes definitions from outside', () => {
    assert.deepEqual(shown(treeOf('#if N > 1\nint a = N;\n#endif', 'glsl'), { N: '2' }), ['a: int = N«2»']);
  });

  it('tells a question from the same one after a redefinition', () => {
    const [first, second] = read(
      '#ifdef X\nint a;\n#endif\n#if B\n#define X\n#endif\n#ifdef X\nint a;\n#endif',
    );
    assert.notEqual(first, second);
  });

  it('wraps whole statements', () => {
    assert.equal(
      inBody('if (a) b;\n#if A\nc; d;\n#elif B\ne;\n#endif\ng;'),
      'if a {b}; #if A {c; d} #else {#if B {e} #else {}}; g',
    );
  });

  it('widens to the statement or declaration that it cuts', () => {
    assert.equal(inBody('w = a\n#if A\n| b\n#endif\n; c;'), '#if A {(w = (a | b))} #else {(w = a)}; c');
    assert.equal(inBody('#if A\nif (a) {\n#else\n{\n#endif\nb; } c;'), '#if A {if a {b}} #else {{b}}; c');
    assert.equal(
      inBody('#if A\nif (a) {\n#endif\nb;\n#if A\n}\n#endif\nc;'),
      '#if A {if a {b}} #else {b}; c',
    );
    assert.equal(
      inBody('if (a) b;\n#if A\nelse c;\n#endif\nd;'),
      '#if A {if a {b} else {c}} #else {if a {b}}; d',
    );
    assert.equal(
      inBody('if (a) { b;\n#if A\n} else {\n#endif\nc; }'),
      '#if A {if a {b} else {c}} #else {if a {b; c}}',
    );
    assert.deepEqual(read('int f(int a\n#if A\n, int b\n#endif\n) { return a; }'), [
      '[A] f(a: int, b: int) -> int {return a}',
      '[not A] f(a: int) -> int {return a}',
    ]);
    assert.deepEqual(read('#if A\nint f() {\n#else\nint g() {\n#endif\nreturn 1; }\nint h;'), [
      '[A] f() -> int {return 1}',
      '[not A] g() -> int {return 1}',
      'h: int',
    ]);
  });

  it('widens a declaration whose branches each end it, or each open its bracket', () => {
    assert.deepEqual(read('int a =\n#if A\n1;\n#else\n2;\n#endif\nint b;'), [
      '[A] a: int = 1',
      '[not A] a: int = 2',
      'b: int',
    ]);
    const translation = translate(
      treeOf('#if A\nint f(int a,\n#else\nint f(\n#endif\nint b) {}\nint g() {}', 'glsl'),
    );
    assert.deepEqual(
      ['f', 'g'].map((name) => translation.declaring(name).length),
      [2, 1],
    );
  });

  it('leaves a name alone where it was found undefined', () => {
    assert.deepEqual(read('#if A\n#define X 1\n#endif\n#ifndef X\nint X;\n#endif'), [
      '[not defined(X)] X: int',
    ]);
  });

  it('widens up to 16 ways', () => {
    const cut = (count: number) => inBody(`w = a\n${times(count, (n) => `#if A${n}\n| b\n#endif\n`)}; c;`);
    assert.equal(cut(4).match(/w =/g)?.length, 16);
    assert.equal(cut(5), '?(); c');
  });

  it("reads WESL's and naga_oil's forms", () => {
    assert.equal(
      read('#ifdef A\nconst a = 1;\n#else ifdef B\nconst a = 2;\n#endif', 'wgsl')[1],
      '[not defined(A), defined(B)] const a: = 2',
    );
    assert.deepEqual(
      read('@if(!A) fn f() {}\n// Otherwise.\n@else fn g(@if(B) x: u32) { @if(A) let y = 1; }', 'wgsl'),
      [
        '[defined(A), defined(B)] g(x: u32) {let y: = 1}',
        '[defined(A), not defined(B)] g() {let y: = 1}',
        '[not defined(A)] f() {}',
      ],
    );
  });
});

describe('a macro with several definitions', () => {
  const using = (first: string, second: string, use: string) =>
    read(`#if A\n#define ${first}\n#else\n#define ${second}\n#endif\n${use}`);

  it('gives options where each is self-contained', () => {
    assert.deepEqual(using('M 1', 'M (2 + 3)', 'int a = M * 2;'), [
      'a: int = (M«A: 1 / not A: (2 + 3)» * 2)',
    ]);
    assert.deepEqual(using('M(x) (x + 1)', 'M g', 'int a = M(2);'), ['a: int = M«A: (2 + 1) / not A: g(2)»']);
  });

  it('is widened otherwise', () => {
    assert.deepEqual(using('M 1', 'M 2 + 3', 'int a = M * 2;'), [
      '[A] a: int = (M«1» * 2)',
      '[not A] a: int = (2 + (3 * 2))',
    ]);
    assert.deepEqual(using('T int', 'T S', 'T a;'), ['[A] a: int', '[not A] a: S']);
  });

  it('is one where they agree, or where the use settles it', () => {
    assert.deepEqual(using('M 1+2', 'M 1 + 2', 'int a = M;'), ['a: int = M«(1 + 2)»']);
    assert.deepEqual(using('M 1', 'M 2', '#if !A\nint a = M;\n#endif'), ['[not A] a: int = M«2»']);
  });

  it('falls back on a default', () => {
    assert.deepEqual(read('#if A\n#define M 1\n#endif\n#ifndef M\n#define M 2\n#endif\nint a = M;'), [
      'a: int = M«A: 1 / not A: 2»',
    ]);
  });
});

describe('includes', () => {
  const header = treeOf('#ifndef H\n#define H\n#define M 1\nint b = N;\n#endif', 'glsl');
  const declaring = (text: string, name: string) =>
    translate(treeOf(text, 'glsl', { 'h.h': header }))
      .declaring(name)
      .map(showTopLevel);

  it('define from their line on, and see the macros before it', () => {
    const text = 'int a = M;\n#define N 2\n#include "h.h"\nint c = M;';
    assert.deepEqual(
      ['a', 'b', 'c'].flatMap((name) => declaring(text, name)),
      ['a: int = M', 'b: int = N«2»', 'c: int = M«1»'],
    );
  });

  it('count first if no line names them, and not at all if the line is off', () => {
    assert.deepEqual(declaring('int a = M;', 'a'), ['a: int = M«1»']);
    assert.deepEqual(declaring('// #include "h.h"', 'b'), []);
    assert.deepEqual(declaring('#if 0\n#include "h.h"\n#endif', 'b'), []);
  });

  it('carry the conditions that all their lines share', () => {
    assert.deepEqual(declaring('#if A\n#include "h.h"\n#endif', 'b'), ['[A] b: int = N']);
    assert.deepEqual(declaring('#if A\n#include "h.h"\n#endif\n#include "h.h"', 'b'), ['b: int = N']);
  });

  it('may form a cycle', () => {
    const includes = new Map<string, SourceTree>();
    const tree = { ...treeOf('#include "self.h"\nint a;', 'glsl'), includes };
    includes.set('self.h', tree);
    assert.equal(translate(tree).declaring('a').length, 1);
  });
});
