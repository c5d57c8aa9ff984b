import type { IncludedFile } from '../../../src/analysis/findings';

export interface Extreme {
  readonly id: string;
  readonly text: () => string;
  readonly includes?: () => Map<string, IncludedFile>;
  /** The limit that must be named. Without it, none may be. */
  readonly note?: RegExp;
}

const SIZE = /more than 4,000,000 characters/;
const MINIFIED = /minified script/;
const WORK = /stop after [\d,]+ operations/;
const NESTING = /nested more than \d+ levels/;
const EXPANSION = /Macros that expand to more than/;

function times(count: number, piece: (index: number) => string, gap = '') {
  return Array.from({ length: count }, (_, index) => piece(index)).join(gap);
}

function filled(piece: (index: number) => string, characters: number) {
  return times(characters / piece(10_000).length, piece);
}

const word = (index: number) => `0x${(0xff000000 + index).toString(16)}`;
const minified = (index: number) =>
  `function f${index}(a,b){return a.x>b?g(a,"s",${index}):(a.y>>8&255|b<<8)+1}`;
const inFunction = (body: string) => `uint f(uint w) {\n${body}\nreturn (w >> 8) & 0xFFu; }\n`;
const nested = (open: string, core: string, close: string) =>
  open.repeat(10_000) + core + close.repeat(10_000);
const levels = (level: (next: number, last: number) => string) =>
  times(60, (index) => level(index + 1, index), '\n');

function includeCycle() {
  const includes = new Map<string, IncludedFile>();
  includes.set('a.h', { text: '#include "b.h"\n#define A B\nconst uint C = D | 1u;', includes });
  includes.set('b.h', { text: '#include "a.h"\n#define B A\nconst uint D = C << 1;', includes });
  return includes;
}

