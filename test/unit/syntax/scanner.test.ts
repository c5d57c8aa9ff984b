import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parser } from '@lezer/javascript';
import fc from 'fast-check';
import { globSync } from 'glob';
import { ROOT } from '../../../scripts/lib/paths';
import type { Language } from '../../../src/syntax/language';
import { Kind, Scanner } from '../../../src/syntax/scanner';
import { RUNS } from '../paste/fuzz';

function scanned(text: string, language: Language) {
  const scanner = new Scanner(text, language, 0, false);
  const tokens = [];
  while (scanner.next() !== Kind.End)
    tokens.push({ kind: scanner.kind, start: scanner.start, end: scanner.end });
  return tokens;
}

/** A text with each character of a number shown as `9`, of text as `"`, and of a comment as a space. */
function painted(text: string, spans: { start: number; end: number; paint?: string }[], ground: string) {
  const characters = ground.split('');
  for (const { start, end, paint } of spans) {
    for (let at = start; at < end; at++) characters[at] = paint ?? text[at];
  }
  return characters.map((each, at) => (/\s/.test(text[at]) ? text[at] : each)).join('');
}

function byScanner(text: string) {
  const spans = scanned(text, 'script').map(({ kind, start, end }) => ({
    start,
    end,
    paint: kind === Kind.Number ? '9' : kind === Kind.String || kind === Kind.StringOpen ? '"' : undefined,
  }));
  return painted(text, spans, ' '.repeat(text.length));
}

/** Undefined if Lezer finds a syntax error. */
function byLezer(text: string, dialect: string) {
  const spans: Parameters<typeof painted>[1] = [];
  let valid = true;
  parser
    .configure({ dialect })
    .parse(text)
    .iterate({
      enter({ name, type, from: start, to: end }) {
        valid &&= !type.isError;
        if (name === 'Number') spans.push({ start, end, paint: '9' });
        else if (/^(?:String|RegExp|Template(?:String|Type)|JSXElement)$/.test(name))
          spans.push({ start, end, paint: '"' });
        else if (name.endsWith('Comment')) spans.push({ start, end, paint: ' ' });
        else if (name === 'Interpolation') spans.push({ start: start + 2, end: end - 1 });
        else if (name === 'JSXEscape' || name === 'JSXSpreadAttribute')
          spans.push({ start: start + 1, end: end - 1 });
      },
    });
  return valid ? painted(text, spans, text) : undefined;
}

function scripts(dialect: string) {
  const leaf = fc.constantFrom(
    'a',
    'größe',
    '$b',
    'a.in',
    'a.return',
    'this.#p',
    'i++',
    'a?.b',
    'a?.[0]',
    '0',
    '0xFF_00',
    '0b11n',
    '0o17',
    '1_000',
    '1.5e-3',
    '.5',
    '5.',
    '1..toFixed()',
    '0xE+1',
    `'0x1'`,
    `"it's // 1"`,
    `'\\''`,
    `"\\\\"`,
    `'\`'`,
    `'a\\\n1'`,
    '`\\`1`',
    '`$1 \\${2}`',
    '`/* 1`',
    '/1/',
    '/[/"]1/g',
    "/\\/'1/",
    '/`{/',
    '/=1/',
    '/[\\]/]/',
    ...(dialect.includes('ts')
      ? ['a!', 'f<T>(1)', '(a as B<C<1>>)', '(<T,>(x: T) => 1)', '(<T extends U>(x: T) => 1)']
      : []),
    ...(dialect === 'ts' ? ['(<T>(x: T) => 1)', '(<B>a)'] : []),
  );
  const gap = fc.constantFrom('', ' ', ' ', '\n', " /* 1 ' ` */ ", ' // 2 " /*\n');
  const fill = (forms: string[], part: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom(...forms), part, part, gap)
      .map(([form, a, b, space]) => form.replace(/[AB_](?!\w)/g, (hole) => ({ A: a, B: b })[hole] ?? space));
  const forms = [
    'A /_ B',
    '(A)/_ B',
    '[A]_ / B',
    'A <_ B',
    'A >> B',
    'A ? .5 : B',
    'A ?? B',
    '!_(A)',
    'typeof A',
    'f(_ A, B)',
    '({ k: A,_ l: B })',
    '((x) =>_ A)',
    '`1 ${_ A} } ${B}`',
    'tag`${A}`',
    ...(dialect.includes('jsx')
      ? [
          `(<p k="1>" l={A}>it's 2 // {B}</p>)`,
          '(<a.b {...A} />)',
          '(<><br/>{A}<i>`3</i></>)',
          '(<p on>{_ A}</p>)',
        ]
      : []),
  ];
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof({ maxDepth: 3 }, leaf, fill(forms, tie('expression'))),
  }));
  const statements = [
    'x =_ A;',
    'x /= A;',
    'if (A) {_ y = B; }',
    'function f() { return A; }',
    'for (const k of A) f(B);',
    'switch (x) { case A: f(B); }',
    'if (x) {} /"1/.test(A);',
    'if (A) /"1/.test(B);',
    'class K { m = A; }',
  ];
  return fc
    .array(fill(statements, expression), { minLength: 1, maxLength: 3 })
    .map((lines) => lines.join('\n'));
}

