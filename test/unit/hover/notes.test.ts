import assert from 'node:assert/strict';
import type { Finding } from '../../../src/analysis/findings';
import { layout, lensTitles, markdown, mask, recovered, value, visible } from './findings';

const see = (finding: Finding) => visible(markdown(finding));
const CLAMPED = 'x:uint16*2/65534-1 y:uint16*2/65534-1';
const CLAMP = { divisor: 65534, limits: [-1, 1] } as const;

describe('what is known of a layout beyond its fields', () => {
  it('marks assumed widths, and arithmetic that follows', () => {
    const notes = [{ assumedWidth: true, continues: true }, { continues: true }];
    assert.equal(
      see(recovered('a:uint12 b:uint20', { notes }))[2],
      'The width is assumed for a. More arithmetic follows for each field.',
    );
  });

  it('shows the scale and range that the code has, and copies a fraction', () => {
    const finding = recovered(CLAMPED, { notes: [CLAMP, CLAMP] });
    assert.deepEqual(see(finding).slice(4, 6), [
      '|kind|uint16 / 65534 × 2 − 1|uint16 / 65534 × 2 − 1|',
      '|range|-1 to 1|-1 to 1|',
    ]);
    assert.ok(decodeURIComponent(markdown(finding)).includes('["x:uint16*1/32767-1 y:uint16*1/32767-1"]'));
  });

  it('clamps a value as the code does', () => {
    const finding = value(CLAMPED, 0xffffn, { notes: [CLAMP, CLAMP] });
    assert.equal(see(finding)[1], '(1, -1)');
    assert.ok(see(finding).includes('|value|65535 / 65534 × 2 − 1, clamped|0 / 65534 × 2 − 1|'));
    assert.deepEqual(lensTitles([finding]), ['x 0–15 · y 16–31 (1, -1)']);
  });

  it('never passes an unresolved field off as padding', () => {
    const finding = recovered('id:uint8 _:8 mat:uint16', { origin: 'unpack', unresolved: ['lod'] });
    const title = 'id 0–7 · mat 16–31 · lod unresolved';
    assert.deepEqual(
      [see(finding)[0], see(finding).at(-1), ...lensTitles([finding])],
      [title, 'Inspect', title],
    );
  });

  it('names the ABI that is shown, and gives the other', () => {
    const abis = { shown: 'GCC', other: 'MSVC', layouts: [layout('a:uint8'), layout('on:uint1')] };
    const finding = recovered('a:uint8 on:uint1', { origin: 'bitFields', abis });
    assert.deepEqual(see(finding).slice(1, 3), [
      'Bit-fields, as in GCC, assuming lowest bit first.',
      'In MSVC, 2 words: a 0–7; then on 0',
    ]);
    assert.deepEqual(lensTitles([finding]), ['a 0–7 · on 8 · as in GCC, assuming lowest bit first']);
  });

  it('gives the values of a mask that keeps copies of the sign', () => {
    const values = [
      [0n, 7n],
      [248n, 255n],
    ] as const;
    assert.equal(
      see(mask(0xf0000000n, { values, meaning: layout('x:sint4') }))[1],
      'with copies of the sign bit, so 0 to 7 and 248 to 255',
    );
  });
});
