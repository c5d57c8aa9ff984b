import assert from 'node:assert/strict';
import { parseLayout, printLayout } from '../../../src/codec/layoutText';
import { printVector } from '../../../src/codec/print';

function layout(text) {
  const parsed = parseLayout(text);
  assert.ok('layouts' in parsed, JSON.stringify(parsed));
  return parsed.layouts[0];
}

describe('labels on a field', () => {
  const MATERIAL = 'mat:uint16 flags(MAT_WET, MAT_THIN, _, MAT_LIT)';
  const MIXED = 'm:uint8 flags(LIT, TWO_SIDED, OPAQUE=0/0xC0, CUTOUT=0x40/0xC0, BLEND=0x80/0xC0)';
  const READINGS = [
    [MATERIAL, 0x3n, 'MAT_WET | MAT_THIN'],
    [MATERIAL, 0x10dn, 'MAT_WET | MAT_LIT | 0x104'],
    [MATERIAL, 0n, '0'],
    [MATERIAL, 4n, '4'],
    ['m:uint8 flags(NONE=0, A, B, BOTH=3, ALSO_A=1)', 0n, 'NONE'],
    ['m:uint8 flags(NONE=0, A, B, BOTH=3, ALSO_A=1)', 3n, 'A | B'],
    ['m:uint8 flags(HIGH=0x80, PAIR=6, LOW=1)', 0x87n, 'LOW | PAIR | HIGH'],
    ['m:uint8 flags(PAIR=6, LOW=1)', 3n, 'LOW | 0x2'],
    [MIXED, 0x01n, 'LIT | OPAQUE'],
    [MIXED, 0x82n, 'TWO_SIDED | BLEND'],
    [MIXED, 0xc1n, 'LIT | 0xC0'],
    ['m:uint64 flags(LOW, TOP = 1ull << 63)', 2n ** 63n + 1n, 'LOW | TOP'],
    ['m:sint8 flags(A | TOP=(1u << 7))', 0x81n, 'A | TOP'],
    ['id:uint4 mode:uint2 enum(OPAQUE, CUTOUT, BLEND) n:uint2', 0x65n, '(5, BLEND, 1)'],
    ['id:uint4 mode:uint2 enum(OPAQUE, CUTOUT, BLEND) n:uint2', 0x35n, '(5, 3, 0)'],
    ['side:sint2 ENUM (BACK=-1; EDGE; FRONT)', 3n, 'BACK'],
    ['flags:uint4 flags(A B), enum:uint4 enum(X Y) order(enum, flags)', 0x12n, '(Y, B)'],
  ];
  for (const [text, word, expected] of READINGS) {
    it(`reads ${word} in ${text}, also after the layout is copied`, () => {
      assert.equal(printVector(layout(text), word), expected);
      assert.deepEqual(layout(printLayout(layout(text))), layout(text));
    });
  }

  const ERRORS = [
    ['x:unorm8 enum(A)', 'enum(A)', /follow a uint or sint/],
    ['x:uint8-1 enum(A)', 'enum(A)', /no scale/],
    ['x:uint4 _:4 flags(A)', 'flags(A)', /follow a uint or sint/],
    ['x:uint4 enum(A) flags(B)', 'flags(B)', /follow a uint or sint/],
    ['x:uint1 flags(A, B)', 'B', /2 does not fit in uint1/],
    ['x:uint4 enum(A, A)', 'A', /same name/],
    ['x:uint4 enum(A = 010)', 'A = 010', /whole number/],
    ['x:uint4 enum(A=1/3)', 'A=1/3', /takes a mask/],
    ['x:uint4 flags(A=1/6)', 'A=1/6', /within its mask/],
    ['x:uint4 flags(2D)', '2D', /digit/],
    ['x:uint4 flags(A, B', 'flags(A, B', /closing bracket/],
    ['x:uint4 flags()', 'flags()', /some names/],
  ];
  for (const [text, bad, message] of ERRORS) {
    it(`says what is wrong with ${text}`, () => {
      const { error } = parseLayout(text);
      assert.match(error.message, message);
      assert.equal(text.slice(error.start, error.end), bad);
    });
  }
});
