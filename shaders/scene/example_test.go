package scene_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/shaders/scene"
)

func Example() {
	sky, err := scene.NewEnvironment(32, func(direction [3]float32) [3]float32 {
		if direction[1] > 0 {
			return [3]float32{0.4, 0.6, 1}
		}
		return [3]float32{0.2, 0.2, 0.2}
	})
	if err != nil {
		log.Fatal(err)
	}
	frame := scene.Frame{
		ViewProjection: mgl32.Ident4(),
		Irradiance:     sky.Irradiance,
		Lights:         [scene.MaxLights]scene.Light{{Vector: [3]float32{0, 1, 1}, Color: [3]float32{3, 3, 3}}},
		LightCount:     1,
	}
	fmt.Println("binding 0:", len(frame.Bytes()), "bytes")
	fmt.Println("binding 2:", len(sky.Levels), "levels from", sky.Size, "texels")
	fmt.Printf("average light: %.1f\n", frame.Irradiance[0][:3])
	// Output:
	// binding 0: 832 bytes
	// binding 2: 4 levels from 32 texels
	// average light: [0.3 0.4 0.6]
}
