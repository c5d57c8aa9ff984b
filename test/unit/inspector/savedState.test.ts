import assert from 'node:assert/strict';
import { format, formats } from '../../../src/codec/catalogue';
import type { Layout } from '../../../src/codec/layout';
import { printVector } from '../../../src/codec/print';
import { checksum } from '../../../src/editor/inspector/tracking';
import { readMessage } from '../../../src/protocol/messages';
import { readSavedState } from '../../../src/protocol/savedState';
import { wholeReader } from '../../../src/webview/value/entry';
import { emptyValue, fromSavedState, toSavedState, type Value } from '../../../src/webview/value/value';

// Editors out there hold this text. Never change it: add a sample for each new version.
const VERSION_1 = `{
  "version": 1,
  "layout": "x:snorm10 y:snorm10 z:snorm10 flags:uint2",
  "layoutName": "normal",
  "word": "0x5FF00100",
  "vector": ["0.5", "0", "1", "1"],
  "source": { "uri": "file:///a.glsl", "start": 15, "text": "0x5FF00000u", "word": "0x5FF00000", "checksum": 3214735720 },
  "follow": true
}`;

function afterReload(value: Value): Value {
  return fromSavedState(readSavedState(JSON.parse(JSON.stringify(toSavedState(value))))!);
}

describe('saved state', () => {
  it('opens version 1', () => {
    const state = readSavedState(JSON.parse(VERSION_1));
    assert.deepEqual(state, JSON.parse(VERSION_1));
    const { layout, word, vector } = fromSavedState(state!);
    assert.equal(layout.id, 'normal');
    assert.equal(printVector(layout, word!), '(0.50097847, 0, 1, 1)');
    assert.deepEqual(vector, ['0.5', '0', '1', '1']);
  });

  it('keeps its checksum, which is FNV-1a', () => {
    assert.deepEqual(['', 'a', 'foobar'].map(checksum), [0x811c9dc5, 0xe40c292c, 0xbf9cf968]);
  });

  it('ignores keys that a later release may add', () => {
    assert.equal(readSavedState({ version: 1, layout: 'float16', extra: 1 })?.layout, 'float16');
  });

  it('refuses what is not state', () => {
    const sound = { version: 1, layout: 'float16' };
    const changes = [
      { version: 2 },
      { layout: {} },
      { word: '12' },
      { word: `0x${'F'.repeat(17)}` },
      { source: { uri: 'a' } },
    ];
    for (const bad of [undefined, null, 'text', [], ...changes.map((change) => ({ ...sound, ...change }))]) {
      assert.equal(readSavedState(bad), undefined, JSON.stringify(bad));
    }
  });

  it('keeps the word when the layout cannot be read', () => {
    assert.equal(fromSavedState({ version: 1, layout: 'nonsense', word: '0x12' }).word, 0x12n);
  });

  it('brings back every format', () => {
    for (const layout of formats()) {
      assert.deepEqual(afterReload({ layout, word: 0x5an }), { layout, word: 0x5an, vector: undefined });
    }
  });

  it('keeps the order of components, whatever their names', () => {
    const fields = [8, 0].map((offset) => ({ name: `at${offset}`, kind: 'uint' as const, offset, width: 8 }));
    const layout: Layout = { width: 16, fields };
    const value = afterReload({ layout, word: 0x0102n, vector: ['1', '2'] });
    assert.deepEqual([printVector(value.layout, value.word!), value.vector], ['(1, 2)', ['1', '2']]);
  });

  it('keeps the width of a format in a wider word, which a whole word can be pasted into', () => {
    for (const id of ['rgb24', 'rgb565'] as const) {
      const { fields, width } = format(id);
      const restored = afterReload({ layout: { id, width: 32, fields } });
      assert.deepEqual(restored.layout, { id, width: 32, fields });
      const [{ value }] = wholeReader()('0xFF336699', restored, {}).choices;
      assert.deepEqual([value.layout, value.word], [restored.layout, 0xff336699n]);
      assert.equal(afterReload({ layout: format(id) }).layout.width, width);
    }
  });

  it('reads fields and their order that are pasted beside a value', () => {
    const [{ value }] = wholeReader()('lo:uint8 hi:uint8 order(hi, lo) (1, 2)', emptyValue(), {}).choices;
    assert.equal(value.word, 0x0102n);
  });
});

describe('messages from the webview', () => {
  it('pass when they are well formed', () => {
    const message = { type: 'writeBack', source: 1, word: '0xFF' };
    assert.deepEqual(readMessage(message), message);
  });

  it('are refused otherwise', () => {
    const bad = [
      null,
      { type: 'unknown' },
      { type: 'constructor' },
      { type: 'writeBack', word: '0xFF' },
      { type: 'writeBack', source: 1, word: '0xFF; discard' },
      { type: 'writeBack', source: 1, word: 255 },
      { type: 'copy' },
      { type: 'follow', follow: 'yes' },
      { type: 'exportPage', state: { version: 1 } },
    ];
    for (const message of bad) assert.equal(readMessage(message), undefined, JSON.stringify(message));
  });
});
