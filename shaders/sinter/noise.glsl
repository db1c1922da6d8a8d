#version 450
// Library: hashes and noise. Hashing is in integers, so every GPU, and Go code
// generated from this file, sees the same pattern.

// hashBits scrambles a number so that each bit of it affects every bit.
uint hashBits(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

const uvec3 LATTICE_STEP = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

// latticeKey numbers the unit cell that holds p. Adding LATTICE_STEP.x gives
// the next cell along x, and so on.
uint latticeKey(vec3 p) {
    uvec3 k = uvec3(ivec3(floor(p))) * LATTICE_STEP;
    return k.x + k.y + k.z + 0x9e3779b9u;
}

float latticeValue(uint key) {
    return float(hashBits(key) >> 8) * (1.0 / 16777216.0);
}

vec3 latticePoint(uint key) {
    uint h = hashBits(key);
    return vec3(uvec3(h, h >> 10, h >> 20) & 1023u) * (1.0 / 1024.0);
}

// cellRandom is constant in each unit cell, from 0 to 1.
float cellRandom(vec3 p) {
    return latticeValue(latticeKey(p));
}

// cellRandom3 is three such numbers.
vec3 cellRandom3(vec3 p) {
    return latticePoint(latticeKey(p));
}

// latticeFade has no slope or curvature at 0 and 1, which hides the lattice in bump maps.
vec3 latticeFade(vec3 t) {
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}

// valueNoise is smooth, from 0 to 1, with features about one unit across.
float valueNoise(vec3 p) {
    const uint X = LATTICE_STEP.x, Y = LATTICE_STEP.y, Z = LATTICE_STEP.z;
    uint k = latticeKey(p);
    vec3 w = latticeFade(fract(p));
    uvec4 near = uvec4(hashBits(k), hashBits(k + X), hashBits(k + Y), hashBits(k + X + Y));
    k += Z;
    uvec4 far = uvec4(hashBits(k), hashBits(k + X), hashBits(k + Y), hashBits(k + X + Y));
    // The corners are latticeValue, to a float's precision, with the scale left to the end.
    vec4 face = mix(vec4(near), vec4(far), w.z);
    vec2 edge = mix(face.xy, face.zw, w.y);
    return mix(edge.x, edge.y, w.x) * (1.0 / 4294967296.0);
}

float latticeRamp(uint key, vec3 offset) {
    return dot(latticePoint(key) * 2.0 - 1.0, offset);
}

// gradientNoise is smooth, within -1 to 1, and less blocky than valueNoise.
float gradientNoise(vec3 p) {
    const uint X = LATTICE_STEP.x, Y = LATTICE_STEP.y, Z = LATTICE_STEP.z;
    uint k = latticeKey(p);
    vec3 f = fract(p), g = f - 1.0, w = latticeFade(f);
    vec4 near = vec4(latticeRamp(k, f), latticeRamp(k + X, vec3(g.x, f.yz)),
                     latticeRamp(k + Y, vec3(f.x, g.y, f.z)), latticeRamp(k + X + Y, vec3(g.xy, f.z)));
    k += Z;
    vec4 far = vec4(latticeRamp(k, vec3(f.xy, g.z)), latticeRamp(k + X, vec3(g.x, f.y, g.z)),
                    latticeRamp(k + Y, vec3(f.x, g.yz)), latticeRamp(k + X + Y, g));
    vec4 face = mix(near, far, w.z);
    vec2 edge = mix(face.xy, face.zw, w.y);
    return clamp(mix(edge.x, edge.y, w.x), -1.0, 1.0);
}

// fbmOctaves sums octaves of valueNoise, each half the size and strength of
// the last. The result is from 0 to 1 and averages 0.5.
float fbmOctaves(vec3 p, int octaves) {
    float sum = 0.0, total = 0.0, weight = 1.0;
    for (int i = 0; i < max(octaves, 1); i++) {
        sum += weight * valueNoise(p);
        total += weight;
        weight *= 0.5;
        // Twice a rotation, so that no two octaves share a lattice direction.
        p = (p.x + p.y + p.z) * (4.0 / 3.0) + 7.31 - 2.0 * p.yzx;
    }
    return sum / total;
}

// fbm is four octaves of valueNoise.
float fbm(vec3 p) {
    return fbmOctaves(p, 4);
}

// voronoi scatters a point in each unit cell. It returns the distances to the
// nearest and the second nearest, and a random number that names the nearest.
vec3 voronoi(vec3 p) {
    uint home = latticeKey(p), winner = home;
    vec3 f = fract(p);
    float first = 9.0, second = 9.0;
    for (int i = 0; i < 27; i++) {
        ivec3 cell = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        uvec3 k = uvec3(cell) * LATTICE_STEP;
        uint key = home + k.x + k.y + k.z;
        vec3 to = vec3(cell) + latticePoint(key) - f;
        float d = dot(to, to);
        winner = d < first ? key : winner;
        second = min(second, max(first, d));
        first = min(first, d);
    }
    return vec3(sqrt(first), sqrt(second), latticeValue(~winner));
}
