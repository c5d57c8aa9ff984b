import assert from 'node:assert/strict';
import reports from '../../data/record-reports.json';
import { checkedWorkspace } from '../workspace/memory';
import { fixed, linksIn, warningsIn } from './support';

const cbuffer = (members: string, name = 'Light') => `cbuffer ${name} : register(b0) { ${members} };`;
const block = (members: string, name = 'Light', rule = 'std140') =>
  `layout(${rule}, set = 0, binding = 0) uniform ${name} { ${members} };`;
const host = (members: string, name = 'Light') => `struct ${name} { ${members} };`;

describe('record-mismatch, after public bug reports', () => {
  for (const { files, sound, expect } of reports)
    it(expect, async () => {
      assert.notDeepEqual(await warningsIn(files as never), []);
      assert.deepEqual((await checkedWorkspace(sound as never)).problems, []);
    });
});

describe('a host struct and its twin', () => {
  const shifted = {
    'light.h': host('glm::vec3 position; glm::vec3 colour;'),
    'light.frag': block('vec3 position; vec3 colour;'),
  };

  it('are both warned, and each warning leads to the other', async () => {
    assert.deepEqual(await warningsIn(shifted), [
      'light.h: colour starts at byte 12 here, but at byte 16 in light.frag (std140).',
      'light.frag: colour starts at byte 16 here (std140), but at byte 12 in light.h.',
    ]);
    const { problems } = await checkedWorkspace(shifted);
    assert.deepEqual(
      problems.map(({ related }) => related!.map(({ place }) => place.file)),
      [['/light.frag'], ['/light.h']],
    );
  });

  it('get lenses that name each other', async () => {
    assert.deepEqual(
      await linksIn({ ...shifted, 'light.h': host('glm::vec4 position; glm::vec4 colour;') }),
      [
        'light.h: read as Light in light.frag · 2 members agree',
        'light.frag: written as Light in light.h · 2 members agree',
      ],
    );
  });

  const faulty: [string, string, string, RegExp][] = [
    [
      'a member that the host leaves out',
      host('glm::mat4 model, proj;', 'Mvp'),
      block('mat4 model, view, proj;', 'Transform'),
      /proj starts at byte 64 here, but at byte 128/,
    ],
    [
      'swapped members',
      host('float near; float far; int mode;'),
      block('float far; float near; int mode;'),
      /far starts at byte 4 here, but at byte 0/,
    ],
    [
      'a float for an integer',
      host('float range; float count;'),
      block('float range; uint count;'),
      /count holds a 4-byte float here, but a 4-byte integer/,
    ],
    [
      'a one-byte bool',
      host('float range; bool on;'),
      block('float range; bool on;'),
      /on holds a 1-byte bool here, but a 4-byte bool/,
    ],
    [
      'a double',
      host('double time; glm::vec2 size;'),
      block('float time; vec2 size;'),
      /time holds an 8-byte float/,
    ],
    [
      'an array with no padding',
      host('glm::vec4 tint; float weights[4];'),
      block('vec4 tint; float weights[4];'),
      /weights has a stride of 4 bytes here, but 16/,
    ],
    [
      'a tight mat3',
      host('glm::mat4 view; glm::mat3 basis;'),
      block('mat4 view; mat3 basis;'),
      /basis has a stride of 12 bytes here, but 16/,
    ],
    [
      'a shorter array',
      host('glm::vec4 tint; glm::vec4 planes[4];'),
      block('vec4 tint; vec4 planes[6];'),
      /planes takes 64 bytes here, but 96/,
    ],
    [
      'a shorter vector',
      host('glm::vec4 tint; glm::vec2 size;'),
      block('vec4 tint; vec4 size;'),
      /size takes 8 bytes here, but 16/,
    ],
    [
      'a missing member that is read',
      host('glm::vec4 a; glm::vec4 b;'),
      `${block('vec4 a; vec4 b; float c;')} float f() { return c; }`,
      /c is read at byte 32/,
    ],
    [
      'prefixes and letter case',
      host('float m_nearPlane; glm::vec2 m_viewSize;', 'Camera'),
      block('float u_near_plane; vec2 u_view_size;', 'UBO'),
      /m_viewSize starts at byte 4 here, but u_view_size starts at byte 8/,
    ],
    [
      'the stride of an array',
      host('glm::vec3 position; float mass; glm::vec3 speed;'),
      'struct Light { vec3 position; float mass; vec3 speed; }; layout(std430) buffer B { Light all[]; };',
      /Light has a stride of 28 bytes here, but 32/,
    ],
    [
      'an inner struct of another name',
      `struct A { float lo, b, c, d; }; ${host('A span; glm::vec4 tint;').replace('glm', 'alignas(16) glm')}`,
      `struct B { float x, lo, y, z; }; ${block('B span; vec4 tint;')}`,
      /span.lo starts at byte 0/,
    ],
  ];
  for (const [name, header, shader, message] of faulty)
    it(`disagree by ${name}`, async () => {
      const warnings = await warningsIn({ 'a.h': header, 'a.frag': shader });
      assert.equal(warnings.length, 2);
      assert.match(warnings[0], message);
    });

  const sound: [string, string, string][] = [
    [
      'a float whose bits the shader casts',
      host('float limit, b;'),
      `${block('uint limit; float b;')} float f() { return uintBitsToFloat(limit); }`,
    ],
    [
      'push constants that start at an offset',
      host('float a, b;'),
      'layout(push_constant) uniform Light { layout(offset = 64) float a; float b; };',
    ],
    [
      'one name for two things',
      host('glm::vec4 view; float a, b, c, scale;'),
      block('vec2 scale; vec2 bias; float a, b, c, zoom;'),
    ],
    ["MSVC's sized integers", host('unsigned __int64 start; float a, b;'), block('uvec2 start; float a, b;')],
    [
      'a shader that declares only the first members',
      host('glm::mat4 view; glm::vec4 a, b, c;'),
      block('mat4 view;'),
    ],
    [
      'padding under any name',
      host('glm::vec3 a; int _pad; glm::vec3 b;'),
      block('vec3 a; float unused; vec3 b;'),
    ],
    [
      'a vec4 for a vec3, and the reverse',
      host('glm::vec4 a; alignas(16) glm::vec3 b;'),
      block('vec3 a; vec4 b;'),
    ],
    ['a mat4 for a mat3', host('glm::mat4 a; float b;'), block('mat3 a;')],
    ['floats for vectors', host('float a[4]; float b[16]; float c[8];'), block('vec4 a; mat4 b; vec4 c[2];')],
    ['a padded array of floats', host('glm::vec4 a[3]; float b[8];'), block('float a[3]; float b[2];')],
    [
      'integers for bools, signs and addresses',
      host('uint32_t on; int count; uint64_t address;'),
      block('bool on; uint count; uvec2 address;'),
    ],
    [
      'bit-fields and halves in a word',
      host('uint32_t lo : 8, hi : 24; uint16_t uv[2];'),
      block('uint bits; uint uv;'),
    ],
    [
      'a last member that is never read',
      host('glm::vec4 a; glm::vec4 b;'),
      block('vec4 a; vec4 b; float c;'),
    ],
    [
      'a vector that the host splits',
      host('glm::vec2 size; glm::vec2 inverse; float t;'),
      block('vec4 size; float t;'),
    ],
  ];
  for (const [name, header, shader] of sound)
    it(`agree with ${name}`, async () => {
      const files = { 'a.h': header, 'a.frag': shader };
      assert.deepEqual(await warningsIn(files), []);
      assert.equal((await linksIn(files)).length, 2);
    });

  it('are compared in WGSL, Slang and Metal too', async () => {
    const shaders = {
      'a.wgsl':
        'struct Light { position: vec3f, colour: vec3f } @group(0) @binding(0) var<uniform> light: Light;',
      'a.slang': 'struct Light { float3 position; float3 colour; }; ParameterBlock<Light> light;',
      'a.metal':
        'struct Light { float3 position; float3 colour; }; kernel void k(constant Light& light [[buffer(0)]]) {}',
    };
    for (const [file, text] of Object.entries(shaders))
      assert.match(
        (await warningsIn({ 'light.h': shifted['light.h'], [file]: text }))[0],
        /colour starts at byte 12 here|takes 12 bytes/,
        file,
      );
  });

  it('may be one text, which both sides include', async () => {
    const files = {
      'shared.h':
        '#ifdef __cplusplus\nusing float2 = DirectX::XMFLOAT2;\nusing float3 = DirectX::XMFLOAT3;\n#endif\nstruct Frame\n{\n\tfloat2 size;\n\tfloat3 eye;\n};\n',
      'main.cpp': '#include "shared.h"\n',
      'main.hlsl': '#include "shared.h"\nConstantBuffer<Frame> frame;\n',
    };
    assert.deepEqual(await warningsIn(files), [
      'shared.h: eye starts at byte 8 in C++, but at byte 16 in the shader (cbuffer).',
    ]);
    const after = await fixed(files, 'shared.h');
    assert.match(after['shared.h'], /size;\n\tfloat pad0, pad1;\n\tfloat3 eye;/);
    assert.deepEqual(await warningsIn(after), []);
  });
});

