import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseLoneExpression, translate } from '../../../src/syntax/cfamily/translate';
import type { Language } from '../../../src/syntax/language';
import { LimitError } from '../../../src/syntax/limits';
import { outline } from '../../../src/syntax/outline';
import { RUNS } from '../paste/fuzz';
import { nodesIn, parseAll, show, showTopLevel, treeOf, withoutDefines } from './trees';

const read = (text: string, language: Language) =>
  withoutDefines(parseAll(treeOf(text, language))).map(showTopLevel);

const STATEMENTS: [Language, string, string][] = [
  ['glsl', 'a = b | c & d == e << 1 + 2 * -f;', '(a = (b | (c & (d == (e << (1 + (2 * (-f))))))))'],
  ['glsl', 'a = b ? c : d = e, f;', '((a = (b ? c : (d = e))) , f)'],
  ['glsl', 'uint[2] a = uint[2](1u, 2u), b[3];', 'a: [2]uint = [2]uint{1u, 2u}; b: [3][2]uint'],
  ['glsl', 'x = a < b > (c); sample = $hole$ + #{N};', '(x = ((a < b) > c)); (sample = ($hole$ + #{N}))'],
  ['glsl', 'do w >>= 1; while (w > 0); discard;', 'do (; (w > 0); ) {(w >>= 1)}; discard'],
  ['cpp', 'a * b; S * c; U* d; a & b;', '(a * b); c: S*; d: U*; (a & b)'],
  ['cpp', 'S x(1), y{2}; S g(int); S(3);', 'x: S = {1}; y: S = {2}; g(: int) -> S; S(3)'],
  [
    'cpp',
    'x = (S)-a + (b)-c + (U)d + (U*)&e;',
    '(x = ((((cast(S, (-a)) + b) - c) + cast(U, d)) + cast(U*, (&e))))',
  ],
  ['cpp', 'x = g<S>(a) + (a < b > (c));', '(x = (g<S>(a) + ((a < b) > c)))'],
  ['cpp', 'g(a < b, c > d); x = a < b && c > (d);', 'g((a < b), (c > d)); (x = ((a < b) && (c > d)))'],
  ['cpp', 'std::array<V<int>, (8 >> 1)> a; V<V<int>> b;', 'a: std::array<V<int>, (8 >> 1)>; b: V<V<int>>'],
  ['cpp', 'bool discard = a.discard; discard = 1;', 'discard: bool = a.discard; (discard = 1)'],
  ['cpp', 'int S = 1; x = (S)-1;', 'S: int = 1; (x = (S - 1))'],
  ['cpp', 'x = sizeof(unsigned long) + sizeof a[0];', '(x = (sizeof(unsigned long) + sizeof(a[0])))'],
  ['cpp', 'auto g = [&, k](int a) -> int { return a; };', 'g: = [&, k](a: int) -> int {return a}'],
  [
    'cpp',
    'if (int a = g()) b; for (auto& v : all) v = 0;',
    'if a: int = g(); a {b}; for v: auto& in all {(v = 0)}',
  ],
  ['cpp', 'union { float f; int i; } u = {.f = 1};', 'union {f: float; i: int}; u: that struct = {f: 1}'],
  ['cpp', 'auto [a, b] = g(); a++;', '[a, b]: = g(); (a++)'],
  ['cpp', 'switch (a) { case 1: b; default: break; }', 'switch a 1: {b} default: {break}'],
  ['hlsl', 'UNROLL for (;;) {} [branch] if (a) b;', 'for (; ; ) {}; if a {b}'],
  ['hlsl', 'EACH(i) { w |= i; }', 'for (; ?(EACH(i)); ) {(w |= i)}'],
  ['slang', 'let a = no_diff g(); var b : uint = 1;', 'let a: = g(); var b: uint = 1'],
  [
    'wgsl',
    'var a: vec2<u32>= vec2(1); if a.x < b { _ = &a; }',
    'var a: vec2<u32> = vec2(1); if (a.x < b) {(_ = (&a))}',
  ],
  ['wgsl', 'loop { a++; continuing { b--; break if b < 0; } }', 'do (; (!(b < 0)); (b--)) {(a++)}'],
  ['wgsl', 'switch a { case 1, 2: { b++; } default { } }', 'switch a 1, 2: {(b++)} default: {}'],
  ['wgsl', 'for (var i = 0; i < 4; i++) { *p = i; }', 'for (var i: = 0; (i < 4); (i++)) {((*p) = i)}'],
  // Half-typed code spoils only its own statement.
  ['glsl', 'a = b | ;\nc = 1;', '(a = (b | ?())); (c = 1)'],
  ['glsl', 'a = g(b,\nuint c = 1;', '(a = g(b, ?())); c: uint = 1'],
  ['glsl', 'a = b &\nreturn c;', '(a = (b & ?())); return c'],
  ['glsl', 'uint a = 1\nb = a;\nc\nd = 2;', 'a: uint = 1; (b = a); c; (d = 2)'],
  ['glsl', 'a = b c & 1; d.;', '?((a = b), (c & 1)); ?(d)'],
  ['wgsl', 'let a = b >>\nlet c = 1;', 'let a: = (b >> ?()); let c: = 1'],
];

