#version 450
float helper(float x) { return x * 10.0; }
uniform Settings {
    float level;  // @default 1
};
uniform samplerCube sky;
vec4 skyColor(vec3 to) { return texture(sky, to); }
float doubled = level * 2.0;
float boosted(float x) { return x * doubled; }
bool cut(float x) { if (x < 0.0) discard; return true; }
