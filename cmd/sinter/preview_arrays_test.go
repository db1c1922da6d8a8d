package main

import (
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestPreviewPassesAWholeArrayOfSpecialisedLength(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(oracle.Testdata(t, "faults", "specialised-array-argument", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	longer := read("material.toml")
	shorter := strings.NewReplacer("0.1, 0.2, 0.3, 0.15", "0.75", "TAPS = 4", "TAPS = 1").Replace(longer)
	for _, material := range []string{longer, shorter} {
		picture, err := preview(t, map[string]string{"m.toml": material, "blur.glsl": read("blur.glsl")})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := picture.At(32, 24), (color.RGBA{R: 225, G: 225, B: 225, A: 255}); got != want { // linear 0.75
			t.Errorf("got %v, want %v from\n%s", got, want, material)
		}
	}
}
