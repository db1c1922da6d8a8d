// Passes three control points on, and gives the patch a constant that its phases build up.
hs_5_0
#input SV_Position 0 0.xyzw float 1
#input COLOR 0 1.xy float
#input TEXCOORD 0 1.zw float
#output SV_Position 0 0.xyzw float 1
#output COLOR 0 1.xy float
#output TEXCOORD 0 1.zw float
#patch SV_TessFactor 0 0.x float 13
#patch SHADE 0 0.y float
#patch SV_TessFactor 1 1.x float 13
#patch SV_TessFactor 2 2.x float 13
#patch SV_InsideTessFactor 0 3.x float 14
hs_decls
dcl_input_control_point_count[3]
dcl_output_control_point_count[3]
dcl_tessellator_domain[2]
dcl_tessellator_partitioning[1]
dcl_tessellator_output_primitive[3]
dcl_globalflags[1]
hs_fork_phase
dcl_hs_fork_phase_instance_count 3
dcl_input vForkInstanceID
dcl_output_siv o0.x, 17
dcl_output_siv o1.x, 18
dcl_output_siv o2.x, 19
dcl_temps 1
dcl_indexrange o0.x, 3
mov r0.x, vForkInstanceID.x
mov o[r0.x + 0].x, l(4.0)
ret
hs_join_phase
dcl_input vpc2.x
dcl_input vocp[3][1].x
dcl_output o0.y
dcl_output_siv o3.x, 20
dcl_temps 1
mov o3.x, vpc2.x
add r0.x, vpc2.x, vocp[2][1].x
mul o0.y, r0.x, l(0.1)
ret
