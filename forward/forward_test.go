package forward_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

const (
	paint  = "[[layer]]\nshader = 'paint.glsl'\n"
	unlit  = "template = 'sinter/unlit'\n"
	reader = "#version 450\n#include <sinter/scene.glsl>\nvoid surface(inout Surface s) { s.baseColor = %s; }"
)

var sources = map[string]string{
	"paint.glsl": `#version 450
#include <sinter/surface.glsl>
uniform P { vec4 color; };
void surface(inout Surface s) { s.baseColor = color.rgb; s.alpha = color.a; }`,
	"paint.toml":  unlit + paint,
	"veil.toml":   unlit + "state = { blend = 'alpha' }\n" + paint,
	"lamp.glsl":   "#version 450\n#include <sinter/surface.glsl>\nvoid finish(Surface s, inout vec3 color) { color = vec3(4, 2, 0); }",
	"lamp.toml":   "template = 'sinter/lit'\n[[layer]]\nshader = 'lamp.glsl'",
	"filter.glsl": fmt.Sprintf(reader, "sceneLight(s.position, 0.0) / 8.0"),
	"filter.toml": unlit + "[[layer]]\nshader = 'filter.glsl'",
	"frost.glsl":  fmt.Sprintf(reader, "sceneLight(s.position, 1.0) / 8.0"),
	"frost.toml":  unlit + "[[layer]]\nshader = 'frost.glsl'",
	"gauge.glsl":  fmt.Sprintf(reader, "vec3(min(sceneDistance(s.position), 1.0))"),
	"gauge.toml":  unlit + "[[layer]]\nshader = 'gauge.glsl'",
}

// rig draws the square from -1 to 1, seen along -z without perspective.
type rig struct {
	t        *testing.T
	device   *vulkan.Device
	desc     vulkan.RenderTargetDesc
	target   *vulkan.RenderTarget
	system   *materialsystem.System
	renderer *forward.Renderer
	square   *forward.Mesh
	scene    forward.Scene
}

func newRig(t *testing.T, desc vulkan.RenderTargetDesc) *rig {
	t.Helper()
	return newRigIn(t, materialsystem.Bound, desc, nil)
}

