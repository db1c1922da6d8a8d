package sinter

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

var record = flag.String("record", "", "write usage.json and drawn.png in this new folder of testdata/releases")

// release is a folder of testdata/releases. It holds sources, and the pack, the usage
// list and the picture that one release made of them. Never change or remake those.
type release struct {
	name      string
	materials []string
	// mirrored draws in the mirrored pass, which usage lists name apart.
	mirrored bool
}

var releases = []release{
	{name: "1", materials: []string{"rusty_steel.toml", "striped.toml", "compiled.toml", "builtin.toml", "own.toml"}},
	{name: "2", materials: []string{"masked.toml", "model.gltf#Paint", "dressed.toml"}, mirrored: true},
}

func (r release) path(name string) string { return "testdata/releases/" + r.name + "/" + name }

// madeInGo is drawn after the files. A usage list holds it as text.
var madeInGo = material.Definition{
	Template: "sinter/unlit",
	State:    material.Overrides{Cull: new(state.CullNone)},
	Layers:   []material.Layer{{Shader: "stripes.glsl", Params: map[string]any{"count": 3, "colors": []any{"#ffff00", "#008080"}}}},
}

func TestWhatReleasesStoredStillDraws(t *testing.T) {
	for _, r := range releases {
		if *record == r.name {
			r.record(t)
		}
		pack, err := material.ReadPack(readFile(t, r.path("pack.zip")))
		check(t, err)
		for _, way := range []materialsystem.Way{materialsystem.Bound, materialsystem.Table} {
			t.Run(r.name+"/pack/"+way.String(), func(t *testing.T) { r.replay(t, pack, materialsystem.Options{Way: way}) })
		}
		t.Run(r.name+"/source", func(t *testing.T) {
			compiler, err := glsl.New(glsl.Options{})
			if err != nil {
				oracle.Missing(t, "libshaderc")
			}
			r.replay(t, os.DirFS(r.path("source")), materialsystem.Options{Compiler: compiler})
		})
	}
}

func (r release) replay(t *testing.T, files fs.FS, options materialsystem.Options) {
	g := newGame(t, r, files, options)
	_, err := g.system.Replay(t.Context(), readFile(t, r.path("usage.json")), nil)
	check(t, err)
	replayed := g.system.Stats().PipelinesCreated
	got := g.play(t)
	if stats := g.system.Stats(); stats.PipelinesCreated != replayed || stats.LatePipelines != 0 {
		t.Errorf("the usage list gave %d pipelines, and drawing took %d", replayed, stats.PipelinesCreated)
	}
	want := readPicture(t, r.path("drawn.png"))
	if got.Rect != want.Rect {
		t.Fatalf("the picture is %v, want %v", got.Rect, want.Rect)
	}
	const tileBytes = 4 * side * side
	for start := 0; start < len(want.Pix); start += tileBytes {
		distance := 0
		for i := start; i < start+tileBytes; i++ {
			distance += int(max(got.Pix[i], want.Pix[i]) - min(got.Pix[i], want.Pix[i]))
		}
		if mean := float64(distance) / tileBytes; mean > 1 {
			t.Errorf("material %d differs from the release's picture by %.1f levels on average", start/tileBytes, mean)
		}
	}
}

func (r release) record(t *testing.T) {
	if _, err := os.Stat(r.path("usage.json")); err == nil {
		t.Fatalf("release %s has been recorded", r.name)
	}
	pack, err := material.ReadPack(readFile(t, r.path("pack.zip")))
	check(t, err)
	g := newGame(t, r, pack, materialsystem.Options{})
	var picture bytes.Buffer
	check(t, png.Encode(&picture, g.play(t)))
	check(t, os.WriteFile(r.path("drawn.png"), picture.Bytes(), 0o644))
	check(t, os.WriteFile(r.path("usage.json"), g.system.Usage(), 0o644))
}

// side is that of the square on which each material is drawn.
const side = 16

// game draws a release's materials, as the first release's examples/hello does.
type game struct {
	release
	device *vulkan.Device
	system *materialsystem.System
	target *vulkan.RenderTarget
	pass   *materialsystem.Pass
}

func newGame(t *testing.T, r release, files fs.FS, options materialsystem.Options) *game {
	g := &game{release: r, device: gputest.Device(t)}
	g.target = gputest.Keep(g.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: side, Height: side, Colors: []vulkan.Format{vulkan.RGBA8SRGB}}))(t)
	g.system = gputest.Keep(materialsystem.New(g.device, files, options))(t)
	layout := forward.VertexLayout()
	if options.Way != materialsystem.Bound {
		layout = forward.WithInstances(layout, 1)
	}
	g.pass = g.system.NewPass(materialsystem.PassDesc{Name: "forward", Target: g.target.Target(), Vertex: layout})
	if r.mirrored {
		g.pass = g.pass.Mirrored()
	}
	return g
}

