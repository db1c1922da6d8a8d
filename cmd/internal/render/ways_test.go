package render_test

import (
	"fmt"
	"image"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// wayTolerance is how many 8-bit levels any channel of any pixel may differ by from one way to another.
const wayTolerance = 1

// exhibition draws some materials on balls, two instances of each, with the second one mirrored.
type exhibition struct {
	t      *testing.T
	device *vulkan.Device
	files  fs.FS
	names  []string
}

func (e exhibition) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e exhibition) draw(way materialsystem.Way) (*image.RGBA, materialsystem.Stats) {
	e.t.Helper()
	const cell = 24
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(e.t, "libshaderc")
	}
	canvas := gputest.Keep(render.NewCanvas(e.device, render.Size{Width: cell * len(e.names), Height: 2 * cell}))(e.t)
	environment, err := scene.NewEnvironment(8, even(0.3))
	e.check(err)
	renderer := gputest.Keep(render.New(e.device, canvas.Target(), environment, 128))(e.t)
	library, err := renderer.Open(e.files, materialsystem.Options{Compiler: compiler, Way: way})
	e.check(err)

	reach := float32(len(e.names))
	s := new(render.Scene)
	s.Frame = scene.Frame{CameraPosition: [3]float32{0, 0, 100}, Time: 1.5}
	s.Frame.ViewProjection = forward.FromOpenGL(mgl32.Ortho(-reach, reach, -2, 2, -4, 4))
	s.SetLights(scene.Light{Vector: [3]float32{0.2, 1, 0.6}, Color: [3]float32{3, 3, 3}})
	renderer.FitShadows(s, mgl32.Vec3{}, reach+2)
	ball := mesh.Sphere()
	for i, name := range e.names {
		m, err := library.Link(e.t.Context(), name)
		e.check(err)
		x := 2*float32(i) + 1 - reach
		s.Items = append(s.Items,
			render.Item{Mesh: ball, Material: m, Model: mgl32.Translate3D(x, 1, 0)},
			render.Item{Mesh: ball, Material: m.Another(), Model: mgl32.Translate3D(x, -1, 0).Mul4(mgl32.Scale3D(-1, 1, 1))},
		)
	}
	e.check(library.MergeOpen(e.t.Context()))
	e.check(renderer.Draw(canvas, s))
	picture, err := render.ReadPicture(canvas)
	e.check(err)
	return picture, library.Stats()
}

// expectAlike returns the counts of the merged way.
func (e exhibition) expectAlike() (stats materialsystem.Stats) {
	e.t.Helper()
	want, _ := e.draw(materialsystem.Bound)
	if levels := slices.Compact(slices.Sorted(slices.Values(want.Pix))); len(levels) < 100 {
		e.t.Fatalf("the picture has only %d levels", len(levels))
	}
	for _, way := range []materialsystem.Way{materialsystem.Table, materialsystem.Merged} {
		var got *image.RGBA
		got, stats = e.draw(way)
		if stats.InTable+stats.Merged != len(e.names) {
			e.t.Errorf("%v: some materials are bound: %+v", way, stats)
		}
		for i := range want.Pix {
			if max(got.Pix[i], want.Pix[i])-min(got.Pix[i], want.Pix[i]) > wayTolerance {
				name := e.names[i%want.Stride*len(e.names)/want.Stride]
				e.t.Errorf("%v: %s has the level %d in row %d, and %d when it is bound", way, name, got.Pix[i], i/want.Stride, want.Pix[i])
				break
			}
		}
	}
	if e.device.CanIndexTextures() && stats.Merged != len(e.names) {
		e.t.Errorf("not all are merged: %+v", stats)
	}
	return stats
}

const tideLayer = layer + `uniform P { float level; };
	float depth; // @varying
	void interpolate(Vertex v) { depth = level - v.localPosition.y; }
	void surface(inout Surface s) { s.baseColor *= mix(vec3(1), vec3(0.3, 0.6, 0.9), smoothstep(0.0, 0.3, depth)); }`

// A layerKind is a shader and its keys, with a place for a random number from 0 to 1.
type layerKind struct{ shader, keys string }

func (k layerKind) text(name string, random *rand.Rand) string {
	return fmt.Sprintf("[[layer]]\nname = '%s'\nshader = '%s'\n"+k.keys+"\n", name, k.shader, 0.2+0.6*random.Float64())
}

var (
	solidKind = layerKind{"sinter/solid", "params = { baseColor = [0.8, %.2f, 0.3] }"}
	// plainKinds have no textures, so they merge on any device.
	plainKinds = []layerKind{
		{"tide.glsl", "params = { level = %.2f }"},
		{"tide.glsl", "opacity = %.2f"},
		{"sinter/rim", "params = { strength = %.2f }\nmask = { shader = 'slope.glsl' }"},
		{"sinter/wind", "params = { strength = %.2f }"},
	}
	bricksKind = layerKind{"sinter/pbr", "params = { roughness = %.2f, baseColorMap = 'textures/bricks_color.png' }\nmask = 'textures/tread_wear.png'"}
)

// randomStacks returns an exhibition in which each stack has one of its layers twice. The first ends with lastKinds.
func randomStacks(t *testing.T, seed uint64, count int, kinds []layerKind, lastKinds ...layerKind) exhibition {
	gallery, err := fs.Sub(assets.FS, "gallery")
	if err != nil {
		t.Fatal(err)
	}
	own := fstest.MapFS{
		"tide.glsl":  {Data: []byte(tideLayer)},
		"slope.glsl": {Data: []byte(layer + "float mask(Surface s) { return 0.5 + 0.5 * s.geometricNormal.y; }")},
	}
	e := exhibition{t: t, device: gputest.Device(t, gputest.ManyImages), files: material.Overlay(gallery, own)}
	random := rand.New(rand.NewPCG(seed, 17))
	for i := range count {
		var chosen []layerKind
		for _, k := range random.Perm(len(kinds))[:3] {
			chosen = append(chosen, kinds[k])
		}
		chosen = slices.Insert(chosen, random.IntN(len(chosen)+1), chosen[0])
		if i == 0 {
			chosen = append(chosen, lastKinds...)
		}
		text := "template = 'sinter/lit'\nlibraries = ['sinter/noise']\n" + solidKind.text("base", random)
		for j, kind := range chosen {
			text += kind.text(fmt.Sprint("layer", j), random)
		}
		e.names = append(e.names, fmt.Sprintf("stack%d.toml", i))
		own[e.names[i]] = &fstest.MapFile{Data: []byte(text)}
	}
	return e
}

func TestRandomStacksLookAlikeInEachWay(t *testing.T) {
	e := randomStacks(t, 1, 3, plainKinds, bricksKind)
	if stats := e.expectAlike(); stats.Merged < 2 {
		t.Errorf("those without textures are not merged: %+v", stats)
	}
}

// versionOne shows materials whose layers the first release compiled, under the current templates.
func versionOne(t *testing.T, names ...string) exhibition {
	pack, err := material.OpenPack("../../../materialsystem/material/testdata/v1/pack.zip")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pack.Close() })
	return exhibition{t: t, device: gputest.Device(t, gputest.ManyImages), files: pack, names: names}
}

func TestVersion1LayersDrawInEachWay(t *testing.T) {
	versionOne(t, "rusty_steel", "flat").expectAlike()
}
