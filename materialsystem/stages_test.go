package materialsystem_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

const (
	hook = "void shade(inout vec4 c);\n"
	// relay shows the colour that an earlier stage made.
	relay  = version + "layout(location = 0) in vec4 color; layout(location = 0) out vec4 result; void main() { result = color; }"
	origin = version + "void main() { gl_Position = vec4(0, 0, 0, 1); }"
	// corner gives a triangle that covers the target.
	corner = "vec4 corner(uint i) { return vec4(i == 2 ? 3 : -1, i == 1 ? 3 : -1, 0, 1); }\n"
)

func template(stages string) string { return "hooks = ['shade']\n[[pass]]\nname = 'color'\n" + stages }

func tessellationFiles() files {
	return files{
		"dots.toml": template("vertex = 'dots.vert'\ntess_control = 'a.tesc'\ntess_evaluation = 'a.tese'\nfragment = 'dots.frag'\nstate = { patch_points = 1, cull = 'none' }"),
		"dots.vert": origin, "dots.frag": relay,
		"a.tesc": version + "layout(vertices = 1) out;\nvoid main() { gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1); }",
		"a.tese": version + hook + `layout(triangles) in; layout(location = 0) out vec4 color;
			void main() { gl_Position = vec4(gl_TessCoord.xy * 4.0 - 1.0, 0, 1); vec4 c = vec4(0); shade(c); color = c; }`,
	}
}

func geometryFiles() files {
	return files{
		"dots.toml": template("vertex = 'dots.vert'\ngeometry = 'a.geom'\nfragment = 'dots.frag'\nstate = { topology = 'points' }"),
		"dots.frag": relay,
		"a.geom": version + hook + corner + `layout(points) in; layout(triangle_strip, max_vertices = 3) out; layout(location = 0) out vec4 color;
			void main() { for (uint i = 0; i < 3; i++) { gl_Position = corner(i); vec4 c = vec4(0); shade(c); color = c; EmitVertex(); } }`,
	}
}

func meshFiles() files {
	const start = "#version 460\n#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 1) in; taskPayloadSharedEXT vec4 payload;\n"
	return files{
		"dots.toml": template("task = 'a.task'\nmesh = 'a.mesh'\nfragment = 'dots.frag'"),
		"dots.frag": relay,
		"a.task":    start + hook + "void main() { vec4 c = vec4(0); shade(c); payload = c; EmitMeshTasksEXT(1, 1, 1); }",
		"a.mesh": start + corner + `layout(triangles, max_vertices = 3, max_primitives = 1) out; layout(location = 0) out vec4 color[];
			void main() {
				SetMeshOutputsEXT(3, 1);
				for (uint i = 0; i < 3; i++) { gl_MeshVerticesEXT[i].gl_Position = corner(i); color[i] = payload; }
				gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
			}`,
	}
}

func TestTessellationAndGeometry(t *testing.T) {
	gputest.Need(t, gputest.Device(t), "tessellationShader", "geometryShader")
	for feature, sources := range map[string]files{"tessellationShader": tessellationFiles(), "geometryShader": geometryFiles()} {
		r := newRig(t, sources)
		r.expect(r.instance("tint", "tint.color", blue), blue)

		r = newRig(t, sources, gputest.Without(feature))
		_, err := r.frame(r.instance("tint"))
		if missing, ok := errors.AsType[*vulkan.UnsupportedError](err); !ok || missing.Missing != feature {
			t.Errorf("without %s: got %v", feature, err)
		}
	}
}

// run binds an instance in a frame of its own, and has it do its work.
func (r *rig) run(in *instance, work func(*vulkan.Recorder), target ...*vulkan.RenderTarget) {
	r.t.Helper()
	check(r.t, r.device.Submit(func(rec *vulkan.Recorder) error {
		check(r.t, r.BeginFrame(rec))
		for _, t := range target {
			rec.BeginPass(t, background)
			defer rec.EndPass()
		}
		check(r.t, errorOf(r.pass.Bind(rec, in)))
		work(rec)
		return nil
	}))
}

