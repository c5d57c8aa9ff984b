import assert from 'node:assert/strict';
import faultCases from '../../data/fault-cases.json';
import { edited, faultKinds, repairs } from './check';

describe('the fault cases', () => {
  for (const [index, { kind, language, faulty, sound }] of faultCases.entries()) {
    it(`${index + 1}: ${kind} in ${language}`, () => {
      assert.deepEqual(faultKinds(language, sound), []);
      if (!faulty) return;
      assert.deepEqual(faultKinds(language, faulty), [kind]);
      for (const fix of repairs(language, faulty))
        assert.deepEqual(faultKinds(language, edited(faulty, fix.edits)), []);
    });
  }
});
