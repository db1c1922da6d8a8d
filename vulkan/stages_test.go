package vulkan_test

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
)

func TestComputeWithConstantsPushAndAddresses(t *testing.T) {
	s := shader(t, "sum.comp", `
#extension GL_EXT_buffer_reference : require
layout(local_size_x_id = 7) in;
layout(constant_id = 1) const uint scale = 1;
layout(constant_id = 2) const double half_ = 0;
layout(constant_id = 3) const bool on = false;
layout(buffer_reference) buffer Far { uint far[]; };
layout(push_constant) uniform Push { Far pointer; uint add; };
layout(set = 2, binding = 1) buffer Out { uint result[]; };
void main() {
	uint i = gl_GlobalInvocationID.x;
	if (on) result[i] = uint(double(pointer.far[i] * scale) * half_) + add;
}`)
	out, far := gputest.Slot{Set: 2, Binding: 1}, gputest.Slot{Set: 9}
	d := gputest.Device(t)
	gputest.Need(t, d, "shaderFloat64")
	got := gputest.Run(t, d, gputest.Compute{
		Module: s.Module, Groups: [3]int{2}, Constants: map[uint32]uint64{7: 2, 1: 20, 2: 0x3fe0000000000000, 3: 1, 99: 5},
		Buffers: gputest.Buffers{out: make([]byte, 16), far: vulkan.Bytes([]uint32{1, 2, 3, 4})},
		Addresses: func(c *gputest.Compute, of map[gputest.Slot]uint64) {
			c.Push = vulkan.Bytes([]uint64{of[far], 5})
		},
	})
	if got, want := vulkan.Values[uint32](got[out]), []uint32{15, 25, 35, 45}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTessellationAndGeometry(t *testing.T) {
	shaders := []vulkan.Shader{cover(t), paint(t), shader(t, "a.tesc", `
layout(vertices = 3) out;
void main() {
	gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
	gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2;
}`), shader(t, "a.tese", `
layout(triangles, cw) in;
void main() { gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord + vec4(1, 0, 0, 0); }`),
		shader(t, "a.geom", `
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position + vec4(0, 1, 0, 0); EmitVertex(); } }`)}
	d := gputest.Device(t)
	gputest.Need(t, d, "tessellationShader", "geometryShader")
	target := canvas(t, d, vulkan.RenderTargetDesc{})
	p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: shaders, Target: target.Target()}))(t)
	draw(t, d, target, func(r *vulkan.Recorder) { fill(r, p, red, 0) })
	wantPixel(t, target.Color(0), 6, 6, redPixel)
	wantPixel(t, target.Color(0), 1, 6, blackPixel) // moved right by one stage
	wantPixel(t, target.Color(0), 6, 1, blackPixel) // and down by the other

	wantError(t, errorOf(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: shaders[:3], Target: target.Target()})), "both a control and an evaluation")
	bare := gputest.Device(t, gputest.Without("geometryShader"))
	wantError(t, errorOf(bare.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: shaders})), "a.geom", "geometryShader")
}

var vulkan12 = []string{"--target-env", "vulkan1.2"}

func TestTaskAndMeshStages(t *testing.T) {
	gputest.WithFeatures(t, []string{"taskShader", "meshShader"}, func(d *vulkan.Device) {
		const common = "#extension GL_EXT_mesh_shader : require\ntaskPayloadSharedEXT float left;\n"
		task := shader(t, "a.task", common+`void main() { left = 0; EmitMeshTasksEXT(1, 1, 1); }`, vulkan12...)
		mesh := shader(t, "a.mesh", common+`
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() {
	SetMeshOutputsEXT(3, 1);
	for (int i = 0; i < 3; i++) gl_MeshVerticesEXT[i].gl_Position = vec4(i == 2 ? 4 : left, i == 1 ? 3 : -1, 0, 1);
	gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}`, vulkan12...)
		target := canvas(t, d, vulkan.RenderTargetDesc{})
		p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{task, mesh, paint(t)}, Target: target.Target()}))(t)
		draw(t, d, target, func(r *vulkan.Recorder) {
			r.BindPipeline(p)
			vulkan.Push(r, &push{color: green})
			r.DrawMeshTasks(1, 1, 1)
		})
		wantPixel(t, target.Color(0), 6, 4, greenPixel)
		wantPixel(t, target.Color(0), 1, 4, blackPixel)
	})
}

