#version 450
// Each function compiles, and each is wrong. Hover a squiggle for an input that shows it,
// and open the light bulb for a fix.

uint packTile(uint x, uint y) {
    return (x & 0xFFFu) | ((y & 0xFFFu) << 10);
}

uint packSlope(vec2 slope) {
    ivec2 code = ivec2(round(clamp(slope, -1.0, 1.0) * 127.0));
    return uint(code.x) | ((uint(code.y) & 0xFFu) << 8);
}

uint layerOf(uint word) {
    return (word >> 28) & 0xF0u;
}

float greenOf(uint rgb565) {
    return float((rgb565 >> 5) & 0x1Fu) / 63.0;
}

uint orange() {
    return packUnorm4x8(vec4(255.0, 128.0, 0.0, 255.0));
}

uint farPlane() {
    return packHalf2x16(vec2(0.1, 70000.0));
}

double one() {
    return packDouble2x32(uvec2(0x3FF00000u, 0u));
}
