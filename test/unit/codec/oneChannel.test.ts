import assert from 'node:assert/strict';
import { parseLayout, printFields } from '../../../src/codec/layoutText';
import { readPasted } from '../../../src/features/paste/read';
import { layoutOf } from './samples';

describe('names of one channel', () => {
  const names = {
    'r:unorm8': 'R8_UNORM VK_FORMAT_R8_UNORM DXGI_FORMAT_R8_UNORM r8unorm GL_R8 gl.R8 MTLPixelFormatR8Unorm',
    'r:snorm16': 'R16_SNORM GL_R16_SNORM r16snorm',
    'r:uint32': 'R32_UINT r32uint GL_R32UI',
    'r:sint8': 'R8_SINT GL_R8I',
    'r:uint64': 'VK_FORMAT_R64_UINT',
    'r:srgb8': 'VK_FORMAT_R8_SRGB MTLPixelFormat.r8Unorm_srgb',
    'a:unorm8': 'DXGI_FORMAT_A8_UNORM GL_ALPHA8',
    'depth:unorm16': 'D16_UNORM depth16unorm GL_DEPTH_COMPONENT16',
    'depth:float32': 'D32_SFLOAT D32_FLOAT depth32float GL_DEPTH_COMPONENT32F',
    'stencil:uint8': 'S8_UINT stencil8 GL_STENCIL_INDEX8',
  };
  for (const [fields, spellings] of Object.entries(names)) {
    it(`gives ${fields}`, () => {
      for (const name of spellings.split(' ')) assert.equal(printFields(layoutOf(name)), fields, name);
    });
  }

  it('refuses formats that no API has, and hex numbers', () => {
    for (const name of ['R32_UNORM', 'R8_FLOAT', 'R16_SRGB', 'constructor8', 'a8', 'd32f'])
      assert.ok('error' in parseLayout(name), name);
  });

  it("is read beside a value, and yields to the user's own name", () => {
    assert.deepEqual(readPasted('0x80 R8_UNORM').layouts.map(printFields), ['r:unorm8']);
    assert.deepEqual(readPasted('0x80 r8', { r8: 'n:uint8' }).layouts.map(printFields), ['n:uint8']);
  });
});
