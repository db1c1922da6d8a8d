#version 450
#extension GL_EXT_control_flow_attributes : require
// The fragment stage of sinter/lit: it gathers the frame's lights and hands
// each to the lighting model.
#define SINTER_CAMERA_PASS
#define SINTER_OPTIONAL_INPUTS
#include <sinter/fragment.glsl>
#include <sinter/fresnel.glsl>
#include <sinter/lighting.glsl>
#include <sinter/output.glsl>
#include <sinter/state.glsl>
#include <sinter/target.glsl>
#include <sinter/unit.glsl>

layout(set = 0, binding = 1) uniform sampler2DShadow shadowMap;

layout(location = 0) out vec4 outColor;

void surface(inout Surface s);
vec3 directLight(Surface s, Light light);
void adjustLight(Surface s, Light light, inout vec3 color);
vec3 ambientLight(Surface s);
void finish(Surface s, inout vec3 color);

// shadowAt is how much of lights[0] reaches a surface.
float shadowAt(Surface s) {
    vec4 clip = frame.shadowViewProjection * vec4(s.position + s.geometricNormal * frame.shadowOffset, 1.0);
    vec3 p = clip.xyz / max(clip.w, 1e-6);
    bool covered = max(abs(clip.x), abs(clip.y)) < clip.w;

    // Four bilinear taps, placed and weighted to make a tent four texels wide.
    vec2 size = vec2(textureSize(shadowMap, 0));
    vec2 texel = (p.xy * 0.5 + 0.5) * size + 0.5;
    vec2 highWeight = 0.25 + 0.5 * fract(texel);
    vec2 lowWeight = 1.0 - highWeight;
    vec2 corner = floor(texel) / size;
    vec2 low = corner + (0.125 / lowWeight - 1.0) / size;
    vec2 high = corner - (0.125 / highWeight - 1.0) / size;
    float depth = clamp(p.z, 0.0, 1.0);
    float lowRow = lowWeight.x * textureLod(shadowMap, vec3(low, depth), 0.0)
                 + highWeight.x * textureLod(shadowMap, vec3(high.x, low.y, depth), 0.0);
    float highRow = lowWeight.x * textureLod(shadowMap, vec3(low.x, high.y, depth), 0.0)
                  + highWeight.x * textureLod(shadowMap, vec3(high, depth), 0.0);
    return covered ? lowWeight.y * lowRow + highWeight.y * highRow : 1.0;
}

// withinCone is how much of a spot light leaves towards a surface.
float withinCone(FrameLight cone, vec3 towardsLight) {
    float inside = clamp(dot(cone.vector, towardsLight) + cone.range, 0.0, 1.0);
    return inside * inside;
}

// arriving follows glTF's KHR_lights_punctual. next may be the source's cone.
Light arriving(FrameLight source, FrameLight next, vec3 position, float shadow) {
    bool point = source.kind == LIGHT_POINT;
    vec3 to = source.vector - position * float(point);
    float squared = max(dot(to, to), 1e-8);
    vec3 direction = to * inversesqrt(squared);
    float reach = source.range > 0.0 ? squared / (source.range * source.range) : 0.0;
    float falloff = point ? max(1.0 - reach * reach, 0.0) / squared : 1.0;
    if (next.kind == LIGHT_CONE) {
        falloff *= withinCone(next, direction);
    }
    return Light(direction, source.color * falloff, shadow);
}

// settle brings what the layers left into the ranges that lighting models expect.
void settle(inout Surface s) {
    s.baseColor = max(s.baseColor, 0.0);
    s.metallic = clamp(s.metallic, 0.0, 1.0);
    s.clearcoat = clamp(s.clearcoat, 0.0, 1.0);
    s.normal = sinterUnit(s.normal, s.geometricNormal);
    s.clearcoatNormal = sinterUnit(s.clearcoatNormal, s.geometricNormal);
    // On a perfect mirror a light of no size would have no highlight.
    s.roughness = clamp(s.roughness, 0.045, 1.0);
    s.clearcoatRoughness = clamp(s.clearcoatRoughness, 0.045, 1.0);
}

// leavingLight is what a surface emits and reflects towards the camera.
vec3 leavingLight(Surface s, float shadow) {
    vec3 color = s.emissive * (1.0 - sinterCoatShare(s)) + ambientLight(s);
    uint count = min(frame.lightCount, uint(MAX_LIGHTS));
    // Unrolled, as Mesa would have it under a short lighting model, the loop is
    // MAX_LIGHTS times the code to compile, and lavapipe runs all of it.
    [[dont_unroll]] for (uint i = 0u; i < count; i++) {
        FrameLight next = frame.lights[min(i + 1u, count - 1u)];
        Light light = arriving(frame.lights[i], next, s.position, i == 0u ? shadow : 1.0);
        if (next.kind == LIGHT_CONE) {
            i++;
        }
        vec3 reflected = directLight(s, light);
        adjustLight(s, light, reflected);
        color += reflected;
    }
    return color;
}

// glassLight is the light that remains at alpha 0: reflections and emission.
vec3 glassLight(Surface s, float shadow) {
    // Neither a metal nor a black dielectric has diffuse light. Asking about
    // those keeps a layer's own lighting model working.
    Surface glass = s;
    glass.baseColor = s.metallic > 0.0 ? mix(sinterDielectricF0(s) * sinterSpecular(s), s.baseColor, s.metallic) : vec3(0.0);
    glass.metallic = s.metallic > 0.0 ? 1.0 : 0.0;
    vec3 color = leavingLight(glass, shadow);

    // Fog dims the reflections, but its own light is already on what is behind the glass.
    vec3 added = vec3(0.0);
    finish(s, color);
    finish(s, added);
    return color - added;
}

void main() {
    Surface s = bareSurface();
    bool cut = isCut(s);
    float shadow = shadowAt(s);
    surface(s);
    settle(s);

    vec3 color = leavingLight(s, shadow);
    finish(s, color);
    vec4 written = sinterWritten(displayColor(color), s.alpha);
    if (SINTER_BLEND == SINTER_BLEND_PREMULTIPLIED) {
        // Mixing after tone mapping makes the diffuse light fade as it does with "alpha".
        vec3 glass = sinterEncoded(min(displayColor(glassLight(s, shadow)), SINTER_MOST_ADDED));
        written.rgb = mix(glass, written.rgb, written.a);
    }
    // Last, because derivatives are undefined once a neighbour has been discarded.
    if (cut) {
        discard;
    }
    outColor = written;
}
