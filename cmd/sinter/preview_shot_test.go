package main

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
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

// shot is what `sinter preview` gave.
type shot struct {
	image.Image
	warnings string
	err      error
}

// shoot runs `sinter preview` on a device that is under validation.
func shoot(t *testing.T, args ...string) shot {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.png")
	args = append([]string{"preview", "--size", "64", "-o", out}, args...)
	parsed, err := newParser(args).Parse(args)
	if err != nil {
		return shot{err: err}
	}
	c := parsed.Selected().Target.Addr().Interface().(*previewCommand)
	p, name, err := c.openSubject()
	if err != nil {
		return shot{err: err}
	}
	defer p.close()
	err = c.draw(gputest.Device(t), p, name)
	if err != nil {
		return shot{err: err}
	}
	var warnings strings.Builder
	c.warn(&warnings, p)
	return shot{Image: readPNG(t, out), warnings: warnings.String()}
}

func (s shot) rgba(t *testing.T, x, y int) color.RGBA {
	t.Helper()
	if s.err != nil {
		t.Fatal(s.err)
	}
	return color.RGBAModel.Convert(s.At(x, y)).(color.RGBA)
}

func (s shot) expect(t *testing.T, x, y int, want color.RGBA) {
	t.Helper()
	if got := s.rgba(t, x, y); got != want {
		t.Errorf("pixel %d,%d is %v, want %v", x, y, got, want)
	}
}

func (s shot) count(t *testing.T, matches func(color.RGBA) bool) (n int) {
	t.Helper()
	for i := range 64 * 64 {
		if matches(s.rgba(t, i%64, i/64)) {
			n++
		}
	}
	return n
}

func (s shot) expectError(t *testing.T, want string) {
	t.Helper()
	if s.err == nil || !strings.Contains(s.err.Error(), want) {
		t.Errorf("got %v, want an error that says %q", s.err, want)
	}
}

// inFolder makes a folder of some files the working directory.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

var (
	pureRed, pureGreen = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}
	pureBlue           = color.RGBA{B: 255, A: 255}
)
