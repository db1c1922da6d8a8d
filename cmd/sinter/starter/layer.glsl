#version 450
// A layer changes what the layers under it have made. This one lays patches of
// chipped paint over them. `sinter headers` writes sinter/surface.glsl, which
// lists the members of Surface and the other hooks that a layer may define.
#include <sinter/surface.glsl>
#include <sinter/normal_map.glsl>

// A material sets these by name. The comments give their defaults and limits.
uniform Params {
    vec3  color;      // @default #14707d @color
    float coverage;   // @default 0.6 @range 0 1
    float roughness;  // @default 0.35 @range 0 1
    float scale;      // @default 2.5 @range 0.1 50
};
uniform sampler2D colorMap;  // @default white @color

// A function with no body is linked from a library.
float fbm(vec3 p);  // @library sinter/noise

void surface(inout Surface s) {
    // localPosition moves with the object, so the pattern stays on it.
    vec3 p = s.localPosition * scale;
    float pattern = mix(fbm(p), fbm(p * 6.0), 0.2);
    float depth = mix(0.15, 0.85, coverage) - pattern;
    float paint = smoothstep(0.0, 0.02, depth);

    s.baseColor = mix(s.baseColor, color * texture(colorMap, s.uv).rgb, paint);
    s.roughness = mix(s.roughness, roughness, paint);
    s.metallic *= 1.0 - paint;
    s.normal = bumpNormal(s, s.normal, 0.008 * smoothstep(0.0, 0.06, depth) / scale);
}
