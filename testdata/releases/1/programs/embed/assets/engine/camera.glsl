// The engine's frame set.
layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
    vec4 eye;
    vec4 toSun;
} camera;
