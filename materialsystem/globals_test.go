package materialsystem_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

const includeWeather = "#include \"weather.h\"\n"

func weatherHeader(rain string) string {
	return "// @global\nuniform Weather {\n" + rain + "\nvec3 wind; // @default 0 1 0\n};\n"
}

func weatherFiles() files {
	return files{
		"weather.h":  weatherHeader("float rain; // @default 0.25 @range 0 1"),
		"wet.glsl":   shade(includeWeather, "c.r = rain;"),
		"windy.glsl": shade(includeWeather, "c.gb = wind.yz;"),
		"mixed.glsl": shade("uniform P {\nvec3 own; // @default 0.5\nfloat rain; // @global @default 0.25 @range 0 1\nfloat gain; // @default 1\n};", "c.gb = vec2(rain, own.x * gain);"),
		"sky.glsl":   shade("uniform sampler2D sky; // @global @default black", "c += vec4(textureLod(sky, vec2(1.25, 0.5), 0.0).rgb, 0);"),
		"wet.toml":   layers("wet", "windy"),
		"mixed.toml": layers("wet", "mixed"),
		"sky.toml":   layers("sky"),
		"both.toml":  layers("image", "sky"),
		"red.png":    pngOf(red),
	}
}

func TestGlobalUniform(t *testing.T) {
	r := newRig(t, weatherFiles())
	wet, mixed := r.instance("wet"), r.instance("mixed", "mixed.gain", 2)
	r.expect(wet, rgba{0.25, 1, 0, 1}, mixed, rgba{0.25, 0.25, 1, 1})
	before := r.Stats()
	check(t, r.SetGlobal("rain", 0.75))
	check(t, r.SetGlobal("wind.z", 0.5))
	r.expect(wet, rgba{0.75, 1, 0.5, 1}, mixed, rgba{0.75, 0.75, 1, 1})
	equal(t, "stats", r.Stats(), before)

	got, err := r.GetGlobal("rain")
	check(t, err)
	equal(t, "rain", got, any(float32(0.75)))
	got, err = wet.Get("wet.rain")
	check(t, err)
	equal(t, "rain, from an instance", got, any(float32(0.75)))
	list := r.Globals()
	equal(t, "globals", len(list), 2)
	equal(t, "the first", fmt.Sprintln(list[0].Name, list[0].IsSet, list[0].Materials, list[0].Param.Max, list[0].Param.Source), "rain true 2 1 weather.h:3\n")

	wantError(t, r.SetGlobal("rain", 2), "rain", "outside the range")
	wantError(t, r.SetGlobal("wet.rain", 1), "bare name")
	check(t, r.ResetGlobal("rain"))
	r.expect(wet, rgba{0.25, 1, 0.5, 1}, mixed, rgba{0.25, 0.25, 1, 1})
	equal(t, "bindings of a material with no global", len(r.load("tint").Linked().Params.Layout.Bindings), 1)
	equal(t, "bindings of two layers with one header", len(wet.Material().Linked().Params.Layout.Bindings), 1)
}

func TestGlobalsOfEveryShape(t *testing.T) {
	const members = `struct Gust { float a; vec2 b; };
		layout(%s) uniform P {
			float plain;
			mat3 turn; // @global
			float steps[3]; // @global
			Gust gusts[2]; // @global
			bool on; // @global
		};`
	const body = "c = vec4(turn[2][1], steps[int(plain) + 2], gusts[1].b.y, on);"
	r := newRig(t, files{
		"a.glsl": shade(fmt.Sprintf(members, "std140"), body), "a.toml": layers("a"),
		"b.glsl": shade(fmt.Sprintf(members, "row_major"), body), "b.toml": layers("b"),
	})
	a := r.instance("a")
	check(t, errors.Join(r.SetGlobal("turn", [9]float32{7: 0.1}), r.SetGlobal("steps", []float32{0, 0, 0.2}), r.SetGlobal("gusts[1].b.y", 0.3)))
	b := r.instance("b")
	check(t, r.SetGlobal("on", true))
	r.expect(a, rgba{0.1, 0.2, 0.3, 1}, b, rgba{0.1, 0.2, 0.3, 1})
}

