#version 450
// Copies each object that may be seen into its batch's part of a vertex buffer,
// and counts it in its batch's draw.
layout(local_size_x = 64) in;

struct Object { float model[16]; uint row; int copy; };  // scene.Instance
struct Draw { uint vertices, instances, firstVertex, firstInstance; };

layout(push_constant) uniform View { mat4 viewProjection; };
layout(set = 0, binding = 0) readonly buffer Objects { Object objects[]; };
layout(set = 0, binding = 1) readonly buffer Batches { uint batchOf[]; };
layout(set = 0, binding = 2) buffer Draws { Draw draws[]; };
layout(set = 0, binding = 3) writeonly buffer Visible { Object visible[]; };

const float RADIUS = 4.2;  // of a ball that holds a column

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= objects.length()) return;
    vec4 centre = vec4(objects[i].model[12], objects[i].model[13], objects[i].model[14], 1.0);
    mat4 rows = transpose(viewProjection);
    for (int side = 0; side < 4; side++) {
        vec4 plane = rows[3] + (side < 2 ? 1.0 : -1.0) * rows[side % 2];
        if (dot(plane, centre) < -RADIUS * length(plane.xyz)) return;
    }
    uint batch = batchOf[i];
    visible[draws[batch].firstInstance + atomicAdd(draws[batch].instances, 1u)] = objects[i];
}
