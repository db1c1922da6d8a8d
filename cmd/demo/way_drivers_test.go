//go:build drivers

package main

import (
	"image"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func TestTheGalleryIsTheSameInEachWay(t *testing.T) {
	const tolerance = 1 // in 8-bit levels, for each channel of each pixel
	for _, driver := range []gputest.Driver{gputest.Lavapipe, gputest.NewLavapipe, gputest.SwiftShader} {
		t.Run(string(driver), func(t *testing.T) {
			want := galleryOn(t, driver, "--size", "480x300")
			for _, way := range []string{"table", "merged"} {
				got := galleryOn(t, driver, "--size", "480x300", "--draw", way)
				worst, at := worstPixel(got, want)
				mean, _ := compare(got, want, want.Bounds())
				t.Logf("%s: pixels are %.2f levels apart on average, and at most %v", way, mean, worst)
				if worst > tolerance {
					t.Errorf("%s: the pixel at %v is %v levels off", way, at, worst)
				}
			}
		})
	}
}

func worstPixel(a, b image.Image) (worst float64, at image.Point) {
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			if _, levels := compare(a, b, image.Rect(x, y, x+1, y+1)); levels > worst {
				worst, at = levels, image.Pt(x, y)
			}
		}
	}
	return worst, at
}

func TestRADVCreatesTheTablesAndTheMergedPipelines(t *testing.T) {
	for _, way := range []string{"table", "merged"} {
		galleryOn(t, gputest.RADV, "--size", "64x64", "--draw", way)
	}
}
