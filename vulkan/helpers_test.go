package vulkan_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// compiled saves starting the compiler twice for one source.
var compiled sync.Map

func shader(t testing.TB, name, source string, flags ...string) vulkan.Shader {
	t.Helper()
	m, ok := compiled.Load(source)
	if !ok {
		m = oracle.CompileWhole(t, name, "#version 460\n"+source, flags...)
		compiled.Store(source, m)
	}
	return vulkan.Shader{Module: m.(*spirv.Module)}
}

// cover is a triangle over the whole target at the pushed depth, facing the viewer.
func cover(t testing.TB) vulkan.Shader {
	return shader(t, "cover.vert", `
layout(push_constant) uniform Push { vec4 color; float depth; };
void main() { gl_Position = vec4(gl_VertexIndex == 2 ? 3 : -1, gl_VertexIndex == 1 ? 3 : -1, depth, 1); }`)
}

// paint writes the pushed colour.
func paint(t testing.TB) vulkan.Shader {
	return shader(t, "paint.frag", `
layout(push_constant) uniform Push { vec4 color; float depth; };
layout(location = 0) out vec4 result;
void main() { result = color; }`)
}

type push struct {
	color [4]float32
	depth float32
}

type pixel = [4]byte

var (
	red, green, blue = [4]float32{1, 0, 0, 1}, [4]float32{0, 1, 0, 1}, [4]float32{0, 0, 1, 1}
	black            = [4]float32{3: 1}
	redPixel         = pixel{255, 0, 0, 255}
	greenPixel       = pixel{0, 255, 0, 255}
	blackPixel       = pixel{3: 255}
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that says %q", err, part)
		}
	}
}

// errorOf drops a constructor's first result.
func errorOf[T any](_ T, err error) error { return err }

func canvas(t testing.TB, d *vulkan.Device, desc vulkan.RenderTargetDesc) *vulkan.RenderTarget {
	t.Helper()
	desc.Name, desc.Width, desc.Height = "canvas", 8, 8
	if desc.Colors == nil {
		desc.Colors = []vulkan.Format{vulkan.RGBA8}
	}
	return gputest.Keep(d.NewRenderTarget(desc))(t)
}

func painter(t testing.TB, d *vulkan.Device, target vulkan.Target, s vulkan.RenderState) *vulkan.Pipeline {
	t.Helper()
	return gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Name: "paint", Shaders: []vulkan.Shader{cover(t), paint(t)}, Target: target, State: s}))(t)
}

func fill(r *vulkan.Recorder, p *vulkan.Pipeline, color [4]float32, depth float32) {
	r.BindPipeline(p)
	vulkan.Push(r, &push{color, depth})
	r.Draw(3, 1, 0, 0)
}

// draw runs one pass over black.
func draw(t testing.TB, d *vulkan.Device, target *vulkan.RenderTarget, record func(*vulkan.Recorder)) {
	t.Helper()
	check(t, d.Submit(func(r *vulkan.Recorder) error {
		r.BeginPass(target, black)
		record(r)
		r.EndPass()
		return nil
	}))
}

func texels[T any](t testing.TB, texture *vulkan.Texture, level int) []T {
	t.Helper()
	data, err := texture.Read(level)
	check(t, err)
	return vulkan.Values[T](data)
}

// wantPixel allows the one step by which rounding may differ.
func wantPixel(t testing.TB, texture *vulkan.Texture, x, y int, want pixel) {
	t.Helper()
	width, _ := texture.Size()
	got := texels[pixel](t, texture, 0)[y*width+x]
	for i := range got {
		if difference := int(got[i]) - int(want[i]); difference < -1 || difference > 1 {
			t.Errorf("pixel %d,%d is %v, want %v", x, y, got, want)
			return
		}
	}
}

func nothing(*vulkan.Recorder) error { return nil }