describe('the rules that a twin is held to', () => {
  const files = {
    'a.h': host('float weights[1]; float bias;'),
    'a.hlsl': cbuffer('float weights[1]; float bias;'),
  };
  const vulkan = { 'vulkan.cpp': 'void f() { vkCreateInstance(0, 0, 0); }' };

  it('are Direct3D’s, unless the workspace or the setting shows otherwise', async () => {
    assert.deepEqual(await warningsIn(files), []);
    assert.match(
      (await warningsIn({ ...files, ...vulkan }))[0],
      /bias starts at byte 4 here, but at byte 16 in a.hlsl \(DXC's std140/,
    );
    assert.equal((await warningsIn(files, { hlslTarget: 'vulkan' })).length, 2);
    assert.deepEqual(await warningsIn({ ...files, ...vulkan }, { hlslTarget: 'direct3d' }), []);
  });

  it('must all be broken for a warning', async () => {
    assert.deepEqual(await warningsIn({ ...files, ...vulkan, 'd3d.cpp': 'ID3D12Device* device;' }), []);
    assert.deepEqual(
      await warningsIn({ ...files, ...vulkan, 'dxc.cpp': 'auto flag = L"-fvk-use-dx-layout";' }),
      [],
    );
  });

  it('are none for a struct that no buffer holds, or whose types are only guessed', async () => {
    assert.deepEqual(await warningsIn({ 'a.h': host('glm::vec3 a, b;'), 'a.frag': host('vec3 a, b;') }), []);
    assert.deepEqual(await warningsIn({ 'a.h': host('float3 a, b;'), 'a.frag': block('vec3 a, b;') }), []);
  });
});

describe('finding a twin', () => {
  const one = {
    h: host('glm::mat4 mvp; float time; glm::vec4 tint;', 'Uniforms').replace(
      'glm::vec4',
      'alignas(16) glm::vec4',
    ),
    frag: block('mat4 mvp; float time; vec4 tint;', 'Uniforms'),
  };
  const two = {
    h: host('float time; alignas(16) glm::mat4 mvp; glm::vec4 tint;', 'Uniforms'),
    frag: block('float time; mat4 mvp; vec4 tint;', 'Uniforms'),
  };

  it('keeps samples apart by their folders', async () => {
    const files = { 'one/a.h': one.h, 'one/a.frag': one.frag, 'two/a.h': two.h, 'two/a.frag': two.frag };
    assert.deepEqual(await warningsIn(files), []);
    assert.equal((await warningsIn({ ...files, 'two/a.h': one.h })).length, 2);
    // Neither has its own twin, and each has other code of both kinds.
    assert.deepEqual(
      await warningsIn({
        ...files,
        'one/a.frag': block('int x;', 'X'),
        'two/a.h': host('glm::vec2 y;', 'Y'),
      }),
      [],
    );
  });

  it('follows a word that both paths have', async () => {
    const files = {
      'src/one/a.h': one.h,
      'shaders/one/b.frag': one.frag,
      'src/two/a.h': two.h,
      'shaders/two/b.frag': two.frag,
    };
    assert.deepEqual(await warningsIn(files), []);
    assert.deepEqual(
      (await warningsIn({ ...files, 'src/two/a.h': one.h })).map((each) => each.split(':')[0]),
      ['src/two/a.h', 'shaders/two/b.frag'],
    );
  });

  it('takes no stale copy for the twin of a record that has one which agrees', async () => {
    const files = {
      'assets/a.frag': one.frag,
      'assets/tool.cpp': host('glm::vec4 x;', 'X'),
      'renderer/a.cpp': one.h,
      'renderer/vendored/b.frag': block('int y;', 'Y'),
      'tests/old.cpp': two.h,
    };
    assert.deepEqual(await warningsIn(files), []);
  });

  it('finds several shaders beside a file that is named after their folder', async () => {
    const files = { 'sky/src/sky.h': two.h, 'sky/src/a.frag': one.frag, 'sky/src/b.frag': one.frag };
    assert.equal((await warningsIn(files)).length, 3);
  });

  it('leaves alone a struct of another name that code never copies as bytes', async () => {
    const files = {
      'taa.h': 'struct { float alpha; bool antiFlicker; } controls;',
      'taa.hlsl': cbuffer('float gAlpha; bool gAntiFlicker;'),
    };
    assert.deepEqual(
      await warningsIn({ ...files, 'taa.cpp': 'void f() { var["gAlpha"] = controls.alpha; }' }),
      [],
    );
    assert.equal((await warningsIn({ ...files, 'taa.cpp': 'void f() { upload(&controls); }' })).length, 2);
    assert.equal(
      (await warningsIn({ ...files, 'taa.cpp': 'void f() { reserve(sizeof(controls)); }' })).length,
      2,
    );
  });

  it('takes names of one letter for a sign only within a folder', async () => {
    assert.deepEqual(
      await warningsIn({ 'a/a.h': host('float a, b;', 'S'), 'b/b.frag': block('int a, b;', 'S') }),
      [],
    );
    assert.equal(
      (await warningsIn({ 'a.h': host('float a, b;', 'S'), 'b.frag': block('int a, b;', 'S') })).length,
      2,
    );
  });

  it('needs more than a name', async () => {
    assert.deepEqual(
      await linksIn({
        'a.h': host('int kind; bool on; double range;'),
        'a.frag': block('vec3 position; vec3 colour;'),
      }),
      [],
    );
  });

  it('prefers the struct that agrees to its namesake', async () => {
    const header = `${host('glm::vec3 position, colour;')} ${host('glm::vec4 position, colour;', 'PackedLight')}`;
    assert.deepEqual(await warningsIn({ 'a.h': header, 'a.frag': block('vec3 position, colour;') }), []);
  });

  it('obeys comments', async () => {
    const strangers = {
      'a.h': host('float a; float b;', 'Options'),
      'a.frag': `${block('float x; uint y;')} uint f() { return y; }`,
    };
    assert.deepEqual(await warningsIn(strangers), []);
    assert.match(
      (await warningsIn({ ...strangers, 'a.h': `// @bits-pair Light\n${strangers['a.h']}` }))[0],
      /b holds a 4-byte float here, but y holds/,
    );
    assert.deepEqual(await warningsIn({ 'a.h': `// @bits-unpair\n${two.h}`, 'a.frag': one.frag }), []);
  });
});

describe('the padding fix', () => {
  const mended = async (files: Record<string, string>, file: string) => (await fixed(files, file))[file];

  it('goes before the member that comes too early, on either side', async () => {
    const files = {
      'a.h': 'struct Light {\r\n  float range;\r\n  glm::vec4 tint;\r\n};',
      'a.frag': block('float range; vec4 tint;'),
    };
    assert.equal(
      await mended(files, 'a.h'),
      'struct Light {\r\n  float range;\r\n  float pad0[3];\r\n  glm::vec4 tint;\r\n};',
    );
    const aligned = {
      'a.h': host('float range; alignas(8) float bias;'),
      'a.hlsl': cbuffer('float range; float bias;'),
    };
    assert.equal(await mended(aligned, 'a.hlsl'), cbuffer('float range; float pad0; float bias;'));
  });

  it('goes at the end for a stride', async () => {
    const files = {
      'a.h': 'struct Dot {\n  glm::vec4 at;\n  float size; // metres\n};',
      'a.comp': 'struct Dot { vec4 at; float size; }; buffer B { Dot dots[]; };',
    };
    assert.equal(
      await mended(files, 'a.h'),
      'struct Dot {\n  glm::vec4 at;\n  float size; // metres\n  float pad0[3];\n};',
    );
  });

  it('is not offered for members in another order', async () => {
    const files = {
      'a.h': host('float near; float far; int mode;'),
      'a.frag': block('float far; float near; int mode;'),
    };
    for (const file of Object.keys(files)) assert.deepEqual(await fixed(files, file), files);
  });
});
