/** Each runner takes `rows` cases of `slots` pairs of words, and gives back as many. */
export interface Run {
  code: string;
  input: number[];
  slots: number;
  rows: number;
}

let device: GPUDevice | undefined;
let gl: WebGL2RenderingContext | undefined;

export async function runWgsl({ code, input, rows }: Run): Promise<number[]> {
  const adapter = device ? undefined : await navigator.gpu.requestAdapter();
  device ??= await adapter?.requestDevice();
  if (!device) throw new Error('Chromium has no WebGPU adapter.');
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.length > 0) throw new Error(`${messages[0].lineNum}: ${messages[0].message}\n${code}`);
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const size = input.length * 4;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const data = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const back = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  device.queue.writeBuffer(data, 0, Uint32Array.from(input));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const entries = [{ binding: 0, resource: { buffer: data } }];
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(rows);
  pass.end();
  encoder.copyBufferToBuffer(data, 0, back, 0, size);
  device.queue.submit([encoder.finish()]);
  await back.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(back.getMappedRange())];
}

const FULL_SCREEN = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

/** `code` is a fragment shader that reads a texture of `slots` × `rows` and draws one of the same size. */
export function runGlsl({ code, input, slots, rows }: Run): number[] {
  gl ??= document.createElement('canvas').getContext('webgl2') ?? undefined;
  if (!gl) throw new Error('Chromium has no WebGL 2.');
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, FULL_SCREEN],
    [gl.FRAGMENT_SHADER, code],
  ] as const) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (gl.getShaderInfoLog(shader)) throw new Error(`${gl.getShaderInfoLog(shader)}\n${source}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  for (const pixels of [null, Uint32Array.from(input)]) {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG32UI, slots, rows, 0, gl.RG_INTEGER, gl.UNSIGNED_INT, pixels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    if (!pixels) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  }
  gl.viewport(0, 0, slots, rows);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const output = new Uint32Array(slots * rows * 4);
  gl.readPixels(0, 0, slots, rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT, output);
  const error = gl.getError();
  if (error) throw new Error(`WebGL error ${error}`);
  return [...output].filter((_, index) => index % 4 < 2);
}
