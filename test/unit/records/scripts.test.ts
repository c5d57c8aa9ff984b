import assert from 'node:assert/strict';
import { fixed, hoverAt, linksIn, warningsIn } from './support';

const SHADER = `struct Light { position: vec3f, colour: vec3f, count: u32, basis: mat3x3f }
@group(0) @binding(0) var<uniform> light: Light;`;

/** Light is 80 bytes: position at 0, colour at 16, count at 28 and basis at 32. */
function script(body: string, size = '80') {
  return {
    'a.ts': `const code = /* wgsl */ \`${SHADER}\`;
export function draw(device: GPUDevice, x: number, some: number[], three: [number, number, number]) {
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  const f32 = new Float32Array(20);
  const buffer = device.createBuffer({ size: ${size}, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: { buffer } }] });
  ${body}
}`,
  };
}

const upload = (stores: string) => script(`${stores} device.queue.writeBuffer(buffer, 0, f32);`);

describe('a buffer that a script binds', () => {
  it('must hold its struct, and the fix makes it', async () => {
    const small = script('', '4 * (3 + 3 + 1 + 9)');
    assert.deepEqual(await warningsIn(small), [
      'a.ts: Light needs 80 bytes, but the buffer that is bound to it has 64 in a.ts:6.',
      'a.ts: Light needs 80 bytes, but the buffer that is bound to it has 64.',
    ]);
    assert.deepEqual(await fixed(small, 'a.ts'), script(''));
  });

  it('may be larger, or of a size that is not known', async () => {
    for (const size of ['256', 'f32.byteLength', 'x * 4'])
      assert.deepEqual(await warningsIn(script('', size)), []);
    assert.deepEqual(await linksIn(script('')), [
      'a.ts: bound to light in a.ts:2 · fits',
      'a.ts: filled in a.ts:6 · fits',
    ]);
  });

  it('is followed through fields, imports and constants', async () => {
    const files = {
      'light.wgsl': SHADER,
      'sizes.ts': 'export const FLOATS = 16;',
      'a.ts': `import source from './light.wgsl?raw';
import { FLOATS } from './sizes';
export class Lamp {
  private buffer: GPUBuffer;
  private readonly values = new Float32Array(FLOATS);
  constructor(private device: GPUDevice) {
    this.module = device.createShaderModule({ code: source });
    this.buffer = device.createBuffer({ size: this.values.byteLength, usage: GPUBufferUsage.UNIFORM });
  }
  bind(layout: GPUBindGroupLayout) {
    return this.device.createBindGroup({ layout, entries: [{ binding: 0, resource: this.buffer }] });
  }
}`,
    };
    assert.deepEqual(
      (await warningsIn(files)).map((each) => each.replace(/ in .*|\.$/, '')),
      [
        'light.wgsl: Light needs 80 bytes, but the buffer that is bound to it has 64',
        'a.ts: Light needs 80 bytes, but the buffer that is bound to it has 64',
      ],
    );
    const fetched = files['a.ts'].replace(
      /import source.*/,
      "const source = await (await fetch('./light.wgsl')).text();",
    );
    assert.equal((await warningsIn({ ...files, 'a.ts': fetched })).length, 2);
  });

  it('is sound if it fits any shader that it may be for', async () => {
    const text = `const a = \`${SHADER}\`, b = \`@group(0) @binding(0) var<uniform> tint: vec4f;\`;
const modules = [device.createShaderModule({ code: a }), device.createShaderModule({ code: b })];
const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM });
device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer } }] });`;
    assert.deepEqual(await warningsIn({ 'a.js': text }), []);
    assert.equal((await warningsIn({ 'a.js': text.replace('size: 16', 'size: 12') })).length, 2);
  });
});

