import assert from 'node:assert/strict';
import cases from '../../data/report-cases.json';
import { checkedWorkspace } from '../workspace/memory';

/** The rows that are expected to fail, each by its first file. One that starts to pass must be taken off. */
const STILL_FAILING = [
  'tint.cpp',
  'decal.cpp',
  'widen.c',
  'stamp.js',
  'fog.h',
  'ripple.ts',
  'ribbon.cpp',
  'tag.frag',
  'atlas.frag',
  'awake.wgsl',
];

async function codesIn(files) {
  const { problems } = await checkedWorkspace(files);
  return [...new Set(problems.map(({ code }) => code))];
}

describe('faults after public bug reports', () => {
  for (const { kind, files, sound, expect } of cases) {
    const [name] = Object.keys(files);
    const fails = STILL_FAILING.includes(name);

    it(`${name} gets ${kind}${fails ? ' (an expected failure)' : ''}`, async () => {
      const codes = await codesIn(files);
      if (fails) assert.notDeepEqual(codes, [kind]);
      else assert.deepEqual(codes, [kind], expect);
    });

    it(`the sound twin of ${name} is quiet`, async () => {
      assert.deepEqual(await codesIn({ ...files, ...sound }), []);
    });
  }
});
