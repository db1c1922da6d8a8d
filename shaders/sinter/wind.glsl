#version 450
// Layer: bends a plant or a banner in gusts, the more the farther a vertex is
// from its root. The root is the plane through the mesh's origin that faces
// along growth, whose length is 1 over the mesh's reach.
#include <sinter/surface.glsl>
#include <sinter/angle.glsl>
#include <sinter/unit.glsl>

uniform Params {
    vec3  direction;   // @default 1 0 0.3
    float strength;    // @default 0.2 @range 0 100
    vec3  growth;      // @default 0 1 0
    float frequency;   // @default 0.5 @range 0 20
    float wavelength;  // @default 3 @range 0.01 1000
    float flutter;     // @default 0.25 @range 0 4
};

// windOffset is pure, so game code can sway attachments with the mesh.
vec3 windOffset(vec3 position, float time, vec3 direction, float frequency, float wavelength, float flutter) {
    vec3 along = direction * inversesqrt(max(dot(direction, direction), 1e-12));
    vec3 across = vec3(-along.z, 0.0, along.x);
    float turns = frequency * time;
    float lag = SINTER_TURN * dot(position, along) / wavelength;
    float swell = sinterAngle(0.43 * turns, 4.0 * dot(position, across) / wavelength - 0.43 * lag);
    float flap = sinterAngle(2.3 * turns, 5.0 * position.y / wavelength - 2.3 * lag);
    float gust = 0.55 + 0.3 * sin(sinterAngle(turns, -lag)) + 0.15 * sin(swell);
    return along * gust + across * flutter * sin(flap);
}

vec3 bent(vec3 position, float reach, float time) {
    reach = max(reach, 0.0);
    return position + strength * reach * reach * windOffset(position, time, direction, frequency, wavelength, flutter);
}

void displace(inout Vertex v) {
    float reach = dot(v.localPosition, growth);
    vec3 moved = bent(v.position, reach, v.time);

    // Bending two neighbours too gives the new normal. A vertex with no normal,
    // or an object scaled flat, has no such neighbours and keeps what it had.
    float near = 0.004 * wavelength;
    vec3 reachSlope = transpose(inverse(mat3(v.model))) * growth;
    vec3 a = sinterUnit(cross(v.normal, abs(v.normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)), vec3(0.0)) * near;
    vec3 b = cross(v.normal, a);
    if (a != vec3(0.0) && determinant(mat3(v.model)) != 0.0) {
        v.normal = sinterUnit(cross(bent(v.position + a, reach + dot(a, reachSlope), v.time) - moved,
                                    bent(v.position + b, reach + dot(b, reachSlope), v.time) - moved), v.normal);
    }
    v.position = moved;
}
