package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// textureRig holds the files of a folder of testdata/faults, and others.
func textureRig(t *testing.T, fault string, sources files) *rig {
	t.Helper()
	paths, _ := filepath.Glob("../../../testdata/faults/" + fault + "/*")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Base(path)] = string(data)
	}
	return newRig(t, vulkan.RGBA32F, sources)
}

func painted(img draw.Image, at func(x, y int) color.Color) draw.Image {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			img.Set(x, y, at(x, y))
		}
	}
	return img
}

// square returns an image of alpha and colour, n texels a side.
func square(n int, at func(x, y int) color.NRGBA) image.Image {
	return painted(image.NewNRGBA(image.Rect(0, 0, n, n)), func(x, y int) color.Color { return at(x, y) })
}

func asPNG(t *testing.T, img image.Image) string {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// covered returns the share of a picture that is white, as a bare unlit surface is.
func (p picture) covered() float64 {
	n := 0
	for i := range side * side {
		if p.values[4*i] > 0.9 {
			n++
		}
	}
	return float64(n) / (side * side)
}

func (p picture) expectCovered(what string, want, tolerance float64) {
	p.t.Helper()
	if got := p.covered(); math.Abs(got-want) > tolerance {
		p.t.Errorf("%s, %s: %.3f is covered, want %.3f", p.name, what, got, want)
	}
}

func (p picture) expectNoBlue() {
	p.t.Helper()
	var red float32
	for i := range side * side {
		v := p.values[4*i:]
		red = max(red, v[0])
		if v[2] > 0.06 { // the background has less
			p.t.Errorf("%s: pixel %d is %v, with the colour of an invisible texel", p.name, i, v[:3])
			return
		}
	}
	if red < 0.4 {
		p.t.Errorf("%s: nothing is drawn", p.name)
	}
}

const (
	cutoutLayer = "[[layer]]\nshader = 'sinter/cutout'\n"
	pbrLayer    = "[[layer]]\nshader = 'sinter/pbr'\n"
)

func TestAlphaThatIsDataLeavesColourAlone(t *testing.T) {
	const base = "extends = 'with_alpha'\n"
	own := func(kind, at string) string {
		return layer + "uniform " + kind + " map; // @color\nvoid surface(inout Surface s) { vec4 c = textureLod(map, " + at + ", 9.0); s.baseColor = c.rgb; s.roughness = c.a; }"
	}
	faces := func(shader string, n int) string {
		return unlit + "[[layer]]\nshader = '" + shader + "'\nparams.map.faces = [" + strings.Repeat("'with_alpha.png',", n) + "]"
	}
	r := textureRig(t, "mip-alpha-as-data", files{
		"array.glsl": own("sampler2DArray", "vec3(s.uv, 1)"), "array.toml": faces("array", 2),
		"cube.glsl": own("samplerCube", "s.normal"), "cube.toml": faces("cube", 6),
		"dissolved.toml": base + "libraries = ['sinter/noise']\n[[layer]]\nshader = 'sinter/dissolve'\nparams.amount = 0",
		"masked.toml":    base + cutoutLayer + "params.mask = 'solid.png'",
		"solid.png":      onePixelPNG(t, color.NRGBA{255, 255, 255, 200}),
		"glass.glsl":     layer + "void surface(inout Surface s) { s.alpha = 1.0; }",
		"glass.toml":     base + "state.blend = 'alpha'\n[[layer]]\nshader = 'glass'",
	})
	for _, name := range []string{"with_alpha", "without", "array", "cube", "dissolved", "masked", "glass"} {
		r.draw(r.wall(name+".toml")).expectAt(0, 0, mgl64.Vec3{0.5, 0, 0.5}, 0.01)
	}
}

func TestInvisibleTexelsLeaveNoFringe(t *testing.T) {
	const base = "extends = 'with_alpha'\n"
	r := textureRig(t, "mip-alpha-as-data", files{
		"blended.toml":       base + "state.blend = 'alpha'",
		"premultiplied.toml": base + "state.blend = 'premultiplied'",
		"added.toml":         base + "state.blend = 'additive'",
		"masked.toml":        base + cutoutLayer + "params = { mask = 'with_alpha.png', uvScale = [400, 400] }",
		"own.glsl":           layer + "uniform sampler2D map; // @color\nvoid cutout(Surface s, inout bool cut) { cut = cut || texture(map, s.uv).a < 0.3; }",
		"own.toml":           base + "[[layer]]\nshader = 'own'\nparams.map = 'with_alpha.png'",
	})
	for _, name := range []string{"blended", "premultiplied", "added", "masked", "own"} {
		for _, scale := range []float32{400, 7, 1} {
			s := r.wall(name + ".toml")
			r.set(s, values{"pbr.uvScale": mgl32.Vec2{scale, scale}})
			r.draw(s).expectNoBlue()
		}
	}
}

func TestAnInstancesColourMapFollowsItsMask(t *testing.T) {
	r := textureRig(t, "mip-alpha-as-data", files{
		"bare.toml": unlit + pbrLayer + "params.uvScale = [400, 400]\n" + cutoutLayer + "params.uvScale = [400, 400]",
	})
	chequer := square(8, func(x, y int) color.NRGBA { return [2]color.NRGBA{{255, 0, 0, 255}, {0, 0, 255, 0}}[(x+y)%2] })
	for _, value := range []any{chequer, "with_alpha.png"} {
		s := r.wall("bare.toml")
		r.set(s, values{"pbr.baseColorMap": value})
		r.draw(s).expectAt(0, 0, mgl64.Vec3{0.5, 0, 0.5}, 0.01)
		r.set(s, values{"cutout.mask": value})
		r.draw(s).expectNoBlue()
		if err := s.Items[0].Material.Reset("cutout.mask"); err != nil {
			t.Fatal(err)
		}
		r.draw(s).expectAt(0, 0, mgl64.Vec3{0.5, 0, 0.5}, 0.01)
	}
}

func TestCutOutsKeepTheirCoverage(t *testing.T) {
	r := textureRig(t, "cutout-vanishes", files{
		"own.glsl": layer + "uniform P { vec2 uvScale; };\nuniform sampler2D mask;\n" +
			"void cutout(Surface s, inout bool cut) { if (texture(mask, s.uv * uvScale).a < 0.5) cut = true; }",
		"own.toml": unlit + "[[layer]]\nname = 'cutout'\nshader = 'own'\nparams.mask = 'fence.png'",
	})
	r.draw(r.wall("x1.toml")).expectCovered("as it is", 0.34, 0.06)
	r.draw(r.wall("x8.toml")).expectCovered("as it is", 0.34, 0.06)
	ramp := square(64, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(x%16*16 + 8)} })
	// The last three put a whole number of the fence's periods in a pixel, or in four.
	for _, scale := range []float32{8, 32, 128, side / 64.0, side / 16.0, side} {
		for _, cutoff := range []float64{0.1, 0.5, 0.9} {
			what := fmt.Sprintf("scale %v, cutoff %v", scale, cutoff)
			s := r.wall("x1.toml")
			r.set(s, values{"cutout.uvScale": mgl32.Vec2{scale, scale}, "cutout.cutoff": cutoff})
			r.draw(s).expectCovered(what, 0.34, 0.07)
			r.set(s, values{"cutout.mask": ramp, "cutout.uvScale": mgl32.Vec2{4 * scale, 4 * scale}})
			r.draw(s).expectCovered("a ramp at "+what, 1-cutoff, 0.08)
		}
	}
	// Wires about a pixel wide hit or miss the pixels' centres, as a mesh's would,
	// so their share is a mean over positions.
	for _, scale := range []float32{0.2, 0.4, 0.6, 0.7} {
		s, mean := r.wall("x1.toml"), 0.0
		for i := range 8 {
			r.set(s, values{"cutout.uvScale": mgl32.Vec2{scale, scale}, "cutout.uvOffset": mgl32.Vec2{0.0382, 0.0472}.Mul(float32(i))})
			mean += r.draw(s).covered() / 8
		}
		if math.Abs(mean-0.34) > 0.04 {
			t.Errorf("scale %v: %.3f is covered, want 0.34", scale, mean)
		}
	}
	for _, scale := range []float32{1, 3, 8, 32} {
		s := r.wall("own.toml")
		r.set(s, values{"cutout.uvScale": mgl32.Vec2{scale, scale}})
		r.draw(s).expectCovered(fmt.Sprint("scale ", scale), 0.3, 0.12)
	}
}

