import assert from 'node:assert/strict';
import cases from '../../data/record-cases.json';
import { analysed } from '../analysis/check';
import { declarationOf, textOf } from './support';

const RULE_NAMES = {
  'wgsl-uniform': 'WGSL uniform',
  'wgsl-storage': 'WGSL storage',
  c: 'C/C++',
  metal: 'Metal',
};

describe('offsets that compilers and reflection give', () => {
  for (const { name, extension, source, rule, offsets } of cases)
    it(name, () => {
      const analysis = analysed(extension, source);
      for (const [member, offset] of Object.entries(offsets)) {
        const [line] = textOf(declarationOf(analysis, source, member)).split('\n');
        assert.match(line, new RegExp(`^offset ${offset} · size \\d`), member);
        assert.ok(line.includes(` · ${RULE_NAMES[rule] ?? rule}`), line);
      }
    });
});
