package materialsystem_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

func onePixel(c color.NRGBA) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, c)
	return img
}

// randomStack returns a material of some kinds of layer, and names and values in turn for an instance of it.
func randomStack(random *rand.Rand, kinds []string) (text string, values []any) {
	var chosen []string
	counts := map[string]int{}
	for range random.IntN(7) {
		kind := kinds[random.IntN(len(kinds))]
		shader, _, _ := strings.Cut(kind, " ")
		if shader == "invert" || shader == "square" {
			shader = "tone"
		}
		limit, isLimited := map[string]int{"carry": 4, "tone": 1}[shader]
		if isLimited && counts[shader] == limit {
			continue
		}
		counts[shader]++
		name := string(rune('a' + len(chosen)))
		chosen = append(chosen, kind)
		number := float32(random.IntN(8))
		switch shader {
		case "add":
			values = append(values, name+".amount", []float32{number, 1, -number})
		case "times":
			values = append(values, name+".by", number)
		case "carry":
			values = append(values, name+".rise", number)
		case "hole":
			values = append(values, name+".size", number/10)
		case "look":
			values = append(values, name+".map", onePixel(color.NRGBA{uint8(30 * number), 9, 200, 255}))
		}
		if strings.Contains(kind, "opacity") {
			values = append(values, name+".opacity", number/8)
		}
	}
	return stack(chosen...), values
}

func TestAnyStackDrawsAlikeInEachWay(t *testing.T) {
	device := gputest.Device(t)
	kinds := []string{
		"add", "times", "times constants = { extra = 5 }", "carry", "carry opacity = 1", "invert", "invert opacity = 1", "square", "hole", "wet",
		"add opacity = 1\nmask = { shader = 'half.glsl' }",
	}
	if device.CanIndexTextures() {
		kinds = append(kinds, "look")
	}
	texts := files{}
	var samples []string
	for i, kind := range kinds {
		samples = append(samples, fmt.Sprint("kind", i))
		texts[samples[i]+".toml"] = stack(kind)
	}
	const stacks = 24
	random := rand.New(rand.NewPCG(17, 1))
	values := make([][]any, stacks)
	for i := range stacks {
		texts[fmt.Sprint(i, ".toml")], values[i] = randomStack(random, kinds)
	}
	var want []rgba
	for _, options := range []materialsystem.Options{{}, unjudged(materialsystem.Table), {Way: materialsystem.Merged}} {
		r := newRowRig(t, device, texts, options)
		r.mergeFiles(samples...)
		var instances []*instance
		for i := range stacks {
			instances = append(instances, r.instance(fmt.Sprint(i), values[i]...))
		}
		if want == nil {
			want = r.frame(instances...)
		}
		r.shows(instances, want...)
		// One pipeline is for the stacks that can discard.
		if stats := r.Stats(); options.Way == materialsystem.Merged && (stats.Merged != stacks || stats.PipelinesCreated != 2 || stats.Why != "") {
			t.Errorf("%+v", stats)
		}
	}
}

func TestARepeatedLayerKeepsItsOwnGlobalsAndVaryings(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{
		"two.toml": stack("carry params = { rise = 2 }", "carry params = { rise = 5 }"), "five.toml": stack("carry", "carry", "carry", "carry", "carry"),
	}, materialsystem.Options{Way: materialsystem.Merged})
	r.mergeFiles("two")
	// The first gives (3, 6, 7+2), which is halved, and the second (8, 15, 16+5).
	r.shows([]*instance{r.instance("two")}, rgba{9.5, 18, 25.5, 1})
	if way, why := r.load("five").Way(); way != materialsystem.Table || !strings.Contains(why, "only 4 times") {
		t.Errorf("five are %v: %s", way, why)
	}
}

