#version 450
layout(local_size_x = 8, local_size_y = 2) in;
layout(set = 0, binding = 0) buffer Counts { uint total; uint groups[]; } counts;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;
shared uint arrived;
void main() {
    imageStore(target, ivec2(gl_GlobalInvocationID), vec4(gl_WorkGroupID.x, 0.5, -1, 1));
    if (gl_LocalInvocationID.y == 1) return;
    atomicAdd(arrived, 1u);
    barrier();
    counts.groups[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = arrived;
    atomicAdd(counts.total, 1u);
}
