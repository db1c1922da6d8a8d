package materialsystem_test

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

func lookup[T any](t *testing.T, m *materialsystem.Material, name string) *materialsystem.Handle[T] {
	t.Helper()
	h, err := materialsystem.Lookup[T](m, name)
	check(t, err)
	return h
}

func TestValuesByNameAndHandle(t *testing.T) {
	r := newRig(t, nil)
	m := r.load("tint.toml")
	a, b, c := m.NewInstance(), m.NewInstance(), m.NewInstance()
	check(t, b.Set("tint.color", mgl32.Vec4(green)))
	type color4 struct{ R, G, B, A float32 }
	check(t, lookup[color4](t, m, "tint.color").Set(c, color4{0, 0, 1, 1}))
	r.expect(a, red, b, green, c, blue)

	check(t, a.Set("tint.color.g", 0.5))
	check(t, b.Reset("tint.color"))
	r.expect(a, rgba{1, 0.5, 0, 1}, b, red, c, blue)
	if got, err := a.Get("tint.color"); err != nil || !slices.Equal(got.([]float32), []float32{1, 0.5, 0, 1}) {
		t.Errorf("Get gave %v, %v", got, err)
	}
	equal(t, "sets", r.Stats().Sets, 1)
	equal(t, "pipelines", r.Stats().PipelinesCreated, 1)
}

func TestBadValuesChangeNothing(t *testing.T) {
	r := newRig(t, files{"both.toml": layers("image", "list", "tint")})
	in := r.instance("both.toml", "list.list", []rgba{})
	wantError(t, in.Set("tint.colour", red), "both.toml", `"color"`)
	wantError(t, in.Set("tint.gain", 3), "tint.gain", "2")
	wantError(t, in.Set("tint.color", 1), "vec4")
	wantError(t, in.Set("image.map", "none.png"), "none.png")
	wantError(t, in.Set("image.map", 7), "image.map")
	wantError(t, in.Set("image.map", (*vulkan.Texture)(nil)), "image.map", "View")
	wantError(t, in.Set("list.list", "text"), "list.list")
	wantError(t, errorOf(in.Get("image.map")), "cannot be read back")
	wantError(t, errorOf(materialsystem.Lookup[mgl32.Vec2](in.Material(), "tint.color")), "vec4")
	wantError(t, errorOf(materialsystem.Lookup[float32](in.Material(), "image.map")), "texture")
	wantError(t, lookup[float32](t, r.load("tint.toml"), "tint.gain").Set(in, 1), "another material")
	r.expect(in, red)
}

func TestTwentyLayers(t *testing.T) {
	def := material.Definition{Name: "twenty", Template: "dots"}
	want := float32(0)
	for i := range 20 {
		def.Layers = append(def.Layers, material.Layer{Name: fmt.Sprint("l", i), Shader: "step", Params: map[string]any{"add": i}})
		want = want/2 + float32(i)
	}
	r := newRig(t, files{"step.glsl": shade("uniform P { float add; };", "c.r = c.r / 2.0 + add;")}, gputest.Worst)
	m, err := r.Link(t.Context(), def)
	check(t, err)
	a, b := m.NewInstance(), m.NewInstance()
	check(t, b.Set("l17.add", 21))
	r.expect(a, rgba{want, 0, 0, 1}, b, rgba{want + 1, 0, 0, 1})
}

func TestTexturesAreSharedAndReleased(t *testing.T) {
	r := newRig(t, files{
		"red.png": pngOf(red), "copy.png": pngOf(red), "green.png": pngOf(green),
		"red.toml": layers("image") + "params = { map = 'red.png' }",
	})
	plain, fromFile := r.instance("image.toml"), r.instance("red.toml")
	copied, other := r.instance("image.toml", "image.map", "copy.png"), r.instance("image.toml", "image.map", "green.png")
	r.expect(plain, white, fromFile, red, copied, red, other, green)
	equal(t, "textures", r.Stats().Textures, 3)
	equal(t, "sets", r.Stats().Sets, 3)

	img := stripes(blue)
	check(t, other.Set("image.map", img))
	img.Set(0, 0, color.White) // it was copied
	check(t, copied.Reset("image.map"))
	fromFile.Material().Close()
	r.expect(other, blue, copied, white)
	equal(t, "textures", r.Stats().Textures, 2)
}

