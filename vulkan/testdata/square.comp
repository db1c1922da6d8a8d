#version 450
layout(set = 0, binding = 0) buffer Numbers { int numbers[]; };

void main() { numbers[gl_GlobalInvocationID.x] *= numbers[gl_GlobalInvocationID.x]; }