const FILES: [Language, string, string[]][] = [
  [
    'glsl',
    'precision highp float;\nw |= 1u;\nif (a) { b; } else { c; }',
    ['using', '(w |= 1u)', 'if a {b} else {c}'],
  ],
  [
    'glsl',
    'for (int i = 0; i < 2; i++) a++;\ndo { a--; } while (a);',
    ['for (i: int = 0; (i < 2); (i++)) {(a++)}', 'do (; a; ) {(a--)}'],
  ],
  [
    'glsl',
    'layout(std430, binding = 1) buffer B { uint a[]; };',
    ['@std430 @binding(1) buffer block B {a: []uint}'],
  ],
  ['glsl', 'out V { vec2 a; } v;', ['out block V {a: vec2}', 'out v: that struct']],
  [
    'hlsl',
    'cbuffer C : register(b0) { uint a; }\nuint b;',
    ['@register(b0) cbuffer block C {a: uint}', 'b: uint'],
  ],
  [
    'hlsl',
    'CBUFFER_START(C)\nuint a;\nCBUFFER_END\nuint b;',
    ['CBUFFER_START(C)', 'a: uint', 'CBUFFER_END b: uint'],
  ],
  [
    'hlsl',
    'static const uint N = 3; struct S { uint a : N; uint b : COLOR0; };',
    ['static const N: uint = 3', 'struct S {a: uint bits N; @COLOR0 b: uint}'],
  ],
  [
    'hlsl',
    'Shader "a" { Properties { _A ("a", Int) = 1 } SubShader { Pass { Cull Off\nCGPROGRAM\nuint a;\nENDCG\n} } }',
    ['a: uint'],
  ],
  [
    'metal',
    'METAL_FUNC uint f(device uint* p [[buffer(0)]]) {}',
    ['METAL_FUNC f(@buffer(0) device p: uint*) -> uint {}'],
  ],
  [
    'cpp',
    'namespace a { namespace b::c { int x; } int y; } int z;',
    ['in a::b::c x: int', 'in a y: int', 'z: int'],
  ],
  ['cpp', 'extern "C" { int a; }\nusing U = unsigned char;', ['a: int', 'alias U = unsigned char']],
  [
    'cpp',
    'template <class T = int> T f(T a) { return (T)-a; } int b;',
    ['<T> f(a: T) -> T {return cast(T, (-a))}', 'b: int'],
  ],
  [
    'cpp',
    'S::S(int a) : b{a}, c(1) {} bool operator==(S a, S b) {} int d;',
    ['constructor S::S(a: int) b{a} c{1} {}', 'operator==(a: S, b: S) -> bool {}', 'd: int'],
  ],
  [
    'cpp',
    'class API S : public B { public: virtual ~S(); unsigned a : 3, : 0; };',
    ['class S : B {virtual ~S(); a: unsigned bits 3; : unsigned bits 0}'],
  ],
  ['cpp', 'typedef enum { A = 1, B } E;', ['enum {A: = 1; B:}', 'alias E = that enum']],
  [
    'slang',
    'extension S { property a : uint { get { return b; } set { b = newValue; } } __init() {} }',
    [
      'extension struct S {property getter a() -> uint {return b}; property setter a(newValue: uint) {(b = newValue)}; constructor S() {}}',
    ],
  ],
  ['slang', 'import a.b;\nT f<T : I, let N : int>(T a) {}', ['<T, int N> f(a: T) -> T {}']],
  [
    'wgsl',
    '#import a::{b,\n c}\nstruct S { @align(16) a: u32, b: array<u32, 2> }',
    ['struct S {@align(16) a: u32; b: array<u32, 2>}'],
  ],
];

