package materialsystem_test

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

const crowdMaterials, crowdSize = 200, 10_000

// crowdColor is that of instance i of a crowd: its value, its material's constant and its material's texture.
func crowdColor(i int) rgba {
	m := i % crowdMaterials
	return rgba{float32(i), float32(m % 20), float32(m) / 255, 1}
}

func TestTenThousandInstances(t *testing.T) {
	r := newRig(t, files{"crowd.glsl": shade(
		"layout(constant_id = 0) const int kind = 0; uniform P { float value; vec4 unused[8]; }; uniform sampler2D map;",
		"c.rgb = vec3(value, kind, texture(map, vec2(0)).r);")}, gputest.Worst)
	var materials []*materialsystem.Material
	var handles []*materialsystem.Handle[float32]
	for i := range crowdMaterials {
		params := map[string]any{"kind": i % 20, "map": stripes(rgba{(float32(i) + 0.5) / 255})}
		m, err := r.Link(t.Context(), material.Definition{Name: fmt.Sprint("m", i), Template: "dots", Layers: []material.Layer{{Shader: "crowd", Params: params}}})
		check(t, err)
		materials, handles = append(materials, m), append(handles, lookup[float32](t, m, "crowd.value"))
	}
	check(t, r.Warm(t.Context(), materials, []*materialsystem.Pass{r.pass}, nil))
	r.draw()

	before, instances := heapBytes(), make([]*instance, crowdSize)
	for i := range instances {
		instances[i] = materials[i%crowdMaterials].NewInstance()
		check(t, handles[i%crowdMaterials].Set(instances[i], float32(i)))
	}
	for i, got := range r.draw(instances...) {
		if !near(got, crowdColor(i)) {
			t.Fatalf("instance %d is %v, want %v", i, got, crowdColor(i))
		}
	}
	each := (heapBytes()-before)/crowdSize - len(materials[0].Linked().Uniforms)
	stats, allocations := r.Stats(), r.device.Stats().Allocations
	t.Logf("%d bytes an instance, %d device allocations, %+v", each, allocations, stats)
	if each >= 1024 || allocations >= 100 || stats.PipelinesCreated != 20 || stats.LatePipelines != 0 {
		t.Errorf("%d bytes an instance, %d device allocations, %+v", each, allocations, stats)
	}
	t.Run("updating", func(t *testing.T) { testUpdating(t, r, instances, handles) })
	t.Run("recording", func(t *testing.T) { testRecording(t, r, instances) })
}

func testUpdating(t *testing.T, r *rig, instances []*instance, handles []*materialsystem.Handle[float32]) {
	var value float32
	begin := r.BeginFrame
	update := func(every int) {
		value--
		for i := 0; i < len(instances); i += every {
			check(t, handles[i%crowdMaterials].Set(instances[i], value))
		}
		check(t, r.device.Submit(begin))
	}
	update(1)
	idle := testing.AllocsPerRun(3, func() { check(t, r.device.Submit(begin)) })
	equal(t, "allocations", testing.AllocsPerRun(3, func() { update(1) }), idle)

	before := r.device.Stats().UploadedBytes
	update(10)
	value++
	update(10) // the same values again
	equal(t, "bytes uploaded", r.device.Stats().UploadedBytes-before, 4*crowdSize/10)
}

func testRecording(t *testing.T, r *rig, instances []*instance) {
	slices.SortFunc(instances, func(a, b *instance) int { return cmp.Compare(r.pass.SortKey(a), r.pass.SortKey(b)) })
	kinds := make([]any, len(instances))
	for i, in := range instances {
		kinds[i], _ = in.Get("crowd.kind")
	}
	equal(t, "runs of one pipeline after sorting", len(slices.Compact(kinds)), 20)
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
		equal(t, "allocations", testing.AllocsPerRun(1, func() {
			for _, in := range instances {
				if draw, err := r.pass.Bind(rec, in); !draw {
					t.Fatal(err)
				}
			}
		}), 0)
		return nil
	}))
}

