package main

import (
	"image"
	"image/color"
	"testing"
)

func TestOneValueWetsEveryMaterial(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.toml", "b.toml"} {
		save(t, folder, name, "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [0.5, 0, 0], roughness = 1 }")
	}
	// reddest returns the most red of the unlit balls in each half of the picture.
	reddest := func(args ...string) (most [2]uint8) {
		picture := headless(t, append(args, "--size", "120x60", folder)...)
		for x := range 120 {
			for y := range 60 {
				if c := rgbaAt(picture, x, y); c.G == 0 && c.B == 0 {
					most[x/60] = max(most[x/60], c.R)
				}
			}
		}
		return most
	}
	dry, none, damp, wet := reddest(), reddest("--set", "rain=0"), reddest("--set", "rain=0.5"), reddest("--rain")
	for i := range dry {
		if none[i] != dry[i] || damp[i] >= dry[i] || wet[i] >= damp[i] || wet[i] == 0 {
			t.Errorf("ball %d is %d dry, and %d, %d and %d in no, half and full rain", i, dry[i], none[i], damp[i], wet[i])
		}
	}
}

func rgbaAt(picture image.Image, x, y int) color.RGBA {
	return color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
}
