#version 450
// Hover a call with constant arguments to see what running it gives.

vec3 decodeNormal(uint word) {
    vec2 e = unpackSnorm2x16(word);
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    float fold = max(-n.z, 0.0);
    n.x += n.x >= 0.0 ? -fold : fold;
    n.y += n.y >= 0.0 ? -fold : fold;
    return normalize(n);
}

uint packLight(float radius, uint kind, bool shadows) {
    return uint(clamp(radius, 0.0, 1.0) * 4095.0 + 0.5) | (kind & 7u) << 12 | uint(shadows) << 15;
}

void splitHandle(uint handle, out uint slot, out uint generation) {
    slot = handle & 0xFFFFFu;
    generation = handle >> 20;
}

// WebGL 1 has no bit operators, so it packs into a float's value.
float packColour(vec3 colour) {
    vec3 bytes = floor(colour * 255.0 + 0.5);
    return bytes.r * 65536.0 + bytes.g * 256.0 + bytes.b;
}

uniform usampler2D handles;

uint slotAt(int x) {
    return texelFetch(handles, ivec2(x, 0), 0).r & 0xFFFFFu;
}

void main() {
    vec3 normal = decodeNormal(0x20002000u);
    uint light = packLight(0.25, 2u, true);

    uint slot, generation;
    splitHandle(0x00700123u, slot, generation);

    // A texture's content is not known, so this call has no value.
    slot = slotAt(3);
}