func newRigIn(t *testing.T, way materialsystem.Way, desc vulkan.RenderTargetDesc, extra map[string]string) *rig {
	t.Helper()
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	files := fstest.MapFS{}
	for _, texts := range []map[string]string{sources, extra} {
		for name, text := range texts {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	r := &rig{t: t, device: gputest.Device(t, gputest.Baseline), desc: desc}
	r.desc.Colors = []vulkan.Format{vulkan.RGBA16F}
	r.desc.Depth = r.device.DepthFormat(false)
	r.resize(8)
	r.system = gputest.Keep(materialsystem.New(r.device, files, materialsystem.Options{Compiler: compiler, Way: way}))(t)
	r.renderer = gputest.Keep(forward.New(r.device, r.target.Target(), forward.Options{ShadowSize: 16}))(t)
	r.renderer.Attach(r.system)
	var corners []scene.Vertex
	for _, p := range [][3]float32{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
		corners = append(corners, scene.Vertex{Position: p})
	}
	r.square = gputest.Keep(forward.NewMesh(r.device, forward.MeshDesc{Vertices: corners}))(t)
	r.scene.Frame.CameraPosition = [3]float32{0, 0, 100}
	r.scene.Frame.ViewProjection = forward.Parallel(r.scene.Frame.CameraPosition, [3]float32{}, 1)
	return r
}

func (r *rig) resize(side int) {
	r.desc.Width = side
	r.desc.Height = side
	r.target = gputest.Keep(r.device.NewRenderTarget(r.desc))(r.t)
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// add puts a square at x and z.
func (r *rig) add(name string, x, z float32, color ...float32) *forward.Object {
	r.t.Helper()
	m, err := r.system.Load(r.t.Context(), name)
	r.check(err)
	instance := m.NewInstance()
	if color != nil {
		r.check(instance.Set("paint.color", color))
	}
	r.scene.Objects = append(r.scene.Objects, forward.Object{Mesh: r.square, Instance: instance, Model: mgl32.Translate3D(x, 0, z)})
	return &r.scene.Objects[len(r.scene.Objects)-1]
}

// expect draws, and checks the colours at the picture's left and right edges.
func (r *rig) expect(left, right mgl32.Vec3) {
	r.t.Helper()
	r.check(r.renderer.Draw(r.target, &r.scene))
	data, err := r.target.Color(0).Read(0)
	r.check(err)
	texels := vulkan.Values[[4]uint16](data)
	for x, want := range map[int]mgl32.Vec3{0: left, r.desc.Width - 1: right} {
		var got mgl32.Vec3
		for i := range got {
			got[i] = math.Float32frombits(uint32(texels[x][i])<<13) * 0x1p112
		}
		if !(got.Sub(want).Len() < 0.01) {
			r.t.Errorf("column %d is %v, want %v", x, got, want)
		}
	}
}

func TestBlendedObjectsGoFromFarToNearAndOverlaysLast(t *testing.T) {
	r := newRig(t, vulkan.RenderTargetDesc{})
	r.add("veil.toml", 1, -0.4, 1, 1, 1, 0.5).Order = forward.Overlay
	r.add("veil.toml", 0, 0.5, 1, 0, 0, 0.5)
	r.add("veil.toml", 0, 0, 0, 1, 0, 0.5)
	r.add("paint.toml", 0, -0.5, 0, 0, 1, 1)
	r.expect(mgl32.Vec3{0.5, 0.25, 0.25}, mgl32.Vec3{0.75, 0.625, 0.625})
}

func TestLayersReadTheSceneInLinearLight(t *testing.T) {
	for name, c := range map[string]struct {
		desc       vulkan.RenderTargetDesc
		isLinear   bool
		drawnTwice bool
	}{
		"tone mapped":      {desc: vulkan.RenderTargetDesc{Samples: 4}, drawnTwice: true},
		"reversed depth":   {desc: vulkan.RenderTargetDesc{ReversedDepth: true}, drawnTwice: true},
		"copied":           {desc: vulkan.RenderTargetDesc{Resumable: true, KeepDepth: true}, isLinear: true},
		"copied if it can": {desc: vulkan.RenderTargetDesc{Resumable: true, Samples: 4}, isLinear: true},
		"not resumable":    {isLinear: true, drawnTwice: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.desc)
			r.scene.Frame.Exposure = 2
			if c.isLinear {
				r.scene.Frame.Exposure = 0
				r.scene.Frame.ToneMap = scene.ToneMapNone
			}
			if c.desc.ReversedDepth {
				r.scene.Frame.ViewProjection = mgl32.Translate3D(0, 0, 1).Mul4(mgl32.Scale3D(1, 1, -1)).Mul4(r.scene.Frame.ViewProjection)
			}
			r.add("filter.toml", 0, 0.25)
			r.add("lamp.toml", -1, -0.25)
			r.expect(mgl32.Vec3{0.5, 0.25, 0}, mgl32.Vec3{})
			if drawnTwice := r.renderer.DrawsSceneApart(); drawnTwice != c.drawnTwice {
				t.Errorf("the scene has a target of its own: %t", drawnTwice)
			}

			r.resize(16)
			r.scene.Objects = r.scene.Objects[1:]
			r.add("frost.toml", 0, 0.25)
			r.expect(mgl32.Vec3{0.25, 0.125, 0}, mgl32.Vec3{0.25, 0.125, 0})

			r.scene.Objects = r.scene.Objects[:1]
			r.add("gauge.toml", 0, 0.25)
			r.expect(mgl32.Vec3{0.5, 0.5, 0.5}, mgl32.Vec3{1, 1, 1})
		})
	}
}

func TestTheSceneHoldsBackdropsAndNothingElseThatBlends(t *testing.T) {
	r := newRig(t, vulkan.RenderTargetDesc{})
	r.add("filter.toml", 0, 0.25)
	r.add("veil.toml", -1, 0, 8, 0, 0, 0.5).Order = forward.Backdrop
	r.add("veil.toml", 1, 0, 8, 0, 0, 0.5)
	r.expect(mgl32.Vec3{0.5, 0, 0}, mgl32.Vec3{})
}

func TestAFrameThatReadsNoSceneMakesNone(t *testing.T) {
	r := newRig(t, vulkan.RenderTargetDesc{})
	r.add("filter.toml", 0, 0)
	r.scene.Objects = nil // loaded, but not drawn
	r.add("paint.toml", 0, 0, 0, 1, 0, 1).Model = mgl32.Scale3D(-1, 1, 1)
	r.expect(mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 1, 0})
	for _, global := range r.system.Globals() {
		if global.IsSet || r.renderer.DrawsSceneApart() {
			t.Errorf("%s was supplied", global.Name)
		}
	}
}