func TestUnboundedTextureArray(t *testing.T) {
	gputest.WithFeatures(t, []string{"runtimeDescriptorArray"}, func(d *vulkan.Device) {
		s := shader(t, "many.comp", `
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer Out { vec4 result; };
layout(binding = 1) uniform sampler2D textures[];
layout(push_constant) uniform Push { int which; };
void main() { result = texelFetch(textures[nonuniformEXT(which)], ivec2(0), 0); }`)
		texture := gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 1, Height: 1, Levels: [][]byte{greenPixel[:]}}))(t)
		sampler, err := d.Sampler(vulkan.SamplerDesc{})
		check(t, err)
		got := gputest.Run(t, d, gputest.Compute{
			Module: s.Module, Push: vulkan.Bytes([]int32{5}), Buffers: gputest.Buffers{{}: make([]byte, 16)},
			Resources: map[gputest.Slot]vulkan.Resource{{Binding: 1, Element: 5}: texture.With(sampler)},
		})
		if got := vulkan.Values[[4]float32](got[gputest.Slot{}])[0]; got != green {
			t.Errorf("got %v, want %v", got, green)
		}
	})
}

// traceScene casts three rays, at two instances and at nothing, and returns what each found.
func traceScene(t *testing.T, d *vulkan.Device) ([]uint32, error) {
	const common = "#extension GL_EXT_ray_tracing : require\n"
	const payload = common + "layout(location = 0) rayPayloadInEXT uint found;\n"
	p, err := d.NewRayTracingPipeline(vulkan.RayTracingDesc{
		RayGen: shader(t, "a.rgen", common+`
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Out { uint result[]; };
layout(location = 0) rayPayloadEXT uint found;
void main() {
	traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0xff, 0, 0, 1, vec3(gl_LaunchIDEXT.x * 10 + 0.25, 0.25, -1), 0, vec3(0, 0, 1), 9, 0);
	result[gl_LaunchIDEXT.x] = found;
}`, vulkan12...),
		Miss: []vulkan.Shader{shader(t, "a.rmiss", payload+"void main() { found = 1; }", vulkan12...), shader(t, "b.rmiss", payload+"void main() { found = 2; }", vulkan12...)},
		Hit: []vulkan.HitGroup{
			{ClosestHit: shader(t, "a.rchit", payload+"void main() { found = 100 + gl_InstanceCustomIndexEXT; }", vulkan12...)},
			{ClosestHit: shader(t, "b.rchit", payload+"void main() { found = 200 + gl_InstanceCustomIndexEXT; }", vulkan12...)},
		},
	})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	triangle, err := d.NewTriangles("triangle", [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, []uint32{0, 1, 2})
	if err != nil {
		return nil, err
	}
	defer triangle.Close()
	scene, err := d.NewScene("scene", []vulkan.Instance{
		{Triangles: triangle, ID: 7},
		{Triangles: triangle, ID: 8, HitGroup: 1, Transform: [3][4]float32{{1, 0, 0, 10}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
	})
	if err != nil {
		return nil, err
	}
	defer scene.Close()
	out, err := d.NewBuffer(vulkan.BufferDesc{Size: 12, Usage: vulkan.StorageUsage})
	if err != nil {
		return nil, err
	}
	defer out.Close()
	set, err := p.Layout().NewSet(0, "", vulkan.Write{Resource: scene.Resource()}, vulkan.Write{Binding: 1, Resource: out.Range(0, 0)})
	if err != nil {
		return nil, err
	}
	defer set.Close()
	if err := d.Submit(func(r *vulkan.Recorder) error {
		r.BindPipeline(p)
		r.BindSet(0, set)
		r.TraceRays(3, 1, 1)
		return nil
	}); err != nil {
		return nil, err
	}
	data, err := out.Read()
	return vulkan.Values[uint32](data), err
}

func TestRayTracing(t *testing.T) {
	var faults gputest.Faults
	gputest.WithFeatures(t, []string{"rayTracingPipeline"}, func(d *vulkan.Device) {
		failed := faults.Each(t, func() error {
			got, err := traceScene(t, d)
			if want := []uint32{107, 208, 2}; err == nil && !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			return err
		})
		wantFailed(t, failed, "vkCreateRayTracingPipelinesKHR", "vkGetRayTracingShaderGroupHandlesKHR", "vkCreateAccelerationStructureKHR")
	}, faults.Install)
}

func TestMissingRayTracingIsNamed(t *testing.T) {
	d := gputest.Device(t, gputest.Without("rayTracingPipeline", "accelerationStructure"))
	wantError(t, errorOf(d.NewRayTracingPipeline(vulkan.RayTracingDesc{})), "rayTracingPipeline")
	wantError(t, errorOf(d.NewScene("s", nil)), "accelerationStructure")
}