func TestFarOutlinesStayClean(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"m.toml": unlit + cutoutLayer})
	for _, softness := range []float64{1, 200} {
		s := r.wall("m.toml")
		r.set(s, values{"cutout.mask": square(512, func(x, y int) color.NRGBA {
			inside := 180 - math.Hypot(float64(x)-255.5, float64(y)-255.5)
			return color.NRGBA{A: uint8(255 * mgl64.Clamp(0.5+inside/softness, 0, 1))}
		})})
		p := r.draw(s)
		for i := range side * side {
			// How far inside the disc the pixel's centre is, in pixels.
			inside := 180.0/512*side - math.Hypot(float64(i%side-side/2), float64(i/side-side/2))
			if math.Abs(inside) > 0.15 && (p.values[4*i] > 0.9) != (inside > 0) {
				t.Errorf("softness %v: pixel %d, %.2f inside the outline, is on the wrong side", softness, i, inside)
			}
		}
	}
}

func TestAFarCutOutCastsItsShareOfShadow(t *testing.T) {
	r := textureRig(t, "cutout-vanishes", files{
		"shadow.glsl": "#version 450\n#include <sinter/lighting.glsl>\nvec3 directLight(Surface s, Light light) { return vec3(light.shadow); }",
		"ground.toml": "template = 'sinter/lit'\n[[layer]]\nshader = 'shadow'",
	})
	// The fence hangs to the left, and the light at 45 degrees casts its shadow on the right.
	s := r.wall("ground.toml")
	s.Items = append(s.Items, render.Item{Mesh: s.Items[0].Mesh, Material: r.instance("x8.toml"), Model: mgl32.Translate3D(-0.5, 0, 1).Mul4(mgl32.Scale3D(0.45, 0.9, 1))})
	s.SetLights(directional(mgl64.Vec3{-1, 0, 1}, 1))
	r.renderer.FitShadows(s, mgl32.Vec3{}, 1.5)
	p, light := r.draw(s), 0.0
	for i := range 200 {
		light += p.at(0.2+0.06*float64(i%10), 0.07*float64(i/10-10))[0] / 200
	}
	if math.Abs(light-0.66) > 0.07 {
		t.Errorf("%.3f of the light gets through, want 0.66", light)
	}
}

