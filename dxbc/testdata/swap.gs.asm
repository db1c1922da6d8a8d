// Passes a triangle on, with the components of TEXCOORD0 swapped.
gs_5_0
#input SV_Position 0 0.xyzw float 1
#input TEXCOORD 0 1.xy float
#output SV_Position 0 0.xyzw float 1
#output TEXCOORD 0 1.xy float
dcl_globalflags[1]
dcl_input_siv v[3][0].xyzw, 1
dcl_input v[3][1].xy
dcl_temps 1
dcl_inputprimitive[3]
dcl_stream m0
dcl_outputtopology[5]
dcl_output_siv o0.xyzw, 1
dcl_output o1.xy
dcl_maxout 3
loop
  uge r0.y, r0.x, l(3)
  breakc_nz r0.y
  mov o0.xyzw, v[r0.x + 0][0].xyzw
  mov o1.xy, v[r0.x + 0][1].yxyy
  emit_stream m0
  iadd r0.x, r0.x, l(1)
endloop
cut_stream m0
ret