func TestOnlyTheSystemSetsAGlobal(t *testing.T) {
	r := newRig(t, weatherFiles())
	r.write(files{"layer.toml": layers("wet") + "params = { rain = 1 }", "top.toml": dots + "params = { sky = 'white' }\n[[layer]]\nshader = 'sky'"})
	wantError(t, errorOf(r.Load(t.Context(), "layer")), "layer.toml:4", "rain is a global", "SetGlobal")
	wantError(t, errorOf(r.Load(t.Context(), "top")), "top.toml:2", "sky is a global")
	wet := r.instance("wet")
	for _, err := range []error{
		wet.Set("rain", 1), wet.Set("wet.rain", 1), wet.Material().Set("wind.x", 1), r.instance("sky").Set("sky", "white"),
		errorOf(materialsystem.Lookup[float32](wet.Material(), "rain")),
	} {
		if !errors.Is(err, material.ErrGlobal) {
			t.Errorf("got %v, want ErrGlobal", err)
		}
	}
	for declaration, want := range map[string]string{
		"buffer B { float x; // @global\n};":                                  "not for a buffer",
		"uniform sampler2D m;\nuniform B { float x; // @global @factor m\n};": "cannot be @global",
		"float x; // @global":                                                 "@global is for",
		"uniform B { float x; // @globl\n};":                                  "did you mean @global",
	} {
		r.write(files{"bad.glsl": shade(declaration, "c.r = x;"), "bad.toml": layers("bad")})
		wantError(t, errorOf(r.Load(t.Context(), "bad")), "bad.glsl:", want)
	}
}

func TestGlobalsOutlastMaterials(t *testing.T) {
	r := newRig(t, weatherFiles())
	wind := []float32{0, 0.5, 0.5}
	picture := stripes(blue)
	check(t, errors.Join(r.SetGlobal("rain", 7), r.SetGlobal("wind", wind), r.SetGlobal("sky", picture)))
	clear(wind)
	clear(picture.Pix)
	wet, sky := r.instance("wet"), r.instance("sky")
	equal(t, "unplaced", fmt.Sprint(r.nextEvent().Unplaced), "[global: rain]")
	r.expect(wet, rgba{0.25, 0.5, 0.5, 1}, sky, blue)

	check(t, r.SetGlobal("rain", 1))
	wet.Material().Close()
	sky.Material().Close()
	r.draw()
	equal(t, "sets", r.Stats().Sets, 0)
	later := r.LoadAsync("sky", nil, r.pass).NewInstance()
	check(t, r.Wait(t.Context()))
	r.expect(r.instance("wet"), rgba{1, 0.5, 0.5, 1}, later, blue)
}

func TestGlobalHeaderReloads(t *testing.T) {
	r := newRig(t, weatherFiles())
	a, b := r.instance("wet"), r.instance("wet")
	check(t, r.SetGlobal("wind.z", 1))
	check(t, r.edit(files{"weather.h": weatherHeader("float fog;\nfloat rain; // @default 0.5")}).Err)
	r.expect(a, rgba{0.5, 1, 1, 1}, b, rgba{0.5, 1, 1, 1})
	check(t, r.SetGlobal("rain", 3))

	// A load between the save and its reload sees the new header.
	r.write(files{"weather.h": weatherHeader("float rain; // @default 0.75")})
	c := r.instance("wet")
	r.expect(a, rgba{3, 1, 1, 1}, c, rgba{3, 1, 1, 1})
	event := r.edit(files{"weather.h": weatherHeader("float rain; // @range 0 1")})
	check(t, event.Err)
	equal(t, "unplaced", fmt.Sprint(event.Unplaced), "[global: rain]")
	r.expect(a, rgba{0, 1, 1, 1}, c, rgba{0, 1, 1, 1})
}

