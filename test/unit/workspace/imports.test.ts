import assert from 'node:assert/strict';
import { analyse } from '../../../src/analysis/document';
import { languageOf } from '../../../src/syntax/language';
import { IMPORT_LIMITS } from '../../../src/workspace/imports/load';
import { loadSurroundings, snapshotOf, type Surroundings } from '../../../src/workspace/snapshot';
import { summary } from '../analysis/check';
import { hostOf } from './memory';

type Files = Record<string, string>;

/** Opens the first file. */
async function open(marked: Files, previous?: Surroundings) {
  const [[path, text]] = Object.entries(marked);
  const source = { id: `/${path}`, text: text.replace('§', ''), language: languageOf('', path)! };
  const host = hostOf({ ...marked, [path]: source.text });
  const surroundings = await loadSurroundings(source, host, previous);
  const snapshot = snapshotOf(source, surroundings, host.settings);
  const links = [...surroundings.imports.values()].flatMap((paths) => [...paths.values()]);
  const loaded = [...new Set(links.flatMap((file) => ('text' in file ? file.id!.slice(1) : [])))].sort();
  const analysis = analyse(snapshot);
  return { surroundings, snapshot, loaded, analysis, finding: analysis.at(text.indexOf('§')) };
}

/** The number that the marked call returns. */
async function result(files: Files) {
  const { finding } = await open(files);
  const value = finding?.role === 'call' ? finding.outputs.at(0)?.value : undefined;
  return value && 'value' in value ? Number(value.value) : undefined;
}

/** The layouts and calls with a lens, which must be the same with the speed filter off. */
async function lenses(files: Files) {
  const { snapshot } = await open(files);
  const [filtered, all] = [true, false].map((speedFilter) =>
    analyse(snapshot, undefined, { speedFilter }).findings(),
  );
  assert.deepEqual(filtered.map(summary), all.map(summary));
  return filtered.filter((finding) => 'notable' in finding && finding.notable).map(summary);
}

function script(imports: string, expression: string) {
  return `${imports}\nfunction probe(n) { return n + ${expression}; }\n§probe(0);`;
}

