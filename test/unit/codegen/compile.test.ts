import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../../../scripts/lib/paths';
import { glslangPath } from '../../../scripts/lib/tools';
import { format, formats } from '../../../src/codec/catalogue';
import { generate, type Generated } from '../../../src/codegen/generate';
import { bothForms, callBoth, testLayouts } from './harness';

// glslang lacks this overload of `asuint`, so the call is checked against its documented signature.
const HLSL_ASUINT = 'void splitDouble(double value, out uint low, out uint high) { low = 0u; high = 0u; }';

const FRAMES = {
  hlsl: {
    flags: ['-D', '-e', 'main'],
    head: `RWStructuredBuffer<uint2> data;\n${HLSL_ASUINT}`,
    main: '[numthreads(1, 1, 1)]',
  },
  glsl: { flags: [], head: '#version 450\nlayout(binding = 0) buffer Data { uvec2 data[]; };', main: '' },
};

/** All in one file, which also shows that the code for several layouts can share one. */
function compile(target: keyof typeof FRAMES, all: Generated[]) {
  const { flags, head, main } = FRAMES[target];
  const calls = all.map((generated) =>
    callBoth(
      generated,
      target,
      (slot) => `data[${slot}]`,
      (slot, pair) => `data[${slot}] = ${pair};`,
    ),
  );
  const code = all.map((generated) => generated.code.replace('asuint(value, ', 'splitDouble(value, '));
  const file = path.join(temporaryFolder(), 'generated.comp');
  writeFileSync(
    file,
    [head, ...code, `${main} void main() {`, ...calls.map((call) => `{\n${call}\n}`), '}\n'].join('\n'),
  );
  const { status, stdout } = spawnSync(glslangPath(), [...flags, '-V', '-Od', '-o', `${file}.spv`, file], {
    encoding: 'utf8',
  });
  return { status, log: stdout.replace(file, '').trim() };
}

/** Whether glslang takes the code under a `#version`, with no extension. */
function compilesUnder(version: string, code: string): boolean {
  const input = `#version ${version}\nprecision highp float;\nprecision highp int;\n${code}\nvoid main() {}`;
  return spawnSync(glslangPath(), ['--stdin', '-S', 'vert'], { input }).status === 0;
}

describe('generated code, compiled by glslang', () => {
  it('glsl: names the first desktop version and the first ES version that compile it', () => {
    const versions = [
      ['130', '140', '150', '330', '400', '410', '420'],
      ['300 es', '310 es'],
    ];
    for (const { code } of formats().flatMap((entry) => bothForms(entry, 'glsl'))) {
      const [, desktop, es] = /Needs GLSL (\d\d\d)(?: or ES (\d\d\d))?/.exec(code.replaceAll('.', ''))!;
      const first = versions.map((family) => family.find((version) => compilesUnder(version, code)));
      assert.deepEqual(first, [desktop, es && `${es} es`], code);
    }
  });

  for (const target of ['hlsl', 'glsl'] as const) {
    it(`${target}: both forms of the catalogue and of random layouts compile without a warning`, () => {
      const all = testLayouts(150).flatMap(([, layout], index) =>
        bothForms(layout, target).map((_, form) =>
          generate(layout, target, { spelledOut: form === 0, name: `${layout.id} ${index} ${form}` }),
        ),
      );
      assert.deepEqual(compile(target, all), { status: 0, log: '' });
    });

    it(`${target}: no format's own name clashes with a built-in`, () => {
      assert.deepEqual(
        compile(
          target,
          formats().map((entry) => generate(entry, target)),
        ),
        { status: 0, log: '' },
      );
    });

    it(`${target}: broken code is refused`, () => {
      const generated = generate(format('rgb565'), target);
      assert.match(
        compile(target, [{ ...generated, code: generated.code.replace('clamp', 'clump') }]).log,
        /clump/,
      );
    });
  }
});