// play returns the materials' squares, one below the other.
func (g *game) play(t *testing.T) *image.NRGBA {
	var materials []*materialsystem.Material
	for _, name := range g.materials {
		m, err := g.system.Load(t.Context(), name)
		check(t, err)
		materials = append(materials, m)
	}
	linked, err := g.system.Link(t.Context(), madeInGo)
	check(t, err)
	materials = append(materials, linked)

	frame := g.newFrameSet(t)
	picture := image.NewNRGBA(image.Rect(0, 0, side, side*len(materials)))
	for i, m := range materials {
		draw.Draw(picture, image.Rect(0, i*side, side, (i+1)*side), g.draw(t, m, frame), image.Point{}, draw.Src)
	}
	return picture
}

func (g *game) draw(t *testing.T, m *materialsystem.Material, frame *vulkan.DescriptorSet) image.Image {
	isBuiltIn := m.Name() != "own.toml" // whose template has no frame, and no sinterRow
	if way, why := m.Way(); isBuiltIn && way != g.system.Way() {
		t.Errorf("%s is drawn in the way %v: %s", m.Name(), way, why)
	}
	var corners []scene.Vertex
	for _, p := range [][2]float32{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
		corners = append(corners, scene.Vertex{Position: [3]float32{p[0], p[1], 0}, Normal: [3]float32{0, 0, 1}, Tangent: [4]float32{1, 0, 0, 1}, UV: p})
	}
	model := mgl32.Ident4()
	if g.mirrored {
		model = mgl32.Scale3D(-1, 1, 1)
	}
	instance := m.NewInstance()
	square := g.newBuffer(t, vulkan.VertexUsage, vulkan.Bytes(corners))
	object := g.newBuffer(t, vulkan.VertexUsage, vulkan.Bytes([]scene.Instance{{Model: model, Row: instance.Row()}}))
	check(t, g.device.Submit(func(r *vulkan.Recorder) error {
		if err := g.system.BeginFrame(r); err != nil {
			return err
		}
		r.BeginPass(g.target, [4]float32{0, 0, 0, 1})
		defer r.EndPass()
		isBound, err := g.pass.Bind(r, instance)
		if !isBound {
			return err
		}
		if isBuiltIn {
			r.BindSet(0, frame)
			vulkan.Push(r, &scene.Object{Model: model})
		}
		r.BindVertexBuffer(0, square.Handle(), 0)
		r.BindVertexBuffer(1, object.Handle(), 0)
		r.Draw(6, 1, 0, 0)
		return nil
	}))
	picture, err := g.target.Color(0).ReadImage()
	check(t, err)
	return picture
}

func (g *game) newBuffer(t *testing.T, usage vulkan.BufferUsage, data []byte) *vulkan.Buffer {
	return gputest.Keep(g.device.NewBuffer(vulkan.BufferDesc{Usage: usage, Data: data}))(t)
}

// newFrameSet has a camera, one light, no shadows and a black sky.
func (g *game) newFrameSet(t *testing.T) *vulkan.DescriptorSet {
	frame := scene.Frame{ViewProjection: mgl32.Scale3D(1, -1, 1), CameraPosition: [3]float32{0, 0, 3}, LightCount: 1}
	frame.Lights[0] = scene.Light{Vector: [3]float32{0.3, 0.4, 1}, Color: [3]float32{2, 2, 2}}
	shadows := gputest.Keep(g.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Depth: vulkan.D16}))(t)
	sky := gputest.Keep(g.device.NewTexture(vulkan.TextureDesc{Kind: vulkan.TextureCube, Format: vulkan.RGBA8, Width: 1, Height: 1}))(t)
	comparing, err := g.device.Sampler(state.SamplerDesc{Compare: state.LessOrEqual})
	check(t, err)
	plain, err := g.device.Sampler(state.SamplerDesc{})
	check(t, err)
	layout, err := g.system.Layout(t.Context(), "sinter/lit")
	check(t, err)
	return gputest.Keep(layout.NewSet(0, "frame",
		vulkan.Write{Binding: scene.FrameBinding, Resource: g.newBuffer(t, vulkan.UniformUsage, frame.Bytes()).Range(0, 0)},
		vulkan.Write{Binding: scene.ShadowBinding, Resource: shadows.Depth().With(comparing)},
		vulkan.Write{Binding: scene.EnvironmentBinding, Resource: sky.With(plain)},
	))(t)
}

func readPicture(t *testing.T, path string) *image.NRGBA {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(readFile(t, path)))
	check(t, err)
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
