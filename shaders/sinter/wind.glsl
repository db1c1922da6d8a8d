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

// Gusts are three waves, whose phases in turns are linear in time and position.
const vec3 WIND_RATES = vec3(1.0, 0.43, 2.3);

vec3 windAlong(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-12));
}

// windShift is how many turns each wave is ahead, at a position in wavelengths.
vec3 windShift(vec3 along, vec3 position) {
    float sideways = along.x * position.z - along.z * position.x;
    return vec3(0.0, 4.0 / SINTER_TURN * sideways, 5.0 / SINTER_TURN * position.y) - WIND_RATES * dot(position, along);
}

// windWrapped drops whole turns, as sinterAngle does.
vec3 windWrapped(vec3 phases) {
    return phases - roundEven(phases);
}

vec3 windPhases(vec3 along, vec3 position, float time, float frequency, float wavelength) {
    return windWrapped(fract(WIND_RATES * (frequency * time)) + windShift(along, position) / wavelength);
}

// windSway is the offset where the waves have some phases, which are wrapped.
vec3 windSway(vec3 along, vec3 phases, float flutter) {
    vec3 angles = SINTER_TURN * phases;
    float gust = 0.55 + 0.3 * sin(angles.x) + 0.15 * sin(angles.y);
    float flap = flutter * sin(angles.z);
    return vec3(along.x * gust - along.z * flap, along.y * gust, along.z * gust + along.x * flap);
}

// windOffset is pure, so game code can sway attachments with the mesh.
vec3 windOffset(vec3 position, float time, vec3 direction, float frequency, float wavelength, float flutter) {
    vec3 along = windAlong(direction);
    return windSway(along, windPhases(along, position, time, frequency, wavelength), flutter);
}

vec3 bend(vec3 along, vec3 phases, float reach) {
    reach = max(reach, 0.0);
    return strength * reach * reach * windSway(along, phases, flutter);
}

void displace(inout Vertex v) {
    float reach = dot(v.localPosition, growth);
    vec3 along = windAlong(direction);
    vec3 phases = windPhases(along, v.position, v.time, frequency, wavelength);
    vec3 offset = bend(along, phases, reach);
    v.position += offset;

    // Bending two neighbours too gives the new normal. A vertex with no normal,
    // or an object scaled flat, has no such neighbours and keeps what it had.
    const float NEAR = 0.004;  // in wavelengths
    vec3 sideways = abs(v.normal.y) < 0.9 ? vec3(-v.normal.z, 0.0, v.normal.x) : vec3(0.0, v.normal.z, -v.normal.y);
    vec3 a = sinterUnit(sideways, vec3(0.0)) * NEAR;
    vec3 b = cross(v.normal, a);
    mat3 m = mat3(v.model);
    vec3 third = cross(m[0], m[1]);
    float volume = dot(m[2], third);
    // The inverse transpose of m, by its cofactors, turns growth into world space.
    vec3 reachSlope = (cross(m[2], m[0] * growth.y - m[1] * growth.x) + third * growth.z) * (wavelength / volume);
    vec3 toA = a * wavelength - offset + bend(along, windWrapped(phases + windShift(along, a)), reach + dot(a, reachSlope));
    vec3 toB = b * wavelength - offset + bend(along, windWrapped(phases + windShift(along, b)), reach + dot(b, reachSlope));
    if (a != vec3(0.0) && volume != 0.0) {
        v.normal = sinterUnit(cross(toA, toB), v.normal);
    }
}
