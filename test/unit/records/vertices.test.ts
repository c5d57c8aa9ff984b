import assert from 'node:assert/strict';
import { analysed } from '../analysis/check';
import { fixed, hoverAt, linksIn, warningsIn } from './support';

function webGpu(
  attributes: [string, number][],
  stride = 24,
  inputs = '@location(0) at: vec3f, @location(1) uv: vec2f',
) {
  const list = attributes.map(
    ([format, offset], index) => `{ shaderLocation: ${index}, offset: ${offset}, format: '${format}' }`,
  );
  return `const module = device.createShaderModule({ code: \`@vertex fn main(${inputs}) -> @builtin(position) vec4f { return vec4f(); }\` });
const layout = { arrayStride: ${stride}, attributes: [${list.join(', ')}] };
device.createRenderPipeline({ vertex: { module, buffers: [layout] } });`;
}

const VERTEX = 'struct Vertex { glm::vec3 position; glm::vec2 uv; uint32_t colour; };';

function vulkan(format = 'R32G32_SFLOAT', offset = 'offsetof(Vertex, uv)', stride = 'sizeof(Vertex)') {
  return `${VERTEX}
void build() {
  VkVertexInputBindingDescription binding{0, ${stride}, VK_VERTEX_INPUT_RATE_VERTEX};
  std::array<VkVertexInputAttributeDescription, 2> attributes = {{
    {.location = 0, .binding = 0, .format = VK_FORMAT_R32G32B32_SFLOAT, .offset = offsetof(Vertex, position)},
    {1, 0, VK_FORMAT_${format}, ${offset}}}};
  load("shaders/mesh.vert.spv");
}`;
}

const element = (semantic: string, format: string, offset: string, slot = 0) =>
  `{ "${semantic}", 0, DXGI_FORMAT_${format}, ${slot}, ${offset}, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0 }`;
const APPEND = 'D3D12_APPEND_ALIGNED_ELEMENT';

function recordsIn(extension: string, text: string) {
  return analysed(extension, text)
    .findings()
    .flatMap((finding) => (finding.role === 'record' && finding.origin === 'vertex' ? finding.record : []))
    .map(
      ({ stride, members }) =>
        `${stride}: ${members.map(({ name, offset, shape }) => `${name} ${offset}+${shape.size}`).join(', ')}`,
    );
}

describe('a vertex descriptor', () => {
  it('is a record in WebGPU, with the layout of a packed format', () => {
    const text = webGpu([
      ['float32x3', 0],
      ['unorm8x4', 16],
    ]);
    assert.deepEqual(recordsIn('ts', text), ['24: location 0 0+12, location 1 16+4']);
    assert.match(
      hoverAt('ts', text.replace('unorm8', 'un§orm8')),
      /^offset 16 · size 4 · 4 bytes of padding after it · WebGPU vertex\n\n\*\*unorm4x8/,
    );
    assert.match(
      hoverAt('ts', text.replace('arrayStride', '§arrayStride')),
      /^\*\*layout\*\* · size 24 · stride 24 · 8 bytes wasted/,
    );
  });

  it('is a record in Vulkan, however its structs are filled', () => {
    assert.deepEqual(recordsIn('cpp', vulkan()), ['24: position 0+12, uv 12+8']);
    const assigned = `struct Vertex { glm::vec2 pos; glm::vec3 tint;
  static VkVertexInputBindingDescription binding() { VkVertexInputBindingDescription b{}; b.binding = 0; b.stride = sizeof(Vertex); b.inputRate = VK_VERTEX_INPUT_RATE_VERTEX; return b; }
  static auto attributes() { std::array<VkVertexInputAttributeDescription, 2> a{};
    a[0].binding = 0; a[0].location = 0; a[0].format = VK_FORMAT_R32G32_SFLOAT; a[0].offset = offsetof(Vertex, pos);
    a[1].binding = 0; a[1].location = 1; a[1].format = VK_FORMAT_R32G32B32_SFLOAT; a[1].offset = offsetof(Vertex, tint);
    return a; } };`;
    assert.deepEqual(recordsIn('cpp', assigned), ['20: pos 0+8, tint 8+12']);
    const helped = `VkVertexInputAttributeDescription make(uint32_t binding, uint32_t location, VkFormat format, uint32_t offset);
void f() { const uint32_t first = 3 * sizeof(float); std::vector<VkVertexInputAttributeDescription> all;
  all.push_back(make(0, 4, VK_FORMAT_R32G32B32_SFLOAT, 0));
  all.emplace_back(5, 0, vk::Format::eA2B10G10R10UnormPack32, first); }`;
    assert.deepEqual(recordsIn('cpp', helped), ['16: location 4 0+12, location 5 12+4']);
  });

  it('is a record for each slot in Direct3D, where elements may be appended', () => {
    const elements = [
      element('POSITION', 'R32G32B32_FLOAT', '0'),
      element('FLAGS', 'R8_UINT', APPEND),
      element('PLACE', 'R32_FLOAT', APPEND, 1),
      element('TEXCOORD', 'R16G16_FLOAT', APPEND),
    ];
    assert.deepEqual(recordsIn('cpp', `D3D12_INPUT_ELEMENT_DESC all[] = { ${elements.join(', ')} };`), [
      '20: POSITION0 0+12, FLAGS0 12+1, TEXCOORD0 16+4',
      '4: PLACE0 0+4',
    ]);
  });
});

