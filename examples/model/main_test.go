package main

import (
	"image/png"
	"os"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func TestStripesLieOnTheModelsMaterial(t *testing.T) {
	gputest.Device(t) // skips or fails where there is no driver
	t.Chdir(t.TempDir())
	check(os.WriteFile("car.gltf", []byte(`{"asset": {"version": "2.0"}, "materials": [{},
		{"name": "Paint", "pbrMetallicRoughness": {"baseColorFactor": [0, 0.8, 0, 1], "metallicFactor": 0}}]}`), 0o644))
	os.Args = []string{"model", "car.gltf#Paint"}
	main()
	file := must(os.Open("model.png"))
	defer file.Close()
	picture := must(png.Decode(file))
	var stripes, paint int
	for i := range 512 * 512 {
		r, g, b, _ := picture.At(i%512, i/512).RGBA()
		if r > g && r > 2*b {
			stripes++
		} else if g > 2*r && g > 2*b {
			paint++
		}
	}
	if min(stripes, paint) < 512*512/10 {
		t.Errorf("%d pixels of stripes and %d of paint", stripes, paint)
	}
}
