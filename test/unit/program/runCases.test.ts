import assert from 'node:assert/strict';
import { languageOf } from '../../../src/syntax/language';
import cases from '../../data/run-cases.json';
import { resultOf } from './lowered';

describe('calls in shaders and C++ that were executed elsewhere', () => {
  for (const { name, extension, source, returns, tolerance } of cases) {
    const language = languageOf('', `case.${extension}`)!;
    if (language === 'script') continue;
    it(name, () => {
      const result = resultOf(source, language);
      if (typeof result === 'string') assert.fail(result);
      if (returns.words) return assert.deepEqual(result, returns.words.map(BigInt));
      assert.equal(result.length, returns.numbers.length);
      returns.numbers.forEach((expected, at) =>
        assert.ok(Math.abs(Number(result[at]) - expected) <= tolerance * Math.abs(expected), result.join()),
      );
    });
  }
});
