// Conversions that the GPU's texture and vertex hardware does. The shaders here only move bits.
import { COMPUTE_ENTRY } from './compute';
import { ROW, type Gpu, type Job } from './device';
import type { Scalar, Words } from './lanes';

/** Bytes of a vec4, which is how every one of these holds its components. */
const VECTOR_BYTES = 16;

/** A WebGPU texture or vertex format, with the type that a shader sees and the size of one word. */
export interface Hardware {
  readonly format: string;
  readonly scalar: Scalar;
  readonly bytes: number;
}

function copyOut(job: Job, texture: GPUTexture, texelBytes: number, buffer: GPUBuffer): void {
  job.commands.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: ROW * texelBytes }, texture);
}

function beginDrawing(job: Job, target: GPUTexture, pipeline: GPURenderPipeline): GPURenderPassEncoder {
  const pass = job.commands.beginRenderPass({
    colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  return pass;
}

export async function loadTexels(
  gpu: Gpu,
  { format, scalar, bytes }: Hardware,
  words: Words,
): Promise<Words> {
  const pipeline = await gpu.computePipeline(`
    @group(0) @binding(0) var texels: texture_2d<${scalar}>;
    @group(0) @binding(1) var<storage, read_write> vectors: array<vec4<${scalar}>>;
    ${COMPUTE_ENTRY} { vectors[id.y * ${ROW} + id.x] = textureLoad(texels, id.xy, 0); }`);
  const rows = words.byteLength / bytes / ROW;
  return gpu.run(rows * ROW * VECTOR_BYTES, (job, readBack) => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = job.texture(format as GPUTextureFormat, rows, usage);
    const buffer = job.upload(words, GPUBufferUsage.COPY_SRC);
    job.commands.copyBufferToTexture({ buffer, bytesPerRow: ROW * bytes }, { texture }, texture);
    job.dispatchInto(readBack, pipeline, texture.createView(), rows);
  });
}

/** A vertex shader can't write a buffer, so each vertex is a point that carries its bits to one pixel. */
export function vertexPipeline(gpu: Gpu, { format, scalar, bytes }: Hardware): Promise<GPURenderPipeline> {
  const code = `
    @group(0) @binding(0) var<uniform> size: vec2u;
    struct Point {
      @builtin(position) position: vec4f,
      @location(0) @interpolate(flat) bits: vec4u,
    }
    @vertex fn place(@builtin(vertex_index) index: u32, @location(0) fetched: vec4<${scalar}>) -> Point {
      let centre = (vec2f(vec2u(index % size.x, index / size.x)) + 0.5) / vec2f(size);
      return Point(vec4f(centre.x * 2 - 1, 1 - centre.y * 2, 0, 1), bitcast<vec4u>(fetched));
    }
    @fragment fn shade(point: Point) -> @location(0) vec4u { return point.bits; }`;
  const attributes = [{ format: format as GPUVertexFormat, offset: 0, shaderLocation: 0 }];
  return gpu.renderPipeline(code, 'rgba32uint', 'point-list', [{ arrayStride: bytes, attributes }]);
}

export async function fetchVertices(gpu: Gpu, hardware: Hardware, words: Words): Promise<Words> {
  const pipeline = await vertexPipeline(gpu, hardware);
  const count = words.byteLength / hardware.bytes;
  return gpu.run(count * VECTOR_BYTES, (job, readBack) => {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const target = job.texture('rgba32uint', count / ROW, usage);
    const size = job.upload(Uint32Array.of(target.width, target.height), GPUBufferUsage.UNIFORM);
    const pass = beginDrawing(job, target, pipeline);
    pass.setBindGroup(0, job.bindings(pipeline, [{ buffer: size }]));
    pass.setVertexBuffer(0, job.upload(words, GPUBufferUsage.VERTEX));
    pass.draw(count);
    pass.end();
    copyOut(job, target, VECTOR_BYTES, readBack);
  });
}

/** Has `write` fill a texture from a buffer of the vectors, and reads the texels back. */
function writeTexels(
  gpu: Gpu,
  { format, bytes }: Hardware,
  vectors: Words,
  usage: number,
  write: (job: Job, source: GPUBufferBinding, texture: GPUTexture) => void,
): Promise<Words> {
  const rows = vectors.byteLength / VECTOR_BYTES / ROW;
  return gpu.run(rows * ROW * bytes, (job, readBack) => {
    const texture = job.texture(format as GPUTextureFormat, rows, usage | GPUTextureUsage.COPY_SRC);
    write(job, { buffer: job.upload(vectors, GPUBufferUsage.STORAGE) }, texture);
    copyOut(job, texture, bytes, readBack);
  });
}

export async function storeTexels(gpu: Gpu, hardware: Hardware, vectors: Words): Promise<Words> {
  const pipeline = await gpu.computePipeline(`
    @group(0) @binding(0) var<storage> vectors: array<vec4<${hardware.scalar}>>;
    @group(0) @binding(1) var texels: texture_storage_2d<${hardware.format}, write>;
    ${COMPUTE_ENTRY} { textureStore(texels, id.xy, vectors[id.y * ${ROW} + id.x]); }`);
  return writeTexels(gpu, hardware, vectors, GPUTextureUsage.STORAGE_BINDING, (job, source, texture) =>
    job.dispatch(pipeline, [source, texture.createView()], texture.height),
  );
}

export async function renderTexels(gpu: Gpu, hardware: Hardware, vectors: Words): Promise<Words> {
  const code = `
    @group(0) @binding(0) var<storage> vectors: array<vec4<${hardware.scalar}>>;
    @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
      return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
    }
    @fragment fn shade(@builtin(position) pixel: vec4f) -> @location(0) vec4<${hardware.scalar}> {
      return vectors[u32(pixel.y) * ${ROW} + u32(pixel.x)];
    }`;
  const pipeline = await gpu.renderPipeline(code, hardware.format as GPUTextureFormat, 'triangle-list');
  return writeTexels(gpu, hardware, vectors, GPUTextureUsage.RENDER_ATTACHMENT, (job, source, target) => {
    const pass = beginDrawing(job, target, pipeline);
    pass.setBindGroup(0, job.bindings(pipeline, [source]));
    pass.draw(3);
    pass.end();
  });
}
