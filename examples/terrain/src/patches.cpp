// Writes the patches that shaders/terrain.vert reads. The normal is paired by its functions' names, and the key by
// the member that holds it. Change a shift, a mask or a scale in either file to see a warning in both.
#include <cstdint>
#include <glm/glm.hpp>

struct TerrainPatch {
  uint32_t key;
  uint32_t normal;
};

// Folds the lower half of the sphere over the upper, as an octahedron.
uint32_t encodeSlope(glm::vec3 n) {
  glm::vec2 p = glm::vec2(n.x, n.y) / (glm::abs(n.x) + glm::abs(n.y) + glm::abs(n.z));
  if (n.z < 0.0f) {
    glm::vec2 side(p.x >= 0.0f ? 1.0f : -1.0f, p.y >= 0.0f ? 1.0f : -1.0f);
    p = (1.0f - glm::abs(glm::vec2(p.y, p.x))) * side;
  }
  glm::uvec2 code(glm::round((p * 0.5f + 0.5f) * 4095.0f));
  return code.x | (code.y << 12);
}

void place(TerrainPatch& out, uint32_t column, uint32_t row, uint32_t level, glm::vec3 up) {
  out.key = (column & 0x3FFF) | ((row & 0x3FFF) << 14) | ((level & 0xF) << 28);
  out.normal = encodeSlope(up);
}
