// Interpolates the position, and passes the patch's SHADE on as TEXCOORD0.
ds_5_0
#input SV_Position 0 0.xyzw float 1
#output SV_Position 0 0.xyzw float 1
#output TEXCOORD 0 1.xy float
#patch SHADE 0 0.y float
dcl_input_control_point_count[3]
dcl_tessellator_domain[2]
dcl_globalflags[1]
dcl_input vpc0.y
dcl_input vDomain.xyz
dcl_input vicp[3][0].xyzw
dcl_output_siv o0.xyzw, 1
dcl_output o1.xy
dcl_temps 1
mul r0.xyzw, vDomain.xxxx, vicp[0][0].xyzw
mad r0.xyzw, vDomain.yyyy, vicp[1][0].xyzw, r0.xyzw
mad o0.xyzw, vDomain.zzzz, vicp[2][0].xyzw, r0.xyzw
mov o1.xy, vpc0.yyyy
ret
