package materialsystem_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

type (
	files    = map[string]string
	instance = materialsystem.Instance
	rgba     = [4]float32
)

const (
	version       = "#version 450\n"
	dots          = "template = 'dots'\n"
	width, height = 128, 80
)

var (
	red, green, blue, white = rgba{1, 0, 0, 1}, rgba{0, 1, 0, 1}, rgba{0, 0, 1, 1}, rgba{1, 1, 1, 1}
	background              = rgba{-1, -1, -1, -1}
)

// layers returns the text of a material of the dots template.
func layers(shaders ...string) string {
	text := dots
	for _, shader := range shaders {
		text += "[[layer]]\nshader = '" + shader + "'\n"
	}
	return text
}

// shade returns a layer with some declarations and the body of its hook.
func shade(declarations, body string) string {
	return version + declarations + "\nvoid shade(inout vec4 c) { " + body + " }\n"
}

// baseFiles holds a template that draws one pixel, numbered by the instance index.
func baseFiles() files {
	return files{
		"dots.toml": `hooks = ['shade']
			pass = [
				{ name = 'color', vertex = 'dots.vert', fragment = 'dots.frag', state = { topology = 'points' } },
				{ name = 'depth', vertex = 'dots.vert', overrides = [], state = { topology = 'points' } },
			]`,
		"dots.vert": version + `void main() {
			gl_Position = vec4((vec2(gl_InstanceIndex % 128, gl_InstanceIndex / 128) + 0.5) / vec2(64, 40) - 1.0, 0, 1);
			gl_PointSize = 1.0;
		}`,
		"dots.frag": version + `layout(location = 0) out vec4 result;
			void shade(inout vec4 c);
			void main() { vec4 c = vec4(0, 0, 0, 1); shade(c); result = c; }`,
		"tint.glsl":  shade("uniform P {\nvec4 color; // @default 1 0 0 1\nfloat gain; // @default 1 @range 0 2\n};", "c = color * gain;"),
		"tint.toml":  layers("tint"),
		"image.glsl": shade("uniform sampler2D map;", "c = textureLod(map, vec2(1.25, 0.5), 0.0);"),
		"image.toml": layers("image"),
		"list.glsl":  shade("readonly buffer Items { vec4 items[]; } list;", "for (int i = 0; i < list.items.length(); i++) c.rgb += list.items[i].rgb;"),
		"list.toml":  layers("list"),
	}
}

var sharedCompiler = sync.OnceValues(func() (*glsl.Compiler, error) { return glsl.New(glsl.Options{}) })

// rig is a system over a temporary folder, and something to draw into.
type rig struct {
	*materialsystem.System
	t      *testing.T
	dir    string
	device *vulkan.Device
	target *vulkan.RenderTarget
	pass   *materialsystem.Pass
	events []materialsystem.Event
}

func newRig(t *testing.T, extra files, options ...gputest.Option) *rig {
	t.Helper()
	return rigOn(t, gputest.Device(t, options...), extra, materialsystem.Options{})
}

func rigOn(t *testing.T, device *vulkan.Device, extra files, options materialsystem.Options) *rig {
	t.Helper()
	r := &rig{t: t, dir: filepath.Join(t.TempDir(), "assets"), device: device}
	all := baseFiles()
	maps.Copy(all, extra)
	r.write(all)
	r.target = newTarget(t, device)
	r.open(os.DirFS(r.dir), options)
	return r
}

func newTarget(t *testing.T, device *vulkan.Device) *vulkan.RenderTarget {
	return gputest.Keep(device.NewRenderTarget(vulkan.RenderTargetDesc{Width: width, Height: height, Colors: []vulkan.Format{vulkan.RGBA32F}}))(t)
}

// open gives the rig a new system.
func (r *rig) open(fsys fs.FS, options materialsystem.Options) {
	r.t.Helper()
	compiler, err := sharedCompiler()
	if err != nil {
		oracle.Missing(r.t, err.Error())
	}
	options.Compiler = compiler
	options.OnEvent = func(e materialsystem.Event) { r.events = append(r.events, e) }
	r.System = gputest.Keep(materialsystem.New(r.device, fsys, options))(r.t)
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target()})
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