func TestPipelinesAreSharedByContent(t *testing.T) {
	r := newRig(t, files{
		"green.toml":   "extends = 'tint'\nparams = { tint.color = [0, 1, 0, 1] }",
		"renamed.glsl": baseFiles()["tint.glsl"] + "// another file\n",
		"renamed.toml": layers("renamed"),
		"glass.toml":   "extends = 'tint'\nskip_passes = ['depth']\nstate = { blend = 'additive' }",
	})
	shadows := gputest.Keep(r.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Depth: vulkan.D16}))(t)
	depth := r.NewPass(materialsystem.PassDesc{Name: "depth", Target: shadows.Target()})
	// It differs only in an attribute that no shader reads.
	twin := r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: vulkan.VertexLayout{Attributes: [32]vulkan.VertexAttribute{{Format: vulkan.R32F}}}})
	var materials []*materialsystem.Material
	for _, name := range []string{"tint", "green", "renamed", "image", "glass"} {
		materials = append(materials, r.load(name))
	}
	check(t, r.Warm(t.Context(), materials, []*materialsystem.Pass{r.pass, twin, depth}, nil))
	equal(t, "pipelines for tint, image, glass and depth", r.Stats().Pipelines, 4)

	solid, glass := materials[0].NewInstance(), materials[4].NewInstance()
	r.expect(solid, red, glass, rgba{0, -1, -1, -1})
	if r.pass.Blends(solid) || !r.pass.Blends(glass) || r.pass.SortKey(solid) >= r.pass.SortKey(glass) {
		t.Error("what blends is not sorted last")
	}
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
		draw, err := depth.Bind(rec, glass)
		equal(t, "drawn in a skipped pass", draw, false)
		return errors.Join(err, record(rec, shadows, depth, solid))
	}))
	depth.Close()
	twin.Close()
	equal(t, "pipelines after closing passes", r.Stats().Pipelines, 3)
	wantError(t, r.Warm(t.Context(), materials, []*materialsystem.Pass{depth}, nil), "closed")
}

func TestVertexLayoutIsMatched(t *testing.T) {
	r := newRig(t, files{"dots.vert": version + "layout(location = 2) in vec2 place;\nvoid main() { gl_Position = vec4(place, 0, 1); gl_PointSize = 1.0; }"})
	in := r.instance("tint")
	wantError(t, errorOf(r.frame(in)), "tint.toml", `"place"`, "location 2")
	equal(t, "ready", r.pass.Ready(in.Material()), false)

	var layout vulkan.VertexLayout
	layout.Buffers[1].Stride, layout.Attributes[2] = 12, vulkan.VertexAttribute{Format: vulkan.RG32F, Buffer: 1, Offset: 4}
	pass := r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: layout})
	mesh := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage, Data: vulkan.Bytes([]float32{9, 1.5/64 - 1, 0.5/40 - 1})}))(t)
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
		rec.BindVertexBuffer(1, mesh.Handle(), 0)
		return errors.Join(r.BeginFrame(rec), record(rec, r.target, pass, in))
	}))
	if got, err := pixels(r.target, 2); !slices.Equal(got, []rgba{background, red}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMisspeltPassIsLogged(t *testing.T) {
	var log strings.Builder
	r := newRig(t, nil, func(_ testing.TB, c *vulkan.Config) { c.Logger = slog.New(slog.NewTextHandler(&log, nil)) })
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "colour", Target: r.target.Target()})
	r.expect(r.instance("tint"), background, r.instance("image"), background)
	equal(t, "warnings", strings.Count(log.String(), "nearest=color"), 1)
}

func TestManyTargets(t *testing.T) {
	r := newRig(t, files{"dots.frag": version + `layout(location = 0) out vec4 results[2];
		void shade(inout vec4 c);
		void main() { vec4 c = vec4(0); shade(c); results[0] = c.gbra; results[1] = c; }`,
		"dots.vert": version + corner + "void main() { gl_Position = corner(gl_VertexIndex) + vec4(0, 0, 0.5, 0); }",
		"dots.toml": template("vertex = 'dots.vert'\nfragment = 'dots.frag'"),
	})
	in := r.instance("tint")
	for i := range 20 { // more passes than Bind has quick lanes for
		target := gputest.Keep(r.device.NewRenderTarget(vulkan.RenderTargetDesc{
			Width: 1, Height: 1, Colors: []vulkan.Format{vulkan.RGBA8, vulkan.RGBA32F}, Depth: vulkan.D16,
			DynamicRendering: i&1 != 0, ReversedDepth: i&2 != 0, Samples: 1 + 3*(i>>2&1),
		}))(t)
		r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: target.Target()})
		r.run(in, func(rec *vulkan.Recorder) { rec.Draw(3, 1, 0, 0) }, target)
		if got, err := target.Color(1).Read(0); err != nil || vulkan.Values[rgba](got)[0] != red {
			t.Errorf("target %d: got %v, %v", i, got, err)
		}
	}
	equal(t, "pipelines", r.Stats().Pipelines, 8)
}

