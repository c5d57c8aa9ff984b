// Conversions that a compute shader does: a built-in, or the code that Shader Bits generates.
import type { Layout } from '../codec/layout';
import { generate } from '../codegen/generate';
import { ROW, type Gpu } from './device';
import { lanesOf, SCALARS, vectorSlots, wordSlots, type Lane, type Words } from './lanes';
import type { Direction } from './results';

export const PACKED_INTEGERS = 'packed_4x8_integer_dot_product';

export const COMPUTE_ENTRY = `@compute @workgroup_size(${ROW}) fn main(@builtin(global_invocation_id) id: vec3u)`;

/** One side of a kernel: a WGSL type, and its size in u32. */
interface Element {
  readonly type: string;
  readonly slots: number;
}

/** `body` is that of a function from `item`, an `input`, to an `output`. */
export interface Kernel {
  readonly input: Element;
  readonly output: Element;
  readonly body: string;
  readonly declarations?: string;
}

/** Inputs come from a buffer, since the compiler would fold a literal and the GPU would never see it. */
export async function runKernel(gpu: Gpu, kernel: Kernel, data: Words): Promise<Words> {
  const { input, output, body, declarations = '' } = kernel;
  const pipeline = await gpu.computePipeline(`${declarations}
    @group(0) @binding(0) var<storage> inputs: array<${input.type}>;
    @group(0) @binding(1) var<storage, read_write> outputs: array<${output.type}>;
    fn convert(item: ${input.type}) -> ${output.type} { ${body} }
    ${COMPUTE_ENTRY} { outputs[id.y * ${ROW} + id.x] = convert(inputs[id.y * ${ROW} + id.x]); }`);
  const count = data.length / input.slots;
  return gpu.run(count * output.slots * Uint32Array.BYTES_PER_ELEMENT, (job, readBack) => {
    job.dispatchInto(readBack, pipeline, { buffer: job.upload(data, GPUBufferUsage.STORAGE) }, count / ROW);
  });
}

export function builtinKernel(layout: Layout, direction: Direction, name: string): Kernel {
  const lanes = lanesOf(layout);
  const word = { type: 'u32', slots: 1 };
  const vector = { type: `vec4<${SCALARS[lanes[0].type]}>`, slots: 4 };
  const used = 32 / layout.fields[0].width;
  if (direction === 'encode') {
    // A lone half is packed beside a zero, whose sign WGSL may change.
    const mask = layout.width < 32 ? ' & 0xFFFF' : '';
    return { input: vector, output: word, body: `return ${name}(item.${'xyzw'.slice(0, used)})${mask};` };
  }
  const body = `return ${vector.type}(${name}(item)${', 0'.repeat(4 - used)});`;
  return { input: word, output: vector, body };
}

function readLane({ type, slot }: Lane): string {
  return type === 'wide'
    ? `vec2u(item[${slot}], item[${slot + 1}])`
    : `bitcast<${SCALARS[type]}>(item[${slot}])`;
}

function writeLane({ type, slot }: Lane, value: string): string {
  if (type === 'wide') return `slots[${slot}] = ${value}.x; slots[${slot + 1}] = ${value}.y;`;
  return `slots[${slot}] = bitcast<u32>(${value});`;
}

export function generatedKernel(gpu: Gpu, layout: Layout, direction: Direction): Kernel {
  const code = generate(layout, 'wgsl', { name: 'Checked', spelledOut: !gpu.has(PACKED_INTEGERS) });
  const lanes = lanesOf(layout);
  const word = { type: code.wordType, slots: wordSlots(layout) };
  const vector = { type: `array<u32, ${vectorSlots(lanes)}>`, slots: vectorSlots(lanes) };
  if (direction === 'encode') {
    const body = `return ${code.packName}(${code.valueType}(${lanes.map(readLane).join(', ')}));`;
    return { input: vector, output: word, body, declarations: code.code };
  }
  const writes = lanes.map((lane, index) =>
    writeLane(lane, code.shape === 'scalar' ? 'value' : `value.${code.components[index].name}`),
  );
  const body = `let value = ${code.unpackName}(item); var slots: ${vector.type}; ${writes.join(' ')} return slots;`;
  return { input: word, output: vector, body, declarations: code.code };
}
