// float2 turn(float2x2 m, float2 v, inout int calls): m times v, times a constant.
lib_5_0
#param turn float2 out -1 0
#param m row_float2x2 in 0 -1
#param v float2 in 2 -1
#param calls int inout 3 1
#bind Settings b 0
#var scale 0 4 float
dcl_globalflags[1]
dcl_constantbuffer cb0[1]
dcl_temps 1
dp2 r0.x, v0.xyxx, v2.xyxx
dp2 r0.y, v1.xyxx, v2.xyxx
mul o0.xy, r0.xyxx, cb0[0].xxxx
iadd o1.x, v3.x, l(1)
ret
