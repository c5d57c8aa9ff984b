import assert from 'node:assert/strict';
import { checkedWorkspace } from '../workspace/memory';
import {
  commentKeys,
  declaredPartners,
  distinctNames,
  isRejected,
  plainName,
} from '../../../src/contracts/pairing';
import { Summaries } from '../../../src/contracts/summaries';
import { Annotations } from '../../../src/workspace/annotations';

function commentsIn(text) {
  const annotations = [...text.matchAll(/@bits/g)].map(({ index }) => index);
  return new Annotations({ text, units: [{ start: 0, annotations }] }, {});
}

function endOf(file, text) {
  const [, name] = /struct (\w+)/.exec(text);
  const start = text.indexOf('struct');
  const place = { file, start, ...commentsIn(text).pairingAt(start) };
  return { name, place, keys: commentKeys({ name, place }) };
}

function partners(files) {
  const contract = {};
  const summaries = new Summaries();
  const ends = Object.entries(files).map(([file, text]) => endOf(file, text));
  for (const end of ends) summaries.set(end.place.file, new Map([[contract, [end]]]));
  return ends.map((end) => declaredPartners(end, contract, summaries).map(({ place }) => place.file));
}

describe('names of ends', () => {
  it('ignores marks, underscores and letter case', () => {
    for (const name of ['kTwoSided', 'm_twoSided', 'two_sided', 'TWO_SIDED', 'u_TwoSided', '_twoSided'])
      assert.equal(plainName(name), 'twosided');
    assert.deepEqual(['uv', 'x_offset', 'a', 'uv0'].map(plainName), ['uv', 'xoffset', 'a', 'uv0']);
  });

  it('drops the words that a whole set shares', () => {
    assert.deepEqual(distinctNames(['SPRITE_FLIP_X_BIT', 'SPRITE_SNAP_BIT']), ['flipx', 'snap']);
    assert.deepEqual(distinctNames(['MODE', 'MODE_B']), ['mode', 'modeb']);
  });
});

describe('pairing comments', () => {
  it('pairs both ways, with the nearest end of that name', () => {
    const files = {
      '/a/x.h': '// @bits-pair Fog\nstruct Fog',
      '/a/y.hlsl': 'struct Fog',
      '/b/y.hlsl': 'struct Fog',
    };
    assert.deepEqual(partners(files), [['/a/y.hlsl'], ['/a/x.h'], []]);
  });

  it('takes a file, several names and prose, above a template head', () => {
    const files = {
      '/a/x.h':
        '// @bits-pair Fog in ../b/y.hlsl, gpu::Haze because of Mist\ntemplate <class T>\nstruct Host',
      '/a/y.hlsl': 'struct Fog',
      '/b/y.hlsl': 'struct Fog',
      '/b/z.hlsl': 'struct Haze',
      '/b/m.hlsl': 'struct Mist',
    };
    assert.deepEqual(partners(files), [['/b/y.hlsl', '/b/z.hlsl'], [], ['/a/x.h'], ['/a/x.h'], []]);
  });

  it('rejects the ends that it names, or all', () => {
    const [fog, haze] = [endOf('/f.h', 'struct Fog'), endOf('/h.h', 'struct Haze')];
    const some = endOf('/s.h', 'struct Host; // @bits-unpair Fog');
    const all = endOf('/a.h', '/* @bits-unpair */\nstruct Host');
    assert.deepEqual(
      [isRejected(some, fog), isRejected(fog, some), isRejected(some, haze)],
      [true, true, false],
    );
    assert.ok(isRejected(haze, all));
  });

  it('asks for a missing name, and passes over prose', () => {
    assert.match(commentsIn('// @bits-pair\nstruct A').all[0].error, /Name the other end/);
    assert.deepEqual(commentsIn('// Try @bits-unpair here\nstruct A').all, []);
  });
});

describe('arithmetic that packs nothing', () => {
  it('gives no warning for a change of frame, a count or an offset', async () => {
    const { problems } = await checkedWorkspace({
      'frame.slang': `struct Frame { float3 T; float3 B; float3 N;
        float3 toLocal(float3 v) { return float3(dot(v, T), dot(v, B), dot(v, N)); }
        float3 fromLocal(float3 v) { return T * v.x + B * v.y + N * v.z; } };`,
      'a.cpp': `float count(uint64_t size) { uint32_t n = size / 4; return float(n); }
        float place(uint32_t width, uint32_t height) { uint32_t extent = width / 3 < height ? width / 3 : height;
          uint32_t x = (width - extent * 3) / 2; return float(x + extent * 2) + float(width >> 4); }`,
    });
    assert.deepEqual(problems, []);
  });
});

describe('flags that are tested together', () => {
  it('are no field', async () => {
    const { problems } = await checkedWorkspace({
      'a.glsl': 'void main() {}',
      'a.cpp': `enum : uint16_t { kHasPosition = 0x001, kHasNormal = 0x002, kHasTangent = 0x004, kHasUV = 0x008 };
        int pick(uint16_t flags) { uint16_t needed = kHasPosition | kHasNormal; if ((flags & needed) != needed) fail();
          return (flags & kHasTangent ? 1 : 0) + (flags & kHasUV ? 2 : 0); }
        bool isLit(uint16_t flags) { return flags & kHasNormal; }`,
    });
    assert.deepEqual(problems, []);
  });
});

describe('conversions between floats in host code', () => {
  it('are no writer and reader, though a shader beside them makes the workspace count', async () => {
    const { problems, links } = await checkedWorkspace({
      'a.wgsl': 'fn f() {}',
      'zones.js': `export function toLonLat(east, north, zone) { return [east / 6378137 + zone * 6, Math.min(north / 6378137, 1.4)]; }
        export function fromLonLat(lon, lat, zone) { return [(lon - zone * 6) * 6378137, (lat + lat * lat) * 6378137]; }`,
    });
    assert.deepEqual([problems, links], [[], []]);
  });
});
