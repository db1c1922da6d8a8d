package main

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// shares returns how much of a picture is mostly red, and mostly green.
func shares(picture image.Image) (red, green float64) {
	for y := range size {
		for x := range size {
			switch r, g, b, _ := picture.At(x, y).RGBA(); {
			case r > g*3/2 && r > b*3/2:
				red += 1.0 / size / size
			case g > r*3/2 && g > b*3/2:
				green += 1.0 / size / size
			}
		}
	}
	return red, green
}

func TestSavesAFrame(t *testing.T) {
	gputest.Device(t) // skips without a driver
	path := filepath.Join(t.TempDir(), "ball.png")
	if err := run(t.Context(), path, "", true); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	// The ball covers half the picture, and is partly rusty.
	if rust, _ := shares(picture); rust < 0.1 || rust > 0.4 {
		t.Errorf("rust covers %.2f of the picture", rust)
	}
}

func TestReloads(t *testing.T) {
	gputest.Device(t)
	dir := t.TempDir()
	if err := copyAssets(dir); err != nil {
		t.Fatal(err)
	}
	layer := filepath.Join(dir, "rust.glsl")
	mossy := strings.Replace(read(t, layer), "mix(p.color, color *", "mix(p.color, color.grb *", 1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var rust, moss float64
	if err := play(ctx, dir, true, func(picture *image.NRGBA) (bool, error) {
		if rust == 0 {
			rust, _ = shares(picture)
			return true, os.WriteFile(layer, []byte(mossy), 0o644)
		}
		_, moss = shares(picture)
		return moss == 0, nil
	}); err != nil {
		t.Fatal(err)
	}
	// As much as before, since the amount that the engine set has survived.
	if moss < 0.9*rust || moss > 1.1*rust {
		t.Errorf("rust covered %.2f of the picture, and moss covers %.2f", rust, moss)
	}
}

func TestSinterPartIsShort(t *testing.T) {
	_, code, _ := strings.Cut(read(t, "sinter.go"), "\n)\n")
	if lines := strings.Count(code, "\n"); lines == 0 || lines >= 60 {
		t.Errorf("sinter.go has %d lines after its imports, want under 60", lines)
	}
	for _, name := range []string{"main.go", "engine.go"} {
		if strings.Contains(read(t, name), "/sinter/") {
			t.Errorf("%s imports Sinter; all of that belongs in sinter.go", name)
		}
	}
}
