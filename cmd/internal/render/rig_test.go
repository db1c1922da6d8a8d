package render_test

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

const layer = "#version 450\n#include <sinter/surface.glsl>\n"

// side is odd, so that a pixel's centre is at the origin.
const side = 33

type (
	files  map[string]string
	values map[string]any
)

// rig draws small pictures of the square from -1 to 1, seen along -z without perspective.
type rig struct {
	t        *testing.T
	renderer *render.Renderer
	library  *render.Library
	target   *vulkan.RenderTarget
}

// newRig's environment is black unless one is given.
func newRig(t *testing.T, format vulkan.Format, sources files, radiance ...scene.Radiance) *rig {
	t.Helper()
	device := gputest.Device(t, gputest.Baseline)
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	environment, err := scene.NewEnvironment(32, append(radiance, even(0))[0])
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for name, text := range sources {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	r := &rig{t: t}
	r.target = gputest.Keep(device.NewRenderTarget(vulkan.RenderTargetDesc{
		Width: side, Height: side, Colors: []vulkan.Format{format}, Depth: device.DepthFormat(false),
	}))(t)
	r.renderer = gputest.Keep(render.New(device, r.target.Target(), environment, 128))(t)
	if r.library, err = r.renderer.Open(fsys, materialsystem.Options{Compiler: compiler}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) instance(material string) render.Material {
	r.t.Helper()
	m, err := r.library.Load(r.t.Context(), material)
	if err != nil {
		r.t.Fatal(err)
	}
	return m
}

// wall returns a scene in which a material fills the picture at z = 0, with no tone mapping.
func (r *rig) wall(material string) *render.Scene {
	r.t.Helper()
	return &render.Scene{
		Frame: scene.Frame{
			ViewProjection: forward.Parallel(mgl32.Vec3{0, 0, 1}, mgl32.Vec3{}, 1),
			CameraPosition: [3]float32{0, 0, 1000}, ToneMap: scene.ToneMapNone,
		},
		Items: []render.Item{{Mesh: mesh.Quad(1), Material: r.instance(material), Model: mgl32.Ident4()}},
	}
}

func (r *rig) set(s *render.Scene, v values) {
	r.t.Helper()
	for name, value := range v {
		if err := s.Items[0].Material.Set(name, value); err != nil {
			r.t.Fatal(err)
		}
	}
}

// picture holds RGBA values: linear ones from a floating-point target, and otherwise bytes.
type picture struct {
	t      *testing.T
	name   string
	values []float32
}

func (r *rig) draw(s *render.Scene) picture {
	r.t.Helper()
	if err := r.renderer.Draw(r.target, s); err != nil {
		r.t.Fatal(err)
	}
	data, err := r.target.Color(0).Read(0)
	if err != nil {
		r.t.Fatal(err)
	}
	p := picture{t: r.t, name: s.Items[0].Material.Material().Name()}
	if r.target.Color(0).Format() == vulkan.RGBA32F {
		p.values = vulkan.Values[float32](data)
		return p
	}
	for _, b := range data {
		p.values = append(p.values, float32(b))
	}
	return p
}

func (p picture) at(x, y float64) mgl64.Vec3 {
	v := p.values[4*(int((1-y)/2*side)*side+int((1+x)/2*side)):]
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

// expectAt's tolerance is relative for linear light above 1, and otherwise absolute.
func (p picture) expectAt(x, y float64, want mgl64.Vec3, tolerance float64) bool {
	p.t.Helper()
	got := p.at(x, y)
	for i := range got {
		allowed := tolerance
		if tolerance < 0.5 {
			allowed *= max(want[i], 1)
		}
		if !(math.Abs(got[i]-want[i]) <= allowed) { // NaN fails
			p.t.Errorf("%s: at (%.2f, %.2f): got %.4f, want %.4f", p.name, x, y, got, want)
			return false
		}
	}
	return true
}

func (p picture) expectEverywhere(tolerance float64, want func(x, y float64) mgl64.Vec3) {
	p.t.Helper()
	for i := range side * side {
		x, y := float64(2*(i%side)+1)/side-1, float64(2*(i/side)+1)/side-1
		if !p.expectAt(x, y, want(x, y), tolerance) {
			return
		}
	}
}

func single(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

func directional(towards mgl64.Vec3, lux float32) scene.Light {
	return scene.Light{Vector: single(towards), Color: [3]float32{lux, lux, lux}}
}
