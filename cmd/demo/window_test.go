//go:build linux

package main

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWindowIsResizedMinimisedRestoredAndClosed(t *testing.T) {
	w := newDisplay(t).open("--size", "240x180", redBall(t))
	small := w.waitToSee(red)

	for _, size := range [][2]string{{"500", "100"}, {"1", "1"}, {"480", "360"}} {
		w.do("windowsize", w.id, size[0], size[1])
	}
	w.do("key", "F1")
	w.waitFor("a round ball twice the size", func() bool {
		_, box := w.count(near(red))
		return box.Dx() > small.Dx()*3/2 && max(box.Dx()-box.Dy(), box.Dy()-box.Dx()) < box.Dx()/20
	})

	w.do("windowminimize", "--sync", w.id)
	w.waitFor("the window to go", func() bool { n, _ := w.count(near(red)); return n == 0 })
	w.do("windowactivate", "--sync", w.id)
	w.waitToSee(red)
	w.quit("alt+F4") // the window manager's close
}

func TestGalleryRunsInAWindow(t *testing.T) {
	out, err := demo(t, newDisplay(t).env, "--validate", "--frames", "3", "--size", "160x100").CombinedOutput()
	if err != nil || len(out) > 0 {
		t.Fatalf("%v\n%s", err, out)
	}
}

func (w *window) showsError() bool {
	n, _ := w.count(near(color.RGBA{R: 96, G: 18, B: 24})) // the panel's background
	return n > 3000
}

func TestEditingALibraryUnderTheWindow(t *testing.T) {
	folder := redBall(t)
	w := newDisplay(t).open("--size", "480x360", folder)
	w.waitToSee(red)

	save(t, folder, "palette.glsl", palette("vec3(0, 1, 0)"))
	w.waitToSee(green)

	save(t, folder, "palette.glsl", palette("vec3(0, 0, oops)"))
	w.waitFor("the error", w.showsError)
	if n, _ := w.count(near(green)); n < 500 {
		t.Errorf("under the error, only %d pixels are still green", n)
	}
	if out := w.output(); !strings.Contains(out, "palette.glsl:2:") {
		t.Errorf("the terminal does not give the file and line:\n%s", out)
	}

	save(t, folder, "palette.glsl", palette("vec3(0, 0, 1)"))
	w.waitToSee(blue)
	w.waitFor("the error to go", func() bool { return !w.showsError() })
	w.quit("Escape")
}

func TestKeysWorkAndFilesComeAndGo(t *testing.T) {
	folder := redBall(t)
	save(t, folder, "swap.glsl", "#version 450\n#include <sinter/surface.glsl>\nvoid surface(inout Surface s) { s.baseColor = s.baseColor.grb; }")
	save(t, folder, "ball.toml", ballMaterial+"[[layer]]\nshader = 'swap'")
	w := newDisplay(t).open("--size", "480x360", folder)
	w.waitToSee(green)
	w.do("key", "F1", "9", "2")
	w.waitToSee(red)

	// The layer stays off through an edit.
	save(t, folder, "palette.glsl", palette("vec3(0, 1, 0)"))
	w.waitToSee(green)
	w.do("key", "2")
	w.waitToSee(red)

	save(t, folder, "second.toml", "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [0, 0, 1] }")
	w.waitToSee(blue)
	w.do("key", "Right", "Up")
	w.waitFor("a close-up of the second", func() bool {
		_, box := w.count(near(blue))
		return box.Min.X < 160 && box.Max.X > 320 // across the middle of the window
	})

	if err := os.Remove(filepath.Join(folder, "second.toml")); err != nil {
		t.Fatal(err)
	}
	w.waitFor("the first alone, with no error", func() bool {
		_, box := w.count(near(red))
		return box.Min.X < 160 && box.Max.X > 320 && !w.showsError()
	})
	w.quit("Escape")
}

func TestAMaterialThatStartsBrokenAppearsOnceMended(t *testing.T) {
	folder := redBall(t)
	const second = "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { %s = [0, 0, 1] }"
	save(t, folder, "second.toml", fmt.Sprintf(second, "baseColour"))
	w := newDisplay(t).open("--size", "480x360", folder)
	w.waitToSee(red)
	w.waitFor("the error", w.showsError)
	save(t, folder, "second.toml", fmt.Sprintf(second, "baseColor"))
	w.waitToSee(blue)
	w.waitFor("the error to go", func() bool { return !w.showsError() })
	w.quit("Escape")
}

func TestAKeyStartsAndStopsTheRain(t *testing.T) {
	folder := redBall(t)
	save(t, folder, "paint.glsl", "#version 450\n#include <sinter/surface.glsl>\nvoid surface(inout Surface s) { s.baseColor = vec3(1, 0, 0); s.roughness = 1.0; }")
	w := newDisplay(t).open("--size", "240x180", folder)
	w.waitToSee(red)
	w.do("key", "F1", "r")
	w.waitToSee(color.RGBA{R: 237, A: 255}) // 0.85, in sRGB
	w.do("key", "r")
	w.waitToSee(red)
	w.quit("Escape")
}
