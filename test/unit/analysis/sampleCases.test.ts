import assert from 'node:assert/strict';
import faultCases from '../../data/fault-cases.json';
import { analysed, edited, faultKinds } from './check';

describe('the fault cases', () => {
  for (const [index, { kind, language, faulty, sound }] of faultCases.entries()) {
    it(`${index + 1}: ${kind} in ${language}`, () => {
      assert.deepEqual(faultKinds(language, sound), []);
      if (!faulty) return;
      assert.deepEqual(faultKinds(language, faulty), [kind]);
      const { fix } = analysed(language, faulty).faults()[0];
      if (fix) assert.deepEqual(faultKinds(language, edited(faulty, fix.edits)), []);
    });
  }
});