describe('vertex attributes', () => {
  const faulty: [string, Record<string, string>, RegExp, number][] = [
    [
      'overlap',
      {
        'a.ts': webGpu([
          ['float32x3', 0],
          ['float32x2', 8],
        ]),
      },
      /Location 1 \(bytes 8–15\) overlaps location 0 \(bytes 0–11\)/,
      1,
    ],
    [
      'repeat an offset, and leave their own bytes unread',
      {
        'a.ts': webGpu([
          ['float32x3', 0],
          ['float32x2', 0],
        ]),
      },
      /overlaps/,
      1,
    ],
    [
      'pass the stride',
      {
        'a.ts': webGpu(
          [
            ['float32x3', 0],
            ['float32x2', 12],
          ],
          16,
        ),
      },
      /\(bytes 12–19\) passes the stride of 16 bytes/,
      1,
    ],
    [
      'give integers to a float',
      {
        'a.ts': webGpu([
          ['float32x3', 0],
          ['uint16x2', 12],
        ]),
      },
      /uint16x2, which gives unsigned integers, but the shader's uv takes floats/,
      2,
    ],
    [
      'leave out an input',
      { 'a.ts': webGpu([['float32x3', 0]]) },
      /No attribute is given for the shader's uv, at location 1/,
      2,
    ],
    [
      'read part of a member',
      { 'a.cpp': vulkan('R32_SFLOAT') },
      /is read as R32_SFLOAT, but uv is a glm::vec2 of 8 bytes/,
      2,
    ],
    ['read floats as codes', { 'a.cpp': vulkan('R16G16_UNORM') }, /uv holds a 4-byte float/, 2],
    ['start inside a member', { 'a.cpp': vulkan('R32_SFLOAT', '16') }, /starts at byte 16, inside uv/, 2],
    [
      'have another stride than their struct',
      { 'a.cpp': vulkan(undefined, undefined, '20') },
      /Vertex, which has 24 bytes, but the stride is 20/,
      2,
    ],
    [
      'disagree with the shader that is loaded beside them',
      {
        'a.cpp': vulkan(),
        'shaders/mesh.vert': 'layout(location = 0) in vec3 at;\nlayout(location = 1) in ivec2 cell;',
      },
      /gives floats, but the shader's cell takes signed integers/,
      2,
    ],
    [
      'disagree with a Direct3D view and shader',
      {
        'a.cpp': `${VERTEX} void f() { compile(L"mesh.hlsl"); D3D12_INPUT_ELEMENT_DESC all[] = { ${element('POSITION', 'R32G32B32_FLOAT', '0')}, ${element('COLOR', 'R8G8B8A8_UINT', '20')} }; view.StrideInBytes = sizeof(Vertex); }`,
        'mesh.hlsl': 'float4 main(float3 at : POSITION, float4 tint : COLOR) : SV_Position { return tint; }',
      },
      /COLOR0 is R8G8B8A8_UINT, which gives unsigned integers/,
      2,
    ],
  ];
  for (const [name, files, message, count] of faulty)
    it(`are wrong if they ${name}`, async () => {
      const warnings = await warningsIn(files);
      assert.equal(warnings.length, count, warnings.join('\n'));
      for (const warning of warnings) assert.match(warning, message);
    });

  it('may leave gaps, share all their bytes, and have other lanes than the shader', async () => {
    for (const text of [
      webGpu([
        ['float32x2', 0],
        ['unorm8x4', 20],
      ]),
      webGpu(
        [
          ['float32x2', 0],
          ['float32x2', 0],
        ],
        8,
      ),
    ])
      assert.deepEqual(await warningsIn({ 'a.ts': text }), []);
    assert.deepEqual(await warningsIn({ 'a.cpp': vulkan('R8G8B8A8_UNORM', 'offsetof(Vertex, colour)') }), []);
  });

  it('may read part of a member if the shader takes no more', async () => {
    const shader = 'layout(location = 0) in vec3 at;\nlayout(location = 1) in float u;';
    assert.deepEqual(await warningsIn({ 'a.cpp': vulkan('R32_SFLOAT'), 'shaders/mesh.vert': shader }), []);
  });

  it('are moved to where there is room', async () => {
    const files = {
      'a.ts': webGpu([
        ['float32x3', 0],
        ['float32x2', 8],
      ]),
    };
    assert.deepEqual(await fixed(files, 'a.ts'), {
      'a.ts': webGpu([
        ['float32x3', 0],
        ['float32x2', 12],
      ]),
    });
  });

  it('and their shader get lenses that name each other', async () => {
    const files = {
      'a.cpp': vulkan(),
      'shaders/mesh.vert': 'layout(location = 0) in vec3 at;\nlayout(location = 1) in vec2 uv;',
    };
    assert.deepEqual(await linksIn(files), [
      'a.cpp: read by main in mesh.vert · 2 inputs agree',
      'shaders/mesh.vert: fed by attributes in a.cpp · 2 inputs agree',
    ]);
  });
});