describe('imports in scripts', () => {
  const library = {
    'lib/bits.ts': `export const A = 1, B = 2;
      const hidden = 3, inner = 4;
      export { inner as outer };
      export enum Flag { Wet = 1 << 2, Thin = 1 << 3 }
      export function twice(x: number) { return x * 2 + hidden; }
      export class Box { static N = 6; constructor(public v: number) {} get() { return this.v + B; } }
      export const TABLE = [10, 20];
      export let loose = 5;
      export default 7;`,
    'lib/index.ts': `export * from './bits'; export * as all from './bits'; export { A as One, default as Seven } from './bits.js';`,
  };
  for (const [imports, expression, expected] of [
    [`import { A, B } from './lib/bits';`, 'A + B', 3],
    [`import type { T } from './t'\nimport { type U, outer as o, } from "./lib/bits.js"`, 'o', 4],
    [`import seven, { Flag } from './lib/bits.ts';`, 'seven + Flag.Thin', 15],
    [`import * as bits from './lib/bits';`, 'bits.twice(bits.Flag.Wet) + bits.default', 18],
    [`import { Box } from './lib';`, 'new Box(Box.N).get()', 8],
    [`import { One, Seven, all, TABLE } from './lib/';`, 'One + Seven + all.B + TABLE[1]', 30],
    [`import seven from './lib';`, 'seven', undefined],
    [`import { hidden } from './lib/bits';`, 'hidden', undefined],
    [`import { loose } from './lib/bits';`, 'loose', undefined],
    [`/*\nimport { A } from './lib/bits';\n*/`, 'A', undefined],
    ["const s = `\nimport { A } from './lib/bits';`;", 'A', undefined],
    [`import { A } from './lib/bits.ts?raw';`, 'A', undefined],
    [`import { TABLE as T } from './lib'; export function f() { T[0] = 1; }`, 'T[0]', undefined],
    [`import * as m from './lib'; export function f() { m.TABLE[0] = 1; }`, 'm.TABLE[0]', undefined],
    [`import * as m from './lib'; export function f() { change(m); }`, 'm.TABLE[0]', undefined],
    [`import { Box } from './lib'; export function f() { Box.N = 1; }`, 'Box.N', undefined],
  ] as const) {
    it(`${imports} ${expression}`, async () =>
      assert.equal(await result({ 'main.ts': script(imports, expression), ...library }), expected));
  }

  for (const [exported, expression, expected] of [
    ['export default function (x) { return x + 1; }', 'it(1)', 2],
    ['export default function named(x) { return x + 1; }', 'it(1)', 2],
    ['export default (x) => x + 1;', 'it(1)', 2],
    ['class A { static N = 2; }\nexport default class extends A {}', 'it.N', undefined],
    ['export default class Named {\n  m() { return 2; }\n}', 'new it().m()', 2],
    ['export default { a: 2 };', 'it.a', 2],
    ['const o = { a: 2 };\nexport default o;', 'it.a', 2],
    ['const a = 1;\nexport default a\n  + 1', 'it', 2],
    ['const o = { a: 2 };\nexport function set() { o.a = 3; }\nexport default o;', 'it.a', undefined],
    ['var a = 2;\nexport function set() { a = 3; }\nexport { a as default };', 'it', undefined],
  ] as const) {
    it(exported, async () =>
      assert.equal(
        await result({ 'main.js': script(`import it from './a';`, expression), 'a.js': exported }),
        expected,
      ),
    );
  }

  it('knows no object that another loaded module changes', async () => {
    const files = {
      'main.js': script(`import { T } from './t'; import { set } from './set';`, 'T[0]'),
      't.js': 'export const T = [1];',
      'set.js': `import { T as U } from './t'; export function set() { U[0] = 2; }`,
    };
    assert.equal(await result(files), undefined);
    assert.equal(await result({ ...files, 'set.js': 'export function set() {}' }), 1);
  });

  it('sees a change in a module that is imported only for its effects', async () => {
    const files = {
      'main.js': script(`import './setup.js';\nimport { T, Box } from './t';`, 'T[0] + Box.N'),
      't.js': 'export const T = [1];\nexport class Box { static N = 1; }',
    };
    for (const [code, expected] of [
      ['T[0] = 2;', undefined],
      ['Box.N = 2;', undefined],
      ['use(T[0] + 1);', 2],
    ] as const)
      assert.equal(
        await result({ ...files, 'setup.js': `import { T, Box } from './t';\n${code}` }),
        expected,
        code,
      );
  });

  it('follows cycles, back to the open file too', async () => {
    const files = {
      'main.js': script(`import { f, loop } from './a'; export const K = 5;`, 'f()'),
      'a.js': `import { K } from './main'; export * from './b'; export function f() { return K; }`,
      'b.js': `export * from './a'; export { loop } from './a';`,
    };
    assert.equal(await result(files), 5);
    assert.equal(
      await result({ ...files, 'main.js': script(`import { loop } from './a';`, 'loop') }),
      undefined,
    );
  });

  it('gives masks their bits, and lets the speed filter see renamed and default packers', async () => {
    const files = {
      'bits.ts': `export const SHIFT = 12;
        export function field(a, b) { return ((a & 15) << SHIFT) | (b & 4095); }
        export default (a, b) => field(a, b);`,
      'index.ts': `export { field as take } from './bits';`,
    };
    const mask = `import { SHIFT } from './bits'; const f = (p) => (p >>> SHIFT) & §0xF;`;
    assert.equal(summary((await open({ 'main.ts': mask, ...files })).finding), 'select bits 12–15 of p');
    for (const [imports, name] of [
      [`import { take as get } from './index';`, 'field'],
      [`import get from './bits';`, 'get'],
    ]) {
      const main = `${imports}\nfunction g() {}\nfunction f() { return get(1, 2); }`;
      assert.deepEqual(await lenses({ 'main.ts': main, ...files }), [`call ${name}`]);
    }
  });

  it('gives bits to a flag under any name', async () => {
    const files = { 'a.ts': 'const inner = 8; export { inner as THIN }; export enum Flag { Thin = 8 }' };
    for (const name of ['§renamed', 'all.§THIN', 'all.Flag.§Thin']) {
      const main = `import { THIN as renamed } from './a'; import * as all from './a';\nconst f = (p) => (p & ${name}) !== 0;`;
      assert.equal(summary((await open({ 'main.ts': main, ...files })).finding), 'select bit 3 of p', name);
    }
  });

  it('still guesses a colour from the name of an imported class', async () => {
    const { finding } = await open({
      'main.js': `import { Color } from './color';\nconst a = new Color( §0xff8000 );`,
      'color.js': 'export class Color { constructor(r) { this.r = r; } }',
    });
    assert.equal(summary(finding), 'guess rgb24 0xFF8000');
  });

  it('maps paths as the nearest tsconfig says, and stays out of node_modules', async () => {
    const files = {
      'app/tsconfig.json': '{ "extends": "../base", /* nothing more */ }',
      'base.json': `{ "compilerOptions": { "baseUrl": "src", "paths": {
        "@/*": ["none/*", "*"], "@/deep/*": ["other/*"], "exact": ["a.ts"], "pkg": ["../node_modules/pkg"] } } }`,
      'src/a.ts': 'export const K = 1;',
      'src/deep/a.ts': 'export const K = 2;',
      'src/other/a.ts': 'export const K = 3;',
      'node_modules/pkg/index.js': 'export const K = 4;',
    };
    const paths = ['@/a', '@/deep/a.js', 'exact', 'deep/a', 'pkg', '../node_modules/pkg'];
    const values = paths.map(async (path) =>
      result({ 'app/main.ts': script(`import { K } from '${path}';`, 'K'), ...files }),
    );
    assert.deepEqual(await Promise.all(values), [1, 3, 1, 2, undefined, undefined]);
    const main = { 'main.ts': script(`import { K } from '~/a';`, 'K'), ...files };
    const app = '{ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }';
    const refers = '{ "references": [{ "path": "./tsconfig.app.json" }] }';
    assert.equal(await result({ ...main, 'tsconfig.json': refers, 'tsconfig.app.json': app }), 1);
    for (const broken of [
      '',
      '[',
      '{ "extends": "./tsconfig.json", "compilerOptions": { "paths": { "~/*": 1 } } }',
    ])
      assert.equal(await result({ ...main, 'tsconfig.json': broken }), undefined);
  });

  it('loads only what the imported names lead to, and keeps what has not changed', async () => {
    const files = {
      'main.js': script(`import { f } from './all';`, 'f()'),
      'all.js': `export { f } from './f'; export { g } from './g';`,
      'f.js': `import { K } from './k';\nimport { g } from './g';\nexport function f() { return K; }\nexport function h() { return g(); }`,
      'g.js': 'export function g() {}',
      'k.js': 'export const K = 9;',
    };
    const { loaded, surroundings } = await open(files);
    assert.deepEqual(loaded, ['all.js', 'f.js', 'k.js']);
    assert.equal((await open(files, surroundings)).surroundings.imports, surroundings.imports);
    const changed = await open({ ...files, 'k.js': 'export const K = 8;' }, surroundings);
    assert.notEqual(changed.surroundings.imports, surroundings.imports);
  });

  it('names a limit only when the analysis needs what it left out', async () => {
    const chain = (length: number, expression: string) => {
      const files: Files = { 'main.js': script(`import { K } from './1';`, expression) };
      for (let at = 1; at < length; at++)
        files[`${at}.js`] = `import { K as J } from './${at + 1}'; export const K = J + 1;`;
      return { ...files, [`${length}.js`]: 'export const K = 1;' };
    };
    const { levels } = IMPORT_LIMITS;
    assert.equal(await result(chain(levels, 'K')), levels);
    assert.match(
      (await open(chain(levels + 1, 'K'))).analysis.limitNote()!,
      /^Imports are read up to 4 levels/,
    );
    assert.equal((await open(chain(levels + 1, '1'))).analysis.limitNote(), undefined);
    const names = Array.from({ length: 200 }, (_, at) => `m${at}`);
    const wide = await open({
      'main.js': names.map((name) => `import ${name} from './${name}';`).join('\n'),
      ...Object.fromEntries(names.map((name) => [`${name}.js`, 'export default 1;'])),
    });
    assert.equal(wide.loaded.length, IMPORT_LIMITS.files);
  });

  it('reads a shader file into the string that it is joined to', async () => {
    const shader = 'fn f(p: u32) -> u32 { return (p >> SHIFT) & §0xFu; }';
    for (const [code, expected] of [
      [`const s = \`\n\${common}\n${shader}\`;`, true],
      [`const s = common + /* wgsl */ \`${shader}\`;`, true],
      [`const s = \`${shader}\` + common;`, true],
      [`const s = \`${shader}\`; use(common);`, false],
      [`const s = (common) => common + \`${shader}\`;`, false],
    ] as const) {
      const { finding } = await open({
        'main.ts': `import common from './common.wgsl?raw';\n${code}`,
        'common.wgsl': 'const SHIFT = 12u;',
      });
      assert.equal(summary(finding) === 'select bits 12–15 of p', expected, code);
    }
  });
});

