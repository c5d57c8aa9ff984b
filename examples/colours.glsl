#version 450
// Hover a constant or a call. Click a lens to open the inspector, or a swatch to pick a colour.

const uint SUNSET = 0xFF8000FFu;
const uint GROUND_NORMAL = 0x00007F00u;
const uint LENS_SHIFT = 0xB4CD3A66u;

// Nothing below reads these two: one is guessed from its name, and the other has a comment.
const uint FOG_COLOR = 0xFFE8C8A0u;
const uint SUN = 0x702003C0u; // @bits rg11b10ufloat

const uint HEAT[4] = uint[4](
    0xFF400A0Au, 0xFF8020B0u,
    0xFF2080F0u, 0xFFC8F4FFu);

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out uint fallback;

void main() {
    vec3 up = unpackSnorm4x8(GROUND_NORMAL).xyz;
    vec2 at = clamp(uv + unpackHalf2x16(LENS_SHIFT), 0.0, uintBitsToFloat(0x3F7FFFFFu));
    colour = mix(unpackUnorm4x8(SUNSET), unpackUnorm4x8(HEAT[int(at.x * 4.0)]), at.y * up.y);

    fallback = packUnorm4x8(vec4(1.0, 0.3, 0.5, 1.0));
}

uvec2 wordsOfOne() {
    return unpackDouble2x32(1.0lf);
}
