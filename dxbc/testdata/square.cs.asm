// Each of four threads squares a word of u0.
cs_5_0
dcl_globalflags[1]
dcl_uav_structured u0, 4
dcl_input vThreadID.x
dcl_temps 1
dcl_thread_group 4, 1, 1
ld_structured r0.x, vThreadID.x, l(0), u0.xxxx
imul null, r0.x, r0.x, r0.x
store_structured u0.x, vThreadID.x, l(0), r0.x
ret
