import assert from 'node:assert/strict';
import { languageOf, languageOfHeader } from '../../../src/syntax/language';

describe("a document's language", () => {
  it('comes from its extension when the editor does not know it', () => {
    const extensions = {
      glsl: 'glsl vert frag comp geom tesc tese rgen rchit FRAG',
      wgsl: 'wgsl wesl',
      hlsl: 'hlsl hlsli fx fxh cginc compute shader usf ush',
      slang: 'slang',
      metal: 'metal',
      cpp: 'c h cc cpp cxx hpp inl',
      script: 'js mjs cjs jsx ts mts tsx',
    };
    for (const [language, list] of Object.entries(extensions)) {
      for (const extension of list.split(' '))
        assert.equal(languageOf('plaintext', `/a.b/c.${extension}`), language, extension);
    }
  });

  it("comes from the editor's mode when there is one", () => {
    assert.equal(languageOf('wgsl', 'Untitled-1'), 'wgsl');
    assert.equal(languageOf('glsl', '/a.shader'), 'glsl');
    assert.equal(languageOf('shaderlab', '/a'), 'hlsl');
    assert.equal(languageOf('typescriptreact', '/a.glsl'), 'script');
    assert.equal(languageOf('c', '/a.js'), 'cpp');
  });

  it('is that of a shader that borrows the C++ mode', () => {
    assert.equal(languageOf('cpp', '/a.metal'), 'metal');
    assert.equal(languageOf('c', '/a.frag'), 'glsl');
  });

  it('is unknown for other files', () => {
    assert.equal(languageOf('python', '/a.py'), undefined);
    assert.equal(languageOf('json', '/a.glsl.json'), undefined);
    assert.equal(languageOf('plaintext', '/a.glsl/notes'), undefined);
  });

  it('comes from the content of a header', () => {
    assert.equal(languageOfHeader('#include <metal_stdlib>\n'), 'metal');
    assert.equal(languageOfHeader('cbuffer Frame { uint a; };'), 'hlsl');
    assert.equal(languageOfHeader('layout(binding = 0) uniform sampler2D a;'), 'glsl');
    assert.equal(languageOfHeader('#include <glm/glm.hpp>\nglm::vec4 a;'), 'cpp');
    assert.equal(languageOfHeader('int crc(int a) { return a & 0xFF; }'), undefined);
  });
});
