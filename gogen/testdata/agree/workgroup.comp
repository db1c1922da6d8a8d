#version 450
#include "record.glsl"
shared uint values[16], total, bits;
shared int lowest;
void main() {
    uint me = gl_LocalInvocationIndex;
    values[me] = anyUint() >> 8;
    if (me == 15) { total = 0; bits = 0; lowest = 0; }
    barrier();
    atomicAdd(total, values[15 - me]); atomicMin(lowest, anyInt()); atomicXor(bits, anyUint());
    for (uint step = 1; step < 16; step *= 2) {
        uint add = me >= step ? values[me - step] : 0;
        barrier();
        values[me] += add;
        barrier();
    }
    put(values[me]); put(total); put(lowest); put(bits);
    put(atomicCompSwap(values[me], values[me], 7u)); put(atomicMax(values[me], 9u)); put(atomicExchange(values[me], 1u));
    put(ivec3(gl_GlobalInvocationID + gl_NumWorkGroups + gl_WorkGroupSize));
}
