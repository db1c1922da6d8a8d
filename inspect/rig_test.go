package inspect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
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

func TestMain(m *testing.M) {
	os.Setenv("SINTER_CACHE", "off") // so that no key is stored in the user's home
	os.Exit(m.Run())
}

type (
	files = map[string]string
	rgba  = [4]float32
)

// paint draws half red: its tint, times its scale.
const paint = `# Paint.
template = "dot"

[[layer]] # first
shader = "tint"
params = { color = [1.0, 0, 0, 1] }

[[layer]]
shader = "scale"
params.by = 0.50 # half
`

func shader(declarations, body string) string {
	return "#version 450\n" + declarations + "\nvoid shade(inout vec4 c) { " + body + " }\n"
}

func baseFiles() files {
	var green bytes.Buffer
	_ = png.Encode(&green, &image.NRGBA{Pix: bytes.Repeat([]byte{0, 255, 0, 255}, 300), Stride: 1200, Rect: image.Rect(0, 0, 300, 1)})
	return files{
		"dot.toml":   "hooks = ['shade']\npass = [{ name = 'color', vertex = 'dot.vert', fragment = 'dot.frag', state = { topology = 'points' } }]",
		"dot.vert":   "#version 450\nuint sinterRow() { return gl_InstanceIndex; }\nvoid main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }",
		"dot.frag":   "#version 450\nlayout(location = 0) out vec4 o;\nvoid shade(inout vec4 c);\nvoid main() { vec4 c = vec4(0, 0, 0, 1); shade(c); o = c; }",
		"tint.glsl":  shader("uniform P {\nvec4 color; // @default 1 @color @label Paint <b>colour</b> @group Look\n};", "c = color;"),
		"scale.glsl": shader("uniform P {\nfloat by; // @default 1 @range 0 2\n};", "c.rgb *= by;"),
		"kinds.glsl": shader(`// Has one of each. And more.
			struct Spot {
				float radius; // @default 0.25 @range 0 1
				bool on;
			};
			uniform P {
				Spot spots[2];
				mat2 turn;  // @default 1
				uint count; // @max 9
				float rain; // @global @default 0.125
			};
			layout(constant_id = 0) const bool useMap = false; // @enabled_by map
			uniform sampler2D map;
			uniform sampler2D sky; // @global @default black`,
			"c = useMap ? textureLod(map, vec2(0.5), 0.0) : vec4(spots[1].radius, rain, textureLod(sky, vec2(0.5), 0.0).g, turn[0].x + count);"),
		"images/green.png": green.String(),
		"paint.toml":       paint,
		"kinds.toml":       "template = 'dot'\n[[layer]]\nshader = 'kinds'\n",
	}
}

var sharedCompiler = sync.OnceValues(func() (*glsl.Compiler, error) { return glsl.New(glsl.Options{}) })

// rig is a game that draws one pixel, with an inspector.
type rig struct {
	*Inspector
	t      testing.TB
	dir    string
	device *vulkan.Device
	target *vulkan.RenderTarget
	pass   *materialsystem.Pass
}

func newRig(t testing.TB, extra files) *rig {
	t.Helper()
	return newRigIn(t, materialsystem.Bound, extra)
}

func newRigIn(t testing.TB, way materialsystem.Way, extra files) *rig {
	t.Helper()
	compiler, err := sharedCompiler()
	if err != nil {
		oracle.Missing(t, err.Error())
	}
	r := &rig{t: t, dir: filepath.Join(t.TempDir(), "assets"), device: gputest.Device(t)}
	all := baseFiles()
	maps.Copy(all, extra)
	r.write(all)
	r.target = gputest.Keep(r.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Colors: []vulkan.Format{vulkan.RGBA32F}}))(t)
	options := materialsystem.Options{Compiler: compiler, Way: way, OnEvent: func(materialsystem.Event) {}}
	system := gputest.Keep(materialsystem.New(r.device, os.DirFS(r.dir), options))(t)
	r.pass = system.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target()})
	r.Inspector = gputest.Keep(New(system, Options{Dir: r.dir}), nil)(t)
	return r
}