func TestGlobalsMustAgree(t *testing.T) {
	layer := func(member string) string { return shade("uniform P {\n"+member+"\n};", "c.r = vec3(fog).x;") }
	const first = "float fog; // @global @default 0.5"
	r := newRig(t, files{"a.glsl": layer(first), "a.toml": layers("a"), "b.toml": layers("b")})
	a := r.instance("a")
	for _, other := range []string{"vec3 fog; // @global @default 0.5", "float fog; // @global", first + " @range 0 1", first + " @color"} {
		r.write(files{"b.glsl": "\n" + layer(other)})
		wantError(t, errorOf(r.Load(t.Context(), "b")), "b.glsl:4", "a.glsl:3", "the global fog")
		wantError(t, errorOf(r.Link(t.Context(), material.Definition{Template: "dots", Layers: []material.Layer{{Shader: "a"}, {Shader: "b"}}})), "b.glsl:4", "a.glsl:3")
	}
	compiler, _ := sharedCompiler()
	wantError(t, errorOf(material.NewLoader(os.DirFS(r.dir), material.Options{Compiler: compiler}).Check(t.Context(), ".")), "b.glsl:4", "a.glsl:3")

	// Two files are changed one save at a time.
	r.write(files{"b.glsl": layer(first)})
	b := r.instance("b")
	const second = "float fog; // @global @default 1"
	wantError(t, r.edit(files{"a.glsl": layer(second)}).Err, "a.glsl:3", "b.glsl:3")
	r.expect(a, rgba{0.5, 0, 0, 1})
	check(t, r.edit(files{"b.glsl": layer(second)}).Err)
	r.expect(a, red, b, red)

	// Closing the other material lets an edit through.
	wantError(t, r.edit(files{"a.glsl": layer(first)}).Err, "b.glsl:3")
	b.Material().Close()
	check(t, r.Wait(t.Context()))
	r.expect(a, rgba{0.5, 0, 0, 1})
}

func TestGlobalTexture(t *testing.T) {
	r := newRig(t, weatherFiles())
	sky, both := r.instance("sky"), r.instance("both", "image.map", stripes(green))
	r.expect(sky, rgba{0, 0, 0, 1}, both, green)
	check(t, r.SetGlobal("sky", "red.png"))
	r.expect(sky, red, both, rgba{1, 1, 0, 1})
	wantError(t, r.SetGlobal("sky", "missing.png"), "missing.png")
	wantError(t, r.edit(files{"red.png": "broken"}).Err, "red.png")
	check(t, r.edit(files{"red.png": pngOf(blue, red)}).Err)
	r.expect(sky, blue)
	check(t, r.SetGlobal("sky", vulkan.SamplerDesc{WrapU: state.Clamp}))
	r.expect(sky, red)

	own := hostTexture(t, r.device, blue)
	check(t, r.SetGlobal("sky", own))
	r.expect(sky, blue, both, rgba{0, 1, 1, 1})
	key := r.pass.SortKey(sky)
	equal(t, "allocations to set it again", testing.AllocsPerRun(10, func() { check(t, r.SetGlobal("sky", own)) }), 0)
	r.expect(sky, blue)
	equal(t, "its set", r.pass.SortKey(sky), key)
	check(t, r.SetGlobal("sky", hostTexture(t, r.device, red).With(0)))
	r.expect(sky, red)

	check(t, r.ResetGlobal("sky"))
	r.expect(sky, rgba{0, 0, 0, 1}, both, green)
	sky.Material().Close()
	both.Material().Close()
	r.draw()
	equal(t, "textures and sets", r.Stats().Textures+r.Stats().Sets, 0)
	equal(t, "globals", len(r.Globals()), 0)
}

func TestGlobalWithNoDefault(t *testing.T) {
	r := newRig(t, files{"ids.glsl": shade("uniform sampler1D ramp; // @global", "c = texture(ramp, 0.0);"), "ids.toml": layers("ids")})
	wantError(t, errorOf(r.frame(r.instance("ids"))), "ramp", "ids.glsl:2", "SetGlobal")
	tint := r.instance("tint")
	r.draw(tint)
	wantError(t, r.edit(files{"tint.toml": layers("ids")}).Err, "ramp", "SetGlobal")
	r.expect(tint, red)
}

func TestGlobalsLinkAlikeInAnyOrder(t *testing.T) {
	fingerprints := func(order ...string) (all [][16]byte) {
		r := newRig(t, weatherFiles())
		for _, name := range order {
			r.load(name)
		}
		for _, s := range r.load("mixed").Linked().Pass("color").Stages {
			all = append(all, s.Fingerprint)
		}
		return all
	}
	equal(t, "the same code", slices.Equal(fingerprints(), fingerprints("sky", "wet")), true)
}