/** Sources made to exhaust time, memory or the stack. */
export const EXTREMES: Record<string, Extreme> = {
  'a 5 MB minified line': { id: 'js', text: () => filled(minified, 5e6), note: SIZE },
  'a 3 MB minified line': { id: 'js', text: () => filled(minified, 3e6), note: MINIFIED },
  'a 3 MB minified line in one function': {
    id: 'js',
    text: () => `(()=>{${filled(minified, 3e6)}})()`,
    note: /statement of more than/,
  },
  'a 3 MB script of short lines': {
    id: 'js',
    text: () => filled((i) => `${minified(i)}\n`, 3e6),
    note: WORK,
  },
  '100,000 literals in a table': {
    id: 'glsl',
    text: () =>
      `const uint T[] = uint[](${times(1e5, word, 'u,')}u);\nvec4 f(int i) { return unpackUnorm4x8(T[i]); }`,
  },
  '100,000 literals in a script': { id: 'js', text: () => `const colors = [${times(1e5, word, ',\n')}];` },
  '100,000 constants': {
    id: 'wgsl',
    text: () => times(1e5, (i) => `const C${i} = ${word(i)}u;\n`),
    note: WORK,
  },
  '100,000 literals in one function': {
    id: 'glsl',
    text: () => inFunction(times(1e5, (i) => `w ^= ${word(i)}u;\n`)),
  },
  '10,000 nested brackets': {
    id: 'glsl',
    text: () => inFunction(`w = ${nested('(', 'w & 0xFFu', ')')};`),
    note: NESTING,
  },
  '10,000 nested calls': {
    id: 'wgsl',
    text: () => `const A = ${nested('u32(', '0xFFu << 8', ')')};`,
    note: NESTING,
  },
  '10,000 nested arrays': {
    id: 'js',
    text: () => `const a = ${nested('[', 'w & 0xff', ']')};`,
    note: NESTING,
  },
  '10,000 nested objects': {
    id: 'js',
    text: () => `const a = ${nested('{a:', 'w & 0xff', '}')};`,
    note: NESTING,
  },
  '10,000 nested arrows': {
    id: 'js',
    text: () => `const a = ${nested('w=>', 'w & 0xff', '')};`,
    note: NESTING,
  },
  '10,000 nested blocks': {
    id: 'hlsl',
    text: () => inFunction(nested('{', 'w &= 0xFF;', '}')),
    note: NESTING,
  },
  '10,000 unary operators': {
    id: 'glsl',
    text: () => inFunction(`w &= ${nested('~', '0xFFu', '')};`),
    note: NESTING,
  },
  '10,000 nested templates': {
    id: 'js',
    text: () => `const a = ${nested('`${', 'w & 0xff', '}`')};`,
    note: NESTING,
  },
  '10,000 else-ifs': {
    id: 'glsl',
    text: () => inFunction(nested('if (w > 1u) w &= 0xFFu; else ', 'w = 0u;', '')),
    note: NESTING,
  },
  '10,000 members in a chain': {
    id: 'js',
    text: () => `const a = ${nested('', 'w', '.x')} & 0xff;`,
    note: NESTING,
  },
  '10,000 operands in a chain': { id: 'glsl', text: () => inFunction(`w = ${nested('', 'w', ' | 0x10u')};`) },
  '12,000 fields in a chain': {
    id: 'glsl',
    text: () => inFunction(`w = ${times(12_000, (i) => `((w >> ${i % 32}) & 1u)`, ' | ')};`),
  },
  '12,000 operands in a chain, in a script': {
    id: 'js',
    text: () => `function f(w) { return ${times(12_000, (i) => `w << ${i % 32}`, ' |\n')}; }`,
    note: NESTING,
  },
  '20 nested short loops': {
    id: 'glsl',
    text: () =>
      inFunction(
        `${times(20, (i) => `for (int i${i} = 0; i${i} < 4; i${i}++) {\n`)}w = (w << 1) | 1u;${'}'.repeat(20)}`,
      ),
  },
  '20 nested short loops, called with a constant': {
    id: 'glsl',
    text: () =>
      `${inFunction(`${times(20, (i) => `for (int i${i} = 0; i${i} < 4; i${i}++) {\n`)}w ^= 1u;${'}'.repeat(20)}`)}uint k = f(0xFF00u);`,
  },
  'a switch of 300 KB': {
    id: 'glsl',
    text: () => inFunction(`switch (w) {\n${filled((i) => `case ${i}u: w = ${word(i)}u; break;\n`, 3e5)}}`),
  },
  '10,000 nested #ifs': {
    id: 'glsl',
    text: () => inFunction(nested('#if A\n', 'w &= 0xFFu;\n', '#endif\n')),
    note: NESTING,
  },
  '10,000 brackets left open': {
    id: 'glsl',
    text: () => inFunction(`w = ${nested('(', 'w & 0xFFu', '')};`),
    note: NESTING,
  },

  'object-like macros that double at each level': {
    id: 'glsl',
    text: () =>
      `#define M0 w\n${levels((n, m) => `#define M${n} (M${m} | M${m})`)}\n${inFunction(`w = M60;`)}`,
    note: EXPANSION,
  },
  'function-like macros that double at each level': {
    id: 'glsl',
    text: () =>
      `#define M0(x) (x << 1)\n${levels((n, m) => `#define M${n}(x) (M${m}(x) | M${m}(x))`)}\n${inFunction(`w = M60(w);`)}`,
    note: EXPANSION,
  },
  'arrays that double at each level': {
    id: 'js',
    text: () =>
      `const a0 = [0xff0000ff];\n${levels((n, m) => `const a${n} = [a${m}, a${m}];`)}\nnew Uint32Array(a60); f(a60[i] & 0xff);`,
  },
  'spread arrays that double at each level': {
    id: 'js',
    text: () =>
      `const a0 = [0xff0000ff];\n${levels((n, m) => `const a${n} = [...a${m}, ...a${m}];`)}\nf(a60[i] & 0xff);`,
  },
  'vectors that double at each level': {
    id: 'glsl',
    text: () =>
      inFunction(`uvec2 a0 = uvec2(0xFFu);\n${levels((n, m) => `uvec4 a${n} = uvec4(a${m}, a${m}) >> 1;`)}`),
  },
  'strings that double at each level': {
    id: 'js',
    text: () =>
      `const s0 = 'uint a = w & 0xFFu;';\n${levels((n, m) => `const s${n} = \`void main() { \${s${m}} \${s${m}} w >> 8; }\`;`)}`,
  },
  'BigInts that square at each level': {
    id: 'js',
    text: () =>
      `const b0 = 0xffffffffn;\n${levels((n, m) => `const b${n} = (b${m} * b${m}) << 1n;`)}\nf(1n << 4000000000n, 9n ** 4000000000n & 0xffn);`,
  },
  'recursive functions': {
    id: 'glsl',
    text: () =>
      'uint a(uint w) { return b(w >> 1) | a(w << 1) | b(w); }\nuint b(uint w) { return a(w & 0xFFu) ^ b(w) ^ a(0xFF00FF00u); }',
  },
  'recursive macros and constants': {
    id: 'glsl',
    text: () =>
      `#define A (A | B)\n#define B F(A)\n#define F(x) F(x << 1)\nconst uint C = C | D;\nconst uint D = C << 1;\n${inFunction('w &= A | D;')}`,
  },
  'recursive includes': {
    id: 'glsl',
    text: () => `#include "a.h"\n${inFunction('w &= A | C;')}`,
    includes: includeCycle,
  },
  '30,000 @bits comments': {
    id: 'glsl',
    text: () => times(3e4, (i) => `const uint A${i} = ${word(i)}u; // @bits unorm4x8\n`),
    note: WORK,
  },
  '30,000 ignored faults': {
    id: 'glsl',
    text: () => times(3e4, (i) => `uint f${i}(uint w) { return (w >> 28) & 0xF0u; } // @bits-ignore\n`),
    note: WORK,
  },
  'a template of blank lines': {
    id: 'js',
    text: () => `const a = \`uint a = w & 0xFFu${' \n'.repeat(5e5)}x\`;`,
  },
  'a literal of a million digits': {
    id: 'glsl',
    text: () => inFunction(`w &= ${'1'.repeat(1e6)}q | 0x${'f'.repeat(1e6)}q;`),
  },
  'unterminated comments': {
    id: 'wgsl',
    text: () => `const A = 0xFFu << 8;\n${filled(() => '/* w & 0xFF ', 1e6)}`,
  },
  'an unterminated template': {
    id: 'js',
    text: () => `const a = \`${filled(() => 'uint a = w & ${b};\n', 1e6)}`,
    note: WORK,
  },
  'unterminated strings and regular expressions': {
    id: 'js',
    text: () => filled(() => 'a = w & 0xff + "b;\nc = /[d;\n', 1e6),
  },
};