// output gives an instance a buffer to write, and returns a check of it.
func (r *rig) output(in *instance, name string) (expect func(want ...rgba)) {
	buffer := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Size: 32, Usage: vulkan.StorageUsage}))(r.t)
	check(r.t, in.Set(name, buffer))
	return func(want ...rgba) {
		r.t.Helper()
		data, err := buffer.Read()
		check(r.t, err)
		if got := vulkan.Values[rgba](data); !slices.Equal(got[:len(want)], want) {
			r.t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestCompute(t *testing.T) {
	r := newRig(t, files{
		"dots.toml": template("compute = 'a.comp'"),
		"a.comp":    version + hook + "layout(local_size_x = 1) in; buffer Out { vec4 all[]; } result;\nvoid main() { vec4 c = vec4(0); shade(c); result.all[0] = c; }",
	})
	in := r.instance("tint", "tint.color", green)
	expect, dispatch := r.output(in, "a.result"), func(rec *vulkan.Recorder) { rec.Dispatch(1, 1, 1) }
	r.run(in, dispatch)
	expect(green)
	r.report(files{"tint.glsl": shade("uniform P { vec4 color; };", "c = color.rbga;")})
	r.run(in, dispatch)
	expect(blue)
}

func TestTaskAndMesh(t *testing.T) {
	gputest.WithFeatures(t, []string{"meshShader", "taskShader"}, func(d *vulkan.Device) {
		r := rigOn(t, d, meshFiles(), materialsystem.Options{})
		r.run(r.instance("tint", "tint.color", green), func(rec *vulkan.Recorder) { rec.DrawMeshTasks(1, 1, 1) }, r.target)
		if got, err := pixels(r.target, 1); err != nil || !near(got[0], green) {
			t.Errorf("got %v, %v, want green", got, err)
		}
	})
}

func unboundedFiles() files {
	return files{
		"many.glsl": shade("#extension GL_EXT_nonuniform_qualifier : require\nuniform sampler2D maps[]; uniform P { int which; };", "c = texture(maps[nonuniformEXT(which)], vec2(0));"),
		"many.toml": layers("many"),
	}
}

func TestUnboundedArray(t *testing.T) {
	gputest.WithFeatures(t, []string{"runtimeDescriptorArray"}, func(d *vulkan.Device) {
		r := rigOn(t, d, unboundedFiles(), materialsystem.Options{})
		in := r.instance("many", "many.which", 1, "many.maps", []vulkan.Resource{hostTexture(t, d, red).With(0), hostTexture(t, d, green).With(0)})
		r.expect(in, green)
		check(t, errors.Join(in.Set("many.maps[5]", hostTexture(t, d, blue)), in.Set("many.which", 5)))
		r.expect(in, blue)
		check(t, in.Set("many.maps[100000]", hostTexture(t, d, blue)))
		wantError(t, errorOf(r.frame(in)), "many.maps", "UnboundedCapacity")
	})
}

func rayFiles() files {
	const start = "#version 460\n#extension GL_EXT_ray_tracing : require\n"
	const payload = start + "layout(location = 0) rayPayloadInEXT vec4 found;\n"
	return files{
		"dots.toml": template("raygen = 'a.rgen'\nmiss = 'b.rmiss'\nclosest_hit = 'c.rchit'"),
		"a.rgen": start + `uniform accelerationStructureEXT scene; buffer Out { vec4 all[]; } result; layout(location = 0) rayPayloadEXT vec4 found;
			void main() {
				traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0xff, 0, 0, 0, vec3(gl_LaunchIDEXT.x * 10 + 0.25, 0.25, -1), 0, vec3(0, 0, 1), 9, 0);
				result.all[gl_LaunchIDEXT.x] = found;
			}`,
		"b.rmiss": payload + "void main() { found = vec4(1); }",
		"c.rchit": payload + hook + "void main() { vec4 c = vec4(0); shade(c); found = c; }",
	}
}

func TestRayTracing(t *testing.T) {
	gputest.WithFeatures(t, []string{"rayTracingPipeline"}, func(d *vulkan.Device) {
		r := rigOn(t, d, rayFiles(), materialsystem.Options{})
		triangle := gputest.Keep(d.NewTriangles("triangle", [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, []uint32{0, 1, 2}))(t)
		scene := gputest.Keep(d.NewScene("scene", []vulkan.Instance{{Triangles: triangle}}))(t)
		in := r.instance("tint", "tint.color", green, "a.scene", scene.Resource())
		expect := r.output(in, "a.result")
		r.run(in, func(rec *vulkan.Recorder) { rec.TraceRays(2, 1, 1) })
		expect(green, white)
	})
}

func TestMissingFeaturesAreNamed(t *testing.T) {
	d := gputest.Device(t, gputest.Without("meshShader", "taskShader", "VK_EXT_mesh_shader", "runtimeDescriptorArray", "rayTracingPipeline", "accelerationStructure"))
	for _, c := range []struct {
		material, want string
		sources        files
	}{{"tint", "VK_EXT_mesh_shader", meshFiles()}, {"many", "runtimeDescriptorArray", unboundedFiles()}, {"tint", "accelerationStructure", rayFiles()}} {
		r := rigOn(t, d, c.sources, materialsystem.Options{})
		m, err := r.Load(t.Context(), c.material)
		if err == nil {
			err = r.Warm(t.Context(), []*materialsystem.Material{m}, []*materialsystem.Pass{r.pass}, nil)
		}
		wantError(t, err, c.want)
	}
}
