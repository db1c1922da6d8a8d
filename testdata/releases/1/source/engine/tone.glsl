#version 450
uniform Params { float exposure; };

vec3 tone(vec3 c) { return c * exposure; }
