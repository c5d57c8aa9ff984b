// Packing written by hand gets a lens with its layout.
// Click one, then paste a word from capture.csv to decode it by this code.

fn pack_instance(mesh: u32, bone: u32, flags: u32) -> u32 {
    return (mesh & 0x1FFFFu) | ((bone & 0xFFu) << 17u) | (flags << 25u);
}

fn unpack_surface(word: u32) -> vec3f {
    let roughness = f32(word & 0xFFFu) / 4095.0;
    let metallic = f32((word >> 12u) & 0xFFu) / 255.0;
    let occlusion = f32(word >> 20u) / 4095.0;
    return vec3f(roughness, metallic, occlusion);
}

// This one equals a built-in, and a refactoring offers to replace it.
fn unpack_albedo(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xFFu)) / 255.0;
}

// A constant passed to such a function is read by its layout.
fn brushed_steel() -> vec3f {
    return unpack_surface(0xFFFFF599u);
}

// @bits x:snorm10 y:snorm10 z:snorm10 flags:uint2
const FLAT_NORMAL = 0x5FF00000u;

fn motion(word: u32) -> vec2f {
    return unpack2x16float(word);
}
