// Shaders inside a script are read as shaders, and a hole that names a constant is filled.

const HIGHLIGHT = 0xff30d5f8;

export const outlineShader = /* wgsl */ `
  @fragment
  fn main(@location(0) @interpolate(flat) id: u32) -> @location(0) vec4f {
    let selected = (id & 0x80000000u) != 0u;
    return select(unpack4x8unorm(0xff402818u), unpack4x8unorm(${HIGHLIGHT}u), selected);
  }
`;

export const grid = { color: 0xe67e22, width: 2 };

export function sortKey(layer: number, material: number, depth: number): number {
  return (((layer & 0xf) << 28) | ((material & 0xfff) << 16) | (depth & 0xffff)) >>> 0;
}

// A word written through one view and read through another is a bit cast.
export function justBelowOne(): number {
  const bits = new Uint32Array(1);
  const floats = new Float32Array(bits.buffer);
  bits[0] = 0x3f7fffff;
  return floats[0];
}