func TestSamplerAndImageAreSetApart(t *testing.T) {
	// The layer samples at u = 1.25: the first stripe if it repeats, and else the last.
	r := newRig(t, nil)
	in := r.instance("image.toml", "image.map", stripes(red, green))
	r.expect(in, red)
	check(t, in.Set("image.map", vulkan.SamplerDesc{WrapU: state.Clamp}))
	r.expect(in, green)
	check(t, in.Set("image.map", stripes(red, blue)))
	r.expect(in, blue)
	check(t, in.Set("image.map", material.Texture{Files: []string{"black"}}))
	check(t, in.Set("image.map", stripes(red, blue)))
	r.expect(in, red)
}

func TestTextureShapes(t *testing.T) {
	r := newRig(t, files{
		"r.png": pngOf(red), "g.png": pngOf(green), "b.png": pngOf(blue),
		"shapes.glsl": shade("uniform samplerCube sky; uniform sampler2D maps[2]; uniform texture2D apart; uniform sampler how;",
			"c.rgb = texture(sky, vec3(0, 1, 0)).rgb + 2.0 * texture(maps[1], vec2(0)).rgb + 4.0 * texture(sampler2D(apart, how), vec2(1.25, 0)).rgb;"),
		"shapes.toml": layers("shapes") + "params = { sky = { faces = ['r.png', 'r.png', 'g.png', 'r.png', 'r.png', 'r.png'] }, maps = ['r.png', 'b.png'], apart = 'r.png' }",
	})
	in := r.instance("shapes.toml")
	r.expect(in, rgba{4, 1, 2, 1})
	check(t, in.Set("shapes.maps[1]", "g.png"))
	check(t, in.Set("shapes.apart", stripes(red, blue)))
	check(t, in.Set("shapes.how", vulkan.SamplerDesc{WrapU: state.Clamp}))
	r.expect(in, rgba{0, 3, 4, 1})
}

func hostTexture(t *testing.T, d *vulkan.Device, c rgba) *vulkan.Texture {
	return gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 1, Height: 1, Levels: [][]byte{stripes(c).Pix}}))(t)
}

func TestHostsResources(t *testing.T) {
	r := newRig(t, nil)
	sampler, err := r.device.Sampler(vulkan.SamplerDesc{Mag: state.Nearest})
	check(t, err)
	buffer := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.StorageUsage, Data: vulkan.Bytes([]rgba{red, blue})}))(t)
	ours := r.instance("image.toml", "image.map", hostTexture(t, r.device, green))
	raw := r.instance("image.toml", "image.map", vulkan.Resource{View: hostTexture(t, r.device, blue).View(), Sampler: sampler})
	listed := r.instance("list.toml", "list.list", vulkan.Resource{Buffer: buffer.Handle()})
	r.expect(ours, green, raw, blue, listed, rgba{1, 0, 1, 1})

	check(t, listed.Set("list.list", vulkan.Resource{Buffer: buffer.Handle(), Offset: 1}))
	wantError(t, errorOf(r.frame(listed)), "list.toml", "Alignment")
	check(t, listed.Set("list.list", buffer))
	r.expect(listed, rgba{1, 0, 1, 1})
}

