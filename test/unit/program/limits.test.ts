import assert from 'node:assert/strict';
import type { Language } from '../../../src/syntax/language';
import { LimitError } from '../../../src/syntax/limits';
import { lowered } from './lowered';

const times = (count: number, piece: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => piece(at)).join('\n');

function lowerFirst(language: Language, text: string) {
  return lowered(text, language).routines[0].body().statements;
}

describe('lowering code that is made to exhaust it', () => {
  const answered: Record<string, [Language, string]> = {
    'a long chain of constants': ['wgsl', `fn f() -> u32 { return 1u${' | 2u'.repeat(12_000)}; }`],
    'a long chain of tests': ['glsl', `bool f(bool a) { return a${' && a'.repeat(12_000)}; }`],
    'structs that double': [
      'cpp',
      `int f() { S60 s; } struct S0 { int a = 1; }; ${times(60, (at) => `struct S${at + 1} { S${at} a, b; };`)}`,
    ],
    'bases that double': [
      'cpp',
      `int f(S60 s) { return s.g(); } struct S0 { int a; }; ${times(60, (at) => `struct S${at + 1} : S${at}, S${at} {};`)}`,
    ],
    'lists in calls in lists': ['cpp', `int f() { return ${'abs({'.repeat(40)}1${'}, 2)'.repeat(40)}; }`],
    'a struct that holds itself': ['cpp', 'int f(A a) { return a.z + sizeof(a); } struct A : A { A a; };'],
  };
  for (const [name, [language, text]] of Object.entries(answered))
    it(`answers ${name}`, () => assert.equal(lowerFirst(language, text).length, 1));

  const refused: Record<string, string> = {
    'a long chain of aliases': `int f() { T999 a; } using T0 = int; ${times(999, (at) => `using T${at + 1} = T${at};`)}`,
    'a default argument that calls its function': 'int f() { return d(); } int d(int a = d()) { return a; }',
    'hundreds of labels': `int f() { ${times(300, (at) => `int a${at}; l${at}: a0++;`)} }`,
  };
  for (const [name, text] of Object.entries(refused))
    it(`names a limit for ${name}`, () => assert.throws(() => lowerFirst('cpp', text), LimitError));
});
