#version 450
// Reads the patches that src/patches.cpp writes.

struct TerrainPatch {
  uint key;
  uint normal;
};

layout(std430, binding = 0) readonly buffer Patches { TerrainPatch patches[]; };
layout(location = 0) in vec2 corner;
layout(location = 0) out vec3 slope;

vec3 decodeSlope(uint word) {
  vec2 p = vec2(word & 0xFFFu, (word >> 12) & 0xFFFu) / 4095.0 * 2.0 - 1.0;
  vec3 n = vec3(p, 1.0 - abs(p.x) - abs(p.y));
  float fold = max(-n.z, 0.0);
  n.xy += vec2(n.x >= 0.0 ? -fold : fold, n.y >= 0.0 ? -fold : fold);
  return normalize(n);
}

void main() {
  uint key = patches[gl_InstanceIndex].key;
  uint column = key & 0x3FFFu;
  uint row = (key >> 14) & 0x3FFFu;
  uint level = key >> 28;
  slope = decodeSlope(patches[gl_InstanceIndex].normal);
  gl_Position = vec4((vec2(column, row) + corner) * exp2(float(level)), 0.0, 1.0);
}