func TestVolumesHaveMipmaps(t *testing.T) {
	r := textureRig(t, "volume-mipmaps", files{})
	s := r.wall("material.toml")
	r.draw(s).expectAt(0, 0, mgl64.Vec3{0.5, 0.5, 0.5}, 0.004)
	slice := func(v uint16) image.Image {
		return painted(image.NewGray16(image.Rect(0, 0, 3, 1)), func(_, _ int) color.Color { return color.Gray16{Y: v} })
	}
	for _, isSRGB := range []bool{false, true} {
		r.set(s, values{"fog.density": material.Texture{Images: []image.Image{slice(0), slice(0), slice(0xffff)}, SRGB: &isSRGB}})
		r.draw(s).expectAt(0, 0, mgl64.Vec3{1, 1, 1}.Mul(1.0/3), 0.004)
	}
}

func TestOpacityMapsCut(t *testing.T) {
	area := image.Rect(0, 0, 32, 32)
	halves := func(img draw.Image, left, right color.Color) image.Image {
		return painted(img, func(x, _ int) color.Color { return [2]color.Color{left, right}[x/16] })
	}
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, halves(image.NewRGBA(area), color.Black, color.White), nil); err != nil {
		t.Fatal(err)
	}
	// 100 and 150 lie either side of the cutoff only if they are not read as sRGB.
	dark, pale := color.Gray{Y: 100}, color.Gray{Y: 150}
	sources := files{
		"grey.png": asPNG(t, halves(image.NewGray(area), dark, pale)), "deep.png": asPNG(t, halves(image.NewGray16(area), dark, pale)),
		"rgb.png": asPNG(t, halves(image.NewRGBA(area), dark, pale)), "photo.jpg": photo.String(),
		"paletted.png": asPNG(t, halves(image.NewPaletted(area, color.Palette{pale, dark}), dark, pale)),
		"clear.png":    asPNG(t, halves(image.NewNRGBA(area), color.NRGBA{}, color.NRGBA{255, 255, 255, 0})),
		"alpha.png":    asPNG(t, halves(image.NewNRGBA(area), color.NRGBA{255, 255, 255, 0}, color.Black)),
		"packed.png":   asPNG(t, halves(image.NewRGBA(area), color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255})),
		"bare.toml":    unlit + cutoutLayer,
		"green.toml":   unlit + cutoutLayer + "params.mask = { file = 'packed.png', channel = 'g' }",
		"plain.toml":   "extends = 'm'\n" + unlit,
	}
	r := textureRig(t, "opacity-map-ignored", sources)
	expectHalves := func(what any, s *render.Scene) {
		t.Helper()
		if p := r.draw(s); p.at(-0.5, 0)[0] > 0.1 || p.at(0.5, 0)[0] < 0.9 {
			t.Errorf("%.40v: the left is %v and the right %v", what, p.at(-0.5, 0), p.at(0.5, 0))
		}
	}
	for _, value := range []any{
		"grey.png", "deep.png", "rgb.png", "photo.jpg", "paletted.png", "clear.png", "alpha.png", halves(image.NewNRGBA(area), dark, pale),
		material.Texture{Files: []string{"packed.png"}, Channel: material.GreenChannel},
	} {
		s := r.wall("bare.toml")
		r.set(s, values{"cutout.mask": value})
		expectHalves(value, s)
	}
	expectHalves("green.toml", r.wall("green.toml"))
	if got := r.draw(r.wall("plain.toml")).covered(); got < 0.1 || got > 0.9 {
		t.Errorf("opacity.png covers %.2f", got)
	}
	err := r.instance("bare.toml").Set("cutout.mask", "packed.png")
	if err == nil || !strings.Contains(err.Error(), "cutout.mask: packed.png: the image is in colour and has no alpha") {
		t.Errorf("a colour image gave the error %v", err)
	}
}

