#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void paint(inout vec3 c);
vec3 tone(vec3 c);

void main() {
    vec3 c = vec3(uv, 1);
    paint(c);
    result = vec4(tone(c), 1);
}
