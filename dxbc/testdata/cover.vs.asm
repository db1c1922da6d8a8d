// A triangle over the whole target. COLOR0 is the vertex's number, and TEXCOORD0 is fixed.
vs_5_0
#input SV_VertexID 0 0.x uint 6
#output SV_Position 0 0.xyzw float 1
#output COLOR 0 1.xy float
#output TEXCOORD 0 1.zw float
dcl_globalflags[1]
dcl_input_sgv v0.x, 6
dcl_output_siv o0.xyzw, 1
dcl_output o1.xy
dcl_output o1.zw
dcl_temps 1
and r0.xy, v0.xxxx, l(1, 2, 0, 0)
utof r0.xy, r0.xyxx
mad o0.xy, r0.xyxx, l(8.0, 4.0, 0, 0), l(-2.0, -2.0, 0, 0)
mov o0.zw, l(0, 0, 1.0, 2.0)
utof o1.xy, v0.xxxx
mov o1.zw, l(0, 0, 0.25, 0.75)
ret
