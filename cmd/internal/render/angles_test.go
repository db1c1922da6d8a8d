package render_test

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/vulkan"
)

// threeDays in seconds is a whole number of the periods that the tests rely on.
const threeDays = 1 << 18

// worstTrigonometry is as bad as Vulkan allows: right only from -π to π.
const worstTrigonometry = `#version 450
#define sin(x) (abs(x) <= 3.141593 ? sin(x) : 0.0)
#define cos(x) (abs(x) <= 3.141593 ? cos(x) : 0.0)
`

// showAll is a layer that makes a colour of what other layers change.
const showAll = layer + `vec3 rotateHue(vec3 color, float turns);
void surface(inout Surface s) { s.baseColor = rotateHue(s.baseColor + s.emissive + abs(s.normal + s.position), 0.3 + s.time); }`

// trigonometric returns the sources of the built-ins and the gallery that take a sine or a cosine.
func trigonometric(t *testing.T) files {
	t.Helper()
	found := files{}
	calls := regexp.MustCompile(`\b(sin|cos|tan)\(`)
	for _, fsys := range []fs.FS{shaders.FS, assets.FS} {
		err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(name, ".spv") || strings.HasSuffix(name, ".png") {
				return err
			}
			source, err := fs.ReadFile(fsys, name)
			if calls.Match(source) {
				found[name] = string(source)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func stackOn(shader string) string {
	return "template = 'sinter/unlit'\nlibraries = ['sinter/noise']\nlayer = [{ shader = '" + shader + "' }, { shader = 'show.glsl' }]"
}

func drawAt(r *rig, material string, seconds float32) picture {
	r.t.Helper()
	s := r.wall(material)
	s.Frame.Time = seconds
	return r.draw(s)
}

func TestSinesNeedBeRightOnlyWithinATurn(t *testing.T) {
	plain := files{"show.glsl": showAll}
	worst := files{"show.glsl": showAll}
	var materials []string
	for name, source := range trigonometric(t) {
		plain[name] = source
		worst[name] = strings.Replace(source, "#version 450\n", worstTrigonometry, 1)
		isHeader := !strings.HasPrefix(source, "#version")
		if name != "sinter/color.glsl" && !isHeader { // a library, which showAll calls
			material := path.Base(name) + ".toml"
			materials = append(materials, material)
			plain[material] = stackOn(name)
			worst[material] = stackOn(name)
		}
	}
	if len(materials) < 5 {
		t.Fatalf("found only %v", materials)
	}
	good, bad := newRig(t, vulkan.RGBA32F, plain), newRig(t, vulkan.RGBA32F, worst)
	for _, material := range materials {
		drawAt(bad, material, threeDays+0.25).expectEverywhere(1e-3, drawAt(good, material, threeDays+0.25).at)
	}
}

func TestPatternsKeepTheirDetailAfterDays(t *testing.T) {
	sources := trigonometric(t)
	sources["show.glsl"] = layer + "void surface(inout Surface s) {}"
	sources["m.toml"] = stackOn("gallery/layers/hologram.glsl")
	r := newRig(t, vulkan.RGBA32F, sources)
	drawAt(r, "m.toml", threeDays+0.25).expectEverywhere(1e-4, drawAt(r, "m.toml", 0.25).at)
}