function wgsl(imports: string, expression: string) {
  return `${imports}\nfn probe(n: u32) -> u32 { return n + ${expression}; }\nfn main() { let x = §probe(0u); }`;
}

describe('imports in WESL and naga_oil', () => {
  const library = {
    'game/src/render/flags.wesl': `import super::super::base::ONE;
      const K = ONE + 1u; fn get() -> u32 { return K; }
      struct Pair { a: u32, b: u32 }
      var<private> count = 3u;`,
    'game/src/base.wesl': 'const ONE = 1u; const K = 10u;',
    'game/src/render/base.wesl': 'const ONE = 100u;',
    'engine-core/src/maths.wesl': 'const K = 20u;',
    'oil/types.wgsl': '#define_import_path my_oil::types\nconst K = 30u;\nconst J = 1u;',
    'oil/other/types.wgsl': '#define_import_path other::types\nconst K = 40u;',
    'oil/pbr_lighting.wgsl': '#define_import_path my_oil::lighting\nconst K = 60u;',
    'shared/config.wgsl': 'const K = 50u;',
  };
  for (const [imports, expression, expected] of [
    ['import super::flags::K;', 'K', 2],
    ['import package::render::{flags::{get, Pair as P}};\nconst K = 5u;', 'get() + P(1u, K).b', 7],
    ['import package::{render::flags as f, base};', 'f::K + base::K', 12],
    ['', 'package::render::flags::get()', 2],
    ['@if(A) import engine_core::maths::K;', 'K', 20],
    ['@if(A) import engine_core::maths::K;\n@else import package::base::K;', 'K', undefined],
    ['import super::flags::get;', 'K', undefined],
    ['// import super::flags::K;', 'K', undefined],
    ['import unknown::maths::K;', 'K', undefined],
    ['#import my_oil::types::{\n  K,\n  J as I,\n}', 'K + I', 31],
    ['#import my_oil::types as t\n#import other::types', 't::K + types::K', 70],
    ['#import my_oil::types K, J', 'K + J', 31],
    ['#import "shared/config.wgsl"::K', 'K', 50],
    ['#import my_oil::lighting::K', 'K', 60],
    ['#import config', 'K', 50],
  ] as const) {
    it(`${imports} ${expression}`, async () =>
      assert.equal(
        await result({ 'game/src/render/main.wesl': wgsl(imports, expression), ...library }),
        expected,
      ));
  }

  it('gives bits to a flag by its path, and knows no variable that a module changes', async () => {
    const found = async (code: string) =>
      summary((await open({ 'game/src/render/main.wesl': code, ...library })).finding);
    const flag = 'import super::flags;\nfn f(p: u32) -> bool { return (p & flags::§K) != 0u; }';
    assert.equal(await found(flag), 'select bit 1 of p');
    const shift = 'import super::flags::count as c;\nfn f(p: u32) -> u32 { return (p >> c) & §0xFu; }';
    assert.equal(await found(shift), 'select bits 3–6 of p');
    assert.doesNotMatch(await found(`${shift}\nfn bump() { c += 1u; }`), /3–6/);
  });

  it('follows a cycle, and lets the speed filter see a renamed packer', async () => {
    const files = {
      'main.wesl': `import super::a::field as get;\nconst ONE = 1u;
        fn f(p: u32) { let mesh = get(p, 0u, 17u); let bone = get(p, 17u, 15u); }`,
      'a.wesl': `import super::main::ONE;
        fn field(w: u32, at: u32, n: u32) -> u32 { return (w >> at) & ((ONE << n) - 1u); }`,
    };
    assert.deepEqual(await lenses(files), ['unpack mesh:uint17 bone:uint15']);
  });
});

