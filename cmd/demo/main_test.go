package main

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

// asDemo makes the test binary act as the demo, which then gets the tests' build flags, such as -race.
const asDemo = "SINTER_TEST_AS_DEMO"

func TestMain(m *testing.M) {
	if os.Getenv(asDemo) != "" {
		main()
		return
	}
	os.Setenv("SINTER_CACHE", "off") // so that the demo stores no verdicts in the user's home
	os.Exit(m.Run())
}

// demo runs in an empty folder. A nil environment has no display.
func demo(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	gputest.Device(t) // ends the test properly if there is no driver
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if env == nil {
		env = append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=")
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env, cmd.Dir = append(env, asDemo+"=1"), t.TempDir()
	return cmd
}

var red, green, blue = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}

func near(want color.RGBA) func(color.RGBA) bool {
	within := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 2 }
	return func(c color.RGBA) bool { return within(c.R, want.R) && within(c.G, want.G) && within(c.B, want.B) }
}

func save(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func palette(color string) string {
	return "#version 450\nvec3 favourite() { return " + color + "; }\n"
}

const ballMaterial = "template = 'sinter/unlit'\nlibraries = ['palette.glsl']\n[[layer]]\nshader = 'paint.glsl'\n"

// redBall returns a folder with one material, whose colour comes from the library palette.glsl.
func redBall(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	save(t, folder, "palette.glsl", palette("vec3(1, 0, 0)"))
	save(t, folder, "paint.glsl", "#version 450\n#include <sinter/surface.glsl>\nvec3 favourite();\nvoid surface(inout Surface s) { s.baseColor = favourite(); }")
	save(t, folder, "ball.toml", ballMaterial)
	return folder
}

func headless(t *testing.T, args ...string) image.Image {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.png")
	if out, err := demo(t, nil, append([]string{"--validate", "--headless", "-o", path}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestHeadlessShowsAFileOrAFolder(t *testing.T) {
	folder := redBall(t)
	for _, path := range []string{folder, filepath.Join(folder, "ball.toml")} {
		picture := headless(t, "--size", "90x60", "--frames", "2", path)
		if got := color.RGBAModel.Convert(picture.At(45, 30)); picture.Bounds().Max != image.Pt(90, 60) || got != red {
			t.Errorf("%s: got %v in the middle of %v", path, got, picture.Bounds())
		}
	}
}

func TestEditCopiesTheGalleryAndKeepsEdits(t *testing.T) {
	folder := t.TempDir()
	const edited = "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [0, 1, 0] }"
	save(t, folder, "marble.toml", edited)
	picture := headless(t, "--size", "160x100", "--edit", folder)

	if kept, _ := os.ReadFile(filepath.Join(folder, "marble.toml")); string(kept) != edited {
		t.Errorf("the edited file now holds:\n%s", kept)
	}
	if materials, _ := filepath.Glob(filepath.Join(folder, "*.toml")); len(materials) < 12 {
		t.Errorf("only %d materials were copied", len(materials))
	}
	seen := map[color.Color]int{}
	for i := range 160 * 100 {
		seen[color.RGBAModel.Convert(picture.At(i%160, i/160))]++
	}
	if seen[green] < 50 || len(seen) < 2000 {
		t.Errorf("%d pixels show the edit, among %d colours", seen[green], len(seen))
	}
	if again, err := copyGallery(folder); again != 0 || err != nil {
		t.Errorf("a second copy wrote %d files: %v", again, err)
	}
}

func TestFailuresSayWhyAndKeepTheOutput(t *testing.T) {
	broken := redBall(t)
	save(t, broken, "palette.glsl", palette("oops"))
	save(t, broken, "out.png", "precious")
	output := filepath.Join(broken, "out.png")
	cases := map[string][]string{
		"palette.glsl:2:": {"-o", output, broken},
		"absent.toml":     {"-o", output, filepath.Join(broken, "absent.toml")},
		"not a material":  {"-o", output, output},
		"no material":     {"-o", output, t.TempDir()},
		"WIDTHxHEIGHT":    {"-o", output, "--size", "0x9"},
	}
	if runtime.GOOS == "linux" {
		cases["no display"] = nil
	}
	for want, args := range cases {
		if out, err := demo(t, nil, args...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("demo %v: want a failure that says %q; got %v\n%s", args, want, err, out)
		}
	}
	if kept, _ := os.ReadFile(output); string(kept) != "precious" {
		t.Error("a failed run replaced its output")
	}
}
