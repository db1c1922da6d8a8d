package materialsystem_test

import (
	"bytes"
	"image"
	"image/color"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// frameWatch counts the files that are opened, and the pixels that are read, under BeginFrame.
type frameWatch struct {
	fs.FS
	count atomic.Int32
}

func (w *frameWatch) note() {
	if bytes.Contains(debug.Stack(), []byte("(*System).BeginFrame")) {
		w.count.Add(1)
	}
}

func (w *frameWatch) Open(name string) (fs.File, error) {
	w.note()
	return w.FS.Open(name)
}

type watchedImage struct {
	image.Image
	watch *frameWatch
}

func (i watchedImage) At(x, y int) color.Color {
	i.watch.note()
	return i.Image.At(x, y)
}

func (r *rig) watchFrames() *frameWatch {
	w := &frameWatch{FS: os.DirFS(r.dir)}
	r.open(w, materialsystem.Options{})
	r.t.Cleanup(func() { equal(r.t, "reads under BeginFrame", w.count.Load(), 0) })
	return w
}

func TestImagesSetAfterALoadWasBuiltAreReadInTheBackground(t *testing.T) {
	r := newRig(t, files{"g.png": pngOf(green)})
	watch := r.watchFrames()
	m := r.LoadAsync("image", r.instance("tint"), r.pass)
	byPath, byImage, plain := m.NewInstance(), m.NewInstance(), m.NewInstance()
	check(t, r.Wait(t.Context()))
	check(t, byPath.Set("image.map", "g.png"))
	check(t, byImage.Set("image.map", watchedImage{stripes(blue), watch}))
	check(t, r.Wait(t.Context()))
	r.expect(byPath, green, byImage, blue, plain, white)
	for _, e := range r.events {
		if e.Err != nil || e.Unplaced != nil {
			t.Errorf("got %+v", e)
		}
	}
}

func TestAnInstanceDrawsItsFallbackUntilItsOwnImageIsRead(t *testing.T) {
	r := newRig(t, files{"g.png": pngOf(green)})
	gate := r.gate("g.png")
	m := r.LoadAsync("image", r.instance("tint"), r.pass)
	late, plain := m.NewInstance(), m.NewInstance()
	check(t, r.Wait(t.Context()))
	check(t, late.Set("image.map", "g.png"))
	<-gate.reached
	r.expect(late, red, plain, white)
	close(gate.open)
	check(t, r.Wait(t.Context()))
	r.expect(late, green, plain, white)
}

func TestAnImageSetAfterAReloadWasBuiltIsNotReadAgainInTheFrame(t *testing.T) {
	r := newRig(t, files{"grey.png": pngOf(rgba{0.5, 0.5, 0.5})})
	r.watchFrames()
	in := r.instance("image")
	r.draw(in)
	r.report(files{"image.glsl": shade("uniform sampler2D map; // @color", "c = textureLod(map, vec2(0), 0.0);")})
	check(t, in.Set("image.map", "grey.png"))
	r.draw(in)
	check(t, r.Wait(t.Context()))
	const linear = 0.2122 // of sRGB 127
	r.expect(in, rgba{linear, linear, linear, 1})
}

// frameAllocations counts what one BeginFrame allocates.
func (r *rig) frameAllocations() (count uint64) {
	check(r.t, r.device.Submit(func(rec *vulkan.Recorder) error {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := r.BeginFrame(rec)
		runtime.ReadMemStats(&after)
		count = after.Mallocs - before.Mallocs
		return err
	}))
	return count
}

func TestAChangedImageCostsTheFrameNothingForEachInstance(t *testing.T) {
	const instances = 10000
	withTint := layers("tint", "image")
	r := newRig(t, files{"own.png": pngOf(red), "set.png": pngOf(red), "m.toml": withTint + "params = { map = 'own.png' }"})
	m := r.load("m")
	var following, choosing *instance
	for i := range instances {
		following, choosing = m.NewInstance(), m.NewInstance()
		check(t, choosing.Set("image.map", "set.png"))
		check(t, following.Set("tint.gain", float32(i)/instances))
	}
	r.expect(following, red, choosing, red)
	for _, edit := range []files{{"own.png": pngOf(green)}, {"set.png": pngOf(blue)}} {
		r.report(edit)
		if n := r.frameAllocations(); n > instances/10 {
			t.Errorf("the frame after %v allocated %d times", edit, n)
		}
	}
	r.expect(following, green, choosing, blue)
}

func TestInstancesThatChoseAlikeStayApart(t *testing.T) {
	r := newRig(t, files{"a.png": pngOf(red), "b.png": pngOf(red), "both.toml": layers("image", "list")})
	m := r.load("both")
	first, second, other := m.NewInstance(), m.NewInstance(), m.NewInstance()
	for in, file := range map[*instance]string{first: "a.png", second: "a.png", other: "b.png"} {
		check(t, in.Set("image.map", material.Texture{Files: []string{file}}))
		check(t, in.Set("list.list", []rgba{{}}))
	}
	check(t, second.Set("list.list", []rgba{blue}))
	r.edit(files{"a.png": pngOf(green)})
	r.expect(first, green, second, rgba{0, 1, 1, 1}, other, red)
	check(t, first.Reset("image.map"))
	r.expect(first, white, second, rgba{0, 1, 1, 1})
}
