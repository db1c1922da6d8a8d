#version 450
// Layer: a glazed column with a pattern on top, which fades into the distance.
#include <sinter/surface.glsl>
#include <sinter/frame.glsl>

uniform Params {
    vec3 color;  // @color
};
uniform sampler2D pattern;

void surface(inout Surface s) {
    float ink = texture(pattern, 0.5 * s.localPosition.xz + 0.5).r * s.geometricNormal.y;
    s.baseColor = mix(color, 0.35 + 0.6 * color, 0.7 * ink);
    s.roughness = 0.4;
}

void finish(Surface s, inout vec3 light) {
    light = mix(light, vec3(0.74, 0.66, 0.62), smoothstep(55.0, 360.0, distance(s.position, frame.cameraPosition)));
}