func TestAMapIsTakenAsItIsUnlessItsFactorIsSet(t *testing.T) {
	const show = "[[layer]]\nshader = 'show'\n"
	const given = "params = { emissiveMap = 'a.png', metallicRoughnessMap = 'a.png'"
	r := newRig(t, vulkan.RGBA32F, files{
		"a.png":      onePixelPNG(t, color.NRGBA{255, 204, 153, 255}),
		"show.glsl":  layer + "void surface(inout Surface s) { s.baseColor = vec3(s.emissive.r, s.roughness, s.metallic); }",
		"bare.toml":  unlit + pbrLayer + show,
		"given.toml": unlit + pbrLayer + given + " }\n" + show,
		"set.toml":   unlit + pbrLayer + given + ", roughness = 0.5, metallic = 0, emissive.g = 0 }\n" + show,
	})
	without, with := mgl64.Vec3{0, 0.5, 0}, mgl64.Vec3{1, 0.8, 0.6}
	r.draw(r.wall("given.toml")).expectAt(0, 0, with, 0.003)
	r.draw(r.wall("set.toml")).expectAt(0, 0, mgl64.Vec3{1, 0.4, 0}, 0.003)

	s := r.wall("bare.toml")
	reset := func(names ...string) {
		for _, name := range names {
			if err := s.Items[0].Material.Reset(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	r.set(s, values{"pbr.emissiveMap": vulkan.SamplerDesc{}})
	r.draw(s).expectAt(0, 0, without, 0.003)
	r.set(s, values{"pbr.emissiveMap": "a.png", "pbr.metallicRoughnessMap": "a.png", "pbr.metallic": 0})
	r.draw(s).expectAt(0, 0, mgl64.Vec3{1, 0.8, 0}, 0.003)
	reset("pbr.metallic")
	r.draw(s).expectAt(0, 0, with, 0.003)
	reset("pbr.emissiveMap", "pbr.metallicRoughnessMap")
	r.draw(s).expectAt(0, 0, without, 0.003)

	s = r.wall("given.toml")
	r.set(s, values{"pbr.emissiveMap": "white", "pbr.metallicRoughnessMap": "white"})
	r.draw(s).expectAt(0, 0, without, 0.003)
}

func TestTwoChannelNormalMapsGetTheirZ(t *testing.T) {
	const show = "[[layer]]\nshader = 'show'\n"
	r := newRig(t, vulkan.RGBA32F, files{
		"show.glsl": layer + "void surface(inout Surface s) { s.baseColor = 0.5 + 0.5 * s.normal; }",
		"pbr.toml":  unlit + pbrLayer + show,
		"tri.toml":  unlit + "[[layer]]\nname = 'pbr'\nshader = 'sinter/triplanar'\n" + show,
	})
	normal := func(name string, blue uint8) picture {
		s := r.wall(name)
		r.set(s, values{"pbr.normalMap": square(1, func(_, _ int) color.NRGBA { return color.NRGBA{204, 128, blue, 255} })})
		return r.draw(s)
	}
	for _, blue := range []uint8{0, 230, 255} { // the normal is (0.6, 0, 0.8)
		normal("pbr.toml", blue).expectAt(0, 0, mgl64.Vec3{0.8, 0.5, 0.9}, 0.004)
		normal("tri.toml", blue).expectAt(0, 0, normal("tri.toml", 230).at(0, 0), 0.004)
	}
	// A shorter normal, as smaller levels hold, keeps its direction: (0.6, 0, 0.6).
	normal("pbr.toml", 204).expectAt(0, 0, mgl64.Vec3{0.8536, 0.5, 0.8536}, 0.004)
}

// Highlights are white, so a fringe shows as more blue than green.
func TestLitBlendsLeaveNoFringe(t *testing.T) {
	const lit = "extends = 'with_alpha'\ntemplate = 'sinter/lit'\n"
	r := textureRig(t, "mip-alpha-as-data", files{
		"alpha.toml": lit + "state.blend = 'alpha'", "premultiplied.toml": lit + "state.blend = 'premultiplied'",
		"covering.toml": lit + "state.alpha_to_coverage = true\nparams.pbr.uvScale = [1, 1]",
	})
	for _, name := range []string{"alpha", "premultiplied", "covering"} {
		s := r.wall(name + ".toml")
		s.SetLights(directional(mgl64.Vec3{0, 0, 1}, 3))
		p := r.draw(s)
		var sum mgl64.Vec3
		for i := range side {
			sum = sum.Add(p.at(float64(2*i+1)/side-1, 0.1).Mul(1.0 / side))
		}
		if sum[0] < 0.2 || sum[2]-sum[1] > 0.02 {
			t.Errorf("%s: the mean is %v", name, sum)
		}
	}
}
