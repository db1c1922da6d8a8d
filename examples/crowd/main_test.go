package main

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem/material"
)

func TestTheCrowdIsCulledAndHasManyColours(t *testing.T) {
	const count, width, height = 2500, 64, 36
	device := gputest.Device(t)
	gputest.Need(t, device, "drawIndirectFirstInstance")
	picture, drawn := render(device, count, width, height, []material.Layer{{Shader: "sinter/clearcoat"}})
	if drawn < count/2 || drawn > count-100 {
		t.Errorf("%d of %d objects were drawn", drawn, count)
	}
	var warm, cool int
	for i := range width * height {
		r, _, b, _ := picture.At(i%width, i/width).RGBA()
		if 2*r > 3*b {
			warm++
		} else if 2*b > 3*r {
			cool++
		}
	}
	if min(warm, cool) < width*height/20 {
		t.Errorf("%d pixels of hills and %d of sea", warm, cool)
	}
}
