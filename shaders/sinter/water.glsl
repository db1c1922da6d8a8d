#version 450
// Layer: waves on a level, finely divided mesh. waterHeight is pure, so Go code
// generated from this file floats things on exactly the water that is drawn.
#include <sinter/surface.glsl>
#include <sinter/angle.glsl>

uniform Params {
    vec3  deepColor;   // @default 0.003 0.06 0.15 @color
    float amplitude;   // @default 0.06 @range 0 100
    vec3  crestColor;  // @default 0.02 0.3 0.42 @color
    float wavelength;  // @default 1.5 @range 0.01 1000
    float speed;       // @default 0.4 @range 0 10
    float foam;        // @default 0.3 @range 0 1
};

// waterWaves sums trains of waves, each shorter, lower and turned from the
// last. It returns the height, and its slopes along x and z.
vec3 waterWaves(vec2 xz, float time, float amplitude, float wavelength, int trains) {
    const float GRAVITY = 9.81;
    const mat2 TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);  // the golden angle
    vec2 heading = vec2(0.8, 0.6);
    float k = SINTER_TURN / wavelength, a = amplitude * 0.5;
    // In deep water a wave's frequency goes with the square root of k.
    const float SHORTER = 1.31, QUICKER = sqrt(SHORTER);
    float turns = -sqrt(GRAVITY / (SINTER_TURN * SINTER_TURN) * k) * time;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < trains; i++) {
        float phase = sinterAngle(turns, k * dot(heading, xz) + 1.7 * float(i));
        // Squaring the sine sharpens the crests; 3/8 is the square's mean.
        float rise = 0.5 + 0.5 * sin(phase);
        sum += 2.0 * a * vec3(rise * rise - 0.375, rise * cos(phase) * k * heading);
        heading = TURN * heading;
        k *= SHORTER;
        turns *= QUICKER;
        a *= 0.68;
    }
    return sum;
}

const int SHAPE_TRAINS = 5;    // move vertices
const int RIPPLE_TRAINS = 8;  // tilt the normal

// waterHeight is how far the surface is raised at a world position. The layer
// passes the frame's time multiplied by its speed.
float waterHeight(vec2 xz, float time, float amplitude, float wavelength) {
    return waterWaves(xz, time, amplitude, wavelength, SHAPE_TRAINS).x;
}

void displace(inout Vertex v) {
    v.position.y += waterHeight(v.position.xz, v.time * speed, amplitude, wavelength);
}

void surface(inout Surface s) {
    vec3 wave = waterWaves(s.position.xz, s.time * speed, amplitude, wavelength, RIPPLE_TRAINS);
    float crest = clamp(0.4 + 0.5 * wave.x / max(amplitude, 1e-6), 0.0, 1.0);
    float froth = foam > 0.0 ? smoothstep(1.0 - 0.4 * foam, 1.1 - 0.3 * foam, crest) : 0.0;
    // Raising a surface by h(x, z) shears its normal like this, whichever way it faces.
    vec3 calm = dot(s.normal, s.normal) > 1e-12 ? s.normal : s.geometricNormal;
    s.normal = normalize(calm - s.geometricNormal.y * vec3(wave.y, 0.0, wave.z));
    s.baseColor = mix(mix(deepColor, crestColor, crest * crest), vec3(0.85), froth);
    s.roughness = mix(0.08, 0.6, froth);
    s.metallic = 0.0;
}
