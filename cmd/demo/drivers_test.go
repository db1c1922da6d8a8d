//go:build drivers

package main

import (
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// galleryOn runs the demo under validation and returns its picture.
func galleryOn(t *testing.T, driver gputest.Driver, args ...string) image.Image {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "gallery.png")
	cmd := driver.Command(t, self, append([]string{"--validate", "-o", path}, args...)...)
	cmd.Env = append(os.Environ(), asDemo+"=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("on %s: %v\n%s", driver, err, out)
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

// compare returns, in 8-bit levels, how far apart two pictures' pixels are on
// average within an area, and how far apart the area's average colours are.
func compare(a, b image.Image, area image.Rectangle) (pixels, colour float64) {
	channels := func(picture image.Image, x, y int) [3]float64 {
		c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
		return [3]float64{float64(c.R), float64(c.G), float64(c.B)}
	}
	var sums [3]float64
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p, q := channels(a, x, y), channels(b, x, y)
			for i := range sums {
				sums[i] += p[i] - q[i]
				pixels += math.Abs(p[i] - q[i])
			}
		}
	}
	count := float64(area.Dx() * area.Dy())
	return pixels / (3 * count), max(math.Abs(sums[0]), math.Abs(sums[1]), math.Abs(sums[2])) / count
}

// Drivers may filter textures and take derivatives differently, so single pixels
// of a highlight or an edge differ. Those cancel out within a tile, which is much
// smaller than an exhibit, while a wrong material does not.
func TestTheGalleryIsTheSameOnSwiftShader(t *testing.T) {
	const tileSide = 40
	const pixelTolerance, tileTolerance = 0.5, 2
	want := galleryOn(t, gputest.NewLavapipe)
	got := galleryOn(t, gputest.SwiftShader)

	variety, _ := compare(want, image.NewUniform(want.At(0, 0)), want.Bounds())
	if variety < 10 {
		t.Fatal("the picture is nearly blank")
	}
	overall, _ := compare(got, want, want.Bounds())
	if overall > pixelTolerance {
		t.Errorf("pixels are %.2f levels apart on average", overall)
	}
	worst := 0.0
	for y := 0; y < want.Bounds().Dy(); y += tileSide {
		for x := 0; x < want.Bounds().Dx(); x += tileSide {
			tile := image.Rect(x, y, x+tileSide, y+tileSide).Intersect(want.Bounds())
			_, difference := compare(got, want, tile)
			if difference > tileTolerance {
				t.Errorf("the colours of the tile at %v are %.2f levels apart", tile.Min, difference)
			}
			worst = max(worst, difference)
		}
	}
	t.Logf("pixels are %.2f levels apart on average, and the worst tile's colours %.2f", overall, worst)
}

// The demo also has the stage's materials, and records a frame with AMD's limits and memory types.
func TestTheDemoIsValidOnRADV(t *testing.T) { galleryOn(t, gputest.RADV) }

func TestRADVCreatesEveryPassOfTheGallery(t *testing.T) {
	gputest.RADV.Run(t, func() {
		fsys, err := galleryFiles()
		if err != nil {
			t.Fatal(err)
		}
		files, err := material.Find(fsys, ".")
		if err != nil || len(files) < 12 {
			t.Fatalf("found %d materials: %v", len(files), err)
		}
		device := gputest.Device(t)
		canvas := gputest.Keep(render.NewCanvas(device, render.Size{Width: 64, Height: 64}))(t)
		renderer := gputest.Keep(render.NewStudio(device, canvas.Target()))(t)
		for _, file := range files {
			// A library of its own shares no pipeline with another material's.
			library, err := renderer.Open(fsys, materialsystem.Options{})
			if err != nil {
				t.Fatal(err)
			}
			before := device.Stats().PipelinesCreated
			loaded, err := library.Load(t.Context(), file)
			if err != nil {
				t.Fatal(err)
			}
			created := device.Stats().PipelinesCreated - before
			passes := loaded.Material().Linked().Passes
			if created != uint64(len(passes)) {
				t.Errorf("%s has %d passes, but %d pipelines were created", file, len(passes), created)
			}
		}
	})
}
