#version 450
// Stores a unit vector in 32 bits, as a point on an unfolded octahedron.

// fold swaps the octahedron's lower half with the corners of the square.
vec2 fold(vec2 p) {
    return (1.0 - abs(p.yx)) * (step(0.0, p) * 2.0 - 1.0);
}

uint packNormal(vec3 n) {
    vec2 p = n.xy / (abs(n.x) + abs(n.y) + abs(n.z));
    if (n.z < 0.0) p = fold(p);
    return packSnorm2x16(p);
}

vec3 unpackNormal(uint bits) {
    vec2 p = unpackSnorm2x16(bits);
    float z = 1.0 - abs(p.x) - abs(p.y);
    if (z < 0.0) p = fold(p);
    return normalize(vec3(p, z));
}