func (r *rig) write(texts files) {
	r.t.Helper()
	for name, text := range texts {
		check(r.t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o755))
		check(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o644))
	}
}

// saveElsewhere is another program's save, which the system hears of.
func (r *rig) saveElsewhere(name, text string) {
	r.t.Helper()
	r.write(files{name: text})
	r.system.Changed(material.Change{Path: name})
	check(r.t, r.system.Wait(r.t.Context()))
}

func (r *rig) read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	check(r.t, err)
	return string(data)
}

// send makes a request as the page would.
func (r *rig) send(method, address, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(r.t.Context(), method, "http://localhost:7007"+r.URL()+address, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	r.ServeHTTP(response, request)
	return response
}

func decoded[T any](t testing.TB, response *httptest.ResponseRecorder) (value T) {
	t.Helper()
	if response.Code != http.StatusOK {
		t.Fatalf("status %d: %s", response.Code, response.Body)
	}
	check(t, json.Unmarshal(response.Body.Bytes(), &value))
	return value
}

func (r *rig) state() snapshot {
	return decoded[snapshot](r.t, r.send(http.MethodGet, "api/state", ""))
}

// subject is a material of a rig's.
type subject struct {
	*rig
	instance *materialsystem.Instance
	address  string
}

func (r *rig) load(name string) subject {
	r.t.Helper()
	m, err := r.system.Load(r.t.Context(), name)
	check(r.t, err)
	return r.subject(m)
}

func (r *rig) subject(m *materialsystem.Material) subject {
	return subject{r, m.NewInstance(), fmt.Sprint("api/materials/", m.ID())}
}

func (s subject) look() view {
	s.t.Helper()
	return decoded[view](s.t, s.send(http.MethodGet, s.address, ""))
}

func (s subject) try(a action) *httptest.ResponseRecorder {
	body, _ := json.Marshal(a)
	return s.send(http.MethodPost, s.address, string(body))
}

func (s subject) do(a action) view {
	s.t.Helper()
	return decoded[view](s.t, s.try(a))
}

func (s subject) set(name string, value any) view {
	s.t.Helper()
	return s.do(action{Do: "set", Name: name, Value: value})
}

func (s subject) refuse(a action, why string) {
	s.t.Helper()
	if response := s.try(a); response.Code != http.StatusUnprocessableEntity || !strings.Contains(response.Body.String(), why) {
		s.t.Errorf("%+v: got %d %.300s; want a refusal that says %q", a, response.Code, response.Body, why)
	}
}

// frame runs one frame, and waits for nothing else.
func (s subject) frame() rgba {
	s.t.Helper()
	check(s.t, s.device.Submit(func(commands *vulkan.Recorder) error {
		if err := s.system.BeginFrame(commands); err != nil {
			return err
		}
		commands.BeginPass(s.target, rgba{})
		defer commands.EndPass()
		draw, err := s.pass.Bind(commands, s.instance)
		if draw {
			commands.Draw(1, 1, 0, int(s.instance.Row()))
		}
		return err
	}))
	data, err := s.target.Color(0).Read(0)
	check(s.t, err)
	return vulkan.Values[rgba](data)[0]
}

func (s subject) expect(red, green, blue float32) {
	s.t.Helper()
	got, want := s.frame(), []float32{red, green, blue}
	if !slices.EqualFunc(got[:3], want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
		s.t.Errorf("the next frame is %v, want %v", got[:3], want)
	}
}

func (v view) control(t testing.TB, name string) control {
	t.Helper()
	all := v.Globals
	for _, s := range v.Sections {
		all = append(all, s.Controls...)
		if s.Opacity != nil {
			all = append(all, *s.Opacity)
		}
	}
	i := slices.IndexFunc(all, func(c control) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no control %s", name)
	}
	return all[i]
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// equal compares by what is printed, so that JSON's numbers equal Go's.
func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

func (r *rig) rename(from, to string) {
	r.t.Helper()
	check(r.t, os.Rename(filepath.Join(r.dir, from), filepath.Join(r.dir, to)))
}