describe('the scanner, against Lezer', () => {
  for (const dialect of ['', 'ts', 'jsx', 'jsx ts']) {
    it(`finds the same numbers, text and comments in generated ${dialect || 'js'}`, () => {
      fc.assert(
        fc.property(scripts(dialect), (text) => {
          const expected = byLezer(text, dialect);
          fc.pre(expected !== undefined);
          assert.equal(byScanner(text), expected);
        }),
        { ...RUNS, maxSkipsPerRun: 1 },
      );
    });
  }

  it('finds the same in three.js', () => {
    const files = globSync(
      'node_modules/three/{src/{extras,math,renderers/webgl},examples/jsm/loaders}/*.js',
      { cwd: ROOT },
    );
    let compared = 0;
    for (const file of files.toSorted().filter((_, index) => index % Math.ceil(2000 / RUNS.numRuns) === 0)) {
      const text = readFileSync(path.join(ROOT, file), 'utf8');
      const expected = byLezer(text, '')?.split('\n');
      if (!expected) continue;
      byScanner(text)
        .split('\n')
        .forEach((line, index) => assert.equal(line, expected[index], `${file}:${index + 1}`));
      compared++;
    }
    assert.ok(compared >= 3);
  });
});

describe('the scanner, in shaders', () => {
  const cases: [Language, string, string[]][] = [
    ['wgsl', '/* a /* b */ 1 */ 2', ['2']],
    ['glsl', '/* a /* b */ 1', ['1']],
    ['glsl', '// a \\\r\n1\n2', ['2']],
    ['wgsl', '// a \\\n1', ['1']],
    ['wgsl', '0x1.8p-1f-0x1e-1', ['0x1.8p-1f', '-', '0x1e', '-', '1']],
    ['hlsl', '1.xxx*1.f+.5e+3h', ['1', '.', 'xxx', '*', '1.f', '+', '.5e+3h']],
    ['cpp', `0xFF'FF+'1'+1'000ull`, [`0xFF'FF`, '+', `'1'`, '+', `1'000ull`]],
    ['cpp', 'R"x(1)" 2)x" 3', ['R"x(1)" 2)x"', '3']],
    ['glsl', '#define A \\\n1\n2', ['#define', 'A', '1', '', '2']],
    ['glsl', '\uFEFF#define größe 1', ['#define', 'größe', '1', '']],
    ['metal', 'a>>=b->c::d', ['a', '>>=', 'b', '->', 'c', '::', 'd']],
  ];
  for (const [language, text, expected] of cases) {
    it(`splits ${language} ${JSON.stringify(text)}`, () => {
      assert.deepEqual(
        scanned(text, language).map(({ start, end }) => text.slice(start, end)),
        expected,
      );
    });
  }
});