func TestSharedValuesFailCleanly(t *testing.T) {
	var faults gputest.Faults
	all := weatherFiles()
	all["all.toml"] = layers("image", "sky", "wet")
	r := newRig(t, all, gputest.Worst, faults.Install)
	earlier := r.instance("sky")
	r.draw(earlier)
	want := r.Stats()
	failed := faults.Each(t, func() error {
		m, err := r.Load(t.Context(), "all")
		if err != nil {
			return err
		}
		defer m.Close()
		in := m.NewInstance()
		if err := cmp.Or(r.SetGlobal("rain", 1), r.SetGlobal("sky", stripes(blue)), m.Set("image.map", stripes(green))); err != nil {
			return err
		}
		got, err := r.frame(in, earlier)
		if err == nil && (!near(got[0], white) || !near(got[1], blue)) {
			t.Errorf("drew %v", got)
		}
		return err
	}, func() {
		check(t, r.ResetGlobal("sky"))
		r.expect(earlier, rgba{0, 0, 0, 1})
		equal(t, "sets", r.Stats().Sets, want.Sets)
		equal(t, "textures", r.Stats().Textures, want.Textures)
	})
	for _, command := range []string{"vkCreateBuffer", "vkCreateImage", "vkAllocateDescriptorSets"} {
		if !slices.Contains(failed, command) {
			t.Errorf("%s was never made to fail", command)
		}
	}
}

func TestSharedValuesSpareAFrameInFlight(t *testing.T) {
	r := newRig(t, weatherFiles())
	check(t, errors.Join(r.SetGlobal("rain", 1), r.SetGlobal("wind", [3]float32{}), r.SetGlobal("sky", stripes(red))))
	wet, sky, tinted, pictured := r.instance("wet"), r.instance("sky"), r.instance("tint"), r.instance("image")
	check(t, pictured.Material().Set("image.map", stripes(red)))
	second := newTarget(t, r.device)
	// Both frames are in one submission, so the first is in flight when the second changes things.
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
		check(t, r.BeginFrame(rec))
		check(t, errors.Join(r.SetGlobal("rain", 0), r.SetGlobal("wind.y", 1), r.SetGlobal("sky", stripes(green))))
		check(t, errors.Join(tinted.Material().Set("tint.color", green), pictured.Material().Set("image.map", stripes(green))))
		check(t, record(rec, r.target, r.pass, wet, sky, tinted, pictured))
		check(t, r.BeginFrame(rec))
		return record(rec, second, r.pass, wet, sky, tinted, pictured)
	}))
	for target, want := range map[*vulkan.RenderTarget]rgba{r.target: red, second: green} {
		got, err := pixels(target, 4)
		check(t, err)
		equal(t, "pixels", [4]rgba(got), [4]rgba{want, want, want, want})
	}
}

func TestAGlobalIsUploadedOnceForAllShaders(t *testing.T) {
	r := newRig(t, nil)
	var pairs []any
	for i := range 6 {
		name := fmt.Sprint("m", i)
		r.write(files{name + ".toml": layers(name), name + ".glsl": shade(fmt.Sprintf("uniform P { vec4 own[%d];\nfloat rain; // @global\n};", i+1), "c.r = rain + own[0].x;")})
		pairs = append(pairs, r.instance(name), red)
	}
	r.draw()
	before := r.device.Stats().UploadedBytes
	check(t, r.SetGlobal("rain", 1))
	r.expect(pairs...)
	equal(t, "bytes uploaded", r.device.Stats().UploadedBytes-before, 4)
}

func TestAMisspeltGlobalIsReportedOnce(t *testing.T) {
	r := newRig(t, weatherFiles())
	check(t, errors.Join(r.SetGlobal("rian", 1), r.SetGlobal("moon", 1), r.SetGlobal("rain", 1)))
	equal(t, "with no material", len(r.nextEvent().Unplaced), 0)
	r.load("wet")
	equal(t, "set before the load", fmt.Sprint(r.nextEvent().Unplaced), `[global: rian; did you mean "rain"?]`)
	check(t, errors.Join(r.SetGlobal("rian", 0), r.SetGlobal("Wind.x", 1)))
	equal(t, "set after it", fmt.Sprint(r.nextEvent().Unplaced), `[global: Wind; did you mean "wind"?]`)
	equal(t, "in a later frame", len(r.nextEvent().Unplaced), 0)
}
