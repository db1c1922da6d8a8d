package materialsystem_test

import (
	"errors"
	"fmt"
	"image"
	"io"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// imageBytes is the size of what glass returns.
const imageBytes = 4 << 20

// glass returns an image with alpha, which an instance has to keep.
func glass() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, 1024, 1024))
	for i := 0; i < len(img.Pix); i += 4 {
		copy(img.Pix[i:], []byte{255, 0, 0, 51})
	}
	return img
}

// imagesHeld returns a function that says how many of those images the heap has gained.
func imagesHeld() func() int {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // a pool's content survives one collection
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	start := live()
	return func() int { return (live() - start + imageBytes/2) / imageBytes }
}

func TestMaterialsHoldTheImageOfTheirDefinitionsOnce(t *testing.T) {
	r := newRig(t, nil)
	r.draw(r.instance("image"))
	held := imagesHeld()
	img := glass()
	var materials []*materialsystem.Material
	for i := range 10 {
		layer := material.Layer{Shader: "image", Params: map[string]any{"map": img}}
		m, err := r.Link(t.Context(), material.Definition{Name: fmt.Sprint(i), Template: "dots", Layers: []material.Layer{layer}})
		check(t, err)
		materials = append(materials, m)
	}
	check(t, r.edit(files{"image.glsl": shade("uniform sampler2D map;", "c = textureLod(map, vec2(0), 0.0).gbra;")}).Err)
	r.expect(materials[9].NewInstance(), rgba{0, 0, 1, 0.2})
	equal(t, "images held", held(), 1)
	for _, m := range materials {
		m.Close()
	}
	r.draw()
	equal(t, "images held after closing", held(), 0)
}

func TestInstancesShareOneCopyOfEqualImages(t *testing.T) {
	r := newRig(t, nil)
	r.draw(r.instance("image"))
	held := imagesHeld()
	var instances []*instance
	for range 10 {
		instances = append(instances, r.instance("image", "image.map", glass()))
	}
	r.expect(instances[9], rgba{1, 0, 0, 0.2})
	equal(t, "images held", held(), 1)
	for _, in := range instances {
		in.Close()
	}
	r.draw()
	equal(t, "images held after closing", held(), 0)
}

func TestAnImageInsideAnInstancesValueIsTheCallersAgainAfterSet(t *testing.T) {
	r := newRig(t, nil)
	img := stripes(green)
	inTable := r.instance("image", "image.map", map[string]any{"file": img, "wrap": "clamp"})
	inList := r.instance("image", "image.map", []any{img})
	clear(img.Pix)
	check(t, r.edit(files{"image.glsl": shade("uniform sampler2D map;", "c = textureLod(map, vec2(0), 0.0).grba;")}).Err)
	r.expect(inTable, red, inList, red)
}

func TestAnArrayOfFilesAndImagesFollowsOnlyItsFiles(t *testing.T) {
	const sum = "c = textureLod(map[0], vec2(0), 0.0) + textureLod(map[1], vec2(0), 0.0) + textureLod(map[2], vec2(0), 0.0);"
	r := newRig(t, files{"a.png": pngOf(red), "image.glsl": shade("uniform sampler2D map[3];", sum)})
	img := stripes(green)
	deep := &image.NRGBA64{Pix: []byte{0x40, 0, 0, 0, 0, 0, 0xff, 0xff}, Stride: 8, Rect: image.Rect(0, 0, 1, 1)}
	in := r.instance("image", "image.map", []any{"a.png", img, deep})
	clear(img.Pix)
	clear(deep.Pix)
	check(t, r.edit(files{"a.png": pngOf(blue)}).Err)
	r.expect(in, rgba{0.25, 1, 1, 3})
}

// meeting is passed by two decoders at once, or not at all.
var meeting = make(chan struct{})

var registerPairedFormat = sync.OnceFunc(func() {
	decode := func(io.Reader) (image.Image, error) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-time.After(time.Minute):
			return nil, errors.New("no other image was being decoded")
		}
		return stripes(green), nil
	}
	image.RegisterFormat("paired", "paired", decode, func(io.Reader) (image.Config, error) {
		return image.Config{Width: 1, Height: 1}, nil
	})
})

func TestAMaterialsTexturesDecodeInParallel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	registerPairedFormat()
	r := newRig(t, files{
		"a.png": "paired a", "b.png": "paired b",
		"two.glsl": shade("uniform sampler2D a;\nuniform sampler2D b;", "c = textureLod(a, vec2(0), 0.0) * textureLod(b, vec2(0), 0.0);"),
		"two.toml": layers("two") + "params = { a = 'a.png', b = 'b.png' }",
	})
	r.expect(r.instance("two"), green)
}
