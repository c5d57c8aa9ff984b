#version 450
// Put the cursor in packNormal, choose Run This Function, and sweep it: are 10 bits enough?

vec2 foldLower(vec2 p) {
    return (1.0 - abs(p.yx)) * vec2(p.x >= 0.0 ? 1.0 : -1.0, p.y >= 0.0 ? 1.0 : -1.0);
}

uint packNormal(vec3 n) {
    vec2 square = n.xy / dot(abs(n), vec3(1.0));
    if (n.z < 0.0) square = foldLower(square);
    uvec2 code = uvec2(square * 511.5 + 512.0);
    return code.x | code.y << 10;
}

vec3 unpackNormal(uint word) {
    vec2 e = vec2(word & 1023u, word >> 10 & 1023u) / 511.5 - 1.0;
    float z = 1.0 - abs(e.x) - abs(e.y);
    return normalize(vec3(z < 0.0 ? foldLower(e) : e, z));
}