describe('what a script writes at a constant offset', () => {
  const faulty: [Record<string, string>, RegExp][] = [
    [upload('f32.set(some, 3);'), /starts at byte 12, in the padding before colour \(bytes 16–27\)/],
    [upload('f32.set([1, 0, 0], 3);'), /starts at byte 12, in the padding before colour/],
    [upload('f32.set(some, 6);'), /where only one number of colour/],
    [upload('f32[3] = x;'), /starts at byte 12/],
    [
      upload('f32.set(three, 5);'),
      /covers bytes 20–31, which starts inside colour \(bytes 16–27\) and runs past it/,
    ],
    [upload('f32[7] = x;'), /puts a 4-byte float in count \(bytes 28–31\), which holds a 4-byte integer/],
    [
      upload('f32.set([1, 0, 0, 0, 1, 0, 0, 0, 1], 8);'),
      /basis \(bytes 32–79\) has padding after each column/,
    ],
    [upload('const START = 3; f32.subarray(START, START + 3).set(some);'), /starts at byte 12/],
    [upload('new DataView(f32.buffer).setFloat32(28, x, true);'), /puts a 4-byte float in count/],
    [script('device.queue.writeBuffer(buffer, 12, new Float32Array(some));'), /starts at byte 12/],
    [
      script('device.queue.writeBuffer(buffer, 0, new Float32Array([x, x, x, x, x, x]));'),
      /covers bytes 0–23, which ends inside colour/,
    ],
    [script('new Float32Array(buffer.getMappedRange()).set(three, 3);'), /starts at byte 12/],
  ];
  for (const [files, message] of faulty)
    it(`is wrong in ${files['a.ts'].split('\n').at(-2)!.trim()}`, async () => {
      const warnings = await warningsIn(files);
      assert.equal(warnings.length, 2);
      assert.match(warnings[1], message);
    });

  const sound = [
    upload('f32.set(some, 0); f32.set(three, 4); f32.set(some, 8); new Uint32Array(f32.buffer)[7] = x;'),
    upload('f32.set([x, x, x, 1, x, x, x]); f32[3] = 0; f32[5] = x; f32.set(three, 16);'),
    upload('f32.set(three, x); f32[x + 3] = 1;'),
    script('f32[3] = x;'),
    script(
      'device.queue.writeBuffer(buffer, 16, f32, 4, 3); device.queue.writeBuffer(buffer, 28, new Uint32Array([x]));',
    ),
  ];
  for (const files of sound)
    it(`is sound in ${files['a.ts'].split('\n').at(-2)!.trim()}`, async () =>
      assert.deepEqual(await warningsIn(files), []));
});

describe('a shader in a string', () => {
  it('has offsets, with lengths from the script', () => {
    const text =
      'const N = 3; const code = `struct S { a: array<vec2f, ${N}>, §b: vec3f } @group(0) @binding(0) var<storage> s: S;`;';
    assert.match(hoverAt('ts', text), /^offset 32 · size 12 · 4 bytes of padding after it · WGSL storage/);
  });
});

describe('WebGPU code as it is commonly written', () => {
  const tutorial = (scaleAt: string, size: string) => `async function main() {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const module = device.createShaderModule({ label: 'dots', code: \`
    struct Dot { color: vec4f, turn: f32, scale: vec2f, };
    @group(0) @binding(0) var<uniform> dot: Dot;
    @vertex fn vs() -> @builtin(position) vec4f { return dot.color; }\` });
  const pipeline = await device.createRenderPipelineAsync({ layout: 'auto', vertex: { module }, fragment: { module } });
  const size = ${size} * Float32Array.BYTES_PER_ELEMENT;
  const uniformBuffer = device.createBuffer({ size, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const values = new Float32Array(size / 4);
  const kTurn = 4, kScale = ${scaleAt};
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: { buffer: uniformBuffer } }] });
  function render(aspect) {
    values[kTurn] = aspect;
    values.set([0.5 / aspect, 0.5], kScale);
    device.queue.writeBuffer(uniformBuffer, 0, values);
  }
  new ResizeObserver(() => render(1));
}
main();`;
  const views = (tintAt: number) => `let device, buffer, group;
const WGSL = \`struct P { steps: u32, tint: vec3f } @group(1) @binding(2) var<storage, read> p: P;\`;
const bytes = new ArrayBuffer(32);
const fields = { steps: new Uint32Array(bytes, 0, 1), tint: new Float32Array(bytes, ${tintAt}, 3) };
export function start(layout) {
  device.createShaderModule({ code: WGSL });
  buffer = device.createBuffer({ size: bytes.byteLength, usage: GPUBufferUsage.STORAGE });
  const entries = [{ binding: 2, resource: { buffer } }];
  group = device.createBindGroup({ layout, entries });
}
export const frame = (pass, tint) => {
  fields.steps[0] = 3;
  fields.tint.set(tint);
  device.queue.writeBuffer(buffer, 0, bytes);
  pass.setBindGroup(1, group);
};`;

  it('is followed into nested functions', async () => {
    assert.deepEqual(await warningsIn({ 'a.js': tutorial('kTurn + 2', '8') }), []);
    assert.match(
      (await warningsIn({ 'a.js': tutorial('kTurn + 1', '8') }))[1],
      /starts at byte 20, in the padding before scale/,
    );
    assert.match(
      (await warningsIn({ 'a.js': tutorial('6', '7') }))[1],
      /Dot needs 32 bytes, but the buffer that is bound to it has 28/,
    );
  });

  it('is followed through module variables and views of one memory', async () => {
    assert.deepEqual(await warningsIn({ 'a.js': views(16) }), []);
    assert.match((await warningsIn({ 'a.js': views(4) }))[1], /starts at byte 4, in the padding before tint/);
  });

  it('survives being cut off anywhere', async () => {
    for (const text of [tutorial('5', '7'), views(4)])
      for (let end = text.indexOf('createBindGroup'); end < text.length; end += 23)
        await warningsIn({ 'a.js': text.slice(0, end) });
  });
});
