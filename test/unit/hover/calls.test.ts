import assert from 'node:assert/strict';
import type { CallFinding, Finding, Result } from '../../../src/analysis/findings';
import { describeForInspector } from '../../../src/features/inspectFinding';
import { layout, lensTitles, markdown, value, visible } from './findings';

const see = (finding: Finding) => visible(markdown(finding));
const int = (value: bigint, signed = false): Result => ({ kind: 'integer', value, width: 32, signed });
const float = (value: number): Result => ({ kind: 'float', value, double: false });
const list = (parts: Result[], names?: string[]): Result => ({ kind: 'list', parts, names });

function call(result: Result | undefined, more: Partial<CallFinding> = {}): CallFinding {
  const outputs = result ? [{ value: result }] : [];
  return { role: 'call', start: 0, end: 1, language: 'glsl', name: 'f', outputs, notable: true, ...more };
}

const PACK = call(int(0xfffeffffn), {
  name: 'pack',
  packed: { direction: 'encode', word: 0xfffeffffn, layout: layout('sint2x16') },
});
const OCT = call(list([1, 1, 2].map((lane) => float(lane / Math.sqrt(6)))), {
  name: 'oct',
  packed: { direction: 'decode', word: 0x20002000n, layout: layout('snorm2x16') },
});

describe('a call with constant arguments', () => {
  it('shows the word that it packs, and its fields', () => {
    assert.deepEqual(see(PACK), [
      'pack → 0xFFFEFFFF = 4294901759',
      'sint2x16 (-1, -2)',
      '|bits|x 0–15|y 16–31|',
      '|raw|0xFFFF|0xFFFE|',
      '|value|65535 - 65536|65534 - 65536|',
      'Inspect · Copy',
    ]);
    assert.deepEqual(lensTitles([PACK]), ['pack → 0xFFFEFFFF · sint2x16 (-1, -2)']);
    assert.deepEqual(describeForInspector(PACK), { word: '0xFFFEFFFF', layout: layout('sint2x16') });
  });

  it('shows what it unpacks, and not the fields on the way', () => {
    assert.deepEqual(see(OCT).slice(0, 2), [
      'oct → (0.4082483, 0.4082483, 0.8164966)',
      'from 0x20002000 snorm2x16',
    ]);
    assert.deepEqual(lensTitles([value('snorm2x16', 0x20002000n), OCT]), [
      'oct → (0.408, 0.408, 0.816) · from snorm2x16',
    ]);
  });

  it('gets no lens unless it packs or unpacks', () => {
    assert.deepEqual(lensTitles([call(float(2), { notable: false })]), []);
  });

  it('names members and out parameters', () => {
    const outputs = [
      { value: { kind: 'boolean', value: true } as const },
      { name: 'hit', value: list([int(-21n, true), list([float(0.5), float(1)])], ['id', 'uv']) },
    ];
    assert.deepEqual(see(call(undefined, { outputs })), [
      'f → true',
      'hit = { id: -21, uv: (0.5, 1) }',
      'Copy',
    ]);
    assert.deepEqual(lensTitles([call(undefined, { outputs })]), [
      'f → true, hit = { id: -21, uv: (0.5, 1) }',
    ]);
    assert.equal(see(call(undefined, { outputs: outputs.slice(1) }))[0], 'f sets:');
    assert.deepEqual(see(call(undefined)), ['f returns nothing.']);
  });

  it('gives integers in hex and in decimal, the likelier first', () => {
    assert.equal(see(call(int(-21n, true)))[0], 'f → 0xFFFFFFEB = -21');
    assert.equal(
      see(call(list([int(0xa0000000n), int(1n)])))[0],
      'f → (0xA0000000, 0x00000001) = (2684354560, 1)',
    );
    assert.equal(see(call(list([int(16n), int(1n)])))[0], 'f → (16, 1) = (0x00000010, 0x00000001)');
  });

  it('opens its result in the inspector when it has no layout', () => {
    assert.deepEqual(describeForInspector(call(int(-1n, true))), { word: '0xFFFFFFFF' });
    assert.deepEqual(describeForInspector(call(list([float(0.1), int(2n)]))), { vector: ['0.1', '2'] });
    assert.equal(describeForInspector(call(float(1)))?.word, '0x3F800000');
  });

  it('says where and why running stops, and shows no value', () => {
    const stopped = { ...OCT, outputs: [], stop: { reason: 'the value of k is not known here', at: 30 } };
    assert.deepEqual(see(stopped), ['Running stops on line 3: the value of k is not known here.']);
    assert.deepEqual(see({ ...stopped, stop: { reason: 'x' } }), ['Running stops in an included file: x.']);
    assert.deepEqual(lensTitles([stopped]), []);
  });

  it('stays small, and keeps names as text', () => {
    const table = list(Array.from({ length: 5000 }, () => float(0.123456)));
    const outputs = Array.from({ length: 9 }, (_, index) => ({ name: `out${index}`, value: table }));
    const lines = see(call(undefined, { outputs }));
    assert.deepEqual([lines.length, lines.at(-1)], [6, 'and 5 more']);
    assert.equal(lines[1], `out0 = (${'0.123456, '.repeat(16)}…)`);
    assert.ok(lensTitles([call(undefined, { outputs })])[0].length < 100);
    assert.equal(
      markdown(call(list([float(1)], ['[a](b)`']), { name: '_f_' })).split('\n')[0],
      '\\_f\\_ → **{ \\[a\\](b)\\`: 1 }**',
    );
  });
});
