import assert from 'node:assert/strict';
import { hex } from '../../../src/codec/print';
import { scalarsOf } from '../../../src/features/hover/results';
import cases from '../../data/run-cases.json';
import { analysed } from '../hover/analysed';

describe('a call shows what executing it returned', () => {
  for (const { name, extension, source, returns, tolerance } of cases) {
    it(name, () => {
      const { analysis, hover } = analysed(extension, source.replace('§', ''));
      const finding = analysis.at(source.indexOf('§'));
      assert.ok(finding?.role === 'call');
      assert.equal(finding.stop, undefined);
      const scalars = finding.outputs.flatMap(({ value }) => scalarsOf(value));
      const shown = hover(finding.start).join('\n');
      if (returns.words) {
        const words = scalars.map((scalar) =>
          scalar.kind === 'integer' ? hex(BigInt.asUintN(scalar.width, scalar.value), scalar.width) : 'NaN',
        );
        assert.deepEqual(words.map(BigInt), returns.words.map(BigInt));
        for (const word of words) assert.ok(shown.includes(word), `${word} is not in ${shown}`);
        return;
      }
      const printed = (shown.match(/(?<![\w.])-?\d[\d.]*(?:e[-+]\d+)?(?!\w)/g) ?? []).map(Number);
      assert.equal(scalars.length, returns.numbers.length);
      returns.numbers.forEach((expected, index) => {
        const isNear = (actual: number) => Math.abs(actual - expected) <= Math.abs(expected) * tolerance;
        assert.ok(isNear(Number(scalars[index].value)), `${scalars[index].value} is not ${expected}`);
        assert.ok(printed.some(isNear), `${expected} is not in ${shown}`);
      });
    });
  }
});
