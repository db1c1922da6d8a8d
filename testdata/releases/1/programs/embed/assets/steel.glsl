#version 450
#include "engine/paint.glsl"

uniform Params {
    vec3 color;  // @default 0.3 0.34 0.4 @color
};

void paint(inout Paint p) {
    p.color = color;
    p.gloss = 0.8;
}
