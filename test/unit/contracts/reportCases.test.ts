import assert from 'node:assert/strict';
import cases from '../../data/report-cases.json';
import { checkedWorkspace } from '../workspace/memory';

async function codesIn(files) {
  const { problems } = await checkedWorkspace(files);
  return [...new Set(problems.map(({ code }) => code))];
}

describe('faults after public bug reports', () => {
  for (const { kind, files, sound, expect } of cases) {
    const [name] = Object.keys(files);

    it(`${name} gets ${kind}`, async () => {
      assert.deepEqual(await codesIn(files), [kind], expect);
    });

    it(`the sound twin of ${name} is quiet`, async () => {
      assert.deepEqual(await codesIn({ ...files, ...sound }), []);
    });
  }
});
