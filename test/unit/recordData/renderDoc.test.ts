import assert from 'node:assert/strict';
import { renderDocFormat } from '../../../src/codegen/records/renderDoc';
import { recordFrom, splatRecord } from './samples';

// The syntax is that of "How do I specify a buffer format?" in RenderDoc's manual.

function formatOf(source: string): string {
  return renderDocFormat(recordFrom(source)).replace(/\s+/g, ' ');
}

describe("RenderDoc's buffer format", () => {
  it('gives every offset and size, and recovered fields as bit-fields', () => {
    assert.equal(
      renderDocFormat(splatRecord()),
      `// Splat: 32 bytes, std430
#pack(scalar)

[[size(4)]]
struct SplatColour {
  [[unorm]] ubyte r;
  [[unorm]] ubyte g;
  [[unorm]] ubyte b;
  [[unorm]] ubyte a;
};

enum Kind : uint {
  STONE = 0,
  WOOD = 1,
  GLASS = 2,
};

[[size(4)]]
struct SplatMaterial {
  Kind kind : 2;
  [[hex]] uint marks : 3; // flags(WET, THIN, LIT)
  uint : 3;
  uint rough_code : 8; // unorm8
};

[[size(32)]]
struct Splat {
  [[offset(0)]] float3 position;
  [[offset(12)]] SplatColour colour;
  [[offset(16)]] float2 scale;
  [[offset(24)]] SplatMaterial material;
};

Splat data;
`,
    );
  });

  it('counts rows before columns, and pads the elements of std140', () => {
    const text = formatOf('layout(std140) buffer B { mat2x4 m; float w[2]; vec2 p[]; };');
    assert.ok(text.includes('[[size(16)]] struct BWElement { [[offset(0)]] float value; };'), text);
    assert.ok(
      text.endsWith(
        '[[offset(0)]] [[col_major]] float4x2 m; [[offset(32)]] BWElement w[2]; [[offset(64)]] BPElement p[]; ',
      ),
      text,
    );
  });

  it('uses a packed type only where its unpacked vector would fit', () => {
    const source = (next: string) =>
      `layout(std430) buffer B {\n uint n; // @bits rgb10a2unorm\n ${next} after; };`;
    assert.ok(formatOf(source('vec4')).includes('[[offset(0)]] [[packed(r10g10b10a2_unorm)]] uint4 n;'));
    assert.ok(
      formatOf(source('float')).includes('struct BN { uint r_code : 10; // unorm10 uint g_code : 10;'),
    );
  });

  it('keeps the sign of a field, and shows what is not aligned as bytes', () => {
    assert.ok(
      formatOf('struct S {\n uint w; // @bits _:4 dx:sint12\n};').includes('{ uint : 4; int dx : 12; }'),
    );
    const packed = formatOf('#pragma pack(1)\nstruct S { uint8_t tag; float value; };');
    assert.match(packed, /\[\[size\(5\)\]\] struct S .*\[\[offset\(1\)\]\] \[\[hex\]\] ubyte value\[4\];/);
  });
});