func TestWarmLeavesNoPipelineForTheFrame(t *testing.T) {
	r := newRig(t, vulkan.RenderTargetDesc{Samples: 4})
	r.add("filter.toml", 0, 0.25)
	r.add("lamp.toml", 0, 0).Model = mgl32.Scale3D(-1, 1, 1)
	r.scene.Frame.AddLight(scene.Light{Vector: [3]float32{0, 1, 1}})
	r.renderer.FitShadows(&r.scene.Frame, [3]float32{}, 2)
	r.check(r.renderer.Warm(t.Context(), &r.scene))
	r.expect(mgl32.Vec3{0.5, 0.25, 0}, mgl32.Vec3{0.5, 0.25, 0})
	if late := r.system.Stats().LatePipelines; late != 0 {
		t.Errorf("%d pipelines were created while recording", late)
	}
}

func TestASystemOutlivesItsRenderer(t *testing.T) {
	r := newRig(t, vulkan.RenderTargetDesc{})
	r.add("filter.toml", 0, 0.25)
	r.add("lamp.toml", -1, 0)
	r.expect(mgl32.Vec3{0.5, 0.25, 0}, mgl32.Vec3{})
	r.renderer.Close()
	r.add("frost.toml", 0, -0.5)
	r.check(r.device.Submit(r.system.BeginFrame)) // which would put the closed textures in a new set

	r.renderer = gputest.Keep(forward.New(r.device, r.target.Target(), forward.Options{ShadowSize: 16}))(t)
	err := r.renderer.Draw(r.target, &r.scene)
	if err == nil || !strings.Contains(err.Error(), "call Attach") {
		t.Errorf("drawing a system that is not attached: %v", err)
	}
	r.renderer.Attach(r.system)
	r.expect(mgl32.Vec3{0.5, 0.25, 0}, mgl32.Vec3{})
}

func TestAFallbackIsDrawnForAMaterialThatDoesNotLoad(t *testing.T) {
	r := newRig(t, vulkan.RenderTargetDesc{})
	object := r.add("paint.toml", 0, 0, 1, 0, 1, 1)
	object.Instance = r.system.LoadAsync("absent.toml", object.Instance).NewInstance()
	r.expect(mgl32.Vec3{1, 0, 1}, mgl32.Vec3{1, 0, 1})
}

func TestMeshesThatWouldBeReadOutOfRangeAreRefused(t *testing.T) {
	device := gputest.Device(t)
	three := make([]scene.Vertex, 3)
	for want, desc := range map[string]forward.MeshDesc{
		"no vertices":              {},
		"index 3, and only 3":      {Vertices: three, Indices: []uint32{0, 1, 3}},
		"3 Vertices, but 2 Colors": {Vertices: three, Colors: make([][4]float32, 2)},
	} {
		_, err := forward.NewMesh(device, desc)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}
