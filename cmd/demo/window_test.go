//go:build linux

package main

import (
	"image/color"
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

// isErrorPanel matches the panel's dark red over any of the studio's greys.
func isErrorPanel(c color.RGBA) bool {
	return c.R > 70 && c.R < 130 && c.G < 45 && c.B < 50 && c.G > 10
}

func TestEditingALibraryUnderTheWindow(t *testing.T) {
	folder := redBall(t)
	w := newDisplay(t).open("--size", "480x360", folder)
	w.waitToSee(red)
	showsError := func() bool { n, _ := w.count(isErrorPanel); return n > 3000 }

	save(t, folder, "palette.glsl", palette("vec3(0, 1, 0)"))
	w.waitToSee(green)

	save(t, folder, "palette.glsl", palette("vec3(0, 0, oops)"))
	w.waitFor("the error", showsError)
	if n, _ := w.count(near(green)); n < 500 {
		t.Errorf("under the error, only %d pixels are still green", n)
	}
	if out := w.output(); !strings.Contains(out, "palette.glsl:2:") {
		t.Errorf("the terminal does not give the file and line:\n%s", out)
	}

	save(t, folder, "palette.glsl", palette("vec3(0, 0, 1)"))
	w.waitToSee(blue)
	w.waitFor("the error to go", func() bool { return !showsError() })
	w.quit("Escape")
}

func TestKeysSwitchLayersAndNewFilesAppear(t *testing.T) {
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
	w.quit("Escape")
}