describe('the parser of shaders, C and C++', () => {
  for (const [language, text, expected] of STATEMENTS) {
    it(`reads ${language} ${JSON.stringify(text)}`, () => {
      const head = language === 'wgsl' ? 'fn f()' : 'struct S {}; void f()';
      const last = read(`${head} {\n${text}\n}`, language).at(-1)!;
      assert.equal(last.slice(last.indexOf('{') + 1, -1), expected);
    });
  }
  for (const [language, text, expected] of FILES) {
    it(`reads ${language} ${JSON.stringify(text)}`, () => assert.deepEqual(read(text, language), expected));
  }

  it('records the packing in force', () => {
    const text = '#pragma pack(push, 2)\nstruct A {};\n#pragma pack(pop)\nstruct B {};';
    assert.deepEqual(
      parseAll(treeOf(text, 'cpp')).map(({ node }) => node.kind === 'struct' && node.packing),
      [2, undefined],
    );
  });

  it('reads a long chain, and names the limit on nesting', () => {
    const tree = (value: string) => nodesIn(parseAll(treeOf(`int a = ${value};`, 'cpp')));
    assert.equal(tree(`w${' | w'.repeat(12_000)}`).filter(({ kind }) => kind === 'binary').length, 12_000);
    for (const open of ['(', '~', 'f(', '{', 'a ? b : ', '(int)', '[]{ return '])
      assert.throws(() => tree(open.repeat(5000)), LimitError);
  });

  it('reads a lone expression, and nothing else', () => {
    const lone = (text: string) => show(parseLoneExpression({ id: '', text, language: 'cpp' }));
    assert.equal(lone(' (1u << 4) | 3 '), '((1u << 4) | 3)');
    for (const text of ['', '1 |', '(1 | 2', '1 2', 'f(1 +)', '1;']) assert.equal(lone(text), '', text);
  });
});

describe('looking names up', () => {
  const text = `
    #define MAKE(n) int get_##n() { return 1; }
    #define USE table[0]
    enum E { A, B };
    uniform U { int open; };
    uniform V { int closed; } v;
    namespace n { int f(); }
    int S::f() { return USE; }
    MAKE(red)
    int g() { return open; }`;
  const translation = translate(treeOf(text, 'hlsl'));
  const kinds = (name: string) => translation.declaring(name).map(({ node }) => node.kind);

  it('finds each kind of declaration', () => {
    assert.deepEqual(['B', 'open', 'closed', 'f', 'get_red', 'table'].map(kinds), [
      ['enum'],
      ['struct'],
      [],
      ['function', 'function'],
      ['function'],
      [],
    ]);
  });

  it('finds a use by way of a macro', () => {
    assert.deepEqual(withoutDefines([...translation.mentioning('table')]).map(showTopLevel), [
      'S::f() -> int {return USE«table[0]»}',
    ]);
  });
});

describe('damaged code', () => {
  const pieces = [...STATEMENTS, ...FILES].flatMap(([, text]) => text.match(/\w+ ?|\W/g)!);
  const directives = [
    '#if A',
    '#if 0',
    '#ifdef B',
    '#elif C',
    '#else',
    '#endif',
    '#define a (',
    '#define b(c) c##c #c',
    '#define S }',
    '#define a 1',
    '#undef a',
  ];
  const piece = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...pieces, '@if(A) ', '@else ') },
    {
      weight: 2,
      arbitrary: fc.constantFrom(
        ...[...STATEMENTS, ...FILES].map(([, text]) => text),
        'void f() {',
        'fn f() {',
      ),
    },
    { weight: 2, arbitrary: fc.constantFrom(...directives.map((line) => `\n${line}\n`)) },
  );
  const texts = fc.array(piece, { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
  const languages = fc.constantFrom<Language>('glsl', 'wgsl', 'hlsl', 'slang', 'metal', 'cpp');

  it('always gives a tree whose sites lie in the text', () => {
    fc.assert(
      fc.property(texts, languages, (text, language) => {
        for (const { site } of nodesIn(parseAll(treeOf(text, language))))
          assert.ok(site.start >= 0 && site.start <= site.end && site.end <= text.length);
      }),
      RUNS,
    );
  });

  it('has the same outline after an edit as afresh', () => {
    fc.assert(
      fc.property(texts, piece, piece, texts, languages, (before, old, typed, after, language) => {
        const scan = (text: string, previous?: ReturnType<typeof outline>) =>
          outline(text, language, () => false, previous);
        assert.deepEqual(
          scan(before + typed + after, scan(before + old + after)),
          scan(before + typed + after),
        );
      }),
      RUNS,
    );
  });
});