func TestPackNeedsNoCompiler(t *testing.T) {
	r := newRig(t, nil)
	compiler, _ := sharedCompiler()
	check(t, errorOf(material.Build(t.Context(), os.DirFS(r.dir), r.path("../game.zip"), material.BuildOptions{Options: material.Options{Compiler: compiler}})))
	pack, err := material.OpenPack(r.path("../game.zip"))
	check(t, err)
	defer pack.Close()
	r.System = gputest.Keep(materialsystem.New(r.device, pack, materialsystem.Options{}))(t)
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target()})
	m, err := r.Link(t.Context(), material.Definition{Extends: "tint", Layers: []material.Layer{{Shader: "image"}}})
	check(t, err)
	r.expect(r.instance("tint"), red, m.NewInstance(), white)
}

const lightFrag = version + `layout(location = 0) out vec4 result;
layout(set = 0, binding = 1) uniform Light { vec4 light; };
layout(push_constant) uniform Push { float scale; };
void shade(inout vec4 c);
void main() { vec4 c = vec4(0); shade(c); result = (c + light) * scale; }`

// expectLit draws with the engine's set and push constants bound once for two materials.
func expectLit(t *testing.T, r *rig, offsets ...uint32) {
	t.Helper()
	layout, err := r.Layout(t.Context(), "dots")
	check(t, err)
	light := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: vulkan.Bytes(blue[:])}))(t)
	set := gputest.Keep(layout.NewSet(0, "frame", vulkan.Write{Binding: 1, Resource: light.Range(0, 0)}))(t)
	instances := []*instance{r.instance("tint"), r.instance("image")}
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
		check(t, r.BeginFrame(rec))
		check(t, errorOf(r.pass.Bind(rec, instances[0])))
		rec.BindSet(0, set, offsets...)
		vulkan.Push(rec, new(float32(2)))
		return record(rec, r.target, r.pass, instances...)
	}))
	if got, err := pixels(r.target, 2); !slices.Equal(got, []rgba{{2, 0, 2, 4}, {2, 2, 4, 4}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEngineSetsFromTheTemplate(t *testing.T) {
	expectLit(t, newRig(t, files{"dots.frag": lightFrag}))
}

func TestEngineSetsFromTheHost(t *testing.T) {
	d := gputest.Device(t)
	with := func(kind reflect.DescriptorType) *rig {
		binding := vulkan.Binding{Binding: 1, Type: kind, Stages: reflect.StageFragment}
		hosts := gputest.Keep(d.NewSetLayout("the host's", binding))(t)
		return rigOn(t, d, files{"dots.frag": lightFrag}, materialsystem.Options{Layouts: map[string]materialsystem.Layout{"dots": {
			Sets: []*vulkan.SetLayout{gputest.Keep(d.AdoptSetLayout("frame", hosts.Handle(), binding))(t)},
			Push: []vulkan.PushRange{{Stages: reflect.StageFragment, Size: 64}},
		}}})
	}
	expectLit(t, with(reflect.UniformBufferDynamic), 0)
	wantError(t, errorOf(with(reflect.StorageBuffer).Load(t.Context(), "tint")), "dots.frag", "STORAGE_BUFFER")
}

func TestTwoDevicesOneAdopted(t *testing.T) {
	own := newRig(t, nil)
	host := gputest.Device(t, gputest.Baseline)
	adopted := &rig{t: t, dir: own.dir, device: gputest.Adopted(t, host), target: newTarget(t, host)}
	adopted.open(os.DirFS(own.dir), materialsystem.Options{})
	a, b := own.instance("tint", "tint.color", blue), adopted.instance("image", "image.map", stripes(green))
	for frame, want := range []rgba{green, red, red} {
		check(t, host.Submit(func(hosts *vulkan.Recorder) error {
			check(t, adopted.device.BeginFrame(uint64(frame+1), uint64(frame)))
			rec := adopted.device.NewRecorder(hosts.Handle())
			check(t, adopted.BeginFrame(rec))
			hosts.BeginPass(adopted.target, background)
			defer hosts.EndPass()
			wantError(t, errorOf(adopted.pass.Bind(rec, adopted.LoadAsync("missing", a).NewInstance())), "different material systems")
			check(t, errorOf(adopted.pass.Bind(rec, b)))
			rec.Draw(1, 1, 0, 0)
			return nil
		}))
		if got, err := pixels(adopted.target, 1); err != nil || got[0] != want {
			t.Errorf("frame %d: got %v, %v, want %v", frame, got, err, want)
		}
		own.expect(a, blue)
		check(t, b.Set("image.map", stripes(red)))
	}
}

// commandBuffer returns one that is recording, from a pool of its own.
func commandBuffer(t *testing.T, d *vulkan.Device) (cmd uintptr) {
	host := d.Handles()
	commands := vk.New(host.GetInstanceProcAddr, vk.Seams{})
	commands.LoadInstance(host.Instance)
	commands.LoadDevice(host.Device)
	var a vk.Arena
	defer a.Free()
	var pool uint64
	check(t, commands.CreateCommandPool(vk.Put(&a, vk.CommandPoolCreateInfo{}), &pool))
	t.Cleanup(func() { commands.DestroyCommandPool(pool) })
	check(t, commands.AllocateCommandBuffers(vk.Put(&a, vk.CommandBufferAllocateInfo{CommandPool: pool, CommandBufferCount: 1}), &cmd))
	check(t, commands.BeginCommandBuffer(cmd, vk.Put(&a, vk.CommandBufferBeginInfo{})))
	return cmd
}

func TestRecordingFromSeveralGoroutines(t *testing.T) {
	r := newRig(t, nil)
	instances := []*instance{r.instance("tint"), r.instance("image"), r.instance("list", "list.list", []rgba{blue})}
	r.draw()
	var group sync.WaitGroup
	for range 4 {
		// Each has a command buffer of its own, and all find the pipelines missing at once.
		cmd := commandBuffer(t, r.device)
		group.Go(func() {
			rec := r.device.NewRecorder(cmd)
			for i := range 300 {
				if draw, err := r.pass.Bind(rec, instances[i%3]); !draw {
					t.Error(err)
				}
			}
		})
	}
	group.Go(func() {
		for range 100 {
			if err := errors.Join(instances[0].Set("tint.color", green), instances[1].Set("image.map", stripes(red))); err != nil {
				t.Error(err)
			}
			instances[0].Material().NewInstance().Close()
		}
	})
	group.Wait()
	equal(t, "pipelines", r.Stats().PipelinesCreated, 3)
	r.expect(instances[0], green, instances[1], red, instances[2], blue)
}

func TestEachCallFailsCleanly(t *testing.T) {
	var faults gputest.Faults
	r := newRig(t, files{"all.toml": layers("image", "list", "tint"), "g.png": pngOf(green)}, gputest.Worst, faults.Install)
	earlier := r.instance("image", "image.map", stripes(blue))
	r.expect(earlier, blue)
	want := r.Stats()
	var runs int
	failed := faults.Each(t, func() error {
		m, err := r.Load(t.Context(), "all.toml")
		if err != nil {
			return err
		}
		defer m.Close()
		in := m.NewInstance()
		if err := cmp.Or(in.Set("image.map", "g.png"), in.Set("list.list", []rgba{red})); err != nil {
			return err
		}
		if _, err := r.frame(in); err != nil {
			return err
		}
		// A reload that changes the code and the size of the block.
		runs++
		r.events = nil
		r.report(files{"tint.glsl": shade(fmt.Sprintf("uniform P { vec4 more[%d]; };", 20+runs%2*20), "c += more[0];")})
		got, err := r.frame(in)
		for _, event := range r.events {
			if err == nil && event.Err != nil {
				return event.Err
			}
		}
		if err == nil && got[0] != (rgba{1, 1, 0, 1}) {
			t.Errorf("got %v, want yellow", got[0])
		}
		return err
	}, func() {
		check(t, r.Wait(t.Context()))
		r.expect(earlier, blue)
		got := r.Stats()
		equal(t, "materials, instances, pipelines, textures and sets", [...]int{got.Materials, got.Instances, got.Pipelines, got.Textures, got.Sets},
			[...]int{want.Materials, want.Instances, want.Pipelines, want.Textures, want.Sets})
	})
	for _, command := range []string{"vkCreateBuffer", "vkCreateImage", "vkCreateDescriptorSetLayout", "vkAllocateDescriptorSets", "vkCreatePipelineLayout", "vkCreateGraphicsPipelines", "vkQueueSubmit"} {
		if !slices.Contains(failed, command) {
			t.Errorf("%s was never made to fail", command)
		}
	}
}