func (r *rig) write(texts files) {
	r.t.Helper()
	for name, text := range texts {
		check(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
		check(r.t, os.WriteFile(r.path(name), []byte(text), 0o644))
	}
}

// report saves files as one edit, and waits until the next frame will show it.
func (r *rig) report(texts files) {
	r.t.Helper()
	r.write(texts)
	var changes []material.Change
	for name := range texts {
		changes = append(changes, material.Change{Path: name})
	}
	r.Changed(changes...)
	check(r.t, r.Wait(r.t.Context()))
}

// edit is report and a frame. It returns the frame's event, or the zero one.
func (r *rig) edit(texts files) materialsystem.Event {
	r.t.Helper()
	r.report(texts)
	return r.nextEvent()
}

func (r *rig) nextEvent() (event materialsystem.Event) {
	r.t.Helper()
	r.events = nil
	r.draw()
	for _, event = range r.events {
	}
	return event
}

func (r *rig) load(name string) *materialsystem.Material {
	r.t.Helper()
	m, err := r.Load(r.t.Context(), name)
	check(r.t, err)
	return m
}

// instance takes a material file, and names and values in turn.
func (r *rig) instance(name string, values ...any) *instance {
	r.t.Helper()
	in := r.load(name).NewInstance()
	for i := 0; i < len(values); i += 2 {
		check(r.t, in.Set(values[i].(string), values[i+1]))
	}
	return in
}

func record(rec *vulkan.Recorder, target *vulkan.RenderTarget, pass *materialsystem.Pass, instances ...*instance) error {
	rec.BeginPass(target, background)
	defer rec.EndPass()
	for i, in := range instances {
		if draw, err := pass.Bind(rec, in); err != nil {
			return err
		} else if draw {
			rec.Draw(1, 1, 0, i)
		}
	}
	return nil
}

func pixels(target *vulkan.RenderTarget, n int) ([]rgba, error) {
	data, err := target.Color(0).Read(0)
	if err != nil {
		return nil, err
	}
	return vulkan.Values[rgba](data)[:n], nil
}

// frame runs one frame, and returns a pixel for each instance.
func (r *rig) frame(instances ...*instance) ([]rgba, error) {
	if err := r.device.Submit(func(rec *vulkan.Recorder) error {
		if err := r.BeginFrame(rec); err != nil {
			return err
		}
		return record(rec, r.target, r.pass, instances...)
	}); err != nil {
		return nil, err
	}
	return pixels(r.target, len(instances))
}

func (r *rig) draw(instances ...*instance) []rgba {
	r.t.Helper()
	got, err := r.frame(instances...)
	check(r.t, err)
	return got
}

func near(a, b rgba) bool {
	for i := range a {
		if !(math.Abs(float64(a[i]-b[i])) < 1e-3) {
			return false
		}
	}
	return true
}

// expect draws instances and their colours, given in turn, in one frame.
func (r *rig) expect(pairs ...any) {
	r.t.Helper()
	var instances []*instance
	for i := 0; i < len(pairs); i += 2 {
		instances = append(instances, pairs[i].(*instance))
	}
	for i, got := range r.draw(instances...) {
		if want := pairs[2*i+1].(rgba); !near(got, want) {
			r.t.Errorf("instance %d, of %s, is %v, want %v", i, instances[i].Material().Name(), got, want)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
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

func errorOf[T any](_ T, err error) error { return err }

// stripes returns an image with a column of each colour.
func stripes(colors ...rgba) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		img.SetNRGBA(x, 0, color.NRGBA{uint8(255 * c[0]), uint8(255 * c[1]), uint8(255 * c[2]), 255})
	}
	return img
}

func pngOf(colors ...rgba) string {
	var file bytes.Buffer
	_ = png.Encode(&file, stripes(colors...))
	return file.String()
}
