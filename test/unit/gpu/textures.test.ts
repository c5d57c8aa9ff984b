import assert from 'node:assert/strict';
import { format, type FormatId } from '../../../src/codec/catalogue';
import { VectorList, WordList } from '../../../src/gpu/lanes';
import { tally } from '../../../src/gpu/sweep';
import { vectorsToEncode, wordsToDecode } from '../../../src/gpu/sweepInputs';
import { describeReads, describeWrites } from '../../../src/gpu/textureBehaviours';
import { decodingTrial, encodingTrial } from '../../../src/gpu/trial';
import { routeOf } from './readBack';

const toLinear = (unit: number) => (unit <= 0.04045 ? unit / 12.92 : ((unit + 0.055) / 1.055) ** 2.4);
const toSrgb = (unit: number) => (unit <= 0.0031308 ? unit * 12.92 : 1.055 * unit ** (1 / 2.4) - 0.055);

/** Sweeps a modelled texture unit, which is given each code, the largest code, and whether the field is sRGB. */
function load(id: FormatId, read: (code: number, max: number, srgb: boolean) => number) {
  const layout = format(id);
  const words = wordsToDecode(layout);
  const vectors = new VectorList(layout, words.count);
  layout.fields.forEach(({ offset, width, kind }, lane) => {
    const max = 2 ** width - 1;
    for (let item = 0; item < words.count; item++) {
      vectors.set(item, lane, read((words.data[item] >>> offset) & max, max, kind === 'srgb'));
    }
  });
  const trial = decodingTrial(layout, routeOf(layout, 'decode', 'texture load'), words, vectors);
  const [reads, ends] = describeReads([trial]);
  return { ...tally(trial), reads, ends };
}

/** Sweeps a modelled render target. */
function render(id: FormatId, round: (position: number) => number) {
  const layout = format(id);
  const vectors = vectorsToEncode(layout, false);
  const words = new WordList(layout, vectors.count);
  layout.fields.forEach(({ offset, width, kind }, lane) => {
    for (let item = 0; item < vectors.count; item++) {
      const unit = Math.min(Math.max(vectors.float(item, lane) || 0, 0), 1);
      const position = (kind === 'srgb' && unit < 1 ? toSrgb(unit) : unit) * (2 ** width - 1);
      words.data[item] |= round(position) << offset;
    }
  });
  const trial = encodingTrial(layout, routeOf(layout, 'encode', 'render'), vectors, words);
  return { ...tally(trial), writes: describeWrites([trial])[0] };
}

describe('GPU sweep: what it says of modelled texture hardware', () => {
  it('has nothing against an ideal texture unit', () => {
    const { counts, checks, reads, ends } = load('rgb10a2unorm', (code, max) => code / max);
    assert.equal(counts.exact, checks);
    assert.equal(reads.text, 'Stays within 3 ULP of an f32 for rgb10a2unorm.');
    assert.equal(ends.text, 'Reads 0 and ±1 exactly from rgb10a2unorm.');
  });

  it('passes one that widens through unorm16, and says how far off it is', () => {
    const { counts, reads } = load('rgb10a2unorm', (code, max) => Math.round((code / max) * 65535) / 65535);
    assert.equal(counts.mismatch, 0);
    assert.ok(counts['within tolerance'] > 5000);
    // Half a step of 16 bits is 0.0078 of a step of 10.
    assert.match(reads.text, /^rgb10a2unorm is up to 0\.007[78]\d? codes off\.$/);
    assert.equal(reads.example?.verdict, 'within tolerance');
  });

  it('says that white is not 1', () => {
    const { counts, ends } = load('rgba8unorm-srgb', (code, max, srgb) =>
      srgb ? Math.min(toLinear(code / max), 0.996) : code / max,
    );
    assert.equal(counts.mismatch, 0);
    assert.equal(ends.text, 'rgba8unorm-srgb reads 1 as 0.996.');
    assert.match(ends.example!.text, /0\.996.* on the GPU/);
  });

  it('counts the words that are read as other codes', () => {
    const { counts, reads, ends } = load('bgra8unorm', (code) => code / 256);
    assert.equal(counts.mismatch, 0);
    assert.match(reads.text, /up to 0\.996 codes off, and [\d,]+ of [\d,]+ words would not encode back/);
    assert.equal(ends.text, 'bgra8unorm reads 1 as 0.99609375.');
  });

  it('fails one that skips the sRGB curve, or gives NaN', () => {
    for (const read of [(code: number) => code / 255, () => NaN]) {
      const { counts, checks, reads } = load('rgba8unorm-srgb', read);
      assert.ok(counts.mismatch > checks * 0.9);
      assert.equal(reads.example?.verdict, 'mismatch');
    }
  });

  for (const id of ['rgb10a2unorm', 'rgba8unorm-srgb'] as const) {
    it(`names the way that a render to ${id} rounds`, () => {
      assert.equal(render(id, Math.round).writes.text, `Ties aside, takes the nearest code in ${id}.`);
      for (const [way, round] of [
        ['up', Math.ceil],
        ['down', Math.floor],
      ] as const) {
        const { counts, writes } = render(id, round);
        assert.equal(counts.mismatch, 0);
        assert.match(writes.text, new RegExp(`^${id} always rounds ${way}, in all [\\d,]+ values`));
        assert.equal(writes.example?.verdict, 'within tolerance');
      }
    });
  }

  it('measures a render that leans one way', () => {
    const { writes } = render('rgb10a2unorm', (position) => Math.floor(position + 0.4));
    assert.match(
      writes.text,
      /misses the nearest code .* \(0 up, [\d,]+ down\), as far as 0\.(09\d+|1) codes from halfway/,
    );
  });
});
