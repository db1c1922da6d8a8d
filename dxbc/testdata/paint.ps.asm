// Red is a texel times tint.r, green TEXCOORD0.y, blue gain, and alpha a quarter of the position's w.
// TEXCOORD0 is in another register than cover.vs gives it. The left half is discarded.
ps_5_0
#input SV_Position 0 0.xyzw float 1
#input texcoord 0 1.xy float
#output SV_Target 0 0.xyzw float
#bind filtering s 0
#bind albedo t 0
#bind Params b 0
#var gain 0 4 float 0.2
#var tint 4 12 float3
dcl_globalflags[1]
dcl_constantbuffer cb0[1]
dcl_sampler s0
dcl_resource[3] t0, 0x5555
dcl_input_ps_siv[4] v0.xw, 1
dcl_input_ps[2] v1.xy
dcl_output o0.xyzw
dcl_temps 1
lt r0.x, v0.x, l(3.0)
discard_nz r0.x
sample r0.xyzw, v1.xyxx, t0.xyzw, s0
mul o0.x, r0.x, cb0[0].y
deriv_rtx_fine r0.y, v0.x
mul o0.y, v1.y, r0.y
mov o0.z, cb0[0].x
mul o0.w, v0.w, l(0.25)
ret
