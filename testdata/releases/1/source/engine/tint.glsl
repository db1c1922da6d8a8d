#version 450
uniform Params {
    vec3 color;  // @color
};

void paint(inout vec3 c) { c *= color; }
