#version 450
layout(isolines) in;
layout(location = 0) in float ends[];
layout(location = 0) out float along;
void main() { along = mix(ends[0], ends[1], gl_TessCoord.x); }