func TestANewStackTakesNoPipeline(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{"m.toml": stack("add"), "other.toml": stack("wet"), "late.toml": stack("add", "add")}, unjudged(materialsystem.Merged))
	check(t, r.Merge(t.Context(), materialsystem.MergeDesc{
		Template: "rows", Layers: []material.Layer{{Shader: "add"}, {Shader: "times"}, {Shader: "invert"}, {Shader: "square"}}, Passes: []*materialsystem.Pass{r.pass},
	}))
	in := r.instance("m", "a.amount", []float32{1, 1, 0})
	r.shows([]*instance{in}, rgba{1, 1, 0, 1})

	def := in.Material().Linked().Definition()
	def.Layers = append(def.Layers, material.Layer{Shader: "times"}, material.Layer{Shader: "square"})
	check(t, in.Material().Redefine(t.Context(), def))
	r.shows([]*instance{in}, rgba{4, 4, 0, 1})

	in.Material().Close()
	r.frame()
	late := r.LoadAsync("late", nil, r.pass).NewInstance()
	check(t, r.Wait(t.Context()))
	r.shows([]*instance{late}, rgba{2, 4, 6, 1})
	if stats := r.Stats(); stats.PipelinesCreated != 1 || stats.LatePipelines != 0 {
		t.Errorf("%+v", stats)
	}

	r.shows([]*instance{r.instance("other")}, rgba{0, 0.5, 0, 1})
	if stats := r.Stats(); stats.Merged != 1 || stats.InTable != 1 || !strings.HasPrefix(stats.Why, "other.toml: wet.glsl is not among the merged layers") {
		t.Errorf("%+v", stats)
	}
}

func TestAnEditMakesOnlyTheMergedPipelineAgain(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{"a.toml": stack("add"), "b.toml": stack("add", "times"), "c.toml": stack("times", "add")}, unjudged(materialsystem.Merged))
	instances := []*instance{r.instance("a"), r.instance("b"), r.instance("c")}
	before := []rgba{{1, 2, 3, 1}, {2, 4, 6, 1}, {1, 2, 3, 1}}
	check(t, r.Merge(t.Context(), materialsystem.MergeDesc{Materials: []*materialsystem.Material{instances[1].Material()}}))
	r.shows(instances, before...)

	r.report(files{"times.glsl": "broken"})
	r.shows(instances, before...)
	if last := r.events[len(r.events)-1]; last.Err == nil || r.draws != 1 {
		t.Errorf("%d draws after %+v", r.draws, last)
	}
	r.report(files{"times.glsl": shade("", "c.rgb += 1.0;")})
	r.shows(instances, before[0], rgba{2, 3, 4, 1}, rgba{2, 3, 4, 1})
	if stats := r.Stats(); r.draws != 1 || stats.PipelinesCreated != 2 || stats.Pipelines != 1 {
		t.Errorf("%d draws, %+v", r.draws, stats)
	}
}

func TestMergingKeepsEachMaterialsLibraries(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{
		"one.glsl":   version + "float noise() { return 1.0; }",
		"two.glsl":   version + "uniform N {\nfloat level; // @default 2\n};\nfloat noise() { return level; }",
		"dark.glsl":  version + "vec4 tone(vec4 c) { return c * 0.5; }",
		"noisy.glsl": shade("float noise();", "c.r += noise();"),
		"one.toml":   "libraries = ['one']\n" + stack("noisy"),
		"two.toml":   "libraries = ['two']\n" + stack("noisy"),
		"dark.toml":  "libraries = ['dark']\n" + stack("add"),
		"plain.toml": stack("add"),
	}, unjudged(materialsystem.Merged))
	r.mergeFiles("one", "two", "dark", "plain")
	instances := []*instance{r.instance("one"), r.instance("two", "two.level", 3), r.instance("dark"), r.instance("plain")}
	r.shows(instances, rgba{1, 0, 0, 1}, rgba{3, 0, 0, 1}, rgba{0.5, 1, 1.5, 0.5}, rgba{1, 2, 3, 1})
	if stats := r.Stats(); stats.Merged != 4 || stats.PipelinesCreated != 3 {
		t.Errorf("%+v", stats)
	}
}

func TestMergedFirstMovesToItsOwnPipelineUnseen(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{"m.toml": stack("add", "wet", "times")}, unjudged(materialsystem.MergedFirst))
	check(t, r.Merge(t.Context(), materialsystem.MergeDesc{Files: []string{"m"}, Passes: []*materialsystem.Pass{r.pass}}))
	in := r.instance("m", "c.by", 4)
	expect := func(want materialsystem.Way, created int, pixel rgba) {
		t.Helper()
		r.shows([]*instance{in}, pixel)
		if way, _ := in.Material().Way(); way != want || r.Stats().PipelinesCreated != created || r.Stats().LatePipelines != 0 {
			t.Fatalf("it is %v, not %v after %d pipelines: %+v", way, want, created, r.Stats())
		}
		check(t, r.Wait(t.Context()))
	}
	expect(materialsystem.Merged, 1, rgba{4, 10, 12, 1})
	expect(materialsystem.Table, 2, rgba{4, 10, 12, 1})

	r.report(files{"m.toml": stack("add params = { amount = [0, 0, 1] }", "wet", "times")})
	expect(materialsystem.Table, 2, rgba{0, 2, 4, 1})

	r.report(files{"wet.glsl": shade("", "c.r = 1.0;")})
	expect(materialsystem.Merged, 3, rgba{4, 0, 4, 1})
	expect(materialsystem.Table, 4, rgba{4, 0, 4, 1})
}

