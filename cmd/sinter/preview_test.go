package main

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/testkit/gputest"
)

// preview draws m.toml among some files.
func preview(t *testing.T, files map[string]string) (image.Image, error) {
	t.Helper()
	device, folder := gputest.Device(t), t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c := &previewCommand{Output: filepath.Join(folder, "out.png"), Size: render.Size{Width: 64, Height: 48}}
	p, name, err := c.open(filepath.Join(folder, "m.toml"), &c.inputFlags)
	if err != nil {
		t.Fatal(err)
	}
	defer p.close()
	if err := c.draw(device, p, name); err != nil {
		return nil, err
	}
	file, err := os.Open(c.Output)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	return png.Decode(file)
}

func TestPreviewOfUnlitIsExactAndCentred(t *testing.T) {
	picture, err := preview(t, map[string]string{
		"m.toml":     "template = 'sinter/unlit'\n[[layer]]\nshader = 'paint.glsl'",
		"paint.glsl": "#version 450\n#include <sinter/surface.glsl>\nvoid surface(inout Surface s) { s.baseColor = vec3(0.5, 0.01, 0.96); }",
	})
	if err != nil {
		t.Fatal(err)
	}
	// 187.52, 25.46 and 250.46: a GPU's own encoding rounds each the wrong way.
	want := color.RGBA{R: 188, G: 25, B: 250, A: 255}
	var ball image.Rectangle
	for i := range 64 * 48 {
		if x, y := i%64, i/64; picture.At(x, y) == want {
			ball = ball.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if ball.Min.Add(ball.Max) != image.Pt(64, 48) || ball.Dx() != ball.Dy() || ball.Dy() < 32 {
		t.Errorf("%v fills %v; the middle is %v", want, ball, picture.At(32, 24))
	}
}

func TestPreviewOfTheManualsMaterial(t *testing.T) {
	manual, err := os.ReadFile("../../docs/materials.md")
	if err != nil {
		t.Fatal(err)
	}
	samples := regexp.MustCompile("(?s)```glsl\n(.*?)```.*?```toml\n(.*?)```").FindStringSubmatch(string(manual))
	// warmth is how much redder than blue the picture is.
	warmth := func(mask color.Gray) (sum int) {
		var file strings.Builder
		if err := png.Encode(&file, &image.Gray{Pix: []byte{mask.Y}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}); err != nil {
			t.Fatal(err)
		}
		picture, err := preview(t, map[string]string{"rust.glsl": samples[1], "m.toml": samples[2], "scratches.png": file.String()})
		if err != nil {
			t.Fatal(err)
		}
		for i := range 64 * 48 {
			r, _, b, _ := picture.At(i%64, i/64).RGBA()
			sum += int(r>>8) - int(b>>8)
		}
		return sum
	}
	if clean, rusty := warmth(color.Gray{}), warmth(color.Gray{Y: 255}); rusty < clean+5000 {
		t.Errorf("rust changes the warmth only from %d to %d", clean, rusty)
	}
}

func TestPreviewOfOtherTemplates(t *testing.T) {
	files := map[string]string{
		"m.toml": "template = 'own.toml'",
		"v.vert": "#version 450\nlayout(location = 0) in vec3 p;\nvoid main() { gl_Position = vec4(p.x, -p.y, 0.5, 1); }",
		"f.frag": "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(0, 1, 0, 1); }",
		"g.frag": "#version 450\nlayout(set = 0, binding = 7) uniform Fog { vec4 tint; } fog;\nlayout(location = 0) out vec4 c;\nvoid main() { c = fog.tint; }",
	}
	for pass, problem := range map[string]string{
		"name = 'forward'\nfragment = 'f.frag'": "",
		"name = 'gbuffer'\nfragment = 'f.frag'": `no pass named "forward"`,
		"name = 'forward'\nfragment = 'g.frag'": "binding 7",
	} {
		files["own.toml"] = "[[pass]]\nvertex = 'v.vert'\n" + pass
		picture, err := preview(t, files)
		if problem == "" && (err != nil || picture.At(32, 24) != color.RGBA{G: 255, A: 255}) {
			t.Errorf("a template that asks for nothing is not drawn: %v", err)
		} else if problem != "" && (err == nil || !strings.Contains(err.Error(), problem)) {
			t.Errorf("got %v, want an error about %s", err, problem)
		}
	}
}

func TestTooManyVaryingsAreOneFaultAStage(t *testing.T) {
	_, err := preview(t, map[string]string{
		"m.toml": "template = 'sinter/unlit'\n[[layer]]\nshader = 'x.glsl'",
		"x.glsl": `#include <sinter/surface.glsl>
			vec3 a[70], b[2]; // @varying
			void interpolate(Vertex v) { a[v.index % 70] = b[v.index % 2] = v.normal; }
			void surface(inout Surface s) { s.baseColor = a[0] + b[0]; }`,
	})
	if err == nil || strings.Count(err.Error(), "maxVertexOutputComponents") != 1 {
		t.Errorf("got %v", err)
	}
}
