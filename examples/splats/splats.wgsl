// Reads the words that splats.ts writes.

struct Splat {
  cluster: u32,
  size: f32,
  selected: bool,
}

@group(0) @binding(0) var<storage> splats: array<vec2u>;

fn unpack_tint(word: u32) -> vec4f {
  return unpack4x8unorm(word);
}

fn decode_size(code: u32) -> f32 {
  return exp2(f32(code) / 1023.0 * 16.0 - 12.0);
}

fn unpack_splat(word: u32) -> Splat {
  let cluster = word & 0xFFFFFu;
  let size = decode_size((word >> 20u) & 0x3FFu);
  return Splat(cluster, size, (word & (1u << 30u)) != 0u);
}

@fragment
fn shade(@location(0) @interpolate(flat) index: u32, @location(1) offset: vec2f) -> @location(0) vec4f {
  let splat = unpack_splat(splats[index].x);
  let tint = select(unpack_tint(splats[index].y), vec4f(1.0, 0.6, 0.0, 1.0), splat.selected);
  return tint * exp(-dot(offset, offset) / splat.size);
}
