#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int mode;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 0) uniform sampler2D picture;
float across(float x) { return dFdx(x); }
void leave() { if (mode == 1) discard; }
void main() {
    leave();
    float sum = 0.0;
    for (int i = 0; i < 2; i++) {
        sum += across(uv.x * float(i + 1));
        if (mode == 2) color.w = across(99.0 * uv.y); // only some lanes come here
    }
    color = vec4(sum, dFdy(uv.y), texture(picture, uv).r, 1);
}