func TestSetsOfHostsTextures(t *testing.T) {
	r := newRig(t, nil)
	m, texture := r.load("image"), hostTexture(t, r.device, green)
	// A raw handle may name another view by the next frame, so its set is not reused then.
	for _, c := range []struct {
		value any
		sets  int
	}{{texture, 1}, {texture, 1}, {vulkan.Resource{View: texture.View()}, 2}, {vulkan.Resource{View: texture.View()}, 3}} {
		a, b := m.NewInstance(), m.NewInstance()
		check(t, errors.Join(a.Set("image.map", c.value), b.Set("image.map", c.value)))
		r.expect(a, green, b, green)
		equal(t, "sets", r.Stats().Sets, c.sets)
	}
}

func TestStorageBuffers(t *testing.T) {
	r := newRig(t, files{"given.toml": layers("list") + "params = { list = [[0, 1, 0, 0]] }"})
	given, in := r.instance("given.toml"), r.instance("list.toml", "list.list", []rgba{red, red, blue})
	r.expect(given, green, in, rgba{2, 0, 1, 1})
	buffers := r.device.Stats().Objects["VkBuffer"]
	check(t, in.Set("list.list", []rgba{white, white, white}))
	check(t, in.Set("list.list", []rgba{green, red, red}))
	equal(t, "buffers after data of the same size", r.device.Stats().Objects["VkBuffer"], buffers)
	r.expect(in, rgba{2, 1, 0, 1})
	check(t, in.Set("list.list", []rgba{}))
	r.expect(in, rgba{3: 1})
}

func TestUnsetResourceIsNamed(t *testing.T) {
	r := newRig(t, files{
		"store.glsl": shade("layout(rgba8) readonly uniform image2D canvas;", "c = imageLoad(canvas, ivec2(0));"),
		"store.toml": layers("store"),
	})
	in := r.instance("store.toml")
	wantError(t, errorOf(r.frame(in)), "store.canvas", "store.glsl:2", "no value")
	texture := gputest.Keep(r.device.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 1, Height: 1, Storage: true, Levels: [][]byte{stripes(blue).Pix}}))(t)
	check(t, in.Set("store.canvas", texture))
	r.expect(in, blue)
}

func TestChangesWaitForTheNextFrame(t *testing.T) {
	r := newRig(t, nil)
	tinted, pictured := r.instance("tint.toml"), r.instance("image.toml", "image.map", stripes(red))
	listed, closed := r.instance("list.toml", "list.list", []rgba{red}), r.instance("tint.toml")
	second := newTarget(t, r.device)
	// Both frames are in one submission, so the first is in flight when the second changes things.
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
		check(t, r.BeginFrame(rec))
		check(t, errors.Join(tinted.Set("tint.color", green), pictured.Set("image.map", stripes(green)), listed.Set("list.list", []rgba{green})))
		closed.Material().Close()
		fresh := r.instance("tint.toml", "tint.color", green)
		check(t, record(rec, r.target, r.pass, tinted, pictured, listed, closed, fresh))
		check(t, r.BeginFrame(rec))
		return record(rec, second, r.pass, tinted, pictured, listed, fresh)
	}))
	for target, want := range map[*vulkan.RenderTarget][]rgba{r.target: {red, red, red, red, background}, second: {green, green, green, green}} {
		if got, err := pixels(target, len(want)); !slices.Equal(got, want) {
			t.Errorf("got %v, %v, want %v", got, err, want)
		}
	}
	for _, err := range []error{errorOf(r.frame(closed)), closed.Set("tint.gain", 1), closed.Material().NewInstance().Reset("tint.gain")} {
		if !errors.Is(err, vulkan.ErrClosed) {
			t.Errorf("a closed instance gave %v", err)
		}
	}
}

func TestUniformsPastTheLimitAreRefused(t *testing.T) {
	r := newRig(t, files{"big.glsl": shade("uniform P { vec4 many[2000]; };", "c = many[1999];"), "big.toml": layers("big")}, gputest.Worst)
	wantError(t, errorOf(r.Load(t.Context(), "big.toml")), "big.toml", "maxUniformBufferRange")
}