func TestMergeSaysWhatIsWrong(t *testing.T) {
	device := gputest.Device(t)
	for way, want := range map[materialsystem.Way]string{materialsystem.Table: "Options.Way", materialsystem.Merged: "absent.glsl"} {
		r := newRowRig(t, device, nil, unjudged(way))
		err := r.Merge(t.Context(), materialsystem.MergeDesc{Template: "rows", Layers: []material.Layer{{Shader: "absent"}}})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v", way, err)
		}
	}
}

func TestOneRayTracingPipelineHoldsManyMaterials(t *testing.T) {
	gputest.WithFeatures(t, []string{"rayTracingPipeline"}, func(d *vulkan.Device) {
		sources := rayFiles()
		sources["a.rgen"] = strings.NewReplacer("uniform acc", "layout(set = 0, binding = 0) uniform acc", "buffer Out", "layout(set = 0, binding = 1) buffer Out").Replace(sources["a.rgen"])
		sources["c.rchit"] += "uint sinterRow() { return uint(gl_InstanceCustomIndexEXT); }"
		sources["add.glsl"] = rowFiles()["add.glsl"]
		sources["both.toml"] = layers("image", "add")
		r := rigOn(t, d, sources, materialsystem.Options{Way: materialsystem.Merged})
		check(t, r.Merge(t.Context(), materialsystem.MergeDesc{Files: []string{"tint", "both"}}))
		instances := []*instance{r.instance("tint", "tint.color", green), r.instance("both", "image.map", stripes(blue)), r.instance("tint")}

		triangle := gputest.Keep(d.NewTriangles("triangle", [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, []uint32{0, 1, 2}))(t)
		var placed []vulkan.Instance
		for i, in := range instances {
			placed = append(placed, vulkan.Instance{Triangles: triangle, ID: in.Row(), Transform: [3][4]float32{{1, 0, 0, 10 * float32(i)}, {0, 1, 0, 0}, {0, 0, 1, 0}}})
		}
		scene := gputest.Keep(d.NewScene("scene", placed))(t)
		result := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 4 * 16, Usage: vulkan.StorageUsage, Memory: vulkan.Readback}))(t)
		layout, err := r.Layout(t.Context(), "dots")
		check(t, err)
		set := gputest.Keep(layout.NewSet(0, "scene", vulkan.Write{Resource: scene.Resource()}, vulkan.Write{Binding: 1, Resource: result.Range(0, 0)}))(t)
		r.run(instances[0], func(rec *vulkan.Recorder) {
			rec.BindSet(0, set)
			rec.TraceRays(4, 1, 1)
		})
		data, err := result.Read()
		check(t, err)
		expectPixels(t, vulkan.Values[rgba](data), []rgba{green, {1, 2, 4, 1}, red, white})
	})
}

func TestStatesThatCanBeSetShareAPipeline(t *testing.T) {
	const hidden = "[state]\ndepth_compare = 'never'\ncull = 'none'\nfront_face = 'cw'\n"
	for name, options := range map[string][]gputest.Option{"dynamic": nil, "fixed": {gputest.Without("extendedDynamicState")}} {
		device := gputest.Device(t, options...)
		for _, way := range []materialsystem.Way{materialsystem.Bound, materialsystem.Table, materialsystem.Merged} {
			r := newRowRig(t, device, files{"shown.toml": stack("add"), "hidden.toml": stack("add") + hidden}, unjudged(way))
			r.target = gputest.Keep(device.NewRenderTarget(vulkan.RenderTargetDesc{Width: width, Height: height, Colors: []vulkan.Format{vulkan.RGBA32F}, Depth: vulkan.D16}))(t)
			r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: rowLayout()})
			r.mergeFiles("shown")
			r.shows([]*instance{r.instance("shown"), r.instance("hidden"), r.instance("shown")}, rgba{1, 2, 3, 1}, background, rgba{1, 2, 3, 1})
			equal(t, fmt.Sprint(name, " pipelines in the way ", way), r.Stats().Pipelines, map[string]int{"dynamic": 1, "fixed": 2}[name])
		}
	}
}