describe('imports in Slang', () => {
  const library = {
    'Source/Scene/Flags.slang': `#include "Shared.slangh"
      __exported import Scene.Kinds;
      import Scene.Hidden;
      #define OWN 4
      static const uint K = OWN + SHARED;
      uint get() { return K + H; }
      struct Pair { uint a; uint b; uint sum() { return a + b; } };`,
    'Source/Scene/Shared.slangh': '#define SHARED 1',
    'Source/Scene/Kinds.slang': 'import Scene.Flags;\nenum class Kind : uint { Wet = 8, Thin = 16 };',
    'Source/Scene/Hidden.slang': 'static const uint H = 100;',
    'Source/Rival.slang': 'static const uint K = 7;\nuint get() { return 7; }',
    'Source/my-lib.slang': 'module my_lib;\n__include part;\nstatic const uint inner = 2;',
    'Source/part.slang': 'implementing my_lib;\npublic uint outer() { return inner; }',
  };
  for (const [imports, expression, expected] of [
    ['import Scene.Flags;', 'K + (uint)Kind::Thin + uint(Kind.Wet)', 29],
    ['import "Scene/Flags.slang";\nuint g() { Pair p = { 1, 2 }; return p.sum(); }', 'g()', 3],
    ['#define OWN 9\nimport Scene.Flags;\nstatic const uint K = 1;', 'get() + K', 106],
    ['import Scene.Flags;', 'H', undefined],
    ['import Scene.Flags;', 'OWN', undefined],
    ['// import Scene.Flags;', 'K', undefined],
    ['import Scene.Flags;\nimport Rival;', 'K', undefined],
    ['import Scene.Flags;\nimport Rival;', 'get()', undefined],
    ['import my_lib;', 'outer()', 2],
    ['import my_lib;', 'inner', undefined],
  ] as const) {
    const main = `${imports}\nuint probe(uint n) { return n + ${expression}; }\nvoid main() { uint x = §probe(0); }`;
    it(`${imports} ${expression}`, async () =>
      assert.equal(await result({ 'Source/Pass/main.slang': main, ...library }), expected));
  }

  it('reads an unchanged module again when the defines change', async () => {
    const main = 'import lib;\nuint f(uint p) { return (p >> K) & §0xF; }';
    const { snapshot } = await open({ 'main.slang': main, 'lib.slang': 'static const uint K = AT;' });
    const found = (AT: string) => summary(analyse({ ...snapshot, defines: { AT } }).at(main.indexOf('§')));
    assert.deepEqual(['4', '8'].map(found), ['select bits 4–7 of p', 'select bits 8–11 of p']);
  });
});
