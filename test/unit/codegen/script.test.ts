import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { runInThisContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { ROOT, temporaryFolder } from '../../../scripts/lib/paths';
import { decode, fieldCode } from '../../../src/codec/decode';
import { encode, type Component } from '../../../src/codec/encode';
import { isPlainInteger, needsDouble } from '../../../src/codec/integers';
import type { Layout } from '../../../src/codec/layout';
import { generate } from '../../../src/codegen/generate';
import { sampleValues, sampleWords } from '../codec/samples';
import { testLayouts } from './harness';

/** The generated pair, taking and giving plain lists of components. */
function load(layout: Layout, untyped: boolean) {
  const { code, packName, unpackName, shape, components, wordType } = generate(
    layout,
    untyped ? 'javascript' : 'typescript',
  );
  const script = untyped ? code : transformSync(code.replaceAll('export ', ''), { loader: 'ts' }).code;
  const [pack, unpack] = runInThisContext(`(() => {\n${script}\nreturn [${packName}, ${unpackName}];\n})()`);
  return {
    components,
    pack: (values: Component[]): bigint => {
      const struct = Object.fromEntries(components.map(({ name }, index) => [name, values[index]]));
      const word = pack({ scalar: values[0], vector: values, struct }[shape]);
      assert.equal(typeof word, wordType);
      return BigInt(word);
    },
    unpack: (word: bigint): Component[] => {
      const value = unpack(wordType === 'bigint' ? word : Number(word));
      return shape === 'scalar' ? [value] : Object.values(value);
    },
  };
}

function check(layout: Layout, untyped: boolean, label: string) {
  const { components, pack, unpack } = load(layout, untyped);
  const { fields, step } = layout;
  const words = sampleWords(layout.width, 40);
  for (const word of words) {
    const expected = decode(layout, word).map((value, at) =>
      components[at].type === 'wide' ? fieldCode(fields[at], word) : value,
    );
    assert.deepEqual(unpack(word), expected, `${label}: ${word}`);
  }
  const columns = components.map(({ type }, at): Component[] => {
    if (type === 'wide')
      return [2n ** 70n, -(2n ** 70n), ...words.map((word) => fieldCode(fields[at], word))];
    const values = step
      ? words.map((word) => decode(layout, word)[at] * (1 + at / 700))
      : sampleValues(fields[at], 20);
    return [NaN, Infinity, -Infinity, ...values];
  });
  for (let row = 0; row < Math.max(...columns.map(({ length }) => length)); row++) {
    const values = columns.map((column, at) => column[(row + (step ? 0 : at)) % column.length]);
    const [ours, theirs] = [pack(values), encode(layout, values)];
    for (const field of fields) {
      // The codec multiplies exactly. A script has only a double for the product, which may round it.
      const inexact = field.kind !== 'float' && needsDouble(field) && !isPlainInteger(field);
      const allowed = inexact ? 1n << BigInt(Math.max(field.width - 50, 0)) : 0n;
      const off = fieldCode(field, ours) - fieldCode(field, theirs);
      assert.ok(
        off <= allowed && -off <= allowed,
        `${label}: (${values.join()}) gave ${ours}, not ${theirs}`,
      );
    }
    assert.ok(ours >= 0n && ours >> BigInt(layout.width) === 0n, label);
  }
}

describe('generated TypeScript', () => {
  it('packs and unpacks as the codec does', () => {
    for (const [label, layout] of testLayouts(150)) check(layout, false, label);
  });

  it('does the same as plain JavaScript', () => {
    for (const [label, layout] of testLayouts(20)) check(layout, true, label);
  });

  it('passes the strict type checker, with every layout in one file', () => {
    const folder = temporaryFolder();
    const all = testLayouts(150).map(
      ([, layout], index) => generate(layout, 'typescript', { name: `n${index}` }).code,
    );
    writeFileSync(path.join(folder, 'generated.ts'), all.join('\n'));
    const flags =
      '--noEmit --strict --noUnusedLocals --noUnusedParameters --target es2020 generated.ts'.split(' ');
    const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
    const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags], {
      cwd: folder,
      encoding: 'utf8',
    });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
  });
});
